"""A kernel is compiled once for a machine, and is compiled again whenever that could give other code."""

import os
import subprocess
import sys

import numpy as np
import pytest

from tercet.core.kernels.kernel import COMPILING
from tercet.sensors import kernels

SCRIPT = """
import sys
import numpy as np
from tercet.core.kernels import Array, at, kernel

WEIGHT = int(sys.argv[1])

def weighed(number):
    return WEIGHT * max(number, 2)

@kernel(Array(np.int32, 2), int)
def row_sum(table, row):
    total = 0
    for column in range(table.shape[1]):
        total += weighed(at(table, row)[column])
    return total

print(row_sum(np.arange(6, dtype=np.int32).reshape(3, 2).T, 1), "numba" in sys.modules)
"""


def run(cache, weight):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    ran = subprocess.run(
        [sys.executable, "-c", SCRIPT, str(weight)],
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    return ran.stdout.strip(), ran.stderr.strip()


def test_the_second_process_needs_no_compiler_unless_the_code_is_stale_or_damaged(tmp_path):
    assert run(tmp_path, 1) == ("10 True", COMPILING)
    assert run(tmp_path, 1) == ("10 False", "")
    (stored,) = tmp_path.iterdir()
    stored.write_bytes(stored.read_bytes()[:-9])
    assert run(tmp_path, 1) == ("10 True", COMPILING)
    assert run(tmp_path, 3) == ("30 True", COMPILING)


def test_it_works_without_a_folder_to_write_to(tmp_path):
    (tmp_path / "file").touch()
    assert run(tmp_path / "file" / "cache", 1) == ("10 True", COMPILING)


@pytest.mark.parametrize(
    "mask",
    [
        np.empty((2, 2), np.int64),
        np.empty(4, np.uint8),
        np.empty((2, 4), np.uint8)[:, ::2],
        np.frombuffer(bytes(4), np.uint8).reshape(2, 2),
    ],
    ids=["type", "axes", "strided", "read-only"],
)
def test_an_array_that_does_not_fit_is_refused(mask):
    with pytest.raises(TypeError, match="argument 2 of mark_passing"):
        kernels.mark_passing(np.zeros((2, 2), np.uint32), np.zeros(kernels.COLUMNS, np.int32), mask)
