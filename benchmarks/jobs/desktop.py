"""A private desktop for one run: an X server, a window manager, a session bus and an empty home folder."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mss
import numpy as np

import tercet
from benchmarks.accuracy.desk import wait_for
from benchmarks.jobs.looks import Look

CACHE = Path.home() / ".cache" / "tercet" / "jobs"
MARGIN = 60  # pixels of screen on each side of the main window, where menus and dialogs may overhang it
START_LIMIT = 90.0  # seconds that a program may take to start on a busy machine
STILL = 0.6  # seconds without drawing after which a program has finished starting
CARET = 200  # pixels; a change of fewer is a blinking caret


class Desktop:
    """Starts programs, which end with it. Launchers add their toolkit's variables to `environment`."""

    def __init__(self, look: Look, display: str, home: Path, stack: contextlib.ExitStack) -> None:
        self.look, self.display, self.home, self._stack = look, display, home, stack
        self.accessibility: subprocess.Popen[bytes] | None = None  # the launcher of that bus, if it runs
        self._sessions: set[str] = set()
        self.environment = {
            "DISPLAY": display,
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(home),
            "TMPDIR": str(home),
            "PATH": os.defpath,
            "LANG": "C.UTF-8",
        }

    def write(self, name: str, text: str) -> Path:
        """Writes a file in the home folder."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def run(self, *command: object, stdin: str = "", check: bool = True) -> str:
        """Runs a command to its end, and returns what it prints."""
        options = {"env": self.environment, "cwd": self.home, "timeout": START_LIMIT, "check": check}
        done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True, **options)
        return done.stdout.strip()

    def start(self, *command: object, **options: Any) -> subprocess.Popen[bytes]:
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        options = quiet | {"env": self.environment, "cwd": self.home, "start_new_session": True} | options
        process = self._stack.enter_context(subprocess.Popen(list(map(str, command)), **options))
        self._stack.callback(_kill_group, process)
        self._sessions.add(str(process.pid))
        return process

    def start_accessibility(self) -> None:
        self.environment |= {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1", "ACCESSIBILITY_ENABLED": "1"}
        self.accessibility = self.start("/usr/libexec/at-spi-bus-launcher", "--launch-immediately")
        wait_for(
            lambda: "unix:" in self.run("xprop", "-root", "AT_SPI_BUS"), "the accessibility bus", START_LIMIT
        )

    def screenshot(self) -> np.ndarray:
        with mss.MSS(display=self.display) as camera:
            return np.array(camera.grab(camera.monitors[0]))[..., :3]

    def place(self, title: str) -> None:
        """Waits for the window with this in its title, gives it the look's size, and lets it draw."""
        search = ("xdotool", "search", "--onlyvisible", "--name", title)
        window = wait_for(lambda: self.run(*search, check=False), f"a window {title!r}", START_LIMIT).split()[
            -1
        ]
        width, height = self.look.size

        def placed() -> bool:
            # A program may set its own size while it starts, so this can take a second try.
            self.run("xdotool", "windowsize", window, width, height, "windowmove", window, MARGIN, MARGIN)
            self.wait_until_drawn()
            return f"{width}x{height}" in self.run("xdotool", "getwindowgeometry", window)

        self.run("xdotool", "mousemove", 0, 0)
        wait_for(placed, f"{title!r} to take the size {width}x{height}", START_LIMIT)

    def _is_busy(self) -> bool:
        """Whether a program has work to do. On a busy machine it may draw nothing for a while as it loads."""
        return any(
            line.startswith("R")
            for line in self.run("ps", "-Lo", "state=", "-s", ",".join(self._sessions)).split()
        )

    def wait_until_drawn(self) -> None:
        last, since = self.screenshot(), time.monotonic()

        def drawn() -> bool:
            nonlocal last, since
            now = self.screenshot()
            inside = now[2 * MARGIN : -2 * MARGIN, 2 * MARGIN : -2 * MARGIN, 1]
            if inside.min() == inside.max() or np.count_nonzero(now[..., 1] != last[..., 1]) > CARET:
                last, since = now, time.monotonic()
            return time.monotonic() - since > STILL and not self._is_busy()

        wait_for(drawn, "the program to finish drawing", START_LIMIT)


@contextlib.contextmanager
def open_desktop(look: Look, *, tree: bool = False) -> Iterator[Desktop]:
    """With `tree`, it has an accessibility bus, and its programs are told to use it."""
    with contextlib.ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="home-", ignore_cleanup_errors=True))
        width, height = look.size
        display = stack.enter_context(tercet.private_display((width + 2 * MARGIN, height + 2 * MARGIN)))
        desktop = Desktop(look, display, Path(home), stack)
        bus = desktop.start("dbus-daemon", "--session", "--print-address", stdout=subprocess.PIPE)
        desktop.environment["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().decode().strip()
        if tree:
            desktop.start_accessibility()
        yield desktop


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
