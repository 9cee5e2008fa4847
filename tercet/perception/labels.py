"""The text and the controls of one picture, joined: each label knows the control that it is written on."""

import re
import statistics
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import groupby, pairwise

from tercet.core.elements import INPUTS, TOGGLES
from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.perception.borders import fitted
from tercet.perception.controls import Control
from tercet.perception.marks import SQUARE
from tercet.perception.page import Page, TextBox, Word
from tercet.perception.ruling import Ruling

USUAL_HEIGHT = 12  # pixels, of a line of text on a screen that has none
LOWEST_HEIGHT = 9  # pixels; words without tall letters make a line seem lower than it is
TEXT_AREA = 100  # pixels; a taller text box is for many lines
# A link may be a part of a sentence, and a row or an icon has no text of its own.
BEARERS = ("button", "textbox", "combobox", "menuitem", "tab", "header", *TOGGLES)


@dataclass(frozen=True, slots=True, eq=False)
class Label:
    """Words on one line that belong together."""

    words: tuple[Word, ...]
    rect: Rect
    box: TextBox
    control: Control | None

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def role(self) -> str | None:
        return self.control.role if self.control else None

    def cut(self, apart: Callable[[Rect, Rect], bool]) -> list["Label"]:
        """Its parts, where `apart` says so of the boxes of two words."""
        parts = [[self.words[0]]]
        for before, word in pairwise(self.words):
            if apart(before.rect, word.rect):
                parts.append([])
            parts[-1].append(word)
        return [self] if len(parts) == 1 else [self.with_words(part) for part in parts]

    def with_words(self, words: Sequence[Word]) -> "Label":
        return Label(tuple(words), around(word.rect for word in words), self.box, self.control)


class LabelledPage:
    """Each part is worked out when it is first asked for."""

    def __init__(self, image: Image, page: Page, controls: Callable[[Image], tuple[Control, ...]]) -> None:
        self.image, self.page, self.rect, self._controls = image, page, page.area, controls

    @cached_property
    def controls(self) -> list[Control]:
        """The smallest first."""
        found = filter(None, map(self._by_its_words, self._controls(self.image)))
        drawn = {each.rect: each for one in found if (each := fitted(one, self.ruling, self.rect))}
        controls = sorted(drawn.values(), key=lambda control: control.rect.area)
        return [each for at, each in enumerate(controls) if not _is_frame_of_toggle(each, controls[:at])]

    @cached_property
    def ruling(self) -> Ruling:
        return Ruling(self.image)

    @cached_property
    def labels(self) -> list[Label]:
        boxes = (self.page.reread(box) if box.transcript.foreign else box for box in self.page.boxes())
        return [label for box in boxes for label in self._labels_of(box)]

    @cached_property
    def unit(self) -> int:
        """The usual height of a line of text, by which all distances are judged."""
        heights = [label.rect.height for label in self.labels if len(label.text) > 1]
        return max(LOWEST_HEIGHT, round(statistics.median(heights or [USUAL_HEIGHT])))

    def control_at(self, point: Point, roles: Collection[str]) -> Control | None:
        return next(
            (each for each in self.controls if each.role in roles and each.rect.contains(point)), None
        )

    def label_at(self, rect: Rect) -> Label | None:
        shared = ((both.area, at) for at, each in enumerate(self.labels) if (both := each.rect.overlap(rect)))
        _, at = max(shared, default=(0, None))
        return None if at is None else self.labels[at]

    def labels_in(self, rect: Rect) -> list[Label]:
        return [label for label in self.labels if rect.contains(label.rect.centre)]

    def read(self, labels: Iterable[Label]) -> str | None:
        """Their text, with the second reader's help; None if any of it stays in doubt."""
        rows = []
        for row in in_rows(labels):
            texts = []
            for label in row:
                box = self.page.reread(label.box) if label.box.transcript.hesitant else label.box
                lines = list(box.lines(label.rect.grown(1)))
                if not lines or any(line.doubtful for line in lines):
                    return None
                texts += [line.text for line in lines]
            rows.append(" ".join(texts))
        return "\n".join(rows)

    @cached_property
    def _panels(self) -> list[Control]:
        """Text areas with other inputs on them. Each is a panel, or lies behind a dialog."""
        tall = [each for each in self.controls if each.role == "textbox" and each.rect.height > TEXT_AREA]
        inputs = [each.rect for each in self.controls if each.role in INPUTS and each not in tall]
        return [each for each in tall if any(each.rect.contains(rect.centre) for rect in inputs)]

    @cached_property
    def _bearers(self) -> list[tuple[int, int, Control]]:
        """Each with its top and bottom, which rule most of them out at little cost."""
        bearers = (each for each in self.controls if each.role in BEARERS and each not in self._panels)
        return [(each.rect.y, each.rect.bottom, each) for each in bearers]

    def _by_its_words(self, control: Control) -> Control | None:
        """A word is no check box, and a switch that holds a number is a narrow text box. One may say ON."""
        if control.role not in TOGGLES:
            return control
        boxes = (box for box in self.page.plain_boxes() if box.ink.overlap(control.rect))
        lines = (line for box in boxes for line in box.lines(self.rect) if not line.doubtful)
        words = [word for line in lines for word in line.words]
        if control.rect.width <= SQUARE * control.rect.height:
            there = (word for word in words if word.rect.contains(control.rect.centre))
            return None if any(re.search(r"\w\w|[1-9]", word.text) for word in there) else control
        if any(
            control.rect.contains(word.rect.centre) and re.search(r"\d\d|[2-9]", word.text) for word in words
        ):
            return replace(control, role="textbox", checked=None, empty=False)
        return control

    def _labels_of(self, box: TextBox) -> Iterator[Label]:
        ink = box.ink
        beside = (each for top, bottom, each in self._bearers if ink.y < bottom and top < ink.y + ink.height)
        near = [each for each in beside if each.rect.overlap(ink) and not _is_crossed(each, ink)]

        def bearer(word: Word) -> Control | None:
            return next((each for each in near if each.rect.contains(word.rect.centre)), None)

        for line in box.lines(self.rect):
            for control, group in groupby(line.words, bearer):
                if control is None or control.role not in TOGGLES:  # a radio button may be read as an O
                    words = tuple(group)
                    yield Label(words, around(word.rect for word in words), box, control)


def _is_frame_of_toggle(control: Control, smaller: Iterable[Control]) -> bool:
    """A check box may be found twice, with its padding and without."""
    return control.role in TOGGLES and any(
        each.role == control.role and control.rect.encloses(each.rect) for each in smaller
    )


def _is_crossed(control: Control, line: Rect) -> bool:
    """No line of a text area runs over its side."""
    return control.rect.height > TEXT_AREA and shared_width(control.rect, line) < line.width - line.height


def around(rects: Iterable[Rect]) -> Rect:
    return reduce(Rect.union, rects)


def in_rows(labels: Iterable[Label]) -> list[list[Label]]:
    """Line by line, each from left to right."""
    rows: list[list[Label]] = []
    for label in sorted(labels, key=lambda label: (label.rect.centre.y, label.rect.x)):
        if not rows or not level(rows[-1][0].rect, label.rect):
            rows.append([])
        rows[-1].append(label)
    return [sorted(row, key=lambda label: label.rect.x) for row in rows]


def level(one: Rect, other: Rect) -> bool:
    """Whether the middle of either lies within the height of the other."""
    return 2 * abs(one.centre.y - other.centre.y) <= max(one.height, other.height)


def shared_width(one: Rect, other: Rect) -> int:
    """How far two rectangles overlap from left to right; less than 0 is the gap between them."""
    return min(one.right, other.right) - max(one.x, other.x)


def shared_height(one: Rect, other: Rect) -> int:
    return min(one.bottom, other.bottom) - max(one.y, other.y)
