"""Logs in, reads one order's quantity, opens an order that is out of view, and edits it in a form."""

import tercet
from benchmarks.jobs.data import ORDERS, PASSWORD

PROGRAM = "Django admin"
READINGS = (ORDERS["Acme"].quantity,)
ROW = f"orders/{ORDERS['Juniper'].id}"
CHANGES = {f"{ROW}/quantity": READINGS[0], f"{ROW}/status": "Paid", f"{ROW}/urgent": 1}


def job(runtime):
    runtime.act(tercet.fill(tercet.target(field="Username"), "clerk"))
    runtime.act(tercet.fill(tercet.target(field="Password"), PASSWORD, secret=True))
    runtime.act(tercet.click("Log in"), expect='text_present("Site administration")')
    runtime.act(tercet.click("Orders"), expect='text_present("Select order to change")')
    quantity = runtime.read('region_integer(find(row="Acme", column="QUANTITY"))')
    runtime.act(
        tercet.click(row="Juniper", column="ID", exact=True, scroll=True),
        expect='region_text(find(field="Customer")) == "Juniper"',
    )
    runtime.act(tercet.fill(tercet.target(field="Quantity"), f"{quantity:g}"))
    runtime.act(tercet.select(tercet.target(field="Status", scroll=True), "Paid"))
    runtime.act(tercet.check(tercet.target(field="Urgent", scroll=True)))
    runtime.act(
        tercet.click(text="SAVE", exact=True, scroll=True), expect='text_present("changed successfully")'
    )
    return (quantity,)
