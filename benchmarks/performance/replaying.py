"""How much faster than real time a recording of desktop work replays."""

import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import tercet
from benchmarks.performance.rows import Faster, Row
from benchmarks.recording import cost

ROUNDS = 2  # of work, each of half a minute


def record(folder: Path) -> Path:
    with cost.workbench(folder), tercet.attach(None, cost.SENSORS, record=folder / "runs") as runtime:
        runtime.wait("defined(count)")
        for number in range(ROUNDS):
            cost.work(runtime, Random(number))
    return runtime.recording


def measure(folder: Path) -> Iterator[Row]:
    path = record(folder)
    with tercet.open_recording(path) as recording:
        duration = recording.duration
    began = time.process_time()
    replay = tercet.replay(path)
    took = time.process_time() - began
    if not replay.identical or replay.gaps:
        raise SystemExit(f"the replay was not the whole run: {replay}")
    yield Faster("replay of work in Chromium at 1080p, by processor time", took, "the run", duration, 30, "s")
