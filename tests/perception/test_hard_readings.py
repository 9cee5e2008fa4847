"""Kinds of text that a reader which binarises first, or which knows only English, gets wrong."""

import cv2
import numpy as np
import pytest

from tercet.core.geometry import Rect
from tercet.sensors.measure import Undefined
from tests.perception.scenes import (
    BLACK,
    BOLD,
    SANS,
    SERIF,
    WHITE,
    advance,
    blank,
    number,
    scenery,
    showing,
    text,
    why,
    write,
)


@pytest.mark.parametrize(
    "shown", ["Ошибка сети", "Нет доступа", "Σφάλμα δικτύου", "Đã lưu tệp", "Årsta", "Gdańsk Główny", "Çeşme"]
)
def test_accents_and_other_alphabets(shown):
    assert text(showing(shown, size=15)) == shown


def test_letters_that_look_alike_take_the_script_of_their_word():
    assert text(showing("Москва Moscow")) == "Москва Moscow"


@pytest.mark.parametrize(
    ("shown", "face"),
    [("ข้อผิดพลาด", "NotoSansThai-Regular.ttf"), ("שגיאה ברשת", "NotoSansHebrew-Regular.ttf")],
)
def test_a_script_that_no_reader_knows_is_undefined(shown, face):
    assert "script" in why(text(showing(shown, face=face)))


@pytest.mark.parametrize("shown", ["File", "Tools", "OK"])
def test_an_underlined_letter_stays_itself(shown):
    picture = showing(shown, size=13)
    picture[49, 48 : 48 + advance(shown[0], 13)] = BLACK
    assert text(picture) == shown


def test_a_squiggle_is_no_accent():
    picture = showing("Malmö Nyköping", size=13)
    wave = np.array([(x, 49 + x % 4) for x in range(48, 48 + advance("Malmö Nyköping", 13), 2)])
    assert text(cv2.polylines(picture, [wave], False, (0, 0, 255))) == "Malmö Nyköping"


@pytest.mark.parametrize("shown", ["Qty", "x = 2^", "a | b |"])
def test_capitals_and_closing_symbols(shown):
    value = text(showing(shown, size=14))
    assert value == shown or isinstance(value, Undefined)


def test_light_digits_with_a_dark_outline_on_scenes():
    random, wrong, read = np.random.default_rng(0), [], 0
    for seed in range(40):
        picture, value = scenery(seed), int(random.integers(10 ** random.integers(1, 8)))
        shown = f"{value:,}".replace(",", " ")
        write(picture, shown, size=int(random.integers(14, 22)), ink=(235, 250, 255), face=BOLD, outline=1)
        got = number(picture)
        read += got == value
        wrong += [] if got == value or isinstance(got, Undefined) else [(value, got)]
    assert not wrong
    assert read >= 39


@pytest.mark.parametrize("x", range(44, 64, 4))
def test_a_number_over_an_icon_gains_no_sign(x):
    picture = cv2.circle(blank((50, 45, 40)), (x, 40), 11, (30, 110, 170), -1, cv2.LINE_AA)
    cv2.line(picture, (x - 9, 42), (x + 9, 42), (90, 170, 220), 2)
    write(picture, "18.0", at=(56, 48), ink=WHITE, face=BOLD, outline=1)
    value = number(picture, integer=False)
    assert value == 18 or isinstance(value, Undefined)


@pytest.mark.parametrize("face", [SANS, SERIF])
def test_a_number_on_a_texture(face):
    picture = np.repeat(np.random.default_rng(1).integers(20, 70, (90, 260, 1), np.uint8), 3, axis=2)
    write(picture, "100", size=20, ink=(150, 190, 210), face=face)
    assert number(picture) == 100


def test_the_buttons_of_a_stepper_are_no_sign():
    assert number(showing("\u2212   12   +")) == 12
    assert "dash" in why(number(showing("\u2212     12")))


def test_a_number_in_the_next_cell_does_not_continue_this_one():
    picture = showing("24")
    write(picture, "100", at=(48 + advance("24") + 7, 48))
    rect = Rect(30, 28, 18 + advance("24") + 2, 28)
    assert "beyond" in why(number(picture, rect))
    picture[:, 48 + advance("24") + 3] = 160
    assert number(picture, rect) == 24
