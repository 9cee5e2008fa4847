"""One picture, read by a reader that has seen nothing before."""

import json

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tercet.core.geometry import Rect
from tercet.core.images import read_image
from tercet.sensors.measure import Undefined
from tests.perception.scenes import (
    BLACK,
    BOLD,
    FIXTURES,
    MONO,
    SERIF,
    WHITE,
    advance,
    blank,
    hud,
    jpeg,
    number,
    scenery,
    showing,
    text,
    why,
    write,
)

CASES = [json.loads(line) for line in (FIXTURES / "counters/truth.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("size", [11, 16])
@pytest.mark.parametrize(
    ("shown", "value"),
    [
        *[(shown, 1003) for shown in ("1,003", "1.003", "1 003")],
        *[("-5", -5), ("\u22125", -5), ("0", 0), ("1", 1), ("111", 111), ("12.5K", 12500), ("87%", 87)],
        *[("Score: 12", 12), ("3 items", 3), ("x4", 4)],
    ],
)
def test_the_ways_of_writing_an_integer(shown, value, size):
    assert number(showing(shown, size=size)) == value


@pytest.mark.parametrize(("shown", "value"), [("$1,250.50", 1250.5), ("3.5", 3.5), ("-0.25", -0.25)])
def test_decimals(shown, value):
    assert number(showing(shown), integer=False) == value


@pytest.mark.parametrize(
    ("shown", "reason"),
    [
        ("30/100", "more than one number"),
        ("12 34", "more than one number"),
        ("3.5", "not an integer"),
        ("", "empty"),
        ("Loading", "no number"),
    ],
)
def test_what_is_not_one_integer_says_why(shown, reason):
    assert reason in why(number(showing(shown)))


def test_digits_is_an_upper_limit():
    assert number(showing("42"), digits=3) == 42
    assert "more than 3 digits" in why(number(showing("4,200"), digits=3))


@pytest.mark.parametrize("compress", [np.copy, jpeg])
@pytest.mark.parametrize(
    "style",
    [
        {"paper": (253, 110, 13), "ink": WHITE, "face": BOLD},
        {"paper": (253, 110, 13), "ink": WHITE, "size": 11},
        {"paper": (12, 12, 12), "ink": (90, 90, 90)},
        {"paper": (76, 76, 76), "ink": (15, 15, 15), "face": SERIF},
        {"paper": BLACK, "ink": (0, 220, 0), "face": MONO, "size": 13},
    ],
    ids=["white on blue", "11 px on blue", "nearly black", "under a backdrop", "terminal"],
)
def test_colours_and_compression(style, compress):
    assert number(compress(showing("-8,906", **style))) == -8906


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["note"])
def test_recorded_counters(case):
    value = number(read_image(FIXTURES / "counters" / case["file"]), Rect(*case["rect"]))
    allowed = {case["value"], None} if case.get("unclear") else {case["value"]}
    assert (None if isinstance(value, Undefined) else value) in allowed


@pytest.mark.parametrize("seed", range(3))
def test_digits_over_a_scene(seed):
    picture = scenery(seed)
    assert isinstance(number(picture), Undefined)
    assert number(hud(picture.copy(), "2580")) == 2580
    write(picture, "473", size=20, ink=WHITE, face=BOLD, outline=1)
    assert number(picture) == 473


def test_a_number_in_a_field_on_a_badge_and_across_a_bar():
    field = showing("208")
    cv2.rectangle(field, (45, 31), (150, 53), (90, 90, 90))
    assert number(field) == 208
    badge = cv2.circle(blank(), (53, 42), 12, (40, 40, 220), -1, cv2.LINE_AA)
    write(badge, "7", ink=WHITE)
    assert number(badge, Rect(36, 26, 34, 32)) == 7
    bar = blank((60, 60, 60))
    bar[20:64, :68] = (40, 150, 40)
    write(bar, "4750", ink=WHITE)
    assert number(bar, Rect(30, 28, 90, 28)) == 4750


def test_a_caption_above_the_number():
    picture = showing("Lives", at=(48, 26), size=13)
    write(picture, "25")
    assert number(picture, Rect(40, 10, 100, 46)) == 25


@pytest.mark.parametrize("shown", ["191", "1,003", "1 003", "-47", "12.5K"])
def test_a_number_cut_at_any_column_is_undefined(shown):
    picture = blank()
    box = write(picture, shown)
    for x in range(box.x + 4, box.right - 3, 3):
        assert isinstance(number(picture, Rect(30, 28, x - 30, 28)), Undefined), x
        assert isinstance(number(picture, Rect(x, 28, 60, 28)), Undefined), x


def test_a_cut_between_two_digits_says_so():
    assert "beyond the rectangle" in why(number(showing("191"), Rect(30, 28, 18 + advance("19"), 28)))


def test_a_neighbour_that_is_not_part_of_the_number_may_be_cut_off():
    assert number(showing("30/100"), Rect(40, 28, 8 + advance("30"), 28)) == 30


@pytest.mark.parametrize(
    ("fill", "border"),
    [((60, 60, 60), None), ((246, 245, 244), (190, 190, 190)), ((225, 255, 255), None)],
    ids=["popup", "menu", "tooltip"],
)
def test_a_cover_at_any_column_never_gives_a_shorter_number(fill, border):
    for x in range(52, 48 + advance("1985") - 3, 2):
        picture = cv2.rectangle(showing("1985"), (x, 22), (240, 80), fill, -1)
        cv2.rectangle(picture, (x, 22), (240, 80), border or fill)
        assert isinstance(number(picture), Undefined), x


def test_a_white_window_shows_by_the_border_that_it_breaks():
    picture = cv2.rectangle(showing("1985"), (38, 26), (212, 57), (150, 150, 150))
    picture[:, 48 + advance("19") :] = WHITE
    assert "edge" in why(number(picture))


def test_a_white_window_through_a_digit_shows_in_the_digit():
    picture = showing("208", size=20)
    picture[:, 48 + advance("20", 20) + 6 :] = WHITE
    assert isinstance(number(picture), Undefined)


@pytest.mark.parametrize(("body", "rim"), [(WHITE, BLACK), (BLACK, WHITE)])
def test_a_pointer_over_the_digits_never_gives_another_number(body, rim):
    arrow = np.array([(0, 0), (0, 16), (4, 12), (7, 18), (9, 17), (6, 11), (11, 11)])
    for x in range(46, 78, 3):
        picture = showing("752")
        cv2.polylines(
            cv2.fillPoly(picture, [arrow + np.array([x, 35])], body), [arrow + np.array([x, 35])], True, rim
        )
        value = number(picture)
        assert isinstance(value, Undefined) or value == 752, x


@pytest.mark.parametrize("gap", [-1, 0, 1, 3])
def test_a_caret_is_no_digit(gap):
    picture = showing("40")
    picture[33:52, 48 + advance("40") + gap] = BLACK
    assert number(picture) == 40


def test_a_caret_alone_is_no_one():
    picture = blank()
    picture[33:52, 48] = BLACK
    assert "empty" in why(number(picture))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 99), st.integers(0, 59), st.integers(0, 39), st.integers(1, 60), st.integers(1, 40))
def test_any_rectangle_of_any_picture_gives_a_value_or_a_reason(seed, x, y, width, height):
    picture = scenery(seed, (60, 40)) if seed % 2 else blank(size=(60, 40))
    write(picture, "8|7", at=(seed % 40, 10 + seed % 30))
    rect = Rect(x, y, min(width, 60 - x), min(height, 40 - y))
    assert isinstance(number(picture, rect), int | Undefined)
    assert isinstance(text(picture, rect), str | Undefined)


@pytest.mark.parametrize("size", range(14, 30, 2))
def test_the_stem_of_a_bold_plus_is_no_caret(size):
    assert number(showing("+687", size=size, face=BOLD)) == 687


@pytest.mark.parametrize("face", [MONO, "LiberationMono-Bold.ttf", "LiberationMono-Regular.ttf"])
@pytest.mark.parametrize("size", range(9, 14))
def test_a_small_percent_sign_is_no_eight(face, size):
    value = number(showing("80%", size=size, face=face))
    assert isinstance(value, Undefined) or value == 80
    assert number(showing("808", size=size + 2, face=face)) == 808


def test_a_row_of_marks_too_low_to_be_text_is_passed_over():
    picture = showing("42", size=12, at=(48, 41))
    for x in range(48, 64, 6):
        picture[48:52, x : x + 3] = 0
    assert number(picture) == 42
