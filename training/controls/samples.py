"""Turns drawn pages into training samples: recoloured, scaled, partly covered, and with their targets."""

import json
from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.perception.control_boxes import REACH, STRIDE
from tercet.perception.control_inputs import ROLES, STATES
from training.scenery import any_colour, pointer_outline, texture

# Shares of the samples. Web pages differ most among themselves.
SHARES = {"chromium": 0.46, "gtk": 0.22, "qt": 0.24, "tk": 0.08}
UNKNOWN, COVER = -1, 0  # in place of a role: an area that teaches nothing, and one that hides what lies below
LEAST_SHOWN = 0.7  # of a control's area; one that is covered or cut more than this teaches nothing
# What the cells of a control count, by role. Each control counts about the same, whatever its size.
ROLE_WEIGHTS = {"textbox": 1.3, "combobox": 1.5, "checkbox": 1.3, "radio": 1.3, "link": 0.6}
USUAL_CELLS = 30  # of a control whose cells count as much as the background's


@dataclass(slots=True)
class Label:
    role: int  # 1 + its index in ROLES, or UNKNOWN or COVER
    rect: Rect
    states: np.ndarray


@dataclass(slots=True)
class Page:
    image: np.ndarray
    labels: list[Label]  # a later one lies over an earlier one

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, *self.image.shape[1::-1])


def held_out(path: Path) -> bool:
    """Pages whose seed ends in 00 are for calibration."""
    return int(path.stem.split("-")[1]) % 100 == 0


def overlap(one: Rect, other: Rect) -> float:
    """Intersection over union."""
    shared = one.overlap(other)
    return shared.area / (one.area + other.area - shared.area) if shared else 0.0


def read_page(path: Path) -> Page:
    page = Page(cv2.imread(str(path.with_suffix(".png"))), [])
    for control in json.loads(path.read_text(encoding="utf-8"))["controls"]:
        left, top, right, bottom = control["box"]
        rect = Rect(left, top, right - left, bottom - top)
        states = np.float32([-1 if control.get(state) is None else control[state] for state in STATES])
        if control.get("mixed"):
            states[STATES.index("checked")] = 0.5
        known = control["role"] in ROLES and min(rect.width, rect.height) > 6
        page.labels.append(Label(ROLES.index(control["role"]) + 1 if known else UNKNOWN, rect, states))
    page.labels.sort(key=lambda label: -label.rect.area)
    return cut(page, page.rect)


def cut(page: Page, area: Rect) -> Page:
    labels = []
    for label in page.labels:
        if shown := label.rect.overlap(area):
            whole = shown.height >= LEAST_SHOWN * label.rect.height or shown.height > 40
            whole &= shown.width >= LEAST_SHOWN * label.rect.width or shown.width > 200
            if label.role == ROLES.index("combobox") + 1:
                whole &= shown.right >= label.rect.right - 4  # its arrow tells it from a text box
            role = label.role if whole or label.role == COVER else UNKNOWN
            states = label.states if shown.area > 0.9 * label.rect.area else np.full_like(label.states, -1)
            labels.append(Label(role, shown.moved(-area.x, -area.y), states))
    return Page(page.image[area.slices], labels)


def paste(page: Page, other: Page, x: int, y: int) -> None:
    area = other.rect.moved(x, y).overlap(page.rect)
    if area is None:
        return
    other = cut(other, area.moved(-x, -y))
    page.image[area.slices] = other.image
    for label in page.labels:
        if label.role != COVER and label.rect.overlap(area):
            label.role = UNKNOWN
        elif label.rect._replace(width=label.rect.width + 40).overlap(area):
            label.states[STATES.index("enabled")] = -1  # it may show only in the text beside it
    page.labels.append(Label(COVER, area, np.full(len(STATES), -1, np.float32)))
    page.labels += [Label(each.role, each.rect.moved(area.x, area.y), each.states) for each in other.labels]


class Pages:
    """An endless source of varied pages. It takes up those that are drawn meanwhile."""

    def __init__(self, folder: Path, rng: Random) -> None:
        self._folder, self._rng = folder, rng
        self.refresh()

    def refresh(self) -> None:
        paths = [path for path in sorted(self._folder.glob("*.json")) if not held_out(path)]
        self._popups = [path for path in paths if path.stem.endswith("m")]
        whole = [path for path in paths if not path.stem.endswith("m")]
        self._paths = {name: own for name in SHARES if (own := [p for p in whole if p.stem.startswith(name)])}
        if not self._paths:
            raise SystemExit(f"{self._folder} has no pages; run `python -m training.controls draw` first")

    def _any(self) -> Page:
        [name] = self._rng.choices(list(self._paths), [SHARES[name] for name in self._paths])
        return read_page(self._rng.choice(self._paths[name]))

    def next(self) -> Page:
        rng, page = self._rng, self._any()
        if rng.random() < 0.1:
            self._scenery(page)
        if rng.random() < 0.15:
            self._window(page)
        for _ in range(rng.choice([0, 0, 0, 1, 2]) if self._popups else 0):
            popup = read_page(rng.choice(self._popups))
            paste(page, popup, rng.randrange(page.rect.width), rng.randrange(page.rect.height * 3 // 4))
        if rng.random() < 0.3:
            self._pointer(page)
        return scaled(recoloured(page, rng), rng)

    def _scenery(self, page: Page) -> None:
        """A photograph, a game's scene or an empty desktop."""
        rng = self._rng
        height, width = rng.randint(60, 400), rng.randint(60, 600)
        scene = any_colour(rng) + texture(rng, height, width) * rng.choice([0, 10, 30, 60])
        if rng.random() < 0.3:  # dithered, as an editor's margin or a scroll bar's trough may be
            scene = np.full((height, rng.randint(8, 60), 3), rng.choice([50.0, 200.0, 235.0]))
            scene[::2, ::2] = scene[1::2, 1::2] = scene[0, 0] + rng.uniform(10, 50)
        other = Page(scene.clip(0, 255).astype(np.uint8), [])
        paste(page, other, rng.randrange(page.rect.width), rng.randrange(page.rect.height))

    def _window(self, page: Page) -> None:
        """A piece of another page as a dialog, in front of a backdrop that may be dimmed."""
        rng, other = self._rng, self._any()
        other = cut(other, Rect(0, 0, rng.randint(300, 600), rng.randint(150, 450)).overlap(other.rect))
        if rng.random() < 0.5:
            page.image = cv2.convertScaleAbs(page.image, alpha=rng.uniform(0.35, 0.8))
        x, y = rng.randrange(page.rect.width * 2 // 3), rng.randrange(page.rect.height * 2 // 3)
        frame = np.full((other.rect.height + 22, other.rect.width + 2, 3), any_colour(rng)).astype(np.uint8)
        paste(page, Page(frame, []), x - 1, y - 21)
        paste(page, other, x, y)

    def _pointer(self, page: Page) -> None:
        x, y = self._rng.randrange(page.rect.width), self._rng.randrange(page.rect.height)
        outline = np.int32([pointer_outline(self._rng, x, y)])
        cv2.fillPoly(page.image, outline, (255, 255, 255))
        cv2.polylines(page.image, outline, True, (0, 0, 0))


def recoloured(page: Page, rng: Random) -> Page:
    """Contrast changes only a little, since low contrast is what marks a disabled control."""
    image = page.image
    if rng.random() < 0.4:
        grey = np.tile([0.114, 0.587, 0.299], (3, 1))
        turned = np.eye(3)[rng.sample(range(3), 3)]
        image = cv2.transform(image, grey + (turned - grey @ turned) * rng.uniform(0.3, 1.3))
    levels = np.linspace(0, 1, 256)
    if rng.random() < 0.5:
        black = rng.uniform(0, 0.12)
        levels = black + levels ** rng.uniform(0.8, 1.25) * (rng.uniform(0.9, 1) - black)
    if rng.random() < 0.13 and image[::16, ::16].mean() > 128:
        levels = rng.uniform(0.03, 0.2) + (1 - levels) * rng.uniform(0.7, 0.8)
    return Page(cv2.LUT(image, np.uint8(levels * 255 + 0.5)), page.labels)


def scaled(page: Page, rng: Random) -> Page:
    image, scale = page.image, rng.uniform(0.82, 1.35) if rng.random() < 0.2 else 1
    if scale != 1:
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    if rng.random() < 0.03:
        image = cv2.imdecode(
            cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(70, 95)])[1], 1
        )
    labels = [
        Label(each.role, Rect(*(round(side * scale) for side in each.rect)), each.states)
        for each in page.labels
    ]
    return Page(image, labels)


def targets(page: Page) -> list[np.ndarray]:
    """For each cell: its role, its weight, its distances and its states."""
    shape = (page.rect.height // STRIDE, page.rect.width // STRIDE)
    roles, weights = np.zeros(shape, np.int64), np.ones(shape, np.float32)
    distances, states = np.zeros((*shape, 4), np.float32), np.full((*shape, len(STATES)), -1, np.float32)
    ys, xs = (np.arange(side, dtype=np.float32) * STRIDE + STRIDE / 2 for side in shape)
    for label in page.labels:
        rect = label.rect
        rows, columns = (
            slice(*ys.searchsorted([rect.y, rect.bottom])),
            slice(*xs.searchsorted([rect.x, rect.right])),
        )
        area, y, x = (rows, columns), ys[rows, None], xs[columns]
        roles[area], weights[area], states[area] = max(label.role, 0), label.role != UNKNOWN, label.states
        if label.role > 0 and y.size and x.size:
            for side, distance in enumerate((x - rect.x, y - rect.y, rect.right - x, rect.bottom - y)):
                distances[rows, columns, side] = distance
            weight = np.clip((USUAL_CELLS / (y.size * x.size)) ** 0.6, 0.4, 6)
            # Nothing shows what the middle of a large blank area belongs to.
            weights[area] = (
                weight * ROLE_WEIGHTS.get(ROLES[label.role - 1], 1) * (distances[area].min(2) < REACH)
            )
    return [roles, weights, distances, states]
