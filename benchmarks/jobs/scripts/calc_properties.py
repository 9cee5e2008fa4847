"""Describes a spreadsheet in its Properties dialog, and saves it."""

import tercet

PROGRAM = "LibreOffice Calc"
CHANGES = {
    "orders.fods/title": "Orders of March",
    "orders.fods/subject": "Sales ledger",
    "orders.fods/keyword": "audited",
}


def job(runtime):
    runtime.act(tercet.click("File"), expect='text_present("Recent Documents")')
    runtime.act(tercet.click("Properties..."), expect='window_present("Properties of")')
    runtime.act(tercet.click(text="Description", role="tab"), expect='exists(find(field="Title"))')
    runtime.act(tercet.fill(tercet.target(field="Title"), "Orders of March"))
    runtime.act(tercet.fill(tercet.target(field="Subject"), "Sales ledger"))
    runtime.act(tercet.fill(tercet.target(field="Keywords"), "audited"))
    runtime.act(tercet.click("OK"), expect='not window_present("Properties of")')
    runtime.act(tercet.click("File"), expect='text_present("Recent Documents")')
    runtime.act(tercet.click("Close"), expect='window_present("Save Document?")')
    runtime.act(tercet.click(text="Save", role="button", exact=True), expect='text_present("Open File")')
