"""Adds a line to a note, and saves it under another name in another folder."""

import tercet
from benchmarks.jobs.data import NOTE

PROGRAM = "Mousepad"
LINE = "Acme Tools: 7 filter kits, to Porto"
CHANGES = {"Sent/march.txt": f"{LINE}\n{NOTE}"}


def job(runtime):
    runtime.act(tercet.type(f"{LINE}\n"), expect='text_present("7 filter kits")')
    runtime.act(tercet.click("File"), expect='text_present("Save As")')
    runtime.act(tercet.click("Save As..."), expect='exists(find(field="Name"))')
    runtime.act(tercet.double_click(text="Sent", column="Name"), expect='text_present("february.txt")')
    runtime.act(tercet.fill(tercet.target(field="Name"), "march.txt"))
    runtime.act(tercet.click(text="Save", role="button"), expect='window_present("march.txt")')
