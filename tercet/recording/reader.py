"""Reads a recording, also while it is being written. It never changes the file."""

import hashlib
import json
import math
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import zstandard

from tercet.core import events
from tercet.core.errors import TercetError
from tercet.core.geometry import Rect, Size
from tercet.core.images import Image
from tercet.core.ports import Layout
from tercet.core.verdict import ChangeSource, Verdict
from tercet.recording.codec import Json, decode
from tercet.recording.database import open_to_read, unreadable
from tercet.recording.entries import Entry, EventRow, entries_of, events_of
from tercet.recording.tiles import Canvas, Packed

BATCH = 512  # rows to a query; between queries the reader holds no lock, so it cannot stall a writer
FRAME_BATCH = 16
MAX_STATE_BYTES = 256 << 20
DAMAGE = (
    *(sqlite3.Error, zstandard.ZstdError, RecursionError),
    *(ValueError, KeyError, TypeError, IndexError, AttributeError),
)


class Gap(NamedTuple):
    """Ticks whose frames are not in the file. Verdicts from them are."""

    first_tick: int
    last_tick: int
    began: float
    ended: float
    why: str


class Reading(NamedTuple):
    time: float
    name: str
    value: Any  # None is undefined


@dataclass(frozen=True, slots=True)
class SensorFile:
    text: str
    size: Size | None
    atlas: Mapping[str, bytes]  # the files that the run used, by name
    path: str | None = None  # of the file that held the text, if one did
    functions: tuple[Json, ...] = ()  # the names and types of the user's


@dataclass(frozen=True, slots=True)
class Shot:
    """One recorded tick. `image` is BGRA, and the next tick writes over it."""

    tick: int
    time: float
    image: Image | None
    new: bool  # the image is not the last tick's
    layout: Layout
    inputs: Json
    intact: bool  # its pixels are the ones that were recorded
    damage: Sequence[Rect] | None = None  # outside which the image is that of the shot before, if known


class Recording:
    """Made by `open_recording`. Times are seconds since the run began."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.change_source: ChangeSource | None = None  # for its verdicts; reading frames is not done here
        with ExitStack() as stack:
            self._database = open_to_read(path, stack)
            with self.decoding():
                self.header: Json = {
                    name: json.loads(value) for name, value in self._query("SELECT * FROM header")
                }
                query = "SELECT tick, time_s FROM ticks ORDER BY tick DESC LIMIT 1"
                ends = [*self._query(query), *((gap.last_tick, gap.ended) for gap in self.gaps())]
                self._last: tuple[int, float] = max(ends, default=(-1, 0.0))
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Around code that takes the file's content apart: what goes wrong there is the file's fault."""
        try:
            yield
        except DAMAGE as error:
            raise unreadable(self.path, error) from None

    def entries(self) -> list[Entry]:
        """Each verdict in order, with its circumstances, revisions, amendment and rungs."""
        with self.decoding():
            return entries_of(self.rows(commands=False), self.change_source)

    def verdicts(self, *, frames: bool = False) -> Iterator[Verdict]:
        """In order, with their final causes. `frames` fills in `frame_before` and `frame_after`."""
        for entry in self.entries():
            if frames:
                before, after = map(self.frame_at, (entry.trial.began, entry.trial.judged_at))
                yield replace(entry.verdict, frame_before=before, frame_after=after)
            else:
                yield entry.verdict

    def events(self) -> Iterator[tuple[float, events.Event]]:
        """What `on_event` was given, each with its time."""
        with self.decoding():
            told = events_of(self.rows(commands=False), self.change_source)
            yield from ((row[1], event) for row, event in told)

    def values(self, start: float = -math.inf, end: float = math.inf) -> Iterator[Reading]:
        """The sensors that postconditions watched: each when its watch began, and whenever it changed."""
        for _, time, values in self.readings(self._tick_at(start)):
            if time > end:
                return
            if time >= start:
                yield from (Reading(time, name, value) for name, value in values.items())

    def frames(self, start: float = 0, end: float = math.inf) -> Iterator[tuple[float, Image]]:
        """The BGR picture that stood at `start`, and each new one up to `end`, with the time that it came."""
        first = self._tick_at(start)
        with self.decoding():
            canvas = Canvas()
            for tick, time, packed in self._packed(first):
                if time > end:
                    return
                canvas.paint(packed)
                if tick >= first and canvas.image is not None:
                    yield time, canvas.image[..., :3].copy()

    def frame_at(self, time: float) -> Image | None:
        """The BGR picture that stood then; None before the first, and where frames were dropped."""
        since, image = next(self.frames(time, time), (time, None))
        lost = any(gap.began <= time and since <= gap.ended for gap in self.gaps())
        return None if lost and since != time else image

    def gaps(self) -> list[Gap]:
        gaps: list[Gap] = []
        with self.decoding():
            for gap in (Gap(*row) for row in self._query("SELECT * FROM gaps ORDER BY 1")):
                if gaps and gaps[-1].why == gap.why and gap.first_tick <= gaps[-1].last_tick + 1:
                    gaps[-1] = gaps[-1]._replace(last_tick=gap.last_tick, ended=gap.ended)
                else:
                    gaps.append(gap)
        return gaps

    def last_tick(self) -> tuple[int, float]:
        """Its number and its time, when the file was opened."""
        return self._last

    @property
    def identity(self) -> str:
        """Tells the run from all others, wherever its file lies. An early file has only its times."""
        facts = self.header.get("id") or [self.header.get("created"), self.header.get("venue"), self._last]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]

    @property
    def duration(self) -> float:
        return self._last[1]

    @property
    def sensors(self) -> str:
        return self.sensor_file().text

    @property
    def atlas(self) -> Mapping[str, bytes]:
        return self.sensor_file().atlas

    def sensor_file(self, program: int = 0) -> SensorFile:
        """The runtime's own sensors or, by an entry's `trial.program`, those that a plan brought."""
        with self.decoding():
            data = json.loads(self._query("SELECT data FROM programs WHERE number = ?", program)[0][0])
            atlas = dict(self._query("SELECT name, data FROM atlas WHERE program = ?", program))
            return SensorFile(
                str(data["sensors"]),
                decode(Size | None, data["size"]),
                atlas,
                data.get("path"),
                tuple(data.get("functions", ())),
            )

    def rows(self, first: int = 0, *, commands: bool = True) -> Iterator[EventRow]:
        """The events from tick `first` on, as they are stored."""
        kinds = "" if commands else " AND kind != 'asked'"
        query = f"SELECT * FROM events WHERE number >= ? AND tick >= {first:d}{kinds}"
        with self.decoding():
            yield from ((*row[1:4], json.loads(row[4])) for row in self._paged(query, 0))

    def of_kind(self, kind: str) -> Iterator[Json]:
        """The data of the events of one of Tercet's own kinds."""
        query = f"SELECT * FROM events WHERE number >= ? AND kind = '{kind}'"
        with self.decoding():
            yield from (json.loads(row[4]) for row in self._paged(query, 0))

    def readings(self, first: int = 0) -> Iterator[tuple[int, float, Json]]:
        with self.decoding():
            for tick, time, data in self._paged("SELECT * FROM readings WHERE tick >= ?", first):
                yield tick, time, dict(json.loads(data))

    def inputs(self, first: int = 0) -> Iterator[tuple[int, float, Json]]:
        """What came with the ticks from `first` on, without the cost of their frames."""
        query = "SELECT tick, time_s, inputs FROM ticks WHERE tick >= ? AND inputs IS NOT NULL"
        with self.decoding():
            yield from ((tick, time, json.loads(data)) for tick, time, data in self._paged(query, first))

    def has_input(self, key: str) -> bool:
        """Whether any tick's inputs may have this key, without the cost of decoding them."""
        return bool(self._query("SELECT 1 FROM ticks WHERE instr(inputs, ?) LIMIT 1", json.dumps(key)))

    def shots(self, start: float = -math.inf) -> Iterator[Shot]:
        """Every tick that the file held when it was opened, from the one that stood at `start`."""
        first = self._key_before(self._tick_at(start))
        canvas, frames, layout, shown = Canvas(), self._packed(first), Layout(), None
        held: Shot | None = None
        with self.decoding():
            coming = None
            query = f"SELECT * FROM ticks WHERE tick >= ? AND tick <= {self._last[0]:d}"
            for tick, time, frame, data in self._paged(query, first):
                if held is not None and time > start:
                    yield held
                inputs, intact, held = json.loads(data) if data else {}, True, None
                layout = decode(Layout, inputs["layout"]) if "layout" in inputs else layout
                damage: list[Rect] = []
                while (coming := coming or next(frames, None)) and coming[0] <= tick:
                    intact, coming = canvas.paint(coming[2]), None
                    damage += canvas.painted
                image = None if frame is None else canvas.image
                known: list[Rect] | None = None if shown is None else damage
                shot, shown = (
                    Shot(tick, float(time), image, frame != shown, layout, inputs, intact, known),
                    frame,
                )
                if time > start:
                    yield shot
                else:
                    held = replace(shot, new=True, damage=None)
            if held is not None:
                yield held

    def state_ticks(self) -> list[int]:
        return [tick for (tick,) in self._query("SELECT tick FROM states ORDER BY tick")]

    def state(self, tick: int) -> Json:
        with self.decoding():
            ((data,),) = self._query("SELECT data FROM states WHERE tick = ?", tick)
            if not 0 <= zstandard.frame_content_size(data) <= MAX_STATE_BYTES:
                raise ValueError("a saved state is too large")
            return dict(json.loads(zstandard.decompress(data)))

    def _tick_at(self, time: float) -> int:
        """The tick of the last frame that had come by then."""
        found = self._query("SELECT tick FROM frames WHERE time_s <= ? ORDER BY time_s DESC LIMIT 1", time)
        return int(found[0][0]) if found else 0

    def _key_before(self, tick: int) -> int:
        query = "SELECT tick FROM frames WHERE key AND tick <= ? ORDER BY tick DESC LIMIT 1"
        return int(next(iter(self._query(query, tick)), (0,))[0])

    def _packed(self, first: int) -> Iterator[tuple[int, float, Packed]]:
        rows = self._paged("SELECT * FROM frames WHERE tick >= ?", self._key_before(first), FRAME_BATCH)
        return ((tick, time, Packed(*packed)) for tick, time, _, *packed in rows)

    def _paged(self, query: str, first: int, batch: int = BATCH) -> Iterator[Any]:
        while rows := self._query(f"{query} ORDER BY 1 LIMIT {batch}", first):
            yield from rows
            first = rows[-1][0] + 1

    def _query(self, query: str, *arguments: object) -> list[Any]:
        try:
            return self._database.execute(query, arguments).fetchall()
        except sqlite3.ProgrammingError:
            raise TercetError(f"{self.path}: the recording has been closed") from None
        except sqlite3.Error as error:
            raise unreadable(self.path, error) from None


def open_recording(path: str | os.PathLike[str]) -> Recording:
    """A recording to read, whose verdicts have no changes. `playback.opening` gives one with them."""
    return Recording(Path(path))
