"""Numbers and words in real widgets: frames, selections and steppers hide nothing, and covers do."""

import json

import pytest

from tercet.core.geometry import Rect
from tercet.core.images import read_image
from tercet.sensors.measure import Undefined
from tests.perception.scenes import BOLD, FIXTURES, MONO, SANS, blank, number, text, write

CASES = [json.loads(line) for line in (FIXTURES / "fields/truth.jsonl").read_text().splitlines()]
FIELD = Rect(40, 28, 120, 28)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["note"])
def test_recorded_fields(case):
    read = text if isinstance(case["value"], str) else number
    value = read(read_image(FIXTURES / "fields" / case["file"]), Rect(*case["rect"]))
    assert (None if isinstance(value, Undefined) else value) == case["value"]


def field(shown, x=48):
    picture = blank((236, 236, 236))
    picture[FIELD.slices], picture[FIELD.grown(-1).slices] = 120, 255
    return picture, write(picture, shown, at=(x, 48))


def test_a_number_that_is_partly_selected_is_read_whole():
    picture, box = field("4096")
    picture[32:52, box.centre.x : box.right + 1] = (200, 110, 40)
    write(picture, "96", at=(box.centre.x, 48), ink=(255, 255, 255))
    assert number(picture, FIELD) == 4096


def test_a_last_v_is_no_arrow():
    assert text(field("data.csv", x=86)[0], FIELD) == "data.csv"


@pytest.mark.parametrize("face", [SANS, BOLD, MONO])
@pytest.mark.parametrize("size", [11, 13, 16, 22])
def test_heavy_letters_are_not_taken_for_a_selection_or_a_cover(face, size):
    picture = blank(size=(420, 90))
    write(picture, "EZ 5 E Z today 28 BID 7z", size=size, face=face)
    assert text(picture, Rect(40, 24, 370, 34)) == "EZ 5 E Z today 28 BID 7z"
