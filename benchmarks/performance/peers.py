"""A template search beside other tools, each in an environment and a process of its own; and a counter."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import tercet
from benchmarks.counters.speed import timings
from benchmarks.performance.rows import Faster, Row
from benchmarks.performance.stage import WHOLE, Stage
from benchmarks.timing import spread

PACKAGES = {
    "PyAutoGUI": ["pyautogui==0.9.54", "pillow", "opencv-python-headless"],
    "Airtest": ["airtest==1.3.6"],
    "stb-tester": ["stbt-core==34.12.0"],
    "MaaFramework": ["maafw==5.14.3", "opencv-python-headless"],
}
SEARCHES = {
    "is a template anywhere in a new frame?": ('template_present("button0")', 12),
    "find every match of it, as a target does": ('count(find(image="button0"))', None),
}
ROUNDS = 15

Timed = Callable[[], tuple[float, list[int]]]


def install(home: Path) -> None:
    for name, packages in PACKAGES.items():
        if not (home / name / "ready").exists():
            print(f"installing {name} in {home / name}", file=sys.stderr)
            subprocess.run([sys.executable, "-m", "venv", "--clear", home / name], check=True)
            subprocess.run([home / name / "bin" / "pip", "install", "--quiet", *packages], check=True)
            (home / name / "ready").touch()


def _ask(peer: subprocess.Popen) -> tuple[float, list[int]]:
    print(file=peer.stdin, flush=True)
    for line in peer.stdout:
        if line.startswith("@"):
            return json.loads(line[1:])
    raise SystemExit(f"{peer.args[2]} ended before it answered")


def _ours(stage: Stage, expression: str) -> Timed:
    """`Sensors.read` on the page, after a wholly different frame that has the button elsewhere."""
    sensors = tercet.Sensors(f"found = {expression}", stage.folder / "atlas", device="cpu")
    other, button = stage.frame ^ 1, stage.buttons[0]
    other[button.slices] = 0
    other[button._replace(x=WHOLE.centre.x, y=WHOLE.centre.y).slices] = stage.frame[button.slices]

    def find() -> tuple[float, list[int]]:
        assert sensors.read(other)["found"]
        began = time.perf_counter()
        found = sensors.read(stage.frame)["found"]
        return time.perf_counter() - began, list(button[:2]) if found == 1 else []

    return find


def measure(stage: Stage, home: Path) -> Iterator[Row]:
    (stage.folder / "authority").touch()
    environment = os.environ | {"XAUTHORITY": str(stage.folder / "authority"), "XDG_SESSION_TYPE": "x11"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with ExitStack() as stack:
        works = {work: _ours(stage, expression) for work, (expression, _) in SEARCHES.items()}
        for name in PACKAGES:
            command = [
                home / name / "bin" / "python",
                Path(__file__).with_name("peer.py"),
                name,
                stage.folder,
            ]
            peer = subprocess.Popen(command, text=True, env=environment, cwd=stage.folder, **pipes)
            works[name] = partial(_ask, stack.enter_context(peer))
        times: dict[str, list[float]] = {name: [] for name in works}
        for _ in range(ROUNDS):
            for name, run in works.items():
                run()  # a polling loop has warm caches
                seconds, place = run()
                if place != list(stage.buttons[0][:2]):
                    raise SystemExit(f"{name} found the button at {place}, but it is at {stage.buttons[0]}")
                times[name].append(seconds)
    took = {name: spread(each) for name, each in times.items()}
    fastest = min(PACKAGES, key=took.__getitem__)
    for work, (_, target) in SEARCHES.items():
        yield Faster(work, took[work], fastest, took[fastest], target)


def counter(stage: Stage) -> Iterator[Row]:
    took = timings()
    yield Faster(
        "read a counter for the first time", took["Tercet"], "Tesseract's library", took["Tesseract"]
    )
