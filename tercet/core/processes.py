"""Starts one of Tercet's modules as a process of its own."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any


def start_python(module: str, *arguments: str, shared: Sequence[int] = ()) -> "subprocess.Popen[bytes]":
    """Runs a module with pipes on its input and output. Ctrl-C and a closed terminal do not reach it."""
    if getattr(sys, "frozen", False):  # sys.executable would start the whole program again
        raise OSError("a frozen program has no Python to run it in")
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    path = [*filter(None, sys.path), str(Path(__file__).parents[2])]
    return subprocess.Popen(
        [sys.executable, "-S", "-P", "-m", module, *arguments],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(path)},
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        pass_fds=shared,
        **apart,
    )
