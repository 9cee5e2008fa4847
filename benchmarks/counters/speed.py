"""What a reading costs beside Tesseract, in one run on the same pictures."""

import atexit
import ctypes
import ctypes.util
import os
import time
from collections.abc import Callable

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
SINGLE_LINE = 7  # Tesseract's page segmentation mode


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


def resident_tesseract() -> Callable[[Frame], str]:
    """Tesseract's library with its model loaded once. pytesseract would start a process for each reading."""
    os.environ["OMP_THREAD_LIMIT"] = "1"  # Its threads only slow a small picture down.
    library = ctypes.CDLL(ctypes.util.find_library("tesseract"))
    library.TessBaseAPICreate.restype = library.TessBaseAPIGetUTF8Text.restype = ctypes.c_void_p
    api = ctypes.c_void_p(library.TessBaseAPICreate())
    if library.TessBaseAPIInit3(api, None, b"eng"):
        raise SystemExit("Tesseract has no English model; on Debian: apt install tesseract-ocr")
    atexit.register(library.TessBaseAPIDelete, api)
    library.TessBaseAPISetPageSegMode(api, SINGLE_LINE)

    def read(frame: Frame) -> str:
        grey = frame.image[RECT.slices][..., 1].tobytes()
        library.TessBaseAPISetImage(api, grey, RECT.width, RECT.height, 1, RECT.width)
        found = ctypes.c_char_p(library.TessBaseAPIGetUTF8Text(api))
        text = found.value.decode()
        library.TessDeleteText(found)
        return text

    return read


def timings() -> dict[str, tuple[float, float]]:
    """The median and 99th percentile in ms to read three digits in a 1080p frame. Our answers are checked."""
    face, readers = Face(next(SYSTEM_FONTS.rglob("DejaVuSans.ttf"))), Readers()
    readers.warm()
    values = np.random.default_rng(0).permutation(np.arange(100, 1000)).tolist()
    ways = {
        "Tesseract": resident_tesseract(),
        "Tercet": lambda frame: value_of(Readers().number(integer=True, digits=None, font=None), frame, RECT),
    }
    times: dict[str, list[float]] = {name: [] for name in ways}
    for start in range(0, ROUNDS, 10):  # interleaved in batches, so that all meet the same load
        frames = {value: showing(face, value) for value in values[start : start + 10]}
        for name, read in ways.items():
            for value, frame in frames.items():
                began = time.perf_counter()
                answer = read(frame)
                times[name].append(time.perf_counter() - began)
                if answer != value and name != "Tesseract":
                    raise SystemExit(f"{name}: {value} was read as {answer}")
    return {name: spread(spent) for name, spent in times.items()}
