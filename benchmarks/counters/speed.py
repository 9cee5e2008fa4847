"""What a reading costs beside pytesseract, in one run on the same pictures."""

import time

import numpy as np

from benchmarks.counters.drawn import paint
from benchmarks.counters.faces import SYSTEM_FONTS, Face, coverage
from benchmarks.timing import spread
from tercet.core.frame import TILE, Frame
from tercet.core.geometry import Rect
from tercet.core.images import as_bgra
from tercet.sensors.measure import Measure, Work
from tercet.sensors.readers import Readers

RECT = Rect(900, 500, 72, 26)
ROUNDS = 30


def frame_of(picture: np.ndarray, stamp: int = 0) -> Frame:
    image = as_bgra(picture)
    return Frame(image, np.full((-(-image.shape[0] // TILE), -(-image.shape[1] // TILE)), stamp), stamp)


def value_of(measure: Measure, frame: Frame, rect: Rect) -> object:
    value = measure.measure(frame, rect)
    return value.then(value.run()) if isinstance(value, Work) else value


def showing(face: Face, value: int) -> Frame:
    picture = np.full((1080, 1920, 3), 245, np.uint8)
    paint(picture, coverage(face, 16, str(value)), RECT.x + 8, RECT.y + 7, 30)
    return frame_of(picture, value)


def timings() -> dict[str, tuple[float, float]]:
    """The median and 99th percentile in ms to read three digits in a 1080p frame. Our answers are checked."""
    import pytesseract

    face, readers = Face(next(SYSTEM_FONTS.rglob("DejaVuSans.ttf"))), Readers()
    readers.warm()
    seasoned = readers.number(integer=True, digits=None, font=None)
    values = np.random.default_rng(0).permutation(np.arange(100, 1000)).tolist()
    for value in values[-60:]:
        value_of(seasoned, showing(face, value), RECT)
    ways = {
        "pytesseract": lambda frame: int(
            pytesseract.image_to_string(frame.image[RECT.slices][..., :3], config="--psm 7")
        ),
        "new glyphs": lambda frame: value_of(
            Readers().number(integer=True, digits=None, font=None), frame, RECT
        ),
        "glyphs seen before": lambda frame: value_of(seasoned, frame, RECT),
    }
    times: dict[str, list[float]] = {name: [] for name in ways}
    for start in range(0, ROUNDS, 10):  # interleaved in batches, so that all meet the same load
        frames = {value: showing(face, value) for value in values[start : start + 10]}
        for name, read in ways.items():
            for value, frame in frames.items():
                began = time.perf_counter()
                answer = read(frame)
                times[name].append(time.perf_counter() - began)
                if answer != value and name != "pytesseract":
                    raise SystemExit(f"{name}: {value} was read as {answer}")
    return {name: spread(spent) for name, spent in times.items()}
