"""`start` and `send`: verdicts that overlap, and input with none."""

import concurrent.futures
import random

import pytest

import tercet
from tests.panel import Panel, clears, lights, raises

UP = "level == @level + 2"


def game(works, delay=0.0):
    """The n-th press of "x" raises the level after the `delay`, if the n-th of `works` is true."""
    turns = iter(works)

    def rule(panel):
        if next(turns):
            panel.after(delay() if callable(delay) else delay, raises(2))

    return Panel(x=rule, z=raises(-2), a=lights("a", 0.3), b=lights("b", 0.2))


def outcomes(futures):
    return "".join(future.result().outcome[0] for future in futures)


def play(runtime, count, expect=UP):
    return outcomes([runtime.start(tercet.press("x"), expect) for _ in range(count)])


@pytest.mark.parametrize("expect", [UP, "level > @level"])
def test_over_ten_actions_a_second_are_verified_and_replay(expect, tmp_path, tercet_recording):
    panel = game([1] * 40, 0.02)
    with panel.attach(record=tmp_path) as runtime:
        assert play(runtime, 40, expect) == "c" * 40
    downs = [time for time, verb, _ in panel.sent if verb == "down"]
    assert (len(downs) - 1) / (downs[-1] - downs[0]) > 10
    assert tercet.replay(runtime.recording).identical
    assert not tercet.replay(runtime.recording, hold=0.21).changes
    assert play(tercet_recording(runtime.recording), 40, expect) == "c" * 40


@pytest.mark.parametrize(
    ("works", "delay", "expected"),
    [
        ([1, 0], 0.3, "uu"),
        ([0, 1], 0.3, "uu"),
        ([1, 1], 0.3, "uu"),
        ([1, 0], 0.0, "cr"),
        ([0, 0], 0.0, "rr"),
        ([1, 1, 1, 0, 1, 1, 1], 0.02, "cccuucc"),
        ([1, 1, 0], 0.12, "uuu"),
    ],
)
def test_one_change_never_confirms_two(works, delay, expected):
    with game(works, delay).attach() as runtime:
        assert play(runtime, len(works)) == expected


@pytest.mark.parametrize("seed", range(12))
def test_no_verdict_is_wrong_whatever_is_dropped_or_slow(seed):
    chance = random.Random(seed)
    works, slowest = [chance.random() < 0.8 for _ in range(20)], chance.choice([0.03, 0.1, 0.4])
    expect, futures = chance.choice([UP, "level > @level"]), []
    with game(works, lambda: chance.uniform(0, slowest)).attach(respond=0.5) as runtime:
        for _ in works:
            futures.append(runtime.start(tercet.press("x"), expect))
            runtime.wait("false", timeout=chance.choice([0, 0, 0.1, 0.6]))
    assert ("r", True) not in zip(outcomes(futures), works, strict=True)
    assert ("c", False) not in zip(outcomes(futures), works, strict=True)
    assert "c" in outcomes(futures)


def test_actions_with_different_effects_are_confirmed_on_one_frame():
    with game([]).attach() as runtime:
        futures = [runtime.start(tercet.press(key), key) for key in "ab"]
        assert not any(future.done() for future in futures)
        assert not concurrent.futures.wait(futures, timeout=60).not_done
    assert outcomes(futures) == "cc"


def test_a_move_and_its_opposite_are_both_confirmed():
    with game([1, 1]).attach() as runtime:
        moves = [("x", UP), ("z", "level == @level - 2")] * 2
        assert outcomes([runtime.start(tercet.press(key), expect) for key, expect in moves]) == "cccc"


def test_an_animated_effect_does_not_confirm_the_next_action():
    def glide(panel):
        panel.rules.clear()
        for step in range(1, 12):
            panel.after(step / 30, raises(2))

    with Panel(x=glide).attach() as runtime:
        assert play(runtime, 2, "level > @level")[1] == "u"


def test_a_change_may_be_the_work_of_input_with_no_verdict():
    with game([0, 1]).attach() as runtime:
        future = runtime.start(tercet.press("x"), UP)
        (receipt,) = runtime.send(tercet.press("x"))
        assert (receipt.presses, receipt.refused, future.result().reason) == (1, None, "overlapped")
        assert sum(runtime.blame().outcomes.values()) == 1


def test_act_waits_for_the_effects_of_what_was_started():
    with game([1, 0], 0.5).attach() as runtime:
        future = runtime.start(tercet.press("x"), UP)
        assert runtime.act(tercet.press("x"), UP).outcome == "refuted"
        assert future.result().outcome == "confirmed"


def test_send_passes_the_guards_and_says_what_was_held_back():
    panel = Panel()
    with panel.attach() as runtime:
        with pytest.raises(tercet.TercetError, match="denied"):
            runtime.send(tercet.press("ctrl+alt+delete"))
        (receipt,) = runtime.send([tercet.click(color="#ff00ff"), tercet.press("x")])
        assert "not on the screen" in receipt.refused
    with panel.attach(dry_run=True) as runtime:
        assert runtime.send(tercet.press("x"))[0].refused == "this is a dry run"
    assert not panel.sent


def test_a_flicker_is_not_confirmed_by_another_actions_effect():
    panel = Panel(a=lambda panel: (lights("a")(panel), clears("a", 0.15)(panel)), x=raises(2))
    with panel.attach() as runtime:
        futures = [runtime.start(tercet.press("a"), "a"), runtime.start(tercet.press("x"), UP)]
    assert outcomes(futures) == "uc"
