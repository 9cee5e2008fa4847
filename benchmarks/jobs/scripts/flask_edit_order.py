"""Reads one order's city, opens an order that is out of view, and edits it in a form."""

import tercet
from benchmarks.jobs.data import ORDERS

PROGRAM = "Flask-Admin"
READINGS = (ORDERS["Acme"].city,)
ROW = f"orders/{ORDERS['Harbor'].id}"
CHANGES = {f"{ROW}/city": READINGS[0], f"{ROW}/quantity": 48, f"{ROW}/status": "Paid", f"{ROW}/urgent": 1}


def job(runtime):
    runtime.act(tercet.click("Orders"), expect='text_present("Acme Holdings")')
    [city] = runtime.find(row="Acme", column="City")
    runtime.act(
        tercet.click(text="Edit", row="Harbor", exact=True, scroll=True),
        expect='region_text(find(field="Customer")) == "Harbor"',
    )
    runtime.act(tercet.fill(tercet.target(field="City"), city.text))
    runtime.act(tercet.fill(tercet.target(field="Quantity"), "48"))
    runtime.act(tercet.select(tercet.target(field="Status", scroll=True), "Paid"))
    runtime.act(tercet.check(tercet.target(field="Urgent", scroll=True)))
    runtime.act(
        tercet.click(text="Save", exact=True, scroll=True), expect='text_present("successfully saved")'
    )
    return (city.text,)
