"""What each command does. Buttons, menu items and shortcuts all end here."""

from tercet.worlds.desk.layout import ABOUT, CONFIRM, MAIN_MENU, ROWS, Panel
from tercet.worlds.desk.state import Desk, Field, Rule
from tercet.worlds.randomness import uniform

SYNC_SECONDS = (2.6, 3.2)  # past the judge's `respond`, so that only the spinner holds a refutation off
RELOAD_SECONDS = 3.0


def add(amount: int) -> Rule:
    def rule(desk: Desk) -> None:
        desk.count += amount

    return rule


def show(panel: Panel | None) -> Rule:
    def rule(desk: Desk) -> None:
        desk.panel = panel

    return rule


def reset(desk: Desk) -> None:
    desk.count = 0


def agree(desk: Desk) -> None:
    desk.agreed = not desk.agreed


def clear(desk: Desk) -> None:
    desk.fields = {name: Field() for name in desk.fields}
    desk.agreed = False


def save(desk: Desk) -> None:
    name, city = (desk.fields[name].text.strip() for name in ("name", "city"))
    if not name:
        desk.say("A name is required", "bad")
        return
    desk.records.append(f"{name}, {city}" if city else name)
    desk.scrolled = max(0, len(desk.records) - len(ROWS))
    desk.say("Saved", "good")


def submit(desk: Desk) -> None:
    if desk.agreed:
        desk.submitted += 1
        desk.say("Submitted", "good")


def remove(desk: Desk) -> None:
    if desk.records:
        del desk.records[-1 if desk.chosen is None else desk.chosen]
    desk.chosen, desk.scrolled = None, min(desk.scrolled, max(0, len(desk.records) - len(ROWS)))


def sync(desk: Desk) -> None:
    def finish(desk: Desk) -> None:
        desk.syncing, desk.synced = False, True

    if not desk.syncing:
        desk.syncing, desk.synced = True, False
        least, most = SYNC_SECONDS
        desk.later(least + (most - least) * uniform(desk.seed, "sync", desk.commands.count("sync")), finish)


def reload(desk: Desk) -> None:
    def finish(desk: Desk) -> None:
        desk.loading, desk.count = False, 0

    desk.loading, desk.panel = True, None
    desk.later(RELOAD_SECONDS, finish)


def lie(desk: Desk) -> None:
    desk.say("Saved", "good")


def fail(desk: Desk) -> None:
    desk.say("Error: the server refused", "bad")


def do_nothing(desk: Desk) -> None:
    desk.say("Nothing to do", "plain")


# The commands that do the program's work, which a fault can spoil.
WORK: dict[str, Rule] = {
    "more": add(1),
    "less": add(-1),
    "ten": add(10),
    "reset": reset,
    "agree": agree,
    "save": save,
    "submit": submit,
    "clear": clear,
    "import": lie,
    "upload": fail,
    "sync": sync,
    "reload": reload,
    "remove": remove,
}
RULES: dict[str, Rule] = {
    **WORK,
    "menu": show(MAIN_MENU),
    "delete": show(CONFIRM),
    "about": show(ABOUT),
    "close": show(None),
    "twin": do_nothing,
}
