"""The dots of a masked field are counted, and ordinary text is not taken for them."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from tercet.core.geometry import Rect
from tercet.perception.dots import count_dots

FIELD = Rect(0, 0, 300, 36)


def dots_in(text, font):
    picture = Image.new("RGBA", FIELD[2:], "white")
    ImageDraw.Draw(picture).text((10, 18), text, "black", font, "lm")
    dots = count_dots(np.asarray(picture), FIELD)
    return dots and dots.number


def test_the_stems_of_letters_at_equal_steps_are_no_dots():
    texts = [f"{word} {number}" for word in ("Order", "Item", "Room") for number in range(100)]
    fonts = [ImageFont.load_default(size) for size in (14, 15, 16, 17)]
    assert [text for text in texts for font in fonts if dots_in(text, font)] == []


@pytest.mark.parametrize("size", [13, 16, 20])
@pytest.mark.parametrize("dot", "•●")
def test_dots_are_counted(dot, size):
    font = ImageFont.truetype("DejaVuSans.ttf", size)
    assert [dots_in(dot * number, font) for number in (3, 8, 12)] == [3, 8, 12]
