"""The jobs, one to a file. Each uses only Tercet's public API, with no coordinate or rectangle.

A file has `job(runtime)`, whose runtime raises at the first verdict that is not confirmed; `PROGRAM`, a name
in `programs.PROGRAMS`; and `CHANGES`, the keys of the stored state that must change, with their new values.
A job that reads values returns them in the order of reading, and its `READINGS` are the true ones.
"""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass

import tercet
from benchmarks.jobs.programs import PROGRAMS
from benchmarks.jobs.programs.program import Program, State


@dataclass(frozen=True, slots=True)
class Job:
    name: str
    program: Program
    script: Callable[[tercet.Runtime], tuple[object, ...] | None]
    changes: State
    readings: tuple[object, ...]


def _load(name: str) -> Job:
    module = importlib.import_module(f"{__name__}.{name}")
    return Job(name, PROGRAMS[module.PROGRAM], module.job, module.CHANGES, getattr(module, "READINGS", ()))


JOBS = {module.name: _load(module.name) for module in pkgutil.iter_modules(__path__)}
