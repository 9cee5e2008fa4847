"""Chooses a table, reads one row's quantity, enters it in a row that is out of view, and commits."""

import tercet
from benchmarks.jobs.data import ORDERS

PROGRAM = "DB Browser"
READINGS = (ORDERS["Acme"].quantity,)
CHANGES = {f"orders_archive/{ORDERS['Juniper'].id}/quantity": READINGS[0]}


def job(runtime):
    runtime.act(tercet.click(text="Browse Data", role="tab"), expect='exists(find(field="Table"))')
    runtime.act(tercet.select(tercet.target(field="Table"), "orders_archive"))
    quantity = runtime.read('region_integer(find(row="Acme", column="quantity"))')
    runtime.act(
        tercet.click(row="Juniper", column="quantity", exact=True, scroll=True),
        expect='selected(find(row="Juniper", column="quantity", exact=true))',
    )
    runtime.act(
        [tercet.type(f"{quantity:g}"), tercet.press("enter")],
        expect='region_integer(find(row="Juniper", column="quantity")) == $quantity',
        params={"quantity": quantity},
    )
    runtime.act(tercet.click("Write Changes"), expect='not enabled(find("Write Changes"))')
    return (quantity,)
