"""The functions that make actions. They bear the names of a plan's keys, and check what they are given."""

import builtins
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from tercet.core import actions
from tercet.core.actions import Action, Target
from tercet.core.elements import Element
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.geometry import Point
from tercet.core.keys import BUTTONS, Button, chord
from tercet.core.locator import KEYS, Locator, checked_keys, flag, whole_numbers
from tercet.core.times import check_seconds

MAX_TEXT = 100_000  # characters; typing more would take an hour
MAX_NOTCHES = 1000

Where = Target | Element | Sequence[float] | str  # a target, what `find` gave, a point, or a text
Inner = Locator | Mapping[str, Any] | str  # a locator inside another: a target, its keys, or a text

_TARGET_KEYS = [each.name for each in fields(Target)]


def target(
    at: Sequence[float] | None = None,
    *,
    text: str | None = None,
    image: str | None = None,
    mark: int | None = None,
    cell: str | None = None,
    within: Sequence[float] | Inner | None = None,
    nth: int | None = None,
    offset: Sequence[float] | None = None,
    field: str | None = None,
    row: str | None = None,
    column: str | None = None,
    role: str | None = None,
    exact: bool = False,
    right_of: Inner | None = None,
    left_of: Inner | None = None,
    above: Inner | None = None,
    below: Inner | None = None,
    color: str | None = None,
    tolerance: float | None = None,
    hue: Sequence[float] | None = None,
    saturation: Sequence[float] | None = None,
    value: Sequence[float] | None = None,
    min_area: int | None = None,
    any_color: bool = False,
    scroll: bool = False,
    stable: bool | None = None,
) -> Target:
    """What to act on: `target(field="Customer")`, `target(text="Edit", row="Acme", scroll=True)`."""
    given = {key: written for key, written in locals().items() if key in KEYS}
    given |= {"text": text if not isinstance(text, str) or text.strip() else None, "image": image or None}
    made = Target(
        None if at is None else Point(*whole_numbers(at, "a point", "[x, y]")),
        mark=mark,
        cell=cell and cell.upper(),
        offset=None if offset is None else Point(*whole_numbers(offset, "offset", "[dx, dy]")),
        scroll=flag("scroll", scroll) or None,
        stable=None if stable is None else flag("stable", stable),
        **checked_keys(given),
    )
    if at is None and mark is None and not cell and not made.kinds:
        raise TercetError("a target needs a point, a text, an image, a mark, a cell or a key such as field")
    if mark is not None and mark < 1:
        raise TercetError("a mark counts from 1")
    if scroll and not made.kinds:
        raise TercetError("scroll needs something to look for, such as a text, a field or a row")
    return made


def _where(where: Sequence[Any], keys: dict[str, Any]) -> Target:
    """A target from `(target)`, `(x, y)`, `((x, y))`, `("text")` or the keywords of `target`."""
    first = where[0] if len(where) == 1 else where
    if isinstance(first, Target) and not keys:
        return first
    for key in keys.keys() - _TARGET_KEYS:
        raise TercetError(f"a target has no key {key!r}{did_you_mean(key, _TARGET_KEYS)}")
    if isinstance(first, str):
        return target(text=first, **keys)
    if isinstance(first, Element):
        return target((first.content or first.rect).centre, **keys)
    return target(first, **keys) if where else target(**keys)


def _button(button: str) -> Button:
    for known in BUTTONS:
        if known == button.lower():
            return known
    raise TercetError(f"the buttons are {', '.join(BUTTONS)}, not {button!r}{did_you_mean(button, BUTTONS)}")


def click(
    *where: Where | float, button: str = "left", count: int = 1, holding: str | None = None, **keys: Any
) -> Action:
    """`click(40, 200)`, `click(text="OK")`, `click(image="save", holding="ctrl")`; `click()` where it is."""
    if count not in (1, 2, 3):
        raise TercetError(f"a click's count is 1, 2 or 3, not {count}")
    aim = _where(where, keys) if where or keys else None
    return actions.Click(aim, _button(button), count, chord(holding) if holding else ())


def right_click(*where: Where | float, **keys: Any) -> Action:
    return click(*where, button="right", **keys)


def double_click(*where: Where | float, **keys: Any) -> Action:
    return click(*where, count=2, **keys)


def move(*where: Where | float, **keys: Any) -> Action:
    return actions.Move(_where(where, keys))


def drag(start: Where, to: Where, *, button: str = "left") -> Action:
    return actions.Drag(_where([start], {}), _where([to], {}), _button(button))


def scroll(*, down: int = 0, up: int = 0, right: int = 0, left: int = 0, over: Where | None = None) -> Action:
    """Turns the wheel by notches."""
    if not 0 < abs(down - up) + abs(right - left) <= MAX_NOTCHES:
        raise TercetError(f"scroll needs down, up, right or left, of 1 to {MAX_NOTCHES:,} notches")
    return actions.Scroll(None if over is None else _where([over], {}), right - left, down - up)


def pointer_down(*where: Where | float, button: str = "left", **keys: Any) -> Action:
    return actions.Pointer(_where(where, keys) if where or keys else None, True, _button(button))


def pointer_up(*where: Where | float, button: str = "left", **keys: Any) -> Action:
    return actions.Pointer(_where(where, keys) if where or keys else None, False, _button(button))


def press(keys: str, *more: str) -> Action:
    """A key or a chord: `press("enter")`, `press("ctrl+s")`, `press("ctrl", "s")`."""
    return actions.Press(tuple(key for each in (keys, *more) for key in chord(str(each))))


def hold(keys: str, seconds: float) -> Action:
    check_seconds("a hold", seconds)
    return actions.Press(chord(keys), seconds)


def key_down(keys: str) -> Action:
    return actions.Key(chord(keys), down=True)


def key_up(keys: str) -> Action:
    return actions.Key(chord(keys), down=False)


def type(text: str, *, secret: bool = False) -> Action:
    """Enters any Unicode text. A `secret` one is never shown, logged or recorded."""
    return actions.Type(_typable(text), None, secret)


def fill(into: Where, text: str, *, secret: bool = False) -> Action:
    """Clicks a field and replaces its text."""
    return actions.Type(_typable(text), _where([into], {}), secret)


def select(into: Where, option: str) -> Action:
    """Chooses an option of a drop-down: `select("Country", "Norway")`."""
    checked_keys({"text": option})
    return actions.SelectOption(_where([into], {}), option)


def check(*where: Where | float, **keys: Any) -> Action:
    """Ticks a check box, a radio button or a switch, if it is not ticked: `check("Urgent")`."""
    return actions.SetChecked(_where(where, keys))


def uncheck(*where: Where | float, **keys: Any) -> Action:
    return actions.SetChecked(_where(where, keys), on=False)


def _typable(text: str) -> str:
    if not isinstance(text, str):
        raise TercetError(f"what is typed must be a text, not {builtins.type(text).__name__}")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if len(text) > MAX_TEXT:
        raise TercetError(f"the text to type is over the limit of {MAX_TEXT:,} characters")
    for index, each in enumerate(text, 1):
        if (each < " " and each not in "\n\t") or "\x7f" <= each <= "\x9f" or "\ud800" <= each <= "\udfff":
            raise TercetError(f"character {index} of the text is a control code; send keys with `press`")
    return text


def look(dx: float, dy: float) -> Action:
    """Moves the mouse by a distance, as a game's camera needs."""
    right, down = whole_numbers((dx, dy), "look", "[dx, dy]")
    return actions.Look(right, down)


def wait(seconds: float) -> Action:
    """A pause between the actions of a list. To wait for the screen, use `runtime.wait`."""
    check_seconds("a wait", seconds)
    return actions.Pause(seconds)


def release_all() -> Action:
    return actions.ReleaseAll()
