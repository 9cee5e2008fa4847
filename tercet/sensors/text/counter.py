"""Reads a region's number with the recogniser, under whichever separation of ink makes sense of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice

import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.sensors.measure import Undefined
from tercet.sensors.text.assembly import Reading, assemble
from tercet.sensors.text.fields import field_in
from tercet.sensors.text.guards import RUNS_ON
from tercet.sensors.text.ink import Separation, is_flat, other_separations, without_ringing
from tercet.sensors.text.layout import Layout, box_of, lay_out, lay_out_plainly
from tercet.sensors.text.models import Models
from tercet.sensors.text.selections import unselected
from tercet.sensors.text.shapes import NO_DIGIT, digit_chances
from tercet.sensors.text.spelling import CERTAIN, UNCLEAR_MARKS, percent_sign, read_row

MAX_ROWS = 4  # a counter with a caption or two; more is a menu or a page
MAX_OTHERS = 5  # separations to try after the plain one, which bounds the cost of an unreadable region
SOLID = 0.75  # of its box; hardly a bold digit fills more
MAX_SELECTIONS = 2  # blocks that look like one; a button with an arrow on it does too
MIN_HEIGHT = 5  # pixels; no smaller grid holds ten different digits

_BARE = re.compile(r"[-0-9.,' $€£¥%]+")


@dataclass(frozen=True, slots=True)
class _Seen:
    layout: Layout
    amount: float
    digits: list[Rect]


def read_counter(models: Models, picture: Image, rect: Rect, last: Separation | None) -> Reading | Undefined:
    """`last` is the separation that served this region before, which is tried before any other."""
    usual = lay_out_plainly(picture, rect)
    flat = is_flat(picture, rect, usual.separation.colour)
    first = _read(models, usual)
    # On a flat ground the plain separation loses no mark, so another that lacks one has lost it.
    why = first.why if flat and isinstance(first, Undefined) else ""
    marks = {mark for mark, reason in UNCLEAR_MARKS.items() if why.startswith(reason)}
    if isinstance(first, Undefined) or _is_outshone(first) or _is_block(first):
        for plainer in _plainer_readings(models, without_ringing(picture, rect), rect):
            if marks <= set(_numeral(plainer)):
                return plainer
    if flat and not _cluttered(usual):
        if isinstance(first, Reading) and not _is_round(first):
            return first
        if first == Undefined(RUNS_ON) and _shows_a_digit(usual):
            return first
    separations = dict.fromkeys([*other_separations(picture, rect), last or usual.separation])
    layouts = [lay_out(picture, rect, each) for each in separations if each != usual.separation]
    seen = [_Seen(layout, *_digits_in(layout)) for layout in [usual, *layouts]]
    # On a texture, one ink colour is the likeliest truth, however strange the digits look in it.
    others = sorted(
        seen[1:], key=lambda each: -each.amount * (1 if flat or not each.layout.separation.keyed else 3)
    )
    others.sort(key=lambda each: each.layout.separation != last)
    tried = [usual.rows]
    for other in others:
        if other.amount >= MIN_HEIGHT / 2 and other.layout.rows not in tried and len(tried) <= MAX_OTHERS:
            tried.append(other.layout.rows)
            reading = _read(models, other.layout)
            if isinstance(reading, Reading) and not (_loses_digits(reading, seen) or _is_scrap(reading)):
                if isinstance(first, Undefined):
                    return reading if marks <= set(_numeral(reading)) else first
                if _is_round(first) and first.box.encloses(reading.box.grown(2)):
                    return reading
                # The plain separation may have missed digits at either end, but not have read others.
                plain, fuller = (_numeral(each) for each in (first, reading))
                if plain == fuller or (plain in fuller and len(reading.digits) > len(first.digits)):
                    return reading
                if flat and [d.text for d in first.digits] == [d.text for d in reading.digits]:
                    continue  # on a flat ground it is the other that lost a point or a sign
                return Undefined(f"the region may show {first.text.strip()!r} or {reading.text.strip()!r}")
    if isinstance(first, Reading) and _loses_digits(first, seen):
        return Undefined(
            "some digits stand on another background than the rest, and cannot be read with them"
        )
    return first


def _plainer_readings(models: Models, picture: Image, rect: Rect) -> Iterator[Reading]:
    """Without a selection, and then without the field around it too."""
    for plain in (*islice(unselected(picture, rect), MAX_SELECTIONS), picture):
        field = field_in(plain, rect)
        for each in ([plain] if plain is not picture else []) + ([field.bare] if field else []):
            reading = _bare_number(models, each, rect)
            if reading and not (field and field.may_hide(_extent(reading), reading.box.height)):
                yield reading


def _extent(reading: Reading) -> Rect:
    """Of the number with its signs."""
    return reduce(Rect.union, (found.box for cells in reading.rows for found in cells if found.text.strip()))


def _bare_number(models: Models, picture: Image, rect: Rect) -> Reading | None:
    """A word beside it could be that of a label which lies over its last digits, and has lost its edge."""
    reading = _read(models, lay_out_plainly(picture, rect))
    return reading if isinstance(reading, Reading) and _BARE.fullmatch(reading.text) else None


def _is_outshone(reading: Reading) -> bool:
    """Whether its border is so much stronger than the digits that strokes beside it may be lost."""
    ink = reading.layout.ink
    return bool(reading.layout.structure) and 2 * int(ink[reading.box.slices].max()) < int(ink.max())


def _is_block(reading: Reading) -> bool:
    """Whether a digit is so solid that it may be a selection, with the real ones showing through."""
    return any(
        np.mean(reading.layout.labels[digit.box.slices] > 0) > SOLID
        for digit in reading.digits
        if digit.text != "1"
    )


def _numeral(reading: Reading) -> str:
    return re.sub("[^-0-9.]", "", reading.text.replace(",", "."))


def _is_round(reading: Reading) -> bool:
    """Whether its one digit could be a badge with the real number on it."""
    return len(reading.digits) == 1 and reading.box.width > 0.9 * reading.box.height


def _cluttered(layout: Layout) -> bool:
    """Whether a second background shares the rectangle, as the fill of a bar does, and may hold digits."""
    labels = [piece.label for piece in layout.structure]
    return bool(labels) and np.isin(layout.labels[layout.rect.slices], labels).mean() > 0.1


def _shows_a_digit(layout: Layout) -> bool:
    pieces = [piece for row in layout.rows[:MAX_ROWS] for piece in row.pieces if piece.height >= MIN_HEIGHT]
    return bool((digit_chances([layout.glyph([p]) for p in pieces[:24]])[:, :NO_DIGIT] > CERTAIN).any())


def _digits_in(layout: Layout) -> tuple[float, list[Rect]]:
    """How much of the layout's best row looks like digits, and the boxes of those that surely are."""
    best: tuple[float, list[Rect]] = (0.0, [])
    rect = layout.rect
    for row in layout.rows[:MAX_ROWS]:
        inside = [piece for piece in row.pieces if rect.x <= (piece.x + piece.right) / 2 <= rect.right]
        level = [
            piece for piece in inside if max(MIN_HEIGHT, 0.7 * row.height) <= piece.height <= 1.2 * row.height
        ][:24]
        chances = digit_chances([layout.glyph([piece]) for piece in level])
        # Any upright scrap passes for a 1, the hole of a 0 included; and a strange face is worth something.
        amount = float(
            (1 - 0.65 * chances[:, NO_DIGIT] - 0.3 * chances[:, 1]) @ [piece.height for piece in level]
        )
        amount *= len(level) / max(1, len(inside) - 2, len(level)) / len(layout.rows)
        sure = [
            box_of([piece])
            for piece, chance in zip(level, chances, strict=True)
            if chance[[0, *range(2, 10)]].max() > CERTAIN
        ]
        best = max(best, (amount, sure))
    return best


def _loses_digits(reading: Reading, seen: list[_Seen]) -> bool:
    """Whether another separation shows a digit that this lacks, its hole, its badge, or a % in its place."""
    cells = next(cells for cells in reading.rows if any(found.is_digit for found in cells))
    digits, box = reading.digits, reading.box
    holes = all(found.text in "01" and found.box.width < 0.62 * found.box.height for found in digits)
    for each in seen:
        for sign in filter(None, (percent_sign(each.layout, row) for row in each.layout.rows[:MAX_ROWS])):
            if box_of(sign).contains(digits[-1].box.centre):
                return True
    for other in (other for each in seen for other in each.digits):
        level = abs(other.y - box.y) + abs(other.bottom - box.bottom) <= 2 + 0.25 * box.height
        if level and not any(found.box.overlap(other) for found in cells):
            return True
        if _is_round(reading) and box.encloses(other.grown(2)):
            return True
        if holes and other.encloses(digits[0].box.grown(2)) and other.width < 0.85 * other.height:
            return True
    return False


def _is_scrap(reading: Reading) -> bool:
    """Whether it is only 1s amid other ink: some separation turns a bit of any border into those."""
    if any(found.text != "1" for found in reading.digits):
        return False
    bare = reading.layout.separation.keyed or any(
        found.box.width < 0.3 * found.box.height for found in reading.digits
    )
    return sum(map(len, reading.rows)) > len(reading.digits) or (bare and bool(reading.layout.structure))


def _read(models: Models, layout: Layout) -> Reading | Undefined:
    rows = [row for row in layout.rows if row.height >= MIN_HEIGHT]
    if not rows:
        return Undefined(
            "the region shows no digits" if layout.rows or layout.structure else "the region is empty"
        )
    if len(rows) > MAX_ROWS:
        return Undefined(f"the region shows {len(rows)} lines, not one number")
    found = [read_row(models, layout, row) if row in rows else [] for row in layout.rows]
    for cells in found:
        if isinstance(cells, Undefined):
            return cells
    return assemble(layout, [cells for cells in found if not isinstance(cells, Undefined)])
