from contextlib import ExitStack

import pytest

from tercet.desktop import open_desktop
from tests.programs import Witness, until
from tests.vnc.qemu import GUEST
from tests.vnc.servers import Relay, tigervnc, use

collect_ignore = [] if GUEST else ["test_qemu.py"]  # scripts/test-qemu runs these


@pytest.fixture
def server(monkeypatch):
    with tigervnc() as started:
        yield use(started, monkeypatch)


@pytest.fixture
def relay(server):
    with Relay(server.port) as started:
        yield started


@pytest.fixture
def witness(server):
    with Witness() as program:
        until(program.has_focus)
        yield program


@pytest.fixture
def connect(server):
    with ExitStack() as stack:

        def connect(address=server.address):
            ports = open_desktop(display=address)
            stack.callback(ports.close)
            return ports

        yield connect
