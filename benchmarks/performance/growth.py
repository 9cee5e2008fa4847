"""How time and memory grow with the sensors, the pixels and the length of a run."""

import statistics
import subprocess
import sys
from collections.abc import Iterator

import cv2

import tercet
from benchmarks import colour
from benchmarks.performance.rows import Row
from benchmarks.performance.stage import Stage
from benchmarks.timing import interleaved
from tercet.core.geometry import Rect

FULL, TENTH = (1920, 1080), (608, 341)

_PEAK = "print(int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) / 1000)"
# A new runtime and an old one take turns, so that the machine's changes of speed meet both alike.
_LONG_RUN = f"""
import tercet
from benchmarks.timing import interleaved
def acting(runtime):
    runtime.act(tercet.press("ctrl+up"), "count == @count + 1")
    runtime.act(tercet.press("ctrl+down"), "count == @count - 1")
with tercet.attach(world="desk") as old:
    for rounds in (100, 900):
        for _ in range(rounds):
            acting(old)
        {_PEAK}
    with tercet.attach(world="desk") as new:
        took = interleaved({{each: (dict, lambda each=each: acting(each)) for each in (old, new)}}, 100)
print(*(median / 2 for median, _ in took.values()))"""
_LOADING = """
import sys, time, numpy, tercet
picture = numpy.random.default_rng(0).integers(0, 256, (1080, 1920, 4), numpy.uint8)
tercet.Sensors("warm = region_brightness([0, 0, 9, 9])").read(picture)
began = time.process_time()
tercet.Sensors(sys.argv[1], device="cpu").read(picture)
print(1000 * (time.process_time() - began))"""
_READING = f"""
import sys, tercet
with tercet.attach(sensors=sys.argv[1]) as runtime:
    assert runtime.read('text_present("Save as CSV") and defined(count)')
{_PEAK}"""


def _python(*arguments: str) -> list[float]:
    return [float(word) for word in subprocess.check_output([sys.executable, "-c", *arguments]).split()]


def _grid(count: int, size: tuple[int, int], cells: int) -> str:
    """Sensors on the first `count` cells of a grid that has this many a side."""
    width, height = size[0] // cells, size[1] // cells
    return colour.sensors_over(
        [Rect(width * (n % cells), height * (n // cells), width, height) for n in range(count)]
    )


def _reading(stage: Stage, text: str, size: tuple[int, int]):
    sensors, picture = tercet.Sensors(text, device="cpu"), cv2.resize(stage.frame, size)
    pictures = [picture, ~picture]
    return pictures.reverse, lambda: sensors.read(pictures[0])


def many_sensors(stage: Stage) -> Iterator[Row]:
    """All are of one size, so ten times the sensors also cover ten times the pixels."""
    texts = {count: _grid(count, FULL, 71) for count in (5000, 500)}
    read = interleaved({count: _reading(stage, text, FULL) for count, text in texts.items()}, 100)
    yield Row("5,000 sensors: reading a frame, all pixels changing", read[5000], "500 sensors", read[500], 10)
    loads: dict[int, list[float]] = {count: [] for count in texts}
    for _ in range(5):
        for count, text in texts.items():
            (file := stage.folder / "many.sensors").write_text(text)
            loads[count] += _python(_LOADING, str(file))
    many, few = map(statistics.median, loads.values())
    yield Row("5,000 sensors: loading their file and a first reading", many, "500 sensors", few, 10)


def scaling(stage: Stage) -> Iterator[Row]:
    took = interleaved({size: _reading(stage, _grid(640, size, 26), size) for size in (FULL, TENTH)}, 200)
    yield Row("ten times the pixels under 640 sensors: 1080p", took[FULL], "608 by 341", took[TENTH], 10)
    little, much, old, new = _python(_LONG_RUN)
    yield Row("an action after 2,000 others, on an emulated program", old, "one in a new run", new, 1.05)
    yield Row("peak memory after 2,000 actions", much, "after 200", little, 1.05, "MB")
    (peak,) = _python(_READING, f"count = region_integer({stage.counter})")
    yield Row("peak memory, reading all text at 1080p", peak, "the limit", 400, 1, "MB")
