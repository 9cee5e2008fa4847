"""Finds the controls in a picture, and their states, with two small networks.

The detector proposes boxes from the whole picture. The classifier looks at a crop of each box. Their answers
are combined, and a state is `None` unless both agree and are sure. Where that leaves a check box open, its
pixels may side with one of them. docs/training-controls.md describes the networks.
"""

import threading
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.elements import TOGGLES
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.perception.control_boxes import CHANCES, INNER, Box, boxes_of
from tercet.perception.control_cells import PARTS, Features, detect
from tercet.perception.control_inputs import ROLES, STATES, crop_area, crops_of
from tercet.perception.marks import is_marked
from tercet.perception.sessions import session

CLASSIFIER = Path(__file__).with_name("control-states.onnx")
BATCH = 32  # crops in one run, so that their features stay in the processor's cache
SMALLEST = 7  # pixels; a box with a shorter side is no control
PRESENT = 0.5  # the least probability that a box is a control
# The detector's share in the combined answer, for the roles and then for each of STATES. It sees the context,
# but dots, carets and focus rings are too fine for it.
SHARES = np.array([0.6] * CHANCES.stop + [0.6, 0.6, 0.6, 0, 0, 0.3], np.float32)
CERTAIN = 0.95  # the probability from which a box stands although it lies in one of another role
DUPLICATE = 0.6  # the share of a box that a better one must cover to replace it

# How far the combined logit must lie from 0 for False and for True. docs/training-controls.md has the costs.
SURE = {
    "enabled": (2.5, 3.0),
    "checked": (1.0, 2.5),
    "selected": (2.0, 1.5),
    "focused": (4.0, 3.0),
    "masked": (2.0, 1.5),
    "empty": (2.0, 2.0),
}
# A button with only an icon has no text to fade, and few buttons show whether they are toggles.
SURE_OF_ICON_BUTTON = SURE | {"enabled": (2.0, 3.0), "checked": (6.0, 1.0)}
SURE_OF_BUTTON = SURE | {"enabled": (1.25, 0.75), "checked": (6.0, 1.0)}
SQUARE = 1.6  # the greatest ratio of width to height of a button that shows only an icon
MEANINGFUL = {
    "enabled": {"button", "link", "textbox", "checkbox", "radio", "combobox", "menuitem", "tab"},
    "checked": {"button", "checkbox", "radio"},
    "selected": {"menuitem", "tab", "item"},
    "focused": {"button", "textbox", "checkbox", "radio", "combobox"},
    "masked": {"textbox"},
    "empty": {"textbox"},
}

CHECKED = CHANCES.stop + STATES.index("checked")  # its place among a box's logits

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
    features: Features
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
        """Loads the networks, which the first search would otherwise wait for."""
        for path in (*(part.path for part in PARTS), CLASSIFIER):
            session(path, gpu=self._gpu)

    def find(self, image: Image) -> tuple[Control, ...]:
        """`image` is BGRA or BGR. The answer depends only on its pixels, whatever was asked before."""
        if min(image.shape[:2]) < SMALLEST:
            return ()
        image = np.ascontiguousarray(image)
        with self._lock:
            earlier = [each for each in self._recent if each.image.shape == image.shape]
            changes = [(_changed(each.image, image), each) for each in earlier]
            afresh = (Rect(0, 0, image.shape[1], image.shape[0]), _Analysis(image, {}))
            changed, base = min(changes, key=lambda pair: pair[0].area, default=afresh)
            analysis = self._analyse(image, base, changed) if changed.area else base
            self._recent = [analysis, *(each for each in self._recent if each is not analysis)][:2]
            return analysis.controls

    def _analyse(self, image: Image, base: _Analysis, changed: Rect) -> _Analysis:
        whole, known = Rect(0, 0, image.shape[1], image.shape[0]), dict(base.boxes)
        features = detect(image, base.features, changed, gpu=self._gpu)
        boxes = [
            Box(rect, box.chances, box.logits)
            for box in boxes_of(features["cells"][0], known)
            if (rect := box.rect.overlap(whole)) and min(rect.width, rect.height) >= SMALLEST
        ]
        rects = [box.rect for box in boxes]
        logits = {
            rect: base.logits[rect]
            for rect in rects
            if rect in base.logits and not crop_area(rect).overlap(changed)
        }
        logits |= self._classify(image, [rect for rect in rects if rect not in logits])
        return _Analysis(image.copy(), features, known, logits, _controls(image, boxes, logits))

    def _classify(self, image: Image, rects: list[Rect]) -> dict[Rect, Logits]:
        logits: dict[Rect, Logits] = {}
        for first in range(0, len(rects), BATCH):
            batch = rects[first : first + BATCH]
            [values] = session(CLASSIFIER, gpu=self._gpu).run(None, {"crops": crops_of(image, batch)})
            logits.update(zip(batch, values, strict=True))
        return logits


def _changed(before: Image, after: Image) -> Rect:
    """The box around all pixels that differ. It has no area if none does."""
    height, _, depth = after.shape
    difference = cv2.absdiff(before.reshape(height, -1), after.reshape(height, -1))
    x, y, width, height = cv2.boundingRect(difference)
    return Rect(x // depth, y, -(-(x + width) // depth) - x // depth, height)


def combine(classified: Logits, detected: Logits) -> Logits:
    """Where the two networks contradict each other about a state, its logit is 0."""
    disputed = (classified * detected < 0) & (SHARES > 0.5) & (np.arange(len(SHARES)) >= CHANCES.stop)
    return np.where(disputed, 0, (1 - SHARES) * classified + SHARES * detected)


def _controls(image: Image, boxes: list[Box], logits: dict[Rect, Logits]) -> tuple[Control, ...]:
    if not boxes:
        return ()
    classified = np.stack([logits[box.rect] for box in boxes])
    detected = np.stack([np.concatenate([np.log(box.chances + 1e-6), box.logits]) for box in boxes])
    combined = combine(classified, detected)
    scores = combined[:, CHANCES]
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    present, roles = 1 - chances[:, 0] / chances.sum(axis=1), chances[:, 1:].argmax(axis=1)
    evidence = combined[:, CHANCES.stop :].tolist()
    controls = []
    for index in _distinct(np.array([box.rect for box in boxes]), roles, present):
        rect, role = boxes[index].rect, ROLES[roles[index]]
        states = _states(rect, role, evidence[index])
        if role in TOGGLES and abs(combined[index, CHECKED]) < max(SURE["checked"]):
            votes = {bool(each[index, CHECKED] > 0) for each in (classified, detected)}
            if (marked := is_marked(image, rect)) is not None:
                states["checked"] = (
                    marked if marked in votes and states["checked"] in (None, marked) else None
                )
        controls.append(Control(rect, role, **states))
    return tuple(sorted(controls, key=lambda control: (control.rect.y, control.rect.x)))


def _distinct(rects: NDArray[np.int64], roles: NDArray[np.intp], present: NDArray[np.float32]) -> list[int]:
    """The indexes of the probable boxes, without those that are a copy or a piece of a better one."""
    starts, ends, areas = rects[:, :2], rects[:, :2] + rects[:, 2:], rects[:, 2] * rects[:, 3]
    sides = np.minimum(ends[:, None], ends) - np.maximum(starts[:, None], starts)
    shared = sides[..., 0].clip(0) * sides[..., 1].clip(0)
    piece = (roles[:, None] == roles) | ((INNER[roles][:, None] == INNER[roles]) & (present < CERTAIN))
    same = shared > DUPLICATE * np.where(piece, areas, np.maximum(areas[:, None], areas))
    left, kept = present >= PRESENT, []
    for index in np.argsort(-present * areas**0.1, kind="stable").tolist():
        if left[index]:
            kept.append(index)
            left &= ~same[index]
    return kept


def _states(rect: Rect, role: str, logits: list[float]) -> dict[str, bool | None]:
    sure = SURE
    if role == "button":
        sure = SURE_OF_BUTTON if rect.width > SQUARE * rect.height else SURE_OF_ICON_BUTTON
    return {
        name: logit > 0 if role in MEANINGFUL[name] and abs(logit) >= sure[name][logit > 0] else None
        for name, logit in zip(STATES, logits, strict=True)
    }
