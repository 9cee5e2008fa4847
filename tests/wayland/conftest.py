import pytest

from tests.wayland.compositors import WITH_MUTTER, Mutter, Sway

collect_ignore = [] if WITH_MUTTER else ["test_mutter.py"]

COMPOSITORS = {"sway": Sway, "mutter": Mutter, "portal": lambda: Mutter(portal=True)}


def running(compositor, monkeypatch):
    with compositor:
        compositor.enter(monkeypatch)
        yield compositor


@pytest.fixture(params=list(COMPOSITORS) if WITH_MUTTER else ["sway"])
def compositor(request, monkeypatch):
    yield from running(COMPOSITORS[request.param](), monkeypatch)


@pytest.fixture
def sway(monkeypatch):
    yield from running(Sway(), monkeypatch)


@pytest.fixture
def portal(monkeypatch):
    yield from running(Mutter(portal=True), monkeypatch)
