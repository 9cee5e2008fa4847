"""A model writes rectangles in the pixels of its picture, which may be smaller than the frame."""

import pytest

from tercet.core.geometry import Transform
from tercet.sensors.rescaling import rescaled

DOUBLE = Transform(2, 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("f([1, 2, 3, 4,]) == @f([5,6,7,8])", "f([2, 4, 6, 8]) == @f([10, 12, 14, 16])"),
        ("region_fraction([1, 2, 3, 4], [350, 10])", "region_fraction([2, 4, 6, 8], [350, 10])"),
        ("text_present(‘[1, 2, 3, 4]’) # [1, 2, 3, 4]", "text_present(‘[1, 2, 3, 4]’) # [1, 2, 3, 4]"),
        ("[(1 + 2) * (3 + 4), -5, 1e1, w]", "[((1 + 2) * (3 + 4)) * 2, (-5) * 2, (1e1) * 2, (w) * 2]"),
        ("region_text([1, 2, 0, 4])", "region_text([1, 2, 0, 4])"),
        ("region_text([1, 2, 3, 4]", "region_text([1, 2, 3, 4]"),
    ],
)
def test_only_rectangles_are_scaled(text, expected):
    assert rescaled(text, DOUBLE) == expected


def test_a_line_of_a_sensor_file():
    assert rescaled("look = [1, 2, 3, 4]  # note", DOUBLE, definition=True) == "look = [2, 4, 6, 8]  # note"
