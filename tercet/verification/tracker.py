"""What has happened on the screen since an action: new motion, reactions, and signs of loading."""

from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import islice

from tercet.core.actions import Action, Key, Look, Pause, Press, Type, targets_of
from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.recent import Recent
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.view import NO_PICTURE
from tercet.verification.ambient import Ambient
from tercet.verification.background import Background
from tercet.verification.bars import Bars
from tercet.verification.classifier import SLOWEST_BEAT
from tercet.verification.clocks import DIGIT, tick_at
from tercet.verification.ignoring import Ignored
from tercet.verification.inputs import AMBIENT_LEAD, LONG_AGO
from tercet.verification.motion import Motion
from tercet.verification.movers import Movers
from tercet.verification.notices import SEARCH, Notices
from tercet.verification.reaction import ChangedArea, Remains, remains, with_moved_carets
from tercet.verification.regions import Kind, Region
from tercet.verification.shapes import is_thin
from tercet.verification.tooltips import DELAYS, Tooltips

MISSED_BEAT = 1.5  # times its period that a slow spinner may rest before it has stopped
MOST_DIGITS = 4  # patches that one tick of a clock may change
MOST_RESTLESS = 2048  # places; a film, which has more, is known by its cells
VIEW = 0.4  # the share of the screen beyond which ambient motion is the program's view, and no film in it


class ChangeTracker:
    def __init__(self, before: Frame | None, began: float, motion: Motion, instruments: Instruments) -> None:
        self.before = before
        self.began = began
        self.hovered = False  # `before` shows the pointer on its target
        self.actions: tuple[Action, ...] = ()  # if they are known
        self.pointer_before = motion.pointer and motion.pointer.centre
        self.ignored: Ignored | None = None
        self._motion, self._instruments = motion, instruments
        self._tooltips = Tooltips(motion.recent(began - DELAYS[1]))
        self._ambient = Ambient(motion, began)
        self._movers = Movers(motion, began)
        self._notices = Notices(instruments, motion)
        self._moved = self._beats_until = LONG_AGO
        self._drawn: Frame | None = None
        self._bars = Bars()
        self._changes: Recent[tuple[int, int, tuple[Rect, ...]], tuple[ChangedArea, ...]] = Recent(4)
        self._late: Recent[Rect, bool] = Recent(16)  # whether a place first changed well after the action
        self._timed = False  # something has changed on the beat of a timer
        self._untimed: Rect | None = None  # the box of all that has changed otherwise
        self._restless: set[Rect] = set()  # where motion that is older than the action has been since
        self._left: Recent[int, Remains] = Recent(4)

    def hover_ended(self, frame: Frame | None) -> None:
        """Takes the highlight under the pointer for part of how the screen was."""
        self.before, self.hovered = frame, True
        self._changes.clear()
        self._tooltips.places.clear()
        self._motion.note_input(self.began, self.began)  # the pointer's approach

    def update(self, frame: Frame | None, now: float, regions: tuple[Region, ...]) -> "Moment":
        new = self._ambient.new_among(regions, self.began, now)
        if len(self._restless) < MOST_RESTLESS:
            since = self.began - AMBIENT_LEAD
            self._restless.update(each.rect for each in regions if each.onset < since and not each.idle)
        self._movers.update(regions, new, self._answered_by)
        self._tooltips.update(new, now - self.began, self._motion.pointer)
        if new or any(region.kind is Kind.CLOCK for region in regions):  # a word may pass for a clock
            self._drawn = frame
        for region in new:
            self._moved = now
            if region.kind is Kind.TIMER:
                self._timed = True
            elif not is_thin(region.rect):
                self._untimed = region.rect.union(self._untimed or region.rect)
            self._late.setdefault(region.rect, now > self._answered_by)
            if region.period is not None and region.period <= SLOWEST_BEAT:
                self._beats_until = max(self._beats_until, now + MISSED_BEAT * region.period)
        advancing = frame is not None and self._bars.update(new, frame, now)
        awaited = self._bars.may_step_again(now, self.began)
        return Moment(
            self,
            frame,
            now,
            self._moved,
            now < self._beats_until,
            advancing,
            awaited,
            self._drawn,
            self.ignored.rects if self.ignored else (),
        )

    def changes(self, frame: Frame, ignored: tuple[Rect, ...] = ()) -> tuple[ChangedArea, ...]:
        """How the frame differs from the one before the action, outside ambient motion, carets and clocks."""
        if self.before is None:
            return (ChangedArea(frame.rect),)
        ambient = self._ambient
        if (key := (frame.stamp, ambient.version, ignored)) not in self._changes:
            background = replace(self.background(), ignored=ignored)
            found = background.differences(self.before, frame, hovered=self.hovered)
            self._changes[key] = with_moved_carets(found, ambient.carets)
        return self._changes[key]

    def background(self) -> Background:
        """What has moved by itself so far."""
        ambient = self._ambient
        return Background(
            cells=ambient.cells,
            idle=tuple(ambient.ignored),
            ignored=self.ignored.rects if self.ignored else (),
            carets=tuple(ambient.carets),
            restless=tuple(self._restless),
            tooltips=tuple(self._tooltips.places),
            paths=self._movers.path if self._movers.known else (),
            untimed=(self._untimed or Rect(0, 0, 0, 0)) if self._timed else None,
            prompt=self._prompt,
            pointer=self._motion.pointer,
            only_keys=self._only_keys,
        )

    @property
    def _prompt(self) -> tuple[Rect, ...]:
        """The places that changed right after the input."""
        return tuple(place for place, late in self._late.items() if not late)

    @property
    def _only_keys(self) -> bool:
        """Whether the actions leave the pointer alone, and so can bring about no hover."""
        keys = [action for action in self.actions if not isinstance(action, Pause)]
        return bool(keys) and all(isinstance(key, Press | Key | Type) and not targets_of(key) for key in keys)

    @property
    def _steers(self) -> bool:
        """Whether an action has no target, so that its effect could lie anywhere."""
        return any(
            isinstance(each, Press | Key | Type | Look) and not targets_of(each) for each in self.actions
        )

    @property
    def _answered_by(self) -> float:
        return self._motion.inputs.answered_by(self.began)

    def reacted(self, frame: Frame, now: float, ignored: tuple[Rect, ...] = ()) -> bool | Undefined:
        if self.before is None or self.before.blank:
            return Undefined("there was no picture before the action")
        changes = (each.rect for each in self.changes(frame, ignored) if not each.cosmetic)
        real = list(islice(changes, None if self._movers.suspected else MOST_DIGITS + 1))
        if real and self._timed and not (self._untimed and any(map(self._untimed.overlap, real))):
            return Undefined("the screen has changed only when and where it does so by itself")
        changed = bool(real) and (len(real) > MOST_DIGITS or self._is_no_clock(self.before, frame, real, now))
        if changed is False:
            return self._may_be_hidden(now) and Undefined("its effect could lie in what moves by itself")
        if changed is True and self._movers.suspected:
            times = now, self._answered_by
            if not any(
                self._movers.cannot_explain(rect, frame.rect, *times, not self._steers) for rect in real
            ):
                return Undefined("what has changed may be the work of something that moves by itself")
        return changed

    def _may_be_hidden(self, now: float) -> bool:
        """Whether the action may have had an effect inside the ambient motion, where none can be seen."""
        ambient, movers, pointer = self._ambient, self._movers, self._motion.pointer
        if movers.disturbed or ambient.stopped(self._answered_by, now):
            return True
        if self._steers:
            return movers.known or ambient.share >= VIEW
        return bool(self.actions and pointer and (ambient.covers(pointer) or movers.passed(pointer)))

    def _is_no_clock(self, before: Frame, frame: Frame, real: list[Rect], now: float) -> bool | Undefined:
        """A clock that has not been seen to tick twice is known by what it says."""
        rect = reduce(Rect.union, real)
        running = any(
            not is_thin(place) and place.grown(DIGIT).overlap(rect) for place in self._ambient.ignored
        )
        tick = tick_at(self._instruments, before, frame, rect, running)
        if isinstance(tick, Undefined) or tick is None:
            return True if tick is None else tick
        # A short time that steps right at the input is a field that the action set, unless it steps again.
        moved = self._motion.last_moved(rect)
        if tick == "long" or running or not any(map(rect.overlap, self._prompt)) or moved > self._answered_by:
            return False
        return now - moved > SLOWEST_BEAT or Undefined("a time has gone on, as a clock's does")

    @property
    def restless(self) -> bool:
        """Whether ambient motion has been seen."""
        return self._ambient.cells is not None

    def notice(self, frame: Frame, labels: int, ignored: tuple[Rect, ...] = ()) -> str | Undefined:
        """The loading word or the placeholders that have appeared, or "" for none."""
        return self._notices.find(self.before, frame, partial(self.changes, ignored=ignored), labels)

    def remains(self, frame: Frame) -> Remains:
        """How much is left of what was drawn; little, in the middle of a reload."""
        if self.before is None:
            return "most"
        if frame.stamp not in self._left:
            self._left[frame.stamp] = remains(self.before, frame, self._ambient.cells)
        return self._left[frame.stamp]


@dataclass(frozen=True, slots=True)
class Moment:
    """The changes as of one frame. The costly signs are worked out only when someone asks."""

    tracker: ChangeTracker
    frame: Frame | None
    time: float
    moved: float  # when new motion was last seen
    beating: bool  # a slow spinner is between two steps
    advancing: bool  # a progress bar is on its way
    awaited: bool = False  # something that may be a slow progress bar has made its first step
    drawn: Frame | None = None  # the last frame with something new in it; later ones need not be read again
    ignored: tuple[Rect, ...] = ()  # by the user

    def changes(self) -> tuple[ChangedArea, ...]:
        return () if self.frame is None else self.tracker.changes(self.frame, self.ignored)

    def remains(self) -> Remains:
        return "most" if self.drawn is None else self.tracker.remains(self.drawn)

    def reacted(self) -> bool | Undefined:
        return NO_PICTURE if self.frame is None else self.tracker.reacted(self.frame, self.time, self.ignored)

    def notice(self, labels: int = SEARCH) -> str | Undefined:
        """What shows that the program is loading, or "" if nothing does."""
        if self.frame is None:
            return NO_PICTURE
        if self.advancing:
            return "a progress bar"
        return "" if self.drawn is None else self.tracker.notice(self.drawn, labels, self.ignored)

    def loading(self) -> bool | Undefined:
        notice = self.notice()
        return notice if isinstance(notice, Undefined) else bool(notice)
