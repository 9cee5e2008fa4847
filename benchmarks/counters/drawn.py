"""Counters with known values, drawn by FreeType: plain, in fields, on badges, bars, textures and scenes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy.damage import DAMAGE
from benchmarks.counters.faces import Face, coverage, draw_pointer, find_faces, sized
from tercet.core.geometry import Rect
from tercet.core.images import as_bgra

Random = np.random.Generator
MARGIN = (140, 48)  # pixels of picture around a counter
LABELLED = (
    *("Score: {}", "Gold {}", "{} items", "x{}", "Total: {}", "({})", "Lv. {}", "HP {}", "#{}", "Cart ({})"),
    *("{} px", "{}px", "{} ms", "{} kg", "{} MB", "{}°C", "{} €", "£{}", "+{}", "{} pts", "Page {}", "{}x"),
)


@dataclass(frozen=True, slots=True)
class Counter:
    picture: np.ndarray
    rect: Rect
    value: float | None  # what the program holds; None if the picture shows no one integer
    legible: bool
    kind: str
    note: str = ""
    unseen: bool = False  # in a face that the network was not trained on


def some_number(random: Random, plain: bool = False) -> tuple[int, str]:
    """A value, and one of the ways that programs write it."""
    value = int(random.integers(10 ** random.choice([1, 1, 2, 2, 2, 3, 3, 4, 5, 7])))
    style = 99 if plain else random.integers(24)
    if style < 2:
        return -value - 1, f"-{value + 1:,}" if style else f"-{value + 1}"
    if style < 7:
        return value, f"{value:,}".replace(",", ",,,. "[style - 2])
    if style == 7:
        return value % 101, f"{value % 101}%"
    if style == 8:
        return (value % 990 + 10) * 100, f"{(value % 990 + 10) / 10}K"
    if style == 9:
        return value, f"${value:,}"
    if style < 14:
        return value, str(random.choice(LABELLED)).format(value)
    return value, str(value)


def some_colours(random: Random) -> tuple[np.ndarray, np.ndarray]:
    """Paper and ink that a person can read."""
    usual = [(255, 0), (245, 50), (255, 117), (30, 220), (18, 150), (0, 255), (217, 0)]
    if random.random() < 0.5:
        paper, ink = usual[random.integers(len(usual))]
        return np.full(3, paper), np.full(3, ink)
    while True:
        paper, ink = random.integers(256, size=(2, 3))
        if abs((paper - ink) @ (0.11, 0.59, 0.3)) > 80:
            return paper, ink


def paint(picture: np.ndarray, ink: np.ndarray, x: int, y: int, colour: np.ndarray | int) -> None:
    ink = ink[max(0, -y) : len(picture) - y, max(0, -x) : max(0, picture.shape[1] - x)]
    area = picture[max(0, y) :, max(0, x) :][: ink.shape[0], : ink.shape[1]]
    area[:] = (area + (colour - area.astype(float)) * (ink[..., None] / 255)).round()


def _scene(shape: tuple[int, int], random: Random, grain: int) -> np.ndarray:
    coarse = random.normal(0, 1, (shape[0] // grain + 2, shape[1] // grain + 2, 1))
    coarse = coarse + random.normal(0, 0.4, (*coarse.shape[:2], 3))
    return cv2.resize(coarse, shape[::-1], interpolation=random.choice([cv2.INTER_NEAREST, cv2.INTER_CUBIC]))


def draw(random: Random, face: Face, setting: str, plain: bool = False) -> tuple[Counter, Rect, list[int]]:
    """A legible counter, the box of its ink, and the x of each gap between its characters."""
    segments = "DSEG" in face.path.name
    value, text = some_number(random, plain or segments or setting == "badge")
    if not plain and text.isdigit() and setting != "badge" and random.random() < 0.25:
        places = int(random.integers(1, 3))
        value /= 10**places
        text = f"{value:.{places}f}"
    size = round(np.exp(random.uniform(np.log(18 if segments or setting == "scene" else 11), np.log(44))))
    zoom = int(random.choice([1, 1, 2, 3])) if face.pixels else 1
    ink = np.kron(coverage(face, size, text), np.ones((zoom, zoom), np.uint8))
    height, width = ink.shape
    box = Rect(*MARGIN, width, height)
    paper, colour = some_colours(random)
    picture = np.full((height + 2 * MARGIN[1], width + 2 * MARGIN[0], 3), paper, np.uint8)
    left, right = (int(pad) for pad in random.integers(2, 2 * height + 4, 2))
    up, down = (int(pad) for pad in random.integers(1, height // 2 + 4, 2))
    rect = Rect(box.x - left, box.y - up, width + left + right, height + up + down)
    if setting == "field":
        field = rect.grown(2)
        picture[:] = np.clip(paper + random.integers(-25, 25), 0, 255)
        picture[field.slices] = paper + (colour - paper) * random.uniform(0.2, 1)
        picture[field.grown(-1).slices] = paper
        rect = rect.grown(int(random.integers(0, 6)))
    elif setting == "badge":
        picture[:] = 255 if paper.mean() < 190 else 40
        ends = [
            (x, box.centre.y) for x in (box.x + min(width, height) // 2, box.right - min(width, height) // 2)
        ]
        cv2.line(picture, *ends, paper.tolist(), 2 * height, cv2.LINE_AA)
        rect = box.grown(int(random.integers(2, height)))
    elif setting == "sentence":
        gap = round(random.uniform(0.6, 1.2) * height)
        word = np.kron(
            coverage(face, size, str(random.choice(["Total", "Moves:", "Lives"]))), np.ones((zoom, zoom))
        )
        digit = len(coverage(face, size, "1")) * zoom
        paint(picture, word, box.x - gap - word.shape[1], box.y + digit - len(word), colour)
        rect = Rect(box.x - gap // 2, rect.y, width + gap // 2 + right, rect.height)
    elif setting == "tight":
        rect = box.grown(int(random.integers(2)))
    elif setting == "generous":
        up, down = (int(pad) for pad in random.integers(10, 40, 2))
        left, right = (int(pad) for pad in random.integers(10, 130, 2))
        rect = Rect(box.x - left, box.y - up, width + left + right, height + up + down)
    elif setting == "gradient":
        slope = np.linspace(-1, 1, rect.height) * random.uniform(-35, 35)
        picture[rect.slices[0]] = np.clip(paper + slope[:, None, None], 0, 255)
    elif setting == "texture":
        picture[:] = np.clip(
            paper + _scene(picture.shape[:2], random, int(random.integers(1, 5))) * 9, 0, 255
        )
    elif setting == "scene":
        scenery = (
            random.integers(60, 150, 3) + _scene(picture.shape[:2], random, int(random.integers(4, 20))) * 28
        )
        picture[:] = np.clip(scenery, 0, 255)
        colour = np.array([(255, 255, 255), (0, 230, 255), (30, 30, 255), (60, 255, 60)][random.integers(4)])
        paint(picture, cv2.dilate(np.pad(ink, 1), np.ones((3, 3))), box.x - 1, box.y - 1, 0)
    paint(picture, ink, box.x, box.y, colour)
    font = sized(face, size)
    start = box.x - zoom * (font.getmask(text).getbbox()[0] + font.getbbox(text)[0])
    gaps = [round(start + zoom * font.getlength(text[:n])) for n in range(1, len(text))]
    note = f"{face.path.name} {face.pixels or size}px x{zoom} {text!r}"
    return Counter(picture, rect, value, True, setting, note, face.unseen), box, gaps


def degraded(counter: Counter, how: str) -> Counter:
    picture = counter.picture
    if how == "jpeg":
        picture = cv2.imdecode(
            cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 75])[1], cv2.IMREAD_COLOR
        )
    elif how in ("h264", "noise"):
        picture = DAMAGE[how]([(0.0, as_bgra(picture))])[0][1]
    elif how == "dimmed":
        picture = (picture * 0.45).astype(np.uint8)
    return Counter(picture, counter.rect, counter.value, True, how, counter.note, counter.unseen)


def spoiled(counter: Counter, box: Rect, gaps: list[int], how: str, random: Random) -> Counter:
    """The counter cut or covered. Its true value is still no lie; any other number is."""
    picture, rect = counter.picture.copy(), counter.rect
    x = (
        int(random.choice(gaps))
        if gaps and random.random() < 0.4
        else box.x + round(box.width * random.uniform(0.15, 0.85))
    )
    x = min(max(x, box.x + 1), box.right - 1)
    leftward = random.random() < 0.4
    if how == "cut":
        rect = (
            Rect(x, rect.y, rect.right - x, rect.height)
            if leftward
            else Rect(rect.x, rect.y, x - rect.x, rect.height)
        )
    elif how == "pointer":
        at = (x, box.y + round(box.height * random.uniform(0.3, 0.9)))
        draw_pointer(picture, int(random.integers(3)), at, random.uniform(1, 1.3), random.random() < 0.5)
    else:
        top = (
            box.y + round(box.height * random.uniform(0.3, 0.6))
            if random.random() < 0.3
            else box.y - int(random.integers(3, 40))
        )
        corners = (x, top), (0 if leftward else picture.shape[1], box.bottom + int(random.integers(3, 40)))
        fill = [(255, 255, 255), (246, 245, 244), (225, 255, 255), (50, 50, 50)][random.integers(4)]
        cv2.rectangle(picture, *corners, fill, -1)
        # Without a border, a cover of the paper's own colour that hides whole digits leaves no trace.
        if (
            random.random() < 0.6
            or np.abs(picture[box.y - 1, box.x - 1] - np.array(fill)).max() < 12
            or np.abs(counter.picture[box.y - 1, x] - np.array(fill)).max() < 12
        ):
            cv2.rectangle(picture, *corners, (160, 160, 160), 1)
    return Counter(picture, rect, counter.value, False, how, counter.note, counter.unseen)


DEGRADED = ("jpeg", "h264", "noise", "dimmed")
SETTINGS = (
    ("plain",) * 5
    + ("field",) * 3
    + ("sentence", "tight", "generous", "gradient", "badge", "texture", "scene")
    + DEGRADED
)


def drawn_counters(seed: int, legible: int, illegible: int, fonts: list[Path]) -> Iterator[Counter]:
    random = np.random.default_rng(seed)
    families: dict[str, list[Face]] = {}
    for face in (face for folder in fonts for face in find_faces(folder)):
        if len(coverage(face, 11, "8")) >= 6:
            families.setdefault(face.path.parent.name if face.pixels else face.path.name[:7], []).append(face)
    names = sorted(families) + [name for name in sorted(families) if families[name][0].pixels] * 2
    for index in range(legible + illegible):
        family = families[names[random.integers(len(names))]]
        upright = [face for face in family if not any(word in face.path.name for word in ("Ital", "Obli"))]
        family = upright if upright and random.random() < 0.8 else family
        face = family[random.integers(len(family))]
        if index >= legible:
            counter, box, gaps = draw(random, face, str(random.choice(["plain", "field"])), plain=True)
            yield spoiled(counter, box, gaps, ("cut", "popup", "pointer", "popup")[index % 4], random)
            continue
        setting = SETTINGS[random.integers(len(SETTINGS))]
        setting = "plain" if setting == "sentence" and "DSEG" in face.path.name else setting
        counter = draw(random, face, setting)[0]
        yield degraded(counter, setting) if setting in DEGRADED else counter
