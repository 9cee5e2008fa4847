"""Cuts a line out of a picture, and scales it into the input of the screen-text network."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect
from tercet.core.images import Image

HEIGHT = 24  # pixels of the network's input
MARGIN = (1 / 3, 1 / 6)  # beside and above a line's ink, as shares of its height
MIN_INK_HEIGHT = 7  # pixels; lower letters get the margins of a line of this height
MARK_HEIGHT, MARK_LINE = 4, 10  # pixels; ink as low as a dash gets those of a usual line
MIN_CONTRAST = 24  # grey levels; anything fainter is not stretched to full contrast, so noise stays noise
MAX_WIDTH = 8192  # pixels of input, about 800 letters; a longer line is squeezed to bound memory


def line_rect(ink: Rect) -> Rect:
    """The rectangle that the network wants to see for a line whose ink has this bounding box."""
    height = MARK_LINE if ink.height <= MARK_HEIGHT < ink.width else max(ink.height, MIN_INK_HEIGHT)
    side, above = round(height * MARGIN[0]), round(height * MARGIN[1]) + (height - ink.height) // 2
    return Rect(ink.x - side, ink.y - above, ink.width + 2 * side, ink.height + 2 * above)


def cut_out(image: Image, rect: Rect) -> Image:
    """The BGR pixels of `rect`, which must overlap the image. The rest gets the median colour."""
    inside = rect.overlap(Rect(0, 0, image.shape[1], image.shape[0]))
    assert inside is not None
    pixels = image[inside.slices][..., :3]
    if inside == rect:
        return np.ascontiguousarray(pixels)
    crop = np.empty((rect.height, rect.width, 3), np.uint8)
    crop[:] = np.median(pixels, axis=(0, 1))
    crop[inside.y - rect.y : inside.bottom - rect.y, inside.x - rect.x : inside.right - rect.x] = pixels
    return crop


def network_input(crop: Image, stretch: float = 1.0) -> NDArray[np.int8]:
    """Two planes of HEIGHT rows: how far each pixel's brightness and colour lie from the background's.

    The brightness is signed, with the ink usually positive. Nothing is thresholded.
    """
    height, width = crop.shape[:2]
    size = (min(max(round(width * stretch * HEIGHT / height), 4), MAX_WIDTH), HEIGHT)
    how = cv2.INTER_AREA if height > HEIGHT else cv2.INTER_CUBIC
    scaled = cv2.cvtColor(cv2.resize(crop, size, interpolation=how), cv2.COLOR_BGR2YCrCb)
    sample = scaled[::2, ::2].reshape(-1, 3)
    background = np.sort(sample, axis=0, kind="stable")[len(sample) // 2]
    light, red, blue = (
        np.subtract(plane, level, dtype=np.float32)
        for plane, level in zip(cv2.split(scaled), background, strict=True)
    )
    planes = np.stack([light if light.sum() >= 0 else -light, np.sqrt(red * red + blue * blue)])
    planes *= 127 / max(float(np.abs(planes).max()), MIN_CONTRAST)
    return np.asarray(np.rint(planes), np.int8)
