"""What a run has learned from its verdicts, and the same as a value that a recording can hold."""

import random
from dataclasses import dataclass, replace
from typing import Any

from tercet.blame.collector import History
from tercet.blame.evidence import Blame, Precedent
from tercet.core.geometry import Point, Rect
from tercet.core.recent import Recent
from tercet.grounding.arbiter import Arbiter
from tercet.runtime.distrust import Distrust
from tercet.runtime.progress import Stall

STEPS = 1024  # about which anything is remembered


@dataclass(frozen=True, slots=True)
class MemoryState:
    """Tables are pairs, oldest first, so that the scrubber reaches their keys too."""

    announced: int  # verdicts
    random: tuple[int, ...]
    arbiter: Any  # as in the arbiter's own file
    suppressed: tuple[tuple[str, Point, float], ...]
    distrust: tuple[tuple[str, tuple[float, float]], ...]
    stalls: tuple[tuple[str, Stall], ...]
    patience: tuple[tuple[str, float], ...]
    worked: tuple[tuple[str, Precedent], ...]
    failed: tuple[tuple[str, Blame], ...]
    marks: tuple[Rect, ...]
    echoed: bool
    failures: tuple[tuple[str, int], ...] = ()


class Memory:
    def __init__(self, seed: int, arbiter: Arbiter) -> None:
        self.verdicts = 0
        self.random = random.Random(seed)
        self.arbiter = arbiter
        self.distrust = Distrust()
        self.stalls: Recent[str, Stall] = Recent(STEPS)
        self.patience: Recent[str, float] = Recent(STEPS)  # `respond` for steps that once answered late
        self.history = History()
        self.marks: tuple[Rect, ...] = ()  # as last shown
        self.echoed = False  # the window system has seen some input of this run

    def stall_of(self, step: str, seconds: float | None) -> Stall:
        """A watch on a step's `progress`. One that has seconds goes on from the step's earlier calls."""
        if seconds is None:
            return Stall()
        stall = self.stalls[step] = self.stalls.get(step) or Stall()
        stall.seconds = seconds
        return stall

    def state(self) -> MemoryState:
        return MemoryState(
            self.verdicts,
            self.random.getstate()[1],
            self.arbiter.state(),
            tuple(self.arbiter.suppressed),
            tuple(self.distrust.periods.items()),
            tuple((step, replace(stall)) for step, stall in self.stalls.items()),
            tuple(self.patience.items()),
            tuple(self.history.worked.items()),
            tuple(self.history.failed.items()),
            self.marks,
            self.echoed,
            tuple(self.history.failures.items()),
        )

    @classmethod
    def from_state(cls, state: MemoryState) -> "Memory":
        memory = cls(0, Arbiter.from_state(state.arbiter))
        memory.verdicts, memory.marks, memory.echoed = state.announced, state.marks, state.echoed
        memory.random.setstate((random.Random.VERSION, state.random, None))
        memory.arbiter.suppressed.extend(state.suppressed)
        memory.distrust.periods.update(state.distrust)
        memory.stalls.update((step, replace(stall)) for step, stall in state.stalls)
        memory.patience.update(state.patience)
        memory.history.worked.update(state.worked)
        memory.history.failed.update(state.failed)
        memory.history.failures.update(state.failures)
        return memory
