"""Solves GNOME's Lights Off: `cells` reads the board, and each click is verified.

Start `lightsoff`, and then: python examples/lights_off_bot.py
"""

from itertools import product

import tercet

SIDE, CELL = 5, 120  # cells, and pixels
LEFT, TOP = 108, 52
BOARD = [LEFT, TOP, SIDE * CELL, SIDE * CELL]
LIT = "region_fraction({}, hue=[195, 225], saturation>0.35, value>0.4) > 0.3"


def solution(lit):
    """The fewest cells to click. After the first row, each lit cell is put out from below."""
    solutions = []
    for first in product([False, True], repeat=SIDE):
        board, clicks = {(x, y) for x, y in product(range(SIDE), repeat=2) if lit[y][x]}, []
        for y, x in product(range(SIDE), repeat=2):
            if (x, y - 1) in board if y else first[x]:
                cross = [(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
                board ^= {cell for cell in cross if 0 <= min(cell) <= max(cell) < SIDE}
                clicks.append((x, y))
        if not board:
            solutions.append(clicks)
    return min(solutions, key=len, default=[])


def play(runtime, puzzles):
    """Reads the board anew after every click, so a click that was lost is simply made again."""
    verdicts = []
    while puzzles and len(verdicts) < 500:
        runtime.settle()
        clicks = solution(runtime.cells(BOARD, SIDE, SIDE, LIT.format("here")))
        if not clicks:
            raise SystemExit("No board that can be solved is in view.")
        left, top = LEFT + clicks[0][0] * CELL, TOP + clicks[0][1] * CELL
        lit = f"({LIT.format([left, top, CELL, CELL])})"
        wins = len(clicks) == 1
        expect = "window_title() != @window_title()" if wins else f"{lit} != @{lit}"
        verdicts.append(runtime.act(tercet.click([left + CELL // 2, top + 2 * CELL // 3]), expect))
        puzzles -= wins and isinstance(verdicts[-1], tercet.Confirmed)
    return verdicts


def attach(**options):
    return tercet.attach("Puzzle", wait=30, **options)


if __name__ == "__main__":
    with attach(record="runs") as runtime:
        play(runtime, puzzles=5)
        print(runtime.blame())
