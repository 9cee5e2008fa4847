"""The language's functions. To add one, write its builder here and give it a row in `FUNCTIONS`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import cv2

from tercet.core.errors import TercetError, did_you_mean
from tercet.core.frame import Frame
from tercet.core.geometry import Rect, Transform
from tercet.core.images import MAX_SIDE
from tercet.core.recent import Recent
from tercet.sensors.colour import BRIGHTNESS, TOWARD, BarFill, ColourBank, ColourTest, near_colour, within_hsv
from tercet.sensors.difference import changed_pixels
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Measure, Search, Undefined
from tercet.sensors.traits import Trait
from tercet.sensors.values import Type, composed
from tercet.sensors.view import NO_PICTURE, Evaluate, Sighting, View

DEFAULT_TOLERANCE = 24  # levels of 255: beyond compression noise, short of a hover tint
DEFAULT_THRESHOLD = 0.9
HIDDEN_SHARE = 0.25  # of a searched area; with more under another program's window, "not there" means little
MAX_JOINED = 100_000  # characters; sensors that join each other could otherwise fill the memory

NO_EARLIER_FRAME = Undefined("there is no earlier frame for `@`")
NO_ACTION = Undefined("there has been no action")
OVERHANG = Undefined("an open menu reaches beyond the window, and what is sought may be in that part")

Arguments = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Call:
    """One call of a function, with its arguments evaluated and everything that its builder may use."""

    name: str
    traits: Trait
    arguments: Arguments
    instruments: Instruments
    bank: ColourBank

    @property
    def key(self) -> tuple[Any, ...]:
        """Equal for equal calls, so that they share their readings."""
        return self.name, *sorted(self.arguments.items())


@dataclass(frozen=True, slots=True)
class Observer:
    """A function that looks at the screen. It takes its arguments by position or by name."""

    type: Type
    traits: Trait
    build: Callable[[Call], Evaluate]
    required: Mapping[str, Type]
    optional: Mapping[str, Type] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Calculation:
    """A function of values alone. It is undefined if an argument is, unless it has `MASKS_UNDEFINED`."""

    type: Type
    operation: Callable[..., Any]
    takes: tuple[Type, ...]  # the types that each argument may have; a parameter is given the first
    fewest: int
    most: float
    traits: Trait = Trait.NONE

    def accepts(self, kind: Type) -> bool:
        return kind in self.takes or Type.ANY in self.takes


@dataclass(frozen=True, slots=True)
class BuiltIn:
    """A sensor that every file has. It is written without parentheses."""

    type: Type
    traits: Trait
    evaluate: Evaluate


Function = Observer | Calculation | BuiltIn


def as_rect(numbers: tuple[float, ...]) -> Rect:
    rect = Rect(*(round(number) for number in numbers))
    if rect.width < 1 or rect.height < 1:
        raise TercetError(f"the rectangle {rect} is empty; it is [x, y, width, height]")
    if max(map(abs, rect)) > 4 * MAX_SIDE:
        raise TercetError("this rectangle is far larger than any screen")
    return rect


def _colour_test(arguments: Arguments) -> ColourTest:
    bounds: dict[str, list[tuple[str, float]]] = {"saturation": [], "value": []}
    for name, found in bounds.items():
        found += zip((">=", "<="), arguments.get(name, ()), strict=False)
        found += [(sign, arguments[name + sign]) for sign in BOUND_SIGNS if name + sign in arguments]
    by_hsv = "hue" in arguments or any(bounds.values())
    if "color" in arguments:
        if by_hsv:
            raise TercetError("give either color, or hue, saturation and value, not both")
        return near_colour(arguments["color"], arguments.get("tolerance", DEFAULT_TOLERANCE))
    if "tolerance" in arguments:
        raise TercetError('tolerance goes with a color, as in color="#cc2020", tolerance=24')
    return within_hsv(arguments.get("hue"), bounds["saturation"], bounds["value"])


def _banked(rect: Rect, test: ColourTest, bank: ColourBank) -> Evaluate:
    slot = bank.add(rect, test)

    def evaluate(view: View) -> Any:
        shares = view.memo.get(bank)
        if shares is None:
            pixels = view.pixels()
            if isinstance(pixels, Undefined):
                return pixels
            shares = view.memo[bank] = bank.shares(*pixels)
        share = shares[slot]
        if share >= 0 and not view.layout.above:  # NaN is not
            return share
        located = view.locate(rect)
        hidden = located if isinstance(located, Undefined) else _hidden(view, located[1], HIDDEN_SHARE)
        return share if hidden is None else hidden

    return evaluate


def _region_fraction(call: Call) -> Evaluate:
    return _banked(as_rect(call.arguments["rect"]), _colour_test(call.arguments), call.bank)


def _region_brightness(call: Call) -> Evaluate:
    return _banked(as_rect(call.arguments["rect"]), BRIGHTNESS, call.bank)


def _region_changed(call: Call) -> Evaluate:
    declared = as_rect(call.arguments["rect"])
    shares: Recent[tuple[Rect, int, int], float] = Recent(4)  # by the two versions compared

    def evaluate(view: View) -> Any:
        now, then = (
            view.locate(declared),
            NO_EARLIER_FRAME if view.base is None else view.base.locate(declared),
        )
        if isinstance(now, Undefined):
            return now
        if isinstance(then, Undefined):
            return then
        (frame, rect), (earlier, _) = now, then
        if frame.size != earlier.size:
            return Undefined("the frame has changed its size")
        key = rect, frame.version(rect), earlier.version(rect)
        if key[1] == key[2]:
            return 0.0
        hidden = _hidden(view, rect, HIDDEN_SHARE)
        if hidden is not None:
            return hidden
        if shares.get(key) is None:
            changed = changed_pixels(earlier.image[rect.slices], frame.image[rect.slices])
            shares[key] = cv2.countNonZero(changed) / rect.area
        return shares[key]

    return evaluate


def _hidden(view: View, rect: Rect, share: float) -> Undefined | None:
    """What another program's window shows there is not the attached program's answer."""
    for window in view.layout.above:
        covered = rect.overlap(window.rect) if window.rect and not window.ours else None
        if covered is not None and covered.area > share * rect.area:
            return Undefined(f"it is covered by another program's window, {window.title!r}")
    return None


def _gauged(call: Call, make: Callable[[], Measure[Any]]) -> Evaluate:
    declared, key = as_rect(call.arguments["rect"]), call.key

    def evaluate(view: View) -> Any:
        located = view.locate(declared)
        if isinstance(located, Undefined):
            return located
        frame, rect = located
        result = _hidden(view, rect, 0)
        if result is None:
            result = call.instruments.gauge(key, make).at(frame, rect)
        view.sightings[key] = Sighting(call.traits, rect, result)
        return result

    return evaluate


def _bar_fill(call: Call) -> Evaluate:
    toward = call.arguments.get("toward", "right").lower()
    if toward not in TOWARD:
        raise TercetError(
            f"toward is one of {', '.join(TOWARD)}, not {toward!r}{did_you_mean(toward, TOWARD)}"
        )
    if not call.arguments.keys() - {"rect", "toward"}:
        raise TercetError('bar_fill needs the colour of the filled part, as in color="#cc2020"')
    return _gauged(call, partial(BarFill, _colour_test(call.arguments), toward))


def _region_number(call: Call) -> Evaluate:
    digits = call.arguments.get("digits")
    if digits is not None and (digits < 1 or digits != int(digits)):
        raise TercetError(f"digits is a whole number from 1 up, not {digits}")
    make = partial(
        call.instruments.readers.number,
        integer=Trait.READS_INTEGER in call.traits,
        digits=digits and int(digits),
        font=call.instruments.atlas.font(call.arguments["font"]) if "font" in call.arguments else None,
    )
    return _gauged(call, make)


def _region_text(call: Call) -> Evaluate:
    font = call.instruments.atlas.font(call.arguments["font"]) if "font" in call.arguments else None
    return _gauged(call, partial(call.instruments.readers.text, font=font))


def _searched(call: Call, find: Callable[..., Search | Undefined], *, counts: bool = False) -> Evaluate:
    within = as_rect(call.arguments["within"]) if "within" in call.arguments else None
    key = call.key

    def evaluate(view: View) -> Any:
        located = view.locate(within, clip=True)
        if isinstance(located, Undefined):
            return located
        frame, rect = located
        search = find(frame, rect, view.fit)
        view.sightings[key] = Sighting(call.traits, rect, search)
        if isinstance(search, Undefined):
            return search
        if search.matches and not counts:
            return True
        if within is None and view.layout.overhang:
            return OVERHANG
        hidden = _hidden(view, rect, HIDDEN_SHARE)
        return hidden if hidden is not None else len(search.matches) if counts else False

    return evaluate


def _text_present(call: Call) -> Evaluate:
    text = call.arguments["text"]
    if not text.strip():
        raise TercetError("the text to look for is empty")

    def find(frame: Frame, rect: Rect, fit: Transform) -> Search | Undefined:
        return call.instruments.find_text(text, frame, rect, every=False)

    return _searched(call, find)


def _template(call: Call, *, counts: bool = False) -> Evaluate:
    name, threshold = call.arguments["name"], call.arguments.get("threshold", DEFAULT_THRESHOLD)
    if not 0 < threshold <= 1:
        raise TercetError(f"the threshold is above 0 and at most 1, not {threshold}")
    call.instruments.atlas.template(name)

    def find(frame: Frame, rect: Rect, fit: Transform) -> Search | Undefined:
        return call.instruments.find_template(
            name, frame, rect, scale=fit.scale_x, threshold=threshold, every=counts
        )

    return _searched(call, find, counts=counts)


def _window_present(call: Call) -> Evaluate:
    part = call.arguments["title"].casefold()

    def evaluate(view: View) -> Any:
        if view.layout.titles is None:
            return Undefined("this screen has no list of windows")
        return any(part in title.casefold() for title in view.layout.titles)

    return evaluate


def _blank(view: View) -> bool | Undefined:
    return NO_PICTURE if view.frame is None else view.frame.blank


def _since_the_action(sign: str) -> Evaluate:
    def evaluate(view: View) -> Any:
        pixels = view.pixels()
        if isinstance(pixels, Undefined):
            return pixels
        return NO_ACTION if view.signs is None else getattr(view.signs, sign)()

    return evaluate


def _defined(value: Any) -> bool | Undefined:
    """While a reading is under way, it is not known whether it will give a value."""
    if isinstance(value, Undefined):
        return value if value.pending else False
    return True


def _contains(text: str, part: str) -> bool:
    return composed(part) in composed(text)


def _join(*parts: str | float) -> str | Undefined:
    """A fraction is written with 15 digits at most, so that 0.1 + 0.2 is "0.3" and 6 / 2 is "3"."""
    text = "".join(f"{part:.15g}" if isinstance(part, float) else str(part) for part in parts)
    return (
        text if len(text) <= MAX_JOINED else Undefined(f"the joined text is over {MAX_JOINED:,} characters")
    )


BOUND_SIGNS = (">", ">=", "<", "<=")
_RECT = {"rect": Type.RECT}
_COLOUR = {
    "hue": Type.PAIR,
    "saturation": Type.PAIR,
    "value": Type.PAIR,
    "color": Type.TEXT,
    "tolerance": Type.NUMBER,
    **{name + sign: Type.NUMBER for name in ("saturation", "value") for sign in BOUND_SIGNS},
}
_DIGITS = {"digits": Type.NUMBER, "font": Type.TEXT}
_NAME = {"name": Type.TEXT}
_MATCH = {"threshold": Type.NUMBER, "within": Type.RECT}

_REGION = Trait.NEEDS_FRAME | Trait.READS_REGION
_COLOURS = _REGION | Trait.SEES_HOVER
_TEXT = _REGION | Trait.READS_TEXT
_NUMBER = _TEXT | Trait.READS_NUMBER
_IMAGE = _COLOURS | Trait.SEARCHES_IMAGE

FUNCTIONS: dict[str, Function] = {
    "region_fraction": Observer(Type.NUMBER, _COLOURS, _region_fraction, _RECT, _COLOUR),
    "region_brightness": Observer(Type.NUMBER, _COLOURS, _region_brightness, _RECT),
    "region_changed": Observer(
        Type.NUMBER, _REGION | Trait.ANY_CHANGE | Trait.LOOKS_BACK, _region_changed, _RECT
    ),
    "bar_fill": Observer(Type.NUMBER, _COLOURS, _bar_fill, _RECT, {**_COLOUR, "toward": Type.TEXT}),
    "region_integer": Observer(Type.NUMBER, _NUMBER | Trait.READS_INTEGER, _region_number, _RECT, _DIGITS),
    "region_number": Observer(Type.NUMBER, _NUMBER, _region_number, _RECT, _DIGITS),
    "region_text": Observer(Type.TEXT, _TEXT, _region_text, _RECT, {"font": Type.TEXT}),
    "text_present": Observer(
        Type.TRUTH, _TEXT | Trait.SEARCHES_TEXT, _text_present, {"text": Type.TEXT}, {"within": Type.RECT}
    ),
    "template_present": Observer(Type.TRUTH, _IMAGE, _template, _NAME, _MATCH),
    "template_count": Observer(Type.NUMBER, _IMAGE, partial(_template, counts=True), _NAME, _MATCH),
    "window_present": Observer(Type.TRUTH, Trait.READS_WINDOWS, _window_present, {"title": Type.TEXT}),
    "defined": Calculation(Type.TRUTH, _defined, (Type.ANY,), 1, 1, Trait.MASKS_UNDEFINED),
    "abs": Calculation(Type.NUMBER, abs, (Type.NUMBER,), 1, 1),
    "min": Calculation(Type.NUMBER, min, (Type.NUMBER,), 2, math.inf),
    "max": Calculation(Type.NUMBER, max, (Type.NUMBER,), 2, math.inf),
    "contains": Calculation(Type.TRUTH, _contains, (Type.TEXT,), 2, 2),
    "join": Calculation(Type.TEXT, _join, (Type.TEXT, Type.NUMBER), 1, math.inf),
    "blank": BuiltIn(Type.TRUTH, Trait.NEEDS_FRAME, _blank),
    "loading": BuiltIn(Type.TRUTH, Trait.NEEDS_FRAME | Trait.LOADING, _since_the_action("loading")),
    "reacted": BuiltIn(
        Type.TRUTH, Trait.NEEDS_FRAME | Trait.ANY_CHANGE | Trait.REACTION, _since_the_action("reacted")
    ),
}
