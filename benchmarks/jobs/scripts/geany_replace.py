"""Replaces a whole word in one letter case throughout a file, and saves it."""

import tercet

PROGRAM = "Geany"
CHANGES = {
    "deliveries.txt": """\
Acmeco: 12 brass valves, to Lyon
Zenith: 40 hex bolts, to Leeds
ACME: 7 filter kits, to Porto
Zenith: 90 hinges, to Turin
"""
}


def job(runtime):
    runtime.act(tercet.click("Search"), expect='text_present("Find in Files")')
    runtime.act(tercet.click("Replace..."), expect='exists(find(field="Replace with"))')
    runtime.act(tercet.fill(tercet.target(field="Search for"), "Acme"))
    runtime.act(tercet.fill(tercet.target(field="Replace with"), "Zenith"))
    runtime.act(tercet.check(tercet.target(field="Case sensitive")))
    runtime.act(tercet.check(tercet.target(field="Match only a whole word")))
    runtime.act(tercet.click("Replace All"), expect='text_present("In Document")')
    runtime.act(tercet.click("In Document"), expect='text_present("replaced 2 occurrences")')
    runtime.act(tercet.click("File"), expect='text_present("Save As")')
    runtime.act(tercet.click(text="Save", exact=True), expect='text_present("saved")')
