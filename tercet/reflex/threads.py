"""Real time, and the threads that take slow work off the tick."""

import queue
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from tercet.core.images import Image
from tercet.core.ports import Job
from tercet.core.workers import NO, Question, job_key

T = TypeVar("T")


class RealClock:
    def now(self) -> float:
        return time.perf_counter()

    def sleep_until(self, time_: float, /) -> None:
        time.sleep(max(0.0, time_ - self.now()))


class ThreadWorkers:
    """One thread for each lane, started when the lane is first used."""

    def __init__(self) -> None:
        self._lanes: dict[str, tuple[threading.Thread, queue.SimpleQueue[Any]]] = {}
        self._finished: queue.SimpleQueue[tuple[Job[Any], str, Any, Exception | None]] = queue.SimpleQueue()
        self._awaited: set[Job[Any]] = set()
        self._closed = False

    def start(self, work: Callable[[], T], lane: str = "read", pixels: Image | None = None) -> Job[T]:
        if lane not in self._lanes:
            waiting: queue.SimpleQueue[Any] = queue.SimpleQueue()
            thread = threading.Thread(
                target=self._serve, args=[lane, waiting], name=f"tercet-{lane}", daemon=True
            )
            self._lanes[lane] = thread, waiting
            thread.start()
        job: Job[T] = Job()
        self._awaited.add(job)
        self._lanes[lane][1].put((job, work, pixels))
        return job

    @property
    def has_finished(self) -> bool:
        """Whether `collect` would find a result."""
        return not self._finished.empty()

    def collect(self) -> Sequence[str]:
        keys = []
        while not self._finished.empty():
            job, key, result, error = self._finished.get()
            job.result, job.error, job.done = result, error, True
            if job in self._awaited:
                self._awaited.remove(job)
                keys.append(key)
        return keys

    def forget(self) -> None:
        self._awaited.clear()

    def close(self) -> None:
        """Waits for the work in hand: a thread still inside a native library would crash Python's exit."""
        self._closed = True
        for thread, waiting in self._lanes.values():
            waiting.put(None)
            thread.join()
        self._lanes.clear()

    def _serve(self, lane: str, waiting: queue.SimpleQueue[Any]) -> None:
        while (item := waiting.get()) is not None and not self._closed:
            job, work, pixels = item
            key = job_key(lane, pixels, work)
            try:
                result = work()
                self._finished.put(
                    (job, key + NO * (isinstance(work, Question) and not result), result, None)
                )
            except Exception as error:
                self._finished.put((job, key, None, error))
