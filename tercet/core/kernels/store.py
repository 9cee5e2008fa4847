"""Keeps each kernel's machine code in a file, whose name depends on everything that the code does."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

DIGEST_BYTES = 32  # of the SHA-256 that starts a file; LLVM would end the process over a damaged one


def name_of(function: Callable[..., Any], *settings: object) -> str:
    described = repr([*_parts(function), settings, sys.version_info[:2]]).encode()
    return f"{function.__name__}-{hashlib.sha256(described + _toolchain()).hexdigest()[:24]}.kernel"


def read(name: str) -> bytes | None:
    for folder in _folders():
        with suppress(OSError):
            data = (folder / name).read_bytes()
            if hashlib.sha256(code := data[DIGEST_BYTES:]).digest() == data[:DIGEST_BYTES]:
                return code
    return None


def write(name: str, code: bytes) -> None:
    """Writes to the first folder that allows it. If none does, the next process compiles again."""
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            unfinished = folder / f"{name}.{os.getpid()}"
            unfinished.write_bytes(hashlib.sha256(code).digest() + code)
            unfinished.replace(folder / name)
            return


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
        return
    yield Path(__file__).with_name("__pycache__")
    with suppress(RuntimeError):  # there is no home folder
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tercet"


def _parts(function: Callable[..., Any]) -> Iterator[object]:
    """Its bytecode, and that of the functions that it calls, with the constants that they name."""
    code = function.__code__
    yield code.co_code, code.co_consts, code.co_names
    for value in map(function.__globals__.get, code.co_names):
        if isinstance(value, FunctionType):
            yield from _parts(value)
        elif isinstance(value, int | float | tuple | type) or hasattr(value, "dtype"):
            yield value


@cache
def _toolchain() -> bytes:
    return b"".join(Path(__file__).with_name(name).read_bytes() for name in ("compiler.py", "machine.py"))
