"""Takes a run to disk: ticks are handed over on the tick, and written on a thread of their own."""

import math
import os
import sqlite3
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tercet.core import events
from tercet.core.commands import Ask, Consult
from tercet.core.errors import TercetError
from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.secrets import Secrets
from tercet.playback.calldata import encode_settings
from tercet.playback.changes import RecordedChanges
from tercet.playback.event_recorder import EventRecorder, TickRecord
from tercet.playback.release import this_release
from tercet.playback.transcript import Transcript
from tercet.recording.codec import dumps, encode
from tercet.recording.database import FULL, create
from tercet.recording.writer import DEFAULT_QUOTA, SMALLEST_QUOTA, Writer, log
from tercet.runtime import calls
from tercet.runtime.engine import Engine
from tercet.runtime.settings import Settings
from tercet.sensors.program import Program
from tercet.verification.verifier import RECENT_ACTION

MAX_BACKLOG = 192 << 20  # bytes of frames that may wait for the disk: 23 at 1080p
COMMIT_EVERY = 1.0  # seconds of ticks that a crash may lose, if no verdict is among them
COMMIT_BYTES = 8 << 20
STATES = 16  # to a quota's worth of frames, so that replay can resume soon after any that are thinned
IDLE_BYTES = 4 << 20  # of frames from an idle time, which make a state after it worth its key frame


@dataclass(frozen=True, slots=True)
class RecordingRequest:
    """What a user has asked to have recorded."""

    place: str | os.PathLike[str]
    quota: int = DEFAULT_QUOTA
    venue: Mapping[str, Any] = field(default_factory=dict)  # the window, world and plan file, for `export`

    def __post_init__(self) -> None:
        if not isinstance(self.place, str | os.PathLike):
            raise TercetError(f"record is a folder, or a file name that ends in .tercet, not {self.place!r}")
        if not isinstance(self.quota, int | float) or not SMALLEST_QUOTA <= self.quota < math.inf:
            raise TercetError(f"the quota must be at least 1 MiB, which is {SMALLEST_QUOTA:,} bytes")


def start_recording(
    order: RecordingRequest,
    program: Program,
    settings: Settings,
    secrets: Secrets,
    *,
    inline: bool,
    masks: Sequence[Rect] = (),
) -> "Recorder | None":
    """None if the disk is full already, which must not stop the agent."""
    transcript = Transcript(program, secrets.for_recording())
    header = {
        "tercet": this_release(),
        "id": uuid.uuid4().hex,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "settings": encode_settings(settings),
        "jobs": "inline" if inline else "threads",
        "masks": encode(masks),
        "venue": encode(order.venue) | transcript.secrets.scrub({"window": order.venue.get("window")}),
    }
    rows = [("header", (name, dumps(value))) for name, value in header.items()]
    try:
        path = create(Path(order.place), [*rows, *transcript.new_rows()])
        writer = Writer(path, int(order.quota), sync=not inline)
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "errno", None) not in FULL:
            why = (
                "it is not a folder"
                if isinstance(error, FileExistsError)
                else getattr(error, "strerror", error)
            )
            raise TercetError(f"{order.place}: cannot record there ({why})") from None
        log.warning("%s: the disk is full, so this run is not recorded", order.place)
        return None
    return Recorder(writer, transcript, inline)


class Recorder:
    """Where time is virtual nothing waits for the tick, so it writes `inline` and never drops a frame."""

    def __init__(self, writer: Writer, transcript: Transcript, inline: bool) -> None:
        self.path, self.writer, self._transcript = writer.path, writer, transcript
        self._records: deque[tuple[TickRecord, int]] = deque()  # each with the bytes that its frame adds
        self._taken = self._packed = 0  # bytes; one thread adds to each, so that neither needs a lock
        self._last: Frame | None = None
        self._dropping = False
        self._promised = self._saved = -1  # ticks: the last with a decision, and the last on disk
        self._closing = self._failed = False
        self._wake, self._progress = threading.Event(), threading.Condition()
        self._thread = (
            None if inline else threading.Thread(target=self._serve, name="tercet-record", daemon=True)
        )
        if self._thread is not None:
            self._thread.start()

    def put(self, record: TickRecord) -> None:
        if self._failed:
            return
        behind = self._taken - self._packed
        self._dropping = behind > (0 if self._dropping else MAX_BACKLOG)
        if self._dropping:
            record.frame, record.dropped, record.tick = None, True, replace(record.tick, picture=None)
        size = 0 if record.frame is None or record.frame is self._last else record.frame.image.nbytes
        self._last, self._taken = record.frame, self._taken + size
        if decided := any(type(event) is not events.Asked for event in record.told):
            self._promised = record.tick.number
        self._records.append((record, size))
        if self._thread is None:
            self._write(due=False)
        elif size or decided:
            self._wake.set()

    def flush(self) -> None:
        """Returns when every decision so far is on disk, or cannot be."""
        promised = self._promised
        if self._saved < promised:
            with self._progress:
                self._progress.wait_for(lambda: self._saved >= promised or self._failed)

    def before(self, ask: Ask) -> Ask:
        """`ask`, with a callback made to wait until the verdicts that it is told of are on disk."""

        def when_saved(run: Callable[[], Any]) -> Callable[[], Any]:
            return lambda: (self.flush(), run())[1]  # type: ignore[func-returns-value]

        return lambda number, command: ask(
            number, replace(command, run=when_saved(command.run)) if isinstance(command, Consult) else command
        )

    def close(self) -> None:
        self._closing = True
        if self._thread is not None:
            self._wake.set()
            self._thread.join()
        self.writer.close()

    def _serve(self) -> None:
        due = time.monotonic() + COMMIT_EVERY
        while not self._failed and (self._records or not self._closing):
            if not self._records:
                self._wake.wait(COMMIT_EVERY)
                self._wake.clear()
            if self._write(due=time.monotonic() >= due):
                due = time.monotonic() + COMMIT_EVERY

    def _write(self, *, due: bool) -> bool:
        """Takes the ticks that wait, up to a decision. True if it committed them."""
        writer, number = self.writer, self._saved
        try:
            while self._records:
                record, size = self._records.popleft()
                writer.add(self._transcript.line(record))
                number, self._packed = record.tick.number, self._packed + size
                much = writer.waiting >= min(COMMIT_BYTES, writer.quota // STATES)
                if (
                    much
                    or number >= self._promised > self._saved
                    or (self._thread is None and not number % 1024)
                ):
                    due = True
                    break
            if due:
                writer.commit()
                self._saved = number
        except Exception:
            self._failed = due = True
            self._records.clear()
            log.exception("%s: the recording has stopped; the run goes on", self.path)
        if due:
            with self._progress:
                self._progress.notify_all()
        return due


class Recorded:
    """The engine as the loop sees it, with every tick recorded. Listeners are told after the recorder."""

    def __init__(self, engine: Engine, recorder: Recorder) -> None:
        self._engine, self._recorder, self._listener = engine, recorder, engine.journal
        self._event_recorder = EventRecorder(engine)
        engine.context.recorded_changes = RecordedChanges(recorder.path.absolute()).unscrubbed
        self._busy = (0.0, 0)  # when a call was last under way, and the writer's count of bytes then

    @property
    def driving(self) -> bool:
        return self._engine.driving

    @property
    def haste(self) -> events.Haste:
        return self._engine.haste

    def step(self, tick: events.Tick) -> dict[int, Any]:
        engine, record = self._engine, self._event_recorder.begin(tick)
        try:
            engine.see(tick)
            record.frame = engine.context.view.frame
            if not tick.number or (self._state_is_due(tick) and not record.told and engine.at_rest):
                record.state = engine.state()
                engine.restore(record.state, keep_arbiter=True)
            results = engine.decide(tick)
            self._event_recorder.finish()
            if engine.driving:
                self._busy = tick.time, self._recorder.writer.since_state
            return results
        finally:
            record.secrets = engine.context.secrets.news()
            self._recorder.put(record)
            if self._listener is not None:
                for event in record.told:
                    self._listener.write(event)

    def _state_is_due(self, tick: events.Tick) -> bool:
        """A state ends the watch on earlier actions, so it waits for the next, which would end it anyway."""
        writer = self._recorder.writer
        if not tick.calls or not any(map(_acts, tick.calls.values())):
            return False
        idle = tick.time - self._busy[0] > RECENT_ACTION and writer.since_state - self._busy[1] > IDLE_BYTES
        return writer.can_resume or idle or writer.since_state > writer.quota // STATES


def _acts(call: calls.Call) -> bool:
    return isinstance(call, calls.Run | calls.Begin | calls.Start | calls.Send) or (
        isinstance(call, calls.Act) and bool(call.actions)
    )
