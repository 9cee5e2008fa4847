"""The tick and the file's size, for work in Chromium at 1080p; and replay's memory."""

import html
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np

import tercet
from benchmarks.recording.exact import running
from benchmarks.timing import time_ticks
from tercet.desktop import open_desktop
from tercet.desktop.xvfb import private_display
from tests.recording.agent import Noisy, toggle

DOCS = Path(__file__).parents[2] / "docs"
SENSORS = """
count = region_integer([20, 20, 160, 50])
note = region_changed([20, 160, 360, 300])
page = region_changed([420, 100, 1400, 900])
"""
PAGE = """<!doctype html><title>Workbench</title><meta charset=utf-8>
<body style="margin:0;font:16px sans-serif"><style>nav > * {{position:absolute;left:20px}}</style>
<nav style="position:fixed;width:400px;height:100%;background:#e8ecf2">
<b id=n style="top:24px;left:40px;font-size:32px">0</b>
<button style="top:90px;width:160px;height:40px" onclick="n.innerText++">More</button>
<button style="top:90px;left:200px;width:160px;height:40px"
 onclick="m.append(m.firstChild);scrollTo(0,0);t.value=''">Next page</button>
<textarea id=t style="top:160px;width:360px;height:300px"></textarea></nav>
<main id=m style="margin-left:440px;white-space:pre-wrap">{}</main>"""
ROUND = 30.0  # seconds of work with recording, or without, before the other has its turn
THOUGHT = 1.0  # seconds between actions


def work(runtime: tercet.Runtime, random: Random) -> None:
    """Of twelve actions, four click, four type a few words, three scroll, and one turns the whole page."""
    actions = [
        *[(tercet.click(100, 110), "count == @count + 1")] * 4,
        *[([tercet.click(200, 400), tercet.type("the quick brown fox jumps ")], "note > 0")] * 4,
        *[(tercet.scroll(down=3, over=(1000, 500)), "page > 0")] * 3,
        (tercet.click(280, 110), "page > 0"),
    ]
    until = time.monotonic() + ROUND
    while time.monotonic() < until:
        random.shuffle(actions)
        for action in actions:
            if time.monotonic() < until:
                runtime.act(*action)
                time.sleep(THOUGHT)


@contextmanager
def workbench(folder: Path) -> Iterator[None]:
    """The page in Chromium, on a private 1080p display that DISPLAY names meanwhile."""
    pages = [f"<div>{html.escape(page.read_text())}</div>" for page in sorted(DOCS.glob("*.md"))]
    (folder / "index.html").write_text(PAGE.format("".join(pages)))
    browser = [
        *("chromium", "--kiosk", "--no-sandbox", "--test-type", "--no-first-run", "--disable-gpu"),
        *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
        *("--host-resolver-rules=MAP * ~NOTFOUND", "--window-position=0,0", "--window-size=1920,1080"),
        *(f"--user-data-dir={folder / 'profile'}", (folder / "index.html").as_uri()),
    ]
    with (
        private_display((1920, 1080)) as display,
        patch.dict(os.environ, DISPLAY=display),
        running(*browser, folder=folder),
    ):
        open_desktop("Workbench", wait=120).close()
        yield


def desktop(folder: Path, minutes: float) -> None:
    ticks: dict[bool, list[tuple[float, float]]] = defaultdict(list)
    with workbench(folder):
        for turn in range(2 * max(1, round(minutes * 60 / ROUND))):
            recorded = turn % 4 in (1, 2)
            with tercet.attach(None, SENSORS, record=folder / "runs" if recorded else None) as runtime:
                runtime.wait("defined(count)")
                timed = time_ticks(runtime)
                work(runtime, Random(turn // 2))
            ticks[recorded] += timed
    print(f"load {os.getloadavg()[0]:.1f}; {len(ticks[False])} ticks, and {len(ticks[True])} recorded")
    for column, kind in enumerate(("elapsed", "processor")):
        for share in (50, 99):
            plain, recorded = (
                1000 * np.percentile(np.array(ticks[on])[:, column], share) for on in (False, True)
            )
            more = recorded / plain - 1
            print(f"tick, {kind}, p{share}: {plain:.2f} ms, recorded {recorded:.2f} ms: {more:+.1%}")
    _size(tercet.find_recordings(folder / "runs"))


def _size(paths: list[Path]) -> None:
    seconds, verdicts = 0.0, 0
    for path in paths:
        with tercet.open_recording(path) as recording:
            seconds, verdicts = seconds + recording.duration, verdicts + len(recording.entries())
    size = sum(path.stat().st_size for path in paths) / 1e6
    hourly = size * 3600 / seconds
    print(f"size: {size:.1f} MB for {seconds:.0f} s and {verdicts} verdicts: {hourly:.0f} MB an hour")


def memory(folder: Path) -> None:
    """The peak of a process that replays a virtual run in which every tick brings a frame."""
    script = (
        "import sys, tercet; assert tercet.replay(sys.argv[1]).identical;"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    for minutes in (5, 60):
        panel = Noisy(noise=16)
        with panel.attach(record=folder) as runtime:
            while panel.clock.now() < 60 * minutes:
                toggle(runtime)
        peak = int(subprocess.check_output([sys.executable, "-c", script, runtime.recording]))
        print(f"memory: {peak / 1024:.0f} MiB to replay {minutes} minutes", flush=True)
