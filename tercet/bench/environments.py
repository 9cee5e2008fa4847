"""Where a run takes place: a built-in world, a Gymnasium game, or a program on a display of its own."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from tercet.bench.forms import Arm, Game
from tercet.core.errors import TercetError
from tercet.worlds import Fault, Firing, World, open_gymnasium, open_world, with_faults

LAUNCH_PATIENCE = 60.0  # seconds for a program to show its window, on a machine whose cores are all busy
FIRST_DRAW = 1.0  # seconds for it to fill the window
GAMES = "/usr/games"  # Debian's place for them, which is not on every PATH


@contextmanager
def open_environment(arm: Arm, seed: int, faults: Sequence[Fault]) -> Iterator[World]:
    """Whoever takes the world's ports closes them."""
    if isinstance(arm.world, Game):
        game = arm.world
        keys, idle, options = (_typed(part) for part in (game.keys, game.idle, game.options))
        yield open_gymnasium(game.gymnasium, keys, seed, faults, idle=idle, options=options)
    elif arm.world is not None:
        yield open_world(arm.world, seed, faults)
    else:
        with ExitStack() as stack:
            yield _launched(stack, arm, seed, faults)


def _typed(data: Any) -> Any:
    """A file's values are all read as text, and a game wants numbers and truths."""
    if isinstance(data, dict):
        return {key: _typed(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_typed(value) for value in data]
    try:
        return json.loads(data) if isinstance(data, str) else data
    except ValueError:
        return data


def _launched(stack: ExitStack, arm: Arm, seed: int, faults: Sequence[Fault]) -> World:
    from tercet.desktop import open_desktop
    from tercet.desktop.xvfb import private_display

    path = os.pathsep.join([os.environ.get("PATH", os.defpath), GAMES])
    program = shutil.which(arm.launch[0], path=path)
    if program is None:
        raise TercetError(f"the program {arm.launch[0]!r} is not installed")
    display = stack.enter_context(private_display())
    home = stack.enter_context(tempfile.TemporaryDirectory(prefix="tercet-home-"))
    environment = {"DISPLAY": display, "HOME": home, "PATH": path, "LANG": "C.UTF-8", "NO_AT_BRIDGE": "1"}
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [program, *arm.launch[1:]], env=environment, stdin=quiet, stdout=quiet, stderr=quiet
    )
    stack.enter_context(process)
    stack.callback(process.kill)
    # Nothing can be left held on a display that ends with the run, so it needs no guardian.
    ports = open_desktop(arm.window, display=display, wait=LAUNCH_PATIENCE, guardian=False)
    time.sleep(FIRST_DRAW)
    fired: list[Firing] = []
    return World(with_faults(ports, faults, seed, fired), dict, fired=fired)
