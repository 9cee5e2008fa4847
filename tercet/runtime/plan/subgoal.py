"""Subgoals and plans as users write them, in Python or in a file."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from tercet.core.actions import Action
from tercet.core.errors import TercetError
from tercet.core.guards import Guards
from tercet.core.locator import Locator
from tercet.core.times import LONGEST, Times
from tercet.runtime.plan.forms import (
    SHOULD_BE_TEXT,
    ActionForm,
    Form,
    KeyFaultError,
    LocatorForm,
    Rectangle,
    Text,
    TextOrJoin,
    Whole,
    may_verify_itself,
)
from tercet.runtime.plan.texts import PARAMETER, secret_texts, with_secrets_marked
from tercet.sensors.values import Params

FORMAT_VERSION = 1
MAX_ROUNDS = 1_000_000
EXPRESSION_KEYS = ("expect", "ensure", "fails_if", "when", "requires", "until", "progress")

Path = tuple[str | int, ...]  # keys and indices, from the top of a plan down to one value
Place = Callable[[Path], str]


def as_tuple(data: Any) -> tuple[Any, ...]:
    return () if data is None else tuple(data) if isinstance(data, list | tuple) else (data,)


def _deeds(data: Any) -> tuple[Any, ...]:
    """Actions stay as they were written until their parameters are known."""
    deeds = as_tuple(data)
    if not all(isinstance(deed, Action | Mapping) for deed in deeds):
        raise ValueError("an action is written like {click: [40, 200]} or {press: enter}")
    return deeds


def _areas(data: Any) -> tuple[Any, ...]:
    """They too stay as they were written. One alone need not be in a list."""
    items = as_tuple(data)
    alone = len(items) == 4 and all(re.fullmatch(r"-?[\d.]+|\$\w+", str(each)) for each in items)
    return tuple(_written_area(each) for each in ((items,) if alone else items))


def _written_area(area: Any) -> Any:
    if isinstance(area, Locator):
        return {key: _written_area(value) for key, value in area.given.items()}
    return list(area) if isinstance(area, tuple) else area


def _checked(build: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def check(data: Any) -> Any:
        try:
            return build(data)
        except TercetError as error:
            raise ValueError(str(error)) from None

    return check


def _truth_or_text(data: Any) -> Any:
    return {"true": True, "false": False}.get(data.lower(), data) if isinstance(data, str) else data


Deeds = Annotated[Any, PlainValidator(_deeds, ActionForm | list[ActionForm])]
Seconds = Annotated[float, Field(ge=0, le=LONGEST)]
Condition = Annotated[
    str, BeforeValidator(lambda data: str(data).lower() if isinstance(data, bool) else data, str | bool)
]


class Budget(Form):
    attempts: Annotated[int, Field(ge=1, le=1000)] | None = None
    seconds: Seconds | None = None
    stall: Seconds | None = None


class Repeat(Form):
    """A count, or `{until: EXPR}`; with both, the count is the most rounds."""

    count: Annotated[Any, PlainValidator(lambda count: count, Whole)] = None
    until: Condition | None = None

    @model_validator(mode="after")
    def _has_an_end(self) -> "Repeat":
        if self.count is None and self.until is None:
            raise ValueError("repeat is a count, or {until: EXPRESSION}")
        return self


class Timed(Form):
    ignore: Annotated[
        Any, PlainValidator(_areas, list[Rectangle | LocatorForm] | Rectangle | LocatorForm)
    ] = ()
    hold: Seconds | None = None
    quiet: Seconds | None = None
    respond: Seconds | None = None
    timeout: Seconds | None = None

    @property
    def times(self) -> Times:
        return Times(self.hold, self.quiet, self.respond, self.timeout)


class Subgoal(Timed):
    """Something to bring about, and how to tell that it has been. Its fields are a plan step's keys.

    Subgoal(do=tercet.click(text="7"), expect="display == 7", otherwise=[tercet.press("7")])
    """

    name: TextOrJoin | None = None
    when: Condition | None = None
    requires: Condition | None = None
    do: Deeds = ()
    steps: Sequence["Subgoal"] = ()
    choose: Sequence["Subgoal"] = ()
    expect: Condition | None = None
    ensure: Condition | None = None
    fails_if: Condition | None = None
    otherwise: Annotated[
        Any,
        PlainValidator(
            lambda data: tuple(map(_deeds, as_tuple(data))), ActionForm | list[ActionForm | list[ActionForm]]
        ),
    ] = ()
    clear: Deeds = ()
    budget: Budget = Budget()
    repeat: Annotated[
        Repeat | None,
        BeforeValidator(
            lambda data: {"count": data} if isinstance(data, int | str) else data, Repeat | Whole
        ),
    ] = None
    window: TextOrJoin | None = None
    once: Annotated[bool | TextOrJoin, BeforeValidator(_truth_or_text)] = False
    repeatable: bool = False
    about: TextOrJoin | None = None
    progress: Condition | None = None
    scene: TextOrJoin | None = None

    def __init__(self, **keys: Any) -> None:
        try:
            super().__init__(**keys)
        except ValidationError as errors:
            raise TercetError(f"Subgoal: {describe_error(errors)[1]}") from None

    # Tells pydantic that a step inside a plan needs no call of this, so its errors keep their place.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    @model_validator(mode="after")
    def _coherent(self) -> "Subgoal":
        bodies = [key for key in ("do", "steps", "choose") if getattr(self, key)]
        if len(bodies) > 1:
            raise ValueError(f"a step has one of do, steps and choose, not {' and '.join(bodies)}")
        if self.expect and self.ensure:
            raise ValueError("a step has expect or ensure, not both")
        verifies_itself = bool(self.do) and all(map(may_verify_itself, self.do))
        if not (self.expect or self.ensure or verifies_itself) and (
            self.otherwise or self.fails_if or not (self.steps or self.choose)
        ):
            name = f"the step {self.name!r}" if self.name else "this step"
            raise ValueError(f"{name} has no postcondition; add `expect:` with what must be true after it")
        if self.budget.stall is not None and not (self.progress and self.name):
            raise ValueError("a step with a `stall` budget needs `progress`, and a `name` to be known by")
        if self.once is not False and self.repeatable:
            raise ValueError("a step cannot be both once and repeatable")
        return self


class World(Form):
    name: str
    seed: int = 0
    faults: Sequence[Mapping[str, Any]] = ()


class GuardsForm(Form):
    focus: bool = True
    mouse: bool = True
    panic_key: Text | None = Guards().panic_key
    actions_per_second: float | None = Guards().actions_per_second
    hold_seconds: float | None = Guards().hold_seconds
    run_seconds: float | None = Guards().run_seconds
    denied_keys: Sequence[Text] = Guards().denied_keys

    def guards(self, outer: Guards) -> Guards:
        """The `outer` guards, with what was written here in their place."""
        return Guards(
            **{
                key: getattr(self if key in self.model_fields_set else outer, key)
                for key in type(self).model_fields
            }
        )


def _sound_guards(form: GuardsForm) -> GuardsForm:
    form.guards(Guards())
    return form


def _version(version: Any) -> int:
    if str(version) != str(FORMAT_VERSION):
        raise ValueError(f"this Tercet reads plans of version {FORMAT_VERSION}, not {version}; upgrade it")
    return FORMAT_VERSION


def _params(data: Any) -> Any:
    """A list names parameters that have no default."""
    return dict.fromkeys(map(str, data)) if isinstance(data, list) else data


class Plan(Timed):
    """A Tercet plan: steps for one program, each with a postcondition."""

    editor_schema: str | None = Field(default=None, alias="$schema")
    version: Annotated[int, PlainValidator(_version, Literal[1])] = FORMAT_VERSION
    name: Text | None = None
    window: TextOrJoin | None = None
    launch: Sequence[TextOrJoin] = ()
    world: Annotated[
        World | None,
        BeforeValidator(lambda data: {"name": data} if isinstance(data, str) else data, World | str),
    ] = None
    accessibility: Annotated[
        bool | Literal["auto"], Field(description="Whether locators also use the accessibility tree.")
    ] = "auto"
    sensors: str | None = None
    functions: Annotated[
        str | None, Field(description="A Python file, whose functions the expressions may call.")
    ] = None
    atlas: str | None = None
    size: tuple[int, int] | None = None
    params: Annotated[Mapping[str, Any], BeforeValidator(_params, Mapping[str, Any] | list[str])] = {}
    requires: Annotated[Condition | None, Field(description="What must be true before every action.")] = None
    guards: Annotated[GuardsForm, AfterValidator(_checked(_sound_guards))] = GuardsForm()
    before: Annotated[Sequence[Subgoal], Field(description="Steps that run once, before the first row.")] = ()
    steps: Annotated[
        Sequence[Subgoal],
        Field(min_length=1, description="With --each they run for each row, whose number is $row_number."),
    ]
    after: Annotated[Sequence[Subgoal], Field(description="Steps that run once, after the last row.")] = ()
    safe_state: Annotated[
        Any, PlainValidator(as_tuple, Subgoal | ActionForm | list[Subgoal | ActionForm])
    ] = ()
    reflexes: Sequence[Subgoal] = ()

    @model_validator(mode="before")
    @classmethod
    def _secrets_in_joins(cls, data: Any) -> Any:
        secrets = set(filter(PARAMETER.fullmatch, secret_texts(data)))
        return with_secrets_marked(data, secrets) if secrets else data

    @property
    def all_steps(self) -> list[Subgoal]:
        return [*self.before, *self.steps, *self.after]

    def only(self, steps: Sequence[Subgoal]) -> "Plan":
        """This plan with these steps, and none before or after them."""
        keys = {key: getattr(self, key) for key in self.model_fields_set - {"before", "after"}}
        return Plan.model_construct(**{**keys, "steps": steps})

    def with_defaults(self, params: Params) -> dict[str, Any]:
        return {**{name: value for name, value in self.params.items() if value is not None}, **params}


def validated(kind: Any, data: Any, place: Place, at: Path = ()) -> Any:
    """`data` as a `kind`, or an error with the place. It never repeats the value, which may be secret."""
    try:
        return (
            kind.__pydantic_validator__ if hasattr(kind, "model_fields") else TypeAdapter(kind)
        ).validate_python(data)
    except ValidationError as errors:
        path, message = describe_error(errors)
        raise TercetError(f"{place(at + path)}: {message}") from None


def describe_error(errors: ValidationError) -> tuple[Path, str]:
    error: ErrorDetails = max(errors.errors(), key=lambda each: len(each["loc"]))
    cause, path = error.get("ctx", {}).get("error"), error["loc"]
    if isinstance(cause, KeyFaultError):
        return (*path, cause.key), str(cause)
    if cause is not None:
        return path, str(cause)
    key = next((part for part in reversed(path) if isinstance(part, str) and part.isidentifier()), "this")
    if error["type"] == "missing" and isinstance(path[-1], str):
        return path, f"the key {key!r} is missing"
    return path, f"{key} {_IN_WORDS.get(error['type'], error['msg'].replace('Input ', '', 1))}"


_IN_WORDS = {
    "model_type": "should be a mapping of keys to values",
    "missing": "has too few items",
    "sequence_str": "should be a list, as in [first, second]",
    "is_instance_of": "should be a list",
    "string_type": SHOULD_BE_TEXT,
    "too_short": "should not be empty",
}
