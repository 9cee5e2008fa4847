"""A clue's id is a verdict's `evidence`, which recordings store and users' code compares."""

from tercet.blame.clues import MEANINGS
from tercet.blame.weighing import NOTHING_POINTS

RELEASED = [
    ("precondition_false", "plan", "evidence"),
    ("target_absent", "plan", "evidence"),
    ("target_not_placed", "grounding", "evidence"),
    ("refused", "execution", "evidence"),
    ("no_echo", "execution", "evidence"),
    ("went_elsewhere", "execution", "evidence"),
    ("program_failed", "game", "evidence"),
    ("outside_the_target", "grounding", "probe"),
    ("template_almost_matches", "perception", "evidence"),
    ("text_almost_matches", "perception", "evidence"),
    ("digit_lost", "perception", "evidence"),
    ("second_reading_agrees", "perception", "probe"),
    ("undone", "game", "evidence"),
    ("hung", "game", "probe"),
    ("dialog_in_the_way", "plan", "evidence"),
    ("menu_item_disabled", "plan", "evidence"),
    ("pointer_grabbed", "execution", "evidence"),
    ("menu_opened", "action", "evidence"),
    ("landed_elsewhere", "grounding", "probe"),
    ("asks_for_a_step", "plan", "probe"),
    ("showed_an_error", "game", "probe"),
    ("claimed_without_effect", "game", "evidence"),
    ("said_it_worked", "game", "probe"),
    ("under_a_backdrop", "plan", "evidence"),
    ("control_disabled", "plan", "probe"),
    ("stale_capture", "perception", "probe"),
    ("stopped_drawing", "game", "evidence"),
    ("nowhere_to_type", "plan", "evidence"),
    ("on_no_control", "grounding", "probe"),
    ("nothing_left", "plan", "probe"),
    ("never_felt", "execution", "evidence"),
    ("effect_came_twice", "action", "probe"),
    ("worked_before", "game", "evidence"),
    ("something_else_reacted", "grounding", "evidence"),
    ("another_effect", "action", "evidence"),
    ("another_reaction", "action", "evidence"),
    ("worked_with_another_action", "action", "evidence"),
    ("unusual_gesture", "action", "evidence"),
    ("no_field_took_it", "grounding", "evidence"),
    ("ignored_on_target", "game", "evidence"),
    ("worked_at_another_point", "grounding", "evidence"),
    ("key_had_no_effect", "action", "evidence"),
]


def test_the_released_ids_keep_their_causes():
    assert [(id_, *MEANINGS[id_]) for id_, _, _ in RELEASED] == RELEASED
    assert (NOTHING_POINTS.evidence, NOTHING_POINTS.cause) == ("nothing_points_anywhere", "game")
