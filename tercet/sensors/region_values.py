"""The number or the text that the lines of a rectangle show, or the reason why it is undefined."""

import re
from collections.abc import Callable
from dataclasses import replace

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.perception.covers import is_covered
from tercet.perception.reading import CERTAIN, DAMAGED, FOREIGN, ICON, THRESHOLD, Glyph, Reading
from tercet.perception.rectangle import Line, box_of, inside, is_divided
from tercet.sensors.measure import Undefined
from tercet.sensors.values import first_undefined

MAX_LINES = 4  # a counter with a caption or two; more is a menu or a page
NEAR = 0.9  # of the digits' height; what lies farther from a number cannot be a part of it
TOUCHING = 0.25  # of the digits' height; a narrower gap is within a word
CLIPPED = 0.15  # of the digits' height; a rectangle drawn this much too low or high still holds them
OVERHANG = 0.33  # of a glyph's advance, which may lie outside a rectangle that fits its ink
NARROW_OVERHANG = 0.45  # the same for a 1, which has wide empty sides

RUNS_ON = Undefined("the number runs on beyond the rectangle's side")
DAMAGE = Undefined("a character is cut off, or something lies over it, such as the pointer or a popup")
EDGE = Undefined("the edge of something, such as a popup, stands right beside it")

Parse = Callable[[str], int | float | Undefined]
_NUMBER = re.compile(r"[-+–—]?[$€£¥₹₩₽]?-?[.]?\d(?:[\d.,' ]*\d)?(?:[kKMB](?![A-Za-z])|%)?")
_GOES_ON_AFTER = re.compile(r"[.,']?\d|[kKMB](?![A-Za-z])| (?:\d{3}(?!\d)|\d{1,2}\ufffd?$)")
_GOES_ON_BEFORE = re.compile(r"(?:\d[.,']?|(?<!\w)[-–—.][$€£¥₹₩₽]?)$")


def region_text(picture: Image, rect: Rect, lines: list[Line]) -> str | Undefined:
    texts = []
    for line in lines:
        reading = Reading(tuple(inside(line.glyphs, rect)))
        if reading.text in ("l", "I", "|") and line.crop:
            continue  # a caret
        if reading.damaged:
            return DAMAGE
        if reading.foreign:
            return Undefined("the region shows a script that cannot be read")
        if reading.doubtful:
            return Undefined(f"the region seems to show {reading.text!r}, but not clearly")
        if is_covered(picture, rect, line.box, _icons(line)):
            return EDGE
        texts.append(reading.text)
    return "\n".join(texts)


def region_number(picture: Image, rect: Rect, lines: list[Line], parse: Parse) -> int | float | Undefined:
    lines = [replace(line, glyphs=_with_zeros(line.glyphs)) for line in lines]
    if len(lines) > MAX_LINES:
        return Undefined(f"the region shows {len(lines)} lines, not one number")
    rows = [_without_steppers(inside(line.glyphs, rect)) for line in lines]
    texts = [_text(row) for row in rows]
    numbered = [index for index, text in enumerate(texts) if re.search("[0-9]", text)]
    for index in numbered:
        if (reason := _incomplete(picture, rect, lines[index])) is not None:
            return reason
    if not numbered and any(DAMAGED in text for text in texts):
        return DAMAGE
    shown = " ".join(" ".join(texts).replace(ICON, " ").split())
    value = parse(
        "\n".join(texts).replace(ICON, "  ") if numbered else "" if shown in ("l", "I", "|") else shown
    )
    if isinstance(value, Undefined):
        return value
    # A doubt matters only if its rivals would change the value, so an unclear label does no harm.
    for index, row in enumerate(rows):
        for place, glyph in enumerate(row):
            doubt = (
                0.0
                if not glyph.char.isdigit()
                else 1 - glyph.probability - sum(p for c, p in glyph.rivals if c != "O")
            )
            for rival, share in glyph.rivals:
                other = _text(row[:place]) + rival + _text(row[place + 1 :])
                others = "\n".join([*texts[:index], other, *texts[index + 1 :]]).replace(ICON, "  ")
                near = rival == DAMAGED and index in numbered and _beside_a_digit(row, glyph)
                doubt += share * (near or (glyph.char + rival != "0O" and parse(others) != value))
            if doubt > 1 - THRESHOLD:
                return Undefined(f"the region seems to show {shown!r}, but not clearly")
    return value


def _text(glyphs: list[Glyph]) -> str:
    return "".join(glyph.char for glyph in glyphs)


def _icons(line: Line) -> list[float]:
    return [glyph.centre for glyph in line.glyphs if glyph.char == ICON]


def _with_zeros(glyphs: tuple[Glyph, ...]) -> tuple[Glyph, ...]:
    """An O that is no part of a word is a zero, since many fonts draw the two alike."""
    chars = " " + "".join(glyph.char or "?" for glyph in glyphs) + " "
    zeros = {
        at - 1
        for found in re.finditer(r"(?<![^\W\d])(?<![^\W\d]\?)O+(?!\??[^\W\d])", chars)
        for at in range(*found.span())
    }
    return tuple(
        replace(glyph, char="0") if at in zeros and "0" in dict(glyph.rivals) else glyph
        for at, glyph in enumerate(glyphs)
    )


def _without_steppers(row: list[Glyph]) -> list[Glyph]:
    """The minus before a number is a button, and not its sign, if a plus follows the number."""
    stepped = re.fullmatch(rf"[-–—] .*\d.*[+{ICON}]", _text(row))
    return row[[glyph.char for glyph in row].index(" ") :] if stepped else row


def _beside_a_digit(row: list[Glyph], glyph: Glyph) -> bool:
    return any(
        max(digit.left - glyph.right, glyph.left - digit.right) < NEAR * (digit.bottom - digit.top)
        for digit in row
        if digit.char.isdigit()
    )


def _incomplete(picture: Image, rect: Rect, line: Line) -> Undefined | None:
    """Why a number of a line may have more digits than were read."""
    glyphs = [glyph for glyph in line.glyphs if glyph.char]
    numbers = _NUMBER.finditer(_text(inside(tuple(glyphs), rect)))
    return first_undefined(*(_cut_short(picture, rect, line, glyphs, found) for found in numbers))


def _cut_short(
    picture: Image, rect: Rect, line: Line, glyphs: list[Glyph], found: re.Match[str]
) -> Undefined | None:
    own = inside(tuple(glyphs), rect)
    first, last = (glyphs.index(own[0]) + at for at in found.span())
    number = glyphs[first:last]
    digits = box_of([glyph for glyph in number if glyph.char.isdigit()])
    if max(rect.y - digits.y, digits.bottom - rect.bottom) > CLIPPED * digits.height + 1:
        return Undefined("the rectangle cuts off the top or bottom of the digits")
    for glyph in (number[0], number[-1]):
        spare = (NARROW_OVERHANG if glyph.char == "1" else OVERHANG) * (glyph.right - glyph.left)
        if max(rect.x - glyph.left, glyph.right - rect.right) > spare and glyph.char != "%":
            return RUNS_ON
    before = _adjoining(picture, number[0], glyphs[:first][::-1], digits)[::-1]
    after = _adjoining(picture, number[-1], glyphs[last:], digits)
    if any(
        glyph.char == DAMAGED and _beside_a_digit(number, glyph) for glyph in (*own, *before[-1:], *after[:1])
    ):
        return DAMAGE
    if (
        re.fullmatch("[-–—] ", _text(own[: found.start()]))
        and _without_steppers(own) == own
        and not _beside_a_digit(number, own[0])
    ):
        return Undefined("the dash before the number stands too far off to be surely its sign")
    groups = re.fullmatch(r"-?\d{3}(?: \d{3})*\D*", found.group()) and re.search(
        r"(?<!\d)\d{1,3} $", _text(before)
    )
    if (
        groups
        or _GOES_ON_BEFORE.search(_text(before))
        or (number[-1].char.isdigit() and _GOES_ON_AFTER.match(_text(after)))
    ):
        return RUNS_ON
    if (
        re.search(
            rf"(?<![^\W\d])[IlOo|{FOREIGN}]+\d|\d[IlOo|]+(?![^\W\d])",
            _text([*before[-2:], *number, *after[:2]]),
        )
        and line.crop
    ):
        return Undefined(f"the region seems to show {_text(own)!r}, where a letter may be a digit")
    # What stands against the number may be a unit, or the rest of a digit at a cover's edge.
    touching = [
        glyph
        for glyph in (*before[-1:], *after[:1])
        if glyph.char != " " and (glyph.char != ICON or glyph.probability < CERTAIN)
    ]
    boxes = dict.fromkeys(
        box_of(each)._replace(y=digits.y, height=digits.height) for each in (number, number + touching)
    )
    return EDGE if any(is_covered(picture, rect, box, _icons(line)) for box in boxes) else None


def _adjoining(picture: Image, end: Glyph, outward: list[Glyph], digits: Rect) -> list[Glyph]:
    """The glyphs that go on from one end of a number, up to a wide gap or a divider."""
    for count, glyph in enumerate(outward):
        if glyph.char != " ":
            left, right = min(end.right, glyph.right), max(end.left, glyph.left)
            gap = (right - left) / digits.height
            if gap > NEAR or (gap > TOUCHING and is_divided(picture, left, right, digits)):
                return outward[:count]
            end = glyph
    return outward
