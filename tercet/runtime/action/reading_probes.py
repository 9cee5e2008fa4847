"""The probes that read the screen again, and ask whether another reading would meet the postcondition."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np

from tercet.blame.evidence import Evidence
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

    def numbers(self) -> Iterator[tuple[Any, Sighting, Any]]:
        """For each number that it reads: its key in a view's memory, its sighting, and its earlier value."""
        seen = set()
        for term in self.expect.compiled.terms.values():
            view = self.after.against(self.origin, self.after.params, self.after.signs)
            term(view)
            numbers = [each for each in view.sightings.values() if Trait.READS_NUMBER in each.traits]
            for sighting in numbers if len(numbers) == 1 else ():
                key = next((key for key, value in view.memo.items() if value is sighting.result), None)
                if key is not None and key not in seen:
                    seen.add(key)
                    yield key, sighting, key(self.origin.against(self.origin.base, self.origin.params))


def what_if(case: Case) -> str | None:
    for key, now, then in case.numbers():
        if isinstance(then, Undefined) or isinstance(now.result, Undefined):
            continue
        # From nothing, twice the amount is as likely the key beside the right one.
        if then not in (now.result, 0) and case.holds_with({}, {key: (then + now.result) / 2}):
            return "half" if Trait.EARLIER_VALUE in case.expect.traits else None
        if then == now.result == 0 and case.holds_with({}, {key: -1}) and not case.holds_with({}, {key: 1}):
            return "below zero"
    return None


def read_again(context: RunContext, evidence: Evidence, case: Case) -> Task[str | None]:
    old, new, fit = case.origin.frame, case.after.frame, case.after.fit
    if old is None or new is None or old.size != new.size or isinstance(fit, Undefined):
        return None
    for bank in [key for key in case.after.memo if isinstance(key, ColourBank)]:
        if said := _with_looser_colours(case, bank, (old, new), fit, evidence.changes):
            return said
    for key, sighting, then in list(case.numbers())[:MOST_SENSORS]:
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
                if trusted and case.holds_with({key: texts[1]}, {key: texts[0]}):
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
