"""What must be true before an action is sent: its own `requires`, its plan's and its runtime's."""

from collections.abc import Sequence
from typing import NamedTuple

from tercet.core.actions import Action, Key, Pointer, ReleaseAll
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Expression
from tercet.sensors.values import Params
from tercet.sensors.view import View


class Unmet(NamedTuple):
    condition: Expression
    params: Params
    unknown: Undefined | None  # None if it is false

    @property
    def why(self) -> str:
        state = "was false" if self.unknown is None else f"could not be read: {self.unknown.why}"
        return f"the precondition `{self.condition.text}` {state}"


def first_unmet(
    context: RunContext,
    actions: Sequence[Action],
    own: Expression | None,
    params: Params,
    patience: float = 0,
    origin: View | None = None,
) -> Task[Unmet | None]:
    """Letting go of a key or a button is held back only by its `own` precondition."""
    standing = [] if all(map(_lets_go, actions)) else context.preconditions
    for condition, given in [*standing, *([(own, params)] if own else [])]:
        holds = yield from context.read(condition, given, patience, origin)
        if holds is not True:
            return Unmet(condition, given, holds if isinstance(holds, Undefined) else None)
    return None


def _lets_go(action: Action) -> bool:
    return isinstance(action, ReleaseAll) or (isinstance(action, Key | Pointer) and not action.down)
