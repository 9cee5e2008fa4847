"""Chooses a table, reads two quantities, enters their sum in a row that is out of view, and commits."""

import tercet
from benchmarks.jobs.data import ORDERS

PROGRAM = "DB Browser"
READINGS = (ORDERS["Acme"].quantity, ORDERS["Acme Holdings"].quantity)
CHANGES = {f"orders_old/{ORDERS['Juniper'].id}/quantity": sum(READINGS)}


def job(runtime):
    runtime.act(tercet.click(text="Browse Data", role="tab"), expect='text_present("Acme Holdings")')
    runtime.act(tercet.select(tercet.target(field="Table"), "orders_old"))
    acme = runtime.read('region_integer(find(row="Acme", column="quantity"))')
    holdings = runtime.read('region_integer(find(row="Acme Holdings", column="quantity"))')
    cell = tercet.target(row="Juniper", column="quantity", exact=True, scroll=True)
    runtime.act(tercet.fill(cell, f"{acme + holdings:g}"))
    runtime.act(tercet.click("Write Changes"), expect='not enabled(find("Write Changes"))')
    return acme, holdings
