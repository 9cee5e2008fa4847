"""Measures the tick at its dearest: a whole capture every time, as when everything moves; and the GPU."""

import statistics
import time

from tercet.api import attach
from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.desktop.capture import Capture
from tercet.desktop.check_results import Result, problem
from tercet.sensors import devices

RATE = 30  # ticks a second; the runtime's default
SECONDS = 1.0
ENOUGH = 0.8  # of the rate; below it a short toast or a flash may fall between two ticks


class _EveryTick:
    fresh = True

    def __init__(self, rect: Rect) -> None:
        self.capture, self._rect = Capture(), rect
        self.costs: list[float] = []

    def grab(self) -> Image | None:
        began = time.perf_counter()
        picture = self.capture.grab(self._rect, self._rect)
        self.costs.append(time.perf_counter() - began)
        return picture


def tick(rect: Rect) -> Result:
    screen = _EveryTick(rect)
    try:
        with attach(screen=screen, rate=RATE) as runtime:  # it has no hands
            runtime.read("blank")  # the first ticks load the kernels
            first, began = runtime.pace, time.perf_counter()
            time.sleep(SECONDS)
            last, elapsed = runtime.pace, time.perf_counter() - began
    finally:
        screen.capture.close()
    return judged((last.ticks - first.ticks) / elapsed, statistics.median(screen.costs))


def device() -> Result:
    load = devices.HEAVY_LOAD
    try:
        race = devices.race(load)
    except TercetError as error:
        lack = problem(error)
        return Result("skipped", f"optional, for hundreds of colour sensors: {lack.found}", lack.fix)
    times = f"{race.cpu * 1000:.0f} ms on the CPU and {race.gpu * 1000:.0f} ms on {race.adapter}"
    return Result("ok", f"{len(load):,} colour sensors take {times}; --device auto picks the {race.winner}")


def judged(rate: float, capture: float) -> Result:
    found = f"{min(rate, RATE):.0f} of {RATE} ticks a second, each with a capture of {capture * 1000:.1f} ms"
    if rate >= ENOUGH * RATE:
        return Result("ok", found)
    lower = f"or ask for less with --rate {max(1, int(rate))}"
    return Result(
        "warning", found, f"attach to one window or a smaller one, close what keeps the CPU busy, {lower}"
    )
