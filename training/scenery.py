"""What surrounds text on a screen: colours, backgrounds, icons, arrows and pointers."""

import functools
import re
from pathlib import Path
from random import Random

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from training.fonts import ICON_FONTS, font_files
from training.masks import MASTER, glyph

Colour = np.ndarray
ICON_THEME = Path("/usr/share/icons/Adwaita")
TEXTURE = (256, 1024)  # rows and columns
_LUMA = np.array([0.114, 0.587, 0.299], np.float32)
_LIKE_TEXT = re.compile(
    "alpha|numeric|format|roman|currency|plus|minus|equal|percent|slash|exclam|question|help|pound|asterisk|"
    "^at$|bold|italic|font|header|dollar|usd|eur|gbp|yen|ru[bp]|code|dots|ellips|language|hashtag|sigma|omega|"
    "surround|signal-[2-5]|network|file-|size-|temperature|keyboard-f|tally|math|hours|timer|decimal|^uni"
)
# Food and plants, animals, objects, and round or square tokens.
_EMOJI = (
    range(0x1F330, 0x1F394),
    range(0x1F400, 0x1F43F),
    range(0x1F48D, 0x1F4A2),
    range(0x1F7E0, 0x1F7EC),
    range(0x1F311, 0x1F31F),
)
_POINTERS = (
    [(0, 0), (0, 16), (4, 12), (7, 18), (9, 17), (6, 11), (11, 11)],
    [(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)],
    [(4, 0), (7, 0), (7, 7), (16, 9), (16, 16), (13, 21), (6, 21), (0, 12), (2, 10), (4, 12)],
    [(0, 0), (8, 0), (8, 2), (5, 2), (5, 15), (8, 15), (8, 17), (0, 17), (0, 15), (3, 15), (3, 2), (0, 2)],
)


def any_colour(rng: Random) -> Colour:
    return np.array([rng.randrange(256) for _ in range(3)], np.float32)


def grey(level: float) -> Colour:
    return np.full(3, level, np.float32)


def contrasting(rng: Random, paper: Colour, least: float = 72) -> Colour:
    """An ink that a person can read on `paper`: by its brightness, or by a very different hue."""
    while True:
        ink = any_colour(rng) if rng.random() < 0.5 else grey(rng.choice([0, 255, rng.randrange(256)]))
        if abs((ink - paper) @ _LUMA) + 0.1 * np.ptp(ink - paper) > least:
            return ink


def paper_and_ink(rng: Random) -> tuple[Colour, Colour]:
    kind = rng.random()
    if kind < 0.4:
        return grey(rng.uniform(215, 255)), grey(rng.choice([0, rng.uniform(0, 90), rng.uniform(90, 175)]))
    if kind < 0.55:
        return grey(rng.uniform(0, 70)), grey(rng.uniform(120, 255))
    paper = any_colour(rng) if kind < 0.85 else grey(rng.choice([255, 245, 30]))
    return paper, contrasting(rng, paper)


@functools.cache
def _texture(seed: int) -> np.ndarray:
    """Noise at several scales with hard-edged shapes on it, which stands in for scenes and photographs."""
    random, rng = np.random.default_rng(seed), Random(seed)
    texture = np.zeros((*TEXTURE, 3), np.float32)
    for grain in rng.sample([1, 2, 3, 5, 8, 14, 24, 50], 3):
        shape = (TEXTURE[0] // grain + 2, TEXTURE[1] // (grain * rng.choice([1, 1, 1, 6])) + 2)
        coarse = random.normal(0, 1, (*shape, 1)) + random.normal(0, rng.uniform(0, 0.6), (*shape, 3))
        how = rng.choice([cv2.INTER_NEAREST, cv2.INTER_CUBIC, cv2.INTER_CUBIC])
        texture += cv2.resize(coarse, TEXTURE[::-1], interpolation=how) * rng.uniform(0.2, 0.8)
    for _ in range(rng.choice([0, 0, 60, 300])):
        corners = random.integers(0, TEXTURE[::-1]) + random.integers(-30, 30, (rng.randint(2, 5), 2))
        cv2.fillPoly(
            texture, [corners.astype(np.int32)], (random.normal(0, 0.5, 3) + rng.gauss(0, 1)).tolist()
        )
    return cv2.GaussianBlur(texture, (3, 3), rng.choice([0.1, 0.7]))


def texture(rng: Random, height: int, width: int) -> np.ndarray:
    """A piece of a texture with a spread of about 1."""
    whole = _texture(rng.randrange(80))
    rows, columns = min(height, TEXTURE[0]), min(width, TEXTURE[1])
    y, x = rng.randint(0, TEXTURE[0] - rows), rng.randint(0, TEXTURE[1] - columns)
    return cv2.resize(whole[y : y + rows, x : x + columns], (width, height))


class Icons:
    def __init__(self, fonts: Path) -> None:
        self._glyphs = []
        for path in font_files(fonts):
            if ICON_FONTS.match(path.name):
                names = TTFont(path).getBestCmap().items()
                self._glyphs.append(
                    [(path, chr(code)) for code, name in names if not _LIKE_TEXT.search(name)]
                )
        self._glyphs = [listed for listed in self._glyphs if listed]
        self._emoji_font = next(path for path in font_files(fonts) if path.name == "NotoColorEmoji.ttf")
        self._pictures = [
            path for path in sorted(ICON_THEME.glob("[234]*/*/*.png")) if not _LIKE_TEXT.search(path.name)
        ]

    def icon(
        self, rng: Random, size: int, ink: Colour, arrows: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """The coverage (0 to 1) and the colours of an icon that is at most `size` pixels each way."""
        kind, colours = rng.random(), ink if rng.random() < 0.7 else any_colour(rng)
        if kind > 0.88 and not arrows:
            return self.emoji(rng, size)
        if arrows or kind < 0.35:
            cover = _control(rng, arrows)
        elif kind < 0.75:
            path, char = rng.choice(rng.choice(self._glyphs))
            cover = glyph(path, MASTER, char)[0]
        else:
            path = rng.choice(self._pictures)
            picture = cv2.cvtColor(cv2.imread(str(path), cv2.IMREAD_UNCHANGED), cv2.COLOR_BGR2BGRA)
            cover = picture[..., 3]
            if "symbolic" not in path.name:
                colours = picture[..., rng.sample(range(3), 3)].astype(np.float32)
        cover = cover if cover.any() else _control(rng)
        shape = [max(2, round(side * size / max(cover.shape))) for side in cover.shape[::-1]]
        if colours.ndim == 3:
            colours = cv2.resize(colours, shape, interpolation=cv2.INTER_AREA)
        return cv2.resize(cover, shape, interpolation=cv2.INTER_AREA)[..., None] / np.float32(255), colours

    def emoji(self, rng: Random, size: int) -> tuple[np.ndarray, np.ndarray]:
        picture = _emoji(self._emoji_font, chr(rng.choice(rng.choice(_EMOJI))))
        shape = [max(2, round(side * size / max(picture.shape[:2]))) for side in picture.shape[1::-1]]
        picture = cv2.resize(picture, shape, interpolation=cv2.INTER_AREA).astype(np.float32)
        return picture[..., 3:] / 255, picture[..., rng.choice([[2, 1, 0], rng.sample(range(3), 3)])]


@functools.cache
def _emoji(font: Path, char: str) -> np.ndarray:
    canvas = Image.new("RGBA", (136, 128))
    ImageDraw.Draw(canvas).text((0, 0), char, font=ImageFont.truetype(font, 109), embedded_color=True)
    return np.asarray(canvas.crop(canvas.getbbox()).reduce(2))


def _control(rng: Random, arrows: bool = False) -> np.ndarray:
    """The arrow of a drop-down or a tree, the steppers of a spin box, a check box or a radio button."""
    cover, kind, stroke = (
        np.zeros((48, 48), np.uint8),
        rng.uniform(0, 0.65 if arrows else 1),
        rng.randint(3, 7),
    )
    if kind < 0.65:
        half, depth = rng.randint(11, 21), rng.randint(10, 18 if kind < 0.5 else 40)
        steppers, filled = kind < 0.25, rng.random() < 0.65
        for middle, way in [(11, -1), (37, 1)] if steppers else [(24, 1)]:
            corners = np.array([(-half, -way * depth / 2), (0, way * depth / 2), (half, -way * depth / 2)])
            points = [(corners * (0.7 if steppers else 1) + (24, middle)).astype(np.int32)]
            cv2.fillPoly(cover, points, 255) if filled else cv2.polylines(cover, points, False, 255, stroke)
            if filled and rng.random() < 0.2:  # in relief, with one side in shadow
                cv2.polylines(
                    cv2.fillPoly(cover, points, rng.randint(40, 110)), [points[0][1:]], False, 255, stroke
                )
        return cover if steppers else np.ascontiguousarray(np.rot90(cover, rng.choice([0, 0, 0, 1, 1, 2])))
    if kind < 0.85:
        cv2.rectangle(cover, (2, 2), (45, 45), 255, rng.choice([3, 4, 5, -1]))
        if rng.random() < 0.5:
            tick = [np.array([(11, 25), (20, 35), (37, 13)])]
            cv2.polylines(cover, tick, False, 255 - int(cover[24, 24]), stroke)
        return cover
    cv2.circle(cover, (24, 24), 21, rng.randint(130, 255), rng.choice([3, 4, -1]))
    return cv2.circle(cover, (24, 24), 10, 255, -1) if rng.random() < 0.6 else cover


def pointer_outline(rng: Random, x: float, y: float) -> np.ndarray:
    """The corners of an arrow, a hand or an I-beam that is centred on a point."""
    corners = np.array(rng.choice(_POINTERS)) * rng.uniform(0.9, 1.5)
    return (corners - corners.mean(axis=0) + (x, y)).round().astype(np.int32)
