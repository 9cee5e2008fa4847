import os
import subprocess
import sys

import cv2
import pytest
from PIL import Image, ImageDraw

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.images import as_bgra
from tercet.sensors.measure import Undefined
from tercet.sensors.readers import Readers
from tests.perception.scenes import (
    BLACK,
    BOLD,
    MONO,
    RECT,
    WHITE,
    Watcher,
    advance,
    blank,
    jpeg,
    scenery,
    showing,
    text,
    why,
    write,
)


@pytest.mark.parametrize(
    "shown", ["", "Copy link", "Saved!", "pan", "Jan 5", "$40", "one | two", "file_2.txt"]
)
def test_a_line(shown):
    assert text(showing(shown)) == shown
    assert text(jpeg(showing(shown, paper=(30, 30, 30), ink=(220, 220, 220), size=13))) == shown


def test_several_lines():
    picture = showing("first line", at=(48, 30))
    write(picture, "and a second")
    assert text(picture, Rect(40, 10, 170, 50)) == "first line\nand a second"


def test_the_border_of_a_field_is_no_letter():
    assert text(cv2.rectangle(showing("hello"), (45, 31), (200, 53), BLACK)) == "hello"
    assert text(cv2.rectangle(blank(), (45, 31), (200, 53), BLACK)) == ""


def test_selected_text_and_text_on_a_scene():
    picture = showing("buy")
    picture[32:53, 82:124] = (200, 100, 20)
    write(picture, "milk", at=(85, 48), ink=WHITE)
    assert text(picture) == "buy milk"
    picture = scenery(1)
    write(picture, "GAME OVER", ink=WHITE, face=BOLD, outline=1)
    assert text(picture) == "GAME OVER"


@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize(
    ("shown", "before"),
    [("buy milk", "buy milk"), ("buy milk", "bu"), ("hello", ""), ("all", "all"), ("", "")],
)
def test_a_caret_changes_nothing_whether_it_is_lit_first_or_later(shown, before, width):
    dark, lit = showing(shown), showing(shown)
    x = 48 + advance(before) - 1
    lit[33:52, x : x + width] = BLACK
    for frames in ([lit, dark, lit], [dark, lit, dark]):
        watcher, measure = Watcher(), Readers().text(font=None)
        assert [watcher.value(measure, frame, RECT) for frame in frames] == [shown] * 3


def test_a_caret_no_taller_than_the_letters_is_known_by_its_blinking():
    watcher, measure, lit = Watcher(), Readers().text(font=None), showing("gypsy")
    lit[38:52, 48 + advance("gypsy")] = BLACK
    assert [watcher.value(measure, frame, RECT) for frame in (showing("gypsy"), lit)] == ["gypsy"] * 2


def test_a_caret_that_touches_the_fields_border():
    picture = showing("eggs", face=MONO)
    picture[31, :] = 190
    picture[32:53, 48 + advance("eggs", face=MONO)] = BLACK
    assert text(picture) == "eggs"


@pytest.mark.parametrize("before", ["ls -al", "ls -"])
def test_a_terminals_block_cursor(before):
    picture = showing("ls -al", face=MONO)
    block = picture[33:52, 48 + advance(before, face=MONO) :][:, :10]
    block[:] = 255 - block
    assert text(picture) == "ls -al"


def test_a_slim_letter_typed_before_the_caret_is_seen():
    watcher, measure = Watcher(), Readers().text(font=None)
    for shown in ("wal", "wall"):
        picture = showing(shown)
        picture[33:52, 48 + advance(shown)] = BLACK
        assert watcher.value(measure, picture, RECT) == shown


def test_a_half_covered_text_is_undefined():
    picture = showing("Saved draft")
    picture[10:80, 48 + advance("Save") :] = 80
    assert "edge" in why(text(picture))


def test_the_second_reader():
    image = as_bgra(showing("4,096 points", paper=(120, 40, 0), ink=WHITE))
    assert Readers().second_opinion(image, RECT) == "4,096 points"


def test_without_tesseract_there_is_no_second_opinion(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert Readers().second_opinion(as_bgra(showing("12")), RECT) is None
    assert not isinstance(text(showing("12")), Undefined)


def test_a_models_folder_without_models_is_refused_at_once(monkeypatch, tmp_path):
    monkeypatch.setenv("TERCET_MODELS", str(tmp_path))
    with pytest.raises(TercetError, match="no text model"):
        Readers()
    for name in ("det.onnx", "rec.onnx"):
        (tmp_path / name).write_text("junk")
    with pytest.raises(TercetError, match=r"rec\.onnx: not an ONNX model"):
        Readers(tmp_path).warm()


def test_reading_starts_no_telemetry(tmp_path):
    """With it, onnxruntime stores an identifier and a queue of events in the home folder."""
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))
    }
    code = "from tercet.sensors.readers import Readers; Readers().warm()"
    subprocess.run([sys.executable, "-c", code], check=True, env=environment | {"HOME": str(tmp_path)})
    assert list(tmp_path.rglob("*")) == []


@pytest.mark.parametrize("label", ["Paid", "2", "="])
def test_a_badge_that_fits_the_rectangle_is_not_part_of_its_text(label):
    picture, width = blank(), advance(label, 14) + 24
    image = Image.fromarray(picture)
    ImageDraw.Draw(image).rounded_rectangle((36, 30, 36 + width, 55), 12, (238,) * 3, (136,) * 3)
    picture[:] = image
    write(picture, label, size=14)
    assert text(picture, Rect(38, 32, width - 3, 22)) == label
