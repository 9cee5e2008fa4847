"""The pytest plugin. Each fixture gives a function that opens a runtime, which ends with the test."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any

import pytest

from tercet.testing.artifacts import Artifacts

if TYPE_CHECKING:
    from tercet.testing.runtimes import Runtimes

_ARTIFACTS = pytest.StashKey[Artifacts]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("tercet").addoption(
        "--tercet-failures",
        default="tercet-failures",
        metavar="DIR",
        help="where failed tests leave their recordings and frames (default: tercet-failures)",
    )


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, None]:
    home = item.config.rootpath / item.config.getoption("--tercet-failures")
    outer, artifacts = Artifacts.current, Artifacts(home, item.nodeid)
    Artifacts.current = item.stash[_ARTIFACTS] = artifacts
    yield
    Artifacts.current = outer
    artifacts.close()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report, artifacts = (yield).get_result(), item.stash.get(_ARTIFACTS, None)
    if report.failed and artifacts is not None:
        artifacts.failed = True
        if artifacts.exist:
            report.sections.append(("tercet", f"Recordings and frames are kept in {artifacts.folder()}"))


@pytest.fixture
def _tercet_runtimes(request: pytest.FixtureRequest) -> Iterator["Runtimes"]:
    from tercet.testing.runtimes import Runtimes

    with ExitStack() as stack:
        yield Runtimes(stack, request.node.stash[_ARTIFACTS], request.path.parent)


@pytest.fixture
def tercet_recording(_tercet_runtimes: "Runtimes") -> Callable[..., Any]:
    """`tercet_recording(path, sensors=None)`: a runtime whose screen is a recording."""
    return _tercet_runtimes.on_recording


@pytest.fixture
def tercet_world(_tercet_runtimes: "Runtimes") -> Callable[..., Any]:
    """`tercet_world(name="desk", seed=0, faults=())`: a runtime on an emulated program."""
    return _tercet_runtimes.on_world


@pytest.fixture
def tercet_attach(_tercet_runtimes: "Runtimes") -> Callable[..., Any]:
    """`tercet.attach`, with the recording kept if the test fails."""
    return _tercet_runtimes.attach


@pytest.fixture
def tercet_display(monkeypatch: pytest.MonkeyPatch) -> Iterator[str]:
    """The name of a private Xvfb display with Openbox. `DISPLAY` is set to it."""
    from tercet.desktop.xvfb import private_display

    with private_display() as name:
        monkeypatch.setenv("DISPLAY", name)
        monkeypatch.setenv("XDG_SESSION_TYPE", "x11")
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield name


@pytest.fixture
def tercet_desktop(tercet_display: str, request: pytest.FixtureRequest) -> Iterator[Callable[..., Any]]:
    """`tercet_desktop(window, sensors, launch=[...])`: a runtime on a program on a private display."""
    from tercet.testing.runtimes import Runtimes

    with ExitStack() as stack:  # its own, so that it ends before the display does
        runtimes = Runtimes(stack, request.node.stash[_ARTIFACTS], request.path.parent)
        yield partial(runtimes.on_display, tercet_display)


@pytest.fixture
def tercet_step(_tercet_runtimes: "Runtimes") -> Callable[..., Any]:
    """`tercet_step(plan, step, params=None)`: runs a plan as far as that step, and gives its verdict."""
    return _tercet_runtimes.step_of_plan
