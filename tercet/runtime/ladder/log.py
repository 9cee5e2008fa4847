"""What has happened in one call of `pursue` or `run`: its verdicts, and an account of it in words."""

from collections import deque
from dataclasses import replace

from tercet.core import events
from tercet.core.verdict import Verdict
from tercet.runtime.context import RunContext
from tercet.runtime.ladder.rungs import Rung
from tercet.runtime.progress import ProgressMonitor

ACCOUNT_LINES = 40  # the newest are kept
PICTURED = 16  # of a run's verdicts, the newest keep their frames, each of which may be 8 MB


class RunLog:
    def __init__(self, context: RunContext) -> None:
        self.context = context
        self.verdicts: list[Verdict] = []
        self.account: deque[str] = deque(maxlen=ACCOUNT_LINES)
        self.progress = ProgressMonitor()

    def write(self, event: events.Event) -> None:
        """Keeps the verdicts of this run, and of the reflexes that fired in it."""
        if isinstance(event, events.Decided):
            self.verdicts.append(event.verdict)
            self.note(f"{event.verdict.step}: {event.verdict}")
            if len(self.verdicts) > PICTURED:
                old = self.verdicts[-PICTURED - 1]
                self.verdicts[-PICTURED - 1] = replace(old, frame_before=None, frame_after=None)
        elif isinstance(event, events.Revised):
            for index, each in enumerate(self.verdicts):
                if (each.number, each.outcome) == (event.was.number, event.was.outcome):
                    # An older one has given its pictures up.
                    self.verdicts[index] = replace(
                        event.now, frame_before=each.frame_before, frame_after=each.frame_after
                    )

    def note(self, line: str) -> None:
        self.account.append(line)

    def climbed(self, step: str, rung: Rung, what: str) -> None:
        self.note(f"{step}: rung {rung:d}, {rung.name.lower()}: {what}")
        self.context.write(events.Climbed(step, int(rung), rung.name.lower(), what))
