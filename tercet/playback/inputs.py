"""The inputs of a recorded run, which an agent that is played on it must send again."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tercet.core.actions import Action
from tercet.core.stand_ins import REPLACED
from tercet.recording.codec import Json, decode, encode
from tercet.recording.entries import Entry
from tercet.recording.reader import Recording

SAME_POINT = 2  # pixels; a reader that outlines a label a little differently still means the same place


@dataclass(frozen=True, slots=True, eq=False)
class ExpectedInput:
    """A recorded command that changed what the later frames show."""

    tick: int
    time: float
    command: Json
    probe: bool  # a hover by which blame looked for a cause, and no input of the agent's

    @property
    def kind(self) -> str:
        return str(self.command["errand"])


def expected_inputs(recording: Recording) -> list[ExpectedInput]:
    # Version 1 does not mark its probes. They are the moves between a finding and its verdict.
    blaming = [(entry.trial.judged_at, entry.time) for entry in recording.entries()]
    blaming = [(judged, reported) for judged, reported in blaming if judged < reported]

    def is_probe(time: float, command: Json) -> bool:
        if "probe" in command or not _is_move(command):
            return bool(command.get("probe"))
        return any(first <= time < last for first, last in blaming)

    with recording.decoding():
        return [
            ExpectedInput(tick, time, data, is_probe(time, data))
            for tick, time, kind, data in recording.rows()
            if kind == "asked" and data["errand"] in ("send", "witness", "select")
        ]


def inputs_of(entry: Entry, inputs: Sequence[ExpectedInput]) -> list[ExpectedInput]:
    """One verdict's own input and probes, without those of the reflexes that fired meanwhile."""
    trial, receipts = entry.trial, entry.verdict.receipts

    def between(first: float, last: float) -> Sequence[ExpectedInput]:
        start = bisect_left(inputs, first, key=lambda each: each.time)
        return inputs[start : bisect_right(inputs, last, key=lambda each: each.time)]

    if not trial.acted:
        return []
    probes = [each for each in between(trial.judged_at, entry.time) if each.probe and receipts]
    end = receipts[-1].ended if receipts else trial.delivered_at or -1
    during = between(trial.began, end)
    if any(each.kind == "witness" and each.command["over"] for each in during):
        # The block began on the tick before, when it took `@`.
        return [each for each in between(-math.inf, end) if each.kind == "witness"][-2:] + probes
    sends = [each for each in during if each.kind == "send" and not each.probe]
    own: list[ExpectedInput] = []
    for receipt in reversed(receipts):
        sends = [each for each in sends if each.time <= receipt.began]
        sent = [each for each in sends if each.command["action"] == encode(receipt.action)][-1:]
        own, sends = sent + own, [each for each in sends if each not in sent]
    hover = [each for each in sends if trial.hovered_at is not None and _is_move(each.command)]
    return hover[:1] + own + probes


def _is_move(command: Json) -> bool:
    return bool(command["errand"] == "send" and command["action"]["kind"] == "move")


def is_same(sent: Json, recorded: Json) -> bool:
    """The recorded action is spelt out again, with any field that it has gained since."""
    if "action" in recorded:
        recorded = recorded | {"action": encode(decode(Action, recorded["action"]))}
    return _same(sent, recorded)


def _same(sent: Any, recorded: Any, key: str = "") -> bool:
    if isinstance(sent, dict) and isinstance(recorded, dict):
        keys = (sent.keys() | recorded.keys()) - {"number", "urgent", "probe", "prompt"}
        return all(_same(sent.get(key), recorded.get(key), key) for key in keys)
    if key == "at" and sent and recorded:
        return math.dist(sent, recorded) <= SAME_POINT
    if isinstance(sent, str) and isinstance(recorded, str) and sent != recorded:  # any text may be the secret
        return bool(re.fullmatch(".*".join(map(re.escape, REPLACED.split(recorded))), sent, re.DOTALL))
    return bool(sent == recorded)


def in_words(command: Json) -> str:
    if command["errand"] == "select":
        return f"a change to the window {command.get('window')!r}"
    action = decode(Action, command["action"])
    return str(action) if command["errand"] == "send" else f"input by other code ({action})"
