"""Spreads a pure function over many items: in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from tercet.core.errors import TercetError, missing_extra

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 10
WINDOWS_PROCESSES = 61  # the most that ProcessPoolExecutor takes there
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def parallel_map(
    work: Callable[[T], R], items: Sequence[T], *, jobs: int | None = None, scheduler: str | None = None
) -> Generator[tuple[int, R], None, None]:
    """Each item's index and result, in the order in which they finish. `work` must be importable.

    `jobs` counts processes, by default one for each core. `scheduler` is a Dask scheduler's address.
    """
    if jobs is not None and jobs < 1:
        raise TercetError(f"jobs is a number of processes from 1 up, not {jobs}")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    processes = min(jobs or cores, len(items))
    if sys.platform == "win32":
        processes = min(processes, WINDOWS_PROCESSES)
    if scheduler is not None:
        yield from _on_cluster(work, items, scheduler)
    elif processes > 1:
        yield from _on_cores(work, items, processes)
    else:
        yield from enumerate(map(work, items))


def _on_cores(work: Callable[[T], R], items: Sequence[T], jobs: int) -> Generator[tuple[int, R], None, None]:
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _begin_worker)
    try:
        indices = {pool.submit(work, item): index for index, item in enumerate(items)}
        for future in as_completed(indices):
            yield indices[future], future.result()
    except BrokenProcessPool:
        raise TercetError("a worker process died, perhaps for want of memory; try fewer jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _begin_worker() -> None:
    """Ctrl-C is the parent's to handle, and a parent that is killed takes its workers with it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(dict.fromkeys(_ONE_THREAD, "1"))
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)


def _on_cluster(
    work: Callable[[T], R], items: Sequence[T], address: str
) -> Generator[tuple[int, R], None, None]:
    try:
        import distributed
    except ImportError:
        raise missing_extra("Dask", "dask") from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TercetError(f"no Dask scheduler answers at {address!r}: {error}") from None
    with client:
        # Not pure, or a cluster would answer from an earlier result, made by other code.
        futures = client.map(work, list(items), pure=False)
        indices = {future.key: index for index, future in enumerate(futures)}
        try:
            for future in distributed.as_completed(futures, loop=client.loop):
                yield indices[future.key], future.result()
        except (distributed.KilledWorker, distributed.client.FutureCancelledError, OSError) as error:
            raise TercetError(f"the cluster at {address!r} could not finish: {error}") from None
