"""git gui, a Tk program, in a repository with nothing to commit."""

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
from tercet import click, double_click, fill, press, right_click, target
from tercet import type as write

CREATE, CLOSED, MESSAGE = "ctrl+n ~", "not " + opens("Create Branch"), "550,450"
NAME, REVISION, SIGNED = [80, 106, 470, 18], [162, 185, 390, 18], shows("Signed-off-by")
CASES = [
    works(click(text="Sign Off"), SIGNED),
    works(press("ctrl+n"), opens("Create Branch")),
    plan(
        "nothing is staged",
        click(text="Commit", below="Sign Off"),
        shows("Created commit"),
        f"{MESSAGE} type:Prices",
        "enter ~",
    ),
    plan("the branch has no name", click(text="Create", exact=True), CLOSED, CREATE, "enter ~"),
    plan("the branch exists", press("enter"), CLOSED, f"{CREATE} type:acme 165,457", "enter ~"),
    plan(
        "the name has a sign that git forbids",
        click(text="Create", exact=True),
        CLOSED,
        f"{CREATE} type:a..b",
        "enter ~",
    ),
    plan("a dialog holds the input", click(text="Amend Last Commit"), ticked("Amend Last Commit"), CREATE),
    plan("the menu was not opened", click(text="Checkout..."), opens("Checkout Branch")),
    plan("the message is signed already", click(text="Sign Off"), "reacted", "243,436"),
    works(fill(target(field="Name", role="textbox"), "spring"), None, CREATE),
    works(click(text="Cancel"), CLOSED, CREATE),
    works(click(field="Checkout After Creation"), "reacted", CREATE),
    grounding("the button above the right one", click(243, 376), SIGNED),
    grounding("a point on the dialog's ground", click(300, 546), CLOSED, CREATE),
    grounding(
        "the field below the right one",
        fill((350, 194), "spring"),
        f'region_text({NAME}) == "spring"',
        CREATE,
    ),
    grounding("the menu beside the right one", click(204, 17), shows("Checkout")),
    grounding("a name that fits twice", click(text="Commit", exact=True), shows("Stage To Commit")),
    grounding(
        "the caption in place of the field",
        fill(target(text="Commit Message"), "Prices"),
        shows("Prices", (300, 366, 480, 150)),
        "450,200",
    ),
    works(click(text="Branch", nth=1), shows("Checkout")),
    works([click(550, 450), write("Raise the prices")], shows("Raise the prices")),
    action("another program's key for a branch", press("ctrl+b"), opens("Create Branch")),
    action("the key that checks out, to create", press("ctrl+o"), opens("Create Branch")),
    action("the right button on a button", right_click(text="Sign Off"), SIGNED),
    action(
        "a double click on a box",
        double_click(field="Fetch Tracking Branch"),
        "not " + ticked("Fetch Tracking Branch"),
        CREATE,
    ),
    action(
        "typed, in place of filled", write("sale"), f'region_text({NAME}) == "sale"', f"{CREATE} type:spring"
    ),
    works(press("ctrl+s"), SIGNED),
    works(press("escape"), CLOSED, CREATE),
    perception(
        "one field off",
        fill(target(field="Name", role="textbox"), "autumn"),
        f'region_text({REVISION}) == "autumn"',
        CREATE,
    ),
    perception(
        "too narrow",
        fill(target(field="Name", role="textbox"), "spring-sale"),
        'region_text([78, 106, 40, 18]) == "spring-sale"',
        CREATE,
    ),
    perception("another wording", click(text="Sign Off"), shows("Signed off by")),
    perception(
        "it searches the pane above", click(text="Sign Off"), shows("Signed-off-by", (196, 80, 580, 230))
    ),
    execution("a window over the button", click(243, 436), SIGNED, trouble=covered(243, 436)),
    execution("another window has the focus", press("ctrl+n"), opens("Create Branch"), trouble=focus_taken),
    execution("another program holds the pointer", click(text="Sign Off"), SIGNED, trouble=pointer_held),
    game("it hangs", click(text="Sign Off"), SIGNED, trouble=hung),
    game("it hangs", press("ctrl+o"), opens("Checkout Branch"), trouble=hung),
    game(
        "its repository is gone",
        click(text="Create", exact=True),
        shows("Current Branch: sale"),
        f"{CREATE} type:sale",
        trouble=folder_gone("prices/.git"),
    ),
]
STORY = Story(PROGRAMS["git gui"], (800, 560), "escape close 700,450 ctrl+a backspace", CASES, 2.0)
