"""Foresees which device is through sooner with a piece of work."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Costs:
    """Seconds, as measured on this machine."""

    counted_pixel: float  # on the CPU
    uploaded_pixel: float  # with its counting on the GPU
    submission: float

    def favour_gpu(self, counted: int, uploaded: int) -> bool:
        return self.submission + uploaded * self.uploaded_pixel < counted * self.counted_pixel
