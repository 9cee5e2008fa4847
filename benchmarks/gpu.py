"""The CPU beside the GPU in one run: ticks with many colour sensors, and the scan for a template.

python -m benchmarks.gpu [--rounds 100]
"""

import argparse
import math
import os
import platform
import re
import sys
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from benchmarks.timing import interleaved
from tercet.core.errors import TercetError
from tercet.core.geometry import IDENTITY, Rect, Size
from tercet.sensors.changes import ChangeMap
from tercet.sensors.colour import ColourBank, within_hsv
from tercet.sensors.devices import choose_gpu
from tercet.sensors.templates import kernels
from tercet.sensors.templates.pyramid import COARSE_POINTS

SCREENS = {"1080p": Size(1920, 1080), "4K": Size(3840, 2160)}
DEVICES = ("cpu", "gpu", "auto")
SIDE = 0.1  # of the frame's width and height, for each of 64 sensors, which then cover 64% of it
# How many sensors, and whether they lie side by side. The others keep the size of one in 64, and overlap.
LOADS = ((64, True), (640, True), (5000, True), (640, False), (5000, False))
CHANGES = (1.0, 0.02)  # the share of the pixels that differs from one picture to the next


def processor():
    described = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", described.read_text()) if described.exists() else None
    return f"{named[1] if named else platform.processor()}, {os.cpu_count()} cores"


def grid(size, count, apart):
    across = math.ceil(math.sqrt(count))
    width, height = (int(side * SIDE * (8 / across if apart else 1)) for side in size)
    xs = np.linspace(0, size.width - width, across, dtype=int).tolist()
    ys = np.linspace(0, size.height - height, across, dtype=int).tolist()
    return [Rect(x, y, width, height) for y, x in product(ys, xs)][:count]


def two_pictures(size, share):
    """Noise, and the same with a patch in the middle inverted."""
    first = np.random.default_rng(0).integers(0, 256, (size.height, size.width, 4), np.uint8)
    width, height = (round(side * math.sqrt(share)) for side in size)
    second = first.copy()
    second[Rect((size.width - width) // 2, (size.height - height) // 2, width, height).slices] ^= 255
    return first, second


class Ticks:
    """The change map and all the counts, as on the runtime's tick, on one device."""

    def __init__(self, device, rects, pictures):
        self.pictures, self.bank = [picture.copy() for picture in pictures], ColourBank()
        for number, rect in enumerate(rects):
            hue = 20 * (number % 15)
            self.bank.add(rect, within_hsv((hue, hue + 59), [(">", 0.5)], [(">", 0.2)]))
        self.changes = ChangeMap(choose_gpu(device, rects))
        self.shares = []

    def tick(self):
        self.shares.append(self.bank.shares(self.changes.advance(self.pictures[0], fresh=True), IDENTITY))


def time_ticks(rects, pictures, rounds):
    runs = {device: Ticks(device, rects, pictures) for device in DEVICES}
    times = interleaved({device: (run.pictures.reverse, run.tick) for device, run in runs.items()}, rounds)
    if any(run.shares != runs["cpu"].shares for run in runs.values()):
        sys.exit("the devices gave different values")
    return times


def time_scan(size, rounds):
    random = np.random.default_rng(0)
    coarse = random.integers(0, 256, (size.height // 4, size.width // 4), np.uint8)
    plane = cv2.resize(coarse, size).astype(np.float32)
    ys, xs = random.integers(0, 20, (2, COARSE_POINTS))
    weights = plane[ys, xs] - plane[ys, xs].mean()
    samples = ys, xs, weights / np.linalg.norm(weights), 2.0
    on_cpu, on_gpu = np.zeros((2, size.height - 19, size.width - 19), np.float32)
    scanner, planes = ChangeMap(choose_gpu("gpu", [])).advance(coarse).gpu, [plane, plane.copy()]

    def scan():
        scanner.correlate(planes[0], *samples, on_gpu)

    works = {
        "cpu": (planes.reverse, lambda: kernels.correlate(planes[0], *samples, on_cpu)),
        "gpu": (lambda: None, scan),
        "again": (lambda: None, scan),
    }
    times = interleaved(works, rounds)
    if np.abs(on_cpu - on_gpu).max() > 0.001:
        sys.exit("the devices gave different scores")
    return times


def row(labels, times):
    cells = [f"{median:.2f} ({worst:.2f})" for median, worst in times.values()]
    print("|", " | ".join([*labels, *cells, f"{times['cpu'][0] / times['gpu'][0]:.2f}"]), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=100, help="timed runs of each row")
    rounds = max(1, parser.parse_args().rounds)
    try:
        adapter = choose_gpu("gpu", []).adapter
    except TercetError as error:
        sys.exit(str(error))
    print(f"{adapter.name} beside {processor()}. Median ms of {rounds} rounds (99th percentile).\n")
    print(
        "| frame | sensors | changing | `cpu` | `gpu` | `auto` | cpu / gpu |\n|---|---|--:|--:|--:|--:|--:|"
    )
    for (name, size), share in product(SCREENS.items(), CHANGES):
        pictures = two_pictures(size, share)
        for count, apart in LOADS:
            labels = name, f"{count:,} {'side by side' if apart else 'overlapping'}", f"{share:.0%}"
            row(labels, time_ticks(grid(size, count, apart), pictures, rounds))
    print("\n| plane scanned | `cpu` | `gpu` | `gpu`, a further scale | cpu / gpu |\n|---|--:|--:|--:|--:|")
    for width in (240, 480, 960, 1920, 3840):
        size = Size(width, width * 9 // 16)
        row([f"{size.width} by {size.height}"], time_scan(size, rounds))
    if adapter.lost:
        sys.exit("the GPU failed, so the CPU did some of its work")


if __name__ == "__main__":
    main()
