"""What a process holds, and how long its work takes, sampled along a run."""

import functools
import gc
import re
import sys
import time
from pathlib import Path
from statistics import median_low

from tercet.core.recent import Recent

BOUNDED = (Recent, type(functools.lru_cache(print)))
TIME = "CPU ms a round"
# How many times its value in the second quarter a gauge may show in the last. Others may not grow at all.
ALLOWED = {
    "resident MB": 1.1,  # The allocator keeps some of what is freed.
    "child processes' MB": 1.1,
    "Python objects": 1.02,  # A sample catches some that are on their way to the recorder.
    TIME: 1.25,  # Other work on the machine changes it by this much.
}
FEWEST_SAMPLES = 4  # one for each quarter


class Gauges:
    def __init__(self) -> None:
        self._samples: list[dict[str, int]] = []
        self._rounds, self._began = 0, time.process_time()

    def __len__(self) -> int:
        return len(self._samples)

    def count_round(self) -> None:
        """A round is a piece of work that the run repeats."""
        self._rounds += 1

    def sample(self, more: dict[str, int] | None = None) -> None:
        spent = time.process_time() - self._began
        timed = {TIME: round(1000 * spent / self._rounds)} if self._rounds else {}
        self._samples.append(_held() | timed | (more or {}))
        self._rounds, self._began = 0, time.process_time()

    def growth(self) -> list[str]:
        """Prints each quarter's median, and names what grew."""
        if len(self) < FEWEST_SAMPLES:
            return [f"the run was too short to show growth: it gave {len(self)} samples"]
        grown = []
        for name in self._samples[0]:
            parts = (self._samples[len(self) * n // 4 : len(self) * (n + 1) // 4] for n in range(4))
            medians = [median_low(sample[name] for sample in part) for part in parts]
            print(f"  {name}, by quarter: {', '.join(map(str, medians))}")
            # Time also falls when the machine has less to do, so one quick quarter is no baseline.
            earlier = max(medians[:2]) if name == TIME else medians[1]
            if medians[3] > ALLOWED.get(name, 1) * earlier:
                grown.append(f"{name} grew from {earlier} to {medians[3]}")
        return grown


def tercet_child_ids() -> list[str]:
    """The processes that Tercet has started: the guardian, and the one that walks the accessibility tree."""
    listed = " ".join(each.read_text() for each in Path("/proc/self/task").glob("*/children")).split()
    return [each for each in listed if b"tercet.desktop" in Path(f"/proc/{each}/cmdline").read_bytes()]


def tercet_children() -> dict[str, int]:
    ours = tercet_child_ids()
    memory = sum(_status(each, "VmRSS") for each in ours) // 1000
    return {"child processes": len(ours), "child processes' MB": memory}


def _held() -> dict[str, int]:
    return {
        "resident MB": _status("self", "VmRSS") // 1000,
        "Python objects": _objects_outside_caches(),
        "threads": _status("self", "Threads"),
        "descriptors": len(list(Path("/proc/self/fd").iterdir())),
    }


def _objects_outside_caches() -> int:
    """Caches with a limit take hours to fill, and meanwhile their growth would hide a small leak."""
    seen, waiting = set(), [sys.modules]
    while waiting:
        each = waiting.pop()
        if id(each) not in seen and not isinstance(each, BOUNDED):
            seen.add(id(each))
            waiting += gc.get_referents(each)
    return len(seen)


def _status(process: str, field: str) -> int:
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1])
