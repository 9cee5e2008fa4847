"""A confirmation needs the action: the input must have arrived, and the success must belong to it."""

import pytest

import tercet
from tercet.core.ports import Job
from tercet.core.workers import InlineWorkers
from tercet.events import Amended
from tests.panel import Panel, clears, lights, on_press, raises
from tests.recording.agent import Noisy
from tests.recording.stories import idle


class Echoing(Panel):
    """A panel with a window system. Key d is dropped before either of them sees it."""

    def __init__(self, **rules):
        super().__init__(**rules)
        self._echoes = []

    def attach(self, **settings):
        return super().attach(windows=self, **settings)

    def key(self, key, down):
        self._echoes += [key] * (down and key != "d")
        super().key(key, down)

    def presses(self):
        echoes, self._echoes = self._echoes, []
        return echoes

    def layout(self):
        return tercet.Layout()

    def focused(self):
        return tercet.Window("Panel", ours=True)

    def under(self, x, y):
        return self.focused()

    def pointer(self):
        return None

    def __setattr__(self, name, value):
        if name != "pointer":
            super().__setattr__(name, value)

    grabbed = focus = ping = answered = lambda self: None


def amendments(panel, agent, **settings):
    heard = []
    with panel.attach(on_event=heard.append, **settings) as runtime:
        result = agent(runtime)
        idle(runtime, 12)
    return result, [event.late for event in heard if isinstance(event, Amended)]


@pytest.mark.parametrize("after", [0.2, 3.0])
@pytest.mark.parametrize("keys", ["d", "xd"])
def test_input_that_never_arrived_is_not_confirmed_now_or_later(after, keys):
    actions = [tercet.press(key) for key in keys]
    verdict, late = amendments(Echoing(d=lights("a", after)), lambda runtime: runtime.act(actions, "a"))
    assert (verdict.outcome, verdict.cause, late) == ("refuted", "execution", [])
    assert ("came true, but without the input" in str(verdict)) == (after < 1)


def test_nor_is_it_confirmed_when_the_ladder_looks_again():
    def blackout(panel):
        panel.dark = True
        panel.after(8, lambda _: (setattr(panel, "dark", False), panel.lit.add("a")))

    step = tercet.Subgoal(do=tercet.press("d"), expect="a", budget={"attempts": 1})
    result, _ = amendments(Echoing(d=blackout), lambda runtime: runtime.pursue(step))
    assert [verdict.outcome for verdict in result.verdicts] == ["undetermined", "refuted"]


def test_input_that_arrived_is_confirmed_as_ever():
    with Echoing(x=lights("a")).attach() as runtime:
        assert runtime.act(tercet.press("x"), "a").outcome == "confirmed"


@pytest.mark.live
def test_hands_that_the_window_system_never_sees_can_still_be_confirmed(galculator):
    from tests.programs import xdotool

    class Indirect(Panel):
        def key(self, key, down):
            if down:
                xdotool("set_window", "--name", "renamed", galculator.window)

    with tercet.attach("galculator", hands=Indirect()) as runtime:
        verdict = runtime.act(tercet.press("r"), 'window_present("renamed")', respond=10)
    assert (verdict.outcome, verdict.receipts[0].echoes) == ("confirmed", 0)


def drifting():
    panel = Panel()
    for step in range(9):
        panel.after(step * 1.7, raises(15))
    return panel


def game(rule):
    panel = Noisy()
    panel.rules = {"x": rule}
    return panel


@pytest.mark.parametrize(
    ("panel", "expect", "times", "late"),
    [
        (lambda: Panel(x=lights("a", 8)), "a", {}, ["success"]),
        (lambda: game(lights("a", 4)), "a", {}, ["success"]),
        (lambda: game(lights("a", 8)), "a", {"timeout": 10}, ["success"]),
        (lambda: game(lights("a", 8)), "a", {}, []),
        (lambda: game(lights("a", 3)), "a", {"respond": 0.3}, []),
        (drifting, "level >= 85", {}, []),
        (lambda: Panel(x=lambda p: (lights("b", 4)(p), lights("a", 8)(p))), "a", {}, []),
        (lambda: Panel(x=lights("a", 8)), "reacted", {}, []),
    ],
    ids=[
        "still",
        "soon",
        "within the user's timeout",
        "game",
        "fast game",
        "drift",
        "other events",
        "any change",
    ],
)
def test_a_success_is_late_only_if_it_can_be_tied_to_the_action(panel, expect, times, late):
    verdict, heard = amendments(panel(), lambda runtime: runtime.act(tercet.press("x"), expect, **times))
    assert verdict.outcome != "confirmed"
    assert heard == late


def test_the_ladder_does_not_send_again_what_may_have_worked():
    panel = game(lights("a", 2.5))
    with panel.attach() as runtime:
        result = runtime.pursue(tercet.Subgoal(do=tercet.press("x"), expect="a", respond=0.5))
    assert (result.status, result.unknown, panel.presses) == ("handed_off", True, ["x"])


@pytest.mark.parametrize(("times", "waited"), [({}, 4.5), ({"respond": 1.5}, 1.5), ({"timeout": 4}, 4.0)])
def test_a_late_success_lengthens_only_the_times_that_the_user_left_open(times, waited):
    panel = Panel(x=lambda panel: len(panel.presses) > 1 or lights("a", 3.2)(panel))
    with panel.attach(**times) as runtime:
        runtime.act(tercet.press("x"), "a", name="slow")
        idle(runtime, 4)
        panel.lit.clear()
        idle(runtime, 1)
        second = runtime.act(tercet.press("x"), "a", name="slow")
    assert (second.outcome, second.decided_after) == ("refuted", pytest.approx(waited, abs=0.1))


def test_a_fails_if_that_was_true_before_is_said_in_the_verdict():
    with Panel(x=lights("a"), y=lights("b"), z=clears("a")).attach() as runtime:
        first = runtime.act(tercet.press("x"), "a", fails_if="c")
        second = runtime.act(tercet.press("y"), "b", fails_if="a")
    assert first.warnings == ()
    assert (second.outcome, "`fails_if` was already true" in str(second)) == ("confirmed", True)


class SlowWorkers(InlineWorkers):
    """Each job takes these seconds of the panel's clock, as on a very busy machine."""

    def __init__(self, clock, seconds):
        self._clock, self._seconds, self._jobs = clock, seconds, []

    def start(self, work, lane="read", pixels=None):
        self._jobs.append((self._clock.now() + self._seconds, job := Job(), work))
        return job

    def collect(self):
        while self._jobs and self._jobs[0][0] <= self._clock.now():
            _, job, work = self._jobs.pop(0)
            job.result, job.done = work(), True
        return ()


@pytest.mark.parametrize("seconds", [5.9, 14])
@pytest.mark.parametrize("press", [1, 2])
def test_the_time_that_reading_takes_is_not_the_programs(seconds, press, monkeypatch):
    panel = Panel(x=on_press(press, lambda panel: (lights("b", 0.1)(panel), lights("a", 1.5)(panel))))
    monkeypatch.setattr("tercet.api.wiring.InlineWorkers", lambda: SlowWorkers(panel.clock, seconds))
    with panel.attach() as runtime:
        verdict = runtime.act(tercet.press("x"), 'a and not text_present("Error")')
    assert verdict.outcome == ("confirmed" if press == 1 else "refuted")
