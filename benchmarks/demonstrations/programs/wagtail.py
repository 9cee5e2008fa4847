"""Wagtail's admin, at its login page. It follows the browser's light or dark theme."""

import contextlib
import sqlite3
from functools import partial
from pathlib import Path

from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs import web
from benchmarks.jobs.programs.program import Program, State

SITE = Path(__file__).parent / "sites" / "wagtail_site.py"
TABLES = {
    "user": "auth_user",
    "role": "auth_user_groups",
    "group": "auth_group",
    "redirect": "wagtailredirects_redirect",
    "site": "wagtailcore_site",
    "page": "wagtailcore_page",
}
STAMPS = ("last_login", "created_at")
# The ids of what the site is seeded with.
USERS = {"Accounts Desk": 2, "Marketing Desk": 3, "Returns Desk": 4, "Sales Desk": 5, "Warehouse Desk": 6}
GROUPS = {"Moderators": 1, "Editors": 2}


def state(desktop: Desktop) -> State:
    """Each value by "kind/id/column", without time stamps."""
    with contextlib.closing(sqlite3.connect(f"file:{desktop.home}/wagtail.db?mode=ro", uri=True)) as database:
        database.row_factory = sqlite3.Row
        return {
            f"{kind}/{row['id']}/{column}": value
            for kind, table in TABLES.items()
            for row in database.execute(f"select * from {table}")
            for column, value in dict(row).items()
            if column not in ("id", *STAMPS)
        }


start = partial(web.start, SITE, venv="demonstrations")
PROGRAM = Program("Wagtail", "web", "Wagtail", start, state, kept_out=True)
