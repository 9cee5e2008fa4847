"""The API's calls as plain values. They enter through the tick, so a recording can hold and replay them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from tercet.core.actions import Action
from tercet.core.events import Cancel as Cancel
from tercet.core.geometry import Rect
from tercet.core.locator import Area, Locator
from tercet.core.times import Times
from tercet.runtime.plan.subgoal import Plan, Subgoal
from tercet.sensors.program import Program
from tercet.sensors.values import Params


@dataclass(frozen=True, slots=True)
class Expectation:
    expect: str
    params: Params = field(default_factory=dict)
    times: Times = field(default_factory=Times)
    fails_if: str | None = None
    name: str | None = None
    scene: str | None = None
    requires: str | None = None
    ignore: tuple[Area, ...] | None = None


@dataclass(frozen=True, slots=True)
class Act:
    """With no actions, it only waits."""

    actions: tuple[Action, ...]
    expectation: Expectation


@dataclass(frozen=True, slots=True)
class Start:
    """As `Act`, but it gives up its turn once its input is out."""

    actions: tuple[Action, ...]
    expectation: Expectation


@dataclass(frozen=True, slots=True)
class Turn:
    """Ends when every earlier call has sent its input."""


@dataclass(frozen=True, slots=True)
class Send:
    actions: tuple[Action, ...]
    requires: str | None = None
    params: Params = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Begin:
    """Other code is about to send input."""

    action: Action | None
    expectation: Expectation


@dataclass(frozen=True, slots=True)
class End:
    """It has been sent; or, without `judge`, the code that sent it has failed."""

    cleans_up: ClassVar[bool] = True  # as for `Cancel`
    judge: bool = True


@dataclass(frozen=True, slots=True)
class Settle:
    times: Times
    ignore: tuple[Area, ...] | None = None
    watched: bool | None = None  # the stillness that has been seen since the last input counts too


@dataclass(frozen=True, slots=True)
class Read:
    expression: str
    params: Params
    more: tuple[str, ...] | None = None  # with these, the answer is a tuple, all of it from one frame


@dataclass(frozen=True, slots=True)
class Find:
    locator: Locator


@dataclass(frozen=True, slots=True)
class ReadTable:
    within: Rect | Locator | None = None


@dataclass(frozen=True, slots=True)
class ReadCells:
    board: Area
    rows: int
    columns: int
    expression: str
    params: Params


@dataclass(frozen=True, slots=True)
class Look:
    marks: bool = False
    focus: bool = False  # the window is raised and focused first


@dataclass(frozen=True, slots=True)
class Define:
    program: Program  # the runtime's sensors from now on


@dataclass(frozen=True, slots=True)
class Run:
    plan: Plan
    params: Params
    program: Program | None = None  # the plan's own sensors, in place of the runtime's
    window: str | None = None  # the plan's own window, in place of the attached one
    folder: Path = field(default_factory=Path)  # that its relative paths start from


@dataclass(frozen=True, slots=True)
class AddReflex:
    subgoal: Subgoal
    params: Params


@dataclass(frozen=True, slots=True)
class Resume:
    pass


Call = (
    Act
    | Start
    | Turn
    | Send
    | Begin
    | End
    | Settle
    | Read
    | Find
    | ReadTable
    | ReadCells
    | Look
    | Define
    | Run
    | AddReflex
    | Cancel
    | Resume
)
