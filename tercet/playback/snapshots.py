"""The parts of the engine as data, and back, whatever fields they have.

Nothing is run to load one: a file can name only classes of the deciding folders, and only fill in fields.
"""

import base64
import sys
from collections import Counter, OrderedDict, deque
from collections.abc import Collection
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from random import Random
from typing import Any

import numpy as np

from tercet.core.frame import Frame
from tercet.core.recent import Recent
from tercet.recording.codec import Json

HOMES = tuple(f"tercet.{name}." for name in ("core", "verification", "grounding", "blame", "runtime"))
_SEQUENCES = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_MAPPINGS = {kind.__name__: kind for kind in (dict, OrderedDict, Counter)}
_UNFIT = (KeyError, TypeError, ValueError, AttributeError, IndexError, RecursionError)


def take(owner: object, without: Collection[str]) -> Json:
    """Its attributes, but for those that are no data. Arrays stay arrays until `as_json`."""
    parts = {}
    for name, value in vars(owner).items():
        with suppress(TypeError, RecursionError):
            if name not in without:
                parts[name] = _Saver().save(value)
    return parts


def put(owner: object, parts: Json, frame: Frame | None, without: Collection[str]) -> None:
    """Into a new `owner`. A part that is missing, or that another release shaped otherwise, stays new."""
    for name, new in list(vars(owner).items()):
        with suppress(*_UNFIT):
            if name not in without:
                setattr(owner, name, _Loader(frame).load(parts[name], new))


def as_json(saved: Any) -> Any:
    if isinstance(saved, np.ndarray):
        data = base64.b64encode(saved.tobytes()).decode()
        return {"base64": data, "type": saved.dtype.str, "shape": list(saved.shape)}
    if isinstance(saved, dict):
        return {key: as_json(item) for key, item in saved.items()}
    return list(map(as_json, saved)) if isinstance(saved, list) else saved


class _Saver:
    """A kind is a key and never a value, so that no secret which is spelt like one can replace it."""

    def __init__(self) -> None:
        self._met: dict[int, int] = {}

    def save(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, int, float, str):
            return value
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Frame):
            return {"frame": None}  # the present one, since no earlier one outlasts a gap
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return {"array": value.copy()}
        if kind is bytes:
            return {"bytes": np.frombuffer(value, np.uint8)}
        if kind is Random:
            return {"random": self.save(value.getstate())}
        if kind is Recent:
            return {"recent": self._pairs(value), "limit": value._limit}
        if kind is deque:
            return {"queue": list(map(self.save, value)), "limit": value.maxlen}
        if kind in _MAPPINGS.values():
            return {kind.__name__: self._pairs(value)}
        if kind in _SEQUENCES.values():
            ordered = value if kind in (list, tuple) else sorted(value, key=repr)
            return {kind.__name__: list(map(self.save, ordered))}
        return self._object(value)

    def _pairs(self, mapping: Any) -> list[Any]:
        return [[self.save(key), self.save(item)] for key, item in mapping.items()]

    def _object(self, value: Any) -> Json:
        name = f"{type(value).__module__}:{type(value).__qualname__}"
        if not name.startswith(HOMES):
            raise TypeError(name)
        if isinstance(value, Enum | tuple):
            return {name: self.save(value.value if isinstance(value, Enum) else tuple(value))}
        if id(value) in self._met:
            return {"same": self._met[id(value)]}
        self._met[id(value)] = len(self._met)
        names = [each.name for each in fields(value)] if is_dataclass(value) else vars(value)
        return {name: {each: self.save(getattr(value, each)) for each in names}}


class _Loader:
    def __init__(self, frame: Frame | None) -> None:
        self._frame = frame
        self._met: list[Any] = []

    def load(self, data: Any, new: Any = None) -> Any:
        """`new` is what stands in its place in a new engine, if anything does."""
        value = self._tagged(data, new) if isinstance(data, dict) else data
        if not _alike(new, value):
            raise ValueError("another shape")
        return value

    def _tagged(self, data: Json, new: Any) -> Any:
        kind = next(iter(data), "")
        content: Any = data.get(kind)
        if kind in _SEQUENCES:
            return _SEQUENCES[kind](map(self.load, content))
        if kind in _MAPPINGS or kind == "recent":
            mapping: Any = Recent(data["limit"]) if kind == "recent" else _MAPPINGS[kind]()
            mapping.update({self.load(key): self.load(item) for key, item in content})
            return mapping
        match kind:
            case "frame":
                return self._frame
            case "same":
                return self._met[content]
            case "queue":
                return deque(map(self.load, content), data["limit"])
            case "array":
                return _array(content)
            case "bytes":
                return _array(content).tobytes()
            case "random":
                random = Random()
                random.setstate(self.load(content))
                return random
        return self._object(kind, content, new)

    def _object(self, name: str, content: Any, new: Any) -> Any:
        module, _, title = name.partition(":")
        kind: Any = getattr(sys.modules[module], title)
        if not (isinstance(kind, type) and kind.__module__.startswith(HOMES)):
            raise TypeError(name)
        if issubclass(kind, Enum):
            return kind(self.load(content))
        if issubclass(kind, tuple):
            return kind(*self.load(content))
        value: Any = object.__new__(kind)
        self._met.append(value)
        parts = {each: self.load(part, getattr(new, each, None)) for each, part in content.items()}
        if is_dataclass(kind):
            parts = {
                each.name: parts[each.name] if each.name in parts else _default(each) for each in fields(kind)
            }
        elif type(new) is kind and not vars(new).keys() <= parts.keys():
            raise ValueError("its other fields would not fit these")
        for each, part in parts.items():
            object.__setattr__(value, each, part)
        return value


def _default(field: Any) -> Any:
    return field.default_factory() if field.default is MISSING else field.default


def _array(content: Any) -> Any:
    if isinstance(content, np.ndarray):
        return content.copy()
    return (
        np.frombuffer(base64.b64decode(content["base64"]), content["type"]).reshape(content["shape"]).copy()
    )


def _alike(new: Any, loaded: Any) -> bool:
    """The kernels index their maps without checking."""
    if isinstance(new, np.ndarray):
        same_kind = isinstance(loaded, np.ndarray) and (new.ndim, new.dtype) == (loaded.ndim, loaded.dtype)
        return same_kind and (not new.size or new.shape == loaded.shape)
    numbers = isinstance(new, int | float) and isinstance(loaded, int | float)
    return new is None or loaded is None or numbers or type(new) is type(loaded)
