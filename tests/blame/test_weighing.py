"""How clues become a cause and a basis, and what a program's words mean."""

from itertools import permutations

import pytest

from tercet import Change, press
from tercet.blame.clues import Clue, Weight
from tercet.blame.evidence import Evidence
from tercet.blame.messages import among, halt_among
from tercet.blame.questions.effect import STEPPING, why_nothing_happened
from tercet.blame.weighing import weigh
from tercet.blame.wording import is_reworded, may_be_misread
from tercet.core.geometry import Rect
from tercet.verification.changes import PAGING_KEYS


def test_clues_add_up_in_any_order():
    clues = [
        Clue("unusual_gesture", Weight.LIKELY, "a"),
        Clue("worked_in_another_state", Weight.LIKELY, "b"),
        Clue("keeps_failing", Weight.USUAL, "c"),
    ]
    [blame] = {weigh(each) for each in permutations(clues)}
    assert (blame.cause, blame.basis, blame.because) == ("plan", "evidence", "b")


@pytest.mark.parametrize(
    "clues",
    [
        [Clue("another_effect", Weight.SHOWN, "it did this", rival="plan")],
        [Clue("another_effect", Weight.USUAL, "it did this"), Clue("at_its_end", Weight.HINT, "")],
    ],
)
def test_where_two_causes_fit_nothing_is_claimed_and_both_are_named(clues):
    blame = weigh(clues)
    assert (blame.cause, blame.basis, blame.evidence) == ("action", "default", "another_effect")
    assert all(part in blame.because for part in ("it did this", "(action)", "(plan)"))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Error: a name is required", "request"),
        ("Order 17 already exists.", "objection"),
        ("Failed to save: UNIQUE constraint failed", "objection"),
        ("Your session has expired", "objection"),
        ("Could not save: no space left on device", "breakdown"),
        ("502 Bad Gateway", "breakdown"),
        ("Could not open the port", "failure"),
        ("Error 17", "error"),
        ("Record saved", "success"),
        ("Please wait", None),
        ("Duplicate Line", None),
    ],
)
def test_the_kind_of_a_message(text, kind):
    message = among([Change("appeared", None, text, Rect(0, 0, 9, 9))])
    assert (message and message.kind) == kind


def test_what_was_typed_is_not_the_programs_word():
    assert among([Change("appeared", None, "invalid entry", Rect(0, 0, 9, 9))], "invalid entry\n") is None


def test_a_button_that_pauses_is_no_notice_of_a_pause():
    assert [halt_among([text]) for text in ("Pause", "Paused", "GAME OVER")] == [None, "Paused", "GAME OVER"]


@pytest.mark.parametrize(
    ("shown", "wanted", "same"),
    [
        ("Record was successfully saved.", "Record saved successfully", True),
        ("Find and Replace", "Find & Replace", True),
        ("Record was not saved", "Record saved", False),
        ("Save", "Save As", False),
        ("Order 18 saved", "Order 17 saved", False),
    ],
)
def test_other_words_for_the_same(shown, wanted, same):
    assert is_reworded(shown, wanted) is same


def test_another_number_is_no_misreading():
    assert (may_be_misread("Eile", "File"), may_be_misread("1002", "1052")) == (True, False)


@pytest.mark.parametrize("key", ["Down", "PageDown", "pgup", "End"])
def test_a_key_that_moves_through_a_pane_may_have_reached_its_end(key):
    evidence = Evidence(action=press(key), probes={"what_if": None})
    assert [clue.id for clue in why_nothing_happened(evidence)] == ["at_its_end"]


def test_keys_are_known_by_the_names_that_actions_give_them():
    assert {press(key).keys[0] for key in STEPPING | PAGING_KEYS} == STEPPING | PAGING_KEYS
