"""How a runtime may recover from a refuted step, and whom it may ask."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

from tercet.core.images import Image
from tercet.core.verdict import HandedOff, Refuted, Verdict
from tercet.runtime.plan.steps import PlanCompiler
from tercet.runtime.plan.subgoal import Subgoal


@dataclass(frozen=True, slots=True)
class Situation:
    """What `replan` and `advisor` are told."""

    subgoal: Subgoal
    verdicts: tuple[Verdict, ...]  # of this subgoal, in order
    account: tuple[str, ...]  # what has been tried, in words
    frame: Image | None = field(repr=False)
    preparer: PlanCompiler | None = field(default=None, repr=False)  # what will check the advice


@dataclass(frozen=True, slots=True, kw_only=True)
class Recovery:
    """Each part can be switched off, so that an experiment can have a control arm.

    The callbacks run off the tick. `replan` and `advisor` return subgoals to run before the step is tried
    again, or an action to try in its place, or None to let the ladder climb. `chooser` gets a picture, the
    target's text and the labels drawn on the picture, and returns one of the labels or None; with it, the
    marks and the grid become routes for any target that has a text. `attributor` gets a refuted verdict
    whose basis is `default`, and returns a cause and the reason for it, or None.
    """

    retry: bool = True
    alternatives: bool = True
    replan: Callable[[Situation], Any] | None = None
    advisor: Callable[[Situation], Any] | None = None
    safe_state: bool = True
    hand_off: bool = True  # off, a plan goes on past a failed step, calls nobody, and reports it at its end
    on_hand_off: Callable[[HandedOff], Any] | None = None
    no_progress: bool = True
    distrust: bool = True
    chooser: Callable[[Image, str, Sequence[str]], str | None] | None = None
    attributor: Callable[[Refuted], tuple[str, str] | None] | None = None
    callback_seconds: float = 120  # a callback that takes longer is taken to have no answer


@runtime_checkable
class Counsel(Protocol):
    """What `attach(model=...)` takes: a `tercet.agents.Seat`."""

    def seated(self, recovery: Recovery) -> Recovery:
        """`recovery`, with the model in the place of each callback that is not set."""
