"""What the two control networks are given: planes made from the picture, and a crop of each control."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect
from tercet.core.images import Image

ROLES = (
    "button", "link", "textbox", "checkbox", "radio", "combobox", "menuitem", "tab", "icon", "header", "item",
)  # fmt: skip
STATES = ("enabled", "checked", "selected", "focused", "masked", "empty")
PLANES = 4  # brightness, saturation, and the steps in brightness across and down
CROP_HEIGHT, CROP_WIDTH = 32, 128
# Pixels around a control that its crop shows, for the focus ring and the background.
CROP_MARGIN = 4
# Of a taller control the crop shows only the top, so that its text is not scaled beyond reading.
TALLEST = 48
# Columns of the crop for the start, the middle and the end of a control that is too wide for it.
PIECES = (56, 40, 32)

# A step of 3 levels is a visible border, and one of 200 is hardly more visible than one of 100.
_steps = (np.arange(256) - 128) * 2
_COMPRESSED = np.rint(128 + np.sign(_steps) * np.log1p(np.abs(_steps) / 4) * 30).astype(np.uint8)


def planes_of(image: Image) -> Image:
    """Rows x columns x PLANES. Hue is left out, since it says nothing that holds across themes."""
    blue, green, red = cv2.split(image)[:3]
    grey = cv2.cvtColor(image, cv2.COLOR_BGRA2GRAY if image.shape[2] == 4 else cv2.COLOR_BGR2GRAY)
    saturation = cv2.subtract(cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red))
    before = cv2.copyMakeBorder(grey, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    steps = (cv2.addWeighted(grey, 0.5, other, -0.5, 128) for other in (before[1:, :-1], before[:-1, 1:]))
    return np.asarray(cv2.merge([grey, saturation, *(cv2.LUT(step, _COMPRESSED) for step in steps)]))


def crop_area(rect: Rect) -> Rect:
    """All that the crop of `rect` depends on. For a small control it goes on over the label."""
    height = max(CROP_HEIGHT, min(rect.height, TALLEST) + 2 * CROP_MARGIN)
    width = max(height * CROP_WIDTH // CROP_HEIGHT, rect.width + 2 * CROP_MARGIN)
    above = (height - min(rect.height, TALLEST)) // 2
    return Rect(rect.x - CROP_MARGIN, rect.y - above, width, height)


def crops_of(image: Image, rects: list[Rect]) -> NDArray[np.uint8]:
    """Controls x CROP_HEIGHT x CROP_WIDTH x (PLANES + 1). The last plane marks the control's own box."""
    pixels = np.empty((len(rects), CROP_HEIGHT, CROP_WIDTH, image.shape[2]), np.uint8)
    crops = np.zeros((len(rects), CROP_HEIGHT, CROP_WIDTH, PLANES + 1), np.uint8)
    for index, rect in enumerate(rects):
        area = crop_area(rect)
        scale, shown = CROP_HEIGHT / area.height, rect.moved(-area.x, -area.y)
        width = round(area.width * scale)
        strip: Any = _padded(image, area)
        if scale < 1:
            strip = cv2.resize(strip, (width, CROP_HEIGHT), interpolation=cv2.INTER_LINEAR)
        start, middle, end = PIECES
        centre = (
            start if width == CROP_WIDTH else min(max(start, (width - middle) // 2), width - middle - end)
        )
        pixels[index] = np.hstack([strip[:, :start], strip[:, centre : centre + middle], strip[:, -end:]])
        left, top, right, bottom = (round(side * scale) for side in (*shown[:2], shown.right, shown.bottom))
        crops[index, top:bottom, left : right - (width - CROP_WIDTH), PLANES] = 255
    if rects:
        planes = planes_of(pixels.reshape(-1, CROP_WIDTH, image.shape[2]))
        crops[..., :PLANES] = planes.reshape(len(rects), CROP_HEIGHT, CROP_WIDTH, PLANES)
        crops[:, 0, :, PLANES - 1] = 128  # there is no step from the crop above
    return crops


def _padded(image: Image, area: Rect) -> Any:
    height, width = image.shape[:2]
    inside = area.overlap(Rect(0, 0, width, height))
    assert inside is not None
    if inside == area:
        return image[area.slices]
    beyond = (inside.y - area.y, area.bottom - inside.bottom, inside.x - area.x, area.right - inside.right)
    return cv2.copyMakeBorder(image[inside.slices], *beyond, cv2.BORDER_REPLICATE)
