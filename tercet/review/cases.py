"""A set of recordings as one list of verdicts."""

import os
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tercet.blame.histogram import Histogram
from tercet.blame.tally import Tally
from tercet.core import events
from tercet.core.actions import describe
from tercet.core.errors import TercetError
from tercet.core.verdict import Outcome, Verdict
from tercet.recording import Entry, find_recordings, open_recording


@dataclass(frozen=True, slots=True)
class Case:
    run: Path
    entry: Entry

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
    ) -> "Review":
        """Of recordings, and folders of them. One damaged file in a folder does not hide the others."""
        runs, cases, left_out, named = [], [], [], set(map(Path, places))
        for path in progress(find_recordings(*places)):
            try:
                with open_recording(path) as recording:
                    cases += [Case(path, entry) for entry in recording.entries()]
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

    def by(self, grouping: str) -> dict[str, Histogram]:
        """A histogram for each step, sensor, scene, route or run, in order of first appearance."""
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


def _histogram(cases: Iterable[Case]) -> Histogram:
    tally = Tally()
    for case in cases:
        tally.write(events.Decided(case.verdict))
        if (late := case.entry.amendment) is not None:
            tally.write(events.Amended(case.verdict, late.late, late.after))
    return tally.histogram()
