"""`reacted` where something moves by itself: it is undefined only where that could hide an effect."""

import pytest

import tercet
from tests.panel import Panel
from tests.verification.scenes import box, outcome, shop, write
from tests.verification.test_settling import BUSY, IDLE, view

CELL = 18  # pixels a side of a block
ROWS = 6


def well(picture, t, step, column=0):
    """A piece falls a row in 0.8 s, `step` pixels at a time. When it lands, the preview shows the next."""
    piece, rows = divmod(t / 0.8, ROWS)
    x, y = 80 + CELL * column, 44 + int(rows * CELL / step) * step
    box(box(picture, x, y, 3 * CELL, CELL, (200, 80, 30)), x + CELL, y + CELL, CELL, CELL, (200, 80, 30))
    return write(picture, "TLSZJI"[int(piece) % 6] * 3, 260, 60)


class Blocks(Panel):
    def __init__(self, step):
        super().__init__()
        self.step, self.paused_at = step, None

    def grab(self):
        if "p" in self.presses:
            self.paused_at = self.paused_at or self.clock.now()
        column = self.presses.count("right") - self.presses.count("left")
        picture = well(shop(), self.paused_at or self.clock.now(), self.step, column)
        return write(picture, "Paused" * bool(self.paused_at), 240, 150)


def reacts(runtime, action):
    return runtime.act(action, "reacted", respond=1.5, timeout=2.1).outcome


@pytest.mark.parametrize("step", [1, CELL], ids=["smoothly", "in steps"])
def test_a_key_that_moves_a_falling_piece_is_never_refuted(step):
    with Blocks(step).attach() as runtime:
        assert "refuted" not in [reacts(runtime, tercet.press(key)) for key in ["left", "right"] * 2]


@pytest.mark.parametrize("step", [1, CELL], ids=["smoothly", "in steps"])
@pytest.mark.parametrize("action", [tercet.press("k"), tercet.click(290, 180)], ids=["key", "click"])
@pytest.mark.parametrize("lead", [2.5, 4.2])
def test_a_piece_that_falls_and_lands_confirms_no_dead_input(step, action, lead):
    with Blocks(step).attach() as runtime:
        runtime.wait("false", timeout=lead)
        assert "confirmed" not in [reacts(runtime, action) for _ in range(2)]


@pytest.mark.parametrize("step", [1, CELL], ids=["smoothly", "in steps"])
def test_a_key_that_pauses_the_game_is_confirmed(step):
    with Blocks(step).attach() as runtime:
        runtime.wait("false", timeout=2.1)
        assert reacts(runtime, tercet.press("p")) == "confirmed"


def test_recorded_frames_refute_nothing_if_the_piece_jumps_at_the_action():
    assert outcome(lambda t: well(shop(), t + 1.5, 1, int(t > 0)), "reacted", seconds=2.5) == "unreadable"


def test_recorded_frames_refute_an_action_that_a_rolling_ball_takes_no_notice_of():
    def rolling(t):
        return box(shop(), 100 + round(t * 60), 120, 8, 18)

    assert outcome(rolling, "reacted", seconds=2.5) == "refuted"


def test_a_paddle_that_answers_at_once_is_confirmed_while_the_ball_flies():
    class Breakout(Panel):
        def grab(self):
            t = self.clock.now()
            picture = box(shop(), 20 + int(abs(t * 110 % 520 - 260)), 45 + int(abs(t * 50 % 140 - 70)), 8, 8)
            return box(picture, 100 + 30 * self.presses.count("right"), 180, 60, 10)

    with Breakout().attach() as runtime:
        assert [reacts(runtime, tercet.press(key)) for key in ("right", "k")] == ["confirmed", "undetermined"]


class Player(Panel):
    """A film beside a clock and a caret. The space bar stops it, and a click on the lamp is answered late."""

    def __init__(self):
        super().__init__()
        self.shown = 0.0

    def grab(self):
        t = self.clock.now()
        lit = self.pointer == (20, 20) and any(verb == "down" and t > at + 0.8 for at, verb, _ in self.sent)
        self.shown = self.shown if "space" in self.presses else t
        picture = box(write(shop(lit), f"10:42:{int(t + 18.3)}"), 120, 60, int(t / 0.53) % 2, 18)
        picture[100:, 190:] = view(shop(), self.shown)[100:, 190:]
        return picture


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (tercet.click(60, 170), "refuted"),
        (tercet.press("k"), "refuted"),
        (tercet.click(20, 20), "confirmed"),
        (tercet.click(250, 150), "undetermined"),
        (tercet.press("space"), "undetermined"),
    ],
    ids=["dead click beside", "dead key", "slow click beside", "click on it", "key that stops it"],
)
def test_a_film_hides_only_what_could_lie_in_it(action, expected):
    with Player().attach() as runtime:
        assert runtime.act(action, "reacted", timeout=3).outcome == expected


def test_a_key_is_not_refuted_while_the_whole_view_moves():
    class Flight(Panel):
        def grab(self):
            return IDLE["3D view"](shop(), self.clock.now())

    with Flight().attach() as runtime:
        assert reacts(runtime, tercet.press("left")) == "undetermined"


def test_a_percentage_that_was_counting_before_the_action_is_no_reaction():
    assert outcome(lambda t: BUSY["percentage"](shop(), t + 2), "reacted", seconds=3) != "confirmed"
