"""Django's admin, in Chromium. Each case begins on the list of orders."""

import contextlib
import sqlite3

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
from benchmarks.jobs.data import PASSWORD
from benchmarks.jobs.programs import PROGRAMS
from tercet import check, click, double_click, fill, press, right_click, scroll, target
from tercet import type as write


@contextlib.contextmanager
def login_expired(stage):
    with contextlib.closing(sqlite3.connect(stage.desktop.home / "django.db")) as store, store:
        store.execute("delete from django_session")
    yield


LOG_IN = f"type:clerk tab type:{PASSWORD} enter"
ADD, EDIT, GROUP = "812,157 title:Add ~", "378,297 title:Change ~", "272,215 title:Add ~"
SAVED, FORM, CUSTOMER = (
    shows("successfully"),
    shows("Add order") + " and " + shows("Urgent"),
    [504, 206, 300, 26],
)
CASES = [
    works(click(text="ADD ORDER"), FORM),
    works(press("enter"), SAVED, f"{GROUP} type:Clerks"),
    plan("the form is empty", click(text="SAVE", exact=True), SAVED, ADD),
    plan("the name is taken", press("enter"), SAVED, f"{GROUP} type:Clerks"),
    plan("no action is chosen", click(text="Go", exact=True), shows("Are you sure"), "335,296"),
    plan("the row is out of view", click(text="1052"), shows("Change order")),
    plan("the form was not opened", click(text="Save and add another"), SAVED),
    plan("no field has the focus", write("Oslo"), shows("Oslo"), EDIT),
    plan(
        "the login has expired",
        click(text="1003"),
        shows("Change order"),
        then=f"{LOG_IN} title:Change ~",
        trouble=login_expired,
    ),
    works(fill(target(field="City"), "Oslo"), None, ADD),
    works([fill(target(field="Quantity"), "48"), press("enter")], SAVED, EDIT),
    works(scroll(down=3, over=(600, 400)), shows("Cobalt")),
    grounding(
        "the row below the right one",
        click(378, 350),
        'region_text(find(field="Customer")) == "Acme Holdings"',
    ),
    grounding("a point beside the link", click(660, 157), FORM),
    grounding("the name, which is no link", click(text="Acme Tools"), shows("Change order")),
    grounding("a name that fits three links", click(text="Add", exact=True), FORM),
    grounding("the link above the right one", click(272, 252), FORM),
    grounding(
        "the field below the right one", fill((650, 276), "Zinc"), f'region_text({CUSTOMER}) == "Zinc"', ADD
    ),
    works(click(text="1003"), shows("Change order")),
    works(click(335, 296), shows("1 of 60 selected")),
    action("the right button on a link", right_click(text="1003"), shows("Change order")),
    action("Tab, to send the form", [fill(target(field="Quantity"), "50"), press("tab")], SAVED, EDIT),
    action("a double click on a box", double_click(335, 296), shows("1 of 60 selected")),
    action(
        "typed, in place of filled", write("Zinc"), f'region_text({CUSTOMER}) == "Zinc"', f"{ADD} type:Acme"
    ),
    action("another site's key for a new record", press("n"), FORM),
    works(check(field="Urgent"), None, ADD),
    works(click(text="Users"), "reacted"),
    perception(
        "another version's wording",
        [fill(target(field="Quantity"), "51"), press("enter")],
        shows("was successfully changed"),
        EDIT,
    ),
    perception(
        "it searches the page's foot",
        [fill(target(field="Quantity"), "52"), press("enter")],
        shows("successfully", (0, 450, 900, 150)),
        EDIT,
    ),
    perception(
        "one field off", fill(target(field="City"), "Oslo"), f'region_text({CUSTOMER}) == "Oslo"', ADD
    ),
    perception(
        "too narrow",
        fill(target(field="Customer"), "Zinc Trading"),
        'region_text([504, 206, 40, 26]) == "Zinc Trading"',
        ADD,
    ),
    execution("a window over the link", click(812, 157), FORM, trouble=covered(812, 157)),
    execution("another window has the focus", press("pagedown"), shows("Cobalt"), trouble=focus_taken),
    execution("another program holds the pointer", click(text="ADD ORDER"), FORM, trouble=pointer_held),
    game("the browser hangs", click(text="ADD ORDER"), FORM, trouble=hung),
    game("the server hangs", click(text="ADD ORDER"), FORM, trouble=server_hung),
    game(
        "the server fails", click(text="1003"), shows("Change order"), then="alt+left ~", trouble=table_gone
    ),
    game("the server is gone", click(text="1003"), shows("Change order"), trouble=server_gone),
]
RESET = "escape wheel:600,60 443,30 title:Site ~ 60,340 title:Select ~"
STORY = Story(PROGRAMS["Django admin"], (900, 600), RESET, CASES, 2.5, f"~ {LOG_IN} title:Site ~")
