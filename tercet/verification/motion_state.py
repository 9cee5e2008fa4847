"""The parts of `Motion.state()` as plain values, and back. A value that does not fit raises an error."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect
from tercet.verification.regions import Kind, Region
from tercet.verification.timers import Burst

VERSION = 1
LARGEST = 2**31  # no count or coordinate is as large

T = TypeVar("T")


def region_state(region: Region) -> dict[str, Any]:
    return {
        "time_s": region.time,
        "rect": list(region.rect),
        "onset_s": region.onset,
        "kind": region.kind.value,
        "period_s": region.period,
        "gap_s": region.gap,
        "steps": region.steps,
        "start": region.start and {"time_s": region.start[0], "rect": list(region.start[1])},
        "faint": region.faint,
        "old": region.old,
        "new": region.new,
    }


def region(state: Mapping[str, Any]) -> Region:
    place = rect(state["rect"])
    shape = (place.height, place.width, 4)
    return Region(
        time=number(state["time_s"]),
        rect=place,
        onset=number(state["onset_s"]),
        kind=Kind(state["kind"]),
        period=optional(number, state["period_s"]),
        gap=optional(number, state["gap_s"]),
        steps=count(state["steps"]),
        start=optional(lambda start: (number(start["time_s"]), rect(start["rect"])), state["start"]),
        faint=bool(state["faint"]),
        old=optional(lambda old: _array(old, shape, np.uint8), state["old"]),
        new=optional(lambda new: _array(new, shape, np.uint8), state["new"]),
    )


def burst_state(burst: Burst) -> dict[str, Any]:
    return {
        "time_s": burst.time,
        "place": list(burst.place),
        "lag_s": burst.lag,
        "home": burst.home and list(burst.home),
        "period_s": burst.period,
    }


def burst(state: Mapping[str, Any]) -> Burst:
    home, period = optional(rect, state["home"]), optional(number, state["period_s"])
    return Burst(number(state["time_s"]), rect(state["place"]), number(state["lag_s"]), home, period)


def optional(read: Callable[[Any], T], value: Any) -> T | None:
    return None if value is None else read(value)


def number(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError(f"it has {value} where a number belongs")
    return float(value)


def count(value: Any) -> int:
    if not 0 <= operator.index(value) < LARGEST:
        raise ValueError(f"it has {value} where a count belongs")
    return int(value)


def rect(value: Any) -> Rect:
    x, y, width, height = value
    return Rect(operator.index(x), operator.index(y), count(width), count(height))


def like(model: NDArray[Any], value: Any) -> NDArray[Any]:
    """A copy of `value`, if it has the model's shape and type. The kernels index without checking."""
    return _array(value, model.shape, model.dtype)


def _array(value: Any, shape: tuple[int, ...], dtype: Any) -> NDArray[Any]:
    if not isinstance(value, np.ndarray) or value.shape != shape or value.dtype != dtype:
        raise ValueError(f"it lacks an array of {np.dtype(dtype)} with the shape {shape}")
    if not np.isfinite(value).all():
        raise ValueError("it has an array with values that are not numbers")
    return value.copy()
