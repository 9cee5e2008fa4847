"""DB Browser for SQLite, a Qt program."""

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
from benchmarks.causes.stage import covered, focus_taken, hung
from benchmarks.jobs.programs import PROGRAMS
from tercet import check, click, double_click, fill, press, right_click, scroll, target

INDEX, BROWSE, SQL = "175,115 ~", "183,79 ~", "377,79 250,220 ctrl+a delete"
NAME, CLAUSE, DIALOG = [277, 41, 550, 19], [277, 126, 550, 19], "Edit Index Schema"
CASES = [
    works(click(text="Create Index"), opens(DIALOG)),
    plan("no table is selected", click(text="Modify Table"), opens("Edit table definition")),
    plan("nothing has changed", click(text="Write Changes"), shows("saved")),
    plan("no table is selected", click(410, 115), shows("Are you sure")),
    plan("the index has no name", click(text="OK"), "not " + opens(DIALOG), INDEX),
    plan("a dialog holds the input", click(text="New Database"), opens("Choose a filename"), INDEX),
    plan("another tab is in front", click(text="Create Index"), opens(DIALOG), BROWSE),
    plan(
        "the table was not created",
        press("ctrl+enter"),
        shows("rows returned"),
        f"{SQL} 'type:select * from refunds;'",
    ),
    plan("the last row is in view", scroll(down=3, over=(200, 400)), "reacted"),
    works(click(text="Browse Data"), shows("Acme Holdings")),
    works(fill(target(field="Name"), "by_city"), None, INDEX),
    works(check(field="Unique"), None, INDEX),
    grounding("the tab beside the right one", click(281, 79), shows("Acme Holdings")),
    grounding("the button beside the right one", click(60, 115), opens(DIALOG)),
    grounding("a point on the dialog's ground", click(500, 546), "not " + opens(DIALOG), INDEX),
    grounding("a name that fits twice", click(text="payments"), 'enabled(find("Modify Table"))'),
    grounding(
        "the field below the right one", fill((500, 135), "by_day"), f'region_text({NAME}) == "by_day"', INDEX
    ),
    grounding("an offset that misses", click(text="Unique", offset=(220, 0)), ticked("Unique"), INDEX),
    works(click(text="Cancel"), "not " + opens(DIALOG), INDEX),
    works(press("alt+4"), shows("SQL 1")),
    action("the right button on a tool", right_click(text="Create Index"), opens(DIALOG)),
    action(
        "one click where it takes two",
        click(text="city", within=(274, 170, 100, 210)),
        shows("city", (560, 170, 250, 210)),
        INDEX,
    ),
    action("Enter, to run the query", press("enter"), shows("3 rows"), f"{SQL} 'type:values (1), (2), (3);'"),
    action("the opposite way of the wheel", scroll(up=3, over=(200, 400)), shows("Delta"), BROWSE),
    action("a double click on a box", double_click(field="Unique"), ticked("Unique"), INDEX),
    works(scroll(down=3, over=(200, 400)), shows("Delta"), BROWSE, "wheel:200,400"),
    works(click(281, 79), "reacted"),
    perception(
        "one field off", fill(target(field="Name"), "by_day"), f'region_text({CLAUSE}) == "by_day"', INDEX
    ),
    perception(
        "it searches the other pane", click(text="Browse Data"), shows("Acme Holdings", (520, 60, 480, 560))
    ),
    perception("another version's title", click(text="Create Index"), opens("Edit Index-Schema")),
    perception("the template was cut while hovered", click(image="index"), opens(DIALOG)),
    execution("a window over the tab", click(183, 79), shows("Acme Holdings"), trouble=covered(183, 79)),
    execution("another window has the focus", press("alt+2"), shows("Acme Holdings"), trouble=focus_taken),
    execution("a menu was left open", click(text="Execute SQL"), shows("SQL 1"), "20,11"),
    game("it hangs", click(text="Browse Data"), shows("Acme Holdings"), trouble=hung),
    game("it hangs", press("alt+4"), shows("SQL 1"), trouble=hung),
]
TEMPLATES = {"index": ("over:175,115", (122, 98, 120, 34))}
STORY = Story(
    PROGRAMS["DB Browser"], (1000, 640), "escape close 70,79 over:300,500", CASES, 2.0, templates=TEMPLATES
)
