"""What reaches the Hands for each action, and when."""

import pytest

import tercet
from tests.panel import Panel, lights, raises


def sent(action, **settings):
    panel = Panel()
    with panel.attach(respond=0, quiet=0, hold=0, **settings) as runtime:
        verdict = runtime.act(action, "a")
        held = set(panel.down)
    assert not panel.down
    return panel, verdict, held


def tap(*keys):
    return [*(("down", key) for key in keys), *(("up", key) for key in reversed(keys))]


@pytest.mark.parametrize(
    ("action", "events"),
    [
        (tercet.click(5, 6), [("move", (5, 6)), *tap("click")]),
        (tercet.click((5, 6), holding="Shift"), [("move", (5, 6)), *tap("shift", "click")]),
        (tercet.click(count=3), tap("click") * 3),
        (tercet.right_click(at=(5, 6), offset=(2, 0)), [("move", (7, 6)), *tap("right click")]),
        (tercet.click(cell="a1/h6"), [("move", (19, 12)), *tap("click")]),
        (tercet.move(5, 6), [("move", (5, 6))]),
        (tercet.scroll(up=2, right=1), [("scroll", (0, -1)), ("scroll", (0, -1)), ("scroll", (1, 0))]),
        (tercet.press("Control+Shift+S"), tap("ctrl", "shift", "s")),
        (tercet.press("ctrl++"), tap("ctrl", "+")),
        (tercet.type("é日\n"), [("type", "é"), ("type", "日"), *tap("enter")]),
        (
            tercet.fill((5, 6), "x"),
            [
                ("move", (5, 6)),
                *tap("click"),
                *tap("ctrl", "a"),
                *tap("delete"),
                *tap("home"),
                *tap("shift", "end"),
                *tap("delete"),
                ("type", "x"),
            ],
        ),
        (tercet.look(-70, 3), [("look", (-35, 1)), ("look", (-35, 2))]),
        (
            [tercet.key_down("w"), tercet.pointer_down(), tercet.wait(1), tercet.release_all()],
            tap("w", "click"),
        ),
        (
            [tercet.key_down("w"), tercet.pointer_down(), tercet.pointer_up(), tercet.key_up("w")],
            tap("w", "click"),
        ),
    ],
    ids=str,
)
def test_each_action_is_spelt_out(action, events):
    assert [event[1:] for event in sent(action)[0].sent] == events


def test_a_click_hovers_first_and_is_held_long_enough_for_a_game():
    (moved, _, _), (down, _, _), (up, _, _) = sent(tercet.click(5, 6))[0].sent
    assert down - moved >= 0.04
    assert up - down >= 0.06


def test_a_drag_moves_in_small_steps_with_the_button_down():
    events = [event[1:] for event in sent(tercet.drag((0, 0), (120, 60)))[0].sent]
    assert events[:3] == [("move", (0, 0)), ("down", "click"), ("move", (10, 5))]
    assert events[-2:] == [("move", (120, 60)), ("up", "click")]


def test_a_hold_lasts_its_time_and_the_judge_counts_from_its_end():
    panel, verdict, _ = sent(tercet.hold("w", 2))
    assert panel.sent[1][0] - panel.sent[0][0] == pytest.approx(2, abs=0.001)
    assert verdict.sent_at == pytest.approx(panel.sent[1][0], abs=0.001)


def test_a_key_left_down_is_released_when_the_runtime_closes():
    assert sent(tercet.key_down("w"))[2] == {"w"}


def test_points_follow_a_declared_size():
    assert sent(tercet.click(100, 50), size=(320, 160))[0].pointer == (50, 25)


def test_a_point_outside_the_frame_is_never_sent():
    panel, verdict, _ = sent(tercet.click(500, 5))
    assert (panel.sent, verdict.cause) == ([], "grounding")


def test_a_denied_chord_is_refused_also_when_it_is_built_from_held_keys():
    with pytest.raises(tercet.TercetError, match="ctrl\\+alt\\+delete is among the denied keys"):
        sent(tercet.press("alt+ctrl_right+del"))
    panel, verdict, _ = sent(
        [tercet.key_down("alt"), tercet.press("f4")], guards=tercet.Guards(denied_keys=["alt+F4"])
    )
    assert (panel.presses, verdict.cause) == (["alt"], "execution")


def test_actions_wait_for_their_turn_under_the_rate_limit():
    panel, _, _ = sent([tercet.press("x")] * 3, guards=tercet.Guards(actions_per_second=2))
    times = [time for time, verb, _ in panel.sent if verb == "down"]
    assert times[2] - times[0] == pytest.approx(1, abs=0.01)


def test_a_key_held_past_the_limit_is_released():
    guards = tercet.Guards(hold_seconds=1)
    assert sent([tercet.key_down("w"), tercet.wait(1.5)], guards=guards)[2] == set()
    with pytest.raises(tercet.TercetError, match="over the guards' hold_seconds"):
        sent(tercet.hold("w", 2), guards=guards)


def test_a_dry_run_sends_nothing():
    panel, verdict, _ = sent(tercet.click(5, 6), dry_run=True)
    assert (panel.sent, verdict.reason) == ([], "interrupted")


def test_an_exception_in_a_port_releases_the_keys_and_reaches_the_caller():
    panel = Panel(x=lambda _: 1 / 0)
    with panel.attach() as runtime, pytest.raises(ZeroDivisionError):
        runtime.act(tercet.press("ctrl+x"), "a")
    assert not panel.down


@pytest.mark.parametrize("rate", [30, 60])
def test_the_loop_keeps_its_rate_and_counts_overruns(rate):
    panel = Panel(x=lights("a"))
    with panel.attach(rate=rate) as runtime:
        runtime.wait("a", timeout=2)
        assert (runtime.pace.ticks, runtime.pace.overruns) == (
            pytest.approx(panel.clock.now() * rate, abs=2),
            0,
        )
        panel.after(0.1, lambda _: panel.clock.sleep_until(panel.clock.now() + 0.2))
        runtime.wait("a", timeout=1)
        assert runtime.pace.overruns == 1


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: tercet.press("entr"), "did you mean 'enter'"),
        (lambda: tercet.press("ctrl+"), "not a key or a chord"),
        (lambda: tercet.click(1, 2, 3), "a point is"),
        (lambda: tercet.click(1, 2, button="rigth"), "did you mean 'right'"),
        (lambda: tercet.move(), "a target needs"),
        (lambda: tercet.type("a\x1bb"), "character 2"),
        (lambda: tercet.hold("w", float("nan")), "number of seconds"),
        (lambda: tercet.scroll(), "scroll needs"),
    ],
)
def test_a_bad_action_is_refused_when_it_is_made(make, cause):
    with pytest.raises(tercet.TercetError, match=cause):
        make()


@pytest.mark.parametrize(
    ("key", "stall", "cause"), [("x", 1, "execution"), ("x", 0.2, "action"), ("ctrl", 1, "action")]
)
def test_a_press_that_a_stall_made_long_is_blamed_on_execution(key, stall, cause, tmp_path):
    class Stalling(Panel):
        def key(self, name, down):
            if name == key and not down:
                self.clock.sleep_until(self.clock.now() + stall)
            super().key(name, down)

    with Stalling(x=raises(30)).attach(record=tmp_path) as runtime:
        verdict = runtime.act([tercet.press("ctrl+x"), tercet.press("y")], "level == 10")
    assert verdict.cause == cause
    assert verdict.receipts[0].overheld == (1 if cause == "execution" else None)
    assert tercet.replay(runtime.recording).first_difference is None


def test_a_text_that_is_cut_off_is_said_to_be_partly_sent():
    class Stalled(Panel):
        def pulse(self):
            return bool(self.presses)

    with Stalled().attach() as runtime:
        verdict = runtime.act(tercet.type("a text that takes several ticks"), "a")
    assert verdict.cause == "execution"
    assert "cut off after a part of it had been sent" in verdict.because


def test_a_character_typed_over_held_keys_is_a_chord_that_may_be_denied():
    panel, verdict, _ = sent(
        [tercet.key_down("super"), tercet.type("L")], guards=tercet.Guards(denied_keys="super+l")
    )
    assert "super+l is among the denied keys" in verdict.because
    assert [event[1:] for event in panel.sent] == tap("super")
