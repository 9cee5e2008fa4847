"""The rule itself, on observations alone."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tercet.core.times import Times
from tercet.verification.judge import Judge, Observation

TICK = 0.02


def judged(
    holds, *, moving=lambda t: False, fails=lambda t: False, suspended=lambda t: None, times=None, **state
):
    """The first finding as (outcome, reason, time), for an action delivered at time 0."""
    judge, moved = Judge((times or Times()).resolved(), sent=0.0, **state), float("-inf")
    for step in range(1, 2000):
        t = step * TICK
        moved = t if moving(t) else moved
        finding = judge.observe(Observation(t, holds(t), fails(t), moved, suspended=suspended(t)))
        if finding:
            return finding.outcome, finding.reason, round(t, 2)
    raise AssertionError("the judge never answered")


def test_confirmed_once_it_has_held_and_the_scene_is_quiet():
    assert judged(lambda t: t > 0.29, moving=lambda t: t < 0.31) == ("confirmed", None, 0.7)


def test_confirmed_despite_motion_that_goes_on():
    assert judged(lambda t: True, moving=lambda t: True) == ("confirmed", None, 1.22)


def test_a_counter_that_passes_through_the_value_is_refuted():
    assert judged(lambda t: 0.3 < t < 0.6, moving=lambda t: t < 1) == ("refuted", None, 2.0)


def test_a_revert_after_a_second_of_spinner_is_refuted():
    assert judged(lambda t: t < 1.05, moving=lambda t: t < 1.05)[0] == "refuted"


def test_false_is_not_refuted_while_something_new_moves():
    assert judged(lambda t: False, moving=lambda t: True) == ("undetermined", "unsettled", 6.0)


def test_undefined_is_unreadable():
    assert judged(lambda t: None) == ("undetermined", "unreadable", 6.0)


def test_true_before_and_never_false_proves_nothing():
    assert judged(lambda t: None if 1 < t < 2 else True, held_before=True)[:2] == (
        "undetermined",
        "held_before",
    )


def test_true_before_then_false_then_true_is_confirmed():
    assert judged(lambda t: not 0.1 < t < 0.2, held_before=True)[0] == "confirmed"


def test_nothing_is_decided_while_loading_and_hold_starts_again():
    assert judged(lambda t: True, suspended=lambda t: "loading" if t < 3.01 else None) == (
        "confirmed",
        None,
        3.42,
    )
    assert judged(lambda t: False, suspended=lambda t: "blank")[:2] == ("undetermined", "blank")


def test_fails_if_refutes_early_unless_it_is_a_leftover():
    assert judged(lambda t: True, fails=lambda t: True) == ("refuted", None, 0.22)
    assert judged(lambda t: True, fails=lambda t: True, failed_before=True)[0] == "confirmed"


def test_the_times_can_be_set():
    assert judged(lambda t: False, times=Times(respond=0.3, quiet=0.1)) == ("refuted", None, 0.3)
    assert judged(lambda t: None, times=Times(respond=10)) == ("undetermined", "unreadable", 14.0)


def test_a_gap_is_no_evidence_of_stillness_unless_the_screen_declares_it():
    def on_sparse_frames(**state):
        judge = Judge(Times().resolved(), sent=0.0, **state)
        return next(filter(None, (judge.observe(Observation(t, True)) for t in range(1, 9))))

    assert on_sparse_frames().reason == "no_frames"
    assert on_sparse_frames(max_gap=1.5).outcome == "confirmed"


def observations(truths):
    parts = (
        st.floats(0.001, 0.8),
        st.sampled_from(truths),
        st.booleans(),
        st.sampled_from([None, None, "blank"]),
    )
    return st.lists(st.tuples(*parts), max_size=80)


def outcomes(frames, **state):
    judge, t, moved = Judge(Times().resolved(), sent=0.0, **state), 0.0, 0.0
    for gap, holds, moves, suspended in frames:
        t += gap
        moved = t if moves else moved
        if finding := judge.observe(Observation(t, holds, False, moved, suspended=suspended)):
            yield finding.outcome


@settings(derandomize=True, deadline=None)
@given(observations([False, None]))
def test_what_was_never_true_is_never_confirmed(frames):
    assert "confirmed" not in set(outcomes(frames))


@settings(derandomize=True, deadline=None)
@given(observations([True, None]))
def test_what_held_before_and_was_never_false_is_never_decided(frames):
    assert set(outcomes(frames, held_before=True)) <= {"undetermined"}


def test_stillness_from_before_counts_only_while_nothing_is_loading():
    def first(suspended, moved=float("-inf")):
        judge = Judge(Times().resolved(), sent=10.0)
        judge.count_from(0.0)
        times = (10 + step * TICK for step in range(1, 400))
        found = (judge.observe(Observation(t, True, moved=moved, suspended=suspended(t))) for t in times)
        return next((each.outcome, round(each.time, 2)) for each in found if each)

    assert first(lambda t: None) == ("confirmed", 10.02)
    assert first(lambda t: None, moved=9.9) == ("confirmed", 10.3)
    assert first(lambda t: "loading" if t < 10.11 else None) == ("confirmed", 10.52)
    assert first(lambda t: "loading") == ("undetermined", 16.0)
