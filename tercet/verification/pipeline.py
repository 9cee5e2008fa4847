"""Turns each picture into a frame, a view of it for the sensors, and the regions that moved."""

from collections.abc import Sequence
from typing import Any

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.ports import UNCHANGED, Layout
from tercet.sensors.changes import ChangeMap
from tercet.sensors.program import Program
from tercet.sensors.samples import Sampler, Samples
from tercet.sensors.snapshots import TreeAt
from tercet.sensors.view import NO_LAYOUT, View, fit_of
from tercet.verification.judge import MAX_GAP
from tercet.verification.motion import Motion
from tercet.verification.regions import Region
from tercet.verification.tracker import ChangeTracker


class FramePipeline:
    def __init__(self, program: Program, max_gap: float = MAX_GAP, sampler: Sampler | None = None) -> None:
        self.program, self.sampler = program, sampler
        self.snapshots = sampler.snapshots if sampler else None
        self.max_gap = max_gap
        self.motion = Motion()
        if max_gap > MAX_GAP:  # a slow Screen declares about twice its period
            self.motion.pace = max_gap / 2
        self.size = program.size  # None while the frame shows another window than the size was declared for
        self.view = View(None)
        self.regions: tuple[Region, ...] = ()
        self.now = float("-inf")
        self.watching_since = float("inf")  # when the present unbroken run of pictures began
        self._changes = ChangeMap(program.instruments.gpu)

    def see(
        self,
        now: float,
        picture: Any,
        layout: Layout = NO_LAYOUT,
        *,
        fresh: bool = False,
        damage: Sequence[Rect] | None = None,
    ) -> None:
        """Takes the next picture, `UNCHANGED`, or None for no picture."""
        last = self.view
        if picture is UNCHANGED:
            frame = last.frame
        else:
            frame = None if picture is None else self._changes.advance(picture, fresh=fresh, damage=damage)
        if frame is None or last.frame is None or now - self.now > self.max_gap:
            self.watching_since = now
        if last.base is not None:
            last.base.base = None  # `@` of a sensor that itself uses `@` reaches only two ticks back
        self.now = now
        if self.sampler is not None:
            self.sampler.now = now
        self.regions = self.motion.update(frame, now)
        if self.snapshots is not None:
            self.snapshots.see(now, frame, layout)
        self.view = self.new_view(frame, layout, last)

    def new_view(self, frame: Frame | None, layout: Layout, base: View | None) -> View:
        samples = None if self.sampler is None else Samples(self.sampler, self.now)
        tree = TreeAt(self.snapshots, self.now, frame) if self.snapshots and frame else None
        return View(frame, layout, fit_of(self.size, frame), base, time=self.now, samples=samples, tree=tree)

    def tracker(self) -> ChangeTracker:
        """Starts to follow what happens from the present frame on."""
        return ChangeTracker(self.view.frame, self.now, self.motion, self.program.instruments)

    def snapshot(self, params: Any) -> View:
        """The present view with these parameters, to be kept as the meaning of `@`."""
        base = self.view.base
        return self.view.against(None if base is None else base.against(None, params), params, _NOTHING_YET)


class _NothingYet:
    """The signs before an action."""

    def loading(self) -> bool:
        return False

    def reacted(self) -> bool:
        return False


_NOTHING_YET = _NothingYet()
