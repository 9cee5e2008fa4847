"""Tests a world against the contract: the ports' rules, and the same bytes from the same seed and input."""

import copy
import hashlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import zip_longest

import numpy as np

from tercet.core.errors import TercetError
from tercet.core.geometry import Point
from tercet.core.images import Image, as_bgra
from tercet.core.ports import UNCHANGED, Hands
from tercet.worlds.randomness import draw
from tercet.worlds.world import World

STEPS = 60  # inputs in one play: enough to hit several controls, and about a second of work
STEP_SECONDS = 0.25
KEYS = ("tab", "space", "enter", "escape", "up", "down", "left", "right")
CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789"  # each is pressed once, since a game may know only one
OTHER_PROCESS_SECONDS = 120

_OTHER_PROCESS = """\
import pkgutil, sys
from tercet.worlds.check import _play
print(*("\\n@" + step for step in _play(pkgutil.resolve_name(sys.argv[1])(int(sys.argv[2])))), sep="")
"""


def check_world(make_world: Callable[[int], World], seed: int = 0) -> None:
    """Raises `TercetError` with the first breach of the contract by what `make_world(seed)` gives."""
    first = list(_play(make_world(seed)))
    _same(first, list(_play(make_world(seed))), "in a world made later")
    pairs = list(zip(_play(make_world(seed)), _play(make_world(seed)), strict=True))
    for side in zip(*pairs, strict=True):
        _same(first, list(side), "in two worlds played side by side")
    _same(first[-1:], list(_play(make_world(seed), watched=False)), "when it is looked at only at the end")
    _require(first != list(_play(make_world(seed), idle=True)), "no input changes its picture or its facts")
    if (steps := _play_elsewhere(make_world, seed)) is not None:
        _same(first, steps, "in another process; does it use hash() or the order of a set?")


def _play(world: World, watched: bool = True, idle: bool = False) -> Iterator[str]:
    """Sends the same input to any world of one size, and gives a digest of picture and facts after each."""
    ports, clock = world.ports, world.ports.clock
    if clock is None or not getattr(clock, "virtual", False) or ports.hands is None:
        raise _breach("it needs Hands, and a Clock with `virtual = True`")
    picture = _grab(world, None)
    for step in range(STEPS):
        due = clock.now() + STEP_SECONDS
        kept, facts = picture.copy(), world.facts() if watched else {}
        kept_facts = copy.deepcopy(dict(facts))
        if not idle:
            _send(world, ports.hands, step, picture)
        _require(clock.now() + STEP_SECONDS == due, "time passed outside `sleep_until`")
        clock.sleep_until(due)
        _require(clock.now() == due, "`sleep_until` did not bring the clock to the time asked for")
        if watched or step == STEPS - 1:
            last, picture = picture, _grab(world, picture)
            if getattr(ports.screen, "fresh", False):
                _require(np.array_equal(last, kept), "its Screen says `fresh` but wrote to an old picture")
            _require(repr(dict(facts)) == repr(kept_facts), "facts changed after they were read; give a copy")
            digest = hashlib.sha256(picture.tobytes() + repr(dict(world.facts())).encode()).hexdigest()
            _require(
                np.array_equal(picture.copy(), _grab(world, picture)),
                "its picture changed with no input and no time passing",
            )
            yield digest


def _grab(world: World, last: Image | None) -> Image:
    picture = world.ports.screen.grab()
    if picture is None or picture is UNCHANGED:
        if last is None:
            raise _breach("its first grab gave no picture")
        return last
    return as_bgra(picture, "the world's picture")


def _send(world: World, hands: Hands, step: int, picture: Image) -> None:
    windows = world.ports.windows
    if step % 3:
        place = Point(draw(0, "x", step) % picture.shape[1], draw(0, "y", step) % picture.shape[0])
        place = windows.layout().to_hands.point(place) if windows else place
        hands.move(*place)
        _require(not windows or windows.pointer() in (place, None), "`pointer` is not where it was moved to")
        names = ["mouse:left"]
        hands.button("left", True)
        hands.button("left", False)
    else:
        names = [KEYS[step // 3 % len(KEYS)], *CHARACTERS[step // 3 :: STEPS // 3]]
        for name in names:
            hands.key(name, True)
            hands.key(name, False)
    heard = windows.presses() if windows else None
    _require(
        heard is None or sorted(heard) == sorted(names), f"`presses` gave {heard} after one press of {names}"
    )


def _play_elsewhere(make_world: Callable[[int], World], seed: int) -> list[str] | None:
    """The digests from a process with another hash seed; None if that could not import `make_world`."""
    module, name = getattr(make_world, "__module__", ""), getattr(make_world, "__qualname__", "")
    if module == "__main__" or getattr(sys.modules.get(module), name, None) is not make_world:
        return None
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    result = subprocess.run(
        [sys.executable, "-c", _OTHER_PROCESS, f"{module}:{name}", str(seed)],
        env={**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
        timeout=OTHER_PROCESS_SECONDS,
    )
    _require(result.returncode == 0, f"it failed in another process: {result.stderr.strip()[-500:]}")
    return [line[1:] for line in result.stdout.splitlines() if line.startswith("@")]


def _same(expected: list[str], found: list[str], when: str) -> None:
    for step, (one, other) in enumerate(zip_longest(expected, found), STEPS - len(expected) + 1):
        _require(
            one == other, f"the same seed and input gave another picture or facts at input {step}, {when}"
        )


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise _breach(otherwise)


def _breach(what: str) -> TercetError:
    return TercetError(f"the world breaks the contract: {what}")
