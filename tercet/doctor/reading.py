"""Has each text reader read a line that was drawn for it."""

import importlib.util
import time

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from tercet.core.errors import TercetError, missing_extra
from tercet.core.geometry import Rect
from tercet.core.images import Image, as_bgra
from tercet.desktop.check_results import Result, problem
from tercet.sensors.reader import Sensors
from tercet.sensors.readers import Readers

WORDS, NUMBER = "Saved to disk", 4071
WORDS_RECT, NUMBER_RECT = Rect(8, 8, 220, 44), Rect(8, 68, 220, 44)
MODELS_FIX = "unset TERCET_MODELS, or install the models again: pip install --force-reinstall rapidocr"


def _sample() -> Image:
    picture = Pillow.new("RGB", (240, 120), "white")
    for text, rect in ((WORDS, WORDS_RECT), (str(NUMBER), NUMBER_RECT)):
        ImageDraw.Draw(picture).text((rect.x + 12, rect.y + 8), text, "black", ImageFont.load_default(22))
    return as_bgra(np.asarray(picture))


def text_reader() -> Result:
    wanted = {"words": WORDS, "number": NUMBER, "found": True}
    try:
        Readers().warm()
        sensors = Sensors(
            f"words = region_text({WORDS_RECT})\nnumber = region_integer({NUMBER_RECT})\n"
            f'found = text_present("{WORDS}")'
        )
        began = time.perf_counter()
        read = sensors.read(_sample())
    except TercetError as error:
        return problem(error, MODELS_FIX)
    except ImportError as error:
        return Result("problem", str(error), "install it again: pip install --force-reinstall onnxruntime")
    if read != wanted:
        return Result("problem", f"it read {read} where {wanted} was drawn", MODELS_FIX)
    return Result("ok", f"read a text and a number, and found a text, in {time.perf_counter() - began:.2f} s")


def second_reader() -> Result:
    if importlib.util.find_spec("pytesseract") is None:
        advice = problem(missing_extra("pytesseract", "tesseract")).fix
        return Result("skipped", "optional: Tesseract gives blame a second opinion on readings", advice)
    try:
        read = Readers().second_opinion(_sample(), WORDS_RECT)
    except TercetError:
        return Result("skipped", "it needs the text reader")
    if read == WORDS:
        return Result("ok", "Tesseract read the text too")
    return Result(
        "warning",
        "Tesseract did not run" if read is None else f"Tesseract read {read!r} where {WORDS!r} was drawn",
        "put the program, with its English data, on PATH (on Debian: apt install tesseract-ocr)",
    )
