"""Enters orders into a real form at 30 Hz, recorded, while one trouble after another begins in mid-step."""

import os
import random
import select
import struct
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import count, cycle
from pathlib import Path

import tercet
from benchmarks.soak.gauges import Gauges, tercet_child_ids
from benchmarks.soak.scoring import replay_faults
from tercet.desktop.x11.connection import Connection
from tercet.desktop.xvfb import private_display
from tests.desktop.server import Server, connect
from tests.live import troubles
from tests.live.troubles import Form, order

CALM, TROUBLED = 25, 15  # seconds of each in turn
QUERY_RESOURCES, QUERY_CLIENT_IDS = 2, 4  # X-Resource's requests
ALL_CLIENTS, BY_PROCESS = 0, 2
JUMPS = cycle(["+2h", "-3d", "+400d"])


def restart_with_a_movable_clock() -> None:
    """libfaketime moves this process's wall clock, and leaves the machine's alone."""
    if "FAKETIME_TIMESTAMP_FILE" in os.environ:
        return
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    if library is None:
        raise SystemExit("this part of the soak needs libfaketime: apt install faketime")
    with tempfile.NamedTemporaryFile("w", prefix="tercet-clock-", delete=False) as file:
        file.write("+0")
    settings = {
        "TIMESTAMP_FILE": file.name,
        "CACHE_DURATION": "1",
        "DONT_FAKE_MONOTONIC": "1",
        "FORCE_MONOTONIC_FIX": "0",
    }
    environment = {f"FAKETIME_{name}": value for name, value in settings.items()}
    os.execve(sys.executable, sys.orig_argv, os.environ | environment | {"LD_PRELOAD": str(library)})


@contextmanager
def clock_jumped(form):
    before = time.time() - time.monotonic()
    Path(os.environ["FAKETIME_TIMESTAMP_FILE"]).write_text(next(JUMPS))
    yield
    assert abs(time.time() - time.monotonic() - before) > 3000, "the clock did not jump"


def x_resources() -> dict[str, int]:
    """Those of Tercet's own connections, by the X-Resource extension. The form keeps some after a resize."""
    ours = {os.getpid(), *map(int, tercet_child_ids())}
    with closing(Connection(os.environ["DISPLAY"])) as x:

        def ask(record: str, *request) -> list[tuple[int, ...]]:
            return list(struct.iter_unpack(record, x.call(x.extension("X-Resource").opcode, *request)[32:]))

        owners = ask("IIII", QUERY_CLIENT_IDS, "III", 1, ALL_CLIENTS, BY_PROCESS)
        clients = [client for client, _, _, process in owners if process in ours]
        counts = (number for client in clients for _, number in ask("II", QUERY_RESOURCES, "I", client))
        return {"X connections": len(clients), "X resources": sum(counts)}


class Clerk:
    """Enters orders, and compares each result with the form's log and the X server's keys."""

    def __init__(self, form: Form, runtime: tercet.Runtime, server: Server | None, codes: count) -> None:
        self.form, self.runtime, self._server, self._codes = form, runtime, server, codes
        self.endings: Counter[tuple[str, str]] = Counter()
        self.faults: list[str] = []

    def enter(self, during: str) -> None:
        code, before = str(next(self._codes)), len(self.form.orders)
        result = self.runtime.pursue(order(code, budget={"seconds": 10}))
        self.endings[during, result.status] += 1
        if isinstance(result, tercet.Done) and len(self.form.orders) == before:
            self.faults.append(f"{during}: order {code} was confirmed, and is not in the log")
        if self._server is not None:
            self.faults += [f"{during}: {key} was left down" for key in self._server.down()]

    def work_through(self, trouble, seconds: float) -> None:
        until = time.monotonic() + seconds
        with ThreadPoolExecutor(1) as pool, ExitStack() as lasting:
            first = pool.submit(self.enter, trouble.__name__)
            time.sleep(random.uniform(0, 0.8))
            lasting.enter_context(trouble(self.form))
            first.result()
            while time.monotonic() < until:
                self.enter(trouble.__name__)
                time.sleep(0.2)


def soak(folder: Path, minutes: float) -> list[str]:
    del os.environ["LD_PRELOAD"]  # the programs that it starts keep the true time
    os.environ["XAUTHORITY"] = os.devnull
    random.seed(0)
    time.sleep = lambda seconds: select.select([], [], [], seconds)  # libfaketime 0.9.10 breaks Python's own
    passing = cycle([troubles.minimised, troubles.resized, troubles.frozen, clock_jumped, troubles.busy])
    codes, gauges, clerks = count(1), Gauges(), []
    with private_display() as os.environ["DISPLAY"]:
        with Form(folder) as form, form.attach(record=folder) as runtime, connect() as server:
            clerks.append(clerk := Clerk(form, runtime, server, codes))
            began = time.monotonic()
            while time.monotonic() < began + 60 * minutes:
                until = time.monotonic() + CALM
                runtime.settle()
                while time.monotonic() < until:
                    clerk.enter("calm")
                gauges.sample(x_resources())
                clerk.work_through(next(passing), TROUBLED)
            clerk.work_through(troubles.closed, 0)
            pace, seconds = runtime.pace, time.monotonic() - began
        with Form(folder) as form, form.attach(record=folder) as runtime:
            clerks.append(Clerk(form, runtime, None, codes))
            clerks[-1].work_through(troubles.server_killed, 0)
    Path(os.environ["FAKETIME_TIMESTAMP_FILE"]).write_text("+0")
    print(f"troubles: {pace.ticks:,} ticks in {seconds / 60:.1f} minutes, of which {pace.overruns} ran over")
    for (during, status), number in sorted(sum((clerk.endings for clerk in clerks), Counter()).items()):
        print(f"  {during}: {number} {status}")
    faults = gauges.growth() + [fault for clerk in clerks for fault in clerk.faults]
    faults += [f"order {code} was entered twice" for code, times in Counter(form.orders).items() if times > 1]
    for path in tercet.find_recordings(folder):
        faults += replay_faults(path)
    return faults
