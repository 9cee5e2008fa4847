"""Flask-Admin, in Chromium. Each case begins on the list of orders."""

from benchmarks.causes.cases import Story, action, execution, game, grounding, perception, plan, shows, works
from benchmarks.causes.stage import (
    covered,
    focus_taken,
    hung,
    pointer_held,
    server_gone,
    server_hung,
    table_gone,
)
from benchmarks.jobs.programs import PROGRAMS
from tercet import click, double_click, fill, press, right_click, scroll, target
from tercet import type as write

CREATE, EDIT, SAVED = "160,137 ~", "900,233 ~", shows("successfully")
FORM = 'text_present("List", exact=true)'  # on the list itself, this tab also has a count
CASES = [
    works(click(text="Create"), shows("Quantity") + " and not " + shows("Acme Tools")),
    plan("a required field is empty", press("enter"), SAVED, f"{CREATE} tab tab tab tab tab tab tab"),
    plan("the form is empty", click(text="Save", exact=True, scroll=True), SAVED, CREATE),
    plan("the amount is no number", [fill(target(field="Amount"), "12,5 EUR"), press("enter")], SAVED, EDIT),
    plan("no row is ticked", click(text="Delete", exact=True), shows("Are you sure"), "270,137", "enter"),
    plan("the row is out of view", click(text="Zenith Tools"), "reacted"),
    plan("the form was not opened", fill(target(field="Payer"), "Acme")),
    plan("no field has the focus", write("Oslo"), shows("Oslo"), EDIT),
    plan("the top of the page", scroll(up=3, over=(500, 400)), "reacted"),
    works(fill(target(field="City"), "Oslo"), None, EDIT),
    works([fill(target(field="Quantity"), "48"), press("enter")], SAVED, EDIT),
    works(scroll(down=3, over=(500, 400)), shows("Cobalt")),
    grounding(
        "the row below the right one",
        click(900, 282),
        'region_text(find(field="Customer")) == "Acme Holdings"',
    ),
    grounding("a point beside the link", click(620, 137), FORM),
    grounding("the name, which is no link", click(text="Acme Tools"), FORM),
    grounding("a name that fits every row", click(text="Edit"), FORM),
    grounding("the link beside the right one", click(186, 28), FORM),
    grounding("an offset that misses", click(text="Acme Tools", offset=(-60, 0)), FORM),
    works(click(text="Edit", row="Acme Tools"), 'region_text(find(field="Customer")) == "Acme Tools"'),
    works(click(47, 233), "reacted"),
    action("the right button on a link", right_click(text="Create"), FORM),
    action(
        "a desktop program's key to save", [fill(target(field="Quantity"), "49"), press("f2")], SAVED, EDIT
    ),
    action("Tab, to send the form", [fill(target(field="Quantity"), "50"), press("tab")], SAVED, EDIT),
    action(
        "a double click on a box",
        double_click(47, 233),
        'checked(find(role="checkbox", row="Acme Holdings"))',
    ),
    action("sideways, in place of down", scroll(right=3, over=(500, 400)), shows("Cobalt")),
    perception(
        "another version's wording",
        [fill(target(field="Quantity"), "51"), press("enter")],
        shows("Record saved successfully"),
        EDIT,
    ),
    perception(
        "it searches the page's foot",
        [fill(target(field="Quantity"), "52"), press("enter")],
        shows("successfully", (0, 500, 1000, 140)),
        EDIT,
    ),
    perception(
        "it reads the field above",
        fill(target(field="City"), "Oslo"),
        'region_text(find(field="Customer")) == "Oslo"',
        EDIT,
    ),
    perception("another letter case", click(text="Home"), 'text_present("HOME", exact=true)'),
    works(click(text="With selected"), shows("Delete")),
    execution("a window over the link", click(160, 137), FORM, trouble=covered(160, 137)),
    execution("another window has the focus", press("pagedown"), shows("Cobalt"), trouble=focus_taken),
    execution("another program holds the pointer", click(text="Create"), FORM, trouble=pointer_held),
    game("the browser hangs", click(text="Create"), FORM, trouble=hung),
    game("the server hangs", click(text="Create"), FORM, trouble=server_hung),
    game("the server fails", click(900, 233), FORM, then="alt+left ~", trouble=table_gone),
    game("the server is gone", click(text="Create"), FORM, trouble=server_gone),
]
STORY = Story(PROGRAMS["Flask-Admin"], (1000, 640), "escape wheel:10,400 252,28 ~", CASES, 2.5, "~")
