"""A private X display with a pointer, a keyboard and a camera, on which trials are recorded."""

import contextlib
import json
import math
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import cv2
import mss
import numpy as np

from benchmarks.accuracy.trial import AT_ONCE, STALLED, Log, Trial, label
from tercet.core.geometry import Point, Rect, Size
from tercet.core.images import Image
from tercet.desktop.xvfb import private_display

T = TypeVar("T")

SCREEN = Size(560, 420)
PERIOD = 0.05  # seconds between captures
AFTER = 6.2  # seconds recorded after the action: the judge's default timeout and a little more
MAX_GAP_MS = 200  # a recording with a longer hole in it could hide a whole revert, so it is made again
START_LIMIT = 60.0  # seconds that a program may take to start on a busy machine


@dataclass(frozen=True, slots=True)
class Desk:
    env: dict[str, str]
    scratch: Path
    _camera: mss.MSS
    _xdotool: subprocess.Popen[str]

    def send(self, command: str) -> None:
        """Starts an xdotool command and returns at once."""
        assert self._xdotool.stdin
        self._xdotool.stdin.write(command + "\n")
        self._xdotool.stdin.flush()

    def grab(self, area: Rect) -> Image:
        shot = self._camera.grab((area.x, area.y, area.right, area.bottom))
        return np.frombuffer(shot.raw, np.uint8).reshape(area.height, area.width, 4)

    @contextlib.contextmanager
    def running(self, *command: str | Path) -> Iterator[subprocess.Popen[bytes]]:
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(command, env=self.env, cwd=self.scratch, stdout=quiet, stderr=quiet)
        try:
            yield process
        finally:
            process.terminate()
            process.wait()

    def record(self, trial: Trial, lead: float, app: str, folder: Path) -> bool:
        """Writes the episode to `folder`. False, with nothing written, if capture or drawing stalled."""
        frames: list[tuple[int, Image]] = []
        start, at_ms = time.time(), None
        while (now := time.time() - start) < (lead if at_ms is None else at_ms / 1000) + AFTER:
            image = self.grab(trial.area)
            if frames and np.array_equal(image, frames[-1][1]):
                image = frames[-1][1]
            frames.append((int((time.time() - start) * 1000), image))
            if at_ms is None and now >= lead:
                at_ms = frames[-1][0] + 1
                self.send(trial.action)
            time.sleep(max(PERIOD / 5, PERIOD - (time.time() - start) % PERIOD))
        if at_ms is None or any(b - a > MAX_GAP_MS for (a, _), (b, _) in pairwise(frames)):
            return False
        sent = start + at_ms / 1000 + sum(map(float, re.findall(r"sleep ([.\d]+)", trial.action)))
        times = [(sent if when == AT_ONCE else when, state) for when, state in trial.log()]
        if any(state == STALLED and when > start for when, state in times):
            return False
        times = [entry for entry in times if entry[1] != STALLED]
        # Rounded up, so that an answer within the action's own millisecond still comes after it.
        log = [(math.ceil((when - start) * 1000) + 1, state) for when, state in times]
        case = label(trial, [entry for entry in log if entry[0] <= frames[-1][0]], at_ms)
        _write(folder, frames, trial, {"app": app, **case})
        return True


@contextlib.contextmanager
def open_desk() -> Iterator[Desk]:
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        display = stack.enter_context(private_display(SCREEN, window_manager=False))
        os.environ["DISPLAY"] = display  # for tests.programs; each desk has a process to itself
        env = os.environ | {"DISPLAY": display, "HOME": str(scratch), "LC_ALL": "C.UTF-8"}
        # One xdotool for all input: starting one for each action would delay it by an unknown time.
        xdotool = subprocess.Popen(["xdotool", "-"], stdin=subprocess.PIPE, text=True, env=env)
        stack.enter_context(xdotool)
        yield Desk(env, scratch, stack.enter_context(mss.MSS(display=display)), xdotool)


def click(point: Point, button: int = 1) -> str:
    return f"mousemove {point.x} {point.y} sleep 0.03 mousedown {button} sleep 0.04 mouseup {button}"


def wait_for(probe: Callable[[], T | None], what: str, limit: float = START_LIMIT) -> T:
    deadline = time.monotonic() + limit
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {limit:g} s for {what}")
        time.sleep(0.1)
    return found


def read_log(path: Path) -> Log:
    """A program's own log: a JSON line of [time, state] for each change. The last may be half written."""
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return sorted((tuple(json.loads(line)) for line in lines), key=lambda entry: entry[0])


def _write(folder: Path, frames: list[tuple[int, Image]], trial: Trial, case: dict[str, object]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "frames").mkdir(parents=True)
    written: dict[bytes, Path] = {}
    previous = None
    for ms, image in frames:
        path = folder / "frames" / f"{ms:06}.png"
        if image is not previous:
            first, previous = written.setdefault(image.tobytes(), path), image
        if first == path:
            cv2.imwrite(str(path), cv2.cvtColor(image, cv2.COLOR_BGRA2BGR))
        else:
            path.hardlink_to(first)
    for name, template in trial.atlas.items():
        (folder / "atlas").mkdir(exist_ok=True)
        cv2.imwrite(str(folder / "atlas" / f"{name}.png"), cv2.cvtColor(template, cv2.COLOR_BGRA2BGR))
    (folder / "sensors.txt").write_text(trial.sensors + "\n")
    (folder / "case.json").write_text(json.dumps(case) + "\n")  # last: it marks the episode as whole
