"""What is drawn corrects the networks: the borders of fields, the marks in boxes, and frames of dots."""

from pathlib import Path

import cv2
import numpy as np
import pytest

import tercet
from tercet.core.geometry import Rect
from tercet.core.images import as_bgra, read_image
from tercet.perception.borders import fitted
from tercet.perception.controls import Control
from tercet.perception.focus_frames import without_focus_frames
from tercet.perception.marks import is_marked, mark_change
from tercet.perception.ruling import Ruling
from tercet.sensors.finding import find_in
from tests.perception.scenes import MONO, blank, write

GREY, BLUE = (217, 217, 217), (132, 105, 74)
FIELD, BOX = Rect(60, 20, 400, 30), Rect(40, 30, 14, 14)


def framed(rect, size=(520, 260)):
    picture = blank(GREY, size)
    picture[rect.slices], picture[rect.grown(-1).slices] = 120, 255
    return picture


def fit(picture, rect):
    guess = Control(rect, "textbox", None, None, None, None)
    found = fitted(guess, Ruling(as_bgra(picture)), Rect(0, 0, *picture.shape[1::-1]))
    return found and found.rect


def test_a_part_of_a_field_grows_to_its_border():
    picture = framed(FIELD)
    picture[27:43, 66:120] = BLUE  # selected text
    found = fit(picture, Rect(220, 20, 120, 30))
    assert FIELD.encloses(found) and found.encloses(FIELD.grown(-2))


def test_a_field_does_not_grow_into_the_next_cell():
    picture = framed(FIELD)
    picture[20:50, 260] = 120
    assert fit(picture, Rect(60, 20, 200, 30)) == Rect(60, 20, 200, 30)


@pytest.mark.parametrize("ghost", [Rect(60, 90, 200, 30), Rect(0, 110, 300, 150)])
def test_a_blank_place_is_no_field(ghost):
    assert fit(framed(FIELD), ghost) is None


def test_an_underlined_field_and_a_text_area_stay():
    underlined, area = blank(GREY, (520, 260)), Rect(60, 20, 400, 200)
    underlined[49, 60:460] = 120
    assert (fit(underlined, FIELD), fit(framed(area), area)) == (FIELD, area)


def ticked(picture):
    cv2.polylines(picture, [np.array([[43, 37], [46, 40], [51, 33]])], False, (0, 0, 0), 2)


def filled(picture):
    picture[BOX.grown(-3).slices] = BLUE


def dashed(picture):
    picture[36:38, 42:52] = 0


def tinted(picture):
    picture[BOX.grown(-1).slices] = 230


def ringed(picture):
    cv2.rectangle(picture, (38, 28), (55, 45), (0, 0, 0))


def pointed_at(picture):
    cv2.fillPoly(picture, [np.array([[47, 37], [47, 56], [59, 50]])], (0, 0, 0))


@pytest.mark.parametrize(
    ("drawings", "came"),
    [
        ([ticked], True),
        ([filled, ringed], True),
        *(([each], None) for each in (dashed, tinted, ringed, pointed_at)),
    ],
)
def test_only_a_mark_within_the_box_counts(drawings, came):
    before, after = framed(BOX), framed(BOX)
    for draw in drawings:
        draw(after)
    assert mark_change(before, after, BOX, may_fill=True) is came
    assert mark_change(after, before, BOX, may_fill=True) is (came and False)


def test_words_that_touch_a_dotted_frame_are_read():
    picture = blank((195, 195, 195), (420, 90))
    ink = write(picture, "acme", size=14, face=MONO)
    frame = Rect(ink.x, ink.y - 5, 301, ink.height + 10)
    for y in (frame.y, frame.bottom - 1):
        picture[y, frame.x : frame.right : 2] = 0
    for x in (frame.x, frame.right - 1):
        picture[frame.y + 1 : frame.bottom : 2, x] = 0
    assert [each.text for each in find_in(picture, role="text")] == ["acme"]


def test_a_dithered_area_is_no_frame():
    picture = as_bgra(blank())
    picture[20:60:2, 20:200:2] = picture[21:60:2, 21:200:2] = 0
    assert without_focus_frames(picture) is picture


@pytest.mark.parametrize(
    ("draw", "marked"), [(ticked, True), (filled, True), (tinted, False), (dashed, None), (pointed_at, None)]
)
def test_the_mark_in_one_picture(draw, marked):
    picture = framed(BOX)
    draw(picture)
    assert is_marked(picture, BOX) is marked


def test_a_cell_ends_at_its_own_border():
    picture = blank(size=(700, 150))
    for row, words in enumerate(
        [("Customer", "City"), ("Acme", "Bergen"), ("Cobalt", "Lisbon"), ("Delta", "Bern")]
    ):
        selected = words[1] == "Bergen"
        picture[10 + 30 * row : 40 + 30 * row, 110:200] = (198, 140, 48) if selected else 255
        picture[39 + 30 * row, :] = 200
        write(picture, words[0], at=(14, 31 + 30 * row))
        write(picture, words[1], at=(114, 31 + 30 * row), ink=(255, 255, 255) if selected else (0, 0, 0))
    picture[10:130, 109] = 200
    sensors = tercet.Sensors('held = has_value(find(row="Acme", column="City"), "Bergen")')
    assert sensors.read(picture) == {"held": True}


def test_the_lopsided_dots_of_swings_bold_type_are_no_accents():
    menu = read_image(Path(__file__).with_name("swing-menu.png"))  # of Logisim
    assert [len(find_in(menu, text=each, exact=True)) for each in ("Add Circuit...", "Load Library")] == [
        1,
        1,
    ]


def test_a_box_that_the_networks_lose_once_it_has_the_focus_is_known_by_its_new_mark():
    before, after = (
        read_image(Path(__file__).with_name(f"tk-box-{each}.png")) for each in ("before", "after")
    )
    source = 'on = checked(find(field="Show line numbers in new windows"))'  # in IDLE's settings
    sensors, gone = tercet.Sensors(f"{source}\nwas = @on"), np.full_like(after, 217)
    gone[:150] = after[:150]
    assert tercet.Sensors(source).read(after) == {"on": None}
    assert [sensors.read(each)["on"] for each in (before, after)] == [False, True]
    assert [sensors.read(each)["on"] for each in (before, gone)] == [False, None]
