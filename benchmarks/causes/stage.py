"""Sets a program's state for a case, and makes the troubles that are not the script's fault."""

import contextlib
import os
import re
import shlex
import signal
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import tercet
from benchmarks.accuracy.desk import wait_for
from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs import database
from benchmarks.jobs.programs.program import Program
from tercet.core.actions import Action

MOST_DIALOGS = 4  # on top of each other
BETWEEN = 0.15  # seconds after each input of a script
STILL = 0.4  # seconds without drawing after which a script's effect has come
CLOCK = 400  # pixels; a change of fewer is a caret or a clock
POP_UP = """
import sys, tkinter
root = tkinter.Tk(className="Reminder")
root.geometry(sys.argv[1])
tkinter.Label(root, text="Stand-up in 5 minutes").pack(expand=True)
root.wait_visibility()
root.focus_force()
if len(sys.argv) > 2:
    root.grab_set_global()
root.mainloop()
"""


class Stage:
    def __init__(self, desktop: Desktop, program: Program) -> None:
        self.desktop = desktop
        self.processes: list[subprocess.Popen[bytes]] = []  # the last has the window; any other serves it
        start = desktop.start

        def start_and_keep(*command: object, **options: Any) -> subprocess.Popen[bytes]:
            self.processes.append(start(*command, **options))
            return self.processes[-1]

        desktop.start = start_and_keep
        program.open(desktop)
        desktop.start = start
        self.window = desktop.run("xdotool", "getactivewindow")
        geometry = desktop.run("xwininfo", "-id", self.window)
        self.origin = [int(each) for each in re.findall(r"Absolute upper-left .: +(-?\d+)", geometry)]

    def picture(self) -> np.ndarray:
        (x, y), (width, height) = self.origin, self.desktop.look.size
        return self.desktop.screenshot()[y : y + height, x : x + width]

    def play(self, runtime: tercet.Runtime, script: str) -> None:
        """Each word is a key; `X,Y` for a click, or with `right:`, `wheel:` or `over:` before it;
        `type:TEXT`; `close` for the program's dialogs; `title:PART` to wait for a page;
        or `~` to wait until the screen is still.
        """
        for word in shlex.split(script):
            if word == "~":
                time.sleep(STILL)
                self._wait_until_still()
            elif word.startswith("title:"):
                self._wait_for_title(word.removeprefix("title:"))
            elif word == "close":
                self._close_dialogs()
            else:
                runtime.send(_action(word))
                time.sleep(BETWEEN)
        if script and not script.rstrip().endswith("~"):
            self._wait_until_still()

    def _wait_for_title(self, part: str) -> None:
        wait_for(
            lambda: part in self.desktop.run("xdotool", "getwindowname", self.window),
            f"the page {part!r}",
            30,
        )

    def _close_dialogs(self) -> None:
        for _ in range(MOST_DIALOGS):
            stack = re.findall(r"0x\w+", self.desktop.run("xprop", "-root", "_NET_CLIENT_LIST_STACKING"))
            others = [each for each in stack if int(each, 16) != int(self.window)]
            if not others:
                return
            self.desktop.run(
                "xdotool", "windowactivate", others[-1], "sleep", 0.2, "key", "Escape", check=False
            )
            time.sleep(STILL)

    def _wait_until_still(self) -> None:
        last = self.picture()
        for _ in range(20):
            time.sleep(STILL)
            last, earlier = self.picture(), last
            if np.count_nonzero(last[..., 1] != earlier[..., 1]) < CLOCK:
                return


def _action(word: str) -> Action:
    verb, _, rest = word.partition(":") if ":" in word else ("", "", word)
    if verb == "type":
        return tercet.type(rest)
    if "," not in rest:
        return tercet.press(rest)
    point = tuple(map(int, rest.split(",")))
    if verb == "wheel":
        return tercet.scroll(up=12, over=point)
    return {"": tercet.click, "right": tercet.right_click, "over": tercet.move}[verb](point)


@contextlib.contextmanager
def _pop_up(stage: Stage, geometry: str, *grab: str) -> Iterator[None]:
    desktop = stage.desktop
    process = desktop.start("/usr/bin/python3", "-c", POP_UP, geometry, *grab)
    search = ("xdotool", "search", "--onlyvisible", "--class", "Reminder")
    wait_for(lambda: desktop.run(*search, check=False), "the pop-up", 30)
    time.sleep(2 * STILL)
    yield
    process.kill()
    process.wait()
    desktop.run("xdotool", "windowactivate", stage.window, "sleep", STILL)


def covered(x: int, y: int):
    """Another program's window has come up over this point."""
    return lambda stage: _pop_up(stage, f"180x60+{stage.origin[0] + x - 40}+{stage.origin[1] + y - 50}")


def focus_taken(stage: Stage):
    """Another program's window has come up beside ours, and has the focus."""
    return _pop_up(stage, "180x24+0+0")


def pointer_held(stage: Stage):
    """The same, and it holds the pointer, as a prompt for a password does."""
    return _pop_up(stage, "180x24+0+0", "grab")


@contextlib.contextmanager
def _stopped(process: subprocess.Popen[bytes]) -> Iterator[None]:
    os.killpg(process.pid, signal.SIGSTOP)
    yield
    os.killpg(process.pid, signal.SIGCONT)
    time.sleep(2 * STILL)  # It now takes the input that has waited.


def hung(stage: Stage):
    return _stopped(stage.processes[-1])


def server_hung(stage: Stage):
    return _stopped(stage.processes[-2])


def server_gone(stage: Stage):
    """It does not come back, so this is for a story's last case."""
    os.killpg(stage.processes[-2].pid, signal.SIGKILL)
    return contextlib.nullcontext()


@contextlib.contextmanager
def table_gone(stage: Stage) -> Iterator[None]:
    """As in the middle of a migration."""
    with contextlib.closing(sqlite3.connect(stage.desktop.home / database.FILE)) as store:
        store.execute("alter table orders rename to migrating")
        yield
        store.execute("alter table migrating rename to orders")


def folder_gone(name: str):
    """As when a network drive has dropped."""

    @contextlib.contextmanager
    def trouble(stage: Stage) -> Iterator[None]:
        folder = stage.desktop.home / name
        away = folder.rename(folder.with_name("away"))
        yield
        away.rename(folder)

    return trouble
