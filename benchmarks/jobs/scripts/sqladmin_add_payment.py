"""Reads an order's amount, enters it as a new payment, and reads the table of payments back."""

import tercet
from benchmarks.jobs.data import ORDERS

PROGRAM = "SQLAdmin"
READINGS = (ORDERS["Acme"].amount, [("Acme Tools", "Card"), ("Delta", "Cash"), ("Acme", "Bank transfer")])
CHANGES = {
    "payments/3/payer": "Acme",
    "payments/3/amount": READINGS[0],
    "payments/3/method": "Bank transfer",
    "payments/3/cleared": 1,
}


def job(runtime):
    runtime.act(tercet.click("Orders"), expect='text_present("Acme Holdings")')
    amount = runtime.read('region_number(find(row="Acme", column="amount"))')
    runtime.act(tercet.click("Payments"), expect='text_present("New Payment")')
    runtime.act(tercet.click("New Payment"), expect='exists(find(field="Payer"))')
    runtime.act(tercet.fill(tercet.target(field="Payer"), "Acme"))
    runtime.act(tercet.fill(tercet.target(field="Amount"), f"{amount:g}"))
    runtime.act(tercet.select(tercet.target(field="Method"), "Bank transfer"))
    runtime.act(tercet.check(tercet.target(field="Cleared")))
    runtime.act(tercet.click(text="Save", exact=True), expect='text_present("3 of 3 items")')
    return amount, [(row["payer"], row["method"]) for row in runtime.table()]
