"""Edits a cell in DB Browser for SQLite, and asks the database whether that was saved.

python examples/database_witness.py
"""

import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import tercet

SCHEMA = """
create table orders (customer text, city text);
insert into orders values ('Acme', 'Leicester'), ('Borealis', 'Porto'), ('Cobalt', 'Turin');
-- The lie: the city of one customer cannot be changed, and nothing says so.
create trigger keep after update on orders when old.customer = 'Borealis'
begin update orders set city = old.city where customer = old.customer; end;
"""


def move_customers(path):
    def city(customer: str) -> str | None:
        """It runs off the tick on a thread of its own, so it opens its own connection."""
        with closing(sqlite3.connect(path)) as database:
            row = database.execute("select city from orders where customer = ?", [customer]).fetchone()
        return row and row[0]

    with tercet.attach(path.name, functions={"city": city}, wait=30) as runtime:
        runtime.act(tercet.click(text="Browse Data"), 'text_present("Borealis")', respond=10)
        for customer, new in (("Acme", "Bergen"), ("Borealis", "Geneva")):
            filled = runtime.act(tercet.fill(tercet.target(row=customer, column="city"), new))
            if not isinstance(filled, tercet.Confirmed):
                raise SystemExit(str(filled))
            yield runtime.act(
                tercet.press("ctrl+s"),
                'not enabled(find("Write Changes")) and city($customer) == $new',
                {"customer": customer, "new": new},
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "shop.db"
        with closing(sqlite3.connect(path)) as database:
            database.executescript(SCHEMA)
        settings = ["--option", "checkversion/enabled=false", "--option", "remote/active=false"]
        with subprocess.Popen(["sqlitebrowser", *settings, path], stderr=subprocess.DEVNULL) as program:
            try:
                print(*move_customers(path), sep="\n")
            finally:
                program.kill()
