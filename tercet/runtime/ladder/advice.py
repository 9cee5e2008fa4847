"""What `replan` and `advisor` return, as plain data, so that a recording can hold it."""

from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter

from tercet.core.actions import Action
from tercet.core.errors import TercetError
from tercet.runtime.plan.forms import is_action
from tercet.runtime.plan.steps import Actions, PlanCompiler, Step
from tercet.runtime.plan.subgoal import Subgoal, as_tuple, validated

_ACTION: TypeAdapter[Action] = TypeAdapter(Action)


def advice_as_data(advice: Any) -> Any:
    """Subgoals as the mappings that a plan would have, and each action object as `{"action": its fields}`."""
    if isinstance(advice, Action):
        return {"action": _ACTION.dump_python(advice, mode="json")}
    if hasattr(advice, "model_fields_set"):
        return {key: advice_as_data(getattr(advice, key)) for key in sorted(advice.model_fields_set)}
    if isinstance(advice, Mapping):
        return {key: advice_as_data(value) for key, value in advice.items()}
    return [advice_as_data(item) for item in advice] if isinstance(advice, list | tuple) else advice


def advice_from_data(data: Any, preparer: PlanCompiler) -> tuple[tuple[Step, ...], Actions]:
    """The steps to run first, or the actions to try instead."""
    items = as_tuple(_with_actions(data))
    if all(map(is_action, items)):
        return (), preparer.actions(items, ())
    if not all(isinstance(item, Mapping) for item in items):
        raise TercetError("it must return subgoals, actions or None")
    return preparer.steps([validated(Subgoal, item, preparer.places) for item in items], ()), ()


def _with_actions(data: Any) -> Any:
    if isinstance(data, Mapping):
        if data.keys() == {"action"}:
            return validated(Action, data["action"], lambda _: "an action")
        return {key: _with_actions(value) for key, value in data.items()}
    return [_with_actions(item) for item in data] if isinstance(data, list) else data
