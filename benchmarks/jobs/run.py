"""One run: a job in a look, on a fresh desktop."""

import time
import traceback
from dataclasses import dataclass
from pathlib import Path

import cv2

import tercet
from benchmarks.jobs.desktop import open_desktop
from benchmarks.jobs.judge import Outcome, changes, judge
from benchmarks.jobs.looks import Look
from benchmarks.jobs.scripts import Job
from benchmarks.jobs.strict import StrictRuntime, UnfinishedError

RESPOND = 5.0  # seconds; on a busy core a dialog or a page can take longer than the default of 2
WRITE_LIMIT = 3.0  # seconds that a program may take to store what it already shows


@dataclass(frozen=True, slots=True)
class Result:
    job: Job
    look: Look
    outcome: Outcome
    seconds: float  # of the job alone, without starting the program
    confirmed: int
    tried: int
    why: str
    tree: bool = False

    def __str__(self) -> str:
        steps = f"{self.confirmed:2} of {self.tried:2} steps"
        name = f"{self.job.name:21} {self.look.name:8} {'tree' * self.tree:4}"
        line = f"{name} {self.outcome:8} {self.seconds:5.1f} s  {steps}"
        return f"{line}  {self.why}".rstrip()


def run(job: Job, look: Look, out: Path | None = None, *, tree: bool = False) -> Result:
    """With `out`, the run's recording and its last screen are kept in that folder.

    With `tree` the runtime may use the accessibility tree. The judge never does.
    """
    program, stem = job.program, f"{job.name}-{look.name}{'-tree' * tree}"
    recording = out and out / f"{stem}.tercet"
    if recording:
        recording.unlink(missing_ok=True)
    with open_desktop(look, tree=tree) as desktop:
        program.open(desktop)
        before = program.state(desktop)
        with tercet.attach(
            program.window,
            display=desktop.display,
            accessibility="auto" if tree else False,
            respond=RESPOND,
            guardian=False,  # on a busy machine it takes a slow tick for a hang
            record=recording,
        ) as real:
            runtime, began = StrictRuntime(real), time.monotonic()
            readings, failure = _perform(job, runtime)
            seconds = time.monotonic() - began
        if out:
            cv2.imwrite(str(out / f"{stem}.png"), desktop.screenshot())
        deadline = time.monotonic() + WRITE_LIMIT
        while (changed := changes(before, program.state(desktop))) != job.changes:
            if time.monotonic() > deadline:
                break
            time.sleep(0.2)
    outcome, fault = judge(job, changed, readings, completed=not failure)
    why = "; ".join(filter(None, (fault, failure)))
    return Result(job, look, outcome, seconds, runtime.confirmed, runtime.tried, why, tree)


def _perform(job: Job, runtime: StrictRuntime) -> tuple[tuple[object, ...], str]:
    """What the job read, and why it stopped if it did."""
    try:
        return job.script(runtime) or (), ""
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next(frame.lineno for frame in frames if frame.filename == job.script.__code__.co_filename)
        kind = "" if isinstance(error, UnfinishedError) else f"{type(error).__name__}: "
        return tuple(runtime.readings), f"line {line}: {kind}{' '.join(str(error).split())}"
