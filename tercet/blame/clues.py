"""A clue: one thing that the evidence shows, the cause that it speaks for, and how strongly."""

from dataclasses import dataclass
from enum import IntEnum

from tercet.core.verdict import Basis, Cause


class Weight(IntEnum):
    """Each counts as much as two of the one below it."""

    HINT = 1  # it only breaks a tie
    USUAL = 2  # the usual explanation of what was seen
    LIKELY = 4  # other explanations are rare
    SHOWN = 8  # the screen or a probe shows the cause itself
    PROOF = 32  # a receipt or the user's own condition states it, so nothing else need be asked


# A verdict's `evidence` is one of these ids. Recordings and users' code hold them, so none changes its cause.
_SEEN: dict[Cause, str] = {
    "execution": "refused no_echo held_too_long went_elsewhere pointer_grabbed never_felt",
    "perception": "store_agrees template_almost_matches text_almost_matches digit_lost shown_elsewhere"
    " target_almost_matches sensor_stood_still",
    "plan": "precondition_false target_absent dialog_in_the_way menu_item_disabled under_a_backdrop"
    " nowhere_to_type at_its_end move_refused worked_in_another_state keeps_failing",
    "grounding": "target_not_placed something_else_reacted no_field_took_it worked_at_another_point",
    "action": "menu_opened another_effect another_reaction worked_with_another_action unusual_gesture"
    " added_to_the_text key_had_no_effect",
    "game": "program_failed store_disagrees undone claimed_without_effect stopped_drawing worked_before"
    " ignored_on_target",
}
_PROBED: dict[Cause, str] = {
    "perception": "second_reading_agrees stale_capture",
    "plan": "asks_for_a_step control_disabled nothing_left rejected_the_input halted",
    "grounding": "outside_the_target landed_elsewhere on_no_control",
    "action": "effect_came_twice",
    "game": "hung showed_an_error said_it_worked",
}
_TABLES: dict[Basis, dict[Cause, str]] = {"evidence": _SEEN, "probe": _PROBED}
MEANINGS: dict[str, tuple[Cause, Basis]] = {
    id_: (cause, basis) for basis, table in _TABLES.items() for cause in table for id_ in table[cause].split()
}


@dataclass(frozen=True, slots=True)
class Clue:
    id: str
    weight: Weight
    because: str
    rival: Cause | None = None  # another cause that would look just the same

    @property
    def cause(self) -> Cause:
        return MEANINGS[self.id][0]
