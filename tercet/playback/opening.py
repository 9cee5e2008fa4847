"""Opens a recording so that its verdicts can tell their changes. Nothing heavy is loaded until one does."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tercet.core.changes import Change
from tercet.core.verdict import Judged
from tercet.recording.reader import Recording

if TYPE_CHECKING:
    from tercet.playback.changes import RecordedChanges


class ChangesOnDisk:
    """It opens the file for itself, so a verdict can be asked after its recording has been closed."""

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()

    @cached_property
    def _recorded(self) -> "RecordedChanges":
        from tercet.playback.changes import RecordedChanges

        return RecordedChanges(self._path)

    def changes(self, verdict: Judged) -> tuple[Change, ...]:
        return self._recorded.of(verdict.number)

    def without_frames(self) -> "ChangesOnDisk":
        return self


def open_recording(path: str | os.PathLike[str]) -> Recording:
    """A recording to read. Close it, or use `with`.

    with tercet.open_recording("runs/20260105-093000.tercet") as recording:
        for verdict in recording.verdicts():
            print(verdict, *verdict.changes)
    """
    recording = Recording(Path(path))
    recording.change_source = ChangesOnDisk(recording.path)
    return recording
