"""How a case is written down. Its truth is how it was built, and was stated before it first ran."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial

from benchmarks.causes.stage import Stage
from benchmarks.jobs.programs.program import Program
from tercet.core.actions import Action
from tercet.core.verdict import Cause

Trouble = Callable[[Stage], AbstractContextManager[object]]


@dataclass(frozen=True, slots=True)
class Case:
    """`given` and `then` are scripts for `Stage.play`, which run before the action and after its verdict."""

    cause: Cause | None  # None: the action works, and its postcondition comes true
    mistake: str
    action: Action | Sequence[Action]
    expect: str | None = None
    given: str = ""
    then: str = ""
    trouble: Trouble = nullcontext  # lasts from after `given` until the verdict


@dataclass(frozen=True, slots=True)
class Story:
    """One program, which stays open for all its cases."""

    program: Program
    size: tuple[int, int]
    reset: str  # the script that leads to the state in which each case begins
    cases: Sequence[Case]
    respond: float = 1.5  # seconds
    opening: str = ""  # a script that runs once
    templates: dict[str, tuple[str, Sequence[int]]] = field(default_factory=dict)  # a script, then a cut


works = partial(Case, None, "it works")
grounding = partial(Case, "grounding")
action = partial(Case, "action")
perception = partial(Case, "perception")
plan = partial(Case, "plan")
execution = partial(Case, "execution")
game = partial(Case, "game")


def rises(sensor: str, by: int = 1) -> str:
    return f"{sensor} == @{sensor} + {by}"


def shows(text: str, within: Sequence[int] | None = None) -> str:
    return f'text_present("{text}"{f", within={list(within)}" if within else ""})'


def opens(title: str) -> str:
    return f'window_present("{title}")'


def ticked(label: str) -> str:
    return f'checked(find(field="{label}"))'
