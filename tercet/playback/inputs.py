"""The inputs of a recorded run, which an agent that is played on it must send again."""

import math
from dataclasses import dataclass
from typing import Any

from tercet.core.actions import Action
from tercet.recording.codec import Json, decode, encode
from tercet.recording.reader import Recording

SAME_POINT = 2  # pixels; a reader that outlines a label a little differently still means the same place


@dataclass(frozen=True, slots=True)
class ExpectedInput:
    """A recorded errand that changed what the later frames show."""

    tick: int
    time: float
    command: Json
    probe: bool  # a hover by which blame looked for a cause, and no input of the agent's


def expected_inputs(recording: Recording) -> list[ExpectedInput]:
    blaming = [(entry.trial.judged_at, entry.time) for entry in recording.entries()]
    blaming = [(judged, reported) for judged, reported in blaming if judged < reported]
    with recording.decoding():
        return [
            ExpectedInput(
                tick, time, data, is_move(data) and any(first <= time < last for first, last in blaming)
            )
            for tick, time, kind, data in recording.rows()
            if kind == "asked" and data["errand"] in ("send", "witness", "select")
        ]


def is_move(command: Json) -> bool:
    return bool(command["errand"] == "send" and command["action"]["kind"] == "move")


def is_same(sent: Json, recorded: Json) -> bool:
    """The recorded action is spelt out again, with any field that it has gained since."""
    if "action" in recorded:
        recorded = recorded | {"action": encode(decode(Action, recorded["action"]))}
    return _same(sent, recorded)


def _same(sent: Any, recorded: Any, key: str = "") -> bool:
    if isinstance(sent, dict) and isinstance(recorded, dict):
        keys = (sent.keys() | recorded.keys()) - {"number", "urgent"}
        return all(_same(sent.get(key), recorded.get(key), key) for key in keys)
    if key == "at" and sent and recorded:
        return math.dist(sent, recorded) <= SAME_POINT
    return bool(sent == recorded)


def in_words(command: Json) -> str:
    if command["errand"] == "select":
        return f"a change to the window {command.get('window')!r}"
    action = decode(Action, command["action"])
    return str(action) if command["errand"] == "send" else f"input by other code ({action})"
