"""The kernels of a template search."""

from typing import Any

import numpy as np
from numpy import float32

from tercet.core.kernels import Array, at, kernel

RGB = 0xFFFFFF  # of a little-endian BGRA pixel

_PLANE, _INDICES, _WEIGHTS = Array(float32, 2), Array(np.int64, 1), Array(float32, 1)
_WRITTEN_PLANE, _PLACES = Array(float32, 2, True), Array(np.int64, 2, True)


@kernel(Array(np.uint32, 2), _INDICES, _INDICES, _INDICES, int, int, _PLACES)
def copies(pixels: Any, ys: Any, xs: Any, colours: Any, last_y: int, last_x: int, places: Any) -> int:
    """Fills `places` with each (y, x) that has exactly these colours at (ys, xs); gives their number."""
    found = 0
    for y in range(last_y + 1):
        row, first = at(pixels, y + ys[0], xs[0]), colours[0]
        for x in range(last_x + 1):
            if row[x] & RGB == first and found < len(places):
                k = 1
                while k < len(colours) and pixels[y + ys[k], x + xs[k]] & RGB == colours[k]:
                    k += 1
                places[found, 0], places[found, 1] = y, x
                found += k == len(colours)
    return found


def correlate(plane: Any, ys: Any, xs: Any, weights: Any, least_spread: float, scores: Any) -> None:
    """The correlation at every place, from the pixels at (ys, xs) alone, whose number is a multiple of four.

    `weights` are the template's values there, less their mean and of length one. A place with less spread
    than `least_spread` scores 0, so nothing is divided by zero.
    """
    _correlate(plane, ys, xs, weights, least_spread, scores, np.empty((3, scores.shape[1]), float32))


@kernel(_PLANE, _INDICES, _INDICES, _WEIGHTS, float, _WRITTEN_PLANE, _WRITTEN_PLANE, fastmath=True)
def _correlate(
    plane: Any, ys: Any, xs: Any, weights: Any, least_spread: float, scores: Any, sums: Any
) -> None:
    count, width = len(weights), scores.shape[1]
    total, squares, product = at(sums, 0), at(sums, 1), at(sums, 2)
    least, share = float32(least_spread * least_spread * count), float32(1 / count)
    for y in range(scores.shape[0]):
        for x in range(width):
            total[x] = squares[x] = product[x] = 0
        for k in range(0, count, 4):
            row_a, row_b = at(plane, y + ys[k], xs[k]), at(plane, y + ys[k + 1], xs[k + 1])
            row_c, row_d = at(plane, y + ys[k + 2], xs[k + 2]), at(plane, y + ys[k + 3], xs[k + 3])
            for_a, for_b, for_c, for_d = weights[k], weights[k + 1], weights[k + 2], weights[k + 3]
            for x in range(width):
                a, b, c, d = row_a[x], row_b[x], row_c[x], row_d[x]
                total[x] += a + b + c + d
                squares[x] += a * a + b * b + c * c + d * d
                product[x] += a * for_a + b * for_b + c * for_c + d * for_d
        row = at(scores, y)
        for x in range(width):
            energy = squares[x] - total[x] * total[x] * share
            row[x] = product[x] / np.sqrt(max(energy, least)) * float32(energy >= least)


@kernel(_PLANE, float, _PLACES, fastmath=True)
def peaks(scores: Any, floor: float, places: Any) -> int:
    """Fills `places` with the (y, x) of the scores over `floor` that no neighbour beats; counts them."""
    height, width = scores.shape
    found = 0
    for y in range(height):
        for x in range(width):
            score = scores[y, x]
            if score >= floor and found < len(places):
                best = score
                for near_y in range(max(y - 1, 0), min(y + 2, height)):
                    for near_x in range(max(x - 1, 0), min(x + 2, width)):
                        best = max(best, scores[near_y, near_x])
                places[found, 0], places[found, 1] = y, x
                found += score >= best
    return found


@kernel(
    Array(np.uint8, 2),
    _INDICES,
    _INDICES,
    _WEIGHTS,
    int,
    int,
    int,
    _PLACES,
    Array(float32, 1, True),
    fastmath=True,
)
def refine(
    plane: Any, ys: Any, xs: Any, weights: Any, last_y: int, last_x: int, reach: int, places: Any, scores: Any
) -> None:
    """Moves each place (y, x) to the best within `reach` of it, and gives its correlation there."""
    count = len(weights)
    for n in range(len(places)):
        from_y, from_x = min(max(places[n, 0], 0), last_y), min(max(places[n, 1], 0), last_x)
        scores[n] = -2
        for y in range(max(from_y - reach, 0), min(from_y + reach, last_y) + 1):
            for x in range(max(from_x - reach, 0), min(from_x + reach, last_x) + 1):
                total = squares = np.int64(0)
                product = float32(0)
                for k in range(count):
                    value = plane[y + ys[k], x + xs[k]]
                    total += np.int64(value)
                    squares += np.int64(value) * np.int64(value)
                    product += float32(value) * weights[k]
                score = product / np.sqrt(max(squares - total * total / count, 1.0))
                if score > scores[n]:
                    scores[n], places[n, 0], places[n, 1] = score, y, x


def bend(wanted: Any, weight: Any, fine: Any, rows: Any, steps: int, stiffness: float, columns: Any) -> None:
    """For each column of `wanted`, the column of `fine` to lay under it, given the `rows` already chosen.

    `fine` has `steps` samples to the pixel and a margin. Neighbours' shifts differ by one sample at most, at
    the price of `stiffness`, so a stroke can move but cannot vanish. This is Viterbi's algorithm.
    """
    shape = wanted.shape[1], fine.shape[1] - steps * (wanted.shape[1] - 1)
    _bend(
        wanted,
        weight,
        fine,
        rows,
        steps,
        stiffness,
        columns,
        np.zeros(shape, float32),
        np.zeros(shape, np.int64),
    )


@kernel(
    *(_PLANE, _PLANE, _PLANE, _INDICES, int, float, Array(np.int64, 1, True), _WRITTEN_PLANE, _PLACES),
    fastmath=True,
)
def _bend(
    wanted: Any,
    weight: Any,
    fine: Any,
    rows: Any,
    steps: int,
    stiffness: float,
    columns: Any,
    cost: Any,
    came: Any,
) -> None:
    height, (width, shifts) = len(wanted), cost.shape
    for y in range(height):
        for x in range(width):
            value, share, under, sums = wanted[y, x], weight[y, x], at(fine, rows[y], steps * x), at(cost, x)
            for s in range(shifts):
                sums[s] += share * (under[s] - value) * (under[s] - value)
    for x in range(width):
        for s in range(shifts):
            cost[x, s] += stiffness * 0.01 * abs(s - shifts // 2)  # where nothing decides, stay put
            if x:
                best, came[x, s] = cost[x - 1, s], s
                for other in range(max(s - 1, 0), min(s + 2, shifts)):
                    if cost[x - 1, other] + stiffness < best:
                        best, came[x, s] = cost[x - 1, other] + float32(stiffness), other
                cost[x, s] += best
    shift = 0
    for s in range(shifts):
        if cost[width - 1, s] < cost[width - 1, shift]:
            shift = s
    for x in range(width - 1, -1, -1):
        columns[x] = steps * x + shift
        shift = came[x, shift]


# A match is followed on the tick, which must not wait for the compiler; this module is imported off it.
_bend.load()
