"""A locator names a thing on the screen by what it is. Targets, `find(...)` and `runtime.find` share it."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any, Self

from tercet.core.elements import ROLES
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.geometry import Rect, Transform
from tercet.core.images import MAX_SIDE

WORDS = ("text", "field", "row", "column")
SIDES = ("right_of", "left_of", "above", "below")
COLOURS = ("color", "hue", "saturation", "value")
MAX_WORDS = 500  # characters of a text to look for
MAX_IGNORED = 256
MAX_NESTING = 8  # locators in one another

Pair = tuple[float, float]


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Locator:
    """A key that is not given is None. `checked_keys` makes the keys from what a user wrote."""

    text: str | None = None
    image: str | None = None  # a template's name
    any_color: bool | None = None  # its outlines are enough
    field: str | None = None
    row: str | None = None
    column: str | None = None
    role: str | None = None
    color: str | None = None
    tolerance: float | None = None
    hue: Pair | None = None
    saturation: Pair | None = None
    value: Pair | None = None
    min_area: int | None = None
    exact: bool | None = None
    right_of: "Locator | None" = None
    left_of: "Locator | None" = None
    above: "Locator | None" = None
    below: "Locator | None" = None
    within: "Rect | Locator | None" = None
    nth: int | None = None  # among several matches in reading order, from 1; -1 is the last

    @property
    def given(self) -> dict[str, Any]:
        return {key: value for key in KEYS if (value := getattr(self, key)) is not None}

    @property
    def kinds(self) -> set[str]:
        """The keys that say what the thing is, and not only which of them."""
        return self.given.keys() - {"within", "nth", "exact", "any_color", "tolerance", "min_area"}

    @property
    def locator(self) -> "Locator":
        """Without what a target adds."""
        return self if type(self) is Locator else Locator(**self.given)

    @property
    def source(self) -> str:
        """As the sensor language writes it."""
        written = (f"{key}={_source(value)}" for key, value in self.given.items())
        return f"find({', '.join(written).removeprefix('text=')})"

    def walk(self) -> Iterator["Locator"]:
        """This locator and those inside it."""
        yield self
        for value in self.given.values():
            yield from value.walk() if isinstance(value, Locator) else ()

    def mapped(self, transform: Transform) -> Self:
        """With its rectangles in other coordinates."""
        inner: dict[str, Any] = {
            key: value.mapped(transform) if isinstance(value, Locator) else transform.rect(value)
            for key, value in self.given.items()
            if isinstance(value, Locator | Rect)
        }
        return replace(self, **inner)

    def __str__(self) -> str:
        return " ".join(in_words(key, value) for key, value in self.given.items()) or "anything"

    def __repr__(self) -> str:
        given = ((each.name, getattr(self, each.name)) for each in fields(self))
        keys = ", ".join(f"{key}={value!r}" for key, value in given if value is not None)
        return f"{type(self).__name__}({keys})"


KEYS = tuple(each.name for each in fields(Locator))
Area = Rect | Locator


def in_words(key: str, value: Any) -> str:
    if isinstance(value, Locator):
        return f"{key.replace('_', ' ')} {value if len(value.given) == 1 else f'({value})'}"
    if key in WORDS:
        return repr(value) if key == "text" else f"{key} {value!r}"
    return key if value is True else f"{key} {_source(value) if type(value) is tuple else value}"


def quoted(text: str) -> str:
    """A text as the sensor language writes it."""
    return '"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n"))


def _source(value: Any) -> str:
    if isinstance(value, Locator):
        return quoted(value.text) if value.text and len(value.given) == 1 else value.source
    if isinstance(value, tuple):
        return f"[{', '.join(map(_source, value))}]"
    return quoted(value) if isinstance(value, str) else "true" if value is True else f"{value:g}"


def checked_keys(given: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of a locator, from what a user wrote. A text or a mapping may stand for an inner locator."""
    keys = {"color" if key == "colour" else key: value for key, value in given.items() if value is not None}
    for key in keys.keys() - KEYS:
        hint = did_you_mean(str(key), KEYS) or f"; the keys are {', '.join(KEYS)}"
        raise TercetError(f"a locator has no key {key!r}{hint}")
    keys = {key: checked for key, value in keys.items() if (checked := _checked(key, value)) is not None}
    if "color" in keys and keys.keys() & COLOURS[1:]:
        raise TercetError("give either color, or hue, saturation and value, not both")
    if "tolerance" in keys and "color" not in keys:
        raise TercetError('tolerance goes with a color, as in color="#cc2020", tolerance=24')
    if "any_color" in keys and "image" not in keys:
        raise TercetError("any_color goes with an image")
    if "min_area" in keys and not keys.keys() & COLOURS:
        raise TercetError("min_area goes with color, hue, saturation or value")
    if keys.keys() & COLOURS and (other := keys.keys() & {"text", "image", "field", "role"}):
        raise TercetError(f"a patch of colour has no {min(other)}; to look inside a thing, use within")
    if "exact" in keys and not keys.keys() & WORDS:
        raise TercetError("exact goes with text, field, row or column")
    return keys


def checked_area(given: Any, name: str) -> Area:
    """A rectangle or a locator, as `within` takes them."""
    try:
        area: Area = _checked("within", given)
    except TercetError as error:
        raise TercetError(re.sub(r"^within\b", name, str(error))) from None
    return area


def checked_areas(given: Any) -> tuple[Area, ...]:
    """Those of `ignore`. One alone need not be in a list."""
    several = isinstance(given, list | tuple) and not any(isinstance(each, Real) for each in given)
    areas = () if given is None else given if several else (given,)
    if len(areas) > MAX_IGNORED:
        raise TercetError(f"ignore takes at most {MAX_IGNORED} rectangles and locators")
    return tuple(checked_area(each, "ignore") for each in areas)


def _checked(key: str, value: Any) -> Any:
    if key in SIDES or (key == "within" and isinstance(value, str | Mapping | Locator)):
        return _inner(key, value)
    if key == "within":
        area = Rect(*whole_numbers(value, "within", "[x, y, width, height]"))
        if min(area.width, area.height) < 1:
            raise TercetError(f"within={area} is empty; it is [x, y, width, height]")
        return area
    if key in COLOURS[1:]:
        return tuple(_numbers(value, key, "[low, high]", unit=""))
    if key in ("exact", "any_color"):
        return flag(key, value) or None
    if key in ("nth", "min_area", "tolerance"):
        return _number(key, value)
    if not isinstance(value, str):
        raise TercetError(f"{key} is a text, not {value!r}")
    if key == "role" and value.lower() not in ROLES:
        raise TercetError(f"the roles are {', '.join(ROLES)}, not {value!r}{did_you_mean(value, ROLES)}")
    if not 0 < len("".join(value.split())) <= MAX_WORDS:
        raise TercetError(f"{key} needs 1 to {MAX_WORDS} characters besides spaces")
    return value.lower() if key == "role" else value


def _inner(key: str, value: Any) -> Locator:
    if isinstance(value, Locator):
        if extra := [
            each.name for each in fields(value) if each.name not in KEYS and getattr(value, each.name)
        ]:
            raise TercetError(f"{key} takes a locator, which has no {extra[0]}")
        value = value.given
    if not isinstance(value, str | Mapping):
        raise TercetError(f"{key} is a text or a locator, not {value!r}")
    inner = Locator(**checked_keys({"text": value} if isinstance(value, str) else value))
    if not inner.kinds:
        raise TercetError(f"{key} needs a locator that names something, such as a text or a field")
    if sum(1 for _ in inner.walk()) >= MAX_NESTING:
        raise TercetError(f"a locator may hold at most {MAX_NESTING} locators")
    return inner


def _number(key: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not abs(float(value)) <= MAX_SIDE**2:
        raise TercetError(f"{key} is a number, not {value!r}")
    number = float(value)
    if key == "nth" and (not number or not number.is_integer()):
        raise TercetError("nth counts from 1; nth=-1 is the last match")
    return number if key == "tolerance" else int(number)


def flag(key: str, value: Any) -> bool:
    if value not in (True, False):
        raise TercetError(f"{key} is true or false, not {value!r}")
    return bool(value)


def whole_numbers(given: Any, name: str, shape: str) -> list[int]:
    return [math.floor(number + 0.5) for number in _numbers(given, name, shape, unit=" in pixels")]


def _numbers(given: Any, name: str, shape: str, unit: str) -> list[float]:
    try:
        numbers = [] if isinstance(given, str) else [float(number) for number in given]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) != shape.count(",") + 1 or not all(abs(number) <= 4 * MAX_SIDE for number in numbers):
        raise TercetError(f"{name} is {shape}{unit}, not {given!r}")
    return numbers
