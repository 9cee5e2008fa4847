"""Geany, a GTK editor."""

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
    ticked,
    works,
)
from benchmarks.causes.stage import covered, focus_taken, folder_gone, hung
from benchmarks.jobs.programs import PROGRAMS
from tercet import check, click, double_click, fill, press, right_click, scroll, target
from tercet import type as write

REPLACE, EDIT = "ctrl+h ~", "56,14"
SEARCH_FOR, REPLACE_WITH, CLOSED = [248, 197, 410, 28], [248, 256, 410, 28], "not " + opens("Replace")
CASES = [
    works(press("ctrl+h"), opens("Replace")),
    plan("nothing is selected", click(text="Cut", exact=True), 'contains(window_title(), "*")', EDIT),
    plan("there is nowhere to go back to", click(383, 56), "reacted"),
    plan(
        "regular expressions are off",
        click(field="Use multi-line matching"),
        ticked("Use multi-line matching"),
        REPLACE,
    ),
    plan("no plug-in is loaded", click(105, 424), opens("Configure Plugins"), EDIT),
    plan("the dialog was not opened", fill(target(field="Replace with"), "Zinc")),
    plan(
        "the word is not in the text",
        click(text="Find", exact=True),
        shows("line: 3"),
        f"{REPLACE} type:Nonesuch",
    ),
    plan("the top of the text", scroll(up=3, over=(600, 300)), "reacted"),
    works(fill(target(field="Replace with"), "Zinc"), None, REPLACE),
    works(check(field="Case sensitive"), None, REPLACE, "466,316"),
    works(click(text="Search"), shows("Find Next")),
    grounding("the box below the right one", click(466, 339), ticked("Case sensitive"), REPLACE, "466,339"),
    grounding("a point on the dialog's ground", click(600, 410), CLOSED, REPLACE),
    grounding(
        "the field below the right one",
        fill((450, 270), "Leeds"),
        f'region_text({SEARCH_FOR}) == "Leeds"',
        REPLACE,
    ),
    grounding("the menu beside the right one", click(156, 14), shows("Find Next")),
    grounding("a name that fits several lines", double_click(text="Acme"), "reacted"),
    grounding("an offset that misses", click(text="Close", exact=True, offset=(-110, 0)), CLOSED, REPLACE),
    works(click(text="Close", exact=True), CLOSED, REPLACE),
    works(write("Cobalt "), shows("Cobalt")),
    action("another editor's key to replace", press("ctrl+r"), opens("Replace"), then="682,184"),
    action("the key that searches, to replace", press("ctrl+f"), opens("Replace")),
    action("the right button on a button", right_click(text="Close", exact=True), CLOSED, REPLACE),
    action(
        "a double click on a box", double_click(field="Case sensitive"), ticked("Case sensitive"), REPLACE
    ),
    action(
        "typed, in place of filled",
        write("Lyon"),
        f'region_text({SEARCH_FOR}) == "Lyon"',
        f"{REPLACE} type:Acme",
    ),
    works(press("ctrl+l"), opens("Go to Line")),
    works(click(field="Search backwards"), "reacted", REPLACE, "168,385"),
    perception(
        "one field off",
        fill(target(field="Search for"), "Lyon 2"),
        f'region_text({REPLACE_WITH}) == "Lyon 2"',
        REPLACE,
    ),
    perception(
        "too narrow",
        fill(target(field="Replace with"), "brass valves"),
        'region_text([248, 256, 40, 28]) == "brass valves"',
        REPLACE,
    ),
    perception("another version's title", press("ctrl+l"), opens("Goto Line")),
    perception("it searches the side bar", write("Cobalt "), shows("Cobalt", (0, 125, 150, 320))),
    works(click(text="Close", exact=True), "reacted", REPLACE),
    execution("a window over the menu", click(104, 14), shows("Find Next"), trouble=covered(104, 14)),
    execution("another window has the focus", write("Cobalt "), shows("Cobalt"), trouble=focus_taken),
    execution("a menu was left open", click(662, 56), opens("Color Chooser"), EDIT),
    game("it hangs", click(text="Document"), shows("Line Wrapping"), trouble=hung),
    game("it hangs", press("ctrl+h"), opens("Replace"), trouble=hung),
    game(
        "its folder is gone",
        press("ctrl+s"),
        shows("deliveries.txt saved"),
        "type:x",
        trouble=folder_gone("Documents"),
    ),
]
STORY = Story(PROGRAMS["Geany"], (900, 600), "escape close 840,420 ctrl+z ctrl+z ctrl+home", CASES, 2.0)
