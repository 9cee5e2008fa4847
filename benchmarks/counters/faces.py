"""The typefaces on this machine, and the drawing of a text and a pointer as ink coverage."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

SYSTEM_FONTS = Path("/usr/share/fonts")
# The network never trains on these (see training/fonts.py), so they are reported apart.
UNSEEN = re.compile(r"Cantarell|Caladea|Oxygen|JetBrains|^PT|ClearSans|^ter-|P052|URWGothic|DSEG7Modern|^lu")
# No Latin digits, or the same few digits under hundreds of names.
_SKIPPED = re.compile(
    r"Noto(?!(Sans|Serif|SansMono)-)|D050|Symbol|^opens_|Z003|Math|Weather|DSEG14|SEGG|Hairline|"
    r"Thin|ISO8859-(?!1\.)|KOI8|JISX"
)
_BITMAP = re.compile(
    r"(\d+x\d+[BO]?|cl[RB]\d+x\d+|ter-u\d+[nb]_unicode|(helv|tim|cour|ncen|lu[A-Za-z]?)[RBS]+\d+)\.pcf"
)


@dataclass(frozen=True, slots=True)
class Face:
    path: Path
    pixels: int | None = None  # the one size of a bitmap font

    @property
    def unseen(self) -> bool:
        return UNSEEN.search(self.path.name) is not None


def find_faces(folder: Path = SYSTEM_FONTS) -> list[Face]:
    faces = []
    for path in sorted(folder.rglob("*")):
        if _SKIPPED.search(path.name) or not path.is_file():
            continue
        if path.suffix.lower() in (".ttf", ".otf", ".woff") and _opens(path, 17):
            faces.append(Face(path))
        elif _BITMAP.match(path.name.replace("-ISO8859-1", "")):
            faces += [Face(path, size) for size in range(6, 33) if _opens(path, size)][:1]
    return faces


def _opens(path: Path, size: int) -> bool:
    try:
        ImageFont.truetype(path, size)
    except OSError:
        return False
    return True


@functools.lru_cache(maxsize=64)
def sized(face: Face, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(face.path, face.pixels or size)


def coverage(face: Face, size: int, text: str, smooth: bool = True) -> np.ndarray:
    """`text` in white on black, cropped to its ink."""
    font = sized(face, size)
    left, top, right, bottom = font.getbbox(text)
    canvas = Pillow.new("L", (int(right - left) + 8, int(bottom - top) + 8))
    draw = ImageDraw.Draw(canvas)
    draw.fontmode = "L" if smooth else "1"
    draw.text((4 - left, 4 - top), text, fill=255, font=font)
    return trimmed(np.asarray(canvas))


def trimmed(ink: np.ndarray, level: int = 1) -> np.ndarray:
    x, y, width, height = cv2.boundingRect((ink >= level).astype(np.uint8))
    return ink[y : y + height, x : x + width]


_POINTERS = (
    [(0, 0), (0, 16), (4, 12), (7, 18), (9, 17), (6, 11), (11, 11)],
    [(5, 0), (7, 0), (7, 6), (15, 8), (15, 15), (13, 19), (5, 19), (0, 11), (1, 9), (5, 11)],
    [(0, 0), (8, 0), (8, 2), (5, 2), (5, 15), (8, 15), (8, 17), (0, 17), (0, 15), (3, 15), (3, 2), (0, 2)],
)


def draw_pointer(picture: np.ndarray, kind: int, at: tuple[int, int], scale: float, dark: bool) -> None:
    """An arrow, a hand or an I-beam, centred on `at`."""
    outline = np.array(_POINTERS[kind % len(_POINTERS)]) * scale
    points = [(outline - outline.mean(axis=0) + at).round().astype(np.int32)]
    body, rim = ((0,) * 3, (255,) * 3) if dark else ((255,) * 3, (0,) * 3)
    cv2.fillPoly(picture, points, body)
    cv2.polylines(picture, points, True, rim, max(1, round(scale)), cv2.LINE_AA)
