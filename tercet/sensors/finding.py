"""Finds what a locator names in a view. Targets, `find(...)` and `runtime.find` all come here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from tercet.core.elements import Element
from tercet.core.frame import Frame
from tercet.core.geometry import IDENTITY, Rect, Transform
from tercet.core.locator import COLOURS, SIDES, Locator, checked_keys
from tercet.core.workers import InlineWorkers
from tercet.perception.elements import Elements
from tercet.perception.locating import Matches, Query
from tercet.perception.nodes import enriched
from tercet.perception.relations import Relation, chosen
from tercet.sensors.atlas import Atlas
from tercet.sensors.changes import ChangeMap
from tercet.sensors.colour import colour_test
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Measure, Search, Undefined
from tercet.sensors.patches import MIN_AREA, Patches
from tercet.sensors.regions import Cell
from tercet.sensors.snapshots import Witness
from tercet.sensors.templates.outline import OutlineSearch
from tercet.sensors.tree_values import matches_with, nodes_for_a_listing
from tercet.sensors.values import first_undefined
from tercet.sensors.view import HIDDEN_SHARE, OVERHANG, View

MOST_PLACES = 8  # that the message of an ambiguous locator lists
MOST_DRAWN = 50  # matches of one locator that a recording keeps
MARGIN = 3  # pixels around a text's ink that are read with it


@dataclass(frozen=True, slots=True)
class Found:
    """What a locator matches in one frame, in that frame's pixels."""

    locator: Locator
    matches: Matches
    area: Rect  # where it was looked for
    fit: Transform = IDENTITY
    ambiguous: bool = False  # it is a locator inside it that has several matches
    unseen: Undefined | None = None  # why there may be more matches than these
    name: str = ""  # of the user's function that found them, in place of a locator
    tree: Witness | None = field(default=None, compare=False)  # that may tell more about them

    @property
    def elements(self) -> tuple[Element, ...]:
        return self.matches.elements

    def one(self) -> Element | Undefined:
        """The only match, in the frame's pixels."""
        if self.matches.whole or len(self.elements) == 1:
            return self.matches.whole or self.elements[0]
        if not self.elements and self.unseen is not None:
            return self.unseen
        if not self.elements:
            return Undefined(self.matches.why if self.ambiguous else f"it is absent: {self.matches.why}")
        places = ", ".join(str(each.center) for each in self.elements[:MOST_PLACES])
        if self.name:
            return Undefined(f"{self.name} is ambiguous: it gave {len(self.elements)} rectangles")
        return Undefined(f"{self.locator} is ambiguous: it is at {places}; add within, nth or another key")

    def declared(self, element: Element) -> Element:
        """In the coordinates that the user writes."""
        return element if self.fit == IDENTITY else element.mapped(self.fit.inverse())

    def rect(self) -> Rect | Undefined:
        """For a function that takes a rectangle."""
        element = self.one()
        if isinstance(element, Undefined):
            return element
        rect = self.declared(Element(self._room(element))).rect
        return Cell(*rect) if element.role in ("cell", "textbox") else rect

    def _room(self, element: Element) -> Rect:
        worded = element.role in ("text", "link") and element.rect != self.area
        return (worded and element.rect.grown(MARGIN).overlap(self.area)) or element.rect


def check_locator(locator: Locator, instruments: Instruments) -> None:
    """Raises unless its templates exist and its colours are sound."""
    for each in locator.walk():
        if each.image is not None:
            instruments.atlas.template(each.image)
        if each.kinds & set(COLOURS):
            colour_test(each.given)


def find(view: View, instruments: Instruments, locator: Locator, *, roles: bool = True) -> Found | Undefined:
    """Without `roles`, a plain text is found as its words alone, which spares the search for controls."""
    key = find, locator, roles
    found: Found | Undefined | None = view.memo.get(key)
    if found is None:
        found = _find(view, instruments, locator, roles)
        if isinstance(found, Found) or not found.pending:
            view.memo[key] = found
    return found


def find_shown(view: View, instruments: Instruments, locator: Locator) -> Found | Undefined:
    """For a listing: the matches that are not covered, with all that the accessibility tree tells of them."""
    tree = view.witness if not locator.kinds & {"image", *COLOURS} else None
    if tree is not None:
        tree.prepare()
    found = find_uncovered(view, instruments, locator)
    if tree is None or isinstance(found, Undefined) or not found.elements:
        return found
    if isinstance(nodes := nodes_for_a_listing(tree), Undefined):
        return nodes
    seen, frame = found.elements, tree.now.frame

    def join(elements: Elements) -> tuple[Element, ...]:
        return tuple(enriched(each, nodes, elements.page.image) for each in seen)

    elements = instruments.of_elements(("enriched", seen, nodes), join, frame) if nodes else seen
    if isinstance(elements, Undefined):
        return elements
    return replace(found, matches=replace(found.matches, elements=elements))


def find_uncovered(view: View, instruments: Instruments, locator: Locator) -> Found | Undefined:
    """Without what another program's window shows, which is not the attached program's answer."""
    found = find(view, instruments, locator)
    if isinstance(found, Undefined) or not (view.layout.above or view.layout.overhang):
        return found
    shown = tuple(each for each in found.elements if view.hidden(each.rect, 0.5) is None)
    unseen = (
        OVERHANG if view.layout.overhang and not locator.within else view.hidden(found.area, HIDDEN_SHARE)
    )
    if len(shown) < len(found.elements):
        unseen = first_undefined(*(view.hidden(each.rect, 0.5) for each in found.elements))
    whole = found.matches.whole if shown else None
    return replace(found, matches=replace(found.matches, elements=shown, whole=whole), unseen=unseen)


def found_on(view: View) -> list[tuple[str, Rect]]:
    """What locators have found in this view so far, each with its locator in words."""
    results = (each for each in view.memo.values() if isinstance(each, Found) and each.locator.kinds)
    return [*{(str(each.locator), one.rect): None for each in results for one in each.elements[:MOST_DRAWN]}]


def _find(view: View, instruments: Instruments, locator: Locator, roles: bool) -> Found | Undefined:
    located = view.locate(locator.within if isinstance(locator.within, Rect) else None, clip=True)
    if isinstance(located, Undefined) or isinstance(fit := view.fit, Undefined):
        return located if isinstance(located, Undefined) else Undefined("the frame has another shape")
    frame, area = located
    inner = {
        key: find(view, instruments, each, roles=False)
        for key in ("within", *SIDES)
        if isinstance(each := getattr(locator, key), Locator)
    }
    if (undefined := first_undefined(*inner.values())) is not None:
        return undefined
    known = {key: each for key, each in inner.items() if isinstance(each, Found)}
    for each in known.values():
        if not each.elements:
            return replace(each, locator=locator)
    if outer := known.pop("within", None):
        if isinstance(element := outer.one(), Undefined):
            return Found(locator, Matches(why=element.why), area, fit, ambiguous=True)
        area = outer._room(element)
    relations = tuple(
        Relation(
            side, tuple(each.rect for each in ([own.matches.whole] if own.matches.whole else own.elements))
        )
        for side, own in known.items()
    )
    query, tree = Query(locator, area, relations, popups=view.layout.popups), view.witness
    matches = _matches(instruments, query, frame, fit, roles)
    if tree is not None:
        matches = matches_with(tree, query, matches, partial(_elements, instruments, frame))
    return matches if isinstance(matches, Undefined) else Found(locator, matches, area, fit, tree=tree)


def _matches(
    instruments: Instruments, query: Query, frame: Frame, fit: Transform, roles: bool
) -> Matches | Undefined:
    locator, area = query.locator, query.within
    kinds = locator.kinds - set(SIDES)
    if kinds == {"text"} and not (roles or query.relations):
        search = instruments.find_text(str(locator.text), frame, area, exact=bool(locator.exact))
        return _of_search(query, search, "text")
    if locator.text is not None and locator.image is not None:  # either will do
        matches = _matches(
            instruments, replace(query, locator=replace(locator, text=None)), frame, fit, roles
        )
        if isinstance(matches, Undefined) or matches.elements:
            return matches
        return _matches(instruments, replace(query, locator=replace(locator, image=None)), frame, fit, roles)
    if locator.image is not None:
        search = instruments.find_template(locator.image, frame, area, scale=fit.scale_x)
        # In a table the stripe or the highlight of the very row may give its icon other colours.
        if locator.any_color and isinstance(search, Search) and (not search.matches or kinds != {"image"}):
            outlined = _by_outline(instruments, locator.image, frame, area, fit)
            search = outlined if isinstance(outlined, Undefined) or outlined.matches else search
        if kinds == {"image"} or isinstance(search, Undefined) or not search.matches:
            return _of_search(query, search, "icon")
        query = replace(query, pictures=tuple(Element(each.rect, role="icon") for each in search.matches))
    elif kinds & set(COLOURS):
        test, least = colour_test(locator.given), (locator.min_area or MIN_AREA) * fit.scale_x * fit.scale_y
        patches = instruments.gauge(("patches", test, least), lambda: Patches(test, least)).at(frame, area)
        if isinstance(patches, Undefined):
            return patches
        if kinds <= set(COLOURS):
            return _chosen(query, patches)
        query = replace(query, pictures=patches)
    return _elements(instruments, frame, query)


def _by_outline(
    instruments: Instruments, name: str, frame: Frame, area: Rect, fit: Transform
) -> Search | Undefined:
    make: Callable[[], Measure[Search]] = partial(
        OutlineSearch, instruments.atlas.template(name), fit.scale_x
    )
    return instruments.gauge(("outline", name, fit.scale_x), make, "search").at(frame, area)


def _elements(instruments: Instruments, frame: Frame, query: Query) -> Matches | Undefined:
    matches = instruments.find_elements(query, frame)
    return Undefined(matches.why) if isinstance(matches, Matches) and matches.unclear else matches


def _of_search(query: Query, search: Search | Undefined, role: str) -> Matches | Undefined:
    if isinstance(search, Undefined):
        return search
    whole = [match for match in search.matches if match.exact]
    found = [Element(match.rect, query.locator.text, role) for match in whole or search.matches]
    if not found and search.near:
        like = search.near[0]
        why = f"{query.locator} is not on the screen; at {like.rect} is something like it"
        return Matches(why=why + f", {like.text!r}" * bool(like.text), near=True)
    partial = () if whole else tuple(match.text for match in search.matches)
    return replace(_chosen(query, found, in_order=True), partial=partial)


def _chosen(query: Query, found: Sequence[Element], *, in_order: bool = False) -> Matches:
    nth = query.locator.nth
    picked = chosen(found, query.relations, nth, in_line=False, in_order=in_order)
    shown = f", which shows {len(found)} of them" if found and nth else ""
    return Matches(tuple(picked), "" if picked else f"{query.locator} is not on the screen{shown}")


def find_in(image: Any, instruments: Instruments | None = None, /, **keys: Any) -> list[Element]:
    """The elements of one picture that these keys name; none if it is unclear."""
    instruments = instruments or Instruments(Atlas(None), InlineWorkers())
    found = find(View(ChangeMap().advance(image)), instruments, Locator(**checked_keys(keys)))
    return [] if isinstance(found, Undefined) else list(found.elements)
