"""The core's values as JSON, and back. A field is stored under its name, and a time with its unit."""

import json
import types
import typing
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass, replace
from functools import cache
from typing import Any

from tercet.core import commands, events
from tercet.core.commands import Reply
from tercet.core.geometry import Rect
from tercet.core.locator import Locator
from tercet.core.receipt import Receipt
from tercet.core.verdict import ChangeSource, Confirmed, Judged, Pursued, Refuted, Undetermined, Verdict

Json = dict[str, Any]

COMPARED = "compared"  # the kind of a row that keeps how a field compared with a secret

_SECONDS = frozenset(
    [
        "began",
        "ended",
        "pressed",
        "overheld",
        "sent_at",
        "decided_after",
        "hold",
        "quiet",
        "respond",
        "timeout",
        "max_gap",
        "origin_at",
        "judged_at",
        "delivered_at",
        "hovered_at",
        "grace",
        "function_timeout",
        "watching_since",
        "last_input",
    ]
)
_NOT_STORED = frozenset(["frame_before", "frame_after", "run", "verdicts"])
_VERDICTS = {kind.outcome: kind for kind in (Confirmed, Refuted, Undetermined)}
_PLAIN_EVENTS: Mapping[str, type] = {
    "rung": events.Climbed,
    "skipped": events.Skipped,
    "rehearsed": events.Rehearsed,
}


def dumps(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))


def encode(value: Any) -> Any:
    """Fields that are None by default are left out when they are None."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if is_dataclass(value):
        data = {"outcome": value.outcome} if isinstance(value, Judged) else {}
        data |= {"status": value.status} if isinstance(value, Pursued) else {}  # type: ignore[attr-defined]
        kind: Any = type(value)
        for name, key, optional in _stored_fields(kind):
            if (item := getattr(value, name)) is not None or not optional:
                data[key] = encode(item)
        return data
    if isinstance(value, Mapping):
        return {str(key): encode(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    return encode(value.tolist()) if hasattr(value, "tolist") else str(value)  # a NumPy number; a path


@cache
def _stored_fields(kind: Any) -> list[tuple[str, str, bool]]:
    return [
        (each.name, f"{each.name}_s" if each.name in _SECONDS else each.name, each.default is None)
        for each in fields(kind)
        if each.name not in _NOT_STORED
    ]


def decode(kind: Any, data: Any) -> Any:
    """`data` as a value of the type `kind`. Keys that this version does not know are passed over."""
    return _decoder(kind)(data)


@cache
def _decoder(kind: Any) -> Callable[[Any], Any]:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (typing.Union, types.UnionType):
        choices = [each for each in arguments if each is not type(None)]
        inner = _decoder(choices[0]) if len(choices) == 1 else _one_of(choices)
        return lambda data: None if data is None else inner(data)
    if origin is tuple and arguments[-1] is ...:
        item = _decoder(arguments[0])
        return lambda data: tuple(map(item, data))
    if origin is tuple:
        items = list(map(_decoder, arguments))
        return lambda data: tuple(item(each) for item, each in zip(items, data, strict=True))
    if is_dataclass(kind) and isinstance(kind, type):
        # Each field's decoder is looked up when it is used, since a locator holds others.
        hints = typing.get_type_hints(kind)
        parts = [(name, key, hints[name]) for name, key, _ in _stored_fields(kind)]
        return lambda data: kind(
            **{name: decode(hint, data[key]) for name, key, hint in parts if key in data}
        )
    if isinstance(kind, type) and issubclass(kind, tuple):
        return lambda data: kind._make(map(int, data))  # type: ignore[attr-defined]
    return float if kind is float else lambda data: data


def _one_of(choices: list[Any]) -> Callable[[Any], Any]:
    """Actions are told apart by their `kind`, and a locator from a rectangle by its form."""
    if choices == [Rect, Locator]:
        return lambda data: decode(Locator if isinstance(data, dict) else Rect, data)
    by_kind = {
        each.default: choice
        for choice in filter(is_dataclass, choices)
        for each in fields(choice)
        if each.name == "kind" and each.default is not MISSING
    }
    return (lambda data: decode(by_kind[data["kind"]], data)) if by_kind else lambda data: data


def decode_verdict(data: Json, source: ChangeSource | None = None) -> Verdict:
    verdict: Verdict = decode(_VERDICTS[data["outcome"]], data)
    return verdict if source is None else replace(verdict, change_source=source)


def encode_command(command: commands.Command) -> Json:
    return {"errand": type(command).__name__.lower(), **encode(command)}


def encode_answer(answer: Any) -> Json:
    kind = "receipt" if isinstance(answer, Receipt) else "reply" if isinstance(answer, Reply) else "value"
    return {kind: encode(answer)}


def decode_answer(data: Json) -> Any:
    ((kind, answer),) = data.items()
    return decode({"receipt": Receipt, "reply": Reply, "value": Any}[kind], answer)


def encode_event(event: events.Event) -> tuple[str, Json]:
    """Its kind and its data."""
    match event:
        case events.Asked(number, command):
            return "asked", {"number": number, **encode_command(command)}
        case events.Decided(verdict, replaces):
            return "verdict", encode(verdict) | ({} if replaces is None else {"replaces": replaces.number})
        case events.Amended(verdict, late, after):
            return "amendment", {"number": verdict.number, "late": late, "after_s": after}
        case events.Revised(_, now):
            keys = ("number", "cause", "basis", "evidence", "because")
            return "revision", {key: getattr(now, key) for key in keys}
        case events.Ended(result):
            return "ended", encode(result)
    return next(((kind, encode(event)) for kind, each in _PLAIN_EVENTS.items() if type(event) is each))


def decode_plain_event(kind: str, data: Json) -> events.Event | None:
    """An event that refers to no verdict; None for any other."""
    return decode(_PLAIN_EVENTS[kind], data) if kind in _PLAIN_EVENTS else None
