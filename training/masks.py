"""Lines of text as ink coverage, with the place of each character. Scenes add colour and surroundings."""

import functools
import html
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from training.fonts import Face

MASTER = 48  # pixels to the em of the glyphs from which unhinted lines are scaled down
SHEET = (2400, 3000)  # pixels of one picture of many lines, as an engine draws it
ENGINES = Path(__file__).parent / "engines"
SYSTEM_PYTHON = "/usr/bin/python3"  # the one that has Debian's PyQt5 and PyGObject
# The ways to draw each digit on a grid of three by five: an octal figure for each row.
_BLOCKY = (
    "75557 25552", "26227 62227 26222 62222 22222", "71747 61247", "71717 71317 61216", "55711 45711 45571",
    "74717 74616", "74757 44757 34757", "71111 71122 71222 71244 75111", "75757 75257", "75717 75711 75716",
)  # fmt: skip
_LCD_FILTER = np.array([[8, 77, 86, 77, 8]], np.float32) / 256  # FreeType's default


@dataclass(frozen=True, slots=True)
class Mask:
    text: str
    ink: np.ndarray  # rows x columns x 3, 0 to 255; the channels differ with subpixel antialiasing
    spans: np.ndarray  # the left and right edge of each character's advance
    baseline: float
    em: float
    game: bool = False  # drawn as games draw their counters
    ghost: np.ndarray | None = None  # the unlit segments of a segment display


def font_size(rng: Random) -> float:
    if rng.random() < 0.8:
        return rng.choice([9, 10, 11, 11, 12, 12, 12, 13, 13, 13, 13.33, 14, 14, 14.67, 15, 16, 16, 17, 18])
    return rng.randint(18, 36)


@functools.lru_cache(maxsize=16)
def _font(path: Path, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@functools.lru_cache(maxsize=4096)
def glyph(path: Path, size: float, char: str, smooth: bool = True) -> tuple[np.ndarray, int, int, float]:
    """A character's coverage, its offset from the pen, and its advance."""
    font, pen = _font(path, size), (round(size), round(size * 1.4))
    canvas = Image.new("L", (round(size * 3), round(size * 2)))
    draw = ImageDraw.Draw(canvas)
    draw.fontmode = "L" if smooth else "1"
    draw.text(pen, char, 255, font, anchor="ls")
    ink = np.asarray(canvas)
    x, y, width, height = cv2.boundingRect(ink)
    return (
        ink[y : y + height, x : x + width].copy(),
        x - pen[0],
        y - pen[1],
        font.getlength(char, draw.fontmode),
    )


def _squeezed(drawn: tuple[np.ndarray, int, int, float], cell: float) -> tuple[np.ndarray, int, int, float]:
    ink, left, top, advance = drawn
    if advance <= cell or not ink.size:
        return drawn
    size = (max(1, round(ink.shape[1] * cell / advance)), len(ink))
    return cv2.resize(ink, size, interpolation=cv2.INTER_AREA), round(left * cell / advance), top, cell


def _cell(rng: Random, face: Face) -> float:
    """Many games give a wide glyph, such as "%", no more room than a digit."""
    return glyph(face.path, MASTER, "0")[3] * rng.uniform(0.7, 1.1) if rng.random() < 0.6 else math.inf


def _typeset(
    face: Face, size: float, text: str, smooth: bool, spacing: float, space: float, cell: float = math.inf
) -> Mask:
    glyphs = [_squeezed(glyph(face.path, size, char, smooth), cell) for char in text]
    advances = [
        each[3] * (space if char == " " else 1) + spacing for char, each in zip(text, glyphs, strict=True)
    ]
    edges = round(size) + np.concatenate([[0], np.cumsum(np.maximum(advances, 0))])
    baseline = round(size * 1.4)
    ink = np.zeros((round(size * 2), round(edges[-1] + size * 2) + 1), np.uint8)
    spans = np.stack([edges[:-1], edges[1:]], axis=1)
    for span, (picture, left, top, advance) in zip(spans, glyphs, strict=True):
        if picture.size:
            area = ink[baseline + top :, round(span[0]) + left :][: picture.shape[0], : picture.shape[1]]
            np.maximum(area, picture, out=area)
            if advance == 0:  # the point of a segment display
                span += (left, left + picture.shape[1])
    return Mask(text, ink, spans, baseline, size)


def hinted(rng: Random, face: Face, size: float, text: str, smooth: bool) -> Mask:
    """FreeType's own rendering at this size. Without antialiasing it is sometimes enlarged, as in games."""
    size = face.pixels or round(size)
    line = _typeset(face, size, text, smooth, rng.choice([0] * 7 + [1]), rng.choice([1, 1, 0.8]))
    if not smooth and rng.random() < 0.15:  # emboldened by drawing it twice
        line = _typeset(face, size, text, smooth, 1, 1)
        line.ink[:, 1:] |= line.ink[:, :-1].copy()
    zoom = 1 if smooth else rng.choice([2, 2, 3, 4] if size < 8 else [1, 1, 1, 1, 2, 2.5, 3])
    ink = cv2.resize(line.ink, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST)
    return Mask(text, cv2.merge([ink] * 3), line.spans * zoom, line.baseline * zoom, size * zoom)


def unhinted(rng: Random, face: Face, size: float, text: str) -> Mask:
    """Large glyphs scaled down, with their weight, width, slant and spacing varied to imitate other fonts."""
    spacing = 0 if face.segments else MASTER * rng.choice([0, 0, 0, rng.uniform(-0.07, 0.1)])
    line = _typeset(face, MASTER, text, True, spacing, rng.uniform(0.75, 1.2))
    ink = line.ink
    if rng.random() < 0.25 and not face.segments:
        heavy = size > 16 and face.weight < 800
        ink = cv2.dilate(
            ink, np.ones((rng.randint(1, 2 + 2 * heavy), rng.randint(1, 3 + 2 * heavy)), np.uint8)
        )
    # Stretching the rows between the baseline and the x-height gives the font other proportions.
    rows = np.arange(len(ink), dtype=np.float32)
    knots = line.baseline - MASTER * np.array([1.4, 0.72, 0.52, 0.26, 0, -0.6])
    moved = knots + MASTER * np.array([0, 0, rng.gauss(0, 0.018), rng.gauss(0, 0.02), 0, rng.gauss(0, 0.05)])
    ink = ink[np.interp(rows + rng.uniform(0, 3), moved, knots).astype(int).clip(0, len(ink) - 1)]
    if rng.random() < 0.03 and not face.italic:
        ink = cv2.warpAffine(ink, np.array([[1, -0.2, 0.2 * line.baseline], [0, 1, 0]]), ink.shape[::-1])
    size = max(size, 14) if face.segments else size
    wide = size / MASTER * rng.choice([1, rng.uniform(0.85, 1.2)])
    shape = (round(ink.shape[1] * wide), round(len(ink) * size / MASTER))
    ghost = None
    if face.segments and rng.random() < 0.5:
        unlit = _typeset(face, MASTER, "".join("8" if char.isdigit() else char for char in text), True, 0, 1)
        ghost = cv2.merge([cv2.resize(unlit.ink, shape, interpolation=cv2.INTER_AREA)] * 3)
    if rng.random() < 0.3:
        thirds = cv2.resize(ink, (3 * shape[0], shape[1]), interpolation=cv2.INTER_AREA)
        small = cv2.filter2D(thirds, -1, _LCD_FILTER).reshape(shape[1], shape[0], 3)[..., ::-1]
    else:
        small = cv2.merge([cv2.resize(ink, shape, interpolation=cv2.INTER_AREA)] * 3)
    return Mask(
        text, small, line.spans * shape[0] / ink.shape[1], line.baseline * size / MASTER, size, ghost=ghost
    )


def sprites(rng: Random, face: Face, text: str) -> Mask:
    """Heavy glyphs on a coarse grid, enlarged, as games draw their counters."""
    line = _typeset(face, MASTER, text, True, MASTER * rng.uniform(0.06, 0.16), 1, _cell(rng, face))
    grid = rng.uniform(9, 22)
    heavy = cv2.dilate(line.ink, np.ones((rng.randint(1, 4), rng.randint(2, 6 if face.weight < 600 else 5))))
    shape = (round(heavy.shape[1] * grid / MASTER * rng.uniform(0.95, 1.45)), round(2 * grid))
    coarse, zoom = cv2.resize(heavy, shape, interpolation=cv2.INTER_AREA), rng.choice([1.3, 2, 2, 2.4, 3])
    if rng.random() < 0.7:
        coarse = cv2.threshold(coarse, rng.randint(90, 140), 255, cv2.THRESH_BINARY)[1]
    ink = cv2.resize(coarse, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_NEAREST)
    scale = len(ink) / len(heavy)
    spans = line.spans * ink.shape[1] / heavy.shape[1]
    return Mask(text, cv2.merge([ink] * 3), spans, line.baseline * scale, MASTER * scale, game=True)


def cartoon(rng: Random, face: Face, text: str) -> Mask:
    """Heavy glyphs, set tightly and bent out of shape."""
    grow = rng.randint(1, 5)
    spacing = MASTER * rng.uniform(-0.06, 0.05) + grow - 1
    line = _typeset(face, MASTER, text, True, spacing, rng.uniform(1, 1.4), _cell(rng, face))
    ink = cv2.dilate(line.ink, np.ones((rng.randint(1, grow), grow), np.uint8))
    random, (height, width) = np.random.default_rng(rng.getrandbits(32)), ink.shape
    bends = random.normal(0, rng.uniform(0.4, 1.3), (height // 14, width // 14, 2)).astype(np.float32)
    grid = np.dstack(np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)))
    ink = cv2.remap(
        ink, grid + cv2.resize(bends, (width, height), interpolation=cv2.INTER_CUBIC), None, cv2.INTER_LINEAR
    )
    size = rng.uniform(13, 26)
    shape = (round(width * size / MASTER * rng.uniform(0.85, 1.3)), round(height * size / MASTER))
    small = cv2.merge([cv2.resize(ink, shape, interpolation=cv2.INTER_AREA)] * 3)
    return Mask(text, small, line.spans * shape[0] / width, line.baseline * size / MASTER, size, game=True)


def blocky(rng: Random) -> Mask:
    """Digits made of bars on a grid of three by five cells, each of a random size."""
    shapes = {digit: rng.choice(variants.split()) for digit, variants in enumerate(_BLOCKY)}
    stroke, gap, zoom = rng.randint(1, 3), rng.randint(1, 2), rng.choice([1, 2, 2, 3])
    rows = [stroke, *[rng.randint(1, 3), stroke] * 2]
    columns = [wide := stroke + rng.choice([0, 0, 1]), rng.randint(1, 3), wide]
    text, pieces, spans, x = str(rng.randrange(10 ** rng.randint(1, 5))), [], [], 0
    for digit in text:
        bits = np.array(
            [[int(row) >> shift & 1 for shift in (2, 1, 0)] for row in shapes[int(digit)]], np.uint8
        )
        cells = [wide] * 3 if digit == "1" else columns
        pieces.append(np.pad(bits.repeat(rows, 0).repeat(cells, 1), ((0, 0), (0, gap))))
        spans.append((x - gap / 2, x + sum(cells) + gap / 2))
        x += sum(cells) + gap
    zoom = max(zoom, 2) if sum(rows) < 8 else zoom
    em = round(sum(rows) * 1.4)
    ink = np.pad(np.hstack(pieces) * 255, ((em * 7 // 5 - sum(rows), em * 3 // 5), (em, em)))
    ink = cv2.merge([ink.repeat(zoom, 0).repeat(zoom, 1)] * 3)
    return Mask(text, ink, (np.array(spans) + em) * zoom, em * 7 // 5 * zoom, em * zoom, game=True)


def rendered(rng: Random, engine: str, lines: list[tuple[Face, float, str]], fonts: Path) -> Iterator[Mask]:
    """The lines as Chromium, Pango or Qt draws them with the fonts in a folder, in one random setting."""
    hinting = rng.choice(["hintslight", "hintslight", "hintslight", "hintfull", "hintnone"])
    setting = {"hintstyle": hinting, "rgba": rng.choice(["rgb", "none"]), "lcdfilter": "lcddefault"}
    edits = "".join(f"<edit name='{name}'><const>{value}</const></edit>" for name, value in setting.items())
    sheets = _lay_out(rng, lines)
    with tempfile.TemporaryDirectory() as name:
        folder, quoted = Path(name), html.escape(str(fonts))
        (folder / "fonts.conf").write_text(
            f"<fontconfig><dir>{quoted}</dir><cachedir>{quoted}.cache</cachedir><match>{edits}</match></fontconfig>"
        )
        (folder / "job.json").write_text(json.dumps({"size": SHEET, "sheets": sheets, **setting}))
        python = sys.executable if engine == "chromium" else SYSTEM_PYTHON
        environment = os.environ | {
            "FONTCONFIG_FILE": str(folder / "fonts.conf"),
            "QT_QPA_PLATFORM": "offscreen",
        }
        subprocess.run([python, ENGINES / f"in_{engine}.py"], cwd=folder, env=environment, check=True)
        for index, (sheet, places) in enumerate(
            zip(sheets, json.loads((folder / "places.json").read_text()), strict=True)
        ):
            picture = cv2.imread(str(folder / f"{index}.png"))
            for line, spans in zip(sheet, places, strict=True):
                x, y, width, height = line["cell"]
                ink = picture[y : y + height, x : x + width]
                spans = np.sort(np.array(spans, float), axis=1) - x
                if len(spans) == len(line["text"]) and spans.max() < width - 4:
                    ink = ink[:, : int(spans.max() + line["size"])]
                    ink = ink.copy() if line["light"] else 255 - ink
                    yield Mask(line["text"], ink, spans, line["pen"][1] - y, line["size"])


def _lay_out(rng: Random, lines: list[tuple[Face, float, str]]) -> list[list[dict]]:
    """Gives each line a cell on a sheet. Engines draw light and dark text differently, so both are used."""
    sheets, x, y, row = [[]], 0, 0, 0
    for face, size, text in sorted(lines, key=lambda line: line[1]):
        width, height = round(size * ((0.8 if text.isascii() else 1.05) * len(text) + 2)), round(size * 2)
        if x + width > SHEET[0]:
            x, y, row = 0, y + row, 0
        if y + height > SHEET[1]:
            sheets.append([])
            x = y = 0
        style = {"family": face.family, "weight": face.weight, "italic": face.italic, "size": size}
        pen = (x + round(size * 0.7), y + round(size * 1.4))
        sheets[-1].append(
            {"text": text, "cell": (x, y, width, height), "pen": pen, "light": rng.random() < 0.35, **style}
        )
        x, row = x + width, max(row, height)
    return sheets
