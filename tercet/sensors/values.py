"""The language's types, and its operators under Kleene's rules."""

import math
import operator
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from typing import Any

from tercet.sensors.measure import Undefined

Value = bool | int | float | str | tuple[float, ...]
Params = Mapping[str, Any]

_NO_BREAK = dict.fromkeys(map(ord, "\xa0\u2007\u202f"), " ")
LARGEST = 1e300  # past this a float is about to overflow, and an integer to take for ever
# Thousands as a spreadsheet shows them. "1,234" is not among these, since its comma may be a decimal one.
_GROUPED = re.compile(r"-?[1-9]\d{0,2}((,\d{3})+\.\d+|(,\d{3}){2,})")


class Type(Enum):
    TRUTH = "true or false"
    NUMBER = "a number"
    TEXT = "a text"
    RECT = "a rectangle [x, y, width, height]"
    PAIR = "a pair [low, high]"
    LOCATOR = 'a locator such as find("Save")'
    ANY = "a parameter"  # its type is the one that its place asks for


def type_of(value: Value) -> Type:
    if isinstance(value, tuple):
        return Type.RECT if len(value) == 4 else Type.PAIR
    return Type.TRUTH if isinstance(value, bool) else Type.TEXT if isinstance(value, str) else Type.NUMBER


def convert(value: Any, wanted: Type) -> Value | None:
    """A parameter as the type that its place asks for, or None. A CSV file gives only text."""
    if wanted is Type.TRUTH:
        return value if isinstance(value, bool) else {"true": True, "false": False}.get(str(value).lower())
    if isinstance(value, list | tuple):
        numbers: Any = tuple(convert(item, Type.NUMBER) for item in value)
        return (
            numbers
            if len(numbers) == {Type.RECT: 4, Type.PAIR: 2}.get(wanted) and None not in numbers
            else None
        )
    if isinstance(value, bool) or value is None:
        return None
    if wanted is Type.TEXT:
        return str(value)
    if isinstance(value, str) and _GROUPED.fullmatch(value):
        value = value.replace(",", "")
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    if wanted is not Type.NUMBER or not abs(number) < LARGEST:
        return None
    return int(value) if str(value).strip().lstrip("+-").isdecimal() else number


def is_pending(*values: Any) -> bool:
    return any(isinstance(value, Undefined) and value.pending for value in values)


def first_undefined(*values: Any) -> Undefined | None:
    """What a strict operation on these gives, if any is undefined. A lasting reason outranks a wait."""
    found = None
    for value in values:
        if isinstance(value, Undefined) and (found is None or found.pending):
            found = value
    return found


def _equal(left: Any, right: Any) -> bool:
    """Decimal fractions are not exact in binary, yet 0.1 + 0.2 on a screen is 0.3."""
    if isinstance(left, float) or isinstance(right, float):
        return type_of(left) is type_of(right) and math.isclose(left, right, rel_tol=1e-13, abs_tol=1e-9)
    if isinstance(left, str) and isinstance(right, str):
        return composed(left) == composed(right)
    return bool(left == right)


def composed(text: str) -> str:
    """A screen shows no difference between macOS's separate accents and others, nor in a no-break space."""
    return unicodedata.normalize("NFC", text).translate(_NO_BREAK)


def _bounded(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def apply(left: Any, right: Any) -> Any:
        try:
            result = operation(left, right)
        except ZeroDivisionError:
            return Undefined("it divides by zero")
        return result if abs(result) < LARGEST else Undefined("the number is too large")

    return apply


ARITHMETIC = {
    "+": _bounded(operator.add),
    "-": _bounded(operator.sub),
    "*": _bounded(operator.mul),
    "/": _bounded(operator.truediv),
}
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": _equal,
    "!=": lambda left, right: not _equal(left, right),
    "<": lambda left, right: left < right and not _equal(left, right),
    ">": lambda left, right: left > right and not _equal(left, right),
    "<=": lambda left, right: left < right or _equal(left, right),
    ">=": lambda left, right: left > right or _equal(left, right),
}


def kleene(values: Iterable[bool | Undefined], decisive: bool) -> bool | Undefined:
    """`or` of the values if `decisive` is true, else `and`. It stops at the first that decides."""
    unknown = None
    for value in values:
        if value is decisive:
            return decisive
        # A reading under way may yet decide it, so here the wait outranks a lasting reason.
        if isinstance(value, Undefined) and (unknown is None or value.pending):
            unknown = value
    return not decisive if unknown is None else unknown
