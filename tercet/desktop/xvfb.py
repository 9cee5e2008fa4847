"""A private X server, for tests and for runs that must leave the user's own desktop alone."""

import ctypes
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tercet.core.errors import TercetError
from tercet.core.forks import OwnedStack

START_LIMIT = 60.0  # seconds; a start takes a fraction of one, but many on an overloaded machine
STOP_LIMIT = 5.0  # seconds to end in good order, which removes the server's socket
PR_SET_PDEATHSIG = 1  # from linux/prctl.h


@contextmanager
def private_display(size: tuple[int, int] = (1280, 800), window_manager: bool = True) -> Iterator[str]:
    """Runs Xvfb, with Openbox if asked, and gives its display name, such as ":3". `DISPLAY` is not set.

    The server ends with the block, or with the thread that entered it, however that ends.
    """
    if not all(0 < side < 1 << 15 for side in size):
        raise TercetError(f"a display's sides must be 1 to 32,767 pixels, not {size[0]}x{size[1]}")
    with OwnedStack() as stack:
        # Not a TemporaryDirectory, which a forked child would remove as it exits.
        home = Path(tempfile.mkdtemp(prefix="tercet-display-"))
        stack.callback(shutil.rmtree, home, ignore_errors=True)
        screen = f"{size[0]}x{size[1]}x24"
        # Without -noreset, the server forgets its keyboard layout whenever its last client leaves.
        server = ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"]
        display = ":" + stack.enter_context(running(server, os.environ, home))
        if window_manager:
            # An empty home, so that the user's own theme and key bindings stay out of it.
            clean = {"DISPLAY": display, "HOME": str(home), "PATH": os.environ.get("PATH", os.defpath)}
            stack.enter_context(running(["openbox", "--sm-disable", "--startup", "echo ready"], clean, home))
        yield display


@contextmanager
def running(command: list[str], environment: Mapping[str, str], home: Path) -> Iterator[str]:
    """Runs a program that prints a line when it is ready, and gives that line."""
    name = command[0]
    if sys.platform != "linux" or shutil.which(name) is None:
        raise TercetError(
            f"a private display needs Linux and {name}; on Debian or Ubuntu, run: apt install {name.lower()}"
        )
    prctl = ctypes.CDLL(None).prctl
    log = home / f"{name}.log"
    with log.open("wb") as errors:
        process = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            # Ctrl-C must leave the server up while its clients let go; a kill must not leave it behind.
            start_new_session=True,
            preexec_fn=lambda: prctl(PR_SET_PDEATHSIG, int(signal.SIGTERM)),
        )
    with process:
        assert process.stdout is not None
        try:
            ready = select.select([process.stdout], [], [], START_LIMIT)[0]
            line = process.stdout.readline().decode().strip() if ready else ""
            if not line:
                raise TercetError(f"{name} did not start: {log.read_text(errors='replace').strip()[-500:]}")
            yield line
        finally:
            process.terminate()
            try:
                process.wait(STOP_LIMIT)
            except subprocess.TimeoutExpired:
                process.kill()
