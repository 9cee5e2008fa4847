"""One postcondition, watched on every frame from before its action until the next action."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from tercet.core.actions import Type
from tercet.core.times import Timing
from tercet.core.verdict import REASONS, Reason
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Expression, plain
from tercet.sensors.traits import Trait
from tercet.sensors.values import is_pending
from tercet.sensors.view import View
from tercet.verification.backlog import Backlog
from tercet.verification.judge import EPSILON, Finding, Judge, Observation
from tercet.verification.late import LateSuccess
from tercet.verification.motion import JITTER
from tercet.verification.notices import GLANCE, SEARCH
from tercet.verification.pipeline import FramePipeline
from tercet.verification.postcondition import Postcondition
from tercet.verification.sources import Sources
from tercet.verification.tracker import ChangeTracker, Moment

LOOK_AHEAD = 0.3  # seconds before a likely decision at which the search for a loading word starts
SEARCH_PERIOD = 0.25  # seconds between searches for a missing text while nothing but the ambient moves
READING_GRACE = 120.0  # seconds past `timeout` after which a reading under way is taken to be stuck
AFTERWATCH = 60.0  # seconds past `timeout` that an idle runtime goes on looking for an amendment
FAILED_BEFORE = "`fails_if` was already true before the action, so it counted only once it had been false"


@dataclass(frozen=True, slots=True)
class Seen:
    """A finding, with the frame that it was reached on."""

    finding: Finding
    view: View
    moment: Moment
    values: dict[str, Any]
    because: str = ""  # for undetermined, the reason in words


class Watch:
    """Begins on the pipeline's present view. `origin` is what `@` means, if not that view."""

    def __init__(
        self,
        pipeline: FramePipeline,
        tracker: ChangeTracker,
        postcondition: Postcondition,
        timing: Timing,
        origin: View | None,
        acted: bool,
        window: str | None,
    ) -> None:
        self.postcondition, self.timing, self.tracker = postcondition, timing, tracker
        self.acted, self.window = acted, window
        self.may_hold_before = not acted  # as it may after `fill`, `select` and `check`
        self.before = pipeline.snapshot(postcondition.params)
        self.origin = origin or self.before
        self.judge = Judge(timing, max_gap=pipeline.max_gap, despite_motion=postcondition.despite_motion)
        self.verdict: Seen | None = None
        self.proposed: Seen | None = None  # where verdicts overlap, what the judge alone would say
        self.amendment: Seen | None = None  # a late success, or a late revert
        self.late = LateSuccess()
        self.sources = Sources.of(postcondition.expect.compiled)
        self.coincidence = False  # it came true later, and that cannot be tied to the action
        self.warnings: list[str] = []
        self.values_before: dict[str, Any] = {}
        self.latest: tuple[View, Moment] | None = None  # the last frame that has been read
        self.hovered_at: float | None = None  # when the pointer had come to rest on its target
        self.disturbed_by: list[str] = []  # reflexes that fired before its verdict
        self.kept = True  # its step may still need it, so the next action does not end it
        self.paused = False  # the screen shows the doings of a probe
        self.no_frames = ""  # why there is no picture, if its source says
        self.on_frame: Callable[[Moment], None] = lambda moment: None  # called until the verdict
        self.on_amendment: Callable[[Seen], bool] | None = None  # called until it returns true
        self._pipeline, self._program = pipeline, pipeline.program
        self._unread_before: View | None = self.before.against(
            self.origin, self.before.params, self.before.signs
        )
        self._backlog: Backlog[tuple[View, Moment]] = Backlog()
        self._skipped = 0
        self._read_at = float("-inf")
        self._amended = False
        self.is_ready()  # asks for the samples

    @property
    def expect(self) -> Expression:
        return self.postcondition.expect

    @property
    def timeout_at(self) -> float:
        return (self._pipeline.now if self.judge.sent is None else self.judge.sent) + self.timing.timeout

    @property
    def is_judging(self) -> bool:
        return self.verdict is None and self.judge.sent is not None

    @property
    def is_promising(self) -> bool:
        """The postcondition is not false, or the program has only just begun to move."""
        seen = self.judge.last
        return seen is not None and (
            seen.holds is not False or self._pipeline.now - seen.moved < self.timing.quiet
        )

    def is_ready(self) -> bool:
        """Whether input may be sent: what is ignored has been found, and the samples for `@` have come."""
        found = self.tracker.ignored is None or self.tracker.ignored.is_found()
        expressions = filter(None, (self.expect, self.postcondition.fails_if))
        sampled = [each.has_samples(view) for each in expressions for view in (self.before, self.origin)]
        return found and all(sampled)

    def is_reading(self, before: float) -> bool:
        """Whether a frame from before that time is still being read."""
        return (oldest := self._backlog.oldest) is not None and oldest[1].time < before

    def is_over(self, now: float) -> bool:
        return self._amended or self.coincidence or (not self.kept and now > self.timeout_at + AFTERWATCH)

    def hover_ended(self) -> None:
        """Takes the highlight under the pointer for part of how the screen was."""
        self.tracker.hover_ended(self._pipeline.view.frame)
        self.hovered_at = self._pipeline.now

    def delivered(self, time: float) -> None:
        """Starts the judge's clock. Called again, it sets any verdict aside and judges afresh."""
        self.judge.sent = time
        self.verdict = self.amendment = None

    def update(self, moment: Moment) -> None:
        """Takes the present tick."""
        if self.verdict is None:
            self.on_frame(moment)
        self.judge.pace = JITTER * self._pipeline.motion.pace
        if self._worth_reading(moment):
            self._read_at = moment.time
            view = self._pipeline.view.against(self.origin, self.origin.params, moment)
            view.passing = True
            self._backlog.push((view, moment))
        for seen in self._backlog.drain(self._judge):
            if seen:
                self._note(seen[0])
        if self.verdict is None and moment.time > self.timeout_at + READING_GRACE:
            self.end("unreadable", "the reading was still under way")
        if self.amendment is not None and not self._amended:
            self._amended = self.on_amendment is None or self.on_amendment(self.amendment)

    def end(self, reason: Reason | None = None, because: str = "") -> Seen:
        """The verdict now: the frames have ended, or the run is interrupted."""
        if self.verdict is None:
            now = self._pipeline.now
            view, moment = self.latest or (self._pipeline.view, self.tracker.update(None, now, ()))
            if (
                reason is None
                and self.judge.last is not None
                and self._notice(view, moment) not in ("", None)
            ):
                self.judge.last = replace(self.judge.last, suspended=self.judge.last.suspended or "loading")
            finding = Finding("undetermined", now, reason) if reason else self.judge.give_up(now)
            self.verdict = self._seen(finding, view, moment, because)
        return self.verdict

    def conclude(self, finding: Finding, view: View, moment: Moment) -> None:
        self.verdict = self._seen(finding, view, moment)

    @property
    def is_followed(self) -> bool:
        """Whether other input has been sent without waiting for its verdict."""
        sent = self.judge.sent
        return (
            self.postcondition.overlaps and sent is not None and self._pipeline.motion.inputs.latest >= sent
        )

    @property
    def _was_loading(self) -> bool:
        return self.judge.last is not None and self.judge.last.suspended == "loading"

    def _worth_reading(self, moment: Moment) -> bool:
        """A video or a 3D view would have its text read anew on every frame."""
        if Trait.SEARCHES_TEXT not in self.expect.traits or not self.tracker.restless:
            return True
        period = min(SEARCH_PERIOD, self.judge.max_gap / 2)
        return (
            moment.moved > self._read_at - self.timing.quiet - period
            or moment.time - self._read_at >= period - EPSILON
        )

    def _note(self, seen: Seen) -> None:
        if self.postcondition.overlaps:
            self.proposed = self.proposed or seen
            return
        if self.verdict is None:
            self.verdict = seen
        elif self.amendment is None and not self.coincidence:
            first, now = self.verdict.finding.outcome, seen.finding.outcome
            if now == "confirmed" and not self._is_tied():
                self.coincidence = True
            elif now == ("refuted" if first == "confirmed" else "confirmed"):
                self.amendment = seen
        if self.verdict.finding.outcome == "confirmed":
            self.judge.timing = replace(self.timing, respond=0.0)  # a revert counts at once

    def _is_tied(self) -> bool:
        lively = self.tracker.restless or Trait.ANY_CHANGE in self.expect.traits
        return self.late.is_tied((self.judge.sent or 0.0) + self.timing.late, lively)

    def _read_before(self, before: View) -> bool:
        values = self.expect.terms(self.origin)
        held, failed = (
            self.expect.evaluate(before),
            self.postcondition.fails_if and self.postcondition.fails_if.evaluate(before),
        )
        if is_pending(held, failed, *values.values()):
            return False
        self.values_before = {name: plain(value) for name, value in values.items()}
        self.judge.readings = _readings(self.expect.terms(before))
        self.judge.held_before = not self.may_hold_before and held is True
        self.judge.failed_before = self.acted and failed is True
        self.warnings += [FAILED_BEFORE] * self.judge.failed_before
        self.sources.see(before)
        self._unread_before = None
        return True

    def _judge(self, frame: tuple[View, Moment]) -> list[Seen] | None:
        """Any finding on this frame, or None while its readings are under way."""
        view, moment = frame
        if self._unread_before is not None and not self._read_before(self._unread_before):
            return None
        holds, fails = (
            self.expect.evaluate(view),
            self.postcondition.fails_if is not None and self.postcondition.fails_if.evaluate(view),
        )
        terms = self.expect.terms(view)
        if is_pending(holds, fails, *terms.values()):
            return None
        seen = Observation(
            moment.time,
            plain(holds),
            plain(fails),
            moment.moved,
            moment.beating,
            _unusable(view, holds, self.expect),
            _readings(terms),
            moment.awaited,
        )
        inputs = self._pipeline.motion.inputs
        crowded = self.is_followed and moment.moved <= inputs.answered_by(inputs.latest)  # by their effects
        if crowded:
            seen = replace(
                seen, moved=float("-inf"), beating=False, awaited=False, readings=self.judge.readings
            )
        if (
            seen.suspended is None
            and (self._program.own_loading or not crowded)
            and self._loading_matters(seen)
        ):
            notice = self._notice(view, moment)
            if notice is None and (
                self._program.own_loading or self._was_loading or copy(self.judge).observe(seen)
            ):
                return None
            # What has gone with a dialog or a menu is no sign of a page on its way.
            left = "most" if len(view.layout.own) < len(self.origin.layout.own) else moment.remains()
            # On a page that has lost half its content, that one thing is gone proves little.
            absence = left == "some" and holds is True and _only_losses(self.values_before, terms)
            seen = replace(
                seen, suspended="loading" if notice else None, emptied=left == "nothing" or absence
            )
        if self._skipped != self._backlog.skipped and self.judge.last is not None:
            # Frames went unread but not unwatched: their motion counts, so this is no gap.
            if self.judge.last.time < self.timeout_at:  # What came meanwhile gets its time to hold.
                needed = seen.time + self.judge.despite_motion - self.timeout_at
                self.judge.overtime = max(self.judge.overtime, needed)
            self.judge.last = replace(
                self.judge.last, time=max(self.judge.last.time, seen.time - self.judge.max_gap)
            )
            self._skipped = self._backlog.skipped if seen.time >= self._pipeline.now else self._skipped
        self.latest = frame
        self.sources.see(view)
        finding = self.judge.observe(seen)
        self.late.observe(seen, {name: plain(value) for name, value in terms.items()}, finding)
        news = finding and (self.verdict is None or finding.outcome != self.verdict.finding.outcome)
        return [self._seen(finding, view, moment)] if finding and news else []

    def _loading_matters(self, seen: Observation) -> bool:
        """The built-in `loading` reads text, so it is asked only near a decision and while it is true."""
        if self._program.own_loading or self._was_loading:
            return True
        if self.judge.is_early(seen, LOOK_AHEAD):
            return False
        trial = copy(self.judge)
        finding = trial.observe(seen) or trial.observe(replace(seen, time=seen.time + LOOK_AHEAD))
        if finding is None or self.verdict is None:
            return finding is not None
        return self.amendment is None and finding.outcome not in (
            "undetermined",
            self.verdict.finding.outcome,
        )

    def _notice(self, view: View, moment: Moment) -> str | None:
        """What says that the program is loading: "" for nothing, None while it is being read."""
        if Trait.LOADING in self.expect.traits:
            return ""  # the postcondition itself speaks of it
        if self._program.own_loading:
            loading = self._program.loading.evaluate(view)
            return None if is_pending(loading) else "the sensor `loading`" * (loading is True)
        notice = moment.notice(GLANCE if self.expect.evaluate(view) is True else SEARCH)
        if isinstance(notice, Undefined):
            return None if notice.pending else ""
        typed = (action.text for action in self.tracker.actions if isinstance(action, Type))
        awaited = [*self.expect.literals, *view.params.values(), *map(str, view.sightings), *typed]
        word = notice.rstrip(".… ").casefold()
        named = word in map(str.casefold, self.expect.compiled.terms)
        return "" if named or any(word in str(text).casefold() for text in awaited) else notice

    def _seen(self, finding: Finding, view: View, moment: Moment, because: str = "") -> Seen:
        values = self.expect.terms(view)
        if finding.reason == "unreadable" and not because:
            undefined = [(name, value) for name, value in values.items() if isinstance(value, Undefined)]
            undefined += [(f"@{name}", value) for name, value in self.expect.terms(self.origin).items()]
            undefined += [("it", self.expect.evaluate(view))]
            because = next(
                (f"{name} is undefined: {v.why}" for name, v in undefined if isinstance(v, Undefined)), ""
            )
        if finding.reason == "no_frames" and view.frame is None:
            because = self.no_frames
        if finding.reason == "loading" and (notice := self._notice(view, moment)):
            because = f"{REASONS['loading']} ({notice})"
        return Seen(finding, view, moment, {name: plain(value) for name, value in values.items()}, because)


def _only_losses(before: dict[str, Any], terms: dict[str, Any]) -> bool:
    changed = [(before.get(name), now) for name, now in terms.items() if plain(now) != before.get(name)]
    return bool(changed) and all(
        plain(now) in (None, False, "") or (type(then) is type(now) is float and now < then)
        for then, now in changed
    )


def _readings(terms: dict[str, Any]) -> list[int | str]:
    return [value for value in terms.values() if type(value) in (int, str)]


def _unusable(view: View, holds: Any, expect: Expression) -> Reason | None:
    # A closed window has no picture, and a large dialog can fill the frame with its own white. Neither
    # matters where the list of windows or a store decides.
    traits = expect.traits
    unseen = traits & (Trait.READS_WINDOWS | Trait.READS_STORE)
    if unseen and Trait.MASKS_UNDEFINED not in traits and not isinstance(holds, Undefined):
        return None
    if Trait.READS_STORE in traits and Trait.NEEDS_FRAME not in traits:
        return None
    return "no_frames" if view.frame is None else "blank" if view.frame.blank else None
