"""Actions as a plan writes them: `{click: {text: OK}}`. A value that is just `$name` is a parameter."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, GetJsonSchemaHandler, model_validator

from tercet.core import verbs
from tercet.core.actions import Action, Target
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.geometry import Rect
from tercet.grounding.overlays import cell_rect
from tercet.sensors.values import Params

_PARAM = re.compile(r"\$([^\W\d]\w*)")


class Form(BaseModel):
    """Refuses a key that it does not know, with the nearest that it does."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        known = [field.alias or name for name, field in cls.model_fields.items()]
        folded = {str(key).strip().lower(): value for key, value in data.items()}
        for key in data:
            if str(key).strip().lower() not in known:
                hint = did_you_mean(str(key), known) or f"; the keys here are {', '.join(known)}"
                raise KeyFaultError(str(key), f"unknown key {key!r}{hint}")
        if len(folded) < len(data):
            raise ValueError("a key is given twice, in different letter case")
        return folded


class KeyFaultError(ValueError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class _OrParam:
    """Tells an editor that `$name` may stand here too."""

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"anyOf": [handler(schema), {"type": "string", "pattern": r"^\$"}]}


Number = Annotated[float, _OrParam()]
Whole = Annotated[int, _OrParam()]
Text = Annotated[str, BeforeValidator(lambda text: text, json_schema_input_type=str | float)]
Pair = Annotated[tuple[Number, Number], _OrParam()]


class TargetForm(Form):
    at: Pair | None = None
    text: Text | None = None
    image: str | None = None
    mark: Whole | None = None
    cell: str | None = None
    within: Annotated[tuple[Number, Number, Number, Number], _OrParam()] | None = None
    nth: Whole | None = None
    offset: Pair | None = None

    @model_validator(mode="before")
    @classmethod
    def _point_or_text(cls, data: Any) -> Any:
        return (
            data if isinstance(data, Mapping) else {"at" if isinstance(data, list | tuple) else "text": data}
        )

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        point = {"type": "array", "minItems": 2, "maxItems": 2}
        return {"anyOf": [handler(schema), point, {"type": ["string", "number"]}]}

    def target(self) -> Target:
        if self.cell is not None:
            cell_rect(Rect(0, 0, 64, 64), self.cell)
        return verbs.target(**{key: getattr(self, key) for key in TargetForm.model_fields})

    def where(self) -> list[Target]:
        """The target, or none for wherever the pointer is."""
        return [self.target()] if self.model_fields_set & TargetForm.model_fields.keys() else []


class ClickForm(TargetForm):
    button: str | None = None
    count: Literal[1, 2, 3, "1", "2", "3"] | None = None
    holding: str | None = None

    def click(self, button: str = "left", count: int = 1) -> Action:
        return verbs.click(
            *self.where(), button=self.button or button, count=int(self.count or count), holding=self.holding
        )


class PointerForm(TargetForm):
    button: str = "left"


class TypeForm(Form):
    text: Text
    secret: bool = False


class FillForm(TypeForm):
    into: TargetForm


class HoldForm(Form):
    key: Text
    seconds: Number


class DragForm(Form):
    start: TargetForm = Field(alias="from")
    to: TargetForm
    button: str = "left"


class ScrollForm(Form):
    down: Whole = 0
    up: Whole = 0
    right: Whole = 0
    left: Whole = 0
    over: TargetForm | None = None


class ActionForm(Form):
    """Exactly one of its keys."""

    click: ClickForm | None = None
    right_click: ClickForm | None = None
    double_click: ClickForm | None = None
    triple_click: ClickForm | None = None
    move: TargetForm | None = None
    drag: DragForm | None = None
    scroll: ScrollForm | None = None
    pointer_down: PointerForm | None = None
    pointer_up: PointerForm | None = None
    press: Text | list[Text] | None = None
    key_down: Text | None = None
    key_up: Text | None = None
    hold: HoldForm | None = None
    type: Annotated[
        TypeForm | None,
        BeforeValidator(
            lambda data: data if isinstance(data, Mapping) else {"text": data}, TypeForm | str | float
        ),
    ] = None
    fill: FillForm | None = None
    look: Pair | None = None
    wait: Number | None = None
    release_all: Literal[True, "true"] | None = None

    def action(self) -> Action:
        given = [key for key in self.model_fields_set if getattr(self, key) is not None]
        if len(given) != 1:
            many = f"; write {' and '.join(sorted(given))} as a list" if given else ", with its value"
            raise TercetError(f"an action is one key, such as click or press{many}")
        return _BUILD[given[0]](getattr(self, given[0]))


_BUILD: dict[str, Callable[[Any], Action]] = {
    "click": lambda form: form.click(),
    "right_click": lambda form: form.click(button="right"),
    "double_click": lambda form: form.click(count=2),
    "triple_click": lambda form: form.click(count=3),
    "move": lambda form: verbs.move(form.target()),
    "drag": lambda form: verbs.drag(form.start.target(), form.to.target(), button=form.button),
    "scroll": lambda form: verbs.scroll(**{**dict(form), "over": form.over and form.over.target()}),
    "pointer_down": lambda form: verbs.pointer_down(*form.where(), button=form.button),
    "pointer_up": lambda form: verbs.pointer_up(*form.where(), button=form.button),
    "press": lambda keys: verbs.press(keys) if isinstance(keys, str) else verbs.press(*keys or [""]),
    "key_down": verbs.key_down,
    "key_up": verbs.key_up,
    "hold": lambda form: verbs.hold(form.key, form.seconds),
    "type": lambda form: verbs.type(form.text, secret=form.secret),
    "fill": lambda form: verbs.fill(form.into.target(), form.text, secret=form.secret),
    "look": lambda distance: verbs.look(*distance),
    "wait": verbs.wait,
    "release_all": lambda _: verbs.release_all(),
}


def is_action(item: Any) -> bool:
    """Tells an action from a step, where either may stand."""
    if not isinstance(item, Mapping):
        return isinstance(item, Action)
    return len(item) == 1 and str(*item).lower() in ActionForm.model_fields


def with_params(data: Any, params: Params) -> Any:
    """`data` with each value that is just `$name` replaced by that parameter. `$$` begins a plain `$`."""
    if isinstance(data, Mapping):
        return {key: with_params(value, params) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [with_params(value, params) for value in data]
    if not isinstance(data, str):
        return data
    if not _PARAM.fullmatch(data):
        return data[1:] if data.startswith("$") and _PARAM.fullmatch(data[1:]) else data
    if data[1:] not in params:
        hint = did_you_mean(data[1:], params) or f"; give it one, or write ${data} for the text itself"
        raise TercetError(f"the parameter {data} has no value{hint}")
    return params[data[1:]]
