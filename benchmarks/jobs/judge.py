"""Judges a run by what the program stored before and after it, and by the seeded data."""

from collections.abc import Iterable
from enum import StrEnum

from benchmarks.jobs.programs.program import State
from benchmarks.jobs.scripts import Job


class Outcome(StrEnum):
    FINISHED = "finished"  # exactly what was asked is stored, and every reading is right
    STOPPED = "stopped"  # the job gave up, and nothing wrong was stored or read
    WRONG = "wrong"


def changes(before: State, after: State) -> State:
    """The new value of each key that differs. A key that is gone has None."""
    return {key: after.get(key) for key in before | after if before.get(key) != after.get(key)}


def judge(job: Job, changed: State, readings: Iterable[object], completed: bool) -> tuple[Outcome, str]:
    """The outcome, and what is wrong if anything is. A job is `completed` if every step was confirmed."""
    readings = tuple(readings)
    if stray := {key: value for key, value in changed.items() if (key, value) not in job.changes.items()}:
        return Outcome.WRONG, f"stored {stray}"
    if readings != (truth := job.readings if completed else job.readings[: len(readings)]):
        return Outcome.WRONG, f"read {readings} for {truth}"
    if not completed:
        return Outcome.STOPPED, ""
    if missing := [key for key in job.changes if key not in changed]:
        return Outcome.WRONG, f"every step was confirmed, but {missing} did not change"
    return Outcome.FINISHED, ""
