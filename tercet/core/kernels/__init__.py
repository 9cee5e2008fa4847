"""Loops over pixels that run as machine code. numba compiles each one once for a machine, and later
processes load the result without importing numba, which would double the time to a first verdict."""

from tercet.core.kernels.kernel import Array, kernel, load_all
from tercet.core.kernels.primitives import at, bytes_at, prefetch

__all__ = ["Array", "at", "bytes_at", "kernel", "load_all", "prefetch"]
