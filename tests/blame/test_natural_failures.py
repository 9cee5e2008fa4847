"""The mistakes that scripts make on real programs, each on a small drawn one that answers pings."""

import cv2
import numpy as np
import pytest

import tercet
from tercet import click, drag, fill, press
from tests.panel import Panel
from tests.verification.scenes import box, write

SAVED = 'text_present("Saved")'


class Program(Panel):
    """`draw` paints a white page from the program's attributes. `dialogs` are its open windows."""

    def __init__(self, draw, **rules):
        super().__init__(**rules)
        self.draw, self.dialogs, self.text = draw, [], ""

    def attach(self, **settings):
        return tercet.attach(screen=self, hands=self, windows=Windows(self), clock=self.clock, **settings)

    def grab(self):
        super().grab()
        picture = write(np.full((240, 320, 3), 255, np.uint8), "Green tea, 250 g", 10, 4)
        self.draw(self, picture)
        return picture

    def type(self, character):
        self.text += character


class Windows:
    def __init__(self, program):
        self._program = program

    def layout(self):
        dialogs = tuple(self._program.dialogs)
        return tercet.Layout(titles=("Shop", *(each.title for each in dialogs)), above=dialogs, title="Shop")

    def focused(self):
        return tercet.Window("Shop", ours=True)

    def under(self, x, y):
        return self.focused()

    def answered(self):
        return True

    pointer = presses = grabbed = focus = ping = lambda self: None


def sets(**values):
    return lambda program: vars(program).update(values)


def button(picture, label, x, y, ink=30):
    box(box(picture, x, y, 90, 30, 170), x + 1, y + 1, 88, 28, 238)
    write(picture, label, x + 24, y + 5, (ink,) * 3)


def blamed(program, action, expect, **settings):
    with program.attach(**settings) as runtime:
        return runtime.act(action, expect)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("This field is required.", "plan"),
        ("This number already exists.", "plan"),
        ("Your login has expired.", "plan"),
        ("This site can't be reached", "game"),
    ],
)
def test_a_message_on_a_new_page_is_found_and_quoted(message, cause):
    def draw(program, picture):
        lines = ["Customer", "Street", "City", message, "Country", "Amount", "Status", "Remarks"]
        for index, line in enumerate(lines if program.text else ["New order"]):
            write(picture, line, 10, 36 + 24 * index)

    verdict = blamed(Program(draw, enter=sets(text="sent")), press("enter"), SAVED)
    assert (verdict.cause, verdict.basis, message[-14:] in verdict.because) == (cause, "probe", True), verdict


@pytest.mark.parametrize("action", [click("Save"), click(65, 115)], ids=str)
def test_a_button_that_is_only_a_little_pale_and_answers_nothing_is_disabled(action):
    def draw(program, picture):
        button(picture, "Save", 20, 100, ink=125)
        button(picture, "Close", 130, 100)
        write(picture, "Nothing is in the basket yet", 10, 50)

    verdict = blamed(Program(draw), action, SAVED)
    assert (verdict.cause, verdict.evidence) == ("plan", "control_disabled"), verdict


def board(program, picture):
    """Four squares by three. A piece stands on the one that `level` counts to."""
    for index in range(12):
        box(picture, 20 + 44 * (index % 4), 60 + 44 * (index // 4), 40, 40, 190)
    held = "click" in program.down and program.pointer
    cv2.circle(picture, held or (40 + 44 * program.level, 80), 9, (0, 0, 200), -1)
    write(picture, program.text, 200, 60)


def step(program):
    program.level += program.level < 1 and not program.text


MOVED = "region_changed([20, 60, 176, 40]) > 0.02"


@pytest.mark.parametrize("notice", ["Paused", "Game over"])
def test_a_game_that_says_it_has_stopped(notice):
    program = Program(board, d=step)
    program.text = notice
    verdict = blamed(program, press("d"), MOVED)
    assert (verdict.cause, verdict.evidence, notice in verdict.because) == ("plan", "halted", True), verdict


def test_a_move_into_a_wall_and_a_bot_that_goes_on():
    with Program(board, d=step).attach() as runtime:
        first, *rest = (runtime.act(press("d"), MOVED) for _ in range(4))
    assert first.outcome == "confirmed"
    assert {(each.cause, each.evidence) for each in rest} == {("plan", "worked_in_another_state")}
    assert [bool(each.warnings) for each in rest] == [False, False, True]
    assert "failed 3 times in a row" in str(rest[-1])


@pytest.mark.parametrize("action", [drag((40, 80), (128, 168)), click(128, 168)], ids=str)
def test_a_move_that_the_board_does_not_take(action):
    verdict = blamed(Program(board), action, "region_fraction([108, 148, 40, 40], hue=[350, 10]) > 0.5")
    assert (verdict.cause, verdict.evidence) == ("plan", "move_refused"), verdict


def test_a_page_that_has_just_scrolled_is_no_stale_capture():
    def draw(program, picture):
        slid = int(100 * np.clip(program.clock.now() - 4, 0, 0.8))
        write(picture, "Terms and conditions", 10, 200 - slid)

    with Program(draw).attach() as runtime:
        runtime.wait("false", timeout=4.7)
        assert runtime.act(press("f9"), SAVED).evidence == "key_had_no_effect"


def buttons(program, picture):
    button(picture, "Save", 20 + program.level, 100)
    button(picture, "Close", 20, 180)


def test_an_offset_that_misses():
    verdict = blamed(Program(buttons), click(text="Save", offset=(150, 0)), SAVED)
    assert (verdict.cause, verdict.evidence) == ("grounding", "on_no_control"), verdict


def test_a_target_that_slid_away_before_the_press():
    class Sliding(Program):
        def move(self, x, y):
            super().move(x, y)
            self.level = 160

    verdict = blamed(Sliding(buttons), click("Save"), SAVED)
    assert (verdict.cause, verdict.evidence) == ("grounding", "outside_the_target"), verdict


def form(program, picture):
    for label, y, text in (("Name", 60, program.text), ("City", 110, "")):
        box(box(write(picture, label, 10, y + 3), 80, y, 200, 28, 130), 81, y + 1, 198, 26, 255)
        write(picture, text, 86, y + 3)


@pytest.mark.parametrize("rect", [[84, 113, 190, 22], [83, 63, 33, 22]], ids=["one field off", "too narrow"])
def test_the_value_shows_in_the_named_target_and_the_sensor_misses_it(rect):
    action = fill(tercet.target(field="Name"), "Ann   Lee")
    verdict = blamed(Program(form), action, f'region_text({rect}) == "Ann Lee"')
    assert (verdict.cause, verdict.basis, verdict.evidence) == ("perception", "evidence", "shown_elsewhere")


def test_with_a_bare_point_either_the_point_or_the_sensor_is_off():
    verdict = blamed(Program(form), fill((180, 74), "Ann"), 'region_text([84, 113, 190, 22]) == "Ann"')
    assert verdict.basis == "default"
    assert all(f"({cause})" in verdict.because for cause in ("grounding", "perception")), verdict


def test_a_template_that_was_cut_while_hovered(tmp_path):
    def draw(program, picture, ground=(238, 238, 238)):
        cv2.circle(box(picture, 100, 100, 40, 40, ground), (120, 120), 10, (20, 20, 20), 3)
        return box(picture, 112, 118, 16, 4, 20)

    hovered = draw(None, np.full((240, 320, 3), 255, np.uint8), (240, 170, 90))
    cv2.imwrite(str(tmp_path / "minus.png"), hovered[102:138, 102:138])
    verdict = blamed(Program(draw), click(image="minus"), SAVED, atlas=tmp_path)
    assert (verdict.cause, verdict.evidence) == ("perception", "target_almost_matches"), verdict


def test_a_label_that_reads_one_letter_off():
    verdict = blamed(
        Program(lambda _, picture: write(picture, "Expart orders")), click("Export orders"), SAVED
    )
    assert (verdict.cause, verdict.evidence) == ("perception", "target_almost_matches"), verdict


def test_the_dialog_that_opened_is_named():
    opens = sets(dialogs=[tercet.Window("Save", ours=True, rect=tercet.Rect(60, 60, 200, 120))])
    program = Program(
        lambda program, picture: program.dialogs and box(picture, 60, 60, 200, 120, 200), s=opens
    )
    verdict = blamed(program, press("s"), 'window_present("Save As")')
    assert (verdict.cause, "window 'Save' opened" in verdict.because) == ("action", True), verdict


def test_a_box_that_is_unticked_as_its_label_gets_the_focus_ring_has_reacted():
    def draw(program, picture):
        write(box(picture, 20, 103, 9, 9, 255 if program.text else 90), "Bell on Mismatch", 36, 97)
        for x in range(34, 164, 2) if program.text else ():
            picture[[97, 118], x] = 0

    verdict = blamed(Program(draw, click=sets(text="clicked")), click(24, 107), "reacted")
    assert verdict.outcome == "confirmed", verdict


@pytest.mark.parametrize(("nth", "by", "evidence"), [(2, 1, "shown_elsewhere"), (1, 2, "effect_came_twice")])
def test_a_number_that_the_postcondition_spells_out_twice(nth, by, evidence):
    program = Program(
        lambda it, picture: write(picture, f"Marked: {it.level} of 10", 10), x=sets(level=3 + by)
    )
    program.level, marked = 3, f"region_integer([70, 100, 90, 22], nth={nth})"
    assert blamed(program, press("x"), f"{marked} == @{marked} + 1").evidence == evidence


def test_a_cause_that_rests_on_the_changes_replays_exactly(tmp_path):
    with Program(form).attach(record=tmp_path) as runtime:
        verdict = runtime.act(fill((180, 74), "Ann"), 'region_text([84, 113, 190, 22]) == "Ann"')
    assert "'Ann'" in verdict.because
    assert tercet.replay(runtime.recording).identical


def test_a_clock_in_the_sensors_line_is_not_the_expected_value():
    def draw(program, picture):
        write(picture, f"Time 0:2{program.level}  Marked: {5 - program.level}", 10)

    marked = "region_integer([95, 100, 100, 22])"
    verdict = blamed(Program(draw, x=sets(level=1)), press("x"), f"{marked} == @{marked} + 1")
    assert verdict.evidence == "another_effect", verdict
