"""Plays tint, a falling-blocks game, in real time. `start` lets the verdicts overlap.

Start `xterm -T tint -fn fixed -geometry 80x24 -e /usr/games/tint`, and then: python examples/tint_bot.py
"""

import time

import numpy as np

import tercet

WELL = np.s_[34:288:13, 182:296:12]  # the middle of each of the 20 by 10 cells


def split(frame):
    """The falling piece and the stack, which an empty row keeps apart."""
    filled = frame[WELL].max(axis=2) > 80
    empty = np.flatnonzero(~filled.any(axis=1))
    above = np.arange(len(filled))[:, None] < (empty[-1] if len(empty) else 0)
    return filled & above, filled & ~above


def written(cells):
    return "/".join("".join(".#"[int(cell)] for cell in row) for row in cells)


def parsed(text):
    return np.array([[cell == "#" for cell in row] for row in text.split("/")])


def shape(frame) -> str | None:
    piece, _ = split(frame)
    return written(piece[piece.any(axis=1)][:, piece.any(axis=0)]) if piece.sum() == 4 else None


def column(frame) -> int | None:
    piece, _ = split(frame)
    return piece.any(axis=0).argmax() if piece.sum() == 4 else None


def stack(frame) -> str:
    return written(split(frame)[1])


def best_move(piece, well):
    """The shape and the column that leave the stack lowest, flattest and with the fewest holes."""
    moves, tops = [], np.where(well.any(axis=0), well.argmax(axis=0), len(well))
    for turned in (np.rot90(piece, turns) for turns in range(4)):
        height, width = turned.shape
        depths = height - turned[::-1].argmax(axis=0)
        for x in range(well.shape[1] - width + 1):
            y, after = max(0, min(tops[x : x + width] - depths)), well.copy()
            after[y : y + height, x : x + width] |= turned
            left = after[~after.all(axis=1)]
            covered = np.maximum.accumulate(left)
            heights, holes = covered.sum(axis=0), (covered & ~left).sum()
            moves.append((3 * heights.sum() + 4 * holes + np.abs(np.diff(heights)).sum(), written(turned), x))
    return min(moves)[1:]


def play(runtime, seconds):
    """Returns the futures of the verdicts. It looks before each key, so it makes up for a lost one."""
    runtime.act(tercet.type("9\n"), "defined(shape())", hold=0, quiet=0, timeout=5)  # the fastest level
    futures, goal, end = [], None, time.monotonic() + seconds
    while time.monotonic() < end:
        piece, x, well = runtime.read(["shape()", "column()", "stack()"])
        if piece is None:
            goal = None
            continue
        goal = goal or best_move(parsed(piece), parsed(well))
        if piece != goal[0]:
            key, expect = "k", "shape() != @shape()"
        elif x != goal[1]:
            key, step = ("j", -1) if x > goal[1] else ("l", 1)
            expect = f"column() == @column() + {step} and shape() == @shape()"
        else:
            key, expect, goal = "space", "stack() != @stack()", None
        futures.append(runtime.start(tercet.hold(key, 0.03), expect))
    return futures


def attach(**options):
    functions = {"shape": shape, "column": column, "stack": stack}
    return tercet.attach("tint", functions=functions, rate=60, respond=0.25, timeout=1, wait=30, **options)


if __name__ == "__main__":
    with attach(record="runs") as runtime:
        play(runtime, seconds=30)
    print(runtime.blame())
