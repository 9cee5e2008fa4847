"""Keeps a forked child away from its parent's connections, files and helper processes.

A child shares all of these with its parent. If it closed one, the parent would lose it too.
"""

import ctypes
import os
import weakref
from contextlib import ExitStack
from typing import Any

from tercet.core.errors import TercetError

_owned: weakref.WeakSet[Any] = weakref.WeakSet()
_inherited: set[int] = set()  # by id, which stays valid because these objects are never freed


def own(thing: object) -> None:
    """Ties an object to this process. In a forked child it is `inherited`, and is never finalised."""
    _owned.add(thing)


def inherited(thing: object) -> bool:
    return id(thing) in _inherited


def require_own(thing: object) -> None:
    if inherited(thing):
        raise TercetError("this runtime belongs to the parent process; attach another after the fork")


class OwnedStack(ExitStack):
    """An `ExitStack` that does nothing when a forked child unwinds it. It suppresses no exception."""

    def __init__(self) -> None:
        super().__init__()
        own(self)

    def __exit__(self, *exception: Any) -> None:
        if not inherited(self):
            super().__exit__(*exception)


def _disown() -> None:
    for thing in list(_owned):
        _inherited.add(id(thing))
        # The extra reference outlasts the interpreter's shutdown. Without it, SQLite's destructor would roll
        # back a transaction that the parent is in the middle of.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(thing))
    _owned.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)
