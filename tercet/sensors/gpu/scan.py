"""The scan of a template search. It runs off the tick, so it has its own upload and submission."""

import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tercet.sensors.gpu.adapter import Adapter
from tercet.sensors.gpu.costs import Costs

THREADS = 64
SAMPLES_BYTES = 4096  # room for 500 samples; a scan has 48
# One place costs the CPU as much as counting so many pixels, and the GPU as much as uploading so many,
# since its score also has to come back. The second is an estimate.
COUNTED, UPLOADED = 10, 3


class Scanner:
    def __init__(self, adapter: Adapter, costs: Costs | None = None) -> None:
        self._adapter, self._costs, self._room = adapter, costs, 0
        self._uploaded: weakref.ref[NDArray[np.float32]] | None = None

    def correlate(
        self,
        plane: NDArray[np.float32],
        ys: NDArray[np.int64],
        xs: NDArray[np.int64],
        weights: NDArray[np.float32],
        least_spread: float,
        scores: NDArray[np.float32],
    ) -> bool:
        """Fills `scores` as the kernel of this name does. False if that is left to the CPU.

        A plane must not change once it has been scanned, since the next scale uses the same upload.
        """
        if self._costs and not self._costs.favour_gpu(COUNTED * scores.size, UPLOADED * scores.size):
            return False
        scan = np.empty(5 + 2 * len(weights), np.uint32)
        scan[:4] = plane.shape[1], scores.shape[1], scores.size, len(weights)
        scan[5::2] = ys * plane.shape[1] + xs
        floats = scan.view(np.float32)
        floats[4], floats[6::2] = least_spread**2 * len(weights), weights
        return bool(self._adapter.attempt(lambda: self._run(scan, plane, scores)))

    def _run(self, scan: NDArray[Any], plane: NDArray[np.float32], scores: NDArray[np.float32]) -> bool:
        adapter = self._adapter
        if plane.nbytes > self._room:
            room = self._room = plane.nbytes
            self._scan, self._plane, self._scores = map(adapter.buffer, (SAMPLES_BYTES, room, room))
            self._mapped = adapter.mappable(room)
            self._shader = adapter.bind("scan", self._scan, self._plane, self._scores)
        adapter.write(self._scan, scan)
        if self._uploaded is None or self._uploaded() is not plane:
            adapter.write(self._plane, plane)
            self._uploaded = weakref.ref(plane)
        adapter.run(self._shader, -(-scores.size // THREADS), self._scores, self._mapped, scores)
        return True
