"""Runs the suite on each machine. A file in `machines/` adds its own by `MACHINES`, from name to class.

A machine is made from pytest's `request` and an `ExitStack`, and shows a program that has the focus. It has:

- `live`, whether it runs real programs, and `lacks`, those of `ABILITIES` that it has not;
- `ports`; `size`, of the frame; and `target`, a point of the frame at which the program counts clicks;
- `until(condition)`, `typed()`, `clicks()`, and `change()`, which makes the picture differ;
- with windows: `title`, `dialog` (another title), `open_dialog()` and `close_dialog()`.
"""

import importlib
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

ABILITIES = {
    "windows",  # `ports.windows` is not None; a machine that lacks this lacks the next two as well
    "pointer",  # it tells where the pointer is
    "echo",  # it tells which keys and buttons were pressed
    "mouse",  # its program takes clicks
    "unicode",  # its program takes characters that the keyboard has not
}
collect_ignore = [] if sys.platform == "win32" else ["windows"]  # scripts/test-wine runs these

MACHINES = {
    name: machine
    for path in sorted((Path(__file__).parent / "machines").glob("*.py"))
    for name, machine in importlib.import_module(f"tests.conformance.machines.{path.stem}").MACHINES.items()
}


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*abilities): runs only on the machines that have these")


def pytest_generate_tests(metafunc):
    if "machine" in metafunc.fixturenames:
        needed = {each for mark in metafunc.definition.iter_markers("needs") for each in mark.args}
        assert needed <= ABILITIES and all(set(each.lacks) <= ABILITIES for each in MACHINES.values())
        able = [
            pytest.param(name, marks=[pytest.mark.live] * machine.live)
            for name, machine in MACHINES.items()
            if needed.isdisjoint(machine.lacks)
        ]
        metafunc.parametrize("machine", able, indirect=True)


@pytest.fixture
def machine(request):
    with ExitStack() as stack:
        yield MACHINES[request.param](request, stack)
