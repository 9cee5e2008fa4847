"""Reads two amounts in a sheet, enters them as refunds, one of them far down the sheet, and saves."""

import tercet
from benchmarks.jobs.data import ORDERS

PROGRAM = "LibreOffice Calc"
READINGS = (ORDERS["Acme"].amount, ORDERS["Cobalt"].amount)
CHANGES = {"orders.fods/Orders/4/6": READINGS[0], "orders.fods/Orders/44/6": READINGS[1]}


def job(runtime):
    acme = runtime.read('region_number(find(row="Acme", column="Amount"))')
    cobalt = runtime.read('region_number(find(row="Cobalt", column="Amount"))')
    runtime.act(
        [tercet.click(row="Acme", column="Refund"), tercet.type(f"{acme:g}"), tercet.press("enter")],
        expect='region_number(find(row="Acme", column="Refund")) == $amount',
        params={"amount": acme},
    )
    cell = tercet.target(row="Juniper", column="Refund", exact=True, scroll=True)
    runtime.act(
        [tercet.click(cell), tercet.type(f"{cobalt:g}"), tercet.press("enter")],
        expect=f'exists(find(text="{cobalt:g}", row="Juniper"))',
    )
    runtime.act(tercet.click("File"), expect='text_present("Recent Documents")')
    runtime.act(tercet.click("Close"), expect='window_present("Save Document?")')
    runtime.act(tercet.click(text="Save", role="button", exact=True), expect='text_present("Open File")')
    return acme, cobalt
