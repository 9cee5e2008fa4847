"""Compares what a replay decided on one tick with what was recorded."""

import json
from dataclasses import dataclass
from typing import Any

from tercet.core.stand_ins import is_replaced
from tercet.recording.codec import Json
from tercet.recording.reader import Recording, Shot

Step = tuple[str, Json]  # an event's kind and data, or "values" and the readings

# Wording may improve from one version to the next, and a verdict's circumstances are no decision.
NOT_COMPARED = frozenset(["because", "why", "what", "account", "note", "warnings", "trial", "receipts"])


@dataclass(frozen=True, slots=True)
class Difference:
    tick: int
    time: float
    step: str | None  # the one that was under way
    verdict: int | None  # the number of the verdict that it led to
    what: str  # "pixels", "values" or the kind of an event; then the field, as in "verdict.outcome"
    recorded: Any
    replayed: Any

    def __str__(self) -> str:
        where = f"at {self.time:.2f} s (tick {self.tick})"
        where += f", in the step {self.step!r}" if self.step else ""
        where += f", verdict {self.verdict}" if self.verdict else ""
        was, now = (json.dumps(each, ensure_ascii=False) for each in (self.recorded, self.replayed))
        return f"{where}: {self.what} was {was}, and is now {now}"

    @classmethod
    def at(cls, recording: Recording, shot: Shot, what: str, recorded: Any, replayed: Any) -> "Difference":
        entries = recording.entries()
        began = [entry for entry in entries if entry.trial.began <= shot.time and entry.tick >= shot.tick]
        about = began or [entry for entry in entries if entry.tick < shot.tick][-1:] or entries
        step, number = (about[0].verdict.step, about[0].verdict.number) if about else (None, None)
        return cls(shot.tick, shot.time, step, number, what, recorded, replayed)

    @classmethod
    def of_pixels(cls, recording: Recording, shot: Shot) -> "Difference":
        return cls.at(recording, shot, "pixels", "as they were captured", "changed")


def first_unlike(recorded: list[Step], replayed: list[Step]) -> tuple[str, Any, Any] | None:
    for (kind, was), (other, now) in zip(recorded, replayed, strict=False):
        if kind != other:
            return "the next event", _in_brief(kind, was), _in_brief(other, now)
        if found := _unlike(kind, was, now):
            return found
    if len(recorded) == len(replayed):
        return None
    if len(recorded) > len(replayed):
        return "the next event", _in_brief(*recorded[len(replayed)]), None
    return "the next event", None, _in_brief(*replayed[len(recorded)])


def _unlike(name: str, was: Any, now: Any) -> tuple[str, Any, Any] | None:
    """Of an event it compares the recorded fields, so that a later version may add others."""
    if not (isinstance(was, dict) and isinstance(now, dict)):
        return None if was == now or is_replaced(was) else (name, was, now)
    if any(map(is_replaced, was)):  # a verdict hides a secret even in a sensor's name
        return None
    ours = name.partition(".")[0] != "values" and not name.endswith((".before", ".after"))
    keys = [key for key in was if key not in NOT_COMPARED] if ours else sorted(was.keys() | now.keys())
    return next(filter(None, (_unlike(f"{name}.{key}", was.get(key), now.get(key)) for key in keys)), None)


def _in_brief(kind: str, data: Json) -> Any:
    detail = data if kind == "values" else data.get("outcome") or data.get("errand") or data.get("name")
    return {kind: detail}
