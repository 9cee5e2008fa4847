"""The API's calls and a runtime's settings as JSON, and back."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any

from tercet.core.actions import Action
from tercet.recording.codec import Json, decode, encode
from tercet.runtime import calls
from tercet.runtime.plan.subgoal import Plan, Subgoal, validated
from tercet.runtime.recovery import Recovery
from tercet.runtime.settings import Settings
from tercet.sensors.program import Program

_CALLS: Mapping[str, type] = {
    "act": calls.Act,
    "start": calls.Start,
    "turn": calls.Turn,
    "send": calls.Send,
    "begin": calls.Begin,
    "end": calls.End,
    "settle": calls.Settle,
    "read": calls.Read,
    "find": calls.Find,
    "table": calls.ReadTable,
    "cells": calls.ReadCells,
    "look": calls.Look,
    "define": calls.Define,
    "run": calls.Run,
    "reflex": calls.AddReflex,
    "cancel": calls.Cancel,
    "resume": calls.Resume,
}
_NAMES = {kind: name for name, kind in _CALLS.items()}
# Version 1 did not store these.
_VERSION_1_SETTINGS = {
    "defaults": {"hold_s": 0.2, "quiet_s": 0.4, "respond_s": 2.0, "grace_s": 4.0},
    "foreign_hands": True,
}
_STORED_ELSEWHERE = frozenset(["editor_schema", "sensors", "functions", "atlas", "size"])


def name_of(call: calls.Call) -> str:
    return _NAMES[type(call)]


def encode_call(call: calls.Call, program: int | None = None) -> Json:
    """`program` is the number under which the sensors that it brings are stored."""
    match call:
        case calls.Run(plan, params, _, window):
            written = {key: item for key, item in _written(plan).items() if key not in _STORED_ELSEWHERE}
            data = {"plan": written, "params": encode(params), "program": program, "window": window}
        case calls.Define():
            data = {"program": program}
        case calls.AddReflex(subgoal, params):
            data = {"subgoal": _written(subgoal), "params": encode(params)}
        case _:
            data = encode(call)
    return {"kind": name_of(call), **data}


def decode_call(data: Json, program: Callable[[int], Program] | None = None) -> Any:
    def form(kind: type, key: str) -> Any:
        return validated(kind, _with_actions(data[key]), lambda _: f"the recorded {key}")

    own: Any = None if data.get("program") is None or program is None else program(data["program"])
    if data["kind"] == "define":
        return calls.Define(own)
    if data["kind"] == "run":
        return calls.Run(form(Plan, "plan"), data["params"], own, data["window"])
    if data["kind"] == "reflex":
        return calls.AddReflex(form(Subgoal, "subgoal"), data["params"])
    return decode(_CALLS[data["kind"]], data)


def _written(value: Any) -> Any:
    """As a plan file would have it; an action that was built in Python is `{"action": its fields}`."""
    if isinstance(value, Action):
        return {"action": encode(value)}
    if hasattr(value, "model_fields_set"):
        return {key: _written(getattr(value, key)) for key in sorted(value.model_fields_set)}
    if isinstance(value, Mapping):
        return {str(key): _written(item) for key, item in value.items()}
    return list(map(_written, value)) if isinstance(value, list | tuple) else encode(value)


def _with_actions(data: Any) -> Any:
    if isinstance(data, dict):
        if data.keys() == {"action"} and isinstance(data["action"], dict):
            return decode(Action, data["action"])
        return {key: _with_actions(item) for key, item in data.items()}
    return list(map(_with_actions, data)) if isinstance(data, list) else data


def encode_settings(settings: Settings) -> Json:
    """Of a callback it says only that there was one; its replies are recorded as they come."""
    parts = {each.name: getattr(settings.recovery, each.name) for each in fields(Recovery)}
    recovery = {name: encode(part) for name, part in parts.items() if part is not None and not callable(part)}
    callbacks = [name for name, part in parts.items() if callable(part)]
    return {**encode(replace(settings, recovery=Recovery())), "recovery": recovery, "callbacks": callbacks}


def decode_settings(data: Json) -> Settings:
    settings: Settings = decode(Settings, _VERSION_1_SETTINGS | data)
    stand_ins: Any = {
        each.name: lambda *_: None for each in fields(Recovery) if each.name in data["callbacks"]
    }
    return replace(settings, recovery=replace(settings.recovery, **stand_ins))
