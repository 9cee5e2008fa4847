"""A tree's items as a platform gives them, and the rules for which of them a person can see."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from tercet.core.elements import INPUTS, TOGGLES
from tercet.core.geometry import IDENTITY, Point, Rect, Transform
from tercet.core.tree import Node

LONGEST_TEXT = 4000  # characters; no field shows more at once
MOST_ITEMS = 20_000  # in one walk
NO_ANSWER = "the accessibility tree does not answer"
MOST_CHILDREN = 2000  # of one item; a spreadsheet has millions
SMALLEST = 5  # pixels a side; pages hide their words for screen readers in less
SHOWN = 0.6  # the share of an item that must lie inside its pane
COVERED = 0.1  # the share of an item that another window may cover
SLACK = 3  # pixels by which a scaled window may differ from its item
SHADOW = 64  # pixels that a window which draws its own frame may count beyond it
MOST_HIT_TESTS = 16  # in one walk
CELL = 64  # pixels a side, of the grid in which overlapping items are looked up
SHORTEST_WORD = 3  # characters; a shorter text is a part of many names by chance
LABEL_REACH = 20  # times a check box's height, within which its label lies beside it
LEAVES = ("button", "textbox", "combobox", "radio", "link", "icon")  # roles whose children are parts of them
NOT_CONTROLS = ("text", "cell", "icon")  # roles that are neither enabled nor disabled
FOCUS_UNKNOWN = ("combobox", "menuitem", "tab")  # roles whose `focused` is not taken from the tree
DOTS = "•●∙*·"  # that a masked field shows


class Pane(NamedTuple):
    """A window on the screen. Only those with a `process` are the attached program's."""

    title: str
    client: Rect
    outer: Rect
    process: int | None
    popup: bool
    modal: bool = False


@dataclass(slots=True, eq=False)
class Item:
    handle: Any
    pane: Pane
    to_screen: Transform
    clip: Rect  # the part of the screen in which it can show
    parent: "Item | None" = None
    path: tuple[int, ...] = ()  # its number among its siblings, after those of its ancestors
    rect: Rect | None = None  # on the screen; None if it reports no size
    role: str | None = None  # None for one that only holds others
    web: bool = False  # part of a page, where an item may lie outside its parent, and in any layer

    @property
    def shown(self) -> Rect | None:
        """The part of it that its pane shows, if that is most of it."""
        part = self.rect and self.rect.overlap(self.clip)
        whole = self.rect and part and part.area >= SHOWN * self.rect.area
        return part if part and whole and min(part.width, part.height) >= SMALLEST else None

    def child(self, handle: Any, number: int, *, clips: bool) -> "Item":
        clip = (clips and self.rect and self.rect.overlap(self.clip)) or self.clip
        return Item(handle, self.pane, self.to_screen, clip, self, (*self.path, number), web=self.web)

    def place(self, box: Rect) -> bool:
        """Takes the rectangle that the program reports. False if nothing of it or in it can show."""
        self.rect = self.to_screen.rect(box) if min(box.width, box.height) > 0 else None
        return self.rect is None or self.rect.overlap(self.clip) is not None

    def move_to_menu(self, box: Rect, panes: Sequence[Pane]) -> None:
        """An open menu is a window of its own, though toolkits list it under the item that opened it."""
        rect = self.to_screen.rect(box)
        for pane in panes:
            if pane.popup and pane.process == self.pane.process and pane.outer.grown(SLACK).encloses(rect):
                self.pane, self.clip = pane, pane.outer


class TopLevel(NamedTuple):
    handle: Any
    process: int
    title: str
    box: Rect
    active: bool


def roots(tops: Sequence[TopLevel], panes: Sequence[Pane]) -> list[Item]:
    """The item of each of the attached program's windows. Of two in one place, the title decides."""
    found = []
    for number, pane in enumerate(panes):
        fitting = [
            ((difflib.SequenceMatcher(None, top.title, pane.title).ratio(), top.active), top, fit)
            for top in tops
            if top.process == pane.process and (fit := _fit(top, pane))
        ]
        fitting.sort(key=lambda each: each[0], reverse=True)
        if fitting and (len(fitting) == 1 or fitting[0][0] != fitting[1][0]):
            _, top, fit = fitting[0]
            found.append(Item(top.handle, pane, fit, pane.client, path=(number,)))
    return found


def _fit(top: TopLevel, pane: Pane) -> Transform | None:
    """From a toolkit's coordinates to the screen's. Some scale theirs, and some count from the window."""
    box = top.box
    if min(box.width, box.height) <= 0:
        return None
    if box in (pane.client, pane.outer):
        return IDENTITY
    for rect in (pane.client, pane.outer):
        fit = Transform.between(box, rect)
        even = abs(box.height * fit.scale_x - rect.height) <= SLACK and fit.scale_x >= 1
        unmoved = max(abs(fit.dx), abs(fit.dy)) <= SLACK + rect.x / box.width + rect.y / box.height
        if even and (unmoved or (top.title and top.title == pane.title)):
            return fit
    shadowed = box.encloses(pane.client) and pane.client.grown(SHADOW).encloses(box)
    return IDENTITY if shadowed and (pane.popup or top.title == pane.title) else None


HitTest = Callable[[Item, Point], Item | None]


def visible(
    items: Sequence[Item], panes: Sequence[Pane], area: Rect, masks: Sequence[Rect], hit: HitTest | None
) -> Iterator[tuple[Item, Rect]]:
    """The items with a role that show in `area`, each with its rectangle. `panes` are from the bottom up.

    `hit` gives the item that is on top at a point of the page that an item lies in.
    """
    layers = _Layers(items, hit)
    for item in items:
        rect = item.shown if item.role else None
        inside = rect and rect.overlap(area)
        if not rect or not inside or inside.area < SHOWN * rect.area or any(map(rect.overlap, masks)):
            continue
        above = (rect.overlap(pane.outer) for pane in panes[panes.index(item.pane) + 1 :])
        if not any(part and part.area > COVERED * rect.area for part in above) and not layers.cover(item):
            yield item, inside


class _Layers:
    """Tells whether another item of the same window lies over an item's middle."""

    def __init__(self, items: Sequence[Item], hit: HitTest | None) -> None:
        self._hit, self._tests = hit, 0
        self._on_top: dict[tuple[tuple[int, ...], tuple[int, ...]], bool] = {}  # by two branches
        self._filled = {item.path[:end] for item in items if item.role for end in range(len(item.path) + 1)}
        self._grid: defaultdict[tuple[int, int], list[tuple[Item, Rect]]] = defaultdict(list)
        for item in items:
            # The box of a text that wraps reaches over its neighbours.
            if item.role != "text" and item.rect and (rect := item.rect.overlap(item.clip)):
                for x in range(rect.x // CELL, rect.right // CELL + 1):
                    for y in range(rect.y // CELL, rect.bottom // CELL + 1):
                        self._grid[x, y].append((item, rect))

    def cover(self, item: Item) -> bool:
        point = (item.shown or item.clip).centre
        near = self._grid.get((point.x // CELL, point.y // CELL), ())
        return any(
            other.pane == item.pane and rect.contains(point) and self._is_over(other, item, point)
            for other, rect in near
        )

    def _is_over(self, other: Item, item: Item, point: Point) -> bool:
        fork = next(
            (at for at, (a, b) in enumerate(zip(other.path, item.path, strict=False)) if a != b), None
        )
        if fork is None:  # one holds the other
            return False
        if not (item.web and other.web):  # Toolkits draw in order, and keep empty panels everywhere.
            return other.path > item.path and other.path in self._filled
        ours, theirs = item.path[: fork + 1], other.path[: fork + 1]
        if (ours, theirs) not in self._on_top:
            self._tests += 1
            top = self._hit(item, point) if self._hit and self._tests <= MOST_HIT_TESTS else None
            if top is None or top.path[: fork + 1] not in (ours, theirs):
                return True
            won = top.path[: fork + 1] == ours
            self._on_top[ours, theirs], self._on_top[theirs, ours] = won, not won
        return not self._on_top[ours, theirs]


def masked_words(items: Iterable[Item], masks: Sequence[Rect]) -> list[Item]:
    return [i for i in items if i.role in ("text", "cell") and i.shown and any(map(i.shown.overlap, masks))]


def without_words(nodes: Iterable[Node], words: Collection[str], masks: Sequence[Rect]) -> list[Node]:
    """A control may be named after words that lie under a mask, as a check box is after its label."""

    def repeats(node: Node) -> bool:
        reach = LABEL_REACH * node.rect.height
        line = node.rect._replace(x=node.rect.x - reach, width=node.rect.width + 2 * reach)
        if node.role in TOGGLES and any(map(line.overlap, masks)):  # A browser has no item for its label.
            return True
        named = (each for each in words if len(each) >= SHORTEST_WORD and each in node.name)
        return node.role not in ("text", "cell") and any(
            each != node.name or node.role in INPUTS for each in named
        )

    return [replace(node, name="") if repeats(node) else node for node in nodes]


def as_name(text: str | None) -> str:
    """Without the marks that stand for embedded items, and the private characters of icon fonts."""
    kept = (
        char for char in (text or "")[:LONGEST_TEXT] if char != "\ufffc" and not "\ue000" <= char <= "\uf8ff"
    )
    return " ".join("".join(kept).split())


def as_value(text: str | None) -> str | None:
    """None unless it is all of an input's text. Dots are a password field's that does not say so."""
    whole = text is not None and len(text) <= LONGEST_TEXT and "\ufffc" not in text
    return text if whole and (not text or text.strip(DOTS)) else None
