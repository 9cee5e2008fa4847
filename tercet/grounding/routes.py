"""The routes from a target to a point of the frame."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from tercet.core.actions import Target
from tercet.core.elements import Element
from tercet.core.geometry import Point, Rect, Transform
from tercet.grounding.overlays import cell_rect
from tercet.sensors.finding import find
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.view import View

# From the cheapest to the dearest, which is the arbiter's order where it knows no better.
ROUTES = ("coordinates", "template", "text", "locator", "marks", "grid")
SEEN_ROUTES = ("template", "text", "locator")  # these find the thing itself


@dataclass(frozen=True, slots=True)
class Spot:
    point: Point
    route: str
    rect: Rect | None = None  # what was found, before any offset
    element: Element | None = None
    partial: tuple[str, ...] = ()  # the longer labels in which its words were found, if in no whole one


@dataclass(frozen=True, slots=True)
class Miss:
    kind: Literal["absent", "near", "ambiguous", "outside"]
    why: str
    partial: tuple[str, ...] = ()


Located = Spot | Miss | Undefined


@dataclass(frozen=True, slots=True)
class Ground:
    """What a route looks with."""

    view: View
    instruments: Instruments
    marks: Sequence[Rect] = ()
    roles: bool = False  # a text stands for the control that it belongs to


def routes_for(target: Target) -> list[str]:
    others = target.kinds if target.text is None and target.image is None and target.kinds else None
    given = (target.at, target.image, target.text, others, target.mark, target.cell)
    return [route for route, value in zip(ROUTES, given, strict=True) if value is not None]


def locate(route: str, target: Target, ground: Ground) -> Located:
    return _LOCATE[route](target, ground)


def _coordinates(target: Target, ground: Ground) -> Located:
    fit, frame = ground.view.fit, ground.view.frame
    if isinstance(fit, Undefined) or target.at is None:
        return fit if isinstance(fit, Undefined) else Miss("absent", "the target has no point")
    spot = _spot("coordinates", Rect(*fit.point(target.at), 1, 1), target, fit)
    owned = (window.rect for window in ground.view.layout.own if window.rect)
    if frame is not None and not any(rect.contains(spot.point) for rect in (frame.rect, *owned)):
        return Miss("outside", f"the point {spot.point} lies outside the {frame.size} frame")
    return Spot(spot.point, spot.route)


def _locating(route: str, target: Target, ground: Ground) -> Located:
    # A text and an image are two ways to the same thing.
    ways: dict[str, Any] = {"template": {"text": None}, "text": {"image": None, "any_color": None}}
    other = ways.get(route, {})
    found = find(ground.view, ground.instruments, replace(target.locator, **other), roles=ground.roles)
    if isinstance(found, Undefined):
        return found
    matches, element = found.matches, found.one()
    if len(matches.elements) > 1 and target.at is not None and matches.whole is None:
        thought = found.fit.point(target.at)
        element = min(matches.elements, key=lambda each: math.dist(each.center, thought))
    if not isinstance(element, Undefined):
        spot = _spot(route, element.content or element.rect, target, found.fit)
        return replace(spot, element=element, partial=matches.partial)
    if matches.elements or found.ambiguous:
        return Miss("ambiguous", element.why, matches.partial)
    return Miss("near" if matches.near else "absent", matches.why)


def _marks(target: Target, ground: Ground) -> Located:
    pixels = ground.view.pixels()
    if isinstance(pixels, Undefined):
        return pixels
    if target.mark is None or target.mark > len(ground.marks):
        return Miss("outside", f"there is no mark {target.mark}; the screen has {len(ground.marks)}")
    return _spot("marks", ground.marks[target.mark - 1], target, pixels[1])


def _grid(target: Target, ground: Ground) -> Located:
    pixels = ground.view.pixels()
    if isinstance(pixels, Undefined):
        return pixels
    return _spot("grid", cell_rect(pixels[0].rect, target.cell or ""), target, pixels[1])


def _spot(route: str, rect: Rect, target: Target, fit: Transform) -> Spot:
    dx, dy = target.offset or (0, 0)
    return Spot(rect.moved(round(dx * fit.scale_x), round(dy * fit.scale_y)).centre, route, rect)


_LOCATE: dict[str, Callable[[Target, Ground], Located]] = {
    "coordinates": _coordinates,
    **{route: partial(_locating, route) for route in SEEN_ROUTES},
    "marks": _marks,
    "grid": _grid,
}
