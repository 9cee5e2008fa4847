"""Revises the cause of a failure once a later attempt has worked, by what that attempt did differently."""

import math
from typing import Literal

from tercet.blame.evidence import Blame
from tercet.core.geometry import Point
from tercet.core.verdict import Refuted

Remedy = Literal["same", "felt_press", "other_point", "other_action", "other_state"]

SAME_PLACE = 8  # pixels

# These infer a cause from what did not happen, or from what is usual, so a later success knows better.
# The other rules rest on a receipt, a probe's answer or the program's own word.
_INFERRED = frozenset(
    {"on_no_control", "something_else_reacted", "worked_at_another_point", "ignored_on_target"}
    | {"worked_before", "another_effect", "another_reaction", "unusual_gesture", "nowhere_to_type"}
    | {"worked_with_another_action", "said_it_worked", "showed_an_error", "pointer_grabbed"}
    | {"no_field_took_it", "move_refused", "worked_in_another_state", "keeps_failing", "sensor_stood_still"}
)
_SEEN = frozenset({"showed_an_error", "pointer_grabbed"})  # only a missing step explains these better
_SHOWS: dict[Remedy, Blame] = {
    "same": Blame("game", "recovery", "same_action_worked", "the same action worked when it was sent again"),
    "felt_press": Blame(
        "execution", "recovery", "never_felt", "the control showed the press that worked, and not this one"
    ),
    "other_point": Blame("grounding", "recovery", "another_point_worked", "it worked at another point"),
    "other_action": Blame("action", "recovery", "another_action_worked", "another action worked"),
    "other_state": Blame("plan", "recovery", "worked_after_replanning", "it worked once other steps had run"),
}


def remedy_by_place(failed_at: Point | None, worked_at: Point | None) -> Remedy:
    moved = failed_at is not None and worked_at is not None and math.dist(failed_at, worked_at) > SAME_PLACE
    return "other_point" if moved else "same"


def revise(verdict: Refuted, remedy: Remedy) -> Blame | None:
    """The cause that a later success shows, if it tells more than the verdict had."""
    shown = _SHOWS[remedy]
    if verdict.basis in ("default", "model"):
        return shown
    if verdict.evidence not in _INFERRED or verdict.cause == shown.cause:
        return None
    # A shortcut that works does not explain a failed click. Nor does another point, for a located target.
    named = verdict.route in ("text", "template", "marks") and verdict.cause == "game"
    if remedy == "other_action" or (remedy == "other_point" and named):
        return None
    return None if verdict.evidence in _SEEN and remedy != "other_state" else shown
