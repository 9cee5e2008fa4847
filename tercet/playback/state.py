"""An engine's state as JSON, and back."""

import base64
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from tercet.grounding.arbiter import Arbiter
from tercet.playback.calldata import decode_call, encode_call
from tercet.recording.codec import Json, decode, encode
from tercet.recording.reader import Recording
from tercet.runtime.state import EngineState, StandingReflex

VERSION = 2  # Version 1 had no declared layout, and only its arbiter is read.


def encode_state(state: EngineState, scrub: Callable[[Json], Json]) -> Json:
    data = encode(replace(state, reflexes=(), verifier=replace(state.verifier, motion=None)))
    data["reflexes"] = [encode_call(each.call) | {"armed": each.armed} for each in state.reflexes]
    data = scrub(data)
    data["verifier"]["motion"] = _packed(state.verifier.motion)
    return {"version": VERSION, **data}


def decode_state(data: Json) -> EngineState:
    if data.get("version") != VERSION:
        raise ValueError(f"a saved state is not of version {VERSION}")
    state: EngineState = decode(EngineState, data | {"reflexes": []})
    return replace(
        state,
        reflexes=tuple(StandingReflex(decode_call(each), each["armed"]) for each in data["reflexes"]),
        verifier=replace(state.verifier, motion=_unpacked(state.verifier.motion)),
    )


def first_arbiter(recording: Recording) -> Arbiter:
    """The arbiter that the recorded run began with, from a state of any version."""
    if 0 not in recording.state_ticks():
        return Arbiter()
    with recording.decoding():
        state = recording.state(0)
        return Arbiter.from_state((state["memory"] if "version" in state else state)["arbiter"])


def _packed(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        data = base64.b64encode(value.tobytes()).decode()
        return {"base64": data, "type": value.dtype.str, "shape": list(value.shape)}
    if isinstance(value, dict):
        return {key: _packed(item) for key, item in value.items()}
    return list(map(_packed, value)) if isinstance(value, list) else value


def _unpacked(data: Any) -> Any:
    if isinstance(data, dict):
        if "base64" in data:
            return np.frombuffer(base64.b64decode(data["base64"]), data["type"]).reshape(data["shape"])
        return {key: _unpacked(item) for key, item in data.items()}
    return list(map(_unpacked, data)) if isinstance(data, list) else data
