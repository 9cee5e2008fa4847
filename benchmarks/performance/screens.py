"""How many pictures a second the runtime judges on a live X display of two 4K screens."""

import itertools
import multiprocessing
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from Xlib.display import Display

import tercet
from benchmarks import colour
from benchmarks.performance.rows import Rate, Row
from benchmarks.timing import time_ticks
from tercet.core.geometry import Rect, Transform
from tercet.desktop.xvfb import private_display

WHOLE = Rect(0, 0, 7680, 2160)
RATE = 60  # pictures a second that are drawn, and ticks that are asked for, so that 30 is no ceiling
SECONDS = 8
LOADS = {
    "2% changing": (Rect(0, 0, 1086, 306), 1),
    "one 1080p window changing": (Rect(0, 0, 1920, 1080), None),
    "all pixels changing": (WHOLE._replace(x=8, width=WHOLE.width - 8), None),
}


def _draw(name: str, patch: Rect) -> None:
    """Fills the patch with another colour, in another place if there is room."""
    display, random = Display(name), Random(0)
    root = display.screen().root
    pen, began = root.create_gc(), time.monotonic()
    for number in itertools.count():
        x, y = (
            random.randint(patch.x, WHOLE.width - patch.width),
            random.randint(0, WHOLE.height - patch.height),
        )
        pen.change(foreground=random.getrandbits(24))
        root.fill_rectangle(pen, x, y, patch.width, patch.height)
        display.sync()
        time.sleep(max(0.0, began + number / RATE - time.monotonic()))


def _pictures_a_second(patch: Rect) -> float:
    fit = Transform.between(Rect(0, 0, 1920, 1080), WHOLE)
    sensors = colour.sensors_over([fit.rect(rect) for rect in colour.RECTS])
    expect = f"max({', '.join(f's{number}' for number in range(len(colour.RECTS)))}) < 0"
    with (
        private_display(WHOLE[2:]) as display,
        tercet.attach(None, sensors, display=display, rate=RATE, device="cpu") as runtime,
    ):
        painter = multiprocessing.get_context("spawn").Process(target=_draw, args=(display, patch))
        painter.start()
        try:
            runtime.wait("s0 + s27 + s63 != @(s0 + s27 + s63)", respond=30, timeout=3)
            time.sleep(1)
            ticks, began = time_ticks(runtime, only_new=True), time.monotonic()
            runtime.wait(expect, respond=SECONDS, timeout=SECONDS)
            return len(ticks) / (time.monotonic() - began)
        finally:
            painter.kill()
            painter.join()


def measure(folder: Path) -> Iterator[Row]:
    for load, (patch, target) in LOADS.items():
        work = f"two 4K screens, live, with 64 colour sensors: {load}"
        yield Rate(work, _pictures_a_second(patch), "the usual rate", 30, target, "ticks/s")
