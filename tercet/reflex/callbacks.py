"""Tracks which of its user's code a runtime is running on each thread.

That code may call the runtime back. The runtime must then not wait for anything that waits for that code.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, TypeVar

from tercet.core.commands import Consult, Reply

T = TypeVar("T")

# A port runs inside the tick. A step waits for a recovery callback, and a caller waits for the listener.
Role = Literal["port", "recovery", "listener"]

log = logging.getLogger("tercet")


class _Running(threading.local):
    stack: tuple[tuple[object, Role], ...] = ()


_running = _Running()


def role(loop: object) -> Role | None:
    """The role of this thread's code for that loop, or None if the loop did not call it."""
    return next((each for owner, each in reversed(_running.stack) if owner is loop), None)


@contextmanager
def running(loop: object, as_role: Role) -> Iterator[None]:
    before = _running.stack
    _running.stack = (*before, (loop, as_role))
    try:
        yield
    finally:
        _running.stack = before


def with_roles(work: Callable[[], T]) -> Callable[[], T]:
    """Wraps work that this thread will wait for, so that it keeps this thread's roles on another one."""
    stack = _running.stack

    def run() -> T:
        before, _running.stack = _running.stack, stack
        try:
            return work()
        finally:
            _running.stack = before

    return run


def consult(loop: object, command: Consult) -> Reply:
    """Runs a recovery callback. An exception is a reply, but an exit such as `SystemExit` is raised."""
    with running(loop, "recovery"):
        try:
            return Reply(command.run())
        except Exception as error:
            if command.subject == "notify":  # the run has ended, so its account cannot tell of this
                log.warning("on_hand_off raised %s", type(error).__name__)
            return Reply(error=f"{type(error).__name__}: {error}")
