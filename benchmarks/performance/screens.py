"""How many pictures a second the runtime judges on a live X display of two 4K screens."""

import itertools
import multiprocessing
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import tercet
from benchmarks import colour
from benchmarks.performance.rows import Rate, Row
from benchmarks.timing import time_ticks
from tercet.core.geometry import Rect, Transform
from tercet.desktop.x11.connection import Connection
from tercet.desktop.xvfb import private_display

WHOLE = Rect(0, 0, 7680, 2160)
RATE = 60  # pictures a second that are drawn, and ticks that are asked for, so that 30 is no ceiling
SECONDS = 6
WARMING = 10  # pictures
CREATE_GC, CHANGE_GC, FILL_RECTANGLES, FOREGROUND = 55, 56, 70, 4  # of the X11 protocol
LOADS = {
    "2% changing": (Rect(0, 0, 1086, 306), 1),
    "one 1080p window changing": (Rect(0, 0, 1920, 1080), None),
    "all pixels changing": (WHOLE._replace(x=8, width=WHOLE.width - 8), None),
}


def _draw(name: str, patch: Rect) -> None:
    """Fills the patch with another colour, in another place if there is room."""
    server, random, began = Connection(name), Random(0), time.monotonic()
    server.send(CREATE_GC, 0, "3I", pen := server.new_id(), server.root, 0)
    for number in itertools.count():
        x = random.randint(patch.x, WHOLE.width - patch.width)
        y = random.randint(0, WHOLE.height - patch.height)
        server.send(CHANGE_GC, 0, "3I", pen, FOREGROUND, random.getrandbits(24))
        server.send(FILL_RECTANGLES, 0, "IIhhHH", server.root, pen, x, y, patch.width, patch.height)
        server.sync()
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
            ticks = time_ticks(runtime, only_new=True)
            while len(ticks) < WARMING and painter.is_alive():
                time.sleep(0.1)
            ticks.clear()
            began = time.monotonic()
            runtime.wait(expect, respond=SECONDS, timeout=SECONDS)
            return len(ticks) / (time.monotonic() - began)
        finally:
            painter.kill()
            painter.join()


def measure(folder: Path) -> Iterator[Row]:
    for load, (patch, target) in LOADS.items():
        work = f"two 4K screens, live, with 64 colour sensors: {load}"
        yield Rate(work, _pictures_a_second(patch), "the usual rate", 30, target, "ticks/s")
