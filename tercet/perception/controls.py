"""Finds the controls in a picture, and their states, with two small networks.

The detector proposes boxes from the whole picture. The classifier looks at a crop of each box. Their answers
are combined, and a state is `None` unless both agree and are sure. docs/training-controls.md describes them.
"""

import threading
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.perception.control_boxes import CHANCES, INNER, LOGITS, STRIDE, Box, Cells, boxes_of
from tercet.perception.control_inputs import ROLES, STATES, crop_area, crops_of, planes_of
from tercet.perception.sessions import session

DETECTOR = Path(__file__).with_name("screen-controls.onnx")
CLASSIFIER = Path(__file__).with_name("control-states.onnx")
ALIGNMENT = 32  # pixels; the detector's coarsest stride
# Pixels across and down, beyond which the picture has no effect on a cell. They follow from the layers.
CONTEXT = (288, 224)
BATCH = 32  # crops in one run, so that their features stay in the processor's cache
SMALLEST = 7  # pixels; a box with a shorter side is no control
PRESENT = 0.5  # the least probability that a box is a control
DUPLICATE = 0.6  # the share of a box that a better one of its kind must cover to replace it

# The least mean logit for False and for True. `python -m training.controls calibrate` shows what each costs.
SURE = {
    "enabled": (2.5, 2.0),
    "checked": (2.0, 2.0),
    "selected": (1.5, 1.5),
    "focused": (2.5, 2.0),
    "masked": (1.5, 1.5),
    "empty": (1.5, 1.5),
}
MEANINGFUL = {
    "enabled": {"button", "link", "textbox", "checkbox", "radio", "combobox", "menuitem", "tab"},
    "checked": {"button", "checkbox", "radio"},
    "selected": {"menuitem", "tab", "item"},
    "focused": {"button", "textbox", "checkbox", "radio", "combobox"},
    "masked": {"textbox"},
    "empty": {"textbox"},
}

Logits = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Control:
    """A state is `None` where the networks are not sure, and where it has no meaning for the role."""

    rect: Rect  # of a check box, switch or radio button: the indicator, without its label
    role: str  # one of ROLES
    enabled: bool | None
    checked: bool | None
    selected: bool | None
    focused: bool | None
    masked: bool | None = None  # a text box that shows dots for its text
    empty: bool | None = None  # a text box that is blank, or shows only a placeholder


@dataclass(slots=True)
class _Analysis:
    """A picture with all that was worked out from it, of which the next picture reuses what it can."""

    image: Image
    cells: Cells
    boxes: dict[bytes, list[Box]] = field(default_factory=dict)
    logits: dict[Rect, Logits] = field(default_factory=dict)
    controls: tuple[Control, ...] = ()


class ControlFinder:
    """`ControlFinder().find(image)` gives the controls from top to bottom. Threads may share one."""

    def __init__(self, *, gpu: bool = False) -> None:
        self._gpu = gpu
        self._lock = threading.Lock()
        self._recent: list[_Analysis] = []  # the newest first; two, for a blinking caret

    def warm(self) -> None:
        """Loads the networks now, so that the first search does not wait for them."""
        for path in (DETECTOR, CLASSIFIER):
            session(path, gpu=self._gpu)

    def find(self, image: Image) -> tuple[Control, ...]:
        """`image` is BGRA or BGR. The answer depends only on its pixels, whatever was asked before."""
        if min(image.shape[:2]) < SMALLEST:
            return ()
        image = np.ascontiguousarray(image)
        with self._lock:
            earlier = [each for each in self._recent if each.image.shape == image.shape]
            changes = [(_changed(each.image, image), each) for each in earlier]
            changed, base = min(changes, key=lambda pair: pair[0].area, default=(None, None))
            analysis = base if base and changed and not changed.area else self._analyse(image, base, changed)
            self._recent = [analysis, *(each for each in self._recent if each is not analysis)][:2]
            return analysis.controls

    def _analyse(self, image: Image, base: _Analysis | None, changed: Rect | None) -> _Analysis:
        whole = Rect(0, 0, image.shape[1], image.shape[0])
        if base is None or changed is None:
            shape = (-(-whole.height // STRIDE), -(-whole.width // STRIDE), LOGITS.stop)
            analysis, changed = _Analysis(image.copy(), np.empty(shape, np.float32)), whole
        else:
            kept = {rect: each for rect, each in base.logits.items() if not crop_area(rect).overlap(changed)}
            analysis = _Analysis(image.copy(), base.cells.copy(), dict(base.boxes), kept)
        self._detect(image, _with_context(changed, whole), analysis.cells)
        boxes = [
            Box(rect, box.chances, box.logits)
            for box in boxes_of(analysis.cells, analysis.boxes)
            if (rect := box.rect.overlap(whole)) and min(rect.width, rect.height) >= SMALLEST
        ]
        fresh = [box.rect for box in boxes if box.rect not in analysis.logits]
        logits = analysis.logits | self._classify(image, fresh)
        analysis.logits = {box.rect: logits[box.rect] for box in boxes}
        analysis.controls = _controls(boxes, logits)
        return analysis

    def _detect(self, image: Image, area: Rect, cells: Cells) -> None:
        """Fills in the cells of `area`."""
        source = _with_context(area, Rect(0, 0, image.shape[1], image.shape[0]))
        spare = (0, -source.height % ALIGNMENT, 0, -source.width % ALIGNMENT)
        planes = planes_of(np.asarray(cv2.copyMakeBorder(image[source.slices], *spare, cv2.BORDER_REPLICATE)))
        [[values]] = session(DETECTOR, gpu=self._gpu).run(None, {"planes": planes[None]})
        cells[_in_cells(area).slices] = values[_in_cells(area.moved(-source.x, -source.y)).slices]

    def _classify(self, image: Image, rects: list[Rect]) -> dict[Rect, Logits]:
        logits: dict[Rect, Logits] = {}
        for first in range(0, len(rects), BATCH):
            batch = rects[first : first + BATCH]
            [values] = session(CLASSIFIER, gpu=self._gpu).run(None, {"planes": crops_of(image, batch)})
            logits.update(zip(batch, values, strict=True))
        return logits


def _changed(before: Image, after: Image) -> Rect:
    """The box around all pixels that differ. It has no area if none does."""
    height, _, depth = after.shape
    difference = cv2.absdiff(before.reshape(height, -1), after.reshape(height, -1))
    x, y, width, height = cv2.boundingRect(difference)
    return Rect(x // depth, y, -(-(x + width) // depth) - x // depth, height)


def _with_context(area: Rect, whole: Rect) -> Rect:
    """`area` and the `CONTEXT` around it, on the detector's grid."""
    across, down = CONTEXT
    x, y = (max(0, side // ALIGNMENT * ALIGNMENT) for side in (area.x - across, area.y - down))
    right, bottom = (side + -side % ALIGNMENT for side in (area.right + across, area.bottom + down))
    return Rect(x, y, min(right, whole.right) - x, min(bottom, whole.bottom) - y)


def _in_cells(area: Rect) -> Rect:
    return Rect(area.x // STRIDE, area.y // STRIDE, -(-area.width // STRIDE), -(-area.height // STRIDE))


def _controls(boxes: list[Box], logits: dict[Rect, Logits]) -> tuple[Control, ...]:
    if not boxes:
        return ()
    classified = np.stack([logits[box.rect] for box in boxes])
    # The geometric mean of the two networks' probabilities.
    scores = (classified[:, CHANCES] + np.log(np.stack([box.chances for box in boxes]) + 1e-6)) / 2
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    present, roles = 1 - chances[:, 0] / chances.sum(axis=1), chances[:, 1:].argmax(axis=1)
    both = np.stack([classified[:, CHANCES.stop :], np.stack([box.logits for box in boxes])], axis=2).tolist()
    controls = []
    for index in _distinct(np.array([box.rect for box in boxes]), INNER[roles], present):
        role = ROLES[roles[index]]
        states = {name: _state(name, role, *pair) for name, pair in zip(STATES, both[index], strict=True)}
        controls.append(Control(boxes[index].rect, role, **states))
    return tuple(sorted(controls, key=lambda control: (control.rect.y, control.rect.x)))


def _distinct(rects: NDArray[np.int64], inner: NDArray[np.bool_], present: NDArray[np.float32]) -> list[int]:
    """The indexes of the probable boxes, without those that are a piece or a copy of a larger one."""
    starts, ends, areas = rects[:, :2], rects[:, :2] + rects[:, 2:], rects[:, 2] * rects[:, 3]
    sides = np.minimum(ends[:, None], ends) - np.maximum(starts[:, None], starts)
    shared = sides[..., 0].clip(0) * sides[..., 1].clip(0)
    same = shared > DUPLICATE * np.where(inner[:, None] == inner, areas, np.maximum(areas[:, None], areas))
    left, kept = present >= PRESENT, []
    for index in np.argsort(-present * areas**0.1, kind="stable").tolist():
        if left[index]:
            kept.append(index)
            left &= ~same[index]
    return kept


def _state(name: str, role: str, classified: float, detected: float) -> bool | None:
    mean = (classified + detected) / 2
    if role not in MEANINGFUL[name] or classified * mean <= 0 or abs(mean) < SURE[name][mean > 0]:
        return None
    return mean > 0
