"""Which device counts the colours: the CPU, a GPU, or on each tick the faster of the two."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from tercet.core.errors import TercetError, did_you_mean
from tercet.core.frame import TILE
from tercet.core.geometry import IDENTITY, Rect
from tercet.sensors.changes import ChangeMap
from tercet.sensors.colour import ColourBank, within_hsv

if TYPE_CHECKING:
    from tercet.sensors.gpu import Costs, Gpu

Device = Literal["auto", "cpu", "gpu"]

WORTH_MEASURING = 2_000_000  # pixels under colour sensors; the CPU counts fewer before an upload could end
ROUNDS = 3  # timed pictures on each device, after two that fill its buffers
MARGIN = 1.25  # times faster that the GPU must be, since the program under watch needs it too
LARGEST = Rect(0, 0, 3840, 2160)  # that is measured
# What `tercet doctor` measures: 1,024 sensors that tile a 4K frame.
HEAVY_LOAD = [Rect(120 * column, 67 * row, 120, 67) for row in range(32) for column in range(32)]


@dataclass(frozen=True, slots=True)
class Race:
    """Seconds for one picture in which every pixel changes."""

    adapter: str
    cpu: float
    gpu: float
    costs: "Costs"  # from which the times of any other picture are foreseen

    @property
    def winner(self) -> Device:
        return "gpu" if self.gpu * MARGIN < self.cpu else "cpu"


def choose_gpu(device: str, load: Sequence[Rect]) -> "Gpu | None":
    """The GPU to use for colour sensors over these rectangles, or None for the CPU."""
    names, name = get_args(Device), str(device).lower()
    if name not in names:
        raise TercetError(f"device is one of {', '.join(names)}, not {device!r}{did_you_mean(name, names)}")
    if name == "cpu" or (name == "auto" and not _worth_measuring(load)):
        return None
    try:
        from tercet.sensors.gpu import Gpu, shared_adapter

        adapter = shared_adapter()
        if name == "gpu":
            return Gpu(adapter)
        if not adapter.software and (measured := race(load)).winner == "gpu":
            return Gpu(adapter, measured.costs)
    except TercetError:
        if name == "gpu":
            raise
    return None


def _worth_measuring(load: Sequence[Rect]) -> bool:
    return sum(rect.area for rect in load) >= WORTH_MEASURING and find_spec("wgpu") is not None


def race(load: Sequence[Rect] = HEAVY_LOAD) -> Race:
    """Times both devices. Raises if there is no GPU."""
    from tercet.sensors.gpu import Costs, Gpu, shared_adapter

    adapter = shared_adapter()
    rects = [inside for rect in load if (inside := rect.overlap(LARGEST))] or [LARGEST]
    cpu, gpu = _seconds(rects, None), _seconds(rects, Gpu(adapter))
    submission = min(gpu, _seconds([Rect(0, 0, 1, 1)], Gpu(adapter)))
    if adapter.lost:
        raise TercetError(f"the GPU {adapter.name} failed while it was measured")
    rows = {y for rect in rects for y in range(rect.y // TILE, (rect.bottom - 1) // TILE + 1)}
    uploaded = len(rows) * TILE * max(rect.right for rect in rects)
    counted = sum(rect.area for rect in rects)
    return Race(
        adapter.name, cpu, gpu, Costs(cpu / MARGIN / counted, (gpu - submission) / uploaded, submission)
    )


def _seconds(rects: Sequence[Rect], gpu: "Gpu | None") -> float:
    """To count these sensors on a picture in which every pixel has changed."""
    shape = max(rect.bottom for rect in rects), max(rect.right for rect in rects), 4
    noise = np.frombuffer(np.random.default_rng(0).bytes(int(np.prod(shape))), np.uint8).reshape(shape)
    pictures, changes, bank, times = [noise, ~noise], ChangeMap(gpu), ColourBank(), []
    tests = [within_hsv((hue, hue + 60), [], []) for hue in range(300)]
    for number, rect in enumerate(rects):
        bank.add(rect, tests[number % len(tests)])
    for number in range(2 + ROUNDS):
        frame, began = changes.advance(pictures[number % 2], fresh=True), time.perf_counter()
        bank.shares(frame, IDENTITY)
        times.append(time.perf_counter() - began)
    return min(times[2:])
