"""Whether two pictures have the same colours, but for what night light, hovering and compression do."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Colours = NDArray[np.float32]  # blue, green and red in the last axis

# What a night light of 3,700 K takes from blue, green and red.
WARMEST = np.array([0.42, 0.2, 0.0], np.float32)
WARMTHS = np.linspace(0, 1, 9, dtype=np.float32)[:, None]
OVERSHOOT = 10  # levels that compression adds to the bluest spot
# From blue, green and red to brightness, red against green, and blue against yellow.
OPPONENTS = np.array([[0.114, 0.587, 0.299], [0, -1, 1], [1, -0.5, -0.5]], np.float32)
OVERALL = 36.0  # levels; a hover tint moves the mean by up to 33, and a pale red is 55 from a pale green
LOCAL = 50.0  # levels, in any one window; compression adds up to 15 to the above
SMEARED = 0.25  # of a vivid detail's colour, which compression may spread around
HUE_PLANE = np.exp(2j * np.pi * np.arange(3) / 3)  # from blue, green and red to a hue as a complex number
VIVID = 80.0  # levels of chroma, from which a hover tint or compression hardly moves the hue
HUE_SHIFT = 15.0  # degrees; half the way from yellow to orange
WINDOW = 7  # pixels; JPEG and H.264 keep no colour detail finer than this
FINE_WINDOW = 5  # pixels, over which the coloured fringes of subpixel text cancel out


def mean_of(picture: NDArray[Any], mask: NDArray[np.uint8] | None = None) -> Colours:
    return np.array(cv2.mean(picture, mask)[:3], np.float32)


def light(wanted: Colours, seen: Colours, bluest: float, leeway: float) -> Colours | None:
    """The gains that best turn the mean colour `wanted` into `seen`, or None if no night light would.

    `bluest` is the most blue nearby. Night light dims that too, so a yellow badge on white is no white one.
    """
    gains = 1 - WARMTHS * WARMEST
    # A light must have dimmed the candidate's own blue too, or it would excuse any change of its green.
    least = max((bluest - OVERSHOOT) / 255, min(1.0, (seen[0] - OVERSHOOT) / max(wanted[0], 1.0)))
    gains = gains[gains[:, 0] >= least]
    errors = _distance((seen - wanted * gains) @ OPPONENTS.T)
    return gains[errors.argmin()] if errors.min() <= OVERALL * leeway else None


def agree(wanted: Colours, seen: Colours, weight: NDArray[np.float32], leeway: float) -> bool:
    """Whether no small part differs, as a red lamp on a grey panel does from a green one."""
    difference = cv2.blur((seen - wanted) * weight[..., None], (WINDOW, WINDOW))
    own = cv2.blur((wanted - mean_of(wanted)) * weight[..., None], (WINDOW, WINDOW))
    error, vividness = (_distance(cv2.transform(one, OPPONENTS)) for one in (difference, own))
    close = (error - SMEARED * vividness).max() <= LOCAL * leeway
    return bool(close and _hue_shift(wanted, seen, weight) <= HUE_SHIFT * leeway)


def _hue_shift(wanted: Colours, seen: Colours, weight: NDArray[np.float32]) -> float:
    """The degrees by which the vivid parts have turned, as from yellow to orange."""
    one, other = (cv2.blur(each * weight[..., None], (WINDOW, WINDOW)) @ HUE_PLANE for each in (wanted, seen))
    vivid = np.minimum(np.abs(one), np.abs(other)) >= VIVID
    return abs(float(np.angle((other * one.conj())[vivid].sum(), deg=True)))


def agree_finely(wanted: NDArray[Any], seen: NDArray[Any], mask: NDArray[np.uint8], leeway: float) -> bool:
    """For a lossless picture, where even a thin tick that differs only in colour is no smear."""
    difference = (seen[..., :3].astype(np.float32) - wanted[..., :3]) * mask[..., None]
    opponents = cv2.transform(cv2.blur(difference, (FINE_WINDOW, FINE_WINDOW)), OPPONENTS)
    return bool(np.hypot(opponents[..., 1], opponents[..., 2]).max() <= LOCAL * leeway)


def _distance(opponents: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.maximum(np.abs(opponents[..., 0]), np.hypot(opponents[..., 1], opponents[..., 2])))
