"""python -m benchmarks.soak [troubles] [locators] [virtual] [--minutes 30] [--ticks 1000000]

The first two parts drive real programs, each for --minutes, and need what scripts/test installs. For its
jumping clock, `troubles` also needs: apt install faketime. The last part runs on a world, for --ticks.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.soak import locators, troubles, virtual

PARTS = ("troubles", "locators", "virtual")

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("parts", nargs="*", default=PARTS)
parser.add_argument("--minutes", type=float, default=30)
parser.add_argument("--ticks", type=int, default=1_000_000)
given = parser.parse_args()
if unknown := set(given.parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()!r}")

if len(given.parts) > 1:  # Each has a process of its own, so that its gauges show nothing of the others.
    command = [sys.executable, "-m", __package__, f"--minutes={given.minutes}", f"--ticks={given.ticks}"]
    raise SystemExit(max(abs(subprocess.run([*command, part]).returncode) for part in given.parts))

(part,) = given.parts
if part == "troubles":
    troubles.restart_with_a_movable_clock()
with tempfile.TemporaryDirectory() as folder:
    if part == "virtual":
        faults = virtual.soak(Path(folder), given.ticks)
    else:
        faults = (troubles if part == "troubles" else locators).soak(Path(folder), given.minutes)
raise SystemExit("\n".join(faults) or 0)
