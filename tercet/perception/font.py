"""A game's own glyphs, taught from labelled crops and kept in the atlas as NAME.font.json."""

import itertools
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.images import Image, as_bgra
from tercet.perception.ink import Colour, Ink, Piece, extent, ink_colours
from tercet.perception.reading import Glyph
from tercet.perception.rectangle import Line, box_of, inside

VERSION = 1
MAX_GLYPHS = 1024
MAX_SIDE = 256  # pixels, of one glyph
MAX_CROP = 1 << 20  # pixels; a crop is a line of text, not a screenshot
DIFFERENT = 0.42  # of full ink, over a patch as wide as a stroke; one glyph under noise stays below 0.3
MARGIN = 0.1  # by which the best glyph must beat one of another character
NARROWEST = 0.52  # of a row's height; glyphs that touch are each at least this wide
GLYPH_COST = 0.2  # added to each glyph's difference, so that a colon is not read as two points
TOUCHING = 0.3  # of a row's height; unknown ink this near the glyphs may be more of the text
SPACE, DIGIT_SPACE = 0.45, 0.7  # of a row's height; a wider gap is a space. A 1 has wide empty sides.
SHADES = ".123456789abcde#"  # a pixel's ink in the file, from none to full


@dataclass(frozen=True, slots=True)
class TaughtGlyph:
    char: str
    ink: Image
    drop: int  # pixels from the line's baseline down to the glyph's bottom


@dataclass(frozen=True, slots=True, eq=False)
class Font:
    """Taught glyphs. `colour` is their ink's, where it takes that to tell them from the backdrop."""

    name: str
    glyphs: tuple[TaughtGlyph, ...]
    height: int
    colour: Colour | None

    def lines(self, picture: Image, rect: Rect) -> list[Line] | None:
        """The region in this font's glyphs, or None if they do not account for all of its ink."""
        blank = False
        for colour in itertools.chain(
            [self.colour] if self.colour else [], [None], ink_colours(picture[rect.slices])
        ):
            ink = Ink(picture, rect, colour)
            rows = [
                self._row(ink, rect, body, pieces, 1.0)
                or self._row(ink, rect, body, pieces, body.height / self.height)
                for body, pieces in ink.rows
            ]
            if rows and all(inside(row, rect) for row in rows):
                return [Line(row, box_of(inside(row, rect))) for row in rows]
            blank = blank or (colour is None and not rows)
        return [] if blank else None

    def _row(self, ink: Ink, rect: Rect, body: Rect, pieces: list[Piece], scale: float) -> tuple[Glyph, ...]:
        """The cheapest way to spell the pieces from left to right, or nothing."""
        widest = round(max(glyph.ink.shape[1] for glyph in self.glyphs) * scale) + 1
        atoms = [
            atom for piece in pieces for atom in (ink.columns(piece) if piece.box.width > widest else [piece])
        ]
        paths: dict[int, tuple[float, list[Glyph]]] = {0: (0.0, [])}
        for start, atom in enumerate(atoms):
            if atom.box.right <= rect.x or _is_caret(atom.box, body):
                # A neighbour outside may be in another font.
                skipped = (
                    1 + paths.get(start, (0.0,))[0],
                    [] if atom.box.right <= rect.x else paths.get(start, (0, []))[1],
                )
                if atom.box.right <= rect.x or start in paths:
                    paths.setdefault(start + 1, skipped)
            for end in range(start + 1, len(atoms) + 1) if start in paths else ():
                box = extent(atoms[start:end])
                if box.width > widest + 0.07 * body.height:
                    break
                if found := self._match(ink, body, atoms[start:end], scale):
                    cost = paths[start][0] + found[0] + GLYPH_COST
                    if end not in paths or cost < paths[end][0]:
                        paths[end] = (
                            cost,
                            [*paths[start][1], Glyph(found[1], box.x, box.right, box.y, box.bottom, 1.0)],
                        )
        glyphs = paths[max(paths)][1]
        if not glyphs or any(atom.box.x < rect.right for atom in atoms[max(paths) :]):
            return ()
        known = box_of(glyphs)
        unknown = [
            atom.box for atom in atoms if not known.encloses(atom.box) and not _is_caret(atom.box, body)
        ]
        if any(max(box.x - known.right, known.x - box.right) <= TOUCHING * body.height for box in unknown):
            return ()
        spaced = glyphs[:1]
        for before, glyph in itertools.pairwise(glyphs):
            if glyph.left - before.right > (DIGIT_SPACE if before.char.isdigit() else SPACE) * body.height:
                spaced.append(Glyph(" ", before.right, glyph.left, glyph.top, glyph.bottom, 1.0))
            spaced.append(glyph)
        return tuple(spaced)

    def _match(self, ink: Ink, body: Rect, atoms: list[Piece], scale: float) -> tuple[float, str] | None:
        box, slack = extent(atoms), 1 + 0.07 * body.height
        sized = [
            glyph
            for glyph in self.glyphs
            if abs(glyph.ink.shape[1] * scale - box.width) <= slack
            and abs(glyph.ink.shape[0] * scale - box.height) <= slack
            and (
                abs(glyph.drop * scale - box.bottom + body.bottom) <= slack or box.height > 0.7 * body.height
            )
        ]
        if not sized:
            return None
        picture = ink.picture(atoms)
        ranked = sorted((_difference(picture, glyph.ink, self.height), glyph.char) for glyph in sized)
        rival = next((score for score, char in ranked if char != ranked[0][1]), 1.0)
        return ranked[0] if ranked[0][0] <= DIFFERENT and rival - ranked[0][0] >= MARGIN else None


def _is_caret(box: Rect, body: Rect) -> bool:
    return 6 * box.width <= box.height and box.y < body.y and box.bottom > body.bottom


def _difference(ink: Image, taught: Image, height: int) -> float:
    apart = cv2.absdiff(cv2.resize(ink, taught.shape[::-1], interpolation=cv2.INTER_AREA), taught)
    stroke = max(1, round(height / 7))
    return float(cv2.blur(apart, (stroke, stroke)).max()) / 255


def load_font(name: str, data: bytes) -> Font:
    """The font in the content of an atlas file NAME.font.json."""
    place = f"{name}.font.json"
    try:
        stored = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise TercetError(f"{place}: not JSON ({error}); make it again with `tercet teach`") from None
    version = stored.get("version") if isinstance(stored, dict) else None
    if version != VERSION:
        raise TercetError(f"{place}: its version is {version!r}, and this Tercet reads version {VERSION}")
    try:
        glyphs = tuple(_stored_glyph(entry) for entry in stored["glyphs"][: MAX_GLYPHS + 1])
        height, colour = int(stored["height"]), stored["color"]
        if not (0 < len(glyphs) <= MAX_GLYPHS and 0 < height <= MAX_SIDE):
            raise ValueError(f"it needs 1 to {MAX_GLYPHS} glyphs and a height of 1 to {MAX_SIDE}")
        if colour is not None:
            red, green, blue = bytes.fromhex(colour.removeprefix("#"))
            colour = (blue, green, red)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise TercetError(f"{place}: not a font ({cause}); make it again with `tercet teach`") from None
    return Font(name, glyphs, height, colour)


def _stored_glyph(entry: Any) -> TaughtGlyph:
    char, rows = entry["char"], entry["rows"]
    if not (isinstance(char, str) and len(char) == 1):
        raise ValueError(f"{char!r} is not one character")
    if not (0 < len(rows) <= MAX_SIDE and all(0 < len(row) == len(rows[0]) <= MAX_SIDE for row in rows)):
        raise ValueError(f"the rows of {char!r} must be of one length, and at most {MAX_SIDE} each way")
    if not set("".join(rows)) <= set(SHADES):
        raise ValueError(f"the rows of {char!r} may hold only {SHADES}")
    ink = np.array([[17 * SHADES.index(shade) for shade in row] for row in rows], np.uint8)
    return TaughtGlyph(char, ink, int(entry["drop"]))


def teach_font(samples: Sequence[tuple[Image, str]]) -> bytes:
    """The content of a font file, from crops of one line each and what they say."""
    if not samples:
        raise TercetError("teaching a font needs at least one crop with its label")
    crops = [_crop(number, image, label) for number, (image, label) in enumerate(samples, 1)]
    # The plain separation, or one ink colour for all the crops: whichever parts them most cleanly.
    tries = {
        colour: [_parted(picture, rect, chars, colour) for _, picture, rect, chars in crops]
        for colour in [None, *ink_colours(crops[0][1])]
    }
    colour = min(tries, key=lambda key: sum(parted[0] if parted else 1000 for parted in tries[key]))
    glyphs: list[TaughtGlyph] = []
    for (place, _, _, chars), parted in zip(crops, tries[colour], strict=True):
        if parted is None:
            raise TercetError(
                f"{place}: its ink does not part into {len(chars)} glyphs on one line; check the label, "
                "and crop to the text with a pixel or two of room"
            )
        for glyph in parted[1]:
            twins = {other.char for other in glyphs if _same(glyph, other)}
            if twins - {glyph.char}:
                other = min(twins - {glyph.char})
                raise TercetError(
                    f"{place}: its {glyph.char!r} looks just like a {other!r}; check the labels"
                )
            if not twins:
                glyphs.append(glyph)
    if len(glyphs) > MAX_GLYPHS or max(max(glyph.ink.shape) for glyph in glyphs) > MAX_SIDE:
        raise TercetError(f"a font may have {MAX_GLYPHS} glyphs of at most {MAX_SIDE} pixels a side")
    heights = sorted(len(glyph.ink) for glyph in glyphs)
    stored = {
        "version": VERSION,
        "height": heights[3 * len(heights) // 4],
        "color": colour and "#" + bytes(colour[::-1]).hex(),
        "glyphs": [
            {
                "char": glyph.char,
                "drop": glyph.drop,
                "rows": ["".join(SHADES[round(v / 17)] for v in row) for row in glyph.ink.tolist()],
            }
            for glyph in sorted(glyphs, key=lambda glyph: glyph.char)
        ],
    }
    return (json.dumps(stored, indent=1, ensure_ascii=False) + "\n").encode()


def _crop(number: int, image: Image, label: str) -> tuple[str, Image, Rect, str]:
    place, chars = f"crop {number} ({label!r})", "".join(label.split())
    picture = as_bgra(image, place)
    rect = Rect(0, 0, picture.shape[1], picture.shape[0])
    if not chars:
        raise TercetError(f"{place}: the label is empty; give the characters that the crop shows")
    if rect.area > MAX_CROP:
        raise TercetError(f"{place}: {rect.width}x{rect.height} is too large; crop it to one line of text")
    return place, picture, rect, chars


def _same(one: TaughtGlyph, other: TaughtGlyph) -> bool:
    alike = one.ink.shape == other.ink.shape and one.drop == other.drop
    return alike and _difference(one.ink, other.ink, len(one.ink)) < MARGIN


def _parted(
    picture: Image, rect: Rect, chars: str, colour: Colour | None
) -> tuple[float, list[TaughtGlyph]] | None:
    """A measure of how forced it was to cut a crop into `chars`, and the glyphs that this gave."""
    ink = Ink(picture, rect, colour)
    if len(ink.rows) != 1:
        return None
    body, pieces = ink.rows[0]
    groups: list[list[Piece]] = []
    for piece in pieces:
        last, box = extent(groups[-1]) if groups else None, piece.box
        if last and min(last.right, box.right) - max(last.x, box.x) > 0.5 * min(last.width, box.width):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    forced = len(chars) - len(groups)
    if forced and any(piece.box == rect for piece in pieces):
        return None  # the background was taken for ink
    shares = [1] * len(groups)
    for _ in range(forced):  # glyphs that touch: the widest pieces hold the extra characters
        shares[max(range(len(groups)), key=lambda at: extent(groups[at]).width / shares[at])] += 1
    parts = [
        part for group, share in zip(groups, shares, strict=True) for part in _shared(ink, body, group, share)
    ]
    if len(parts) != len(chars) or any(extent(part).width > 1.6 * body.height for part in parts):
        return None
    glyphs = [
        TaughtGlyph(char, ink.picture(part), extent(part).bottom - body.bottom)
        for char, part in zip(chars, parts, strict=True)
    ]
    # More ink breaks a tie, so that the strokes win over their holes and highlights.
    inked = sum(float(glyph.ink.sum()) for glyph in glyphs) / (255 * rect.area)
    return 2 * forced + (0.2 if colour else 0) - inked, glyphs


def _shared(ink: Ink, body: Rect, group: list[Piece], share: int) -> list[list[Piece]]:
    """A group of pieces as `share` glyphs, cut where it is thinnest; none if it is too narrow for that."""
    box = extent(group)
    if share == 1 or box.width / share < max(3, NARROWEST * body.height):
        return [group] if share == 1 else []
    weight, pitch = ink.picture(group).sum(axis=0), box.width / share
    near = [range(round((at - 0.25) * pitch), round((at + 0.25) * pitch) + 1) for at in range(1, share)]
    cuts = [box.x + min(columns, key=lambda x: int(weight[x - 1]) + int(weight[x])) for columns in near]
    atoms = [atom for piece in group for atom in ink.columns(piece)]
    return [
        [atom for atom in atoms if left <= atom.box.x < right]
        for left, right in itertools.pairwise([box.x, *cuts, box.right])
    ]
