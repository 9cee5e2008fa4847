"""Finds the lines of text in a picture: by their outlines on a plain ground, and elsewhere with PP-OCR."""

from functools import reduce
from itertools import groupby, product
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect
from tercet.core.images import Image, pixels_of
from tercet.perception import outlines
from tercet.perception.outlines import DOWN, FRAME, LOWEST_LETTER, PLAIN, TALLEST_LETTER
from tercet.perception.paddle import Paddle

Boxes = NDArray[np.int32]

ROUNDS = 4  # of joining: letters into words, their marks, words into lines, and the marks that stand alone
LONGEST_MARK = 40  # pixels; lower ink than a letter that is longer than this is a rule or a squiggle
BOLD_MARK = 96  # levels; a fainter mark that stands alone is a speck or the corner of a border
ROUGH = 0.12  # the share of edges on a ring around a line, from which its ground is not plain
FAINT = 0.45  # of the strongest ink in a line; greyed-out text has less
INSET = 2  # pixels; an outline this near the side of a button is its border
CELL = 8  # pixels a side of the cells in which textures are traced
BUSY = 10  # edges in a cell that belong to no line on a plain ground, from which the cell is textured
SMALLEST_TEXTURE = 30  # cells; a smaller one is an icon
WINDOW = 96  # pixels around a change and its lines that are searched with it
PATCH = 384  # pixels a side of one call of the detector, which bounds its memory to about 40 MB
CONTEXT = 16  # pixels around a patch that the detector sees too
CORE = 0.25  # the detector's probability, from which a pixel is in the core of a line
LINE = 0.45  # its mean over a line's core, below which the line is dropped
UNSHRINK = 0.5  # a line's ink reaches beyond its core by this times the core's area over its perimeter


class Layout(NamedTuple):
    lines: list[Rect]  # the box of each line's ink, or of an icon
    textures: list[Rect]  # where the ground is not plain, so that there may be more lines
    cut: bytes = b""  # stands for the outlines that reach the picture's edge


def find_lines(image: Image) -> Layout:
    """The result depends only on the pixels, and moves with them when they scroll."""
    pixels = pixels_of(np.ascontiguousarray(image))
    edges = outlines.edges_of(pixels)
    letters, debris, rest, cut = _letters(pixels, edges)
    lines = _in_lines(letters, edges)
    roughness, valleys = outlines.survey(edges, lines)
    found, rough = [], []
    for (x, y, right, bottom), share, valley in zip(lines.tolist(), roughness, valleys.tolist(), strict=True):
        box = Rect(x, y, right - x, bottom - y)
        if share > ROUGH or box.height > TALLEST_LETTER:
            rough.append(box)
        else:
            found += _parted(edges, box, valley) if valley else [box]
    textures = _textures(edges, rest, rough, debris)
    # Beside an icon or in tightly set text a ring is rough too, but no texture is there.
    found += [box for box in rough if not any(box.overlap(area) for area in textures)]
    return Layout(sorted({box for box in found if _could_be_text(image, box)}), textures, cut)


def update_lines(old: Image, layout: Layout, new: Image) -> tuple[Layout, Rect]:
    """What `find_lines(new)` gives, and the box around what changed. A small change is searched alone."""
    whole, change = Rect(0, 0, *new.shape[1::-1]), Rect(*outlines.changed(pixels_of(old), pixels_of(new)))
    if change.width <= 0:
        return layout, change
    was = [line for line in layout.lines if line.grown(3 * line.height).overlap(change)]
    window = reduce(Rect.union, was, change).grown(WINDOW).overlap(whole) or whole
    if 4 * window.area < whole.area and not any(window.overlap(area) for area in layout.textures):
        before, after = (find_lines(image[window.slices]) for image in (old, new))
        seen, now = ({line.moved(*window[:2]) for line in each.lines} for each in (before, after))
        gone, come = seen - now, now - seen
        # The window is large enough if it showed the old lines as they were, and has room around the new.
        roomy = all(window.encloses(line.grown(3 * line.height).overlap(whole) or line) for line in come)
        # A frame that reaches beyond the window must keep its shape, and the label that it is known by.
        held = before.cut == after.cut and all(any(map(line.overlap, come)) for line in gone)
        if gone <= set(was) <= seen and roomy and held and not after.textures:
            return Layout(sorted(set(layout.lines) - gone | come), layout.textures), change
    return find_lines(new), change


def enclosed_lines(image: Image) -> list[Rect]:
    """The lines within the border of the picture, which is a button's box and a pixel more."""
    edges = outlines.edges_of(pixels_of(np.ascontiguousarray(image)))
    boxes = outlines.outlines_of(edges)[0]
    sides = (boxes[:, :2] <= INSET).sum(axis=1) + (boxes[:, 2:] + INSET >= image.shape[1::-1]).sum(axis=1)
    inner = sides <= 1  # a border or its corner reaches at least two
    lines = _in_lines(boxes[inner & (boxes[:, 3] > boxes[:, 1])], edges).tolist() if inner.any() else []
    return [Rect(x, y, right - x, bottom - y) for x, y, right, bottom in lines if bottom - y >= LOWEST_LETTER]


def parts_by_contrast(image: Image, line: Rect) -> list[Rect]:
    """The runs of words in a line that are either strong or faint."""
    pixels = image[line.slices][..., :3]
    away = np.abs(pixels - np.median(pixels, axis=(0, 1))).max(axis=2)
    columns, parts = np.flatnonzero(away.max(axis=0) >= outlines.CONTRAST), []
    words = np.split(columns, np.flatnonzero(np.diff(columns) > 3) + 1) if columns.size else []
    for _, group in groupby(words, lambda word: away[:, word].max() < FAINT * away.max()):
        own = np.concatenate(list(group))
        rows = np.flatnonzero(away[:, own].max(axis=1) >= outlines.CONTRAST)
        sides = (own[0], rows[0], own[-1] - own[0] + 1, rows[-1] - rows[0] + 1)
        parts.append(Rect(*map(int, sides)).moved(line.x, line.y))
    return parts


def _letters(pixels: Any, edges: Any) -> tuple[Boxes, Boxes, Any, bytes]:
    """The outlines that may be letters, the tangles that are too large for that, their edges, and `cut`."""
    boxes, runs, owners = outlines.outlines_of(edges)
    kinds = outlines.kinds_of(pixels, edges, boxes, runs, owners)
    rest = outlines.without_rules(edges, boxes, runs, owners, kinds)
    parts, part_runs, part_owners = outlines.outlines_of(rest)
    starts = part_runs[np.unique(part_owners, return_index=True)[1]]
    places = [table[:, 1].astype(np.int64) * rest.shape[1] + table[:, 0] for table in (runs, starts)]
    frames = owners[np.searchsorted(places[0], places[1], side="right") - 1]
    at_side = np.abs(parts - boxes[frames]) <= 1
    corner = (kinds[frames] == FRAME) & at_side[:, ::2].any(axis=1) & at_side[:, 1::2].any(axis=1)
    width, height = (parts[:, 2:] - parts[:, :2]).T
    # A word that touches a tight frame is wider.
    corner &= (width < 2 * height) | (height <= LOWEST_LETTER + 1)
    framing = outlines.kinds_of(pixels, rest, parts, part_runs, part_owners) == FRAME
    letters = np.concatenate([boxes[kinds == PLAIN], parts[~corner & ~framing & (width > 0)]])
    # What lies in a frame's corner is its rounding, unless it continues a word, as in a selection.
    cornered = parts[corner & ~framing & (np.minimum(width + 2, height) >= LOWEST_LETTER)]
    letters = np.concatenate([letters, cornered[outlines.continue_a_word(cornered, letters)]])
    tangles = parts[(corner | framing) & (np.minimum(width, height) > 2 * CELL)]
    cut = ((boxes[:, :2] <= 1) | (boxes[:, 2:] + 1 >= pixels.shape[::-1])).any(axis=1)
    return letters[letters[:, 3] > letters[:, 1]], tangles, rest, runs[cut[owners]].tobytes()


def _in_lines(boxes: Boxes, edges: Any) -> Boxes:
    boxes = boxes[np.argsort(boxes[:, 1], kind="stable")]
    for left in reversed(range(ROUNDS)):
        boxes = outlines.joined(boxes, edges, not left)
    return boxes[boxes[:, 2] > boxes[:, 0]]


def _parted(edges: Any, box: Rect, valley: int) -> list[Rect]:
    """The lines of a box in which descenders touch the line below."""
    parts = []
    for half in (box._replace(height=valley - box.y), Rect(box.x, valley, box.width, box.bottom - valley)):
        x, y, width, height = cv2.boundingRect(edges[half.y : half.bottom, half.x : half.right + 1] & DOWN)
        part = Rect(half.x + x, half.y + y, max(width - 1, 1), height)
        again = outlines.survey(edges, np.array([[*part[:2], part.right, part.bottom]], np.int32))[1].item()
        parts += _parted(edges, part, again) if again else [part]
    return parts


def _could_be_text(image: Image, box: Rect) -> bool:
    if box.height < LOWEST_LETTER:
        short = box.width <= LONGEST_MARK and min(box.x, box.y) > 0
        return short and int(np.ptp(image[box.grown(1).slices][..., 1])) >= BOLD_MARK
    return box.height <= TALLEST_LETTER


def _textures(edges: Any, rest: Any, rough: list[Rect], debris: Boxes) -> list[Rect]:
    """The areas that are dense with edges which make no clean lines."""
    busy = np.zeros((len(edges) // CELL + 1, edges.shape[1] // CELL + 1), np.uint8)
    tall = [Rect(x, y, right - x, bottom - y) for x, y, right, bottom in debris.tolist()]
    for source, boxes in ((edges, rough), (rest, tall)):
        for x, y, width, height in boxes:
            cells = np.s_[y // CELL : -(-(y + height) // CELL), x // CELL : -(-(x + width) // CELL)]
            part = source[
                cells[0].start * CELL : cells[0].stop * CELL, cells[1].start * CELL : cells[1].stop * CELL
            ]
            rows, columns = busy[cells].shape
            busy[cells] |= (
                cv2.resize(
                    (part > 0).view(np.uint8) * np.uint8(CELL * CELL),
                    (columns, rows),
                    interpolation=cv2.INTER_AREA,
                )
                >= BUSY
            )
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(busy, np.ones((3, 5), np.uint8)))
    counts = np.bincount(labels[busy > 0], minlength=len(stats))
    return [Rect(*(CELL * stats[at, :4]).tolist()) for at in np.flatnonzero(counts >= SMALLEST_TEXTURE)]


def detect_lines(paddle: Paddle, image: Image) -> list[Rect]:
    """The lines that PP-OCR's detector finds, on any ground."""
    whole = Rect(0, 0, image.shape[1], image.shape[0])
    chances = np.zeros(image.shape[:2], np.float32)
    for y, x in product(range(0, whole.height, PATCH), range(0, whole.width, PATCH)):
        patch = Rect(x, y, PATCH, PATCH).overlap(whole) or whole
        seen = patch.grown(CONTEXT).overlap(whole) or whole
        padded = np.pad(image[seen.slices], ((0, -seen.height % 32), (0, -seen.width % 32), (0, 0)), "edge")
        chances[patch.slices] = paddle.textness(padded)[patch.moved(-seen.x, -seen.y).slices]
    lines = []
    for stats in cv2.connectedComponentsWithStats((chances > CORE).view(np.uint8))[2][1:].tolist():
        core = Rect(*stats[:4])
        inside = chances[core.slices]
        if min(core.width, core.height) >= 2 and inside[inside > CORE].mean() >= LINE:
            line = core.grown(1 + round(UNSHRINK * core.area / (2 * (core.width + core.height))))
            lines.append(line.overlap(whole) or core)
    return [
        line for line in lines if not any(one.area > line.area and one.contains(line.centre) for one in lines)
    ]
