"""A list of the lab's actions as steps for the runtime."""

from collections.abc import Sequence

from tercet.core import verbs
from tercet.runtime.plan.subgoal import Subgoal
from tercet.worlds.lab.contract import ACTIONS
from tercet.worlds.lab.layout import BUTTONS

COMMITS = "commits == @commits + 1"
TOLERANCE = 0.06  # of a reading: four standard deviations of the difference between two
NEW_BATCH = Subgoal(name="new batch", do=verbs.click(*BUTTONS["new"].centre), expect="commits == 0")


def step(action: str, expect: str = COMMITS) -> Subgoal:
    """An action with numbers is typed, and any other is clicked. None may be done twice."""
    name = action.lower().split()[0]
    do = verbs.type(f"{action}\n") if ACTIONS[name].parameters else verbs.click(*BUTTONS[name].centre)
    return Subgoal(name=action, do=do, expect=expect, budget={"attempts": 1})


def as_before(action: str, product: float | None) -> Subgoal:
    """A step as someone writes it who has seen it work: the green banner, and the reading of that time."""
    same = "" if product is None else f" and abs(product - {product}) <= {TOLERANCE * product:.3f}"
    return step(action, f"committed and {COMMITS}{same}")


def inputs(actions: Sequence[str]) -> int:
    """How many clicks and characters these steps send."""
    return sum(len(action) + 1 if ACTIONS[action.lower().split()[0]].parameters else 1 for action in actions)
