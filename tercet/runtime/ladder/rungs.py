"""Which rung comes next. The cause picks the first, and failing again climbs."""

from dataclasses import dataclass
from enum import IntEnum

from tercet.core.verdict import Cause, Refuted


class Rung(IntEnum):
    RETRY = 1
    ALTERNATIVE = 2
    REPLAN = 3
    ADVISOR = 4
    SAFE_STATE = 5
    HAND_OFF = 6


FIRST_RUNG: dict[Cause, Rung] = {
    "execution": Rung.RETRY,
    "game": Rung.RETRY,
    "grounding": Rung.ALTERNATIVE,
    "action": Rung.ALTERNATIVE,
    "perception": Rung.REPLAN,
    "plan": Rung.REPLAN,
}
# The plan is at fault, but only this way is barred: a fallback may reach the same end by another.
BARRED = frozenset(
    {"target_absent", "control_disabled", "dialog_in_the_way", "nowhere_to_type", "nothing_left"}
    | {"asks_for_a_step", "under_a_backdrop", "rejected_the_input", "target_almost_matches"}
    | {"move_refused", "worked_in_another_state", "keeps_failing", "halted"}
)
# Nothing came of it, and what stood in its way may have gone by now.
MAY_PASS = frozenset(
    {"on_no_control", "landed_elsewhere", "worked_at_another_point", "no_field_took_it", "control_disabled"}
    | {"worked_in_another_state"}
)


@dataclass(frozen=True, slots=True)
class Means:
    """What a step has left to try."""

    retry: bool = False  # sending the same again is safe
    free_retry: bool = False  # and costs nothing: it never arrived, or the step is repeatable
    alternative: bool = False


class Ladder:
    """One step uses each rung once, except for more alternatives and retries that cost nothing."""

    def __init__(self) -> None:
        self._used: set[Rung] = set()

    def next(self, verdict: Refuted, means: Means) -> Rung:
        first = FIRST_RUNG[verdict.cause]
        if verdict.evidence in BARRED:
            first = Rung.ALTERNATIVE
        if verdict.basis in ("default", "model"):
            first = min(first, Rung.ALTERNATIVE)  # a guess may reorder the cheap rungs, not skip them
        guess = verdict.basis in ("default", "model") or verdict.evidence in MAY_PASS
        fresh = means.retry and Rung.RETRY not in self._used
        offers = (
            (Rung.RETRY, first is Rung.RETRY and fresh),
            (Rung.ALTERNATIVE, first <= Rung.ALTERNATIVE and means.alternative),
            (
                Rung.RETRY,
                first <= Rung.ALTERNATIVE and ((fresh and guess) or (means.retry and means.free_retry)),
            ),
            (Rung.REPLAN, Rung.REPLAN not in self._used),
            (Rung.ADVISOR, Rung.ADVISOR not in self._used),
        )
        rung = next((rung for rung, open_ in offers if open_), Rung.SAFE_STATE)
        self._used.add(rung)
        return rung
