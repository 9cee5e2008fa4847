"""What a model may answer. These forms have no key for a guard, a window, a program or a parameter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field

from tercet.agents import prompts
from tercet.agents.permissions import check_expression
from tercet.agents.pictures import Viewport
from tercet.agents.prompts import Schema, record
from tercet.agents.session import MAX_WAIT, actions_from
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.verdict import CAUSES
from tercet.runtime.plan.forms import Form
from tercet.runtime.plan.steps import PlanCompiler, check_action
from tercet.runtime.plan.subgoal import Subgoal, validated
from tercet.sensors.traits import Trait

SHOWS_A_STATE = Trait.READS_REGION | Trait.READS_WINDOWS | Trait.READS_STORE
MAX_SUBGOALS = 5  # in one piece of advice
MAX_SENTENCE = 200  # characters of a name or a reason

Json = dict[str, Any]

_TEXT = {"type": "string", "maxLength": MAX_SENTENCE}
_ACTIONS = {"type": "array", "items": prompts.action_schema(), "minItems": 1, "maxItems": 10}
_SUBGOAL = record(
    {"name": _TEXT, "do": _ACTIONS, "expect": _TEXT}, {"fails_if": _TEXT, "respond": {"type": "number"}}
)
_GIVE_UP = record({"give_up": _TEXT})


def _one_of(*shapes: Schema) -> Schema:
    return {"type": "object", "anyOf": list(shapes)}


PROPOSAL = _one_of(_SUBGOAL, record({"done": _TEXT}), _GIVE_UP)
ADVICE = _one_of(
    record({"first": {"type": "array", "items": _SUBGOAL, "minItems": 1, "maxItems": MAX_SUBGOALS}}),
    record({"instead": _ACTIONS}),
    _GIVE_UP,
)
ATTRIBUTION = record({"because": _TEXT, "cause": {"type": "string", "enum": [*CAUSES]}})


def choice_schema(labels: Sequence[str]) -> Schema:
    return record({"label": {"type": "string", "enum": [*labels, "none"]}})


@dataclass(frozen=True, slots=True)
class Reached:
    """The model holds that the goal is reached, and that this expression shows it."""

    evidence: str


@dataclass(frozen=True, slots=True)
class GaveUp:
    why: str


class _Step(Form):
    name: str | None = None
    do: Any
    expect: str
    fails_if: str | None = None
    respond: Annotated[float, Field(gt=0, le=MAX_WAIT)] | None = None


@dataclass(frozen=True, slots=True)
class Checker:
    """Turns answers into the runtime's values, or raises with what the model should mend."""

    preparer: PlanCompiler
    viewport: Viewport

    def proposal(self, answer: Json) -> Subgoal | Reached | GaveUp:
        match _given(answer):
            case {"give_up": why, **rest} if not rest:
                return GaveUp(sentence(why))
            case {"done": evidence, **rest} if not rest:
                if not isinstance(evidence, str):
                    raise TercetError("`done` is an expression that is true on the screen now")
                return Reached(self._condition(evidence, "done", SHOWS_A_STATE))
        return self._subgoal(answer)

    def advice(self, answer: Json) -> Any:
        match _given(answer):
            case {"give_up": _, **rest} if not rest:
                return None
            case {"instead": written, **rest} if not rest:
                return self._actions(written, "instead")
            case {"first": list(steps), **rest} if not rest and 0 < len(steps) <= MAX_SUBGOALS:
                return [self._subgoal(step) for step in steps]
        raise TercetError(
            f"it must have one key: first, with 1 to {MAX_SUBGOALS} subgoals; instead; or give_up"
        )

    def _subgoal(self, written: Any) -> Subgoal:
        step = validated(_Step, _given(written), lambda path: ".".join(["the subgoal", *map(str, path[:1])]))
        return Subgoal(
            name=sentence(step.name) if step.name else None,
            do=self._actions(step.do, "do"),
            expect=self._condition(step.expect, "expect", SHOWS_A_STATE | Trait.REACTION),
            fails_if=step.fails_if and self._condition(step.fails_if, "fails_if", SHOWS_A_STATE),
            respond=step.respond,
        )

    def _actions(self, written: Any, place: str) -> Any:
        actions = actions_from(written, self.viewport, place)
        for action in actions:
            check_action(action, self.preparer.program, self.preparer.guards)
        return actions

    def _condition(self, text: str, key: str, looks: Trait) -> str:
        """No parameters are given to it, since one may be a secret."""
        source = replace(self.preparer.places, name=key, marks={}).source(text, ())
        expression = self.preparer.program.condition(source)
        check_expression(self.preparer.program, text)
        expression.check({})
        if not expression.traits & looks:
            raise TercetError(f'`{key}` must read something on the screen, as text_present("Saved") does')
        return self.viewport.expression(text)


def attribution(answer: Json) -> tuple[str, str]:
    cause = str(answer.get("cause")).strip().lower()
    if cause not in CAUSES:
        raise TercetError(f"`cause` is one of {', '.join(CAUSES)}{did_you_mean(cause, CAUSES)}")
    return cause, f"a model's guess: {sentence(answer.get('because') or 'it gave no reason').rstrip('.')}"


def choice(labels: Sequence[str], answer: Json) -> str | None:
    label = str(answer.get("label", "")).strip().upper()
    if label != "NONE" and label not in labels:
        raise TercetError(f'`label` is one of those on the picture, {labels[0]} to {labels[-1]}, or "none"')
    return None if label == "NONE" else label


def sentence(text: Any) -> str:
    """A model's words as one printable line."""
    return " ".join("".join(each if each.isprintable() else " " for each in str(text)).split())[:MAX_SENTENCE]


def _given(answer: Any) -> Any:
    if not isinstance(answer, dict):
        return answer
    return {key: value for key, value in answer.items() if value not in (None, "")}
