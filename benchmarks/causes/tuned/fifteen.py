"""Fifteen, a sliding puzzle. The gap is the third place of the last row."""

from benchmarks.causes.cases import (
    Story,
    action,
    execution,
    game,
    grounding,
    perception,
    plan,
    rises,
    shows,
    works,
)
from benchmarks.causes.stage import covered, focus_taken, hung, pointer_held
from benchmarks.changes.programs import FIFTEEN
from tercet import click, press, right_click, scroll

MOVES = "region_integer([10, 372, 130, 18])"
MOVED, GAP = rises(MOVES), (205, 270, 56, 50)
CASES = [
    plan("a move into the wall", press("up"), MOVED),
    plan("the tile is not in line with the gap", click(text="15"), MOVED),
    works(click(text="11", exact=True), MOVED),
    works(press("left"), MOVED),
    plan("the same key at the wall", press("left"), MOVED, "left"),
    plan("the same tile, now out of line", click(text="11", exact=True), MOVED, "left"),
    plan("a tile out of line, by its point", click(100, 161), MOVED),
    plan("nothing to undo", press("u"), "reacted"),
    plan("there is no such tile", click(text="16"), MOVED),
    plan("a dialog is open", click(299, 295), MOVED, "25,14 60,89 ~"),
    works(click(299, 295), shows("6", GAP)),
    works(press("u"), f"{MOVES} == 0", "down"),
    grounding("beside the board", click(370, 295), MOVED),
    grounding("below the board", click(233, 350), shows("11", GAP)),
    grounding("the tile beside the right one", click(166, 295), shows("6", GAP)),
    grounding("an offset off the board", click(text="12", offset=(0, 55)), MOVED),
    grounding("the status line", click(200, 380), MOVED),
    works(click(text="12"), shows("12", GAP)),
    action("the keys of another game", press("d"), MOVED),
    action("the right button", right_click(text="12"), MOVED),
    action("the wheel", scroll(down=1, over=(233, 228)), MOVED),
    action("the opposite arrow", press("right"), shows("6", GAP)),
    action("another program's key to undo", press("backspace"), f"{MOVES} == 0", "down"),
    works(press("down"), "reacted"),
    perception("it reads the tile's old row", click(text="11", exact=True), shows("11", (205, 135, 56, 50))),
    perception("too narrow", click(text="12"), "region_integer([233, 270, 28, 50]) == 12"),
    perception("it reads the tile beside it", press("down"), "region_integer([272, 270, 56, 50]) == 11"),
    perception("another wording", press("down"), 'text_present("moves: 1", exact=true)'),
    works(click(text="Type"), shows("Custom")),
    execution("a window over the tile", click(233, 228), MOVED, trouble=covered(233, 228)),
    execution("another window has the focus", press("down"), MOVED, trouble=focus_taken),
    execution("another program holds the pointer", click(233, 228), MOVED, trouble=pointer_held),
    works(click(233, 94), rises(MOVES, 3)),
    game("it hangs", click(text="11", exact=True), MOVED, trouble=hung),
    game("it hangs", press("right"), MOVED, trouble=hung),
]
STORY = Story(FIFTEEN, (400, 400), "escape u u", CASES, respond=1.0)
