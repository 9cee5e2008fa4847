"""Small screens for the readers' tests, and the caller's side of a measure."""

import functools
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tercet.core.frame import TILE, Frame
from tercet.core.geometry import Rect
from tercet.core.images import as_bgra
from tercet.sensors.measure import Undefined, Work
from tercet.sensors.readers import Readers

FIXTURES = Path(__file__).parents[2] / "fixtures"
SANS, BOLD, MONO, SERIF = "DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSansMono.ttf", "DejaVuSerif.ttf"
RECT = Rect(40, 28, 170, 28)
WHITE, BLACK = (255, 255, 255), (0, 0, 0)

# A game's digits, three pixels by five, a row of bits to each number.
_HUD = ("75557", "26227", "71747", "71317", "55711", "74717", "74757", "71122", "75757", "75717")


@functools.cache
def _font(face, size):
    return ImageFont.truetype(face, size)


def blank(paper=WHITE, size=(260, 90)):
    return np.full((size[1], size[0], 3), paper, np.uint8)


def write(picture, text, at=(48, 48), size=16, ink=BLACK, face=SANS, outline=0):
    """Draws `text` on the baseline through `at`, and gives the box of its ink."""
    image = Image.fromarray(picture)
    style = {"font": _font(face, size), "anchor": "ls", "stroke_width": outline, "stroke_fill": BLACK}
    ImageDraw.Draw(image).text(at, text, ink, **style)
    drawn = np.asarray(image)
    box = Rect(*cv2.boundingRect((drawn != picture).any(axis=2).view(np.uint8)))
    picture[:] = drawn
    return box


def showing(text, paper=WHITE, **style):
    picture = blank(paper)
    write(picture, text, **style)
    return picture


def advance(text, size=16, face=SANS):
    return round(_font(face, size).getlength(text))


def scenery(seed, size=(260, 90)):
    coarse = np.random.default_rng(seed).normal(100, 22, (size[1] // 9, size[0] // 9, 3))
    return cv2.resize(coarse.clip(0, 255).astype(np.uint8), size, interpolation=cv2.INTER_CUBIC)


def hud(picture, digits, zoom=4, at=(48, 32), ink=(0, 220, 255)):
    for place, digit in enumerate(digits):
        bits = np.array([[int(row) >> shift & 1 for shift in (2, 1, 0)] for row in _HUD[int(digit)]], bool)
        cell = Rect(at[0] + 4 * zoom * place, at[1], 3 * zoom, 5 * zoom)
        picture[cell.slices][np.kron(bits, np.ones((zoom, zoom), bool))] = ink
    return picture


def jpeg(picture):
    return cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 75])[1], cv2.IMREAD_COLOR)


def noisy(picture, seed):
    return (
        (picture + np.random.default_rng(seed).integers(-6, 7, picture.shape)).clip(0, 255).astype(np.uint8)
    )


class Watcher:
    """Shows pictures to measures as frames of one stream, and counts the work that they ask for."""

    def __init__(self):
        self.frame, self.works = None, 0

    def show(self, picture):
        image, last = as_bgra(picture.copy()), self.frame
        stamp = last.stamp + 1 if last else 0
        stamps = np.full((-(-image.shape[0] // TILE), -(-image.shape[1] // TILE)), stamp)
        if last and last.image.shape == image.shape:
            stamps = last.stamps.copy()
            ys, xs = np.nonzero((image != last.image).any(axis=2))
            stamps[ys // TILE, xs // TILE] = stamp
        self.frame = Frame(image, stamps, stamp)

    def value(self, measure, picture=None, rect=None):
        if picture is not None:
            self.show(picture)
        value = measure.measure(self.frame, rect or self.frame.rect)
        if isinstance(value, Work):
            self.works += 1
            return value.then(value.run())
        return value


def counter(integer=True, digits=None, font=None, readers=None):
    return (readers or Readers()).number(integer=integer, digits=digits, font=font)


def number(picture, rect=RECT, **arguments):
    return Watcher().value(counter(**arguments), picture, rect)


def text(picture, rect=RECT, font=None):
    return Watcher().value(Readers().text(font=font), picture, rect)


def why(value):
    assert isinstance(value, Undefined), f"it was read as {value!r}"
    return value.why
