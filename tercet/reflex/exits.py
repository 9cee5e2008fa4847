"""Signals and exits. Every open runtime is closed, and so releases its keys, on any exit that Python sees."""

import atexit
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

# Left to their default, these end the process without running any Python.
_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_open: list[Callable[[], None]] = []


def on_exit(close: Callable[[], None]) -> None:
    _open.append(close)
    _swap_handlers(signal.SIG_DFL, _leave)


def forget(close: Callable[[], None]) -> None:
    if close in _open:
        _open.remove(close)
    if not _open:
        _swap_handlers(_leave, signal.SIG_DFL)


@contextmanager
def ctrl_c_deferred() -> Iterator[list[FrameType | None]]:
    """Holds Ctrl-C back until the block ends, since it would leave a tick half done.

    The list is not empty once Ctrl-C has been pressed. A second press is handled at once, in case the block
    hangs.
    """
    pressed: list[FrameType | None] = []
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield pressed
        return

    def defer(number: int, frame: FrameType | None) -> None:
        if pressed:
            pressed.clear()
            handler(number, frame)
        else:
            pressed.append(frame)

    signal.signal(signal.SIGINT, defer)
    try:
        yield pressed
    finally:
        if signal.getsignal(signal.SIGINT) is defer:
            signal.signal(signal.SIGINT, handler)
        if pressed:
            handler(signal.SIGINT, pressed.pop())


def _swap_handlers(old: object, new: Callable[[int, FrameType | None], None] | signal.Handlers) -> None:
    if threading.current_thread() is threading.main_thread():
        for number in _SIGNALS:
            if signal.getsignal(number) == old:  # a program's own handler stays
                signal.signal(number, new)


def _leave(number: int, frame: FrameType | None) -> None:
    raise SystemExit(128 + number)


@atexit.register
def _close_all() -> None:
    with ExitStack() as stack:  # one that raises must not keep the others open
        for close in _open:
            stack.callback(close)


def _forget_all() -> None:
    _open.clear()
    _swap_handlers(_leave, signal.SIG_DFL)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_all)
