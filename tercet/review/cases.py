"""A set of recordings as one list of verdicts."""

import os
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tercet.blame.histogram import Histogram
from tercet.blame.messages import message_among
from tercet.blame.tally import Tally
from tercet.core import events
from tercet.core.actions import describe
from tercet.core.changes import NOT_KEPT
from tercet.core.errors import TercetError
from tercet.core.verdict import Outcome, Verdict, is_explained_by_changes
from tercet.recording import Entry, Recording, find_recordings, open_recording

NOT_READ, NO_MESSAGE = "(not read)", "(none)"


@dataclass(frozen=True, slots=True)
class Case:
    run: Path
    entry: Entry
    identity: str = ""  # of its run
    message: str = NOT_READ  # that appeared, if it is a failure whose frames have been read

    @property
    def verdict(self) -> Verdict:
        """With its final cause."""
        return self.entry.verdict

    @property
    def outcome(self) -> Outcome:
        return self.entry.outcome

    @property
    def step(self) -> str:
        return self.verdict.step or describe(self.verdict.actions)


# The groups that a case belongs to. A postcondition may name several sensors, so those groups overlap.
GROUPINGS: dict[str, Callable[[Case], Iterable[str]]] = {
    "step": lambda case: [case.step],
    "sensor": lambda case: list(case.verdict.after) or ["(none)"],
    "scene": lambda case: [case.verdict.scene or "(none)"],
    "route": lambda case: [case.verdict.route or "(none)"],
    "message": lambda case: [case.message] * (case.outcome != "confirmed"),
    "run": lambda case: [str(case.run)],
}


@dataclass(frozen=True)
class Review:
    runs: tuple[Path, ...]
    cases: tuple[Case, ...]
    left_out: tuple[str, ...] = ()  # why each file that was found in a folder could not be read

    @classmethod
    def of(
        cls,
        places: Sequence[str | os.PathLike[str]],
        progress: Callable[[list[Path]], Iterable[Path]] = iter,
        opener: Callable[[Path], Recording] = open_recording,
    ) -> "Review":
        """Of recordings, and folders of them. One damaged file in a folder does not hide the others."""
        runs, cases, left_out, named = [], [], [], set(map(Path, places))
        for path in progress(find_recordings(*places)):
            try:
                with opener(path) as recording:
                    identity = recording.identity
                    cases += [Case(path, entry, identity) for entry in recording.entries()]
                runs.append(path)
            except TercetError as error:
                if path in named:
                    raise
                left_out.append(str(error))
        if not runs:
            raise TercetError(left_out[0])
        return cls(tuple(runs), tuple(cases), tuple(left_out))

    @cached_property
    def histogram(self) -> Histogram:
        return _histogram(self.cases)

    @property
    def warnings(self) -> tuple[str, ...]:
        return *self.histogram.warnings, *(f"left out: {why}" for why in self.left_out)

    def failures(self, most: int, seed: int = 0) -> list[int]:
        """The indexes of the cases that were not confirmed; of more than `most`, a random sample."""
        failed = [at for at, case in enumerate(self.cases) if case.outcome != "confirmed"]
        return sorted(random.Random(seed).sample(failed, min(most, len(failed))))

    def with_messages(self, indexes: Iterable[int]) -> "Review":
        """Reads the frames of these cases, for which its `opener` must have given verdicts with changes."""
        cases = list(self.cases)
        for at in indexes:
            cases[at] = replace(cases[at], message=_message(cases[at].verdict))
        return replace(self, cases=tuple(cases))

    def by(self, grouping: str) -> dict[str, Histogram]:
        """A histogram for each step, sensor, scene, route, message or run, in order of first appearance."""
        groups: defaultdict[str, list[Case]] = defaultdict(list)
        for case in self.cases:
            for name in GROUPINGS[grouping](case):
                groups[name].append(case)
        return {name: _histogram(cases) for name, cases in groups.items()}

    def sample(self, size: int, seed: int = 0) -> list[Case]:
        """Refuted cases drawn evenly at random. With one seed, a larger sample begins with a smaller."""
        refuted = [case for case in self.cases if case.outcome == "refuted"]
        random.Random(seed).shuffle(refuted)
        return refuted[:size]


def _message(verdict: Verdict) -> str:
    try:
        changes = verdict.changes if is_explained_by_changes(verdict) else ()
    except TercetError:  # damaged frames must not hide the verdicts, which could be read
        return NOT_READ
    return (
        NOT_READ if any(each.label == NOT_KEPT for each in changes) else message_among(changes) or NO_MESSAGE
    )


def _histogram(cases: Iterable[Case]) -> Histogram:
    tally = Tally()
    for case in cases:
        tally.write(events.Decided(case.verdict))
        if (late := case.entry.amendment) is not None:
            tally.write(events.Amended(case.verdict, late.late, late.after))
    return tally.histogram()
