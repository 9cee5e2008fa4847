"""The built-in `reacted`: hover is no reaction, and the smallest real change is one."""

import math

import pytest

import tercet
from tests.panel import Panel, raises
from tests.verification.scenes import INK, PAPER, blink, box, outcome, shop, watch, write

BLUE, RED, GREEN = (220, 110, 20), (50, 50, 220), (70, 150, 20)


def button(face=225, ink=INK, label="Add to cart", y=100, border=150):
    return write(box(box(shop(), 40, y, 110, 34, border), 41, y + 1, 108, 32, face), label, 54, y + 7, ink)


def card(face):
    return write(box(box(shop(), 30, 45, 200, 150, 190), 31, 46, 198, 148, face), "From the hills", 60, 90)


HOVERS = {
    "tint": (button(), button(205)),
    "border": (button(), button(border=BLUE)),
    "filled outline": (button(PAPER, BLUE, border=BLUE), button(BLUE, 255, border=BLUE)),
    "lift": (button(), button(y=98)),
    "face appears": (button(PAPER, border=PAPER), button(225, border=225)),
    "link": (write(shop(), "Basket", ink=BLUE), box(write(shop(), "Basket", ink=RED), 20, 117, 48, 1, RED)),
    "card": (card(255), card(240)),
}
REACTIONS = {
    "3 to 8": (shop(count=3), shop(count=8)),
    "8 to 9": (shop(count=8), shop(count=9)),
    "lamp": (shop(), shop(True)),
    "label under hover": (button(label="Like 3"), button(205, label="Like 4")),
    "red to green": (button(RED, 255), button(GREEN, 255)),
    "dim text": (shop(paper=30, ink=90), write(shop(paper=30, ink=90), "saved", ink=64)),
    "text goes": (write(shop(), "Draft"), shop()),
}


def reacted(before, after, damage="none"):
    return outcome(lambda t: after if t > 0 else before, "reacted", seconds=2.5, damage=damage)


@pytest.mark.parametrize("damage", ["none", "jpeg"])
@pytest.mark.parametrize("name", HOVERS)
def test_hover_is_no_reaction(name, damage):
    assert reacted(*HOVERS[name], damage) == "refuted"


@pytest.mark.parametrize("damage", ["none", "jpeg"])
@pytest.mark.parametrize("name", REACTIONS)
def test_a_real_change_is_a_reaction(name, damage):
    assert reacted(*REACTIONS[name], damage) == "confirmed"


def test_a_letter_typed_at_a_blinking_cursor_is_a_reaction():
    def scene(t):
        return box(write(shop(), "a" * (t > 0)), 20 + 10 * (t > 0), 101, 9 * blink(t, 0.3), 18)

    assert outcome(scene, "reacted", seconds=2.5) == "confirmed"


@pytest.mark.parametrize(("still", "until"), [(-0.1, 1.2), (-0.5, 1.2), (-0.1, 0.25)])
def test_a_film_that_goes_on_after_a_still_scene_is_no_reaction(still, until):
    def scene(t):
        return box(shop(), 160, 60, 120, 100, 100 if still < t < until else 20 + int(t * 1700) % 200)

    assert outcome(scene, "reacted", seconds=3) == "refuted"


def fading_caret(t):
    """As GTK 4 has it, right beside a letter: 0.3 s each of lit, fading, dark and coming back."""
    strength = min(1, max(0, abs((t + 12) % 1.2 - 0.6) / 0.3 - 0.5))
    return box(shop(count=70), 88, 8, 2, 25, round(PAPER - strength * (PAPER - INK)))


@pytest.mark.parametrize("phase", [0, 0.25, 0.5, 0.85])
@pytest.mark.parametrize("expect", ["reacted", "count != @count"])
def test_a_caret_that_fades_is_no_reaction_no_motion_and_no_cover(phase, expect):
    assert outcome(lambda t: fading_caret(t + phase), expect, seconds=2.3, fps=30) == "refuted"


def test_the_effects_of_earlier_actions_are_not_taken_for_a_roaming_sprite():
    class Folders(Panel):
        """Answers on the press, before its receipt: a selection, a menu over it, and the menu's end."""

        def grab(self):
            picture = box(shop(), 100, 60, 70, 60, 120) if self.presses else shop()
            return (
                write(box(picture, 150, 90, 90, 80), "Cut", 160, ink=PAPER)
                if len(self.presses) == 2
                else picture
            )

    with Folders().attach() as runtime:
        assert [runtime.act(tercet.press(key), "reacted").outcome for key in "abc"] == ["confirmed"] * 3


def pulse(t):
    """A dot that eases between two shades, and so rests at both ends of its swing."""
    return box(shop(), 120, 60, 10, 10, round(140 + 100 * math.cos(math.pi * t / 0.8)))


@pytest.mark.parametrize("phase", [0, 0.2, 0.4, 0.6])
def test_a_pulsing_dot_is_ambient_whatever_its_phase(phase):
    assert outcome(lambda t: pulse(t + phase), "reacted", seconds=2.6, fps=30) == "refuted"


def test_a_pulsing_dot_lends_no_age_to_a_bar_that_runs_past_it():
    def scene(t):
        if t > 3.2:
            return box(pulse(t), 10, 10, 20, 20, (0, 192, 0))
        return box(pulse(t), int(t * 260) % 260, 84, 60 * (t > 0), 4, BLUE)

    assert outcome(scene, seconds=4, fps=30) == "confirmed"


class Dashboard(Panel):
    """Draws another chart every 1.5 s, and lights a lamp on x."""

    def grab(self):
        picture = shop("x" in self.presses)
        for column in range(8):
            height = 10 + (int(self.clock.now() / 1.5) * 37 + column * 23) % 90
            box(picture, 40 + 30 * column, 180 - height, 28, height, BLUE)
        return picture


def test_a_refresh_that_keeps_its_beat_is_no_reaction():
    with Dashboard().attach() as runtime:
        runtime.wait("false", timeout=4)
        confirmed = [runtime.act(tercet.press(key), "reacted").outcome == "confirmed" for key in "abx"]
    assert confirmed == [False, False, True]


def test_late_answers_to_an_agent_that_keeps_a_beat_are_reactions():
    panel = Panel(x=lambda panel: panel.after(1.1, raises(9)))
    with panel.attach() as runtime:
        assert {runtime.act(tercet.press("x"), "reacted").outcome for _ in range(6)} == {"confirmed"}


class Editor(Panel):
    """Each key draws what `LOOKS` has for it."""

    def grab(self):
        return LOOKS.get("".join(self.presses), LOOKS[""])


LOOKS = {
    "": button(),
    "a": write(box(button(), 54, 107, 90, 20, BLUE), "Add to cart", 54, 107, 255),
    "down": button(205),
    "tab": button(border=BLUE),
    "left": box(button(), 160, 100, 1, 20),
}


@pytest.mark.parametrize(
    ("key", "expected"),
    [("a", "confirmed"), ("down", "confirmed"), ("tab", "confirmed"), ("left", "refuted")],
)
def test_a_key_brings_no_hover_so_a_selection_or_a_focus_ring_is_its_answer(key, expected):
    with Editor().attach() as runtime:
        assert runtime.act(tercet.press(key), "reacted").outcome == expected


def test_each_of_several_fields_that_are_filled_in_turn_reacts():
    fills = [((450, 84), "Ada"), ((450, 124), "Paris"), ((450, 84), "Bob"), ((450, 124), "Rome")]
    with tercet.attach(world="desk") as runtime:
        assert [runtime.act(tercet.fill(*each), "reacted").outcome for each in fills] == ["confirmed"] * 4


def test_a_focus_ring_on_the_field_below_the_pointer_is_no_tooltip():
    class Form(Panel):
        def grab(self):
            picture = shop()
            for y, ringed in ((60, False), (96, "tab" in self.presses)):
                box(box(picture, 40, y, 200, 28, BLUE if ringed else 170), 41, y + 1, 198, 26, 255)
            return write(picture, "Paris" * ("tab" in self.presses), 46, 100)

    with Form().attach() as runtime:
        runtime.act(tercet.click(140, 80), "false")
        assert runtime.act(tercet.press("tab"), "reacted").outcome == "confirmed"


def test_a_ring_on_the_control_that_was_just_clicked_is_no_answer_to_a_key():
    class Ringed(Panel):
        def grab(self):
            return button(border=BLUE if "j" in self.presses else 150)

    with Ringed().attach() as runtime:
        runtime.act(tercet.click(90, 115), "false")
        assert runtime.act(tercet.press("j"), "reacted").outcome == "refuted"


@pytest.mark.parametrize("way", [1, -1])
def test_a_game_clock_whose_first_tick_comes_with_the_action_is_no_reaction(way):
    def scene(t):
        return write(shop(), f"Time: 00:{30 + way * max(0, math.floor(t + 0.9))}")

    assert outcome(scene, "reacted", seconds=3) == "refuted"


def test_a_time_that_steps_once_at_the_action_is_a_reaction():
    assert outcome(lambda t: write(shop(), f"Alarm: 07:3{int(t > 0.1)}"), "reacted", seconds=3) == "confirmed"


def test_a_monitor_that_refreshes_other_cells_each_time_shows_no_reaction():
    class Monitor(Panel):
        def grab(self):
            beat = int(self.clock.now() / 1.5)
            picture = write(write(shop("x" in self.presses), f"up {beat}", 20, 45), f"{beat * 7}%", 200, 45)
            return write(picture, "busy", 20 + beat * 70 % 280, 90 + beat // 4 % 3 * 40)

    with Monitor().attach() as runtime:
        runtime.wait("false", timeout=4)
        confirmed = [runtime.act(tercet.press(key), "reacted").outcome == "confirmed" for key in "abx"]
    assert confirmed == [False, False, True]


def test_what_an_earlier_tick_left_changed_is_still_the_clocks():
    def scene(t):
        return write(shop(), f"Time: 00:{max(0, math.floor(t + 0.5)) + 1:02}")

    seen = watch(scene, "reacted", seconds=6)
    assert (seen.verdict.finding.outcome, seen.amendment) == ("refuted", None)


def test_a_refresh_that_a_key_puts_off_is_no_reaction():
    class Restarting(Dashboard):
        def grab(self):
            pressed = max((time for time, verb, _ in self.sent if verb == "down"), default=0)
            beats = int(pressed / 1.5) + int((self.clock.now() - pressed) / 1.5)
            return box(shop(), 40, 60, 200, 100, 40 + beats * 70 % 200)

    with Restarting().attach() as runtime:
        runtime.wait("false", timeout=5)
        assert runtime.act(tercet.press("v"), "reacted").outcome != "confirmed"
