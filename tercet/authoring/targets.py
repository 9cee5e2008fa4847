"""Names what a person pointed at: an element, the words or the icon at that point, or a place near words."""

import math
import re
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tercet.authoring.locators import ElementNamer, is_worded
from tercet.authoring.viewing import Picture
from tercet.authoring.wording import FEWEST_LETTERS
from tercet.core.actions import Target
from tercet.core.elements import INPUTS, TOGGLES, Element
from tercet.core.geometry import Point, Rect
from tercet.core.locator import SIDES
from tercet.grounding.naming import element_at
from tercet.grounding.routes import Spot
from tercet.perception.changes.states import is_field
from tercet.perception.controls import Control
from tercet.perception.labels import TEXT_AREA, Label, level
from tercet.perception.lines import BOLD_MARK
from tercet.sensors.measure import Undefined

LARGEST_ICON = 72  # pixels a side
ICON = 14  # pixels around a click that are cut out where no control was found
GROUP = 1.7  # the ratio of width to height from which a control without words holds several icons
RIM = 0.15  # of a button's side, where its border and its focus ring lie
DRAWN = 12.0  # the standard deviation of grey levels from which a patch is a picture
ANCHOR_REACH = 240  # pixels to the words that a bare place is measured from
MOST_ANCHORS = 6  # of the nearest texts, that are tried for that
MENU_BAR = 32  # pixels from the top of a window
LINE = 32  # pixels, the height of a control with one line
WIDE_GAP = 0.75  # of the text's height; a space is half as wide


@dataclass(frozen=True, slots=True)
class Named:
    target: Target
    element: Element | None = None
    fallback: Target | None = None  # for a template, which another theme may not match
    doubt: str = ""


class Namer(ElementNamer):
    def element(self, picture: Picture, point: Point) -> Element | None:
        found = element_at(picture.view(), self._viewer.instruments, point)
        if isinstance(found, Undefined):
            return None
        label = picture.elements.page.label_at(Rect(*point, 1, 1).grown(2))
        if found.role == "text" and label and found.text != label.text:  # it was cut into caption and value
            return picture.elements.at(point) or found
        return found

    def at(
        self, picture: Picture, point: Point, plain: Picture | None = None, *, changing: bool = False
    ) -> Named:
        """`plain` is from before the pointer came. A run sees that, and hover can disguise a control."""
        if plain is not None and _says_the_same(plain, picture, point) and self.element(plain, point):
            picture, plain = plain, None
        element = self.element(picture, point)
        if named := self._menu_title(picture, point) or self._caption(picture, point):
            return named
        if element and (
            named := self._unclear(picture, element, point) or self._item(picture, element, point)
        ):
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
        if len(parts) < 2:
            return None
        part = min(parts, key=lambda each: _distance(each, point))
        element = Element(part.rect, part.text, "menuitem")
        target = self.of(picture, element)
        return Named(target, element) if target else None

    def _caption(self, picture: Picture, point: Point) -> Named | None:
        """In a view of icons, the name under one stands for it, if that name is data."""
        page = picture.elements.page
        column = Rect(point.x - page.unit, point.y - page.unit, 2 * page.unit, LARGEST_ICON)
        label = min((e for e in page.labels if e.rect.overlap(column)), key=lambda e: e.rect.y, default=None)
        if label is None or label.rect.y < point.y + page.unit or not self.is_data(label.text):
            return None
        around = Rect(*point, 1, 1).grown(page.unit).overlap(page.rect) or page.rect
        in_a_row = any(each.rect.contains(point) and each.marked for each in picture.elements.tables)
        field = page.control_at(point, INPUTS)
        labelled = (
            field is not None and is_field(field) and picture.elements.fields.label_of(field) is not None
        )
        if in_a_row or labelled or not np.ptp(picture.frame.image[around.slices][..., 1]):
            return None
        element = picture.elements.of_text(label.rect, label.text)
        target = self.of(picture, element)
        return Named(target, element) if target else None

    def _item(self, picture: Picture, element: Element, point: Point) -> Named | None:
        """A value of the rows, inside what the detector took for one large control."""
        label = picture.elements.page.label_at(Rect(*point, 1, 1).grown(3))
        if label is None or element.rect.height <= 2 * LINE or not self.is_data(label.text):
            return None
        words = picture.elements.of_text(label.rect, label.text)
        target = self.of(picture, words) if element.role in ("button", "textbox") else None
        return Named(target, words) if target else None

    def _unclear(self, picture: Picture, element: Element, point: Point) -> Named | None:
        """Words with a doubt about one letter, or about their dots, are still better than a picture."""
        if element.text is not None or element.role not in ("button", "link", "menuitem", "tab", "text"):
            return None
        labels = picture.elements.page.labels_in(element.rect)
        on_its_line = (each for each in labels if abs(each.rect.centre.y - point.y) <= each.rect.height)
        label = min(on_its_line, key=lambda each: each.rect.x, default=None)
        words = label.text if label and sum(map(str.isalpha, label.text)) >= FEWEST_LETTERS else ""
        texts = dict.fromkeys(filter(None, (words, re.split(r"\.\.|…", words)[0].strip())))
        targets = (Target(text=each) for each in texts)
        return next((Named(each, element) for each in targets if self.finds(each, picture, element)), None)

    def not_a_field(
        self, picture: Picture, field: Element, point: Point, plain: Picture | None, *, stayed: bool
    ) -> Named | None:
        """For what seemed to be a field and acted as a button: its words, or else its picture."""
        page = picture.elements.page
        control = page.control_at(field.center, INPUTS)
        label = picture.elements.fields.label_of(control) if control else None
        if stayed and label and label.rect.x <= field.center.x and not self.is_data(label.text):
            return None
        own = page.labels_in(field.rect)
        words = page.label_at(Rect(*point, 1, 1).grown(page.unit)) or (own[0] if len(own) == 1 else None)
        element = picture.elements.of_text(words.rect, page.read([words])) if words else None
        if element and is_worded(element.text or "") and field.rect.contains(element.center):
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
        for label in near[:MOST_ANCHORS]:
            text = page.read([label])
            fixed = (
                text and label.role not in INPUTS and not self.is_data(text) and not re.search(r"\d", text)
            )
            if text and fixed and is_worded(text) and _distance(label, point) <= ANCHOR_REACH:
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
