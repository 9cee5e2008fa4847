"""Flask-Admin and DB Browser for SQLite. Triggers in their database do the lying."""

import sqlite3
from contextlib import closing

import tercet
from benchmarks.jobs.data import ORDERS
from benchmarks.jobs.programs import database, sqlitebrowser, web

ORDER = ORDERS["Acme Tools"].id
UNDO = "update orders set city = old.city where id = old.id;"
LIES = {
    "not saved": UNDO,
    "saved twice": "insert into orders select null, customer, city, quantity, amount, status, urgent"
    " from orders where id = old.id;",
    "wrong record": UNDO + "update orders set city = new.city where id = old.id + 1;",
    "autocorrected": "update orders set city = replace(new.city, 'e', 'é') where id = old.id;",
}
# The record holds the value, and no other does.
STORED = f'sqlite_value($file, "select total(id) from orders where city = ?", $value) == {ORDER}'


def _fill(runtime, target, value):
    """A save that is not lied about counts as one that worked, so what comes before it must have."""
    result = runtime.pursue(tercet.Subgoal(do=tercet.fill(target, value), repeatable=True))
    if not isinstance(result, tercet.Done):
        raise SystemExit(str(result))


class Database:
    lies = tuple(LIES)
    witness, functions = STORED, None

    def __init__(self, desktop):
        self.params = {"file": str(desktop.home / database.FILE)}

    def lie(self, kind):
        with closing(sqlite3.connect(self.params["file"])) as store:
            store.executescript("drop trigger if exists lie")
            if kind:
                store.executescript(
                    f"create trigger lie after update of city on orders begin {LIES[kind]} end"
                )


class FlaskAdmin(Database):
    program, pixels = web.FLASK_ADMIN, 'text_present("successfully saved")'

    def begin(self, runtime):
        runtime.act(tercet.click("Orders"), 'text_present("Acme Holdings")')

    def enter(self, runtime, value):
        runtime.act(tercet.click(text="Edit", row=str(ORDER), exact=True), 'exists(find(field="City"))')
        _fill(runtime, tercet.target(field="City"), value)
        return tercet.press("enter")


class DbBrowser(Database):
    program, pixels = sqlitebrowser.PROGRAM, 'not enabled(find("Write Changes"))'

    def begin(self, runtime):
        runtime.act(tercet.click(text="Browse Data", role="tab"), 'text_present("Acme Holdings")')

    def enter(self, runtime, value):
        _fill(runtime, tercet.target(row=str(ORDER), column="city", nth=1), value)
        return tercet.press("ctrl+s")
