"""Small differences that make another picture, and small differences that do not."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from tercet.core.images import as_bgra
from tercet.sensors.templates import Template
from tests.sensors.templates.screens import jpeg, night_light, no_alpha, search

YELLOW, ORANGE = (30, 245, 250), (30, 165, 250)


def present(template, picture):
    return bool(search(Template("it", template), as_bgra(picture)).matches)


def gem(colour, seed):
    """A shaded sprite with a black outline, on grainy grey."""
    picture = np.repeat(np.random.default_rng(seed).integers(66, 82, (48, 48, 1), np.uint8), 3, axis=2)
    cv2.circle(picture, (24, 24), 6, (0, 0, 0), -1)
    cv2.circle(picture, (24, 24), 5, [0.7 * level for level in colour], -1)
    cv2.circle(picture, (23, 23), 3, colour, -1)
    return as_bgra(picture)


@pytest.mark.parametrize("change", [no_alpha, jpeg])
def test_an_orange_sprite_is_not_the_yellow_one(change):
    template = gem(YELLOW, 0)[16:33, 16:33]
    assert present(template, change(gem(YELLOW, 1)))
    assert present(template, night_light(gem(YELLOW, 1)))
    assert not present(template, change(gem(ORANGE, 1)))


def check_box(ticked):
    picture = np.full((50, 50, 3), (90, 62, 40), np.uint8)
    picture[18:30, 18:30] = (142, 132, 122)
    if ticked:
        cv2.polylines(picture, [np.array([(20, 24), (23, 27), (28, 20)])], False, (130, 165, 60), 2)
    return picture


def test_a_tick_that_differs_from_its_box_only_in_colour_counts():
    template = check_box(True)[16:33, 16:32]
    assert present(template, check_box(True))
    assert not present(template, check_box(False))


def pill(ground):
    picture = np.full((90, 200, 3), ground, np.uint8)
    cv2.ellipse(picture, (100, 45), (60, 20), 0, 0, 360, (120, 90, 240), -1, cv2.LINE_AA)
    cv2.ellipse(picture, (100, 45), (60, 20), 0, 0, 360, (0, 0, 0), 2, cv2.LINE_AA)
    return cv2.circle(picture, (80, 45), 8, (255, 255, 255), -1, cv2.LINE_AA)


def test_a_cut_out_with_a_fringe_of_its_old_background_is_found_on_another():
    template = as_bgra(pill(255)).copy()
    template[..., 3] = 255 * (pill(255) < 240).any(axis=2)
    assert present(template[20:70, 35:165], pill((200, 0, 0)))
    assert not present(template[20:70, 35:165], cv2.circle(pill((200, 0, 0)), (120, 45), 6, (0, 0, 0), -1))


def console(text, nudged=None):
    """Text in a bitmap font. The left stroke of the letter at `nudged` lies one pixel further right."""
    image = Image.new("RGB", (320, 60))
    draw, font = ImageDraw.Draw(image), ImageFont.truetype("DejaVuSansMono-Bold.ttf", 15)
    draw.fontmode = "1"
    for place, char in enumerate(text):
        draw.text((10 + 9 * place, 20), char, (170, 170, 170), font)
    picture = np.array(image)
    if nudged is not None:
        left = 10 + 9 * nudged
        picture[:, left + 1 : left + 5] = picture[:, left : left + 4].copy()
    return picture


def test_console_text_with_one_stroke_a_pixel_off_is_the_same_text():
    template = console("mount: unit 8 is in use")[16:44, 4:230]
    assert all(present(template, console("mount: unit 8 is in use", place)) for place in (2, 3, 7, 18, 20))
    assert not any(present(template, console(f"mount: unit {char} is in use")) for char in "6093B")


def field(text, caret=False):
    image = Image.new("RGB", (240, 80), (240, 240, 240))
    draw, font = ImageDraw.Draw(image), ImageFont.truetype("DejaVuSans.ttf", 13)
    draw.text((10, 30), "Name:", "black", font)
    draw.rectangle((60, 25, 200, 50), "white", "grey")
    draw.fontmode = "1"
    draw.text((66, 30), text, "black", font)
    if caret:
        x = 68 + font.getlength(text)
        draw.line((x, 30, x, 45), "black")
    return np.array(image)


@pytest.mark.parametrize("text", ["", "Wil"])
def test_a_caret_is_no_difference_but_a_letter_l_is(text):
    for caret in (False, True):
        assert present(field(text, caret)[18:58, 4:210], field(text, not caret))
    assert not present(field("Wil")[18:58, 4:210], field("Will"))
