"""Calls a function whose values are samples: a user's own, or one that reads a file or the clipboard."""

import math
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tercet.core.elements import Element
from tercet.core.errors import TercetError
from tercet.core.files import MAX_TEXT_BYTES
from tercet.core.geometry import IDENTITY, Rect
from tercet.core.images import Image
from tercet.core.locator import Locator, quoted
from tercet.core.samples import NoValueError
from tercet.perception.elements import in_reading_order
from tercet.perception.locating import Matches
from tercet.sensors.calls import Sampled, as_rect
from tercet.sensors.finding import Found
from tercet.sensors.measure import Undefined
from tercet.sensors.samples import NO_SAMPLER
from tercet.sensors.values import LARGEST, Type, convert, type_of
from tercet.sensors.view import HIDDEN_SHARE, View

MAX_RECTS = 10_000


def sample_of(function: Sampled, view: View, names: Sequence[str], values: Sequence[Any]) -> Any:
    """The value of a call. The last of the `values` are given by these `names`."""
    frame = None
    if function.takes_frame:
        pixels = view.pixels()
        if isinstance(pixels, Undefined):
            return pixels
        frame, fit = pixels
        if (hidden := view.hidden(frame.rect, HIDDEN_SHARE)) is not None:
            return hidden
        try:
            values = [fit.rect(as_rect(each)) if _is_rect(each) else each for each in values]
        except TercetError as error:
            return Undefined(str(error))
    if view.samples is None:
        return NO_SAMPLER
    unnamed = len(values) - len(names)
    named = dict(zip(names, values[unnamed:], strict=True))
    texts = [*map(_written, values[:unnamed]), *(f"{key}={_written(each)}" for key, each in named.items())]
    given = [view.samples.sampler.folder] * function.reads_file + [*values[:unnamed]]
    run = function.run and partial(_sample, function.run, given, named)
    value = view.samples.value(f"{function.name}({', '.join(texts)})", function.name, run, frame)
    if isinstance(value, list):
        value = _found(function.name, value, view, in_frame=function.takes_frame)
    return value if isinstance(value, Undefined) else as_type(value, function.type, f"{function.name}()")


def as_type(value: Any, wanted: Type, origin: str) -> Any:
    """A value whose type was not known beforehand, as the type that its place asks for."""
    if wanted is Type.ANY:
        return value
    if isinstance(value, Found):
        if wanted in (Type.LOCATOR, Type.RECT):
            return value if wanted is Type.LOCATOR else value.rect()
        return Undefined(f"`{origin}` gave rectangles, not {wanted.value}")
    result = convert(value, wanted)
    return (
        Undefined(f"`{origin}` gave {type_of(value).value}, not {wanted.value}") if result is None else result
    )


def without_matches(value: Any) -> Any:
    """What a function found, as the rectangles that a user can be shown."""
    return [value.declared(each).rect for each in value.elements] if isinstance(value, Found) else value


def _is_rect(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 4


def _written(value: Any) -> str:
    if isinstance(value, str):
        return quoted(value)
    return str(list(value)) if isinstance(value, tuple) else str(value).lower()


def _found(name: str, rects: list[list[int]], view: View, *, in_frame: bool) -> Found | Undefined:
    fit = IDENTITY if isinstance(view.fit, Undefined) else view.fit
    placed = [Rect(*each) if in_frame else fit.rect(Rect(*each)) for each in rects]
    elements = in_reading_order(map(Element, placed))
    matches = Matches(tuple(elements), "" if elements else f"{name}() gave no rectangle")
    return Found(
        Locator(), matches, view.frame.rect if view.frame else Rect(0, 0, 1, 1), fit, name=f"{name}()"
    )


def _sample(
    run: Callable[..., Any], given: list[Any], named: Mapping[str, Any], image: Image | None = None
) -> Any:
    picture = [] if image is None else [cv2.cvtColor(image, cv2.COLOR_BGRA2BGR)]
    return storable(run(*picture, *given, **named))


def storable(result: Any) -> Any:
    """What a function returned, as a sample's value."""
    if isinstance(result, np.ndarray | np.generic):
        result = result.tolist()
    if result is None:
        raise NoValueError("it returned None")
    if isinstance(result, str | Path):
        if len(text := str.__str__(result) if isinstance(result, str) else str(result)) > MAX_TEXT_BYTES:
            raise NoValueError(f"its text is over the limit of {MAX_TEXT_BYTES:,} characters")
        return text
    if isinstance(result, int | float | Decimal):
        if not -LARGEST < (result if isinstance(result, int) else float(result)) < LARGEST:
            raise NoValueError("it returned a number that is not finite, or too large")
        return (
            result if isinstance(result, bool) else int(result) if isinstance(result, int) else float(result)
        )
    if isinstance(result, list | tuple):
        return _rects(result)
    raise NoValueError(
        f"it returned a value of the type {type(result).__name__}, "
        "not a number, a truth value, a text or a list of rectangles"
    )


def _rects(result: Sequence[Any]) -> list[list[int]]:
    if len(result) > MAX_RECTS:
        raise NoValueError(f"it returned over {MAX_RECTS:,} rectangles")
    try:
        single = len(result) == 4 and np.ndim(result[0]) == 0
        sides = np.array([result] if single else result, float).reshape(
            len(result) // (4 if single else 1), 4
        )
        if all(map(math.isfinite, sides.flat)):
            return [list(as_rect(tuple(each))) for each in sides.tolist()]
    except (TypeError, ValueError):
        pass
    raise NoValueError("it returned a list, but not one of rectangles [x, y, width, height]")
