"""The changes of a recording's verdicts. The frames before each are watched again, for what is ambient."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from tercet.core.actions import HIDDEN, Action
from tercet.core.changes import Change
from tercet.core.errors import TercetError
from tercet.core.ports import UNCHANGED
from tercet.core.receipt import Receipt
from tercet.core.recent import Recent
from tercet.core.stand_ins import is_replaced
from tercet.core.verdict import Judged
from tercet.core.workers import InlineWorkers
from tercet.playback.shown_secrets import recorded_secrets, shown_secrets
from tercet.recording.entries import Entry
from tercet.recording.reader import Recording
from tercet.sensors.atlas import Atlas
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program
from tercet.sensors.syntax import Source
from tercet.sensors.view import View
from tercet.verification.changes import Observed, may_show, secret_inputs, unknown_changes, without_secrets
from tercet.verification.pipeline import FramePipeline
from tercet.verification.tracker import ChangeTracker

LEAD = 8.0  # seconds before an action from which ambient motion is learnt
SECRETS_READ = 4  # of the verdicts that typed one, the latest whose fields are read again
FEW_CHANGES = 12  # more come with another page
KEPT = 256  # verdicts whose changes are remembered
WHOLE = 20  # characters; a field may have clipped a longer text
# A word of 4 signs or more that no sentence has: with a digit, a sign, an inner capital, or 15 letters.
_ODD_WORD = re.compile(r"(?<!\S)(?=\S{4})\S*(?:\d|[^\w\s'’.,:;!?()]|_|[a-z][A-Z]|\w{15})\S*")


class Span(NamedTuple):
    """A stretch of a recording that is compared."""

    began: float
    until: float
    hovered_at: float | None = None
    actions: tuple[Action, ...] = ()

    @classmethod
    def of(cls, entry: Entry) -> "Span":
        trial = entry.trial
        return cls(trial.began, trial.judged_at, trial.hovered_at, entry.verdict.actions)


class RecordedChanges:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._entries: dict[int, Entry] = {}
        self._secret: list[Entry] = []  # those that hold a stand-in
        self._found: Recent[Span, tuple[Change, ...]] = Recent(KEPT)

    def of(self, number: int) -> tuple[Change, ...]:
        """Those of one verdict."""
        with Recording(self._path) as recording:
            return self._scrubbed(recording, Span.of(self._entry(recording, number)))

    def during(self, span: Span) -> tuple[Change, ...]:
        with Recording(self._path) as recording:
            if not self._entries:
                self._load(recording)
            return self._scrubbed(recording, span)

    def unscrubbed(self, verdict: Judged) -> tuple[Change, ...]:
        """For the run itself, which knows its secrets."""
        with Recording(self._path) as recording:
            return self._unscrubbed(recording, Span.of(self._entry(recording, verdict.number)))

    def _load(self, recording: Recording) -> None:
        entries = recording.entries()
        self._entries = {each.verdict.number: each for each in entries}
        self._secret = [each for each in entries if is_replaced((each.verdict, each.trial.params))]

    def _entry(self, recording: Recording, number: int) -> Entry:
        if number not in self._entries:  # the file may still be growing
            self._load(recording)
        if number not in self._entries:
            raise TercetError(f"{self._path}: it holds no verdict {number}, so its changes cannot be read")
        return self._entries[number]

    def _unscrubbed(self, recording: Recording, span: Span) -> tuple[Change, ...]:
        if (found := self._found.get(span)) is None:
            with recording.decoding():
                observed = _watch_again(recording, span, self._entries.values())
            found = self._found[span] = (
                unknown_changes() if observed is None else observed.changes(span.actions)
            )
        return found

    def _scrubbed(self, recording: Recording, span: Span) -> tuple[Change, ...]:
        """A recording holds no secret, so each is read again from the field that took it."""
        changes = self._unscrubbed(recording, span)
        earlier = [each for each in self._secret if each.trial.began <= span.until]
        if not earlier:
            return changes
        times = earlier[-SECRETS_READ:][0].trial.began, span.until
        secrets = recorded_secrets(recording, shown_secrets(recording, *times), *times)
        typing = [(each, typed) for each in earlier if (typed := secret_inputs(each.verdict))]
        all_read = 0 < len(typing) <= SECRETS_READ
        for entry, typed in typing[-SECRETS_READ:]:
            texts = _typed_texts(self._unscrubbed(recording, Span.of(entry)), typed)
            secrets.add(texts)
            all_read &= len(texts) == len(typed) and all(len(each) <= WHOLE for each in texts)
        meanwhile = [each for _, typed in typing for each in typed if span.began <= each.ended]
        clean = without_secrets(changes, meanwhile, secrets)
        return clean if all_read else tuple(each.with_texts(_without_odd_words) for each in clean)


def _typed_texts(changes: Sequence[Change], typed: Sequence[Receipt]) -> list[str]:
    """What may be these secrets. If a whole page has come, only what the pressed field holds can be."""
    own = [each for each in changes if may_show(each, typed) and each.after and each.kind != "moved"]
    if len(changes) > FEW_CHANGES:
        own = [each for each in own if each.kind == "changed"]
        own = [each for each in own if any(not one.aimed or each.rect.contains(one.aimed) for one in typed)]
    return list(map(_added, own))


def _added(change: Change) -> str:
    """Without the prompt that the text was typed after."""
    was, now = change.before or "", change.after or ""
    return now.removeprefix(was).strip()


def _without_odd_words(text: str) -> str:
    return _ODD_WORD.sub(HIDDEN, text)


def _watch_again(recording: Recording, span: Span, entries: Iterable[Entry]) -> Observed | None:
    """None if the frames are not in the file."""
    start, until = span.began - LEAD, span.until
    if any(gap.began <= time <= gap.ended for gap in recording.gaps() for time in (span.began, until)):
        return None
    program = Program(Source(""), Instruments(Atlas(None), InlineWorkers()))
    pipeline = FramePipeline(program, float(recording.header["settings"]["max_gap_s"]))
    receipts: Iterable[Receipt] = (each for one in entries for each in one.verdict.receipts)
    inputs = deque(sorted((each for each in receipts if each.began <= until), key=lambda each: each.began))
    tracker = before = hovered = None
    for shot in takewhile(lambda shot: shot.time <= until, recording.shots(start)):
        if tracker is None and shot.time > span.began:
            tracker, before = _begin(pipeline, span)
        pipeline.see(shot.time, shot.image if shot.new else UNCHANGED, shot.layout)
        if tracker is not None:
            tracker.update(pipeline.view.frame, shot.time, pipeline.regions)
        if tracker and not tracker.hovered and span.hovered_at is not None and shot.time >= span.hovered_at:
            tracker.hover_ended(hovered := pipeline.view.frame)
        while inputs and inputs[0].began <= shot.time:
            sent = inputs.popleft()
            pipeline.motion.note_input(sent.began, sent.ended, sent.pointer or sent.aimed)
    if tracker is None or before is None:
        tracker, before = _begin(pipeline, span)
    after, background = pipeline.view, tracker.background()
    layouts = before.layout, after.layout
    return Observed(before.frame, after.frame, layouts, background, hovered, tracker.pointer_before)


def _begin(pipeline: FramePipeline, span: Span) -> tuple[ChangeTracker, View]:
    tracker = pipeline.tracker()
    tracker.actions = span.actions
    return tracker, pipeline.view
