"""Finds the secrets that a recorded run's sensors read from the screen, by reading those frames again."""

import re
from bisect import bisect_right
from contextlib import suppress

from tercet.core.errors import TercetError
from tercet.playback.variation import program_of
from tercet.recording.entries import Entry
from tercet.recording.reader import Recording
from tercet.recording.secrets import STAND_IN, revealed
from tercet.sensors.changes import ChangeMap
from tercet.sensors.program import plain
from tercet.sensors.view import View, fit_of


def shown_secrets(recording: Recording) -> dict[str, str]:
    """By their stand-ins. A replay needs them to compare what it reads with what was typed."""
    secrets: dict[str, str] = {}
    entries = sorted(recording.entries(), key=lambda entry: entry.trial.began)
    for time, name, value in recording.values() if entries else ():
        stand_ins = STAND_IN.findall(str(value))
        if not secrets.keys() >= set(stand_ins):
            entry = entries[max(0, bisect_right(entries, time, key=lambda entry: entry.trial.began) - 1)]
            pattern = "(.+)".join(map(re.escape, STAND_IN.split(str(value))))
            shown = _read(recording, entry, revealed(name, secrets), time)
            if shown is not None and (found := re.fullmatch(pattern, str(shown), re.DOTALL)):
                secrets = dict(zip(stand_ins, found.groups(), strict=True)) | secrets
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
