"""Runs the detector, and after a change runs it only where the change can have an effect.

The detector is stored in three parts. Keeping the features between them means that a typed letter is not
analysed again with all the context that the last part needs.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.perception.control_inputs import planes_of
from tercet.perception.sessions import session

ALIGNMENT = 32  # pixels; the detector's coarsest stride
# The pixels for each position of a feature map, which is 1 x rows x columns x channels.
STRIDES = {"planes": 1, "fine": 8, "middle": 16, "coarse": 32, "cells": 8}

Features = dict[str, NDArray[Any]]


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    context: tuple[int, int]  # pixels across and down, beyond which an input has no effect on an output

    @property
    def path(self) -> Path:
        return Path(__file__).with_name(f"control-{self.name}.onnx")


PARTS = (
    Part("features", ("planes",), ("fine", "middle"), (64, 64)),
    Part("context", ("middle",), ("coarse",), (160, 96)),
    Part("cells", ("fine", "middle", "coarse"), ("cells",), (32, 32)),
)


def detect(image: Image, before: Features, changed: Rect, *, gpu: bool) -> Features:
    """The features of `image`. `before` is empty, or of a picture that differs only in `changed`."""
    height, width = image.shape[:2]
    whole = Rect(0, 0, width + -width % ALIGNMENT, height + -height % ALIGNMENT)
    features: Features = {}
    for part in PARTS:
        changed = _with_context(changed, part, whole) if before else whole
        source = _with_context(changed, part, whole)
        inputs = {
            name: _planes(image, source) if name == "planes" else _area(features[name], source, name)
            for name in part.inputs
        }
        for name, values in zip(part.outputs, session(part.path, gpu=gpu).run(None, inputs), strict=True):
            features[name] = before[name].copy() if before else values
            if before:
                _area(features[name], changed, name)[:] = _area(
                    values, changed.moved(-source.x, -source.y), name
                )
    return features


def _planes(image: Image, area: Rect) -> Image:
    pixels = image[area.slices]
    spare = (0, area.height - pixels.shape[0], 0, area.width - pixels.shape[1])
    return planes_of(np.asarray(cv2.copyMakeBorder(pixels, *spare, cv2.BORDER_REPLICATE)))[None]


def _area(values: NDArray[Any], area: Rect, name: str) -> NDArray[Any]:
    rows, columns = Rect(*(side // STRIDES[name] for side in area)).slices
    return values[:, rows, columns]


def _with_context(area: Rect, part: Part, whole: Rect) -> Rect:
    """`area` and the part's context around it, on the detector's grid."""
    across, down = part.context
    x, y = (max(0, side // ALIGNMENT * ALIGNMENT) for side in (area.x - across, area.y - down))
    right, bottom = (side + -side % ALIGNMENT for side in (area.right + across, area.bottom + down))
    return Rect(x, y, min(right, whole.right) - x, min(bottom, whole.bottom) - y)
