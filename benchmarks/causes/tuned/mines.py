"""Mines, whose clock runs. Each case begins after the first click, in the middle of the board."""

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
from benchmarks.causes.stage import covered, focus_taken, hung
from benchmarks.changes.programs import MINES
from tercet import click, double_click, press, right_click

MARKED = "region_integer([104, 372, 42, 18], nth=1)"
FLAGGED, LOSE = rises(MARKED), "146,275"
TWO = (106, 208, 26, 26)  # a closed square that holds a 2
RED = 'region_fraction([80, 74, 24, 24], color="{}") > 0.03'
CASES = [
    action("the left button to flag", click(119, 221), FLAGGED),
    works(right_click(92, 86), FLAGGED),
    works(click(119, 221), shows("2", TWO)),
    plan("the square is open already", right_click(227, 248), FLAGGED),
    plan("the square is open already", click(227, 248), "reacted"),
    plan("a flag protects the square", click(119, 221), shows("2", TWO), "right:119,221"),
    plan("the square has a flag already", right_click(92, 86), FLAGGED, "right:92,86"),
    plan("the menu was not opened", click(text="Restart"), "reacted"),
    plan("a dialog is open", right_click(119, 86), FLAGGED, "25,14 60,89 ~"),
    works(right_click(308, 86), "reacted"),
    grounding("beside the board", right_click(360, 86), FLAGGED),
    grounding("above the board", click(119, 45), shows("2", TWO)),
    grounding("one row too high", click(119, 194), shows("2", TWO)),
    grounding("a name that fits many squares", right_click(text="1", offset=(0, -27)), FLAGGED),
    grounding("the menu beside the right one", click(75, 14), shows("Restart")),
    works(click(text="Game"), shows("Restart")),
    action("another game's key to flag", press("f"), FLAGGED, "over:92,86"),
    action("the right button to open", right_click(119, 221), shows("2", TWO)),
    action("the middle button to flag", click(92, 86, button="middle"), FLAGGED),
    action(
        "two presses, of which the second takes the flag off", double_click(92, 86, button="right"), FLAGGED
    ),
    works(right_click(92, 86), RED.format("#ff0000")),
    works(press("u"), f"{MARKED} == 0", "right:92,86"),
    perception("another red", right_click(92, 86), RED.format("#c83232")),
    perception(
        "it reads the total", right_click(146, 86), rises("region_integer([104, 372, 42, 18], nth=2)")
    ),
    perception("it reads one square off", click(119, 221), shows("2", (106, 181, 26, 26))),
    perception("another form of the count", right_click(308, 113), shows("Marked 1 of 10")),
    execution("a window over the square", right_click(200, 113), FLAGGED, trouble=covered(200, 113)),
    execution(
        "another window has the focus", press("u"), f"{MARKED} == 0", "right:92,86", trouble=focus_taken
    ),
    execution("a menu was left open", right_click(308, 86), shows("Marked: 1"), "25,14"),
    game("it hangs", right_click(92, 86), FLAGGED, trouble=hung),
    game("it hangs", click(119, 221), "reacted", trouble=hung),
    works(click(146, 275), shows("DEAD")),
    plan("the game is lost", click(119, 221), shows("2", TWO), LOSE),
    plan("the game is lost", click(308, 86), "reacted", LOSE),
    plan("the game is lost", right_click(92, 86), RED.format("#ff0000"), LOSE),
]
STORY = Story(MINES, (400, 400), "escape u u u 200,200", CASES, respond=1.0)
