"""Links each frame's changes to the regions that they continue, and gives every region its class."""

from collections import deque

from tercet.core.geometry import Rect
from tercet.verification.inputs import AMBIENT_LEAD, PLAYED_OUT, InputLog
from tercet.verification.regions import STEP_SLACK, Kind, Region, follows
from tercet.verification.shapes import (
    BLOCK_CARET,
    CLOCK,
    bold_pixels,
    difference,
    fits,
    is_cell,
    is_thin,
    is_upright_line,
    same_size,
)
from tercet.verification.timers import Timers

MAX_TRACKED = 96  # regions, to bound the tick's cost
MEMORY = 2.6  # seconds for which a sprite that rests, or a slow caret, is known again
SLOWEST_BEAT = 1.3  # seconds; changes further apart are never one motion
FASTEST_STEP = 0.15  # seconds; changes closer together are a transition, not steps
FASTEST_BLINK = 0.22  # seconds; anything that alternates faster is a spinner
CLOCK_BEAT = (0.86, 1.14)  # seconds, as seen through frames that come five times a second or more
SHORTEST_PULSE = 0.2  # seconds
PULSE_SLACK = 6  # pixels by which the outline of a pulse varies
SMALL = (64, 64)  # pixels: the largest spinner, pulse or row of dots
NEAR = 32  # pixels between two dots of one row
ROUND = 4  # frames of motion that make one round of bouncing dots
SMALLEST_SPRITE = 20  # pixels a side; the dots of a spinner and the slider of a bar are smaller
SAME_SPRITE = 2.5  # times the width or the height of one patch that the next may have
TRAVEL = 0.7  # seconds for which a mover has kept going; a toast or a menu slides in sooner
THINNEST = 5  # pixels a side of a mover; a caret and the slider of a bar are thinner
SMALLEST_PIECE = 16  # pixels a side; anything smaller may be a dot or a digit, until it has gone far
SHORTEST_STEP = 8  # pixels that a piece must have gone
DWARFS = 6  # times the size of a patch, beyond which another one is a different thing
SCATTERED = 2  # places that keep a beat in one frame; one alone may be a clock


class Classifier:
    def __init__(self, inputs: InputLog) -> None:
        self.regions: deque[Region] = deque(maxlen=MAX_TRACKED)  # the last in each place, oldest first
        self.timers = Timers()
        self._inputs = inputs

    def classify(self, regions: list[Region], link: float, pace: float) -> None:
        """Fills in one frame's regions. Changes up to `link` seconds apart are one continuous motion."""
        while self.regions and regions[0].time - self.regions[0].time > MEMORY:
            self.regions.popleft()
        for region in regions:
            near = [other for other in reversed(self.regions) if _is_near(other.rect, region.rect, NEAR)]
            self._track(region, near, link)
            self._find_travel(region, near, link)
            if not region.idle:
                self._find_rounds(region, near, link)
            if region.faint and region.kind not in (Kind.CARET, Kind.PULSE, Kind.MOVER):
                self._find_glow(region, near)
        self._find_timers(regions, pace)
        self.regions.extend(regions)

    def _track(self, region: Region, near: list[Region], link: float) -> None:
        """Finds the earlier region that this one continues, and takes its place."""
        alike = [other for other in near if _may_continue(other, region)]
        if not alike:
            return
        earlier = next((other for other in alike if other.rect.overlap(region.rect)), None)
        if earlier is not None and earlier in self.regions:
            self.regions.remove(earlier)
        # One dot of a spinner looks like a caret or a clock, but for the dots around it.
        alone = all(other is earlier or other.idle or region.time - other.time > link for other in alike)
        if earlier is None or follows(alike[0].rect, region.rect):
            earlier = alike[0]
        self._compare(earlier, region, alone, link)

    def _compare(self, earlier: Region, region: Region, alone: bool, link: float) -> None:
        inputs, gap = self._inputs, region.time - earlier.time
        rested = gap > link
        if (
            rested
            and not earlier.idle
            and inputs.between(earlier.time, region.time)
            and inputs.explain(earlier)
        ):
            return  # the rhythm is that of the inputs
        if not earlier.idle and _is_sprite(earlier, region):
            region.kind, region.onset = Kind.SPRITE, min(region.onset, earlier.onset)
        elif alone and _is_caret(earlier, region):
            region.kind, region.period = Kind.CARET, gap
        elif alone and _is_clock(earlier, region) and (earlier.idle or not inputs.precede(earlier.time)):
            region.kind, region.period = Kind.CLOCK, gap
        elif earlier.idle or gap > SLOWEST_BEAT:
            return
        elif self._is_pulse(earlier, region, rested):
            region.kind, region.onset = Kind.PULSE, min(region.onset, earlier.onset)
            region.period = gap if rested else earlier.period
        elif _is_step(earlier, region):
            region.kind, region.period = Kind.SPINNER, gap
            # The same step again after a rest is the same motion, unless an earlier input set that one off.
            if rested and not inputs.precede(earlier.onset):
                region.onset = min(region.onset, earlier.onset)
        region.gap = gap

    def _is_pulse(self, earlier: Region, region: Region, rested: bool) -> bool:
        """A pulse rests at each end of its swing. What starts with an input may be a switch that slides."""
        pulsed, inputs = earlier.kind is Kind.PULSE, self._inputs
        if not rested:
            return pulsed
        unprompted = not inputs.precede(earlier.onset, PLAYED_OUT)
        return _swings(earlier, region) and unprompted and (pulsed or not inputs.precede(region.time))

    def _find_travel(self, region: Region, near: list[Region], link: float) -> None:
        """A mover has gone from place to place for a while, and stays one for as long as it gets further."""
        if region.old is None or region.kind in (Kind.CARET, Kind.PULSE):
            return
        for earlier in near:
            one_thing = _is_rigid(earlier, region) or _is_edge(earlier, region, link)
            if not one_thing or not self._keeps_going(earlier, region.time, link):
                continue
            known = earlier.kind is Kind.MOVER
            region.start = time, place = earlier.start or (earlier.time, earlier.rect)
            if _has_left(place, region.rect) and (known or region.time - time >= TRAVEL):
                region.start = region.time, region.rect
            elif not known or region.time - time > MEMORY:
                continue
            region.kind, region.onset = Kind.MOVER, min(region.onset, earlier.onset if known else time)
            return

    def _keeps_going(self, earlier: Region, time: float, link: float) -> bool:
        """Whether a change at that time continues the earlier one at its own pace, not at the inputs'."""
        gap, known = time - earlier.time, earlier.kind is Kind.MOVER
        if gap <= link:
            return True
        if not known and earlier.start and earlier.gap is not None and gap > 3 * earlier.gap:
            return False
        if self._inputs.between(earlier.time, time):
            return not self._inputs.explain(earlier) and (known or gap <= SLOWEST_BEAT)
        return True

    def _find_rounds(self, region: Region, near: list[Region], link: float) -> None:
        """Bouncing dots rest between their rounds. Once they have gone on after a rest, they may again."""
        if region.kind in (Kind.SPRITE, Kind.MOVER) or not fits(region.rect, SMALL):
            return
        since = self._inputs.latest - AMBIENT_LEAD
        last = next((other for other in near if other.steps and other.onset >= since), None)
        region.steps = last.steps + 1 if last else 1
        if last is None or last.steps < ROUND:
            return
        rest = region.time - last.time if region.time - last.time > link else last.period
        if rest is not None and rest <= SLOWEST_BEAT:
            region.period = max(rest, region.period or 0.0)
            region.kind = Kind.SPINNER if region.kind is Kind.OTHER else region.kind

    def _find_glow(self, region: Region, near: list[Region]) -> None:
        """A gentle pulse shows too seldom to make one motion, so it is known by its place."""
        for other in near:
            gentle = other.faint or other.kind is Kind.PULSE
            if gentle and other.rect.overlap(region.rect) and not self._inputs.explain(other):
                region.kind, region.onset = Kind.GLOW, min(region.onset, other.onset)

    def _find_timers(self, regions: list[Region], pace: float) -> None:
        beats = {
            region: self.timers.add(region.time, region.rect, _last_rest(region), self._inputs.ended, pace)
            for region in regions
            if region.kind is not Kind.PULSE and not is_thin(region.rect)
        }
        # A monitor's refresh changes other cells each time, in one frame with those that it always changes.
        scattered = sum(burst is not None for burst in beats.values()) >= SCATTERED
        for region, burst in beats.items():
            if region.idle or region.kind in (Kind.GLOW, Kind.MOVER) or not (burst or scattered):
                continue
            if region.kind is not Kind.SPINNER and region.time - region.onset > MEMORY:
                continue  # a film or a sprite never pauses, so it only seems to keep a beat
            region.kind = Kind.TIMER
            if burst and burst.home and burst.period and burst.time == region.time:
                if burst.period > SLOWEST_BEAT:  # a faster one has its period from its steps
                    region.period = burst.period
                elif burst.period <= CLOCK_BEAT[1] and fits(burst.home, CLOCK):  # a clock whose text shifts
                    region.kind, region.period = Kind.CLOCK, burst.period


def _last_rest(region: Region) -> float:
    """A region with a class may keep its onset across its rests."""
    return region.onset if region.kind is Kind.OTHER else region.time


def _is_near(one: Rect, other: Rect, reach: int) -> bool:
    (x0, y0, w0, h0), (x1, y1, w1, h1) = one, other  # plain numbers: this runs for every pair, on the tick
    return -w1 - reach < x1 - x0 < w0 + reach and -h1 - reach < y1 - y0 < h0 + reach


def _may_continue(earlier: Region, region: Region) -> bool:
    """Whether one thing could have made both changes: they touch, and neither dwarfs the other."""
    if not _is_near(earlier.rect, region.rect, STEP_SLACK) or _dwarfs(earlier.rect, region.rect):
        return False
    return earlier.kind is not Kind.PULSE or _swings(earlier, region)


def _dwarfs(one: Rect, other: Rect) -> bool:
    small, large = sorted(max(rect.width, rect.height, 2 * STEP_SLACK) for rect in (one, other))
    return large > DWARFS * small


def _is_rigid(earlier: Region, region: Region) -> bool:
    """A mover keeps its size. Once it is known for one, it may also turn, or show in several patches."""
    if min(region.rect.width, region.rect.height) < THINNEST:
        return False
    if earlier.kind is Kind.MOVER:
        return not _dwarfs(earlier.rect, region.rect)
    return same_size(earlier.rect, region.rect) and _is_near(earlier.rect, region.rect, STEP_SLACK)


def _is_edge(earlier: Region, region: Region, link: float) -> bool:
    """A thing of one colour that falls smoothly changes only at its edges, so only its width stays."""
    was, now = earlier.rect, region.rect
    same_columns = (was.x, was.width) == (now.x, now.width) and now.width >= SMALLEST_PIECE
    return same_columns and region.time - earlier.time <= link


def _has_left(start: Rect, rect: Rect) -> bool:
    """Whether two opposite edges have moved the same way. Dots and digits stay within a small area."""
    least = SHORTEST_STEP if min(rect.width, rect.height) >= SMALLEST_PIECE else SMALL[0]
    shifts = (rect.x - start.x, rect.right - start.right), (rect.y - start.y, rect.bottom - start.bottom)
    return any(min(edges) >= least or max(edges) <= -least for edges in shifts)


def _same_place(one: Rect, other: Rect, slack: int) -> bool:
    return one.grown(slack).encloses(other) and other.grown(slack).encloses(one)


def _swings(earlier: Region, region: Region) -> bool:
    """A small thing that moved for a while, and goes on in the very same place."""
    lasted = earlier.time - earlier.onset >= SHORTEST_PULSE
    return lasted and fits(region.rect, SMALL) and _same_place(earlier.rect, region.rect, PULSE_SLACK)


def _is_step(earlier: Region, region: Region) -> bool:
    """The third change at a slow pace, or the second if it lies right after the first, as in a bar."""
    gap = region.time - earlier.time
    repeats = earlier.gap is not None and earlier.gap >= max(FASTEST_STEP, gap / 3)
    return gap >= FASTEST_STEP and (repeats or follows(earlier.rect, region.rect))


def _is_caret(earlier: Region, region: Region) -> bool:
    """An upright line that stays in its place, or a terminal's cell that goes back to how it was."""
    rect, shared = region.rect, region.rect.overlap(earlier.rect)
    if shared is None or earlier.old is None or region.old is None or region.new is None:
        return False
    if not _same_place(earlier.rect, rect, 2):
        return False
    if is_thin(rect) and is_upright_line(bold_pixels(region.old, region.new)):
        return True
    # A key press cuts one blink short.
    slowest = max(region.time - earlier.time, (earlier.gap or 0.0) if earlier.idle else 0.0)
    if not fits(rect, BLOCK_CARET) or slowest < FASTEST_BLINK:
        return False
    here = shared.moved(-rect.x, -rect.y).slices
    first = earlier.old[shared.moved(-earlier.rect.x, -earlier.rect.y).slices]
    to_first, to_last = (difference(old, region.new[here]).mean() for old in (first, region.old[here]))
    return bool(to_first < to_last / 4)


def _is_clock(earlier: Region, region: Region) -> bool:
    """Digits that change in one place once a second. A bar that steps as often moves on."""
    on_time = CLOCK_BEAT[0] <= region.time - earlier.time <= CLOCK_BEAT[1]
    small = fits(region.rect, CLOCK) and fits(earlier.rect, CLOCK)
    return on_time and small and not follows(earlier.rect, region.rect) and not _is_blink(earlier)


def _is_blink(region: Region) -> bool:
    if region.old is None or region.new is None:
        return False
    bold = bold_pixels(region.old, region.new)
    return is_cell(bold) or (region.rect.width <= 2 and is_upright_line(bold))


def _is_sprite(earlier: Region, region: Region) -> bool:
    """A sprite leaves the place that it last entered, so its patches overlap and neither holds the other."""
    was, now = earlier.rect, region.rect
    shared = was.overlap(now)
    if shared is None or min(was.width, was.height, now.width, now.height) < SMALLEST_SPRITE:
        return False
    pairs = (was.width, now.width), (was.height, now.height)
    alike = all(max(sides) <= SAME_SPRITE * min(sides) for sides in pairs)
    return earlier.kind in (Kind.SPRITE, Kind.MOVER) or (
        alike and shared.area < 0.75 * min(was.area, now.area)
    )
