"""Actions and their targets, as plain values."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal

from tercet.core.geometry import Point, Rect
from tercet.core.keys import Button
from tercet.core.locator import Locator, in_words

HIDDEN = "•••"  # stands for a secret text wherever it would be shown or stored


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Target(Locator):
    """What is meant (a locator's keys, `mark`), where it is thought to be (`at`, `cell`), or both."""

    __match_args__ = ("at", "text", "image", "mark", "cell", "within", "nth", "offset")

    at: Point | None = None
    mark: int | None = None  # a number on the picture that `runtime.marks()` gave last
    cell: str | None = None  # a cell of the grid, such as "C4", or of the grid inside it: "C4/B2"
    offset: Point | None = None  # from the centre of what was found
    scroll: bool | None = None  # its pane is scrolled until it is in view
    stable: bool | None = None  # it must have stopped moving; None leaves that to its kind

    def __init__(
        self,
        at: Point | None = None,
        text: str | None = None,
        image: str | None = None,
        mark: int | None = None,
        cell: str | None = None,
        within: Rect | Locator | None = None,
        nth: int | None = None,
        offset: Point | None = None,
        **keys: Any,
    ) -> None:
        keys |= zip(self.__match_args__, (at, text, image, mark, cell, within, nth, offset), strict=True)
        for each in fields(self):
            object.__setattr__(self, each.name, keys.pop(each.name, None))
        if keys:
            raise TypeError(f"Target has no key {min(keys)!r}")

    def __str__(self) -> str:
        named = {key: value for key, value in self.given.items() if key not in ("within", "nth")}
        what = [in_words(key, value) for key, value in named.items()]
        what += [f"{key} {getattr(self, key)}" for key in ("mark", "cell") if getattr(self, key)]
        what += [f"at {self.at}" if what else str(self.at)] if self.at else []
        what += [in_words(key, value) for key in ("within", "nth", "offset") if (value := getattr(self, key))]
        return " ".join(what)


@dataclass(frozen=True, slots=True)
class Click:
    target: Target | None  # None is wherever the pointer is
    button: Button = "left"
    count: int = 1
    holding: tuple[str, ...] = ()  # keys that are down meanwhile
    kind: Literal["click"] = field(default="click", repr=False)

    def __str__(self) -> str:
        times = {1: "", 2: "double-", 3: "triple-"}[self.count]
        button = "" if self.button == "left" else f"{self.button}-"
        return f"{'+'.join([*self.holding, f'{times}{button}click'])} {self.target or ''}".strip()


@dataclass(frozen=True, slots=True)
class Move:
    target: Target
    kind: Literal["move"] = field(default="move", repr=False)

    def __str__(self) -> str:
        return f"move to {self.target}"


@dataclass(frozen=True, slots=True)
class Drag:
    target: Target
    to: Target
    button: Button = "left"
    kind: Literal["drag"] = field(default="drag", repr=False)

    def __str__(self) -> str:
        return f"drag {self.target} to {self.to}"


@dataclass(frozen=True, slots=True)
class Scroll:
    target: Target | None
    right: int = 0  # notches
    down: int = 0
    kind: Literal["scroll"] = field(default="scroll", repr=False)

    def __str__(self) -> str:
        ways = (("down", self.down), ("up", -self.down), ("right", self.right), ("left", -self.right))
        over = f" over {self.target}" if self.target else ""
        return f"scroll {' and '.join(f'{way} {notches}' for way, notches in ways if notches > 0)}{over}"


@dataclass(frozen=True, slots=True)
class Pointer:
    """Half a click."""

    target: Target | None
    down: bool
    button: Button = "left"
    kind: Literal["pointer"] = field(default="pointer", repr=False)

    def __str__(self) -> str:
        return f"{self.button} button {'down' if self.down else 'up'} {self.target or ''}".strip()


@dataclass(frozen=True, slots=True)
class Press:
    """One key or a chord, pressed and released; with `seconds`, held that long."""

    keys: tuple[str, ...]
    seconds: float | None = None
    kind: Literal["press"] = field(default="press", repr=False)

    def __str__(self) -> str:
        keys = "+".join(self.keys)
        return f"press {keys}" if self.seconds is None else f"hold {keys} for {self.seconds:g} s"


@dataclass(frozen=True, slots=True)
class Key:
    """Half a press."""

    keys: tuple[str, ...]
    down: bool
    kind: Literal["key"] = field(default="key", repr=False)

    def __str__(self) -> str:
        return f"{'+'.join(self.keys)} {'down' if self.down else 'up'}"


@dataclass(frozen=True, slots=True, repr=False)
class Type:
    """Text entered where the focus is or, with a target, in place of that field's text."""

    text: str
    target: Target | None = None
    secret: bool = False
    kind: Literal["type"] = "type"

    def __str__(self) -> str:
        text = HIDDEN if self.secret else repr(self.text if len(self.text) <= 60 else self.text[:59] + "…")
        return f"fill {self.target} with {text}" if self.target else f"type {text}"

    def __repr__(self) -> str:
        return f"Type(text={HIDDEN if self.secret else self.text!r}, target={self.target!r})"


@dataclass(frozen=True, slots=True)
class SelectOption:
    """Opens a drop-down and presses one of its options."""

    target: Target
    option: str
    kind: Literal["select"] = field(default="select", repr=False)

    def __str__(self) -> str:
        return f"select {self.option!r} in {self.target}"


@dataclass(frozen=True, slots=True)
class SetChecked:
    """Presses a check box, a radio button or a switch, unless it is in that state already."""

    target: Target
    on: bool = True
    kind: Literal["check"] = field(default="check", repr=False)

    def __str__(self) -> str:
        return f"{'check' if self.on else 'uncheck'} {self.target}"


@dataclass(frozen=True, slots=True)
class Look:
    dx: int
    dy: int
    kind: Literal["look"] = field(default="look", repr=False)

    def __str__(self) -> str:
        return f"look [{self.dx}, {self.dy}]"


@dataclass(frozen=True, slots=True)
class Pause:
    seconds: float
    kind: Literal["pause"] = field(default="pause", repr=False)

    def __str__(self) -> str:
        return f"wait {self.seconds:g} s"


@dataclass(frozen=True, slots=True)
class ReleaseAll:
    kind: Literal["release_all"] = field(default="release_all", repr=False)

    def __str__(self) -> str:
        return "release all"


Action = (
    Click
    | Move
    | Drag
    | Scroll
    | Pointer
    | Press
    | Key
    | Type
    | SelectOption
    | SetChecked
    | Look
    | Pause
    | ReleaseAll
)


def targets_of(action: Action) -> dict[str, Target]:
    """The action's targets, by the field that holds each."""
    values: dict[str, Any] = {each.name: getattr(action, each.name) for each in fields(action)}
    return {name: value for name, value in values.items() if isinstance(value, Target)}


def describe(actions: tuple[Action, ...]) -> str:
    return ", then ".join(map(str, actions)) or "wait"
