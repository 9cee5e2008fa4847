"""Finds a phrase on a page: by whole words, whatever the case and the spacing."""

import difflib
import functools
import re
from collections.abc import Iterator
from itertools import accumulate, product
from typing import NamedTuple

from tercet.core.geometry import Rect
from tercet.perception.alphabet import CHARACTERS, skeleton, split
from tercet.perception.page import Page, TextBox
from tercet.perception.reading import DAMAGED, FOREIGN, ICON, THRESHOLD
from tercet.perception.transcript import FIRST_IDEOGRAPH, Char, plain

POSSIBLE = 0.01  # probability from which a place may hold the phrase, so that its absence is not known
UNREAD = 0.5  # the probability given to a phrase whose other letters lie in damage or in an unknown script
# The network has seen a plain letter far more often than any one accent on it, and leans to the plain one by
# more than these odds. In a search for the accent, that leaning is no evidence.
ACCENT_ODDS = 10
NEAR = 0.75  # similarity of a near miss; one letter in four may be off
MOST_NEAR = 5
MOST_SUSPECTS = 3  # near misses that PP-OCR reads too, at about 10 ms each
WIDEST_SPACE = 2  # times the text's height, between two words of a phrase
WIDEST_BOX = 4  # the same between letters that each have a box of their own
NARROWEST = 0.3  # of the text's height; the mean advance of the narrowest letters


class Hit(NamedTuple):
    rect: Rect
    chance: float  # 1 if no letter is in doubt; for a near miss, its similarity
    whole: bool  # it is a whole label, and not a part of a longer one
    boxes: tuple[TextBox, ...] = ()
    text: str = ""  # as it was read
    certain: bool = False  # the second reader could not change it


class Found(NamedTuple):
    sure: list[Hit]
    unsure: list[Hit]  # places that may hold the phrase
    near: list[Hit]  # near misses, if there is neither


class _Path(NamedTuple):
    """A partial match, which has consumed `done` of the phrase and stands before character `at`."""

    boxes: tuple[TextBox, ...]
    at: int
    done: int
    chance: float
    hidden: int = 0  # letters of the phrase that were taken to lie in damage


class Phrase:
    def __init__(self, text: str, *, cased: bool = False) -> None:
        """If it is `cased`, only the same letter case counts."""
        self.text, self._plain = text, plain(text)
        self._breaks = set(accumulate(len(plain(word)) for word in text.split()))
        self._breaks |= {at for at, char in enumerate(self._plain) if char >= FIRST_IDEOGRAPH}
        self._known = [char in CHARACTERS for char in self._plain]
        self._wanted = [
            {skeleton(char), *(() if cased else (skeleton(char.lower())[0], skeleton(char.upper())[0]))}
            for char in self._plain
        ]
        self._unaccented = [{split(shape)[0] for shape in shapes} - shapes for shapes in self._wanted]
        # What a line must have for the first word to be in it.
        self._head = [self._wanted[at] for at in range(min(self._breaks - {0})) if self._known[at]]
        if self._plain[0] >= FIRST_IDEOGRAPH:
            self._head.append(self._wanted[0] | {FOREIGN})

    def __len__(self) -> int:
        return len(self._plain)

    def find(self, page: Page, within: Rect, every: bool) -> Found:
        """Without `every`, one place that holds the phrase is enough."""
        hits = self._hits(boxes := page.plain_boxes(), within)
        if not every and (sure := [hit for hit in hits if hit.certain]):
            return Found(sure, [], [])
        if (with_textures := page.boxes()) != boxes:
            hits = self._hits(boxes := with_textures, within)
        if again := {box for hit in hits if not hit.certain for box in hit.boxes}:
            hits = self._hits([page.reread(box) if box in again else box for box in boxes], within)
        if hits:
            return Found(
                [hit for hit in hits if hit.chance == 1], [hit for hit in hits if hit.chance < 1], []
            )
        near = self._near(boxes, within)
        # The network is now and then sure of a wrong reading, so absence needs the second reader's word too.
        suspects = (hit for hit in near[:MOST_SUSPECTS] if hit.text.isascii())
        disputed = [
            hit
            for hit in suspects
            if _differ_in_strokes(hit.text, self._plain)
            or self._hits([page.second_opinion(hit.rect)], within)
        ]
        return Found([], disputed, [hit for hit in near if hit.whole][:MOST_NEAR])

    def chance_of_being(self, boxes: list[TextBox]) -> float:
        """The probability that these lines hold the phrase and nothing else."""
        first, last = (boxes[at].transcript.chars for at in (0, -1))
        starts = range(next((at for at, char in enumerate(first) if char.text), len(first) - 1) + 1)
        paths = (self._best(boxes[0], start, boxes) for start in starts)
        whole = (
            path.chance
            for path in paths
            if path and list(path.boxes) == boxes and not any(char.text for char in last[path.at :])
        )
        return max(whole, default=0.0)

    def _near(self, boxes: list[TextBox], within: Rect) -> list[Hit]:
        """The words that hold something like the phrase, the most similar first."""
        wanted, hits = skeleton(self._plain).lower(), dict[Rect, Hit]()
        for box in boxes:
            for start, stop, likeness in _similar(box.transcript.likeliest, wanted):
                first, last = box.transcript.words_around(start, stop)
                whole = min(box.transcript.boundary(start, -1), box.transcript.boundary(stop, 1)) >= THRESHOLD
                text, rect = (
                    "".join(char.text for char in box.transcript.chars[first:last]),
                    box.part(first, last),
                )
                hit = Hit(
                    rect,
                    likeness * (1 if whole else NEAR + (1 - NEAR) * (stop - start) / (last - first)),
                    whole,
                    (box,),
                    text,
                )
                if _inside(rect, within) and hit.chance > hits.get(rect, hit._replace(chance=0)).chance:
                    hits[rect] = hit
        ranked = sorted(hits.values(), key=lambda hit: -hit.chance)[: 4 * MOST_NEAR]
        return [
            hit for at, hit in enumerate(ranked) if not any(hit.rect.overlap(one.rect) for one in ranked[:at])
        ]

    def _hits(self, boxes: list[TextBox], within: Rect) -> list[Hit]:
        boxes, hits = [box for box in boxes if box.ink.overlap(within)], []
        for box in boxes:
            line, taken = box.transcript, 0
            if line.garbled and box.ink.width >= NARROWEST * len(self) * box.ink.height:
                hits.append(Hit(box.ink, POSSIBLE, False, (box,), line.reading.text))
            if not self._may_begin_in(line.shapes):
                continue
            for start, char in enumerate(line.chars):
                if start >= taken and (
                    char.damaged or not self._known[0] or self._wanted[0] & char.shapes.keys()
                ):
                    path = self._best(box, start, boxes)
                    if path and _inside((hit := _hit(path, start)).rect, within):
                        hits.append(hit)
                        taken = (path.at if len(path.boxes) == 1 else len(line.chars)) * (hit.chance == 1)
        return _each_once(hits) or list(self._spelled_out(boxes))

    def _may_begin_in(self, shapes: frozenset[str]) -> bool:
        if DAMAGED in shapes:  # it may hide the first half of the phrase, and no more
            return not all(self._known) or not all(map(shapes.isdisjoint, self._wanted[: len(self) // 2 + 1]))
        return not any(map(shapes.isdisjoint, self._head))

    def _best(self, box: TextBox, start: int, boxes: list[TextBox]) -> _Path | None:
        """The likeliest way to read the phrase from this character on."""
        paths, best, seen = [_Path((box,), start, 0, _sure(box.transcript.boundary(start, -1)))], None, set()
        while paths:
            path = paths.pop()
            if path.chance < (best.chance if best else POSSIBLE) or path in seen:
                continue
            seen.add(path)
            line = path.boxes[-1].transcript
            if path.done == len(self):
                ended = path._replace(chance=path.chance * _sure(line.boundary(path.at, 1)))
                best = ended if ended.chance >= (best.chance if best else POSSIBLE) else best
            elif path.at < len(line.chars):
                paths += self._steps(path)
            between_words = path.done in self._breaks and path.hidden < path.done < len(self)
            if between_words and path.at and not any(char.text for char in line.chars[path.at :]):
                sequels = _sequels(path.boxes[-1], boxes)
                paths += [path._replace(boxes=(*path.boxes, each), at=0) for each in sequels]
        return best

    def _steps(self, path: _Path) -> Iterator[_Path]:
        line, done = path.boxes[-1].transcript, path.done
        char, chance = line.chars[path.at], path.chance
        digits = done and path.at and self._plain[done - 1 : done + 1].isdigit()
        if digits:  # two numbers side by side are not one number, nor is one number two
            chance *= _sure(char.spaced if done in self._breaks else 1 - char.spaced)
        elif done and done not in self._breaks and char.spaced > 0.5 and path.at in line.label_starts:
            return
        step = path._replace(at=path.at + 1)
        if done and char.absent:
            yield step._replace(chance=path.chance * _sure(char.absent))
        for count, hidden in self._unread(char, path):
            yield step._replace(done=done + count, chance=chance * UNREAD, hidden=hidden)
        match = sum(char.shapes.get(shape, 0.0) for shape in self._wanted[done])
        unaccented = sum(char.shapes.get(shape, 0.0) for shape in self._unaccented[done])
        match /= max(match, 1 - unaccented * (1 - 1 / ACCENT_ODDS))
        yield step._replace(done=done + 1, chance=chance * _sure(match))

    def _unread(self, char: Char, path: _Path) -> Iterator[tuple[int, int]]:
        """How many letters of the phrase may lie in a character that could not be read."""
        if char.damaged:
            # A line that is mostly hidden is not on the screen. Most pages have one at the edge of a pane.
            most = min(len(self) // 2 - path.hidden, len(self) - path.done)
            yield from ((count, path.hidden + count) for count in range(1, most + 1))
        if (
            not self._known[path.done]
            and self._plain[path.done] < FIRST_IDEOGRAPH
            and path.hidden < len(self) // 2
        ):
            yield 1, path.hidden + 1  # the network takes a rare letter for the one that it resembles
        unknown = [*self._known[path.done :], True].index(True)
        symbol = ICON in char.shapes and not self._plain[path.done].isalpha()
        if symbol or char.shapes.get(FOREIGN, 0.0) > POSSIBLE:
            yield from ((count, path.hidden) for count in range(1, unknown + 1))

    def _spelled_out(self, boxes: list[TextBox]) -> Iterator[Hit]:
        """A whole row of letters that each have a box, as in a code. Keys with digits spell no number."""
        if len(self) < 3 or not self._plain.isalpha():
            return
        cells = [(box, at) for box in boxes for at in _lone_letters(box)]
        rows: list[list[tuple[TextBox, Char, Rect]]] = []
        for box, at in cells:
            rect, last = box.part(at, at + 1), rows[-1][-1][2] if rows else None
            if not (
                last and _on_one_row(last, rect) and 0 <= rect.x - last.right <= WIDEST_BOX * last.height
            ):
                rows.append([])
            rows[-1].append((box, box.transcript.chars[at], rect))
        for row in (row for row in rows if len(row) == len(self)):
            chances = (
                sum(c.shapes.get(s, 0.0) for s in wanted)
                for (_, c, _), wanted in zip(row, self._wanted, strict=True)
            )
            if (chance := _sure(min(chances))) >= POSSIBLE:
                yield Hit(row[0][2].union(row[-1][2]), chance, True, tuple(box for box, _, _ in row))


def _lone_letters(box: TextBox) -> list[int]:
    chars = box.transcript.chars
    lone = all(char.spaced > 0.5 for char in chars if char.text)
    return [at for at, char in enumerate(chars) if char.text] if lone else []


def _differ_in_strokes(one: str, other: str) -> bool:
    """Only between "I" and "l". Where a font draws them alike, both readers may be sure of the wrong one."""
    return one != other and one.replace("I", "l") == other.replace("I", "l")


def _sure(probability: float) -> float:
    return 1.0 if probability >= THRESHOLD else probability


def _each_once(hits: list[Hit]) -> list[Hit]:
    """Two lines that overlap, as along a menu bar's border, may both hold the same words."""
    kept: list[Hit] = []
    for hit in hits:
        twins = (at for at, each in enumerate(kept) if each.rect.contains(hit.rect.centre))
        if (at := next(twins, None)) is None:
            kept.append(hit)
        elif hit.chance > kept[at].chance:
            kept[at] = hit
    return kept


def _hit(path: _Path, start: int) -> Hit:
    """The box of a phrase that wraps is that of its first row, which is where to press it."""
    first, last = path.boxes[0], path.boxes[-1]
    spans = [
        (box, start if box is first else 0, path.at if box is last else len(box.transcript.chars))
        for box in path.boxes
    ]
    rect = functools.reduce(
        Rect.union, (box.part(*span) for box, *span in spans if _on_one_row(box.ink, first.ink))
    )
    whole = start in first.transcript.label_starts and path.at in last.transcript.label_starts
    text = " ".join("".join(char.text or "?" for char in box.transcript.chars[a:b]) for box, a, b in spans)
    chars = (char for box, a, b in spans for char in box.transcript.chars[max(0, a - 1) : b + 1])
    return Hit(
        rect,
        path.chance,
        whole,
        path.boxes,
        text,
        path.chance == 1 and all(char.glyph.certain for char in chars),
    )


def _sequels(box: TextBox, boxes: list[TextBox]) -> list[TextBox]:
    """The boxes in which a sentence may go on: the next to the right, and the next below."""
    ink, later = box.ink, boxes[boxes.index(box) + 1 :]
    right = (
        b for b in later if _on_one_row(ink, b.ink) and -2 <= b.ink.x - ink.right <= WIDEST_SPACE * ink.height
    )
    below = (
        b
        for b in later
        if -2 <= b.ink.y - ink.bottom <= 1.5 * ink.height and b.ink.x < ink.right and b.ink.right > ink.x
    )
    return [sequel for sequel in (next(right, None), next(below, None)) if sequel]


def _on_one_row(one: Rect, other: Rect) -> bool:
    return abs(2 * (one.y - other.y) + one.height - other.height) < max(one.height, other.height)


def _inside(box: Rect, within: Rect) -> bool:
    inside = box.overlap(within.grown(2))
    return inside is not None and inside.width >= 0.8 * box.width and inside.height >= 0.6 * box.height


@functools.lru_cache(maxsize=8192)
def _similar(line: str, wanted: str) -> list[tuple[int, int, float]]:
    """A stretch with at most `slack` wrong letters holds one of `slack` + 1 pieces of `wanted` whole."""
    size, slack, line = len(wanted), len(wanted) // 4, "".join(char.lower()[0] for char in line)
    step, ends = size // (slack + 1), range(-min(slack, 2), min(slack, 2) + 1)
    spans = {
        (found.start() - offset + before, found.start() - offset + size + after)
        for offset in range(0, size - step + 1, step)
        for found in re.finditer(re.escape(wanted[offset : offset + step]), line)
        for before, after in product(ends, ends)
    }
    fitting = [(a, b) for a, b in sorted(spans) if 0 <= a < b <= len(line)]
    scored = (
        (a, b, _likeness(line[a:b], wanted)) for a, b in fitting if len(set(line[a:b]) - set(wanted)) <= slack
    )
    return [(a, b, likeness) for a, b, likeness in scored if likeness >= NEAR]


@functools.lru_cache(maxsize=8192)
def _likeness(one: str, other: str) -> float:
    return min(0.99, difflib.SequenceMatcher(None, one, other, False).ratio())
