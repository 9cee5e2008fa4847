"""Pairs the texts of two pictures: those that stayed, were shifted together, changed in place or moved."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tercet.core.geometry import Point, Rect
from tercet.perception.controls import Control
from tercet.perception.labels import Label, around, level, shared_width
from tercet.perception.transcript import folded

SLACK = 3  # pixels by which the box of one word varies, and by which a press moves a button's label
FEWEST_SHIFTED = 3  # different texts that have gone the same way; fewer may have done so by chance
MOST_SHIFTS = 4
MOST_TWINS = 12  # of one text; one that is more common says nothing about a shift
FEW = 8  # texts that came and went; among more, two in one place seldom have anything to do with each other


class Shift(NamedTuple):
    by: Point
    labels: list[Label]  # as they are now

    @property
    def rect(self) -> Rect:
        return around(each.rect for each in self.labels)

    @property
    def pane(self) -> Rect:
        return self.rect.union(self.rect.moved(-self.by.x, -self.by.y))


class Pairs:
    """Each step takes what it explains out of `gone` and `come`."""

    def __init__(self, before: Sequence[Label], after: Sequence[Label]) -> None:
        self._before, self._after = before, after
        self.gone, self.come = list(before), list(after)

    def take_stayed(self) -> list[Label]:
        return self._drop(Point(0, 0))

    def keep(self, wanted: Callable[[Label], bool]) -> None:
        self.gone, self.come = list(filter(wanted, self.gone)), list(filter(wanted, self.come))

    def drop_on(self, *controls: Control) -> None:
        self.keep(lambda label: not any(label.control is each for each in controls))

    def take_shifts(self) -> list[Shift]:
        shifts: list[Shift] = []
        while len(shifts) < MOST_SHIFTS and (by := self._commonest_shift()):
            left = self.gone, self.come
            shift = Shift(by, self._drop(by))
            # The rows that come into a pane share words with those that leave it.
            if not shift.labels or any(each.pane.overlap(shift.rect) for each in shifts):
                self.gone, self.come = left
                break
            shifts.append(shift)
        return shifts

    def take_changed(self) -> list[tuple[Label, Label]]:
        few, pairs = max(len(self.gone), len(self.come)) <= FEW, []
        for new in list(self.come):
            here = [old for old in self.gone if _in_one_place(old.rect, new.rect)]
            old = max(here, key=lambda old: shared_width(old.rect, new.rect), default=None)
            if old is not None and (few or _are_akin(old, new)):
                pairs.append((old, new))
                self.gone.remove(old)
                self.come.remove(new)
        return pairs

    def take_moved(self, wanted: Callable[[Label], bool]) -> list[tuple[Label, Label]]:
        gone, come = _by_text(self.gone), _by_text(list(filter(wanted, self.come)))
        pairs = [(gone[text][0], new[0]) for text, new in come.items() if len(new) == len(gone[text]) == 1]
        pairs = [(old, new) for old, new in pairs if abs(old.rect.width - new.rect.width) <= SLACK]
        for old, new in pairs:
            self.gone.remove(old)
            self.come.remove(new)
        return pairs

    def _commonest_shift(self) -> Point | None:
        gone, votes = _by_text(self.gone), defaultdict(set)
        weights: Counter[Point] = Counter()
        for text, twins in _by_text(self.come).items():
            for old in gone[text] if max(len(twins), len(gone[text])) <= MOST_TWINS else ():
                for new in twins:
                    dx, dy = (b - a for a, b in zip(old.rect.centre, new.rect.centre, strict=True))
                    if (abs(dx) <= SLACK) != (abs(dy) <= SLACK):
                        by = Point(0, dy) if abs(dx) <= SLACK else Point(dx, 0)
                        votes[by].add(text)
                        weights[by] += MOST_TWINS // max(len(twins), len(gone[text]))
        return next((by for by, _ in weights.most_common() if len(votes[by]) >= FEWEST_SHIFTED), None)

    def _drop(self, by: Point) -> list[Label]:
        """Word by word, since a line is not always cut into the same labels."""
        was, now = _word_finder(self._before, by), _word_finder(self._after, Point(-by.x, -by.y))
        dropped = list(filter(was, self.come))
        self.gone = [each for each in self.gone if not now(each)]
        found = set(dropped)
        self.come = [each for each in self.come if each not in found]
        return dropped


def _word_finder(labels: Sequence[Label], by: Point) -> Callable[[Label], bool]:
    """Tells whether all the words of a label are among these, once they are shifted."""
    places = defaultdict(list)
    for word in (word for label in labels for word in label.words):
        places[word.text].append(word.rect.moved(*by).centre)

    def is_there(text: str, rect: Rect) -> bool:
        here = rect.centre
        return any(abs(y - here.y) <= SLACK and abs(x - here.x) <= SLACK + 1 for x, y in places.get(text, ()))

    return lambda label: all(is_there(word.text, word.rect) for word in label.words)


def _by_text(labels: Sequence[Label]) -> defaultdict[str, list[Label]]:
    found = defaultdict(list)
    for label in labels:
        found[label.text].append(label)
    return found


def _in_one_place(old: Rect, new: Rect) -> bool:
    return level(old, new) and shared_width(old, new) > 0


def _are_akin(old: Label, new: Label) -> bool:
    """Two numbers, or two texts that begin with the same word, in line with each other."""
    one, other = old.rect, new.rect
    aligned = min(abs(one.x - other.x), abs(one.right - other.right), abs(one.centre.x - other.centre.x))
    numbers = not any(map(str.isalpha, old.text + new.text))
    alike = numbers or folded(old.words[0].text) == folded(new.words[0].text)
    return alike and max(aligned, abs(one.y - other.y)) <= SLACK
