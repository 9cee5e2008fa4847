"""Whether an input holds a given text. What it clips or blurs is not known; of dots only the number is."""

import difflib
from typing import NamedTuple

import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.perception.alphabet import skeleton
from tercet.perception.controls import Control
from tercet.perception.dots import Dots, count_dots
from tercet.perception.fields import bare
from tercet.perception.focus_frames import without_focus_frames
from tercet.perception.lines import BOLD_MARK
from tercet.perception.page import TextBox
from tercet.perception.phrases import POSSIBLE, Phrase
from tercet.perception.reading import DAMAGED, ICON, Glyph, Reading
from tercet.perception.recogniser import Recogniser
from tercet.perception.rectangle import LineFinder, box_of, inside, reread
from tercet.perception.ruling import isolated
from tercet.perception.transcript import Transcript, folded, plain

BORDER = 2  # pixels
BUTTONS = 5  # lines from an input's right side within which its arrow, its steppers and its cross lie
STEPPERS = 2.5  # the same in heights of the input, for two square buttons
ROOM = 0.6  # lines beside a text, or about a letter, within which the input may hide more
PADDING = 0.8  # lines, at most, between a text box's border and its text
CLIPPING = 3.5  # lines beside a text, for its padding and an icon, within which a part may be all that fits
SURE_SPACE = 0.9  # the probability from which a space is surely there, or surely not
SYMBOLS = set("vVxX×+-−–—^~.,:;'|lI˅˄<>" + ICON)  # what the reader takes arrows, steppers and a caret for


class Contents(NamedTuple):
    holds: bool | None
    note: str = ""  # what is there instead, or why it cannot be told
    masked: bool = False


FULL = Contents(None, "the text fills the field, which may hide more")


def compare(
    recogniser: Recogniser, picture: Image, control: Control, wanted: str, label: str | None = None
) -> Contents:
    """`label` is that of the input, which may be written inside it."""
    framed = control.role != "cell" and min(control.rect[2:]) > 4 * BORDER
    rect = control.rect.grown(-BORDER * framed)
    if control.role in ("cell", "textbox"):
        around = control.rect.grown(min(control.rect.height, 32))
        picture = without_focus_frames(picture)
        picture, rect = isolated(picture, control.rect, around), rect.moved(-around.x, -around.y)
    dots = count_dots(picture, rect, sure=bool(control.masked)) if control.role == "textbox" else None
    if dots is not None and (not wanted or wanted.strip(".*•·")):
        return _compare_length(dots, len(wanted), rect)
    boxes = _lines(recogniser, picture, rect, label if label and folded(label) != folded(wanted) else None)
    shown = " ".join(box.transcript.reading.text for box in boxes)
    if control.masked and shown:
        return Contents(None, "the field's dots cannot be counted")
    # Ink that was not read may be an icon. Only a field that looks empty too is taken for that.
    ink = 0 if boxes else _ink_height(picture, rect)
    if ink and (wanted.strip() or not control.empty or ink <= rect.height // 5):
        return Contents(None, "the field holds something that cannot be read")
    if not boxes or (control.empty and not wanted.strip()):
        return Contents(not wanted.strip(), "the field is empty" * bool(wanted.strip()))
    chance = Phrase(wanted, cased=True).chance_of_being(boxes) if plain(wanted) else 0.0
    if chance == 1 and control.empty:
        return Contents(None, f"the field shows {shown!r}, which may be only its placeholder")
    if chance == 1 and not _same_spaces(boxes, wanted):
        return Contents(None, f"the field shows {shown!r}, with other spaces")
    if chance == 1:
        full = control.role != "cell" and _is_full(rect, boxes, ROOM + _padding(control, rect, boxes))
        return FULL if full else Contents(True)
    if _is_clipped(rect, boxes, shown, wanted):
        return Contents(None, f"the field shows only a part of its text, {shown!r}")
    if chance >= POSSIBLE or _may_be_misread(boxes, shown, wanted):
        return Contents(None, f"the field seems to show {shown!r}, but not clearly")
    if not wanted.strip() and control.empty is None:
        return Contents(None, f"the field shows {shown!r}, which may be only its placeholder")
    return Contents(False, f"the field shows {shown!r}")


def _ink_height(picture: Image, rect: Rect) -> int:
    """Of whatever stands free in the field, away from the buttons at its right side."""
    start = rect._replace(width=max(rect.width // 2, rect.width - round(STEPPERS * rect.height)))
    pixels = picture[(start.grown(-BORDER) if min(start[2:]) > 4 * BORDER else start).slices][..., :3]
    bold = np.abs(pixels - np.median(pixels, axis=(0, 1))).max(axis=2) >= BOLD_MARK
    return int(bold.any(axis=1).sum()) if bold.any(axis=0).sum() > BORDER else 0  # a caret is narrower


def _compare_length(dots: Dots, length: int, rect: Rect) -> Contents:
    spare = rect.width - dots.ink.width
    if dots.number <= length and spare < (CLIPPING if dots.number < length else ROOM) * rect.height / 2:
        return Contents(None, "the dots fill the field, which may hide more", masked=True)
    return Contents(
        dots.number == length, f"the field shows {dots.number} dots" * (dots.number != length), True
    )


def _lines(recogniser: Recogniser, picture: Image, rect: Rect, label: str | None) -> list[TextBox]:
    boxes = []
    for line in LineFinder(picture, rect, lambda crop: recogniser.read([crop])[0]).lines():
        if not all(glyph.certain for glyph in inside(line.glyphs, rect)):
            line = reread(line, picture, recogniser.reread)
        glyphs = _without_buttons(inside(line.glyphs, rect), rect, line.box.height)
        reading = Reading(tuple(glyphs))
        if reading.text and reading.text not in ("l", "I", "|"):  # a caret
            ink = box_of([glyph for glyph in glyphs if glyph.char.strip() and glyph.char != ICON])
            boxes.append(TextBox(ink, Rect(0, 0, 1, 1), Transcript(reading)))
    named = len(boxes) > 1 and label and folded(bare(boxes[0].transcript.reading.text)) == folded(label)
    return boxes[1:] if named else boxes


def _without_buttons(glyphs: list[Glyph], rect: Rect, height: int) -> list[Glyph]:
    """Without the symbols that stand apart at the right side."""
    drawn = [glyph for glyph in glyphs if glyph.char.strip()]
    for at, glyph in enumerate(drawn):
        gap = glyph.left - (drawn[at - 1].right if at else rect.x + 2 * height)
        apart = gap > (height / 2 if glyph.char == ICON else height)
        symbols = all(each.char in SYMBOLS or each.doubtful for each in drawn[at:])
        if apart and symbols and rect.right - glyph.left < max(BUTTONS * height, STEPPERS * rect.height):
            return glyphs[: glyphs.index(glyph)]
    return glyphs


def _padding(control: Control, rect: Rect, boxes: list[TextBox]) -> float:
    """In lines, on both sides together. A text box shows no text there, however much it holds."""
    ink = boxes[0].ink
    nearest = max(0, min(ink.x - rect.x, rect.right - ink.right)) / ink.height
    return 2 * min(nearest, PADDING) if control.role == "textbox" and len(boxes) == 1 else 0.0


def _is_full(rect: Rect, boxes: list[TextBox], room: float) -> bool:
    ink, height = boxes[0].ink.union(boxes[-1].ink), max(box.ink.height for box in boxes)
    if len(boxes) > 1:
        return rect.height - ink.height < room * height
    return rect.width - ink.width < room * height


def _is_clipped(rect: Rect, boxes: list[TextBox], shown: str, wanted: str) -> bool:
    """Whether all that fits is a part of the wanted text. A letter at either end may be cut."""
    part, whole = (skeleton(plain(text.replace(DAMAGED, "").rstrip(".…"))) for text in (shown, wanted))
    matched = difflib.SequenceMatcher(None, part, whole, False).get_matching_blocks()
    # What is left of a cut letter may be read as a mark.
    remnant = len(part) == len(whole) > 2 and (
        (part[1:] == whole[1:] and not part[0].isalnum())
        or (part[:-1] == whole[:-1] and not part[-1].isalnum())
    )
    if remnant and _is_full(rect, boxes, ROOM):
        return True
    if (
        len(part) >= len(whole) + (DAMAGED in shown)
        or sum(each.size for each in matched) < 0.9 * len(part) - 2
    ):
        return False
    cut = DAMAGED in shown or shown.endswith(("...", "…"))
    # Without its start, the text has scrolled, however much room the field's buttons take.
    return cut or _is_full(
        rect, boxes, CLIPPING + BUTTONS * (len(boxes) == 1 and not whole.startswith(part[:3]))
    )


def _may_be_misread(boxes: list[TextBox], shown: str, wanted: str) -> bool:
    """Whether the glyphs in doubt are enough to account for the difference."""
    readings = [box.transcript.reading for box in boxes]
    doubts = sum(glyph.doubtful for reading in readings for glyph in reading.glyphs)
    one, other = skeleton(plain(shown)), skeleton(plain(wanted))
    same = sum(each.size for each in difflib.SequenceMatcher(None, one, other, False).get_matching_blocks())
    return any(each.foreign for each in readings) or (
        doubts > 0 and max(len(one), len(other)) - same <= 2 * doubts
    )


def _same_spaces(boxes: list[TextBox], wanted: str) -> bool:
    """A line may break inside a word, and a narrow space may be missed, so those count either way."""
    breaks, count = set(), 0
    for word in wanted.split():
        breaks.add(count)
        count += len(plain(word))
    chars = [
        (at > 0, char) for box in boxes for at, char in enumerate(c for c in box.transcript.chars if c.text)
    ]
    if len(chars) != count:  # a ligature, or a letter that is only probably there
        return True
    wrong = [abs((at in breaks) - char.spaced) for at, (inner, char) in enumerate(chars) if inner]
    return max(wrong, default=0) < SURE_SPACE
