"""Names what a person pointed at: by the simplest locator that finds it, and would do so with other data."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tercet.authoring.parameters import Rows
from tercet.authoring.viewing import Picture, Viewer
from tercet.authoring.wording import FEWEST_LETTERS, ORNAMENTS
from tercet.core.actions import Target
from tercet.core.elements import INPUTS, TOGGLES, Element
from tercet.core.geometry import Point, Rect
from tercet.core.locator import SIDES
from tercet.grounding.naming import element_at, simplest_locator
from tercet.grounding.routes import Spot
from tercet.perception.controls import Control
from tercet.perception.fields import bare
from tercet.perception.labels import TEXT_AREA, Label, level
from tercet.perception.lines import BOLD_MARK
from tercet.perception.rows import row_around
from tercet.perception.transcript import folded
from tercet.sensors.following import KnownTables
from tercet.sensors.measure import Undefined

LARGEST_ICON = 72  # pixels a side
ICON = 14  # pixels around a click that are cut out where no control was found
GROUP = 1.7  # the ratio of width to height from which a control without words holds several icons
RIM = 0.15  # of a button's side, where its border and its focus ring lie
DRAWN = 12.0  # the standard deviation of grey levels from which a patch is a picture
ANCHOR_REACH = 240  # pixels to the words that a bare place is measured from
MOST_ROW_NAMES = 3
MENU_BAR = 32  # pixels from the top of a window
WIDE_GAP = 0.75  # of the text's height; a space is half as wide


@dataclass(frozen=True, slots=True)
class Named:
    target: Target
    element: Element | None = None
    fallback: Target | None = None  # for a template, which another theme may not match
    doubt: str = ""


class Namer:
    def __init__(self, viewer: Viewer, rows: Rows) -> None:
        self._viewer, self._rows = viewer, rows
        self._tables: dict[int, KnownTables] = {}  # by window

    def element(self, picture: Picture, point: Point) -> Element | None:
        found = element_at(picture.view(), self._viewer.instruments, point)
        if isinstance(found, Undefined):
            return None
        label = picture.elements.page.label_at(Rect(*point, 1, 1).grown(2))
        if found.role == "text" and label and found.text != label.text:  # it was cut into caption and value
            return picture.elements.at(point) or found
        return found

    def is_data(self, text: str) -> bool:
        return self._rows.mentioned_in(text)

    def remember_tables(self, picture: Picture) -> None:
        """A run remembers a table's columns when its header scrolls away."""
        layouts = [each.layout for each in picture.elements.tables if len(each.rows) > 1]
        self._tables.setdefault(picture.window.id, KnownTables()).add(layouts)
        self._viewer.instruments.tables.add(layouts)

    def at(
        self, picture: Picture, point: Point, plain: Picture | None = None, *, changing: bool = False
    ) -> Named:
        """`plain` is from before the pointer came. A run sees that, and hover can disguise a control."""
        if plain is not None and _says_the_same(plain, picture, point) and self.element(plain, point):
            picture, plain = plain, None
        element = self.element(picture, point)
        if element and (named := self._menu_title(picture, point) or self._unclear(picture, element, point)):
            return named
        spacious = (
            element
            and element.role == "textbox"
            and element.rect.height > TEXT_AREA
            and not (element.label and not element.text)
        )
        if element and not spacious and (element.text or element.role not in ("button", "icon", "link")):
            if target := self.of(picture, element, changing=changing and not element.label, plain=plain):
                return Named(target, element)
        elif element and spacious:  # where in a text the caret goes matters
            return replace(self._place(picture, point), element=element)
        return self._pictured(picture, point, element, plain) or self._place(picture, point)

    def _menu_title(self, picture: Picture, point: Point) -> Named | None:
        """The titles of a menu bar may stand so close together that they are read as one label."""
        label = picture.elements.page.label_at(Rect(*point, 1, 1).grown(3)) if point.y < MENU_BAR else None
        parts = label.cut(lambda one, other: other.x - one.right > WIDE_GAP * one.height) if label else []
        part = min(parts, key=lambda each: _distance(each, point)) if len(parts) > 1 else None
        element = part and Element(part.rect, part.text, "menuitem")
        target = element and self.of(picture, element)
        return Named(target, element) if target else None

    def _unclear(self, picture: Picture, element: Element, point: Point) -> Named | None:
        """Words with a doubt about one letter, or about their dots, are still better than a picture."""
        if element.text is not None or element.role not in ("button", "link", "menuitem", "tab", "text"):
            return None
        labels = picture.elements.page.labels_in(element.rect)
        level = (each for each in labels if abs(each.rect.centre.y - point.y) <= each.rect.height)
        label = min(level, key=lambda each: each.rect.x, default=None)
        words = label.text if label and sum(map(str.isalpha, label.text)) >= FEWEST_LETTERS else ""
        texts = dict.fromkeys(filter(None, (words, re.split(r"\.\.|…", words)[0].strip())))
        targets = (Target(text=each) for each in texts)
        return next((Named(each, element) for each in targets if self.finds(each, picture, element)), None)

    def not_a_field(
        self, picture: Picture, field: Element, point: Point, plain: Picture | None
    ) -> Named | None:
        """For what seemed to be a field and acted as a button: its words, or else its picture."""
        page = picture.elements.page
        control = page.control_at(field.center, INPUTS)
        label = picture.elements.fields.label_of(control) if control else None
        if label and label.rect.x <= field.center.x and not self.is_data(label.text):
            return None
        words = page.label_at(Rect(*point, 1, 1).grown(page.unit))
        element = picture.elements.of_text(words.rect, page.read([words])) if words else None
        if element and _is_worded(element.text or "") and field.rect.contains(element.center):
            target = self.of(picture, element)
            return Named(target, element) if target else None
        return self._pictured(picture, point, None, plain)

    def not_a_toggle(self, picture: Picture, toggle: Element, point: Point) -> Named:
        """For what seemed to be a check box: the words that it stands before, or else its picture."""
        page = picture.elements.page
        control = page.control_at(toggle.center, TOGGLES)
        label = picture.elements.fields.label_of(control) if control else None
        joined = label and control and (label.rect.grown(3).contains(point) or _is_captioned(control, label))
        element = picture.elements.of_text(label.rect, page.read([label])) if label and joined else None
        if element and element.text and (target := self.of(picture, element)):
            return Named(target, element)
        icon = Element(control.rect if control else toggle.rect, role="icon")
        return self._pictured(picture, point, icon, None) or self._place(picture, point)

    def of(
        self, picture: Picture, element: Element, *, changing: bool = False, plain: Picture | None = None
    ) -> Target | None:
        """With `changing`, its own text is about to be replaced."""
        sound = (
            each
            for each in self._candidates(picture, element, changing)
            if self.finds(each, picture, element)
        )
        first = next(sound, None)
        if first is None or plain is None or self.finds(first, plain, element):
            return first
        return next((each for each in sound if self.finds(each, plain, element)), first)

    def finds(self, target: Target, picture: Picture, element: Element) -> bool:
        spot = self._viewer.locate(target, picture)
        return isinstance(spot, Spot) and element.rect.grown(3).contains(spot.point)

    def _candidates(self, picture: Picture, element: Element, changing: bool) -> Iterator[Target]:
        text = None if changing or element.role in INPUTS or "\n" in (element.text or "") else element.text
        is_data = bool(text and self._rows.mentioned_in(text))
        names = self._row_names(picture, element)
        keys = [name for name in names if self._rows.mentioned_in(name)]
        if not is_data:
            yield from self._in_rows(picture, keys, text, element)
        if text and (is_data or _is_worded(text) or not names):
            exact = is_data or self._is_part_of_another(text, picture) or None
            roles = (None, element.role) if element.role not in ("cell", "text") else (None,)
            # Two dots are what is left of a text that was cut, where three may belong to a command.
            words = re.sub(r"(?<!\.)\.\.$", "", text.lstrip(ORNAMENTS + " "))
            if not is_data and words not in ("", text):
                yield Target(text=words)
            yield from (Target(text=text, exact=exact, role=role) for role in roles)
            yield from (
                Target(text=text, column=each, exact=exact) for each in self._columns(picture, element)
            )
        if element.role in ("cell", "link", "text") and not is_data:
            yield from self._in_rows(picture, names, text, element)
        found = simplest_locator(picture.view(), self._viewer.instruments, element, changing=changing)
        if not isinstance(found, Undefined):
            exactly = is_data and (found.text or found.row)
            yield replace(Target(**found.given), exact=True if exactly else found.exact)
        if text and _is_worded(text):
            yield from (Target(text=text, exact=True, nth=each) for each in range(1, MOST_ROW_NAMES + 1))
        if element.role in INPUTS and changing:
            yield from self._candidates(picture, element, changing=False)

    def _in_rows(
        self, picture: Picture, names: Sequence[str], text: str | None, element: Element
    ) -> Iterator[Target]:
        for name in names:
            if text and _is_worded(text) and element.role != "cell":
                yield Target(text=text, row=name, exact=True)
            if element.role in INPUTS:
                yield Target(role=element.role, row=name, exact=True)
            yield from (Target(row=name, column=each, exact=True) for each in self._columns(picture, element))

    def _columns(self, picture: Picture, element: Element) -> list[str]:
        x, layouts = element.center.x, self._tables.get(picture.window.id, KnownTables()).newest()
        headers = (e.header for layout in layouts for e in layout.columns if e.left <= x < e.right)
        return list(dict.fromkeys(filter(None, headers)))

    def _row_names(self, picture: Picture, element: Element) -> list[str]:
        """The other texts of its row that name no second one; those of the rows of data first."""
        page, rect = picture.elements.page, element.content or element.rect
        if element.role in ("menuitem", "tab") or _is_worded(element.label or ""):
            return []
        self.remember_tables(picture)
        counts = Counter(folded(each.text) for each in page.labels if each.role not in INPUTS)
        others = [
            each for each in page.labels_in(row_around(page, rect)) if not each.rect.overlap(element.rect)
        ]
        single = (
            each for each in sorted(others, key=lambda each: each.rect.x) if counts[folded(each.text)] == 1
        )
        names = [name for each in single if each.role not in INPUTS and (name := page.read([each]))]
        names.sort(key=lambda name: (not self._rows.mentioned_in(name), not _is_worded(name)))
        return (
            names[:MOST_ROW_NAMES]
            if self._columns(picture, element) or any(map(self._rows.mentioned_in, names))
            else []
        )

    @staticmethod
    def _is_part_of_another(text: str, picture: Picture) -> bool:
        """While it is out of view, the longer label would stand in for it."""
        pattern = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.IGNORECASE)
        longer = (each for each in picture.elements.page.labels if len(bare(each.text)) > len(text) + 1)
        return any(pattern.search(each.text) for each in longer)

    def _pictured(
        self, picture: Picture, point: Point, element: Element | None, plain: Picture | None
    ) -> Named | None:
        small = element and max(element.rect[2:]) <= LARGEST_ICON
        drawing = _drawing_at(plain or picture, point)
        # The detector may take a group of icons for one control.
        small = small and element and not (drawing and element.rect.width > GROUP * element.rect.height)
        whole = element.rect if element and small else drawing or Rect(*point, 1, 1).grown(ICON)
        rim = round(RIM * min(whole[2:])) * bool(small and element and element.role == "button")
        rect = whole.grown(-rim).overlap(picture.frame.rect)
        thing = element if element and small else Element(whole)
        files = self._viewer.instruments.atlas.files
        for source in filter(None, (plain, picture)) if rect else ():
            if rect is None or source.frame.size != picture.frame.size:
                continue
            crop = source.frame.image[rect.slices][..., :3]
            if float(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY).std()) < DRAWN:
                continue
            name = f"icon-{len(files) + 1}"
            files[f"{name}.png"] = cv2.imencode(".png", crop)[1].tobytes()
            alone = Target(image=name, any_color=True)
            rows = [replace(alone, row=each, exact=True) for each in self._row_names(picture, thing)]
            # With one row in view, the icon alone would do here and be ambiguous next time.
            keyed = [each for each in rows if self.is_data(each.row or "")]
            for target in (*keyed, alone, *rows):
                if self.finds(target, source, thing):
                    return Named(target, element, None if target.row else self._beside(picture, thing))
        found = element and self.of(picture, element)
        return Named(found, element) if found else None

    def _beside(self, picture: Picture, icon: Element) -> Target | None:
        """Another theme has other icons, but it keeps them beside the same words."""
        other = self.of(picture, icon) if icon.role else None
        if other and other.kinds & set(SIDES) and not other.below and not other.above:
            return other
        measured = self._place(picture, icon.center).target
        return measured if measured.kinds else None

    def _place(self, picture: Picture, point: Point) -> Named:
        page = picture.elements.page
        near = sorted(page.labels, key=lambda each: _distance(each, point))
        for label in near[: 2 * MOST_ROW_NAMES]:
            text = page.read([label])
            fixed = (
                text and label.role not in INPUTS and not self.is_data(text) and not re.search(r"\d", text)
            )
            if text and fixed and _is_worded(text) and _distance(label, point) <= ANCHOR_REACH:
                spot = self._viewer.locate(Target(text=text), picture)
                if isinstance(spot, Spot):
                    return Named(
                        Target(text=text, offset=Point(point.x - spot.point.x, point.y - spot.point.y))
                    )
        return Named(
            Target(point), doubt=f"nothing names the place {point}, so it holds only in this window size"
        )


def _says_the_same(one: Picture, other: Picture, point: Point) -> bool:
    near = Rect(*point, 1, 1).grown(LARGEST_ICON)
    words = [
        {(each.text, each.rect.centre.y // 4) for each in e.elements.page.labels_in(near)}
        for e in (one, other)
    ]
    texts = [e.elements.page.label_at(Rect(*point, 1, 1).grown(3)) for e in (one, other)]
    alike = len({each and each.text for each in texts}) == 1 and 2 * len(words[0] & words[1]) >= len(
        words[0] | words[1]
    )
    return alike and one.frame.size == other.frame.size and one.layout.dialogs == other.layout.dialogs


def _drawing_at(picture: Picture, point: Point) -> Rect | None:
    """The box of the ink that is nearest to a point, with a margin. Borders and neighbours are left out."""
    area = Rect(*point, 1, 1).grown(2 * ICON).overlap(picture.frame.rect)
    if area is None:
        return None
    pixels = picture.frame.image[area.slices][..., :3]
    ink = np.abs(pixels - np.median(pixels, axis=(0, 1))).max(axis=2) >= BOLD_MARK
    stats = cv2.connectedComponentsWithStats(cv2.dilate(ink.view(np.uint8), np.ones((3, 3), np.uint8)))[2]
    boxes = (Rect(*each[:4]).moved(area.x, area.y) for each in stats[1:].tolist())
    whole = [each for each in boxes if area.grown(-1).encloses(each) and min(each[2:]) >= ICON // 2]
    near = [each for each in whole if each.grown(ICON // 2).contains(point)]
    return min(near, key=lambda each: math.dist(each.centre, point)).grown(2) if near else None


def _is_captioned(icon: Control, label: Label) -> bool:
    return 0 <= label.rect.x - icon.rect.right <= label.rect.height and level(icon.rect, label.rect)


def _distance(label: Label, point: Point) -> float:
    return math.dist(label.rect.centre, point)


def _is_worded(text: str) -> bool:
    return sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))
