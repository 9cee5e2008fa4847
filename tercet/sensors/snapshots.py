"""Decides what the accessibility tree may say about a frame, and asks for the snapshots that are missing.

A snapshot is a sample. A node of it counts for a frame only if its pixels are the same there, shortly before
the walk, and when the snapshot came. That something is absent takes a snapshot of the whole picture.
"""

import math
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2

from tercet.core.frame import TILE, Frame
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.core.ports import Layout
from tercet.core.recent import Recent
from tercet.core.samples import UNRECORDED, Poll, Sample
from tercet.core.tree import TREE, WALK_LIMIT, Node, decode_tree
from tercet.sensors.difference import changed_pixels
from tercet.sensors.measure import PENDING, Undefined

LAG = 0.25  # seconds by which a tree may be behind the picture; a browser updates its own in batches
LONGEST_DELAY = 0.75  # seconds that a walk is put off for a picture that keeps changing
PATIENCE = 3.0  # seconds that a walk is awaited where the pixels cannot tell
GLANCE, BRIEF_GLANCE = 1.0, 0.5  # the same where they can: for a single look, and for a frame of a verdict
RECENT, REFRESH, STALE = 0.5, 1.0, 2.5  # ages: for a single look; to be renewed; for a frame of a verdict
RETRY = 5.0  # seconds after which a tree that was slow is awaited again
RESTLESS = 3  # snapshots in a row that the picture changed under, from which it is taken never to rest
REST = 0.4  # seconds without a change after which such a picture has come to rest after all
FLURRY = 8  # beginnings and ends of inputs within `STALE`, between which no walk fits
KEPT = 3  # snapshots, each with its frame
CARET = 3  # pixels wide, at most
LARGE, COARSE = 200 * 200, 8  # pixels from which a few rows are compared first; one in how many

UNREAD = Undefined("the accessibility tree has not been read since the screen changed")


class Reading(NamedTuple):
    """What a snapshot that began after the last input says about one frame."""

    nodes: tuple[Node, ...] = ()
    outdated: tuple[Node, ...] = ()  # whose pixels are not those of the frame
    whole: bool = False  # nothing can be there that it does not know of
    number: int = 0  # tells snapshots apart


@dataclass(frozen=True, slots=True, eq=False)
class _Snapshot:
    number: int
    began: float
    arrived: float
    frame: Frame  # on which it arrived
    nodes: tuple[Node, ...]
    torn: tuple[Node, ...]  # those that changed while it was taken
    steady: bool  # nothing did
    restless: bool


class Snapshots:
    """`poll` hands a poll to the outside."""

    def __init__(self, poll: Callable[[Poll], object]) -> None:
        self._poll = poll
        self.arrived: tuple[Sample, ...] = ()  # the samples of the tick that `see` is called for next
        self._now = -math.inf
        self._frame: Frame | None = None
        self.forget()

    def forget(self) -> None:
        self._kept: deque[_Snapshot] = deque(maxlen=KEPT)
        self._readings: Recent[tuple[int, int], Reading] = Recent(4 * KEPT)
        self._inputs: deque[float] = deque(maxlen=64)  # when the last ones began or ended
        self._still = self._frame, self._now  # a frame that the picture has been like since that time
        self._wanted: float | None = None  # since when a walk has been put off
        self._under_way: tuple[float, Frame] | None = None
        self._last = -math.inf, 0.0  # when the last walk ended, and how long it took
        self._asked = self._moved = self.needed = -math.inf  # when each was last so
        self._unsteady = self._number = 0
        self._unrecorded = False  # a playback has no more walks until the next input

    def note_input(self) -> None:
        self._inputs.append(self._now)
        if self._unrecorded:
            self._last, self._unrecorded = (-math.inf, 0.0), False
        self._wanted = None

    def see(self, now: float, frame: Frame | None, layout: Layout) -> None:
        last, self._now, self._frame = self._frame, now, frame
        if now - self._asked > REFRESH:
            self._wanted = None
        if frame is not last:
            in_use = now - self._asked <= REFRESH
            if not (last and frame and (_is_same(last, frame) if in_use else last.stamp == frame.stamp)):
                self._moved = now
                self._still = self._still if self._has_waited() else (frame, now)
        for sample in self.arrived:
            if sample.expression == TREE and self._under_way and self._under_way[0] == sample.began:
                self._take(sample, self._under_way[1], layout)

    def reading(self, time: float, frame: Frame, age: float) -> Reading:
        """The best that is known about the frame of the tick at `time`. It asks for better, if need be."""
        earlier = max((each for each in self._inputs if each < time), default=-math.inf)
        later = min((each for each in self._inputs if each >= time), default=math.inf)
        best: Reading | None = None
        self._asked, restless = self._now, self._now - self._moved < REST
        for snapshot in reversed(self._kept):
            # One that came after the next input might show its effect.
            young = snapshot.arrived <= later if later < math.inf else time - snapshot.arrived <= age
            if young and snapshot.began - earlier >= LAG and not (best and best.whole):
                reading = self._against(snapshot, frame)
                # For a frame that has passed, no later snapshot would be any better.
                final = snapshot.began - time >= LAG or (snapshot.restless and restless)
                if best is None or reading.whole or final:
                    best = reading._replace(whole=reading.whole or final)
        best = best or Reading()
        due = not best.whole or (time == self._now and (restless or time - self._last[0] >= REFRESH))
        if due and later == math.inf:
            self._ask()
        return best

    def is_coming(self, time: float, limit: float) -> bool:
        """Whether a snapshot for the tick at `time` can be expected from a walk of `limit` seconds."""
        ended, took = self._last
        quick = took <= limit or (limit >= PATIENCE and self._asked_anew(ended))
        late = self._under_way is not None and self._now - self._under_way[0] > limit
        flurry = len(self._inputs) >= FLURRY and self._now - self._inputs[-FLURRY] < STALE
        return quick and not (late or flurry) and self._frame is not None and self._last_input < time

    def _asked_anew(self, ended: float) -> bool:
        return (self._under_way[0] if self._under_way else self._now) - ended >= RETRY

    def _has_waited(self) -> bool:
        return self._wanted is not None and self._now - self._wanted >= LONGEST_DELAY - LAG

    def _ask(self) -> None:
        ended, took = self._last
        if self._under_way is not None or (took == math.inf and self._now - ended < REFRESH):
            return
        self._wanted = self._now if self._wanted is None else self._wanted
        still, since = self._still
        if still is None:
            self._still = self._frame, self._now
        elif self._now - max(since, self._last_input) >= LAG:
            self._under_way, self._wanted = (self._now, still), None
            if self._frame is None or not _is_same(still, self._frame):
                self._still = self._frame, self._now
            self._poll(Poll(TREE, self._now, TREE, None, timeout=2 * WALK_LIMIT))

    @property
    def _last_input(self) -> float:
        return self._inputs[-1] if self._inputs else -math.inf

    def _take(self, sample: Sample, before: Frame, layout: Layout) -> None:
        tree, frame, self._under_way = decode_tree(sample.value), self._frame, None
        self._last = self._now, math.inf if tree is None else self._now - sample.began
        self._unrecorded = sample.why == UNRECORDED
        if tree is None or frame is None:
            return
        area, nodes = tree
        placed = area == layout.to_hands.rect(frame.rect)
        steady = placed and _is_same(before, frame)
        self._unsteady, self._number = 0 if steady else self._unsteady + 1, self._number + 1
        same, torn = (nodes, ()) if steady else _parted(nodes if placed else (), before, frame)
        restless = self._unsteady >= RESTLESS
        self._kept.append(
            _Snapshot(self._number, sample.began, self._now, frame, same, torn, steady, restless)
        )

    def _against(self, snapshot: _Snapshot, frame: Frame) -> Reading:
        key = snapshot.number, frame.stamp
        if (reading := self._readings.get(key)) is None:
            whole = _is_same(snapshot.frame, frame)
            same, changed = (snapshot.nodes, ()) if whole else _parted(snapshot.nodes, snapshot.frame, frame)
            reading = Reading(
                same, changed + snapshot.torn, whole and snapshot.steady, number=snapshot.number
            )
            self._readings[key] = reading
        return reading


def _is_same(one: Frame, other: Frame, rect: Rect | None = None) -> bool:
    """Whether they differ there by no more than noise and a caret."""
    if one.size != other.size or (rect is not None and not one.rect.encloses(rect)):
        return False
    if one.version(rect or one.rect) == other.version(rect or one.rect):
        return True
    if rect is None:
        x, y, width, height = cv2.boundingRect((one.stamps != other.stamps).view("uint8"))
        rect = Rect(TILE * x, TILE * y, TILE * width, TILE * height).overlap(one.rect) or one.rect
    if rect.area > LARGE:
        rows = slice(None, None, COARSE)
        if _width_changed(one.image[rect.slices][rows], other.image[rect.slices][rows]) > CARET:
            return False
    return _width_changed(one.image[rect.slices], other.image[rect.slices]) <= CARET


def _width_changed(one: Image, other: Image) -> int:
    return int(changed_pixels(one, other).any(axis=0).sum())


def _parted(nodes: tuple[Node, ...], one: Frame, other: Frame) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
    """Those that look the same in both frames, and the others."""
    parts: tuple[list[Node], list[Node]] = [], []
    for node in nodes:
        parts[not _is_same(one, other, node.rect)].append(node)
    return tuple(parts[0]), tuple(parts[1])


@dataclass(slots=True, eq=False)
class TreeAt:
    """The tree as of one tick. Every view of that tick shares it."""

    snapshots: Snapshots
    time: float
    frame: Frame
    known: Reading | None = None  # a whole one, which stands
    helped: dict[Hashable, bool] = field(default_factory=dict)  # by question; False if it went without

    def is_ready(self) -> bool:
        """Whether input may be sent. If the tree was needed lately, it is first read as it is before that."""
        snapshots = self.snapshots
        if self.known is not None or self.time - snapshots.needed > RETRY:
            return True
        return snapshots.reading(self.time, self.frame, STALE).whole or not snapshots.is_coming(
            self.time, PATIENCE
        )


class Witness(NamedTuple):
    """The tree as one view may use it.

    A value that rests on the tree must not be compared with one that does not, since that would pass for
    a change. So the frames of a verdict use the tree for a question only if the frame before the action did.
    """

    now: TreeAt
    before: TreeAt | None = None
    passing: bool = False  # the view is one of many, and a later one will do as well
    hurried: bool = False  # only what the pixels cannot tell is worth waiting for

    def ask(
        self, question: Hashable, *, needed: bool, enough: Callable[[Reading], bool] | None = None
    ) -> Reading | Undefined | None:
        """None is for going by the pixels alone. `needed` says that they cannot tell.

        `enough` says whether a reading that is not whole answers the question all the same.
        """
        now = self.now
        helped = self.before.helped.get(question) if self.before and self.passing else None
        reading = now.known or now.snapshots.reading(now.time, now.frame, STALE if self.passing else RECENT)
        if needed:
            now.snapshots.needed = max(now.time, now.snapshots.needed)
        if helped is False:
            return None
        if reading.whole:
            now.known = reading
        if reading.whole or (enough is not None and enough(reading)):
            return reading
        limit = PATIENCE if needed or helped else BRIEF_GLANCE if self.passing else GLANCE
        if now.snapshots.is_coming(now.time, limit) and (needed or not self.hurried):
            return UNREAD if self.passing else PENDING
        if helped:
            return UNREAD
        if needed:
            now.helped.setdefault(question, False)
        return None

    def note(self, question: Hashable, *, helped: bool) -> None:
        if not self.hurried:
            self.now.helped[question] = helped

    def prepare(self) -> None:
        """Has the tree walked while the pixels are still being read."""
        if self.now.known is None:
            self.now.snapshots.reading(self.now.time, self.now.frame, STALE if self.passing else RECENT)
