"""Mousepad, a GTK editor."""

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
from benchmarks.causes.stage import covered, focus_taken, folder_gone, hung, pointer_held
from benchmarks.jobs.programs import PROGRAMS
from tercet import check, click, double_click, fill, press, right_click, target
from tercet import type as write

REPLACE, SETTINGS, EDIT = "ctrl+r ~", "55,14 107,423 ~", "55,14"
SEARCH_FOR, REPLACE_WITH = [316, 174, 242, 26], [316, 212, 242, 26]
CASES = [
    works(press("ctrl+r"), opens("Find and Replace")),
    plan("nothing to undo", click(text="Undo"), shows("Cobalt"), EDIT),
    plan("nothing is selected", click(75, 96), 'contains(window_title(), "*")', EDIT),
    plan("nothing to search for", click(text="Replace", exact=True), shows("Zinc"), REPLACE),
    plan(
        "the margin is switched off", fill(target(field="Long line margin at column"), "72"), None, SETTINGS
    ),
    plan("the font is the system's", click(text="Monospace Regular"), opens("Pick a Font"), SETTINGS),
    plan("the dialog was not opened", fill(target(field="Search for"), "Acme")),
    plan(
        "the text went to the document",
        write("Lyon"),
        'has_value(find(field="Search for"), "Lyon")',
        f"{REPLACE} 700,500",
        "ctrl+z",
    ),
    works(fill(target(field="Search for"), "valves"), None, REPLACE),
    works(check(field="Match case"), None, REPLACE, "214,295"),
    works(click(text="Editor"), shows("Tab width"), SETTINGS),
    grounding("the box below the right one", click(214, 322), ticked("Match case"), REPLACE, "214,322"),
    grounding("a point on the dialog's ground", click(520, 330), "not " + opens("Find and Replace"), REPLACE),
    grounding(
        "the field below the right one",
        fill((437, 225), "Leeds"),
        f'region_text({SEARCH_FOR}) == "Leeds"',
        REPLACE,
    ),
    grounding(
        "the label in place of the field",
        fill(target(text="Replace with"), "Zinc"),
        f'region_text({REPLACE_WITH}) == "Zinc"',
        f"{REPLACE} 214,349 214,349",
    ),
    grounding("the item above the right one", click(117, 41), opens("Find and Replace"), "104,14"),
    grounding(
        "an offset that misses",
        click(text="Close", offset=(0, -90)),
        "not " + opens("Find and Replace"),
        REPLACE,
    ),
    works(click(text="Close"), "not " + opens("Find and Replace"), REPLACE),
    works(write("Cobalt "), shows("Cobalt")),
    action("another editor's key to replace", press("ctrl+h"), opens("Find and Replace")),
    action("the key that searches, to replace", press("ctrl+f"), opens("Find and Replace")),
    action(
        "the right button on a field",
        right_click(field="Replace with"),
        'focused(find(field="Replace with")) and not text_present("Paste")',
        REPLACE,
    ),
    action("a double click on a box", double_click(field="Match case"), ticked("Match case"), REPLACE),
    action(
        "typed, in place of filled",
        write("Lyon"),
        f'region_text({SEARCH_FOR}) == "Lyon"',
        f"{REPLACE} type:Acme",
    ),
    works(click(text="Search"), shows("Find Next")),
    perception(
        "one field off",
        fill(target(field="Search for"), "Lyon 2"),
        f'region_text({REPLACE_WITH}) == "Lyon 2"',
        REPLACE,
    ),
    perception(
        "too narrow",
        fill(target(field="Search for"), "brass valves"),
        'region_text([316, 174, 42, 26]) == "brass valves"',
        REPLACE,
    ),
    perception("another version's title", press("ctrl+r"), opens("Find & Replace")),
    perception("it searches the wrong part", write("Cobalt "), shows("Cobalt", (0, 100, 800, 400))),
    works(click(text="Preferences"), opens("Preferences"), EDIT),
    works(click(field="Show line numbers"), "reacted", SETTINGS, "252,136"),
    execution("a window over the menu", click(104, 14), shows("Find Next"), trouble=covered(104, 14)),
    execution("another window has the focus", write("Cobalt "), shows("Cobalt"), trouble=focus_taken),
    execution(
        "another program holds the pointer", click(text="View"), shows("Select Font"), trouble=pointer_held
    ),
    game("it hangs", click(text="Document"), shows("Word Wrap"), trouble=hung),
    game("it hangs", press("ctrl+r"), opens("Find and Replace"), trouble=hung),
    game(
        "its folder is gone",
        press("ctrl+s"),
        'not contains(window_title(), "*")',
        "type:x",
        trouble=folder_gone("Documents"),
    ),
]
STORY = Story(PROGRAMS["Mousepad"], (800, 560), "escape close 700,500 ctrl+z ctrl+z ctrl+home", CASES)
