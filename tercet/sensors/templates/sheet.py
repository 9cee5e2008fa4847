"""A candidate as a rubber sheet, to be bent onto a template, and the flaws that are left after that."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect, Transform
from tercet.core.images import Image
from tercet.sensors.templates import kernels

Plane = NDArray[np.float32]
Lines = NDArray[np.int64]

STEPS = 3  # samples to the pixel in which rows and columns move
STIFFNESS = 0.25  # the price of one such step, as the square of an error over the template's range
ROUNDS = 2  # of bending columns, then rows; a third changes nothing
PART_REACH = 2  # pixels that a part may move from where the whole lay
SPOT = 1.2  # pixels; the reach of the smallest difference that counts: a dot, or the gap that makes 8 a 6
NEIGHBOURHOOD = (11, 11)  # pixels, about a letter: brightness and contrast are taken within it
LOCAL_GAIN = 1.2  # contrast may differ by this factor from one neighbourhood to the next


@dataclass(frozen=True, slots=True)
class Sheet:
    """Samples of a candidate and its margin, and those that lie under the template's rows and columns."""

    fine: Plane
    rows: Lines
    columns: Lines
    to_picture: Transform

    @staticmethod
    def over(plane: Image, rect: Rect, shape: tuple[int, ...], zoom: float, reach: list[int]) -> "Sheet":
        """The flat sheet for a template of `shape`, with `zoom` pixels of `plane` to each of its own."""
        (height, width), (reach_x, reach_y), step = shape, reach, zoom / STEPS
        x, y = rect.x + (0.5 - reach_x) * zoom - 0.5, rect.y + (0.5 - reach_y) * zoom - 0.5
        fine = cv2.warpAffine(
            plane.astype(np.float32),
            np.array([[step, 0, x], [0, step, y]]),
            (STEPS * (width - 1 + 2 * reach_x) + 1, STEPS * (height - 1 + 2 * reach_y) + 1),
            flags=(cv2.INTER_LINEAR if zoom > 1 else cv2.INTER_CUBIC) | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        if zoom > 1.3:  # one pixel of the template gathers the light of several of the frame's
            fine = cv2.GaussianBlur(fine, (5, 5), 0.45 * zoom)
        rows, columns = STEPS * (np.arange(height) + reach_y), STEPS * (np.arange(width) + reach_x)
        return Sheet(np.asarray(fine), rows, columns, Transform(step, step, x, y))

    def plane(self) -> Plane:
        return np.ascontiguousarray(self.fine[self.rows][:, self.columns])

    def lift(self, picture: Image) -> Image:
        """The picture's own pixels, bent as the sheet is."""
        xs = self.columns * self.to_picture.scale_x + self.to_picture.dx
        ys = self.rows * self.to_picture.scale_y + self.to_picture.dy
        map_x, map_y = np.meshgrid(xs.astype(np.float32), ys.astype(np.float32))
        return np.asarray(cv2.remap(picture, map_x, map_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE))

    def lit(self, gain: float, offset: float) -> "Sheet":
        return replace(self, fine=self.fine * np.float32(gain) + np.float32(offset))

    def bent(self, wanted: Plane, weight: Plane, contrast: float) -> "Sheet":
        """The sheet bent to look most like `wanted`. The less `contrast`, the more readily it bends."""
        rows, columns, stiffness = self.rows.copy(), self.columns.copy(), STIFFNESS * contrast**2
        upright = np.ascontiguousarray(wanted), np.ascontiguousarray(weight), np.ascontiguousarray(self.fine)
        turned = cv2.transpose(wanted), cv2.transpose(weight), cv2.transpose(self.fine)
        for _ in range(ROUNDS):
            kernels.bend(*upright, rows, STEPS, stiffness, columns)
            kernels.bend(*turned, columns, STEPS, stiffness, rows)
        return replace(self, rows=rows, columns=columns)

    def part(self, rows: slice, columns: slice) -> "Sheet":
        """A flat sheet of its own around where these rows and columns lie. It cannot `lift`."""
        spans, flat = [], []
        for lines, limit in zip((self.rows[rows], self.columns[columns]), self.fine.shape, strict=True):
            length = STEPS * (len(lines) - 1 + 2 * PART_REACH)
            start = (int(lines[0] + lines[-1]) - length) // 2
            spans.append(np.clip(start + np.arange(length + 1), 0, limit - 1))
            flat.append(STEPS * (np.arange(len(lines)) + PART_REACH))
        return replace(self, fine=self.fine[spans[0]][:, spans[1]], rows=flat[0], columns=flat[1])


def detail_of(plane: Plane) -> Plane:
    """What stands out from its neighbourhood."""
    return np.asarray(plane - cv2.blur(plane, NEIGHBOURHOOD))


def flaws_of(wanted: Plane, seen: Plane, least_range: float) -> Plane:
    """The error in each spot, over the contrast around it."""
    details, energies, ranges = [], [], []
    for plane in (wanted, seen):
        mean = cv2.blur(plane, NEIGHBOURHOOD)
        details.append(plane - mean)
        energies.append(np.maximum(cv2.blur(plane * plane, NEIGHBOURHOOD) - mean * mean, 4))
        ranges.append(cv2.morphologyEx(plane, cv2.MORPH_GRADIENT, np.ones(NEIGHBOURHOOD, np.uint8)))
    gain = np.sqrt(np.clip(np.sqrt(energies[0] / energies[1]), 1 / LOCAL_GAIN, LOCAL_GAIN))
    error = details[0] / gain - details[1] * gain
    spots = np.sqrt(cv2.GaussianBlur(error * error, (7, 7), SPOT))
    return np.asarray(spots / np.maximum(np.maximum(ranges[0], ranges[1]), least_range))
