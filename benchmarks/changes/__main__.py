"""python -m benchmarks.changes [--set NAME] [--out FOLDER] [PROGRAM ...]"""

import argparse
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import tercet
from benchmarks.changes import first_kept_out, kept_out, tuned
from benchmarks.changes.effects import FIRST, Step, Story
from benchmarks.jobs.desktop import open_desktop
from benchmarks.jobs.looks import LOOKS

SETS = {"kept-out": kept_out, "first-kept-out": first_kept_out, "tuned": tuned}
# In turn. With `reacted` the pointer rests on its target first. The other is false, as after a failure.
EXPECTS = ("reacted", 'window_present("Nonesuch")')
TIMES = {"respond": 3.0, "quiet": 2.0, "timeout": 12.0}  # seconds, long enough for a busy machine


class Result(NamedTuple):
    step: Step
    verdict: tercet.Verdict
    changes: tuple["tercet.Change", ...]
    seconds: float  # that the changes took to work out


def run(story: Story, out: Path | None, rehearse: bool) -> Iterator[Result]:
    program = story.program
    recording = out and out / f"{program.name}.tercet"
    if recording:
        recording.unlink(missing_ok=True)
    with open_desktop(LOOKS["small" if story.resized else "default"]) as desktop:
        (program.open if story.resized else program.start)(desktop)
        with tercet.attach(program.window, display=desktop.display, wait=60, record=recording) as runtime:
            runtime.wait('count(find(role="text")) > 0 and not text_present("Loading")', timeout=60)
            runtime.settle(quiet=2, timeout=20)
            for number, step in enumerate(story.steps):
                verdict = runtime.act(step.action, EXPECTS[number % 2], **TIMES)
                began = time.process_time()
                changes = () if rehearse else verdict.changes
                yield Result(step, verdict, changes, time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*")
    parser.add_argument("--set", choices=SETS, default="kept-out", help="which programs")
    parser.add_argument("--out", type=Path, help="a folder for the recordings")
    parser.add_argument("--rehearse", action="store_true", help="only act, to check the stories by eye")
    arguments = parser.parse_args()
    results = []
    for story in SETS[arguments.set].STORIES:
        if story.program.name not in (arguments.programs or [story.program.name]):
            continue
        for result in run(story, arguments.out, arguments.rehearse):
            step, verdict = result.step, result.verdict
            unsent = len(verdict.receipts) < len(verdict.actions)
            mark = (
                "UNSENT" if unsent else "" if arguments.rehearse or step.is_right(result.changes) else "MISS"
            )
            said = "; ".join(map(str, result.changes[:FIRST]))
            print(f"{mark:6} {story.program.name}: {verdict.actions[-1]}: {said}", flush=True)
            results += [] if unsent else [result]
    if not arguments.rehearse:
        _summarise(results)


def _summarise(results: list[Result]) -> None:
    acting, idle = ([each for each in results if bool(each.step.effects) is has] for has in (True, False))
    for words, some, first in (
        (f"the real effect is among the first {FIRST}", acting, FIRST),
        ("it is the first", acting, 1),
        ("empty when nothing happened", idle, FIRST),
    ):
        right = sum(each.step.is_right(each.changes, first) for each in some)
        print(f"{words}: {right} of {len(some)} ({right / max(1, len(some)):.1%})")
    for words, some in (("an effect", acting), ("none", idle)):
        seconds = [each.seconds for each in some] or [0.0]
        print(f"seconds with {words}: median {statistics.median(seconds):.2f}, most {max(seconds):.2f}")


if __name__ == "__main__":
    main()
