"""The SQLite database that DB Browser and the web applications work on."""

import contextlib
import sqlite3
from pathlib import Path

from benchmarks.jobs.data import ORDERS
from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import State

FILE = "shop.db"
SCHEMA = """
create table orders (
    id integer primary key, customer text, city text, quantity integer, amount real, status text,
    urgent integer
);
create table orders_old as select * from orders;
create table payments (id integer primary key, payer text, amount real, method text, cleared integer);
insert into payments values (1, 'Acme Tools', 250.75, 'Card', 1), (2, 'Delta', 980.25, 'Cash', 0);
"""


def seed(desktop: Desktop) -> Path:
    path = desktop.home / FILE
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.executescript(SCHEMA)
        for table in ("orders", "orders_old"):
            database.executemany(f"insert into {table} values (?, ?, ?, ?, ?, ?, ?)", ORDERS.values())
    return path


def state(desktop: Desktop) -> State:
    """Each committed value by "table/row/column", and each index by "index/name"."""
    stored: State = {}
    with contextlib.closing(sqlite3.connect(f"file:{desktop.home / FILE}?mode=ro", uri=True)) as database:
        database.row_factory = sqlite3.Row
        for kind, name, table in database.execute("select type, name, tbl_name from sqlite_master"):
            if kind == "index":
                query = "select name from pragma_index_info(?)"
                columns = ", ".join(column for (column,) in database.execute(query, [name]))
                query = 'select "unique" from pragma_index_list(?) where name = ?'
                (unique,) = database.execute(query, [table, name]).fetchone()
                stored[f"index/{name}"] = f"{'unique ' if unique else ''}{table}({columns})"
                continue
            stored[f"{kind}/{name}"] = True
            for row in map(dict, database.execute(f'select * from "{name}"')):
                key = row.pop("id", None)
                stored |= {f"{name}/{key}/{column}": value for column, value in row.items()}
    return stored
