"""Which input a label belongs to. Each way of placing a label has a cost, and the cheapest wins.

Distances are in lines of text, so they hold at any scale.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tercet.core.elements import INPUTS, TOGGLES
from tercet.core.geometry import Rect
from tercet.perception.controls import Control
from tercet.perception.labels import Label, LabelledPage, shared_height, shared_width

BESIDE = 0.5  # the cost of a label right beside or above its input
INSIDE = 1.2  # of a placeholder, so that a label outside it comes first
AFTER = 2.0  # of words after a text box, which are mostly its unit
PER_GAP_LEFT, PER_GAP_ABOVE, PER_GAP_RIGHT = 0.04, 0.5, 0.2  # a column of labels may stand far to the left
PER_INDENT = 0.25  # by which a label above does not begin where its input does
COLON = 0.4  # less, for words that end as labels do
DIVIDED = 1.0  # more, if the border of a pane lies between them
UNLIKELY = 1.2  # more, for words on a button, or for the label of a check box as that of anything else
OWN = 0.9  # a check box with so cheap a label after it has no other
TIE = 0.35  # labels whose costs differ by less name their input equally well
OUTBID = 1.5  # a label that costs so much more than the input's best is not its label
DEAREST = 3.5

FARTHEST_ABOVE, FARTHEST_AFTER = 2.5, 3.0  # lines
TIGHT = 0.9  # lines between a label and the hint or the second line below it
LEADING, MOST_LINES = 0.7, 3  # between the lines of a wrapped label, and their number
TALL = 3.6  # lines; a taller text box has its label beside its first line
MARKS = ":*： "  # that close a label


class Pairing(NamedTuple):
    cost: float
    label: Label
    control: Control
    best: bool = True  # no other label names the control better


class Fields:
    def __init__(self, page: LabelledPage) -> None:
        self._page, self._unit = page, page.unit
        self._inputs = [control for control in page.controls if control.role in INPUTS]
        self._whole = _unwrapped(
            [each for each in page.labels if any(map(str.isalnum, each.text))], self._unit
        )
        self._words = [*dict.fromkeys(self._whole.values())]
        self._outside = [label for label in self._words if self._may_name(label)]
        found = [each for control in self._inputs for each in self._pairings(control)]
        owned = {each.label for each in found if _is_own(each)}
        weighed = (
            each._replace(cost=each.cost + UNLIKELY * (each.label in owned and not _is_own(each)))
            for each in found
        )
        self._all = sorted((each for each in weighed if each.cost <= DEAREST), key=lambda each: each.cost)

    def whole(self, label: Label) -> Label:
        """With its other lines, if it is wrapped."""
        return self._whole.get(label, label)

    def of_label(self, label: Label) -> list[Pairing]:
        """The inputs that it may name, the likeliest first."""
        found, label = [], self.whole(label)
        for each in (each for each in self._all if each.label is label):
            least = min(other.cost for other in self._all if other.control is each.control)
            if each.cost <= least + OUTBID:
                found.append(each._replace(best=each.cost <= least + TIE and self._is_no_value(each)))
        return found

    def label_of(self, control: Control) -> Label | None:
        """Words inside it count only if they are surely not its value."""
        labels = [each.label for each in self._all if each.control is control and self._is_no_value(each)]
        return next((label for label in labels if control in self._named_by(label)), None)

    def _named_by(self, label: Label) -> list[Control]:
        """Its likeliest input. The label of a radio button may also name a text box that follows it."""
        controls = [each.control for each in self.of_label(label)]
        following = (
            each
            for each in controls[1:]
            if each.role not in TOGGLES and shared_height(each.rect, label.rect) > 0
        )
        shared = controls and controls[0].role in TOGGLES and controls[0].rect.x < label.rect.x
        return [*controls[:1], *islice(following, 1 if shared else 0)]

    def names(self) -> list[str]:
        """The label of each input, in reading order."""
        labels = set(map(self.label_of, self._inputs))
        return [*dict.fromkeys(bare(label.text) for label in self._words if label in labels)]

    def _is_no_value(self, pairing: Pairing) -> bool:
        _, label, control, _ = pairing
        return label.control is not control or bool(control.empty) or self._floats(label)

    def _may_name(self, label: Label) -> bool:
        """It is no field's value."""
        return self._is_ringed(label) or label.role not in INPUTS

    def _is_ringed(self, label: Label) -> bool:
        """The focus ring around a check box and its label looks like a text box."""
        ring = label.control.rect.grown(3) if label.control else None
        return any(ring and each.role in TOGGLES and ring.encloses(each.rect) for each in self._inputs)

    def _pairings(self, control: Control) -> list[Pairing]:
        found = [
            Pairing(cost + UNLIKELY * self._is_on_another(label, control), label, control)
            for way in (self._after, self._before, self._above, self._inside)
            for cost, label in way(control)
            if label.role != "header" or control.role not in TOGGLES  # one that selects all rows
        ]
        return [each for each in found if _is_own(each)] or found

    def _is_on_another(self, label: Label, control: Control) -> bool:
        other = label.control
        return other is not None and other is not control and not other.rect.grown(3).encloses(control.rect)

    def _after(self, control: Control) -> Iterator[tuple[float, Label]]:
        rect = control.rect
        later = [
            label
            for label in self._outside
            if -2 <= label.rect.x - rect.right <= FARTHEST_AFTER * self._unit
            and self._on_its_line(label, rect)
        ]
        for label in sorted(later, key=lambda label: label.rect.y):
            if self._is_clear(label, rect.right, label.rect.x):
                gap = PER_GAP_RIGHT * (label.rect.x - rect.right) / self._unit
                yield gap + (0 if control.role in TOGGLES else AFTER) + self._offset(label, rect) / 2, label

    def _before(self, control: Control) -> Iterator[tuple[float, Label]]:
        rect, unit = control.rect, self._unit
        for label in self._outside:
            left = label.rect.right
            if left <= rect.x + 2 and self._on_its_line(label, rect) and self._is_clear(label, left, rect.x):
                between = Rect(left, rect.centre.y - 4 * unit, rect.x - left - 4, 8 * unit)
                cost = BESIDE + PER_GAP_LEFT * (rect.x - left) / unit + self._offset(label, rect)
                cost += DIVIDED * bool(self._page.ruling.vertical(between)) + BESIDE * (
                    control.role in TOGGLES
                )
                yield cost - _colon(label), label

    def _above(self, control: Control) -> Iterator[tuple[float, Label]]:
        rect, unit = control.rect, self._unit
        over = [
            label
            for label in self._words
            if label.rect.centre.y <= rect.y + 2 and shared_width(label.rect, rect) > 0
        ]
        over.sort(key=lambda label: -label.rect.bottom)
        for label in over:
            gap = max(0, rect.y - label.rect.bottom) / unit
            between = Rect(label.rect.x, label.rect.bottom, label.rect.width, rect.y - label.rect.bottom)
            inputs = [each for each in self._inputs if each is not control and each.rect.overlap(between)]
            hints = [
                each for each in over if each.rect.y >= label.rect.bottom - 2 and each.rect.overlap(between)
            ]
            if len(hints) == 1 and hints[0].rect.y - label.rect.bottom <= TIGHT * unit:
                gap = max(0, rect.y - hints.pop().rect.bottom) / unit - TIE
            if gap > FARTHEST_ABOVE or hints or inputs or label.role == "header":
                continue
            if label.role not in INPUTS or label.control is control:
                indent = min(abs(label.rect.x - rect.x), abs(label.rect.centre.x - rect.centre.x)) / unit
                cost = BESIDE + PER_GAP_ABOVE * gap + PER_INDENT * indent + BESIDE * (control.role in TOGGLES)
                yield cost - _colon(label), label

    def _inside(self, control: Control) -> Iterator[tuple[float, Label]]:
        """A placeholder, or a label that has floated up above the text."""
        own = [label for label in self._words if label.control is control]
        if own and self._floats(own[0]):
            yield BESIDE, own[0]
        elif own and (control.empty is not False or control.role == "combobox"):
            yield INSIDE, own[0]

    def _floats(self, label: Label) -> bool:
        """It stands in the upper half of an input for one line, and is smaller than the text below it."""
        control = label.control
        if control is None or control.rect.height > 1.5 * TALL * self._unit:
            return False
        below = [each for each in self._words if each.control is control and each.rect.y >= label.rect.bottom]
        small = all(label.rect.height <= each.rect.height for each in below) and (
            bool(below) or control.empty
        )
        return label.rect.bottom <= control.rect.centre.y + 1 and bool(small)

    def _on_its_line(self, label: Label, rect: Rect) -> bool:
        return shared_height(label.rect, rect) > -2 and self._offset(label, rect) <= 1.2

    def _offset(self, label: Label, rect: Rect) -> float:
        """How far the label's middle is from the input's, or from the first line of a tall one."""
        middle = label.words[0].rect.centre.y
        off = min(abs(each - rect.centre.y) for each in (middle, label.rect.centre.y)) / self._unit
        if rect.height > TALL * self._unit:
            off = min(off, max(0, rect.y - middle, middle - rect.y - 2 * self._unit) / self._unit)
        return off

    def _is_clear(self, label: Label, left: int, right: int) -> bool:
        """Whether no other words and no input stand on the label's line between two places."""
        between = Rect(left + 2, label.rect.centre.y - 1, right - left - 4, 3)
        others = [each.rect for each in self._words if len(each.text) > 1 and each is not label]
        # A sign for help right after a label looks much like a radio button.
        others += [
            each.rect for each in self._inputs if each.role not in TOGGLES or each.rect.x > left + self._unit
        ]
        return not any(each.overlap(between) and left <= each.centre.x <= right for each in others)


def _unwrapped(labels: list[Label], unit: int) -> dict[Label, Label]:
    """For each label, the whole of it. A line that begins with a small letter goes on from the one above."""
    groups: list[list[Label]] = []
    for label in labels:
        goes_on = label.control is None and (label.text[0].islower() or label.text[0] == "(")
        above = (group for group in reversed(groups) if goes_on and _wraps(group, label.rect, unit))
        group = next(above, None)
        if group is None:
            groups.append([label])
        else:
            group.append(label)
    wholes = (
        (
            group,
            group[0].with_words([word for each in group for word in each.words]) if group[1:] else group[0],
        )
        for group in groups
    )
    return {label: whole for group, whole in wholes for label in group}


def _wraps(lines: list[Label], rect: Rect, unit: int) -> bool:
    last = lines[-1]
    flush = min(abs(last.rect.x - rect.x), abs(last.rect.right - rect.right)) <= 3
    begun = len(lines) < MOST_LINES and not lines[0].text[0].islower() and last.text[-1] not in MARKS + "."
    return flush and begun and last.control is None and 0 <= rect.y - last.rect.bottom <= LEADING * unit


def bare(label: str) -> str:
    """Without the marks that say only that it is a label, or that the field is required."""
    return label.strip(MARKS) or label


def _colon(label: Label) -> float:
    return COLON * (label.text[-1] in MARKS)


def _is_own(pairing: Pairing) -> bool:
    label, control = pairing.label.rect, pairing.control
    return (
        control.role in TOGGLES
        and label.x > control.rect.x
        and pairing.cost <= OWN
        and label.y < control.rect.bottom
    )
