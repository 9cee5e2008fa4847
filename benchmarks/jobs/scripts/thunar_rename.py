"""Renames a file far down a list from its context menu, and creates a folder."""

import tercet
from benchmarks.jobs.data import ORDERS

PROGRAM = "Thunar"
CHANGES = {"Summit.txt": None, "Summit paid.txt": f"Invoice {ORDERS['Summit'].id}\n", "Archive/": True}


def job(runtime):
    runtime.act(
        tercet.right_click(text="Summit.txt", exact=True, scroll=True), expect='text_present("Rename")'
    )
    runtime.act(tercet.click("Rename..."), expect='exists(find(field="Enter the new name"))')
    runtime.act(tercet.fill(tercet.target(field="Enter the new name"), "Summit paid.txt"))
    runtime.act(
        tercet.click(text="Rename", role="button"),
        expect='not window_present("Rename") and text_present("Summit paid.txt")',
    )
    runtime.act(tercet.click("File"), expect='text_present("Create Folder")')
    runtime.act(tercet.click("Create Folder..."), expect='exists(find(field="Enter the name"))')
    runtime.act(tercet.fill(tercet.target(field="Enter the name"), "Archive"))
    runtime.act(
        tercet.click(text="Create", role="button"),
        expect='not window_present("Create New Folder") and text_present("Archive")',
    )
