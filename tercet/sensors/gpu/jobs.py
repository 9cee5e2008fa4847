"""Cuts sensors into jobs, one for each workgroup, and finds the jobs whose pixels have changed."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tercet.core.frame import TILE
from tercet.core.kernels import Array, kernel
from tercet.sensors.kernels import COLUMNS, HEIGHT, STAMPS, WIDTH, X, Y

JOB_WORDS = COLUMNS + 1  # a sensor's row, and the way that a bar fills, or -1
VERSION, TOTAL = range(2)  # the columns of a part, as `update_totals` keeps them


def jobs_of(table: NDArray[np.int32], toward: int) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The jobs, none under a pixel, and each sensor's first.

    A bar is one job. Any other sensor is cut at the rows of tiles, so that its jobs are the CPU's parts.
    """
    jobs: list[list[int]] = []
    starts = []
    for x, top, width, height, *rest in table.tolist():
        bottom = top + max(height, 1)
        cuts = [top, *range(top - top % TILE + TILE, bottom if toward < 0 else 0, TILE), bottom]
        starts.append(len(jobs))
        jobs += [[x, y, max(width, 1), end - y, *rest, toward] for y, end in pairwise(cuts)]
    return np.array(jobs, np.int32), np.array(starts, np.int64)


@kernel(STAMPS, Array(np.int32, 2), Array(np.int64, 2), Array(np.int64, 2, True), Array(np.bool_, 1, True))
def find_stale(stamps: Any, jobs: Any, parts: Any, stale: Any, bands: Any) -> int:
    """Lists the number and the new version of each job to be done again, and marks the rows of tiles that
    they read. Gives how many jobs those are."""
    count = 0
    for job in range(len(jobs)):
        x, y, width, height = jobs[job, X], jobs[job, Y], jobs[job, WIDTH], jobs[job, HEIGHT]
        top, bottom, version = y // TILE, (y + height + TILE - 1) // TILE, 0
        for band in range(top, bottom):
            for column in range(x // TILE, (x + width + TILE - 1) // TILE):
                version = max(version, stamps[band, column])
        if version != parts[job, VERSION]:
            stale[0, count], stale[1, count] = job, version
            count += 1
            for band in range(top, bottom):
                bands[band] = True
    return count


def keep_results(stale: NDArray[np.int64], halves: NDArray[np.uint32], parts: NDArray[np.int64]) -> None:
    """The shader gives each total in two halves, of which the second counts 65,536 times."""
    jobs, versions = stale[:, : len(halves) // 2]
    parts[jobs, VERSION] = versions
    parts[jobs, TOTAL] = halves[::2] + (halves[1::2].astype(np.int64) << 16)
