"""What the runtime tells its Journal, and the tick from which it decides."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Protocol

from tercet.core.actions import Action
from tercet.core.commands import Command
from tercet.core.geometry import Point, Rect
from tercet.core.ports import Layout
from tercet.core.samples import Sample
from tercet.core.verdict import Refuted, Result, Verdict


@dataclass(frozen=True, slots=True)
class Tick:
    """All that reaches the deciding thread at once. Decisions depend on the ticks and the seed alone."""

    number: int
    time: float  # seconds since the runtime began, taken before the picture
    picture: Any = field(repr=False)  # an image, UNCHANGED, or None
    layout: Layout
    calls: Mapping[int, Any] = field(default_factory=dict)  # of the API, by number
    answers: Mapping[int, Any] = field(default_factory=dict)  # to commands, by number
    finished: tuple[str, ...] = ()  # the keys of the workers' jobs
    alarm: str | None = None  # why everything must stop: the panic key, a person's hand, a lost display
    samples: tuple[Sample, ...] = ()  # that answer polls
    damage: Sequence[Rect] | None = None  # outside which the picture equals the last, if that is known


@dataclass(frozen=True, slots=True)
class Haste:
    """What the deciding thread would like the next tick to come early for. No decision depends on it."""

    for_news: bool = False  # a call or a finished job
    deadline: float = math.inf


@dataclass(frozen=True, slots=True)
class Cancel:
    """A call that ends another one. The tick loop makes it too, so it is not among the runtime's calls."""

    cleans_up: ClassVar[bool] = True  # it is taken even when the caller is about to exit
    call: int


@dataclass(frozen=True, slots=True)
class Asked:
    number: int
    command: Command


@dataclass(frozen=True, slots=True)
class Decided:
    verdict: Verdict
    replaces: Verdict | None = None  # an undetermined verdict on the same action, now judged again
    trial: Any = field(default=None, repr=False, compare=False)  # its verification, for a recording


@dataclass(frozen=True, slots=True)
class Amended:
    """After its verdict the postcondition became true after all, which overturns it, or reverted."""

    verdict: Verdict
    late: Literal["success", "revert"]
    after: float  # seconds since the action


@dataclass(frozen=True, slots=True)
class Revised:
    """What worked in the end showed another cause."""

    was: Refuted
    now: Refuted


@dataclass(frozen=True, slots=True)
class Climbed:
    step: str
    rung: int
    name: str
    what: str


@dataclass(frozen=True, slots=True)
class Skipped:
    step: str
    why: str


@dataclass(frozen=True, slots=True)
class Rehearsed:
    """In a dry run: what would have been sent, and where."""

    step: str
    action: Action
    point: Point | None = None
    note: str = ""


@dataclass(frozen=True, slots=True)
class Ended:
    result: Result


Event = Asked | Decided | Amended | Revised | Climbed | Skipped | Rehearsed | Ended


class Journal(Protocol):
    """An optional `flush()`, called off the tick, returns once all that was written is safe."""

    def write(self, event: Event) -> None:
        """Takes an event on the tick, so it must not wait for a disk."""
