"""The probes that read the screen again, and ask whether another reading would meet the postcondition."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import cv2
import numpy as np

from tercet.blame.evidence import Evidence
from tercet.core.changes import Change
from tercet.core.frame import Frame
from tercet.core.geometry import IDENTITY, Rect, Transform
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task, resolve
from tercet.sensors import kernels
from tercet.sensors.changes import ChangeMap
from tercet.sensors.colour import BRIGHTNESS, ColourBank, ColourTest
from tercet.sensors.difference import largest_channel
from tercet.sensors.measure import Undefined
from tercet.sensors.numerals import parse_number
from tercet.sensors.program import Expression
from tercet.sensors.traits import Trait
from tercet.sensors.view import Sighting, View

MORE_HUE = 35  # degrees each way: another blue, but not green for red or amber
MORE_SHARE = 0.2  # of saturation and of value
MORE_LEVELS = 40  # of 255, in each channel
CLEAR_GAIN = 0.15  # the share of a rectangle that a looser colour test must add
SMOOTHING = (5, 5)  # pixels, against noise
TINT = 40  # levels of 255; hover changes a control by less
MOST_SENSORS = 4  # that are read again
MOST_CHANGES = 12  # whose numbers are tried; among more, one would fit by chance
_TIME = re.compile(r"\d+(?::\d\d)+")  # a clock goes up by one whatever the action did
_NUMBER = re.compile(r"-?\d(?:[\d.,]*\d)?")


@dataclass(frozen=True, slots=True)
class Case:
    """A postcondition, and the two views on which it was refuted."""

    expect: Expression
    origin: View  # what `@` means
    after: View

    def holds_with(self, then: Mapping[Any, Any], now: Mapping[Any, Any]) -> bool:
        """A view remembers each reading, so one that is put there first is taken as read."""
        origin = self.origin.against(self.origin.base, self.origin.params)
        after = self.after.against(origin, self.after.params, self.after.signs)
        origin.memo.update(then)
        after.memo.update(now)
        return self.expect.evaluate(after) is True

    def numbers(self) -> Iterator["Number"]:
        """A call that is written twice, as in `f(x) == @f(x) + 1`, is one number under two keys."""
        origin = self.origin.against(self.origin.base, self.origin.params)
        whole = self.after.against(origin, self.after.params, self.after.signs)
        self.expect.evaluate(whole)
        found: dict[Any, Number] = {}
        for key in filter(callable, dict.fromkeys((*whole.memo, *origin.memo))):
            view = self.after.against(self.origin, self.after.params, self.after.signs)
            value = key(view)
            read = [each for each in view.sightings.items() if Trait.READS_NUMBER in each[1].traits]
            if len(read) == 1 and value is read[0][1].result:
                found.setdefault(read[0][0], Number([], read[0][1], key(origin))).keys.append(key)
        return iter(found.values())

    def holds_if(self, number: "Number", then: Any, now: Any) -> bool:
        return self.holds_with(dict.fromkeys(number.keys, then), dict.fromkeys(number.keys, now))


class Number(NamedTuple):
    """One that the postcondition reads."""

    keys: list[Any]  # in a view's memory
    now: Sighting
    then: Any


def what_if(case: Case) -> str | None:
    for number in case.numbers():
        _, now, then = number
        if isinstance(then, Undefined) or isinstance(now.result, Undefined):
            continue
        # From nothing, twice the amount is as likely the key beside the right one.
        if then not in (now.result, 0) and case.holds_if(number, then, (then + now.result) / 2):
            return "half" if Trait.EARLIER_VALUE in case.expect.traits else None
        if then == now.result == 0 and case.holds_if(number, 0, -1) and not case.holds_if(number, 0, 1):
            return "below zero"
    return None


def would_do(case: Case, changes: Sequence[Change]) -> Iterator[tuple[Change, Rect]]:
    """The changes with a number that would have met the postcondition, had a sensor read it."""
    for number in case.numbers() if len(changes) <= MOST_CHANGES else ():
        _, now, then = number
        for change in changes:
            texts = {"changed": (change.before, change.after), "moved": ("", change.label)}
            was, is_now = (_numbers(each) for each in texts.get(change.kind, ("", "")))
            is_now = _numbers(change.after) if change.kind == "appeared" else is_now
            if len(was) == len(is_now):
                pairs = [pair for pair in zip(was, is_now, strict=True) if pair[0] != pair[1]]
            else:
                pairs = [] if Trait.EARLIER_VALUE in case.expect.traits else [(then, each) for each in is_now]
            if any(new != now.result and case.holds_if(number, old, new) for old, new in pairs):
                yield change, now.rect


def _numbers(text: str | None) -> list[float]:
    numbers = (parse_number(each, integer=False) for each in _NUMBER.findall(_TIME.sub("", text or "")))
    return [each for each in numbers if not isinstance(each, Undefined)]


def read_again(context: RunContext, evidence: Evidence, case: Case) -> Task[str | None]:
    old, new, fit = case.origin.frame, case.after.frame, case.after.fit
    if old is None or new is None or old.size != new.size or isinstance(fit, Undefined):
        return None
    for bank in [key for key in case.after.memo if isinstance(key, ColourBank)]:
        if said := _with_looser_colours(case, bank, (old, new), fit, evidence.changes):
            return said
    for number in list(case.numbers())[:MOST_SENSORS]:
        _, sighting, then = number
        rect = sighting.rect
        reach = Rect(rect.x - 3 * rect.height, rect.y, rect.width + 6 * rect.height, rect.height)
        reach = reach.overlap(new.rect) or rect
        if not any(reach.overlap(each) for each in evidence.reactions):
            continue
        for how, read in (("the whole line", _whole_line), ("a second reader", _second_reader)):
            texts = []
            for frame in (new, old):
                text = yield from read(context, frame, rect, reach)
                texts.append(parse_number(text or "", integer=Trait.READS_INTEGER in sighting.traits))
                if isinstance(texts[-1], Undefined) or texts[0] == sighting.result:
                    break
            else:
                # A reader that also disputes the earlier number does not know this face.
                trusted = read is _whole_line or texts[1] == then
                if trusted and case.holds_if(number, texts[1], texts[0]):
                    return f"the number at {rect} was read as {sighting.result}, but {how} gives {texts[0]}"
    return None


def _whole_line(context: RunContext, frame: Frame, rect: Rect, reach: Rect) -> Task[str | None]:
    """The label that the rectangle holds a part of."""
    lines = yield from resolve(partial(context.program.instruments.read_lines, frame, reach))
    held = [] if isinstance(lines, Undefined) else [line.text for line in lines if line.rect.overlap(rect)]
    return held[0] if len(held) == 1 else None


def _second_reader(context: RunContext, frame: Frame, rect: Rect, reach: Rect) -> Task[str | None]:
    read = context.program.instruments.readers.second_opinion
    return (yield from context.work(lambda image: read(image, rect), frame.image))


def _with_looser_colours(
    case: Case, bank: ColourBank, frames: tuple[Frame, Frame], fit: Transform, witness: str
) -> str | None:
    """`witness` is how the other sensors changed. With their word, any new colour may be the one meant."""
    strict = [bank.shares(frame, fit) for frame in frames]
    for (declared, test), slot in bank._slots.items():
        rect = fit.rect(declared)
        if test == BRIGHTNESS or not frames[1].rect.encloses(rect):
            continue
        if frames[0].version(rect) == frames[1].version(rect):
            continue
        moved = largest_channel(cv2.absdiff(*(frame.image[rect.slices] for frame in frames)))
        if np.count_nonzero(moved > TINT) < CLEAR_GAIN * rect.area:
            continue
        loose = [_share(frame, rect, _loosened(test)) for frame in frames]
        then, now = ([*all_[:slot], one, *all_[slot + 1 :]] for all_, one in zip(strict, loose, strict=True))
        gained = loose[1] - max(strict[1][slot], loose[0]) >= CLEAR_GAIN
        if gained and case.holds_with({bank: then}, {bank: now}):
            return f"{rect} has taken on a colour that only just fails its test"
        now[slot] = np.count_nonzero(moved > TINT) / rect.area
        if witness and strict[0][slot] == strict[1][slot] and case.holds_with({}, {bank: now}):
            return f"{witness} says that it worked, and {rect} has changed, but to another colour"
    return None


def _loosened(test: ColourTest) -> ColourTest:
    if test.kind == kernels.BOX:
        limits = (level + side * MORE_LEVELS for level, side in zip(test.numbers, (-1, 1) * 3, strict=False))
        return ColourTest(test.kind, (*limits, 0))
    start, span, palest, deepest, darkest, lightest, hued = test.numbers
    hue, depth = MORE_HUE * kernels.HUE_STEPS, round(MORE_SHARE * kernels.SATURATION_STEPS)
    light = round(MORE_SHARE * 255)
    return ColourTest(
        test.kind,
        (
            (start - hue) % kernels.HUE_TURN,
            min(span + 2 * hue, kernels.HUE_TURN),
            max(palest // 2, palest - depth),
            min(deepest + depth, kernels.SATURATION_STEPS),
            max(darkest // 2, darkest - light),
            min(lightest + light, 255),
            hued,
        ),
    )


def _share(frame: Frame, rect: Rect, test: ColourTest) -> float:
    """The share that passes, as it is or smoothed, whichever is more."""
    crop = frame.image[rect.slices]
    shares = []
    for picture in (crop.copy(), cv2.blur(crop, SMOOTHING)):
        alone, bank = ChangeMap().advance(picture), ColourBank()
        bank.add(alone.rect, test)
        shares += bank.shares(alone, IDENTITY)
    return max(shares)
