"""A tick on the GPU: an upload of the rows that changed, one submission, and one small read-back."""

import threading
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tercet.core.frame import TILE
from tercet.core.images import Image, pixels_of
from tercet.sensors import kernels
from tercet.sensors.gpu.adapter import Adapter
from tercet.sensors.gpu.costs import Costs
from tercet.sensors.gpu.jobs import JOB_WORDS, TOTAL, find_stale, jobs_of, keep_results
from tercet.sensors.gpu.scan import Scanner

MOST_JOBS = 1 << 17  # 10,000 sensors, each 400 pixels high; past it, those no longer in use are dropped
SCRATCH_WORDS = 1 << 20
# A software driver ends a thread's loops after 65,535 rounds, so a larger bar is left to the CPU.
LONGEST_BAR, LARGEST_BAR = 8192, 1 << 20


@dataclass(frozen=True, slots=True)
class Gpu:
    """An adapter that is given all the work, or with `costs` only the work that it does sooner."""

    adapter: Adapter
    costs: Costs | None = None


@dataclass(frozen=True, slots=True, eq=False)
class _Batch:
    """The jobs of some sensors that are asked for together."""

    source: NDArray[np.int32]  # kept, so that no other table gets its id
    table: NDArray[np.int32]  # the same, with each sensor's first job as its first part
    jobs: slice
    starts: NDArray[np.int64]  # of each sensor's jobs, within `jobs`


class Counts:
    """One picture, which is uploaded and counted when first asked about. It is a frame's `Accelerated`."""

    def __init__(self, source: "GpuPass", image: Image, stamps: NDArray[np.int64], stamp: int) -> None:
        self.correlate = source.scanner.correlate
        self.image, self.stamps, self.stamp = image, stamps, stamp
        self.known: dict[_Batch, NDArray[np.int64]] = {}
        self._source = source

    def totals(self, table: NDArray[np.int32], toward: int = -1) -> NDArray[np.int64] | None:
        return self._source.totals(self, table, toward)


class GpuPass:
    """Holds one picture and every sensor that has been asked for, in buffers that it reuses.

    Each job's result is kept with the version of its tiles, so either device goes on from the other's work.
    """

    def __init__(self, gpu: Gpu) -> None:
        self._adapter, self._costs = gpu.adapter, gpu.costs
        self.scanner = Scanner(gpu.adapter, gpu.costs)
        self._lock = threading.Lock()
        self._shape: tuple[int, ...] = ()
        self._shader: Any = None
        self._batches: dict[Hashable, _Batch] = {}
        self._used = self._sent = 0  # jobs, and how many of them the GPU has
        self._serial = self._scratch = 0
        self._counted: int | None = None  # the stamp of the picture that all results are of
        self._jobs = np.empty((MOST_JOBS, JOB_WORDS), np.int32)
        self._parts, self._stale = np.empty((MOST_JOBS, 2), np.int64), np.empty((2, MOST_JOBS), np.int64)

    def counts(self, image: Image, stamps: NDArray[np.int64], stamp: int) -> Counts | None:
        """For the next frame of one change map; None if the GPU is lost."""
        with self._lock:
            if image.shape != self._shape:
                self._shape, self._shader = image.shape, None
                self._uploaded = np.zeros(len(stamps), np.int64)  # the version of each row of tiles
                self._forget()
        return None if self._adapter.lost else Counts(self, image, stamps, stamp)

    def totals(self, picture: Counts, table: NDArray[np.int32], toward: int) -> NDArray[np.int64] | None:
        with self._lock:
            if picture.image.shape != self._shape:
                return None
            # A bank keeps its table, which may be too long to hash on every tick. A bar makes a new one.
            key = id(table) if toward < 0 else (table.tobytes(), toward)
            batch = self._batches.get(key) or self._take_on(key, table, toward)
            if batch is None:
                return None
            if batch not in picture.known:
                if self._counted == picture.stamp or self._count(picture):
                    totals = np.add.reduceat(self._parts[batch.jobs, TOTAL], batch.starts)
                elif toward < 0:
                    totals, pixels = np.empty(len(table), np.int64), pixels_of(picture.image)
                    kernels.update_totals(pixels, picture.stamps, batch.table, self._parts, totals)
                else:
                    return None
                picture.known[batch] = totals
            return picture.known[batch]

    def _take_on(self, key: Hashable, table: NDArray[np.int32], toward: int) -> _Batch | None:
        """Counts more sensors from now on, unless they are better left to the CPU."""
        width, height = table[0, kernels.WIDTH].item(), table[0, kernels.HEIGHT].item()
        if toward >= 0 and (self._costs or max(width, height) > LONGEST_BAR or width * height > LARGEST_BAR):
            return None
        widths, heights = table[:, kernels.WIDTH], table[:, kernels.HEIGHT].astype(np.int64)
        if self._costs and not self._costs.favour_gpu(int(widths @ heights), 0):
            return None
        if (heights // TILE + 2).sum() > MOST_JOBS:
            return None
        jobs, starts = jobs_of(table, toward)
        scratch = width + height if toward >= 0 else 0
        if self._used + len(jobs) > MOST_JOBS or self._scratch + scratch > SCRATCH_WORDS:
            self._forget()
        jobs[:, kernels.FIRST_PART] = self._scratch
        batch = _Batch(table, table.copy(), slice(self._used, self._used + len(jobs)), starts)
        batch.table[:, kernels.FIRST_PART] = self._used + starts
        self._batches[key], self._jobs[batch.jobs], self._parts[batch.jobs] = batch, jobs, 0
        self._used, self._scratch, self._counted = batch.jobs.stop, self._scratch + scratch, None
        return batch

    def _forget(self) -> None:
        self._batches, self._counted = {}, None
        self._used = self._sent = self._scratch = 0

    def _count(self, picture: Counts) -> bool:
        """Brings every job up to date. False if the CPU would be sooner, or the GPU is lost."""
        self._counted, bands = None, np.zeros(len(picture.stamps), np.bool_)
        count = find_stale(picture.stamps, self._jobs[: self._used], self._parts, self._stale, bands)
        if count:
            versions = picture.stamps.max(axis=1)
            bands &= versions != self._uploaded
            uploaded = int(np.count_nonzero(bands)) * TILE * self._shape[1]
            if self._costs and not self._costs.favour_gpu(self._stale_pixels(count), uploaded):
                return False
            if not self._adapter.attempt(lambda: self._run(picture.image, bands, count)):
                return False
            self._uploaded[bands] = versions[bands]
        self._counted = picture.stamp
        return True

    def _stale_pixels(self, count: int) -> int:
        jobs = self._jobs[self._stale[0, :count]]
        return int(jobs[:, kernels.WIDTH].astype(np.int64) @ jobs[:, kernels.HEIGHT])

    def _run(self, image: Image, bands: NDArray[np.bool_], count: int) -> bool:
        adapter, shader = self._adapter, self._shader or self._allocate(image)
        edges = np.flatnonzero(np.diff(bands, prepend=False, append=False)) * TILE
        for top, bottom in edges.reshape(-1, 2).tolist():
            adapter.write(self._picture, image[top:bottom], 4 * top * image.shape[1])
        if self._sent < self._used:
            adapter.write(self._table, self._jobs[self._sent : self._used], 4 * JOB_WORDS * self._sent)
            self._sent = self._used
        self._serial = self._serial % (1 << 30) + 1
        tick = np.empty(3 + count, np.uint32)
        tick[:3], tick[3:] = (image.shape[1], self._serial, count), self._stale[0, :count]
        adapter.write(self._tick, tick)
        words = np.empty(1 + 2 * count, np.uint32)
        adapter.run(shader, count, self._results, self._mapped, words)
        if words[0] != self._serial:
            raise RuntimeError("it gave the results of an earlier picture")
        keep_results(self._stale, words[1:], self._parts)
        return True

    def _allocate(self, image: Image) -> Any:
        adapter, size = self._adapter, 4 * (1 + 2 * MOST_JOBS)
        sizes = 4 * (3 + MOST_JOBS), image.nbytes, self._jobs.nbytes, size, 4 * SCRATCH_WORDS
        buffers = [adapter.buffer(each) for each in sizes]
        self._tick, self._picture, self._table, self._results, _ = buffers
        self._mapped, self._shader = adapter.mappable(size), adapter.bind("counts", *buffers)
        return self._shader
