"""How soon a command answers, beside Python's import of NumPy."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.performance.rows import Row
from benchmarks.timing import interleaved

NUMPY = "`import numpy`"
ROUNDS = 5
FIRST_ACT = """
import tercet
with tercet.attach(world="desk") as runtime:
    assert runtime.act(tercet.press("ctrl+up"), "count == @count + 1").outcome == "confirmed"
"""


def measure(folder: Path) -> Iterator[Row]:
    """Python's bytecode is cached in every row, as it is after `pip install`."""
    frames, empty = folder / "frames", folder / "no kernels"
    frames.mkdir()
    for number in range(10):
        picture = np.tri(120, 160, dtype=np.uint8) * (200 if number > 2 else 50)
        cv2.imwrite(frames / f"{100 * number}.png", picture)
    verify = ["-m", "tercet", "verify", frames, "--expect", "region_brightness([0, 100, 20, 20]) > 0.5"]
    verify += ["--at", "250"]
    warm = os.environ | {"PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    cold = warm | {"NUMBA_CACHE_DIR": str(empty)}

    def python(environment: dict[str, str], *words: object):
        def run() -> None:
            ran = subprocess.run([sys.executable, *words], env=environment, capture_output=True, check=True)
            assert environment is warm or b"compiling" in ran.stderr

        return partial(shutil.rmtree, empty, ignore_errors=True), run

    commands = {
        NUMPY: python(warm, "-c", "import numpy"),
        "help": python(warm, "-m", "tercet", "--help"),
        "warm": python(warm, *verify),
        "act": python(warm, "-c", FIRST_ACT),
        "cold": python(cold, *verify),
    }
    took = {name: median for name, (median, _) in interleaved(commands, ROUNDS, warming=1).items()}
    yield Row("`tercet --help`", took["help"], NUMPY, took[NUMPY], 2)
    yield Row("a first verdict from `tercet verify`, with a warm cache", took["warm"], NUMPY, took[NUMPY], 6)
    yield Row("the first ever, which compiles the kernels", took["cold"], NUMPY, took[NUMPY], 30)
    yield Row("a first `act` that reads a number, with a warm cache", took["act"], NUMPY, took[NUMPY])
