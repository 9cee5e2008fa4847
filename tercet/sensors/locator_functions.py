"""`find(...)` and the functions of a locator."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from tercet.core.elements import Element
from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.locator import COLOURS, SIDES, WORDS, Locator, checked_keys
from tercet.perception.elements import Elements
from tercet.perception.locating import Matches
from tercet.sensors.calls import Call, as_rect
from tercet.sensors.colour import BOUND_SIGNS
from tercet.sensors.finding import Found, check_locator, find_uncovered
from tercet.sensors.inputs import has_value
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Match, Search, Undefined
from tercet.sensors.regions import Cell
from tercet.sensors.traits import Trait
from tercet.sensors.tree_values import state_with, text_with
from tercet.sensors.view import Evaluate, Sighting, View

INNER_KEYS = ("within", *SIDES)
SEARCHING = Trait.NEEDS_FRAME | Trait.READS_REGION | Trait.READS_TEXT | Trait.SEARCHES_TEXT


def traits_of(keys: Collection[str]) -> Trait:
    """Those of a `find(...)` with these arguments."""
    coloured = any(key.rstrip("<=>") in COLOURS for key in keys)
    pictured = Trait.SEES_HOVER | Trait.SEARCHES_IMAGE if "image" in keys else Trait.SEES_HOVER
    worded = any(key in (*WORDS, *SIDES, "role") for key in keys) or not (coloured or "image" in keys)
    return (SEARCHING if worded else Trait.NONE) | (pictured if coloured or "image" in keys else Trait.NONE)


def locator_of(arguments: Mapping[str, Any]) -> Locator | Undefined:
    keys = {key: value for key, value in arguments.items() if not key.endswith(BOUND_SIGNS)}
    for key in arguments.keys() - keys:  # saturation>0.5
        name, value = key.rstrip("<=>"), arguments[key]
        low, high = keys.get(name, (0, 1))
        keys[name] = (max(low, value), high) if ">" in key else (low, min(high, value))
    try:
        return Locator(**checked_keys(keys))
    except TercetError as error:
        return Undefined(str(error))


def build_find(call: Call) -> Evaluate:
    locator = locator_of(call.arguments)
    if isinstance(locator, Undefined):
        raise TercetError(locator.why)
    check_locator(locator, call.instruments)
    traits = call.traits | traits_of(call.arguments)

    def evaluate(view: View) -> Found | Undefined:
        found = find_uncovered(view, call.instruments, locator)
        if isinstance(found, Found):
            search = Search(tuple(Match(each.rect, 1.0) for each in found.elements))
            view.sightings[locator] = Sighting(traits, found.area, search)
        return found

    return evaluate


def element_at(instruments: Instruments, sides: Evaluate) -> Evaluate:
    """A rectangle where a locator is wanted stands for the control or the text at its middle."""

    def evaluate(view: View) -> Found | Undefined:
        declared = sides(view)
        try:
            located = declared if isinstance(declared, Undefined) else view.locate(as_rect(declared))
        except TercetError as error:
            return Undefined(str(error))
        if isinstance(located, Undefined) or isinstance(fit := view.fit, Undefined):
            return located if isinstance(located, Undefined) else Undefined("the frame has another shape")
        frame, rect = located
        if (hidden := view.hidden(rect, 0)) is not None:
            return hidden
        matches = instruments.of_elements(("at", rect.centre), partial(_at, rect), frame)
        return (
            matches
            if isinstance(matches, Undefined)
            else Found(Locator(), matches, rect, fit, tree=view.witness)
        )

    return evaluate


def _at(rect: Rect, elements: Elements) -> Matches:
    element = elements.at(rect.centre)
    return Matches((element,)) if element else Matches(why=f"nothing can be seen at {rect.centre}")


def exists(found: Found) -> bool | Undefined:
    if found.ambiguous:
        return Undefined(found.matches.why)
    return bool(found.elements) or (False if found.unseen is None else found.unseen)


def count(found: Found) -> int | Undefined:
    if found.ambiguous:
        return Undefined(found.matches.why)
    return len(found.elements) if found.unseen is None else found.unseen


def center(axis: str, found: Found) -> int | Undefined:
    element = found.one()
    return element if isinstance(element, Undefined) else getattr(found.declared(element).center, axis)


def state(name: str, found: Found) -> bool | Undefined:
    element: Element | Undefined = found.one()
    if isinstance(element, Undefined):
        return element
    value: bool | Undefined | None = getattr(element, name)
    if found.tree is not None:
        value = state_with(found.tree, (found.locator, found.area), element, name)
    return Undefined(f"it cannot be told whether the {element} is {name}") if value is None else value


def with_whole_text(call: Call, read: Evaluate) -> Evaluate:
    """`read` gives the text that the pixels show in the call's rectangle."""
    declared = call.arguments["rect"]

    def evaluate(view: View) -> str | Undefined:
        seen: str | Undefined = read(view)
        if (tree := view.witness) is None or isinstance(located := view.locate(as_rect(declared)), Undefined):
            return seen
        covered = view.hidden(located[1], 0) is not None
        return seen if covered else text_with(tree, located[1], isinstance(declared, Cell), seen)

    return evaluate


def build_has_value(call: Call) -> Evaluate:
    return lambda view: has_value(view, call.instruments, call.arguments["field"], call.arguments["text"])
