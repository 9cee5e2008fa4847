"""Actions as a plan writes them: `{click: {text: OK}}`. A value that is just `$name` is a parameter."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    PlainValidator,
    TypeAdapter,
    WrapValidator,
    model_validator,
)

from tercet.core import verbs
from tercet.core.actions import Action, Pause, Target
from tercet.core.elements import ROLES
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.geometry import Rect
from tercet.core.own_postconditions import own_postcondition
from tercet.grounding.overlays import cell_rect
from tercet.runtime.plan.texts import ONLY_TYPED, SecretText, folded, is_join


class Form(BaseModel):
    """Refuses a key that it does not know, with the nearest that it does."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        known = [field.alias or name for name, field in cls.model_fields.items()]
        keys = folded(data)
        for key in data:
            if str(key).strip().lower() not in known:
                hint = did_you_mean(str(key), known) or f"; the keys here are {', '.join(known)}"
                bare = "secret" in keys and data[key] is None  # It may be the rest of a secret with a comma.
                named = "" if bare else f" {key!r}"
                raise KeyFaultError(str(key), f"unknown key{named}{hint}")
        if len(keys) < len(data):
            raise ValueError("a key is given twice, in different letter case")
        return keys


class KeyFaultError(ValueError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class _OrParam:
    """Tells an editor that `$name` may stand here too."""

    def __get_pydantic_json_schema__(self, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"anyOf": [handler(schema), {"type": "string", "pattern": r"^\$"}]}


class Part(Form):
    """A part of a joined text that may be secret."""

    text: str | float
    secret: bool


class Join(Form):
    """Texts and parameters as one text, with nothing put between them."""

    join: Annotated[list["str | float | Part | Join"], Field(min_length=1)]


def _not_secret(text: Any) -> Any:
    if isinstance(text, SecretText):
        raise ValueError(ONLY_TYPED)
    return text


def _text_or_join(data: Any) -> Any:
    if is_join(data) or data is None:
        return data
    if isinstance(data, bool) or not isinstance(data, str | int | float):
        raise ValueError(f"this {SHOULD_BE_TEXT}")
    return str(data)


SHOULD_BE_TEXT = "should be a text; if it holds `: ` or begins with [ or {, put it in quotes"

Number = Annotated[float, _OrParam()]
Whole = Annotated[int, _OrParam()]
Text = Annotated[str, BeforeValidator(lambda text: text, json_schema_input_type=str | float)]
# Actions are checked with their joins made. A step's own texts are checked while they are still as written.
JoinedText = Annotated[str, BeforeValidator(_not_secret, json_schema_input_type=str | float | Join)]
TextOrJoin = Annotated[str | Mapping[str, Any], PlainValidator(_text_or_join, str | float | Join)]
Pair = Annotated[tuple[Number, Number], _OrParam()]
Rectangle = Annotated[tuple[Number, Number, Number, Number], _OrParam()]
Flag = Annotated[bool, _OrParam()]
_RECTANGLE: TypeAdapter[Any] = TypeAdapter(Rectangle, config=ConfigDict(allow_inf_nan=False))


def _rectangle_or_locator(data: Any, _: Any) -> Any:
    """Its shape says which it is, so an error speaks of that one alone."""
    if data is None:
        return None
    return (
        _RECTANGLE.validate_python(data)
        if isinstance(data, list | tuple)
        else LocatorForm.model_validate(data)
    )


class LocatorForm(Form):
    """A text alone stands for `{text: ...}`."""

    text: JoinedText | None = None
    image: JoinedText | None = None
    any_color: Flag | None = None
    field: JoinedText | None = None
    row: JoinedText | None = None
    column: JoinedText | None = None
    role: str | None = Field(default=None, examples=[*ROLES])
    exact: Flag | None = None
    right_of: "LocatorForm | None" = None
    left_of: "LocatorForm | None" = None
    above: "LocatorForm | None" = None
    below: "LocatorForm | None" = None
    color: str | None = None
    tolerance: Number | None = None
    hue: Pair | None = None
    saturation: Pair | None = None
    value: Pair | None = None
    min_area: Whole | None = None
    within: "Annotated[Rectangle | LocatorForm | None, WrapValidator(_rectangle_or_locator)]" = None
    nth: Whole | None = None

    @model_validator(mode="before")
    @classmethod
    def _point_or_text(cls, data: Any) -> Any:
        return (
            data if isinstance(data, Mapping) else {"at" if isinstance(data, list | tuple) else "text": data}
        )

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        point = [{"type": "array", "minItems": 2, "maxItems": 2}] * ("at" in cls.model_fields)
        text = {"type": ["string", "number"]}
        return {"anyOf": [handler(schema), *point, text, handler(Join.__pydantic_core_schema__)]}

    def given(self, form: "type[LocatorForm]") -> dict[str, Any]:
        given = ((key, getattr(self, key)) for key in form.model_fields)
        return {
            key: value.given(LocatorForm) if isinstance(value, LocatorForm) else value
            for key, value in given
            if value is not None
        }


def area_of(written: Any) -> Any:
    """A rectangle or a locator from a plan, as the API would take it."""
    checked = _rectangle_or_locator(written, None)
    return checked.given(LocatorForm) if isinstance(checked, LocatorForm) else checked


class TargetForm(LocatorForm):
    at: Pair | None = None
    mark: Whole | None = None
    cell: JoinedText | None = None
    offset: Pair | None = None
    scroll: Flag | None = None
    stable: Flag | None = None

    def target(self) -> Target:
        if self.cell is not None:
            cell_rect(Rect(0, 0, 64, 64), self.cell)
        return verbs.target(**self.given(TargetForm))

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
    text: JoinedText
    secret: bool = False

    @model_validator(mode="before")
    @classmethod
    def _secret_with_a_secret_part(cls, data: Any) -> Any:
        text = folded(data).get("text")
        return {**folded(data), "text": text.text, "secret": True} if isinstance(text, SecretText) else data


class FillForm(TypeForm):
    into: TargetForm


class SelectForm(Form):
    into: TargetForm
    option: JoinedText


class HoldForm(Form):
    key: JoinedText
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
    press: JoinedText | list[JoinedText] | None = None
    key_down: JoinedText | None = None
    key_up: JoinedText | None = None
    hold: HoldForm | None = None
    type: Annotated[
        TypeForm | None,
        BeforeValidator(
            lambda data: data if isinstance(data, Mapping) else {"text": data}, TypeForm | str | float | Join
        ),
    ] = None
    fill: FillForm | None = None
    select: SelectForm | None = None
    check: TargetForm | None = None
    uncheck: TargetForm | None = None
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
    "select": lambda form: verbs.select(form.into.target(), form.option),
    "check": lambda form: verbs.check(form.target()),
    "uncheck": lambda form: verbs.uncheck(form.target()),
    "look": lambda distance: verbs.look(*distance),
    "wait": verbs.wait,
    "release_all": lambda _: verbs.release_all(),
}


def may_verify_itself(item: Any) -> bool:
    """Whether an action, as it is written, is of a kind that needs no postcondition."""
    if not isinstance(item, Mapping):
        return isinstance(item, Pause) or own_postcondition([item]) is not None
    return folded(item).keys() <= {"fill", "select", "check", "uncheck", "wait"}


def is_action(item: Any) -> bool:
    """Tells an action from a step, where either may stand."""
    if not isinstance(item, Mapping):
        return isinstance(item, Action)
    return len(item) == 1 and str(*item).lower() in ActionForm.model_fields
