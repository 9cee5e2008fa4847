"""What moves on the screen, and since when. It runs on every tick, so that it knows what is ambient."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.frame import Frame
from tercet.core.geometry import Point, Rect
from tercet.sensors.difference import FAINT
from tercet.verification import motion_state as saved
from tercet.verification.cells import MovedCells
from tercet.verification.classifier import MEMORY, SLOWEST_BEAT, Classifier
from tercet.verification.inputs import AMBIENT_LEAD, LONG_AGO, PLAYED_OUT, InputLog
from tercet.verification.kernels import BLOCK, CELL, LINK, find_moved_cells
from tercet.verification.regions import Kind, Region
from tercet.verification.shapes import difference, is_thin, outline_of

MAX_NOISE = 4.0  # levels of 255 in a block's mean; more than this everywhere is a moving scene
CROWDED = 500  # tiles; when more change at once, frames are compared less often, to bound the cost
CROWDED_PERIOD = 0.08  # seconds
MAX_OUTLINED = 640 * 64  # pixels; a larger region is no caret, clock or step of a bar, so cells outline it
JITTER = 1.25  # times the usual time between two frames


class Motion:
    """Keeps two times for each cell of the screen: when it last moved, and when that motion began."""

    def __init__(self) -> None:
        self.pace = 0.0  # seconds between the frames of a slow source
        self.pointer: Rect | None = None  # where the last input left it, if that is known
        self.inputs = InputLog()
        self._classifier = Classifier(self.inputs)
        self._frame: Frame | None = None  # the last that was compared
        self._skipped = 0  # how many stamps that frame is behind the present one
        self._compared = LONG_AGO
        self._noise = 0.0
        self._last = self._onset = np.zeros((0, 0))
        self._drifted: NDArray[np.float64] = np.zeros((0, 0))
        self._drift = np.zeros((0, 0, 3), np.float32)

    @property
    def link(self) -> float:
        """Seconds between changes that are one motion. Those on two frames in a row always are."""
        return max(LINK, JITTER * self.pace)

    def note_input(self, began: float, ended: float, pointer: Point | None = None) -> None:
        self.inputs.spans.append((began, ended))
        self._classifier.timers.note_input(began, ended)
        self.pointer = Rect(*pointer, 1, 1) if pointer else self.pointer

    def update(self, frame: Frame | None, now: float) -> tuple[Region, ...]:
        """The regions that have changed since the last frame."""
        old = self._frame
        if frame is None or frame is old:
            return ()
        if (
            old is not None
            and now - self._compared < CROWDED_PERIOD
            and np.count_nonzero(frame.stamps > old.stamp) > CROWDED
        ):
            self._skipped = frame.stamp - old.stamp
            return ()
        self._frame, self._compared, self._skipped = frame, now, 0
        if old is None or old.size != frame.size:
            self._start(frame)
            return () if old is None else (Region(now, frame.rect, now),)
        moved, unrest = find_moved_cells(old, frame, now, self._drift, self._drifted, 3 * self._noise)
        self._noise = min(MAX_NOISE, _lower_quartile(unrest))
        box = Rect(*cv2.boundingRect(moved))
        if not box.width:
            return ()
        cells = MovedCells(moved, box, self._last, self._onset)
        cells.continue_motions(now, self.link)
        patches = _outlined(old, frame, cells.patches())
        regions = [
            _region(old, frame, now, rect, cells.median_onset(patch)) for rect, patch in patches.items()
        ]
        self._classifier.classify(regions, self.link, self.pace)
        for region, patch in zip(regions, patches.values(), strict=True):
            cells.settle(patch, region.onset)
            # What starts on or beside a caret, a clock or a pulse must not take on its age.
            if region.idle or region.kind is Kind.PULSE:
                self._last[patch.slices][moved[patch.slices].view(np.bool_)] = LONG_AGO
        return tuple(regions)

    def forget_effects(self, now: float) -> None:
        """At an action: neither a hover's fade nor the last action's effect may pass for ambient motion."""
        lately = np.nonzero(self._last > now - MEMORY)
        last, onset = self._last[lately], self._onset[lately]
        gone = last - onset < (0 if self.pace > AMBIENT_LEAD else AMBIENT_LEAD)
        for began, ended in self.inputs.spans:
            gone |= (onset >= began) & (last <= min(ended + PLAYED_OUT, now - self.link))
        self._last[lately] = np.where(gone, LONG_AGO, last)

    def ambient(self, began_before: float, alive_after: float) -> NDArray[np.bool_]:
        """The cells of motions that began before one time and were going on after another."""
        return (self._onset < began_before) & (self._last > alive_after)

    def unprompted(self, lasting: float, now: float) -> NDArray[np.bool_]:
        """The cells of long motions that no input set off, and that have not been over for long."""
        cells = (self._last - self._onset >= lasting) & (self._last > now - SLOWEST_BEAT)
        for began, ended in self.inputs.spans if cells.any() else ():
            cells &= (self._onset < began) | (self._onset > ended + PLAYED_OUT)
        return cells

    def recent(self, since: float) -> list[Region]:
        """The last region in each place, but for the effects of inputs."""
        regions = self._classifier.regions
        return [
            each for each in regions if each.time >= since and (each.idle or not self.inputs.explain(each))
        ]

    def stepping(self, since: float) -> list[Region]:
        """The regions that have changed again after a rest since then, at a pace that is not the inputs'."""
        regions = (each for each in self._classifier.regions if each.time >= since and not each.idle)
        return [each for each in regions if max(each.gap or 0.0, each.period or 0.0) > self.link]

    def self_changing(self) -> list[Rect]:
        """The places that have changed when no input could have caused it."""
        return [burst.place for burst in self._classifier.timers.bursts if burst.lag > PLAYED_OUT]

    def carets(self, since: float) -> list[Rect]:
        """Where a caret may have been seen since then, and since the last input, which may have moved it."""
        since = max(since, self.inputs.latest)
        carets: list[Rect] = []
        for rect in (region.rect for region in self._classifier.regions if region.time >= since):
            if is_thin(rect):
                carets.append(rect)
            else:  # a letter typed on its line has pushed it on
                carets = [each for each in carets if not each.y <= rect.centre.y < each.bottom]
        return carets

    def last_moved(self, rect: Rect) -> float:
        return float(self._last[cells_of(rect)].max(initial=LONG_AGO))

    def onset(self, rect: Rect) -> float:
        """When the latest motion there began."""
        last, onset = self._last[cells_of(rect)], self._onset[cells_of(rect)]
        return float(onset[last == last.max(initial=LONG_AGO)].min(initial=-LONG_AGO))

    def state(self) -> dict[str, Any]:
        """All that it has learnt, as JSON values and NumPy arrays that it will not change."""
        return {
            "version": saved.VERSION,
            "pace_s": self.pace,
            "pointer": self.pointer and list(self.pointer),
            "inputs_s": [list(span) for span in self.inputs.spans],
            "regions": list(map(saved.region_state, self._classifier.regions)),
            "bursts": list(map(saved.burst_state, self._classifier.timers.bursts)),
            "maps": self._frame
            and {
                "compared_s": self._compared,
                "noise": self._noise,
                "skipped": self._skipped,
                "picture": self._frame.image if self._skipped else None,
                "last_s": self._last.copy(),
                "onset_s": self._onset.copy(),
                "drift": self._drift.copy(),
                "drifted_s": self._drifted.copy(),
            },
        }

    def restore(self, state: Mapping[str, Any], frame: Frame | None) -> None:
        """Makes a new Motion go on from `state`. `frame` is the last one that the saved Motion was given.

        A state that is damaged, of another version or for another size raises ValueError and changes
        nothing. Without a frame the maps of the screen start afresh.
        """
        new = Motion()
        try:
            new._load(state, frame)
        except (KeyError, TypeError, OverflowError, ValueError) as error:
            raise ValueError(f"the saved motion is unusable: {error}") from error
        vars(self).update(vars(new))

    def _load(self, state: Mapping[str, Any], frame: Frame | None) -> None:
        if state["version"] != saved.VERSION:
            raise ValueError(f"it has version {state['version']!r}, not {saved.VERSION}")
        self.pace, self.pointer = saved.number(state["pace_s"]), saved.optional(saved.rect, state["pointer"])
        self.inputs.spans.extend(
            (saved.number(began), saved.number(ended)) for began, ended in state["inputs_s"]
        )
        self._classifier.timers.bursts.extend(map(saved.burst, state["bursts"]))
        if frame is None or (maps := state["maps"]) is None:
            return
        self._start(frame)
        self._classifier.regions.extend(map(saved.region, state["regions"]))
        self._compared, self._noise = saved.number(maps["compared_s"]), saved.number(maps["noise"])
        self._last, self._onset = (saved.like(self._last, maps[name]) for name in ("last_s", "onset_s"))
        self._drift = saved.like(self._drift, maps["drift"])
        self._drifted = saved.like(self._drifted, maps["drifted_s"])
        self._frame, self._skipped = frame, saved.count(maps["skipped"])
        if self._skipped:
            picture = saved.like(frame.image, maps["picture"])
            self._frame = replace(frame, image=picture, stamp=frame.stamp - self._skipped)

    def _start(self, frame: Frame) -> None:
        height, width = frame.image.shape[:2]
        cells = (-(-height // CELL), -(-width // CELL))
        last, onset = np.full(cells, LONG_AGO), np.full(cells, LONG_AGO)
        kept = tuple(slice(min(sides)) for sides in zip(cells, self._last.shape, strict=True))
        last[kept], onset[kept] = self._last[kept], self._onset[kept]  # a resize leaves most things in place
        self._last, self._onset = last, onset
        self._drift = np.zeros((-(-height // BLOCK), -(-width // BLOCK), 3), np.float32)
        self._drifted = np.full(frame.stamps.shape, LONG_AGO)
        self._classifier.regions.clear()


def _lower_quartile(unrest: NDArray[np.float64]) -> float:
    if 4 * np.count_nonzero(unrest) < 3 * unrest.size:
        return 0.0
    return float(np.partition(unrest.ravel(), unrest.size // 4)[unrest.size // 4])


def _outlined(old: Frame, new: Frame, patches: list[Rect]) -> dict[Rect, Rect]:
    """Each change's outline in pixels, with its patch of cells. The pieces of one caret share an outline."""
    outlines: dict[Rect, Rect] = {}
    for patch in patches:
        rect = Rect(*(side * CELL for side in patch)).overlap(new.rect) or new.rect
        rect = outline_of(old.image, new.image, rect) if rect.area <= MAX_OUTLINED else rect
        outlines[rect] = patch.union(outlines.get(rect, patch))
    return outlines


def _region(old: Frame, new: Frame, now: float, rect: Rect, onset: float) -> Region:
    if rect.area > MAX_OUTLINED:
        return Region(now, rect, onset)
    before, after = old.image[rect.slices].copy(), new.image[rect.slices].copy()
    return Region(
        now, rect, onset, faint=int(difference(before, after).max()) <= FAINT, old=before, new=after
    )


def cells_of(rect: Rect) -> tuple[slice, slice]:
    """For indexing a map of cells with those that `rect` touches."""
    return (
        slice(max(0, rect.y) // CELL, (rect.bottom - 1) // CELL + 1),
        slice(max(0, rect.x) // CELL, (rect.right - 1) // CELL + 1),
    )
