"""Measures the tick in its worst case: a whole capture every time, as when everything moves."""

import statistics
import time

from tercet.api import attach
from tercet.core.images import Image
from tercet.core.ports import UNCHANGED, Screen
from tercet.desktop.check_results import Result
from tercet.desktop.view import View

RATE = 30  # ticks a second; the runtime's default
SECONDS = 1.0
ENOUGH = 0.8  # of the rate; below it a short toast or a flash may fall between two ticks


class _EveryTick:
    fresh = True

    def __init__(self, screen: Screen, first: Image) -> None:
        self._screen = screen
        self._picture: Image | None = first
        self.costs: list[float] = []

    def grab(self) -> Image | None:
        began = time.perf_counter()
        if isinstance(self._screen, View):
            self._screen.invalidate()
        picture = self._screen.grab()
        if picture is not UNCHANGED:
            self._picture = picture
        elif self._picture is not None:  # a display that sends only changes, each of which costs a copy
            self._picture = self._picture.copy()
        self.costs.append(time.perf_counter() - began)
        return self._picture


def tick(source: Screen, first: Image) -> Result:
    """`first` is the picture that `source` gave last."""
    screen = _EveryTick(source, first)
    with attach(screen=screen, rate=RATE) as runtime:  # it has no hands
        runtime.read("blank")  # the first ticks load the kernels
        before, began = runtime.pace, time.perf_counter()
        time.sleep(SECONDS)
        after, elapsed = runtime.pace, time.perf_counter() - began
    return judged((after.ticks - before.ticks) / elapsed, statistics.median(screen.costs))


def judged(rate: float, capture: float) -> Result:
    found = f"{min(rate, RATE):.0f} of {RATE} ticks a second, each with a capture of {capture * 1000:.1f} ms"
    if rate >= ENOUGH * RATE:
        return Result("ok", found)
    lower = f"or ask for less with --rate {max(1, int(rate))}"
    return Result(
        "warning", found, f"attach to one window or a smaller one, close what keeps the CPU busy, {lower}"
    )
