"""The secrets that a recorded run's sensors read from the screen. Its frames still show them."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from tercet.core.errors import TercetError
from tercet.core.secrets import QUOTED, Secrets, quotes_in
from tercet.core.stand_ins import PART, STAND_IN, is_replaced, revealed
from tercet.playback.variation import program_of
from tercet.recording.entries import Entry
from tercet.recording.reader import Recording
from tercet.sensors.changes import ChangeMap
from tercet.sensors.program import plain
from tercet.sensors.view import View, fit_of


def shown_secrets(recording: Recording, start: float = -math.inf, end: float = math.inf) -> dict[str, str]:
    """By their stand-ins, found by reading those frames again, so that what was typed can be compared."""
    secrets: dict[str, str] = {}
    entries = sorted(recording.entries(), key=lambda entry: entry.trial.began)
    for time, name, value in recording.values(start, end) if entries else ():
        stand_ins = STAND_IN.findall(str(value))
        if not secrets.keys() >= set(stand_ins) and PART not in str(value):
            entry = entries[max(0, bisect_right(entries, time, key=lambda entry: entry.trial.began) - 1)]
            pattern = "(.+)".join(map(re.escape, STAND_IN.split(str(value))))
            shown = _read(recording, entry, revealed(name, secrets, "expression"), time)
            if shown is not None and (found := re.fullmatch(pattern, str(shown), re.DOTALL)):
                for stand_in, secret in zip(stand_ins, found.groups(), strict=True):
                    secrets.setdefault(stand_in, secret)
    return secrets


def recorded_secrets(
    recording: Recording, shown: Mapping[str, str], start: float = -math.inf, end: float = math.inf
) -> Secrets:
    """The scrubber for whatever reads these frames again.

    A secret that was clipped or misread cannot be known again. So wherever the run hid a sensor's value or
    a message's quotation, it hides each that the recording does not hold in clear.
    """
    secrets = Secrets()
    secrets.add_recorded(shown)
    values: defaultdict[str, set[Any]] = defaultdict(set)
    for _, name, value in recording.values(start, end):
        values[name] |= {value} if isinstance(value, str | int | float) else set()
    for entry in recording.entries():
        if start <= entry.time and entry.trial.began <= end:
            values[QUOTED].update(quotes_in(getattr(entry.first, "because", "")))
    hidden = [name for name, seen in values.items() if any(map(is_replaced, seen))]
    for name in {*hidden, QUOTED} if hidden else ():
        secrets.add_sensor(name, values[name])
    return secrets


def _read(recording: Recording, entry: Entry, sensor: str, time: float) -> object:
    # A slow reading is noted after the frame that it is of, and by its verdict at the latest.
    image = recording.frame_at(min(time, entry.trial.judged_at) if time <= entry.time else time)
    with suppress(TercetError):
        if image is not None:
            program, frame = (
                program_of(recording.sensor_file(entry.trial.program)),
                ChangeMap().advance(image),
            )
            fit = fit_of(program.size if entry.trial.scaled else None, frame)
            return plain(program.expression(sensor).evaluate(View(frame, fit=fit, params=entry.trial.params)))
    return None
