"""The language's functions. To add one, write its builder here and give it a row in `FUNCTIONS`."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import cv2

from tercet.core.elements import STATES
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.frame import Frame
from tercet.core.geometry import Rect, Transform
from tercet.core.locator import SIDES
from tercet.core.recent import Recent
from tercet.sensors import locator_functions as of_locator
from tercet.sensors import stores
from tercet.sensors.calls import (
    BuiltIn,
    Calculation,
    Call,
    Function,
    Observer,
    Parameter,
    Sampled,
    Special,
    as_rect,
)
from tercet.sensors.colour import (
    BOUND_SIGNS,
    BRIGHTNESS,
    TOWARD,
    BarFill,
    ColourBank,
    ColourTest,
    colour_test,
)
from tercet.sensors.difference import changed_pixels
from tercet.sensors.measure import Measure, Search, Undefined
from tercet.sensors.regions import Cell
from tercet.sensors.toggles import toggled
from tercet.sensors.traits import Trait
from tercet.sensors.values import Type, composed
from tercet.sensors.view import HIDDEN_SHARE, NO_PICTURE, OVERHANG, Evaluate, Sighting, View

DEFAULT_THRESHOLD = 0.9
MAX_JOINED = 100_000  # characters; sensors that join each other could otherwise fill the memory

NO_EARLIER_FRAME = Undefined("there is no earlier frame for `@`")
NO_ACTION = Undefined("there has been no action")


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
        hidden = located if isinstance(located, Undefined) else view.hidden(located[1], HIDDEN_SHARE)
        return share if hidden is None else hidden

    return evaluate


def _region_fraction(call: Call) -> Evaluate:
    return _banked(as_rect(call.arguments["rect"]), colour_test(call.arguments), call.bank)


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
        hidden = view.hidden(rect, HIDDEN_SHARE)
        if hidden is not None:
            return hidden
        if shares.get(key) is None:
            changed = changed_pixels(earlier.image[rect.slices], frame.image[rect.slices])
            shares[key] = cv2.countNonZero(changed) / rect.area
        return shares[key]

    return evaluate


def _gauged(call: Call, make: Callable[[], Measure[Any]]) -> Evaluate:
    declared, key = as_rect(call.arguments["rect"]), call.key
    cell = isinstance(call.arguments["rect"], Cell)

    def evaluate(view: View) -> Any:
        located = view.locate(declared)
        if isinstance(located, Undefined):
            return located
        frame, rect = located
        result = view.hidden(rect, 0)
        if result is None:
            result = call.instruments.gauge(key, make).at(frame, Cell(*rect) if cell else rect)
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
    return _gauged(call, partial(BarFill, colour_test(call.arguments), toward))


def _region_number(call: Call) -> Evaluate:
    digits = call.arguments.get("digits")
    if digits is not None and (digits < 1 or digits != int(digits)):
        raise TercetError(f"digits is a whole number from 1 up, not {digits}")
    nth = call.arguments.get("nth")
    if nth is not None and (not nth or nth != int(nth)):
        raise TercetError(f"nth counts from 1, and -1 is the last number; it cannot be {nth}")
    make = partial(
        call.instruments.readers.number,
        nth=nth and int(nth),
        integer=Trait.READS_INTEGER in call.traits,
        digits=digits and int(digits),
        font=call.instruments.atlas.font(call.arguments["font"]) if "font" in call.arguments else None,
    )
    return _gauged(call, make)


def _region_text(call: Call) -> Evaluate:
    font = call.instruments.atlas.font(call.arguments["font"]) if "font" in call.arguments else None
    return of_locator.with_whole_text(call, _gauged(call, partial(call.instruments.readers.text, font=font)))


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
        hidden = view.hidden(rect, HIDDEN_SHARE)
        return hidden if hidden is not None else len(search.matches) if counts else False

    return evaluate


def _text_present(call: Call) -> Evaluate:
    text = call.arguments["text"]
    if not text.strip():
        raise TercetError("the text to look for is empty")

    def find(frame: Frame, rect: Rect, fit: Transform) -> Search | Undefined:
        exact = call.arguments.get("exact", False)
        return call.instruments.find_text(text, frame, rect, every=exact, exact=exact)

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


def _window_title(call: Call) -> Evaluate:
    def evaluate(view: View) -> Any:
        if view.layout.titles is None:
            return Undefined("this screen has no list of windows")
        return view.layout.title or Undefined("no window is attached, or it is closed or has no title")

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


_RECT = {"rect": Type.RECT}
_COLOUR = {
    "hue": Type.PAIR,
    "saturation": Type.PAIR,
    "value": Type.PAIR,
    "color": Type.TEXT,
    "tolerance": Type.NUMBER,
    **{name + sign: Type.NUMBER for name in ("saturation", "value") for sign in BOUND_SIGNS},
}
_DIGITS = {"digits": Type.NUMBER, "font": Type.TEXT, "nth": Type.NUMBER}
_NAME = {"name": Type.TEXT}
_MATCH = {"threshold": Type.NUMBER, "within": Type.RECT}

_REGION = Trait.NEEDS_FRAME | Trait.READS_REGION
_COLOURS = _REGION | Trait.SEES_HOVER
_TEXT = _REGION | Trait.READS_TEXT
_NUMBER = _TEXT | Trait.READS_NUMBER
_IMAGE = _COLOURS | Trait.SEARCHES_IMAGE
_SEARCH = _TEXT | Trait.SEARCHES_TEXT
_LOCATOR = {
    **dict.fromkeys(("text", "image", "field", "row", "column", "role"), Type.TEXT),
    **dict.fromkeys(SIDES, Type.TEXT),  # these and `within` also take a locator
    "within": Type.RECT,
    **dict.fromkeys(("exact", "any_color"), Type.TRUTH),
    "nth": Type.NUMBER,
    "min_area": Type.NUMBER,
    **_COLOUR,
}


def _of_file(type_: Type, run: Callable[..., Any], *texts: str, more: Type | None = None) -> Sampled:
    parameters = tuple(Parameter(name, Type.TEXT) for name in ("path", *texts))
    return Sampled(run.__name__, type_, parameters, more, reads_file=True, run=run)


def _of_locator(type_: Type, operation: Callable[[Any], Any]) -> Calculation:
    return Calculation(type_, operation, (Type.LOCATOR,), 1, 1)


FUNCTIONS: dict[str, Function] = {
    "region_fraction": Observer(Type.NUMBER, _COLOURS, _region_fraction, _RECT, _COLOUR, remembers=True),
    "region_brightness": Observer(Type.NUMBER, _COLOURS, _region_brightness, _RECT, remembers=True),
    "region_changed": Observer(
        Type.NUMBER, _REGION | Trait.ANY_CHANGE | Trait.LOOKS_BACK, _region_changed, _RECT
    ),
    "bar_fill": Observer(Type.NUMBER, _COLOURS, _bar_fill, _RECT, {**_COLOUR, "toward": Type.TEXT}),
    "region_integer": Observer(Type.NUMBER, _NUMBER | Trait.READS_INTEGER, _region_number, _RECT, _DIGITS),
    "region_number": Observer(Type.NUMBER, _NUMBER, _region_number, _RECT, _DIGITS),
    "region_text": Observer(Type.TEXT, _TEXT, _region_text, _RECT, {"font": Type.TEXT}),
    "text_present": Observer(
        Type.TRUTH, _SEARCH, _text_present, {"text": Type.TEXT}, {"within": Type.RECT, "exact": Type.TRUTH}
    ),
    "template_present": Observer(Type.TRUTH, _IMAGE, _template, _NAME, _MATCH),
    "template_count": Observer(Type.NUMBER, _IMAGE, partial(_template, counts=True), _NAME, _MATCH),
    "window_present": Observer(Type.TRUTH, Trait.READS_WINDOWS, _window_present, {"title": Type.TEXT}),
    "window_title": Observer(Type.TEXT, Trait.READS_WINDOWS, _window_title, {}),
    "file_exists": _of_file(Type.TRUTH, stores.file_exists),
    "file_text": _of_file(Type.TEXT, stores.file_text),
    "sqlite_value": _of_file(Type.ANY, stores.sqlite_value, "query", more=Type.ANY),
    "clipboard": Sampled("clipboard", Type.TEXT),
    "find": Observer(Type.LOCATOR, _REGION, of_locator.build_find, {}, _LOCATOR),
    "exists": _of_locator(Type.TRUTH, of_locator.exists),
    "count": _of_locator(Type.NUMBER, of_locator.count),
    "center_x": _of_locator(Type.NUMBER, partial(of_locator.center, "x")),
    "center_y": _of_locator(Type.NUMBER, partial(of_locator.center, "y")),
    **{name: _of_locator(Type.TRUTH, partial(of_locator.state, name)) for name in STATES},
    "checked": replace(_of_locator(Type.TRUTH, partial(of_locator.state, "checked")), otherwise=toggled),
    "has_value": Observer(
        Type.TRUTH, _SEARCH, of_locator.build_has_value, {"field": Type.LOCATOR, "text": Type.TEXT}
    ),
    "defined": Calculation(Type.TRUTH, _defined, (Type.ANY,), 1, 1, Trait.MASKS_UNDEFINED),
    "abs": Calculation(Type.NUMBER, abs, (Type.NUMBER,), 1, 1),
    "min": Calculation(Type.NUMBER, min, (Type.NUMBER,), 2, math.inf),
    "max": Calculation(Type.NUMBER, max, (Type.NUMBER,), 2, math.inf),
    "contains": Calculation(Type.TRUTH, _contains, (Type.TEXT,), 2, 2),
    "join": Calculation(Type.TEXT, _join, (Type.TEXT, Type.NUMBER), 1, math.inf),
    "pick": Special(),
    "secret": Special(),
    "blank": BuiltIn(Type.TRUTH, Trait.NEEDS_FRAME, _blank),
    "loading": BuiltIn(Type.TRUTH, Trait.NEEDS_FRAME | Trait.LOADING, _since_the_action("loading")),
    "reacted": BuiltIn(
        Type.TRUTH, Trait.NEEDS_FRAME | Trait.ANY_CHANGE | Trait.REACTION, _since_the_action("reacted")
    ),
}
