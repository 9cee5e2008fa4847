"""The loops that turn a picture into boxes of ink.

An edge lies between two neighbouring pixels that differ. Edges that meet form an outline, whose box is that
of its ink. A box is a row of left, top, right and bottom, and tables of boxes are sorted by their top.
"""

from typing import Any

import cv2
import numpy as np
from numpy import int16, uint8

from tercet.core.kernels import Array, at, kernel

CONTRAST = 24  # levels, in any channel, that make an edge; greyed-out text has twice as much
ACROSS, DOWN = uint8(1), uint8(2)  # the edges that start at the top left corner of a pixel
LOWEST_LETTER = 5  # pixels; lower ink is a mark, such as a dot, an accent or a dash
TALLEST_LETTER = 160  # pixels
SHORTEST_RULE = (
    24  # pixels of a straight edge that is a border or an underline, if twice its outline's height
)
LONGEST_STEM = 40  # pixels; a longer upright edge of a frame is never part of a letter that touches it
SMALLEST_KEY = 20  # pixels of height, from which a frame may hold only a mark
SLENDER = 13  # times its width, from which an upright bar is a caret or a separator
SIMILAR = 1.5  # the most that the heights of "W" and "o" differ, as a factor
UNEQUAL = 2.3  # the same for "(" and "o"
LETTER_GAP = 0.9  # of the taller neighbour's height
WORD_GAP = 1.25  # the same beside a word; a space in a monospaced font is about 1
ACCENT_GAP = 0.35  # of the height of the letters that an accent belongs to
TANGLED = 24  # upright edges in a column of a box, on average; a line of text has at most 16
PLAIN, UNDERLINED, FRAME = range(3)

_PIXELS, _EDGES, _BOXES = Array(np.uint32, 2), Array(uint8, 2), Array(np.int32, 2)
_NUMBERS, _WRITTEN_NUMBERS = Array(np.int64, 1), Array(np.int64, 1, True)
_WRITTEN_EDGES, _WRITTEN_BOXES = Array(uint8, 2, True), Array(np.int32, 2, True)
_WRITTEN_FLOATS = Array(np.float64, 1, True)


def _differ(one: Any, other: Any) -> Any:
    blue = abs(int16(uint8(one)) - int16(uint8(other)))
    green = abs(int16(uint8(one >> 8)) - int16(uint8(other >> 8)))
    red = abs(int16(uint8(one >> 16)) - int16(uint8(other >> 16)))
    return (int16(blue) >= CONTRAST) | (int16(green) >= CONTRAST) | (int16(red) >= CONTRAST)


def edges_of(pixels: Any) -> Any:
    """ACROSS and DOWN for each pixel. The rows are padded so that they can be scanned eight at a time."""
    height, width = pixels.shape
    edges = np.zeros((height + 1, width // 8 * 8 + 8), np.uint8)
    _find_edges(pixels, edges)
    return edges


@kernel(_PIXELS, _WRITTEN_EDGES)
def _find_edges(pixels: Any, edges: Any) -> None:
    for y in range(len(pixels)):
        row, above, out = at(pixels, y), at(pixels, max(y - 1, 0)), at(edges, y)
        out[0] = _differ(row[0], above[0])
        for x in range(1, pixels.shape[1]):
            out[x] = _differ(row[x], above[x]) * ACROSS + _differ(row[x], row[x - 1]) * DOWN


def changed(old: Any, new: Any) -> Any:
    """The x, y, width and height of the box around the pixels that differ. It is empty if none does."""
    return cv2.boundingRect((old != new).view(uint8))


def _sides(boxes: Any, box: int) -> Any:
    return boxes[box, 0], boxes[box, 1], boxes[box, 2], boxes[box, 3]


def _upright(edges: Any, y: int, left: int, right: int) -> int:
    """The number of upright edges in a row, from `left` to `right` inclusive."""
    count = 0
    for x in range(left, right + 1):
        count += at(edges, y)[x] >> 1
    return count


def _root(parents: Any, item: int) -> int:
    while parents[item] != item:
        parents[item] = item = parents[parents[item]]
    return item


def _unite(parents: Any, one: int, other: int) -> None:
    one, other = _root(parents, one), _root(parents, other)
    parents[max(one, other)] = min(one, other)


def _unions(boxes: Any, parents: Any) -> Any:
    """The box around each set. It replaces each parent by the number of its set."""
    unions = np.empty_like(boxes)
    return unions[: _fill_unions(boxes, parents, unions)]


@kernel(_BOXES, _WRITTEN_NUMBERS, _WRITTEN_BOXES)
def _fill_unions(boxes: Any, parents: Any, unions: Any) -> int:
    count = 0
    for item in range(len(boxes)):
        first = parents[item] == item
        parents[item] = label = count if first else parents[parents[item]]
        count += first
        for side in range(4):
            old, new = unions[label, side], boxes[item, side]
            unions[label, side] = new if first else min(old, new) if side < 2 else max(old, new)
    return count


def outlines_of(edges: Any) -> Any:
    """The outlines' boxes, the level runs that they are made of, and the outline of each run."""
    words = edges.view(np.uint64)
    most = 16 * np.count_nonzero(words)  # each edge starts a run, or ends one in the next row
    runs, parents = np.empty((most, 4), np.int32), np.empty(most, np.int64)
    count = _find_runs(edges, words, runs, parents, np.zeros(edges.shape[1], np.int64))
    return _unions(runs[:count], parents), runs[:count], parents[:count]


@kernel(_EDGES, Array(np.uint64, 2), _WRITTEN_BOXES, _WRITTEN_NUMBERS, _WRITTEN_NUMBERS)
def _find_runs(edges: Any, words: Any, runs: Any, parents: Any, above: Any) -> int:
    count = 0
    for y in range(len(edges)):
        row, last, joined = at(edges, y), at(edges, max(y - 1, 0)), False
        for word in range(words.shape[1]):
            if joined or words[y, word] or words[max(y - 1, 0), word]:
                for x in range(8 * word, 8 * word + 8):
                    from_above = y > 0 and last[x] & DOWN
                    if not joined and (row[x] or from_above):
                        runs[count, 0], runs[count, 1], runs[count, 3], parents[count] = x, y, y, count
                        count += 1
                    if joined or row[x] or from_above:
                        if from_above:
                            _unite(parents, above[x], count - 1)
                        runs[count - 1, 2], above[x], joined = x, count - 1, row[x] & ACROSS > 0
    return count


def _holds_a_label(pixels: Any, boxes: Any, outer: int) -> bool:
    """Whether an outline encloses ink, as a button does, and not only the holes of a letter."""
    left, top, right, bottom = _sides(boxes, outer)
    around = pixels[max(top - 1, 0), max(left - 1, 0)], pixels[min(bottom, len(pixels) - 1), max(left - 1, 0)]
    for inner in range(outer + 1, len(boxes)):
        if boxes[inner, 1] >= bottom:
            break
        if left + 2 <= boxes[inner, 0] and boxes[inner, 2] <= right - 2:
            x, y, x2, y2 = _sides(boxes, inner)
            large = y2 - y >= LOWEST_LETTER or (bottom - top >= SMALLEST_KEY and y2 > y)
            if large and x2 > x and top + 2 <= y and y2 <= bottom - 2:
                middle = pixels[(y + y2) // 2, (x + x2) // 2]
                shows_through = not (_differ(middle, around[0]) and _differ(middle, around[1]))
                if x2 - x < 2 or not (shows_through and _differ(middle, pixels[(y + y2) // 2, x - 1])):
                    return True
    return False


def kinds_of(pixels: Any, edges: Any, boxes: Any, runs: Any, owners: Any) -> Any:
    """For each outline PLAIN, UNDERLINED or FRAME."""
    kinds, lengths, ends = np.full(len(boxes), PLAIN), np.zeros(len(boxes)), np.full(len(boxes), 0)
    _find_kinds(pixels, edges, boxes, runs, owners, kinds, lengths, ends)
    return kinds


@kernel(_PIXELS, _EDGES, _BOXES, _BOXES, _NUMBERS, _WRITTEN_NUMBERS, _WRITTEN_FLOATS, _WRITTEN_NUMBERS)
def _find_kinds(
    pixels: Any, edges: Any, boxes: Any, runs: Any, owners: Any, kinds: Any, lengths: Any, ends: Any
) -> None:
    for run in range(len(runs)):
        (left, y, right, _), owner = _sides(runs, run), owners[run]
        top, bottom = boxes[owner, 1], boxes[owner, 3]
        lengths[owner] += right - left + _upright(edges, y, left, right)
        if right - left >= max(SHORTEST_RULE, 1.1 * (bottom - top)):  # longer than the bar of a "T"
            ends[owner] |= (y <= top + 1) + 2 * (y >= bottom - 1)
            kinds[owner] = UNDERLINED if right - left >= 2 * (bottom - top) else kinds[owner]
    for box in range(len(boxes)):
        width, height = boxes[box, 2] - boxes[box, 0], boxes[box, 3] - boxes[box, 1]
        # The outline of a letter goes all the way round it. A faint border falls into bars and corners.
        broken = lengths[box] < 1.7 * (width + height) or height > SLENDER * width
        roomy = height > 2 * LOWEST_LETTER + 2 and 2 * width >= height
        framing = ends[box] == 3 or height > TALLEST_LETTER or (broken and height >= SMALLEST_KEY)
        if framing or (roomy and _holds_a_label(pixels, boxes, box)):
            kinds[box] = FRAME


def without_rules(edges: Any, boxes: Any, runs: Any, owners: Any, kinds: Any) -> Any:
    """What is left of frames and underlines without their straight edges: the letters that touch them."""
    rest = np.zeros_like(edges)
    _keep_letters(edges, boxes, runs, owners, kinds, rest)
    return rest


@kernel(_EDGES, _BOXES, _BOXES, _NUMBERS, _NUMBERS, _WRITTEN_EDGES)
def _keep_letters(edges: Any, boxes: Any, runs: Any, owners: Any, kinds: Any, rest: Any) -> None:
    for run in range(len(runs)):
        owner = owners[run]
        if kinds[owner] == PLAIN:
            continue
        left, y, right, _ = _sides(runs, run)
        stem = min(LONGEST_STEM, 0.7 * (boxes[owner, 3] - boxes[owner, 1]))
        for x in range(left, right + 1):
            if x < right < left + SHORTEST_RULE:
                rest[y, x] |= ACROSS
            if edges[y, x] & DOWN and not (y and edges[y - 1, x] & DOWN):
                end = y
                while edges[end, x] & DOWN:
                    end += 1
                for row in range(y, end if kinds[owner] == UNDERLINED or end - y < stem else y):
                    rest[row, x] |= DOWN


def continue_a_word(boxes: Any, letters: Any) -> Any:
    """For each box, whether a letter of about its height stands right beside it."""
    found = np.zeros(len(boxes), np.bool_)
    _find_continued(boxes, letters, found)
    return found


@kernel(_BOXES, _BOXES, Array(np.bool_, 1, True))
def _find_continued(boxes: Any, letters: Any, found: Any) -> None:
    for box in range(len(boxes)):
        left, top, right, bottom = _sides(boxes, box)
        for n in range(len(letters)):
            shared = min(bottom, letters[n, 3]) - max(top, letters[n, 1])
            found[box] |= 2 * shared >= bottom - top and max(left - letters[n, 2], letters[n, 0] - right) <= 2


def _ruled_between(edges: Any, left: int, right: int, top: int, bottom: int) -> bool:
    """Whether a thin line, such as a table's, passes through this gap."""
    last = -9
    for x in range(left, right + 1):
        if edges[max(top - 2, 0), x] & edges[(top + bottom) // 2, x] & edges[bottom, x] & DOWN:
            if x - last <= 2:
                return True
            last = x
    return False


def joined(boxes: Any, edges: Any, loose_marks: bool) -> Any:
    """One round of joining neighbours into lines. A mark joins only the nearest, so it never links two."""
    parents = np.arange(len(boxes))
    _join(boxes, edges, int(loose_marks), parents, parents.copy(), np.full(len(boxes), np.inf))
    return _unions(boxes, parents)


@kernel(_BOXES, _EDGES, int, _WRITTEN_NUMBERS, _WRITTEN_NUMBERS, _WRITTEN_FLOATS)
def _join(boxes: Any, edges: Any, loose_marks: int, parents: Any, hosts: Any, nearest: Any) -> None:
    for one in range(len(boxes)):
        reach = 2 * boxes[one, 3] - boxes[one, 1] + LOWEST_LETTER
        for other in range(one + 1, len(boxes)):
            if boxes[other, 1] > reach:
                break
            left, right = min(boxes[one, 2], boxes[other, 2]), max(boxes[one, 0], boxes[other, 0])
            if right - left > TALLEST_LETTER:
                continue
            taller = boxes[one, 3] - boxes[one, 1] >= boxes[other, 3] - boxes[other, 1]
            tall, low = (one, other) if taller else (other, one)
            height, width = boxes[tall, 3] - boxes[tall, 1], boxes[tall, 2] - boxes[tall, 0]
            size, length = boxes[low, 3] - boxes[low, 1], boxes[low, 2] - boxes[low, 0]
            gap, shared = right - left, min(boxes[one, 3], boxes[other, 3]) - boxes[other, 1]
            if gap > (WORD_GAP if width >= 1.5 * height else LETTER_GAP) * max(height, LOWEST_LETTER):
                continue
            if gap > 1 and _ruled_between(edges, left, right, boxes[tall, 1], boxes[tall, 3]):
                continue
            # A bracket stands close to its word. An icon or a separator is no word, and stands further off.
            close = gap <= (0.3 * size if 4 * width < 3 * height else 2) and height <= SLENDER * width
            alike = height <= size * (UNEQUAL if close or width >= 1.5 * height else SIMILAR)
            if size >= LOWEST_LETTER and alike and shared >= 0.6 * size:
                _unite(parents, one, other)
                nearest[one] = nearest[other] = -1
            # Neither a letter nor a word is a mark of its neighbour.
            if size >= max(LOWEST_LETTER, 0.65 * height) or (size > LOWEST_LETTER and length > 2 * size):
                continue
            small = size < LOWEST_LETTER
            if height < LOWEST_LETTER:
                belongs = loose_marks > 0 and -shared <= LOWEST_LETTER
            elif shared > 0:  # punctuation or a hole
                belongs = (
                    length <= 2.5 * height
                    if small
                    else gap <= -length or max(length, 2 * gap) <= height <= width / 1.5
                )
            else:  # an accent or an underscore
                accent = low == one and length <= 0.6 * height
                belongs = max(gap, -shared) <= ACCENT_GAP * height and (
                    accent or (small and length < 3 * height)
                )
            distance = max(gap, 0) + 2 * max(-shared, 0) + 0.5 * (low == other)
            if belongs and distance < nearest[low]:
                nearest[low], hosts[low] = distance, tall
    for mark in range(len(boxes)):
        _unite(parents, mark, hosts[mark] if nearest[mark] >= 0 else mark)


def survey(edges: Any, boxes: Any) -> Any:
    """For each box, the share of edges on a ring around it, and the row that parts two lines in it, or 0."""
    roughness, valleys = np.zeros(len(boxes)), np.zeros(len(boxes), np.int32)
    _survey(edges, boxes, roughness, valleys, np.zeros(len(edges), np.int32))
    return roughness, valleys


@kernel(_EDGES, _BOXES, _WRITTEN_FLOATS, Array(np.int32, 1, True), Array(np.int32, 1, True))
def _survey(edges: Any, boxes: Any, roughness: Any, valleys: Any, stems: Any) -> None:
    margin = LOWEST_LETTER + 2
    for box in range(len(boxes)):
        left, top, right, bottom = _sides(boxes, box)
        # Only edges that cross the ring count, so a border beside the text leaves its ground plain.
        crossings = (top > 0) * _upright(edges, top - (top > 0), left, right) + _upright(
            edges, bottom, left, right
        )
        for y in range(top, bottom):
            crossings += (edges[y, left - (left > 0)] & ACROSS) + (edges[y, right] & ACROSS)
        roughness[box] = crossings / (2 * (right - left + bottom - top))
        if bottom - top > 2 * margin:
            valley, above, below, total = top + margin, 0, 0, 0
            for y in range(top, bottom):
                stems[y] = _upright(edges, y, left, right)
                total += stems[y]
                valley = y if top + margin <= y < bottom - margin and stems[y] < stems[valley] else valley
            for y in range(top, bottom):
                above, below = (max(above, stems[y]), below) if y < valley else (above, max(below, stems[y]))
            roughness[box] += total > TANGLED * (right - left)
            parted = 5 * stems[valley] < min(above, below) and 4 * min(above, below) > max(above, below)
            if parted and right - left > bottom - top:
                valleys[box] = valley
