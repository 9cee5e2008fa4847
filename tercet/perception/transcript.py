"""A line's reading in the form that a search needs: what each character may be, and where words end."""

import functools
import re
import statistics
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from tercet.perception.alphabet import alike, skeleton
from tercet.perception.reading import DAMAGED, FOREIGN, ICON, THRESHOLD, Glyph, Reading

TWIN = 0.05  # probability from which an "l" counts as an "I" too, or a "0" as an "O"
HESITANT = 0.9  # probability; below this a second reading may well change a character
LABEL_GAP = 1.6  # times a letter's advance; wider than a space in any font
FEWEST_GARBLED = 4  # doubtful letters, from which a box is text that could not be read, and no icon
FIRST_IDEOGRAPH = "\u2e80"  # from here on, scripts have no spaces between words

_ALIKE = str.maketrans(
    dict.fromkeys("−‐‑‒–—―", "-")
    | dict.fromkeys("‘’`´", "'")
    | dict.fromkeys("“”„", '"')
    | {"×": "x", "\u2044": "/", "ß": "ss", "ς": "σ"}
)
# A minus belongs to its number, unless it joins two things, as in "A-7" or "10-20".
_NUMBER = re.compile(r"(?:(?<![\w).-])(?:-[$€£¥₹]?|\.))?\d+(?:[.,]\d+)*")


@functools.lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Without the differences that never matter: spacing, ligatures, and the kind of a quote or a dash."""
    return "".join(unicodedata.normalize("NFKC", text.translate(_ALIKE)).translate(_ALIKE).split())


def folded(text: str) -> str:
    return plain(text).casefold()


class Char(NamedTuple):
    """One character that is, or may be, in the line."""

    text: str  # as read; "" for an icon, for damage, and for what is probably not there
    shapes: dict[str, float]  # what it may be, with the probability of each
    absent: float  # the probability that there is no character
    spaced: float  # the probability of a space before it
    glyph: Glyph

    @property
    def centre(self) -> float:
        return self.glyph.centre

    @property
    def damaged(self) -> bool:
        return self.shapes.get(DAMAGED, 0.0) > 1 - THRESHOLD


@functools.cache
def _shapes(char: str) -> tuple[dict[str, float], ...]:
    return tuple({shape: 1.0} for shape in skeleton(plain(char)))


def _weighed(glyph: Glyph) -> tuple[dict[str, float], ...]:
    twins = alike(glyph.char)
    shapes: dict[str, float] = {}
    for char, chance in ((glyph.char, glyph.probability), *glyph.rivals):
        if (shape := skeleton(plain(char))[:1]) and shape not in shapes:
            shapes[shape] = glyph.probability if char in twins and chance >= TWIN else chance
    return (shapes, *_shapes(glyph.char)[1:]) if shapes else ()


class Transcript:
    def __init__(self, reading: Reading) -> None:
        self.reading, spaced = reading, 1.0
        self.chars: list[Char] = []
        for glyph in reading.glyphs:
            rivals = dict(glyph.rivals)
            spaced = max(
                spaced, glyph.shares()[" "] if glyph.char == " " and rivals else rivals.get(" ", 0.0)
            )
            if glyph.char == " " and not rivals:
                spaced = 1.0
                continue
            absent = rivals.get("", 0.0) + rivals.get(" ", 0.0) if glyph.char.strip() else glyph.probability
            text = "" if glyph.char in (ICON, DAMAGED, FOREIGN, " ") else glyph.char
            for shapes in _weighed(glyph) if rivals or glyph.doubtful else _shapes(glyph.char):
                self.chars.append(Char(text, shapes, absent, 1.0 if glyph.char == ICON else spaced, glyph))
                text, spaced = "", float(glyph.char == ICON) if glyph.char.strip() else spaced
        letters = [char.glyph for char in self.chars if char.text]
        unsure = sum(glyph.doubtful for glyph in letters)
        self.shapes = frozenset().union(*(char.shapes for char in self.chars))
        self.foreign = any(char.shapes.get(FOREIGN, 0.0) > TWIN for char in self.chars)
        self.legible = 2 * unsure < len(letters)
        self.garbled = not self.legible and unsure >= FEWEST_GARBLED and not reading.damaged

    @property
    def hesitant(self) -> bool:
        """Whether any glyph is in doubt, if only between a space and none, or "l" and "I"."""
        return any(glyph.shares()[glyph.char] < HESITANT for glyph in self.reading.glyphs if glyph.rivals)

    @functools.cached_property
    def likeliest(self) -> str:
        """One character for each of `chars`."""
        return "".join(next(iter(char.shapes)) for char in self.chars)

    @functools.cached_property
    def label_starts(self) -> frozenset[int]:
        """The characters that have an icon or a wide gap before them, and both ends."""
        pairs = list(pairwise(self.chars))
        advance = statistics.median(
            [b.centre - a.centre for a, b in pairs if b.spaced < 0.5 and b.text] or [0]
        )
        height = max((char.glyph.bottom - char.glyph.top for char in self.chars), default=0)
        wide = max(LABEL_GAP * advance, height) if advance else height
        apart = (
            at
            for at, (a, b) in enumerate(pairs, 1)
            if b.spaced > 0.5
            and (ICON in (a.glyph.char, b.glyph.char) or b.glyph.left - a.glyph.right > wide)
        )
        return frozenset([0, *apart, len(self.chars)])

    def labels(self) -> list[list[list[int]]]:
        """Each label as its words, and each word as the numbers of its characters."""
        labels: list[list[list[int]]] = []
        for at, char in enumerate(self.chars):
            if at in self.label_starts:
                labels.append([[]])
            elif char.spaced > 0.5:
                labels[-1].append([])
            labels[-1][-1].append(at)
        return labels

    def words_around(self, start: int, stop: int) -> tuple[int, int]:
        """The start and stop of the whole words that these characters lie in."""
        starts = [at for at, char in enumerate(self.chars) if char.spaced > 0.5 or not at] + [len(self.chars)]
        return max(at for at in starts if at <= start), min(at for at in starts if at >= stop)

    def sides(self, start: int, stop: int) -> tuple[int, int, int, int]:
        """The left, top, right and bottom of some characters, in the pixels of the crop."""
        glyphs = [char.glyph for char in self.chars[start:stop]]
        top, bottom = min(glyph.top for glyph in glyphs), max(glyph.bottom for glyph in glyphs)
        return round(glyphs[0].left), round(top), round(glyphs[-1].right), round(bottom)

    @functools.cached_property
    def _in_numbers(self) -> frozenset[int]:
        """The characters that continue a number, such as all but the first of "-45.10"."""
        starts = [at for at in range(len(self.chars)) if not at or self._space(at) > 0.5]
        found = (
            (start, number)
            for start, stop in pairwise([*starts, len(self.chars)])
            for number in _NUMBER.finditer(self.likeliest[start:stop])
        )
        return frozenset(start + at for start, each in found for at in range(each.start() + 1, each.end()))

    def boundary(self, at: int, step: int) -> float:
        """The probability that a word begins before character `at` (step -1), or ends there (step 1)."""
        if not 0 < at < len(self.chars):
            return 1.0
        inner, outer = (self.chars[at], self.chars[at - 1])[::-step]
        if at in self._in_numbers:
            parted = 0.0
        elif _parts_words(next(iter(inner.shapes))):
            parted = 1.0
        else:
            parted = sum(chance for shape, chance in outer.shapes.items() if _parts_words(shape))
            parted += outer.shapes.get(DAMAGED, 0.0) / 2  # it may be the rest of the word
        if outer.absent:
            parted += outer.absent * self.boundary(at + step, step)
        return min(1.0, self._space(at) + (1 - self._space(at)) * parted)

    def _space(self, at: int) -> float:
        """The probability of a space right before a character, and not before one that may precede it."""
        before, spaced = self.chars[at - 1], self.chars[at].spaced
        return 0.0 if at and not before.glyph.char and before.spaced >= spaced else spaced


def _parts_words(shape: str) -> bool:
    return shape != DAMAGED and (shape >= FIRST_IDEOGRAPH or not shape.isalnum())
