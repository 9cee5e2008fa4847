"""Groups the detector's cells into boxes.

Each cell names a role and its distance to the four sides of its control, up to `REACH`. A box starts as one
cell's guess and grows until the cells along its sides agree with it, so a control may have any size.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect
from tercet.perception.control_inputs import ROLES, STATES

STRIDE = 8  # pixels of a cell's side
REACH = 64  # pixels; a side that is farther from a cell counts as this far
# The detector's values for a cell: the probability of no control and of each role, the distances to the left,
# top, right and bottom, and the logit of each state.
CHANCES = slice(0, 1 + len(ROLES))
DISTANCES = slice(CHANCES.stop, CHANCES.stop + 4)
LOGITS = slice(DISTANCES.stop, DISTANCES.stop + len(STATES))
# The least probability of a cell that takes part, and of one that starts a box. They are low, because the
# classifier has the last word.
MEMBER, SEED = 0.15, 0.4
# Roles that lie inside others, such as a check box in a selected row. Their cells are grouped apart.
INNER = np.isin(ROLES, ("checkbox", "radio", "icon", "link"))
VOTING_DEPTH = STRIDE  # pixels, from the outermost cell inward, in which cells vote for a side
MOST_ROUNDS = 80  # a round adds up to REACH on each side, so this spans an 8K screen
FRINGE = 4  # pixels around a box, whose cells start no box of their own
NEAR = 6  # pixels; a vote counts less with the square of this plus the distance to the side
POWER = 3  # of a cell's probability in its vote, since a cell just outside a control believes itself inside
LONG = 2 * REACH  # pixels; a box this long may be only the end of a control
STRAIGHT = 7  # pixels by which the cells along one edge may differ about where it lies
MOSTLY = 0.9  # the share of them that must agree

Cells = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Box:
    rect: Rect
    chances: Cells  # of no control and of each role: the mean of its cells
    logits: Cells  # of each state


def boxes_of(cells: Cells, known: dict[bytes, list[Box]]) -> list[Box]:
    """`cells` is rows x columns x values. `known` keeps the boxes of each patch for the next call."""
    members = (cells[..., 0] < 1 - MEMBER).astype(np.uint8)
    _, patches, places, _ = cv2.connectedComponentsWithStats(members, connectivity=8)
    found = {}
    for number, (x, y, width, height, _) in enumerate(places.tolist()[1:], 1):
        rows, columns = np.nonzero(patches[y : y + height, x : x + width] == number)
        values, indexes = cells[rows + y, columns + x], np.stack([columns + x, rows + y])
        key = values.tobytes() + indexes.tobytes()
        found[key] = known[key] if key in known else _group(values, indexes * STRIDE + STRIDE / 2)
    known.clear()
    known.update(found)
    return [_completed(box, cells) for boxes in found.values() for box in boxes]


def _group(values: Cells, centres: NDArray[np.float64]) -> list[Box]:
    # Left and top are negated, so that on every side a greater number lies farther out.
    places, distances = np.concatenate([-centres, centres]), values[:, DISTANCES].T.clip(0, REACH)
    chance, inner = 1 - values[:, 0], INNER[values[:, 1 : CHANCES.stop].argmax(axis=1)]
    guesses, weights = places + distances, chance**POWER / (distances + NEAR) ** 2
    centred = (np.minimum(distances[:2], distances[2:]) + 2) / (np.maximum(distances[:2], distances[2:]) + 2)
    merit = np.where(chance >= SEED, chance**2 * np.sqrt(centred[0] * centred[1]), 0)
    # A cell belongs to no box that goes on far beyond where the cell itself puts a side.
    limits = np.where(distances > REACH / 2, np.inf, places + 2 * distances + 6)
    boxes = []
    while merit[seed := int(merit.argmax())] > 0:
        sides, alike = guesses[:, seed], inner == inner[seed]
        for _ in range(MOST_ROUNDS):
            inside = alike & (places <= sides[:, None]).all(axis=0)
            inside[seed] = True
            voters = inside & (sides[:, None] <= limits).all(axis=0)
            voters[seed] = True
            near = places[:, voters]
            votes = weights[:, voters] * (near >= near.max(axis=1, keepdims=True) - VOTING_DEPTH)
            before, sides = sides, (votes * guesses[:, voters]).sum(axis=1) / votes.sum(axis=1)
            if (sides - before).max() < STRIDE / 4:
                break
        merit[alike & (places <= sides[:, None] + FRINGE).all(axis=0)] = merit[seed] = 0
        left, top, right, bottom = (round(side) for side in (sides * (-1, -1, 1, 1)).tolist())
        mean = values[voters].mean(axis=0)
        boxes.append(Box(Rect(left, top, right - left, bottom - top), mean[CHANCES], mean[LOGITS]))
    return boxes


def _completed(box: Box, cells: Cells) -> Box:
    """The middle of a long field looks like any two lines, so its cells are not sure of their role.

    They still tell where the lines are. A box follows them if they lead to cells that see the other end.
    """
    (x, y, width, height), (rows, columns, _) = box.rect, cells.shape
    if max(width, height) < LONG:
        return box
    right, bottom = x + width, y + height
    row = min(max(y + min(height // 2, 2 * STRIDE), 0) // STRIDE, rows - 1)
    column = min(max(x + min(width // 2, 2 * STRIDE), 0) // STRIDE, columns - 1)
    if width >= LONG:
        x, right = _span(cells[row], (0, 2, 1), x, right, row * STRIDE + STRIDE // 2 - y)
    if height >= LONG:
        y, bottom = _span(cells[:, column], (1, 3, 0), y, bottom, column * STRIDE + STRIDE // 2 - box.rect.x)
    return replace(box, rect=Rect(x, y, right - x, bottom - y))


def _span(line: Cells, sides: tuple[int, int, int], start: int, end: int, offset: int) -> tuple[int, int]:
    """`sides` picks the distances backward, forward, and to the edge that lies `offset` from the line."""
    backward, forward, across = line[:, DISTANCES].T[list(sides)]
    straight, ends = np.abs(across - offset) <= STRAIGHT, [start, end]
    middle = min(max((start + end) // 2 // STRIDE, 0), len(line) - 1)
    for which, (step, distances) in enumerate(((-1, backward), (1, forward))):
        path = np.arange(middle, len(line) if step > 0 else -1, step)
        count = int(np.argmax(np.append(distances[path[:-1]] < 2 * STRIDE, True))) + 1
        last = int(path[count - 1])
        side = round(last * STRIDE + STRIDE / 2 + step * float(distances[last]))
        seen = line[last, 0] < 1 - MEMBER and straight[path[:count]].mean() >= MOSTLY
        if seen and step * (side - ends[which]) > STRIDE:
            ends[which] = side
    return ends[0], ends[1]
