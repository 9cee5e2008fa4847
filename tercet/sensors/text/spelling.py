"""Has the recogniser spell a row, and believes it only as far as the ink bears it out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from string import ascii_letters

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.sensors.measure import Undefined
from tercet.sensors.text.assembly import SPACE, TOUCHING
from tercet.sensors.text.cells import (
    DIGITS,
    Cell,
    align,
    cell,
    digit_runs,
    is_dash,
    plain,
    separator,
)
from tercet.sensors.text.guards import RUNS_ON, colour_of, is_icon
from tercet.sensors.text.ink import Plane
from tercet.sensors.text.layout import Layout, Piece, Row, box_of
from tercet.sensors.text.models import Letter, Models
from tercet.sensors.text.shapes import NO_DIGIT, digit_chances
from tercet.sensors.text.signs import is_percent

WHOLE = 0.5  # the shape network's chance, from which a digit counts as whole and rightly read
SURE = 0.55  # the two readers' chances multiplied, below which a digit is a guess
CERTAIN = 0.97  # either reader's chance, from which it may overrule the other's doubt
RIVAL = 0.25  # the recogniser's chance for another digit, from which it has not made up its mind
FAINT = 0.45  # of the digits' contrast; a weaker dash is a grain of the background
STRANGE = 0.001  # the shape network's chance, below which ink is like the digit in no face that it knows
CRISP = 45  # levels in some channel between a digit and the two pixels around it, on a textured ground
APART = 0.6  # of a digit's height; whatever stands this far off cannot be hiding the next digit
CLEAR = 0.8  # the recogniser's chance, from which ink beside a number is a letter and no blot
ALIKE = 0.75  # cosine between two inks' differences from the background
WIDEST_FOUR = 0.85  # of its height
LIKE_DIGITS = "BSsgqbOoDlIi|/()[]!tZzGT$"  # what the shape network cannot be expected to tell from digits
DESCENDING = "gjpqyQJf()[]{}/|,;$@¢"

# What may stand against a number. Anything else there is more likely a damaged digit than a word.
_PREFIX = re.compile(r"(?:[$€£¥₹₩₽#×xX:=+~≈(\[/@*<>-]|[A-Za-z]{2}\.?|[vVLP]|[\u3000-\uffff])$")
_SUFFIX = re.compile(r"[%°×xkKMBmshgdpVWAL€£$¥₽)\]/:!+*.,;\u3000-\uffff]|[A-Za-z]{2}")

# How the reason begins when the recogniser saw a point or a minus that the ink does not clearly show.
UNCLEAR_MARKS = {".": "the points or commas of", "-": "it is unclear whether a minus sign stands before"}


def _views(layout: Layout, row: Row) -> Iterator[tuple[Plane, int, float]]:
    """Pictures of a row for the recogniser, each with its x and stretch. Most rows need only the first."""
    strip, start = layout.strip(row.pieces, row.height, 0.35)
    yield strip, start, 0.9
    tight, tight_start = layout.strip(row.pieces, row.height, 0.2)
    yield tight, tight_start, 1.25
    soft = cv2.GaussianBlur(strip, (0, 0), max(0.5, row.height / 16))
    yield cv2.normalize(soft, soft, 0, 255, cv2.NORM_MINMAX), start, 1.1
    box = box_of(row.pieces).grown(max(2, row.height // 5)).overlap(Rect(0, 0, *layout.ink.shape[::-1]))
    if box is not None:
        yield layout.picture[box.slices], box.x, 1.0


def read_row(models: Models, layout: Layout, row: Row) -> list[Cell] | Undefined:
    """The cells of the first view whose spelling the ink bears out. A row without digits is one cell."""
    if sign := percent_sign(layout, row):
        cells = read_row(models, layout, replace(row, pieces=row.pieces[: -len(sign)]))
        if not isinstance(cells, Undefined) and cells[-1].is_digit:
            return [*cells, cell("% ", sign)]
        if isinstance(cells, Undefined):
            return cells
    failures: list[list[Cell] | Undefined] = []
    views = _views(layout, row)
    for picture, start, stretch in views:
        letters = plain(models.spell(picture, stretch), start, len(layout.rows) == 1)
        runs = digit_runs(letters, layout.rect)
        shown = _inside(letters, layout.rect)
        if len(runs) > 1:
            return Undefined(f"the region shows {shown!r}, which is more than one number")
        if not runs:
            failures.append([cell(f" {shown} ", row.pieces)])
            if sum(letter.char.isalpha() and letter.sure > 0.9 for letter in letters) > 2:
                break
            continue
        cells = _checked(layout, row, letters, runs[0])
        if not isinstance(cells, Undefined):
            if _may_be_percent(cells) and any(
                letter.char == "%" for view in views for letter in models.spell(view[0], view[2])
            ):
                return Undefined(f"the end of {shown!r} may be a percent sign")
            return cells
        if any(isinstance(earlier, Undefined) and earlier == cells for earlier in failures):
            break  # the recogniser stands by a spelling that the ink denies
        failures.append(cells)
    return failures[0]


def percent_sign(layout: Layout, row: Row) -> list[Piece]:
    """The pieces of a percent sign that ends the row, if it is no wider than a digit and may pass for one."""
    for count in (1, 2, 3):
        sign, rest = row.pieces[-count:], row.pieces[:-count]
        if rest and rest[-1].right <= (box := box_of(sign)).x + 1:
            widest = max(0.75 * row.height, *(1.1 * piece.width for piece in rest))
            if box.height >= 0.8 * row.height and box.width <= widest and is_percent(layout.glyph(sign)):
                return sign
    return []


def _may_be_percent(cells: list[Cell]) -> bool:
    """A small, blurred % has the very shapes of a 9 and a 6 that touch."""
    *_, nine, six = [cells[0], *cells]
    return nine.text + six.text == "96" and nine.pieces[-1].label == six.pieces[0].label


def _inside(letters: list[Letter], rect: Rect) -> str:
    return "".join(letter.char for letter in letters if rect.x <= letter.x <= rect.right).strip()


def _checked(layout: Layout, row: Row, letters: list[Letter], run: slice) -> list[Cell] | Undefined:
    digits = [letter for letter in letters[run] if letter.char in DIGITS]
    shown = "".join(letter.char for letter in letters[run])
    aligned = align(layout, row, digits)
    if aligned is None:
        return Undefined(f"the ink does not bear out the reading {shown!r}")
    before, cells, after = aligned
    # Where the face is plainly a familiar one, a strange digit is a damaged one.
    familiar = len({found.text for found in cells if found.is_digit and found.sure > CERTAIN} - {"1"}) > 2
    for found, letter in zip((found for found in cells if found.is_digit), digits, strict=True):
        if not _borne_out(found, letter) or (familiar and found.sure < WHOLE / 5):
            return Undefined(f"the {found.text} of {shown!r} is damaged, covered or unclear")
    head, tail = letters[: run.start], letters[run.stop :]
    marked = _with_marks(cells, letters[run])
    if marked is None:
        return Undefined(f"{UNCLEAR_MARKS['.']} {shown!r} are unclear")
    if not _one_colour(layout, cells):
        return Undefined(f"the digits of {shown!r} are not of one colour, so some may be something else")
    if not all(_crisp(layout, found) for found in cells if found.is_digit):
        return Undefined("the region shows a texture, and no digits")
    cells = marked
    first = cells[0].box
    lead = "".join(letter.char for letter in head).rstrip()
    if _starts_with_point(before, first, lead):
        if not lead.endswith((".", ",")):
            return Undefined(f"it is unclear whether a point stands before {shown!r}")
        cells, before, head = [cell(".", before[-1:]), *cells], before[:-1], _without(head, ".,")
    if dash := _minus(layout, before, first, head):
        if layout.separation.keyed and not lead.endswith(tuple("-~_=.")):  # a scrap of the scene, maybe
            return Undefined(f"it is unclear whether a minus sign stands before {shown!r}")
        cells, before, head = [cell("-", before[-dash:]), *cells], before[:-dash], _without(head, "-~_=.")
    elif lead.endswith("-"):
        if (parted := _parted_from_its_minus(layout, cells[0])) is None:
            return Undefined(f"{UNCLEAR_MARKS['-']} {shown!r}")
        cells, head = [*parted, *cells[1:]], _without(head, "-")
    sides = [
        _side(layout, before, head, cells, leading=True),
        cells,
        _side(layout, after, tail, cells, leading=False),
    ]
    for side in sides:
        if isinstance(side, Undefined):
            return side
    return [found for side in sides if not isinstance(side, Undefined) for found in side]


def _borne_out(found: Cell, letter: Letter) -> bool:
    """Both readers name the digit; or one is certain, and the other only finds its face strange."""
    if any(char in DIGITS and char != letter.char and chance >= RIVAL for char, chance in letter.rivals):
        return False
    if found.sure * letter.sure >= SURE or (found.sure >= CERTAIN and letter.sure >= SURE / 2):
        return True
    # Cutting a digit leaves it too slim or too squat, and merging leaves it too wide.
    widest = 1.15 if found.sure > 0.1 else 0.97
    usual = 0.55 <= found.box.width / found.box.height <= widest if found.text != "1" else found.sure > 0.1
    needed = CERTAIN if found.sure >= STRANGE else 1 - (1 - CERTAIN) / 5
    return letter.sure >= needed and usual and found.rival < max(found.sure, 0.15)


def _minus(layout: Layout, before: list[Piece], first: Rect, head: list[Letter]) -> int:
    """How many of the pieces before the digits are a minus sign, which the recogniser may have dropped."""
    count = next((n for n in (3, 2, 1) if len(before) >= n and is_dash(box_of(before[-n:]), first)), 0)
    if count > 1 and any(two.x > one.right + 1 for one, two in pairwise(before[-count:])):
        count = int(is_dash(box_of(before[-1:]), first))
    if not count or _stacked(before[: len(before) - count + 1]):
        return 0
    dash = box_of(before[-count:])
    last = next((letter for letter in reversed(head) if letter.char != " "), None)
    if last and last.char == "-":
        return count
    named = last is not None and last.x > dash.x - 0.2 * first.height and last.char not in "~_=."
    faint = layout.ink[dash.slices].max() < FAINT * layout.ink[first.slices].max()
    return 0 if named or faint or dash.width < 1.5 * dash.height else count


def _parted_from_its_minus(layout: Layout, found: Cell) -> list[Cell] | None:
    """A hyphen runs into the bar of a 4, and leaves a stub at its left that makes it too wide."""
    box, label = found.box, found.pieces[0].label
    cut = box.right - round(WIDEST_FOUR * box.height)
    if found.text != "4" or cut - box.x < 2 or any(piece.label != label for piece in found.pieces):
        return None
    stub = Rect(*cv2.boundingRect((layout.labels[box.y : box.bottom, box.x : cut] == label).view(np.uint8)))
    stub = stub.moved(box.x, box.y)
    if not is_dash(stub, box):
        return None
    four = Piece(cut, box.y, box.right, box.bottom, label)
    dash = Piece(stub.x, stub.y, cut, stub.bottom, label)
    return [cell("-", [dash]), replace(found, pieces=[four], box=box_of([four]))]


def _starts_with_point(before: list[Piece], first: Rect, lead: str) -> bool:
    """As .5 does. The point of "No.5" or "...5" belongs to what stands before it."""
    if not before or lead.endswith(("-", "..")) or any(map(str.isalnum, lead[-2:])) or _stacked(before):
        return False
    return separator(box_of(before[-1:]), first) == "." and first.x - before[-1].right < SPACE * first.height


def _stacked(pieces: list[Piece]) -> bool:
    """Whether the last piece has another above or below it, as in a colon or an equals sign."""
    last = pieces[-1]
    return any(
        other.label != last.label
        and (other.y >= last.bottom or other.bottom <= last.y)
        and abs(other.x + other.right - last.x - last.right) <= 2 * min(last.width, other.width + 1)
        for other in pieces[-3:-1]
    )


def _without(letters: list[Letter], marks: str) -> list[Letter]:
    kept = len("".join(letter.char[0] for letter in letters).rstrip())
    return letters[: kept - 1] if kept and letters[kept - 1].char in marks else letters


def _with_marks(cells: list[Cell], letters: list[Letter]) -> list[Cell] | None:
    """The cells, if ink and recogniser put marks in the same places; the latter tells points from commas."""
    spelt = "".join(letter.char for letter in letters if letter.char != " ")
    inked = "".join(found.text for found in cells)
    if re.sub("[.,]", ".", spelt) == re.sub("[.,]", ".", inked):
        return [
            Cell(char, found.pieces, found.box, found.sure) for char, found in zip(spelt, cells, strict=True)
        ]
    return cells if inked.isdigit() and re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", spelt) else None


def _crisp(layout: Layout, found: Cell) -> bool:
    """Whether the glyph has an edge. A patch of scenery may have a digit's shape, but it fades out."""
    area = found.box.grown(2).overlap(Rect(0, 0, *layout.ink.shape[::-1])) or found.box
    labels, picture = layout.labels[area.slices], layout.picture[area.slices]
    own = np.isin(labels, [piece.label for piece in found.pieces]).view(np.uint8)
    ring = (cv2.dilate(own, np.ones((5, 5), np.uint8)) > 0) & (labels == 0)
    if not ring.any():
        return True
    around = picture[ring][:, :3].astype(np.float32)
    ground = np.sort(around, axis=0)[len(around) // 2]
    contrast = np.abs(np.subtract(cv2.mean(picture, own)[:3], ground)).max()
    # On a flat colour any contrast will do; the more the ground varies, the more it takes.
    return bool(contrast >= CRISP or contrast >= 8 * np.median(np.abs(around - ground).max(axis=1)))


def _one_colour(layout: Layout, cells: list[Cell]) -> bool:
    if layout.separation.keyed:
        return True
    hues = (
        np.array([colour_of(layout, found) for found in cells if found.is_digit]) - layout.separation.colour
    )
    hues /= np.linalg.norm(hues, axis=1, keepdims=True) + 1e-6
    return bool((hues @ hues.T).min() > ALIKE)


def _side(
    layout: Layout, pieces: list[Piece], letters: list[Letter], cells: list[Cell], leading: bool
) -> list[Cell] | Undefined:
    """All that stands on one side of the number as one cell, if it is not a digit gone missing."""
    if not pieces:
        ghosts = [letter for letter in letters if letter.char.isalnum() and letter.sure > SURE]
        return Undefined("a digit has run together with something else") if ghosts else []
    end, height, rect = cells[0 if leading else -1].box, max(found.box.height for found in cells), layout.rect
    band = box_of([piece for found in cells if found.is_digit for piece in found.pieces])
    solid = [piece for piece in pieces if piece.width * piece.height > max(1, 0.008 * height**2)] or pieces
    box = box_of(solid)
    gap = (end.x - box.right if leading else box.x - end.right) / height
    text = "".join(letter.char for letter in letters).strip()
    nearest = [piece for piece in pieces if piece.label == solid[-1 if leading else 0].label]
    reach = box_of(nearest)
    named = any(
        letter.char != " " and reach.x - 0.6 * height < letter.x < reach.right + 0.6 * height
        for letter in letters
    )
    fits = named and bool(_PREFIX.search(text) if leading else _SUFFIX.match(text))
    in_line = (
        reach.y >= band.y - 0.35 * height
        and reach.bottom
        <= band.bottom + (0.4 if text[-1 if leading else 0 :][:1] in DESCENDING else 0.15) * height + 1
    )
    underscore = reach.y >= band.bottom and reach.width >= 2 * reach.height
    speck = underscore or reach.area <= max(1, 0.008 * height**2)
    near = [
        letter
        for letter in letters
        if letter.char != " " and min(abs(letter.x - end.x), abs(letter.x - end.right)) < 2 * height
    ]
    close = [piece for piece in solid if max(end.x - piece.right, piece.x - end.right) < APART * height]
    # A lone letter that outgrows the digits is one of them, run together with a border or a caret.
    tallest = 1.25 * height + 1 if len(text) == 1 and text in ascii_letters else 1.6 * height
    towering = any(piece.height > tallest for piece in close)
    lettered = named and in_line and not towering and all(letter.sure > CLEAR for letter in near)
    if (
        fits
        and abs(reach.height - height) <= 1 + 0.15 * height
        and text[-1 if leading else 0] not in LIKE_DIGITS
    ):
        fits = digit_chances([layout.glyph(nearest)])[0, NO_DIGIT] > 1 - WHOLE
    if not leading and gap < APART and re.match(r"[.,][A-Za-z]", text):
        return Undefined(f"what follows the point in {text!r} may be a digit")
    gap -= 0.15 * (cells[0 if leading else -1].text == "1")
    harmless = (
        (lettered and (fits or (gap >= TOUCHING and any(map(str.isalnum, text))))) or gap >= APART or speck
    )
    if not harmless and not is_icon(layout, nearest, cells):
        return Undefined("something that is no digit touches the number, and may hide one")
    if not named and any(piece.right > rect.x and piece.x < rect.right for piece in pieces):
        tall = [piece for piece in pieces if abs(piece.height - height) <= 1 + 0.15 * height]
        if (digit_chances([layout.glyph([piece]) for piece in tall])[:, NO_DIGIT] < WHOLE).any():
            return Undefined("the two readers disagree on how many digits there are")
    words = re.split(" +", "".join(_marked(letter, rect) for letter in letters))
    if any(word.count("i") > 2 and word.count("o") > 1 for word in words):
        return Undefined(f"other text runs through the rectangle's side: {text!r}")
    scale = not leading and gap < SPACE and re.match(r"[kKMB](?![A-Za-z])", text)
    if scale and reach.right > rect.right + 1:
        return Undefined(RUNS_ON)
    shown = _inside(letters, rect)
    if leading and text[-2:-1] == "-" and not text[-1].isalnum() and not shown.endswith(text[-2:]):
        return Undefined("the number's sign lies beyond the rectangle's side")
    return [cell(f" {shown}" if leading else f"{shown} ", pieces)]


def _marked(letter: Letter, rect: Rect) -> str:
    """ "i" for a letter inside the rectangle, "o" for one outside, and a space for anything else."""
    return " " if not letter.char.isalpha() else "i" if rect.x <= letter.x <= rect.right else "o"
