"""Declares a kernel, loads its machine code when it is first needed, and calls it."""

import atexit
import ctypes
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from tercet.core.garbage import collection_paused
from tercet.core.kernels import store

COMPILING = "tercet: compiling its pixel loops for this processor, which takes a few seconds and is done once"

_SCALARS = {int: ctypes.c_int64, float: ctypes.c_double}
_declared: list["Kernel"] = []
_loading = threading.Lock()


class Array(NamedTuple):
    """The type of an argument that is a NumPy array. One that is `written` must be C-contiguous."""

    dtype: Any
    ndim: int
    written: bool = False


class Kernel:
    def __init__(self, function: Callable[..., Any], types: Sequence[Array | type], fastmath: bool) -> None:
        self._function, self._types, self._fastmath = function, types, fastmath
        self._arrays = [
            (position, np.dtype(each.dtype), each.ndim, each.written)
            for position, each in enumerate(types)
            if isinstance(each, Array)
        ]
        self._loaded: Callable[..., int] | None = None
        self.module = function.__module__
        _declared.append(self)

    def __call__(self, *arguments: Any) -> int:
        for position, dtype, ndim, written in self._arrays:
            flags = (array := arguments[position]).flags
            if array.dtype != dtype or array.ndim != ndim or (written and not flags.carray):
                wanted = self._types[position]
                raise TypeError(f"argument {position} of {self._function.__name__} must be an {wanted}")
            if not flags.c_contiguous:
                arguments = (*arguments[:position], array.copy(), *arguments[position + 1 :])
        return (self._loaded or self.load())(*arguments)

    def load(self) -> Callable[..., int]:
        from tercet.core.kernels import machine

        with _loading:
            if self._loaded is None:
                taken: Any = [
                    ctypes.py_object if isinstance(one, Array) else _SCALARS[one] for one in self._types
                ]
                address = machine.address_of(self.code(before_compiling=_begin_compiling))
                self._loaded = ctypes.CFUNCTYPE(ctypes.c_int64, *taken)(address)
            return self._loaded

    def code(self, before_compiling: Callable[[], None] = lambda: None) -> bytes:
        """Its object file, from the store if it is there."""
        from tercet.core.kernels import machine

        name = store.name_of(self._function, self._types, self._fastmath, machine.processor())
        code = store.read(name)
        if code is None:
            before_compiling()
            with collection_paused():
                from tercet.core.kernels.compiler import object_code

                code = object_code(self._function, self._types, self._fastmath)
            store.write(name, code)
        return code


def kernel(*types: Array | type, fastmath: bool = False) -> Callable[[Callable[..., Any]], Kernel]:
    """Makes a kernel of a function whose arguments have these types: `Array`, `int` or `float`.

    It may use numba's arithmetic, the `primitives`, and plain functions that keep to the same rules. It
    cannot allocate or raise, so its caller provides every array. It returns an integer or nothing, and
    runs without the interpreter's lock.
    """
    return lambda function: Kernel(function, types, fastmath)


def declared(module: str) -> list[Kernel]:
    return [each for each in _declared if each.module == module]


def load_all() -> None:
    """Loads the kernels of every module that is imported, so that no tick waits for one."""
    for each in _declared[::-1]:
        each.load()


@cache
def _begin_compiling() -> None:
    """Says why this start is slow, and shares the work with a second process for as long as this one lives.

    That one begins with the kernels that were declared first, which are the text reader's and needed last.
    """
    from tercet.core.processes import start_python

    if sys.stderr is not None:  # pythonw has none
        print(COMPILING, file=sys.stderr, flush=True)
    if (os.cpu_count() or 1) > 1:
        with suppress(OSError):
            helper = start_python(__package__, *dict.fromkeys(each.module for each in _declared))
            threading.Thread(target=helper.communicate, name="tercet-compiler", daemon=True).start()
            atexit.register(helper.kill)
