"""galculator, a GTK calculator."""

from benchmarks.causes.cases import (
    Story,
    action,
    execution,
    game,
    grounding,
    opens,
    perception,
    plan,
    shows,
    works,
)
from benchmarks.causes.stage import covered, focus_taken, hung
from benchmarks.changes.programs import GALCULATOR
from tercet import click, double_click, press, right_click
from tercet import type as write

DISPLAY = "region_number([10, 36, 478, 56])"
CASES = [
    works(click(text="7", exact=True), f"{DISPLAY} == 7"),
    grounding("the key beside the right one", click(151, 274), f"{DISPLAY} == 4"),
    grounding("a point from a larger window", click(120, 123), f"{DISPLAY} == 0", "4 2"),
    grounding("an offset that misses", click(text="AC", offset=(-150, 0)), f"{DISPLAY} == 0", "4 2"),
    grounding("the key below the right one", click(448, 274), f"{DISPLAY} == 9", "8 1"),
    grounding("the display in place of the key", click(250, 65), f"{DISPLAY} == 9"),
    works(click(text="sqrt"), f"{DISPLAY} == 12", "1 4 4"),
    action("a double click on a digit", double_click(text="5", exact=True), f"{DISPLAY} == 5"),
    action("the right button", right_click(text="9", exact=True), f"{DISPLAY} == 9"),
    action("another calculator's key for the root", press("@"), f"{DISPLAY} == 4", "1 6"),
    action("Backspace to clear it all", press("backspace"), f"{DISPLAY} == 0", "1 2 3"),
    action("a function key to get the sum", press("f5"), f"{DISPLAY} == 15", "7 type:+8"),
    works(write("6*7="), f"{DISPLAY} == 42"),
    works(click(52, 324), f"{DISPLAY} == 1"),
    plan("nothing is in the memory", click(text="MR"), f"{DISPLAY} == 42"),
    plan("nothing is in the memory to add to", click(448, 174), "reacted", "5"),
    plan("the key is in another mode", click(text="sin"), f"{DISPLAY} == 0", "9"),
    plan("the menu was not opened", click(text="Preferences"), opens("Preferences")),
    plan("the display was not cleared", click(text="7", exact=True), f"{DISPLAY} == 7", "3"),
    plan("the second number was not entered", click(text="=", exact=True), f"{DISPLAY} == 15", "7"),
    works(press("backspace"), f"{DISPLAY} == 12", "1 2 3"),
    perception("too narrow", write("1234"), "region_number([442, 36, 46, 56]) == 1234"),
    perception(
        "too narrow for the sum", click(448, 348), "region_number([442, 36, 46, 56]) == 156", "type:78*2"
    ),
    perception("it searches the keys", write("365"), shows("365", (0, 100, 500, 300))),
    perception("the number in another form", write("1/4="), 'region_text([10, 36, 478, 56]) == "0,25"'),
    works(click(text="AC"), f"{DISPLAY} == 0", "4 2"),
    works(click(151, 224), "reacted"),
    execution("a window over the key", click(250, 274), f"{DISPLAY} == 6", trouble=covered(250, 274)),
    execution("another window has the focus", press("8"), f"{DISPLAY} == 8", trouble=focus_taken),
    execution("a menu was left open", click(250, 324), f"{DISPLAY} == 3", "25,14"),
    works(press("8"), f"{DISPLAY} == 8"),
    game("it hangs", click(text="7", exact=True), f"{DISPLAY} == 7", trouble=hung),
    game("it hangs", press("2"), f"{DISPLAY} == 2", trouble=hung),
    works(click(text="Edit"), shows("Preferences")),
]
STORY = Story(GALCULATOR, (500, 400), "escape escape", CASES, respond=1.0)
