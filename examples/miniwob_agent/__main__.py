"""Plays MiniWoB++ on a private X display, with a fifth of the input dropped or displaced.

    pip install miniwob playwright
    python -m examples.miniwob_agent --seeds 20 [--sleep] [TASK...]

Playwright only opens and seeds each page and reads its reward. The agent has pixels, XTest and its receipts.
"""

import argparse
import json
import os
import shutil
import time
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from playwright.sync_api import sync_playwright

import tercet
from examples.miniwob_agent.tasks import SENSORS, TASKS, LostError

PAGES = Path(find_spec("miniwob").origin).parent / "html" / "miniwob"
FAULTS = [
    {"kind": "dropped_key", "fires": "always", "chance": 0.2},
    {"kind": "dropped_click", "fires": "always", "chance": 0.1},
    {"kind": "offset", "fires": "always", "chance": 1 / 9, "shift": (0, 34)},  # a tenth of all clicks
]
SLEEP = 1.0  # seconds after each click of the script that has no verdicts
START = "seed => { core.EPISODE_MAX_TIME = 3600000; Math.seedrandom(seed); core.startEpisodeReal() }"


def with_verdicts(runtime, subgoal):
    return isinstance(runtime.pursue(subgoal), tercet.Done)


def with_sleep(runtime, subgoal):
    runtime.act(subgoal.do, expect="true", timeout=0, quiet=0)
    time.sleep(SLEEP * ("click" in str(subgoal.do)))
    return True


@contextmanager
def browser_on(display, profile):
    flags = ["--kiosk", "--force-device-scale-factor=2", "--disable-gpu", "--test-type", "--app=data:,"]
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=shutil.which("chromium"),
            headless=False,
            no_viewport=True,
            args=flags,
            env={**os.environ, "DISPLAY": display},
        )
        yield context.pages[0]
        context.close()


def play(page, runtime, task, seed, drive):
    """One episode, and its class: `real`, `claimed` or `handed_off`."""
    page.goto((PAGES / f"{task}.html").as_uri())
    page.evaluate(START, str(seed))
    runtime.wait("not over and defined(instruction)", timeout=30)
    began = time.monotonic()
    try:
        finished = all(drive(runtime, subgoal) for subgoal in TASKS[task](runtime))
    except (LostError, tercet.TercetError):
        finished = False
    won = page.evaluate("WOB_DONE_GLOBAL && WOB_RAW_REWARD_GLOBAL > 0.99")
    verdict = "real" if won else "claimed" if finished else "handed_off"
    return {"task": task, "seed": seed, "class": verdict, "seconds": round(time.monotonic() - began, 2)}


def episodes(tasks, seeds, drive=with_verdicts, record=None):
    with (
        tercet.private_display((700, 560)) as display,
        browser_on(display, "") as page,
        tercet.attach(sensors=SENSORS, display=display, faults=FAULTS, respond=1, record=record) as runtime,
    ):
        for task in tasks:
            for seed in seeds:
                yield play(page, runtime, task, seed, drive)


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("tasks", nargs="*", default=list(TASKS), metavar="TASK")
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--sleep", action="store_true", help="sleep after each click, in place of verdicts")
    parser.add_argument("--record", metavar="DIR")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    results = []
    for result in episodes(
        options.tasks, seeds, with_sleep if options.sleep else with_verdicts, options.record
    ):
        results.append(result)
        print(json.dumps(result), flush=True)
    classes = [result["class"] for result in results]
    print(*(f"{name} {classes.count(name)}," for name in ("real", "claimed", "handed_off")), end=" ")
    print(f"{sum(result['seconds'] for result in results) / len(results):.1f} s an episode")


if __name__ == "__main__":
    main()
