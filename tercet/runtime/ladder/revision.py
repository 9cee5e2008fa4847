"""Revises the causes of a step's refuted attempts, once it is known what worked in the end."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from tercet.blame.recovery import Remedy, remedy_by_place, revise
from tercet.core import events
from tercet.core.verdict import Refuted
from tercet.runtime.action.targeting import rate_route
from tercet.runtime.action.verification import Verification


def revise_causes(failed: Sequence[Verification], worked: Verification, replanned: int) -> None:
    """The first `replanned` attempts were made before other steps changed the program's state."""
    for index, attempt in enumerate(failed):
        was, remedy = attempt.verdict, "other_state" if index < replanned else _remedy(attempt, worked)
        # A key that works does not tell whether a press was the wrong action, or only in the wrong place.
        placeless = remedy == "other_action" and attempt.spot is not None and worked.spot is None
        if isinstance(was, Refuted) and placeless and was.cause == "grounding":
            continue
        if isinstance(was, Refuted) and (blame := revise(was, remedy)):
            now = replace(was, **asdict(blame))
            if now.cause != was.cause and attempt.evidence.miss is None:
                rate_route(attempt.context, attempt.scene, attempt.spot, now)
            attempt.context.write(events.Revised(was, now))


def _remedy(failed: Verification, worked: Verification) -> Remedy:
    by_place = remedy_by_place(*(each.spot.point if each.spot else None for each in (failed, worked)))
    if by_place != "same":
        return by_place
    if failed.actions[-1:] != worked.actions[-1:]:
        return "other_action"
    return "felt_press" if failed.evidence.felt is False and worked.collector.felt else "same"
