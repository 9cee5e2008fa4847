"""A private desktop for a page, with the programs that it starts and a person to demonstrate a job."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.demonstrations.person import Person
from benchmarks.jobs.programs.sqlitebrowser import SETTINGS
from tests.programs import until, xdotool

IDLE = 0.5  # seconds without using the processor, after which a program has finished starting


class PageDesktop:
    def __init__(self, desktop):
        self._desktop, self.person = desktop, Person(desktop, "manual")
        desktop.environment |= {
            "GSETTINGS_BACKEND": "memory",
            "NO_AT_BRIDGE": "1",  # pixels alone, whether or not the extra `accessibility` is installed
            "PATH": f"{os.defpath}:/usr/games",
        }
        desktop.write(".config/sqlitebrowser/sqlitebrowser.conf", SETTINGS)  # it must not look for updates
        desktop.run("xdotool", "mousemove", 9, 9)  # in the middle it would raise tooltips

    def start(self, line):
        """Runs a command that a page ends with `&`, and waits until its window is ready."""
        process = self._desktop.start("bash", "-c", f"exec {line}", cwd=Path.cwd())
        until(lambda: xdotool("search", "--onlyvisible", "--pid", process.pid))
        until(lambda: _is_idle(process.pid))

    def demonstrate(self, job):
        """Calls `job(person)` once the next command says that it is recording, and then presses Pause."""

        def work():
            try:
                until(lambda: b"Recording" in os.pread(1, 1000, 0), 90)  # pytest captures into a file
                job(self.person)
            finally:
                xdotool("key", "Pause")

        return ThreadPoolExecutor(1).submit(work)


def _is_idle(pid):
    def state_and_times():
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return fields[0], fields[11:13]

    before = state_and_times()
    time.sleep(IDLE)
    return before == state_and_times() and before[0] == "S"
