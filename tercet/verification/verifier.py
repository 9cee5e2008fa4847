"""The one observation loop. A live run, `tercet verify` and a replay all feed it pictures and inputs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tercet.core.actions import Action
from tercet.core.geometry import Point, Rect
from tercet.core.own_postconditions import own_postcondition
from tercet.core.ports import Layout
from tercet.core.times import Timing
from tercet.sensors.program import Program
from tercet.sensors.samples import Sampler
from tercet.sensors.values import Params
from tercet.sensors.view import NO_LAYOUT, View, fit_of
from tercet.verification.ignoring import Ignored
from tercet.verification.judge import MAX_GAP
from tercet.verification.overlap import Overlap
from tercet.verification.pipeline import FramePipeline
from tercet.verification.postcondition import Postcondition
from tercet.verification.tracker import ChangeTracker, Moment
from tercet.verification.watch import Watch

RECENT_ACTION = 10.0  # seconds; motion since an older action is ambient by now
STILL_MOVING = 0.4  # seconds since the last motion within which it may go on


@dataclass(frozen=True, slots=True)
class VerifierState:
    """What a verifier with no watch knows besides the present frame."""

    watching_since: float
    last_input: float
    motion: Any  # as `Motion.state` gives it


class Verifier:
    def __init__(self, program: Program, max_gap: float = MAX_GAP, sampler: Sampler | None = None) -> None:
        self.pipeline = FramePipeline(program, max_gap, sampler)
        self.watches: list[Watch] = []
        self.overlap = Overlap()
        self.window: str | None = None  # the window that the frame shows, if not the attached one
        self.last_input = -math.inf  # when it ended
        self.moment: Moment | None = None  # what has happened since the last action
        self._tracker: ChangeTracker | None = None

    def see(
        self,
        now: float,
        picture: Any,
        layout: Layout = NO_LAYOUT,
        *,
        fresh: bool = False,
        damage: Sequence[Rect] | None = None,
    ) -> None:
        """Takes the next picture, `UNCHANGED`, or None for no picture, and moves every watch on."""
        pipeline = self.pipeline
        pipeline.see(now, picture, layout, fresh=fresh, damage=damage)
        if self._tracker is None or self._tracker.before is None:
            self._tracker = pipeline.tracker()
        overlapping = [watch for watch in self.overlap.watches if watch.window == self.window]
        trackers = dict.fromkeys([self._tracker, *(watch.tracker for watch in (*self.watches, *overlapping))])
        moments = {each: self._follow(each) for each in trackers}
        self.moment = moments[self._tracker]
        for watch in list(self.watches):
            # A frame of another window is no evidence either way.
            if watch.window == self.window and not watch.paused:
                watch.update(moments[watch.tracker])
                if watch.is_over(now):
                    self.dismiss(watch)
        self.overlap.see(pipeline.view, {watch: moments[watch.tracker] for watch in overlapping})

    def _follow(self, tracker: ChangeTracker) -> Moment:
        view, regions = self.pipeline.view, self.pipeline.regions
        return tracker.update(
            view.frame, view.time, tracker.ignored.outside(regions, view) if tracker.ignored else regions
        )

    def watch(
        self,
        postcondition: Postcondition,
        timing: Timing,
        actions: tuple[Action, ...] = (),
        *,
        origin: View | None = None,
        acted: bool = True,
    ) -> Watch:
        """Starts on the last frame before the actions. A wait has not `acted`, and follows the last one."""
        tracker = self.pipeline.tracker() if acted or self._tracker is None else self._tracker
        tracker.actions += actions
        areas, pipeline = postcondition.ignore, self.pipeline
        tracker.ignored = Ignored(areas, pipeline.program.instruments, pipeline.view) if areas else None
        watch = Watch(self.pipeline, tracker, postcondition, timing, origin, acted, self.window)
        watch.may_hold_before = not acted or postcondition.expect.text == own_postcondition(actions)
        self.watches.append(watch)
        return watch

    def dismiss(self, watch: Watch) -> None:
        if watch in self.watches:
            self.watches.remove(watch)
            watch.on_amendment = None  # its listener holds it, and such a cycle would keep their frames

    def begin_action(self, watch: Watch) -> None:
        """Ends the watches of earlier actions, whose effects could no longer be told from this one's."""
        self._tracker = watch.tracker
        self.end_earlier_watches()

    def end_earlier_watches(self) -> None:
        for ended in [each for each in self.watches if not each.kept]:
            self.dismiss(ended)

    def input_began(
        self, point: Point | None, action: Action | None = None, watch: Watch | None = None
    ) -> None:
        """A program answers a press before the release, so motion counts as an effect from now on."""
        self.pipeline.motion.note_input(self.pipeline.now, self.pipeline.now, point)
        self.overlap.input_began(self.pipeline.now, watch, action)
        if self.pipeline.sampler is not None:
            self.pipeline.sampler.last_input = self.pipeline.now
        if self.pipeline.snapshots is not None:
            self.pipeline.snapshots.note_input()

    def input_ended(self, began: float, ended: float, pointer: Point | None) -> None:
        self.pipeline.motion.note_input(began, ended, pointer)
        self.last_input = ended
        if self.pipeline.snapshots is not None:
            self.pipeline.snapshots.note_input()

    @property
    def moved(self) -> float:
        """When new motion was last seen since the last action."""
        return -math.inf if self.moment is None else self.moment.moved

    @property
    def watched_since(self) -> float:
        """Since when all motion has been followed, with no input and no gap."""
        began = self.pipeline.now if self._tracker is None else self._tracker.began
        return max(began, self.last_input, self.pipeline.watching_since)

    def forget_old_action(self) -> None:
        """Stops `loading` and `reacted` from speaking of an action that was long ago."""
        if self._tracker is not None and self.pipeline.now - self._tracker.began > RECENT_ACTION:
            self._tracker = self.pipeline.tracker()

    def use(self, program: Program, *, scaled: bool) -> None:
        """Puts other sensors in force. Their declared size applies only if they are `scaled`."""
        pipeline = self.pipeline
        pipeline.program, pipeline.size = program, program.size if scaled else None
        pipeline.view.fit = fit_of(pipeline.size, pipeline.view.frame)

    def switch_window(self, window: str | None, now: float, *, scaled: bool) -> None:
        """From the next picture on, the frame shows this window."""
        self.window, self._tracker, self.pipeline.watching_since = window, None, now
        self.pipeline.size = self.pipeline.program.size if scaled else None

    def view(self, params: Params, origin: View | None = None) -> View:
        """The present moment. `@` is `origin`, or else the tick before."""
        return self.pipeline.view.against(origin or self.pipeline.snapshot(params).base, params, self.moment)

    def state(self) -> VerifierState:
        pipeline = self.pipeline
        # The last action's motion is not saved, so the next action must watch for it anew.
        moving = pipeline.now - self.moved < STILL_MOVING
        since = pipeline.now if moving else pipeline.watching_since
        return VerifierState(since, self.last_input, pipeline.motion.state())

    def restore(self, state: VerifierState) -> None:
        """Goes on from the present frame and `state`, and forgets everything else."""
        pipeline, view = self.pipeline, self.pipeline.view
        pipeline.motion.restore(state.motion, view.frame)
        pipeline.view = pipeline.new_view(view.frame, view.layout, None)
        if pipeline.sampler is not None:
            pipeline.sampler.forget()
        pipeline.watching_since, self.last_input = state.watching_since, state.last_input
        for watch in list(self.watches):
            self.dismiss(watch)
        self.overlap = Overlap()
        self._tracker = pipeline.tracker()
        self.moment = self._tracker.update(view.frame, pipeline.now, ())
