"""Reads the frames that a verdict's changes will need, while the runtime waits for the scene to settle.

It only fills the caches of the reader of changes, which no decision uses. So a replay is the same without it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tercet.api import Runtime
from tercet.verification.changes import read_in_stages
from tercet.verification.verifier import Verifier

REST = 0.05  # seconds for which a frame must have stood; the next step of a transition comes sooner


@contextmanager
def reading_ahead(runtime: Runtime) -> Iterator[None]:
    over = threading.Event()
    if runtime._loop.ticks_by_itself:  # else the time of a verdict is the time that it takes to compute
        # It is no daemon, since a thread that is still inside a native library would crash Python's exit.
        verifier = runtime._engine.context.verifier
        threading.Thread(target=_follow, args=[verifier, over], name="tercet-read-ahead").start()
    try:
        yield
    finally:
        over.set()


def _follow(verifier: Verifier, over: threading.Event) -> None:
    done = None
    while True:
        frame = verifier.pipeline.view.frame
        if over.wait(REST):
            return
        if frame is None or frame is done or frame is not verifier.pipeline.view.frame:
            continue
        judged = [watch.before.frame for watch in verifier.watches[-1:] if watch.verdict is None]
        for _ in read_in_stages(next(iter(judged), None), frame, verifier.pipeline.view.layout):
            if over.is_set() or frame is not verifier.pipeline.view.frame:
                break
        done = frame
