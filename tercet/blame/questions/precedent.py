"""What has worked earlier in this run, and in what state?"""

from collections.abc import Iterator

from tercet.blame.clues import Clue, Weight
from tercet.blame.evidence import AGAIN_AND_AGAIN, Evidence, Precedent
from tercet.blame.recovery import remedy_by_place
from tercet.core.actions import Action, Click, Press, Scroll
from tercet.sensors.traits import Trait


def has_it_worked(e: Evidence) -> Iterator[Clue]:
    if e.worked_before:
        yield from _the_same_worked(e, e.worked_before)
    elif e.worked_otherwise and e.action:
        yield from _another_worked(e, e.action, e.worked_otherwise)
    if (
        e.silent
        and e.worked_otherwise
        and e.failures + 1 >= AGAIN_AND_AGAIN
        and e.is_like(e.worked_otherwise)
    ):
        because = f"such actions met this postcondition earlier, and the last {e.failures + 1} did nothing"
        yield Clue("keeps_failing", Weight.USUAL, because)


def _the_same_worked(e: Evidence, known: Precedent) -> Iterator[Clue]:
    """What a key does depends on the focus and the mode, so a key's different effect is no clue here."""
    if e.dimmed:
        yield Clue(
            "under_a_backdrop", Weight.SHOWN, "the target is dimmed since it last worked, as behind a dialog"
        )
    elif e.silent and e.felt is False and known.felt and e.on_control:
        because = "the control showed the press when it worked before, and showed nothing of this one"
        yield Clue("never_felt", Weight.LIKELY, because)
    elif e.silent and (e.in_the_same_state or not e.alive):
        # A program that is alive rarely drops input, and a state may differ where it does not show.
        because = "the same action was delivered and worked earlier in this run"
        yield Clue("worked_before", Weight.LIKELY, because, "plan" if e.alive else None)
    elif e.silent:
        because = "the same action worked earlier in this run, when the screen showed another state"
        yield Clue("worked_in_another_state", Weight.LIKELY, because)
    elif e.changed and not e.in_the_same_state and (e.on_tile or Trait.EARLIER_VALUE not in e.traits):
        because = f"the same action worked earlier in this run, from another state; this time {e.changes}"
        yield Clue("worked_in_another_state", Weight.LIKELY, because)
    elif e.changed and (e.felt or e.hover == "answers"):
        because = f"the same click worked earlier in this run, and now does something else: {e.changes}"
        yield Clue("worked_before", Weight.SHOWN, because)


def _another_worked(e: Evidence, action: Action, known: Precedent) -> Iterator[Clue]:
    point = e.spot.point if e.spot else None
    if e.is_like(known):
        if (
            point
            and e.at_bare_point
            and e.silent
            and not e.on_tile
            and remedy_by_place(point, known.point) != "same"
        ):
            because = f"nothing came of it at {point}, and earlier it worked at {known.point}"
            yield Clue("worked_at_another_point", Weight.USUAL, because)
    elif not (e.plain_click and known.point is None):  # A shortcut says nothing of why a click fails.
        buttons = isinstance(action, Click) and isinstance(known.action, Click)
        weight = Weight.USUAL if isinstance(action, Press | Scroll) and not buttons else Weight.LIKELY
        yield Clue(
            "worked_with_another_action", weight, f"earlier this met the postcondition: {known.action}"
        )
