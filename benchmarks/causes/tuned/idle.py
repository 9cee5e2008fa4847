"""IDLE, a Tk editor."""

from benchmarks.causes.cases import (
    Story,
    action,
    execution,
    game,
    grounding,
    opens,
    perception,
    plan,
    rises,
    shows,
    ticked,
    works,
)
from benchmarks.causes.stage import (
    covered,
    focus_taken,
    folder_gone,
    hung,
)
from benchmarks.jobs.programs import PROGRAMS
from tercet import click, double_click, fill, press, right_click, scroll, target
from tercet import type as write

SEARCH, SETTINGS = "ctrl+f ~", "197,17 215,45 ~ ~"
LINE = "region_integer([720, 543, 38, 17])"
CASES = [
    works(press("ctrl+f"), opens("Search Dialog")),
    action("another editor's key to replace", press("ctrl+h"), opens("Replace Dialog")),
    action("another editor's key to go to a line", press("ctrl+l"), opens("Goto")),
    action("the opposite arrow", press("up"), rises(LINE), "down"),
    action(
        "the right button on a button", right_click(text="Close"), "not " + opens("Search Dialog"), SEARCH
    ),
    action("a double click on a box", double_click(field="Match case"), ticked("Match case"), SEARCH),
    works(press("down"), rises(LINE)),
    works(click(text="Format"), shows("Indent Region")),
    plan("nothing to search for", click(text="Find Next"), "not " + opens("Search Dialog"), SEARCH, "enter"),
    plan("the last line", press("down"), rises(LINE), "ctrl+end"),
    plan("the top of the text", scroll(up=3, over=(400, 300)), "reacted"),
    plan("a dialog holds the input", click(text="Format"), shows("Indent Region"), SEARCH),
    plan("the menu was not opened", click(text="Configure IDLE"), opens("Settings")),
    plan("nothing to undo", press("ctrl+z"), "reacted"),
    plan("the script was not saved", press("f5"), opens("IDLE Shell"), "type:#", "escape"),
    works(fill(target(field="Find"), "amount"), None, SEARCH),
    works(click(field="Wrap around"), "reacted", SEARCH, "498,279"),
    works(click(text="Close"), "not " + opens("Search Dialog"), SEARCH),
    grounding("the menu beside the right one", click(53, 17), shows("Indent Region")),
    grounding("the bare end of the menu bar", click(420, 17), shows("About IDLE")),
    grounding("the box beside the right one", click(406, 279), ticked("Match case"), SEARCH, "406,279"),
    grounding("a point on the dialog's ground", click(560, 316), "not " + opens("Search Dialog"), SEARCH),
    grounding("a name that fits twice", click(text="orders", exact=False), rises(LINE)),
    grounding("an offset that misses", click(text="Options", offset=(-48, 0)), shows("Configure IDLE")),
    works(write("# totals\n"), shows("totals")),
    works(click(text="Options"), shows("Configure IDLE")),
    perception("it reads the column", press("down"), rises("region_integer([760, 543, 40, 17])")),
    perception(
        "too narrow",
        fill(target(field="Find"), "order amount"),
        'region_text([182, 235, 36, 18]) == "order amount"',
        SEARCH,
    ),
    perception("another version's wording", click(text="Options"), shows("Configure-IDLE")),
    perception(
        "it searches the wrong part", click(text="Format"), shows("Indent Region", (400, 30, 400, 300))
    ),
    execution("a window over the menu", click(100, 17), shows("Indent Region"), trouble=covered(100, 17)),
    execution("another window has the focus", press("down"), rises(LINE), trouble=focus_taken),
    execution("a menu was left open", click(600, 62), rises(LINE), "53,17"),
    game("it hangs", click(text="Format"), shows("Indent Region"), trouble=hung),
    game("it hangs", write("# sums"), shows("sums"), trouble=hung),
    game(
        "its folder is gone",
        press("ctrl+s"),
        'not contains(window_title(), "*")',
        "type:#",
        "enter",
        folder_gone("Documents"),
    ),
    works(click(text="Windows", role="tab"), shows("Bell on Mismatch"), SETTINGS),
    works(click(field="Bell on Mismatch"), "reacted", f"{SETTINGS} 237,30 ~"),
]
STORY = Story(PROGRAMS["IDLE"], (800, 560), "escape close 600,500 ctrl+z ctrl+z ctrl+home", CASES)
