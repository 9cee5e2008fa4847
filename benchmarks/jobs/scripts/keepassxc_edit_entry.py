"""Unlocks a database, reads one entry's user name, and edits an entry that is out of view."""

import tercet
from benchmarks.jobs.data import ORDERS, PASSWORD

PROGRAM = "KeePassXC"
READINGS = (f"buyer{ORDERS['Borealis'].id}",)
CHANGES = {"Harbor/Username": f"{READINGS[0]}-north", "Harbor/URL": "https://harbor.example"}


def job(runtime):
    runtime.act(tercet.fill(tercet.target(field="Enter Password"), PASSWORD, secret=True))
    runtime.act(tercet.click(text="Unlock", role="button"), expect='text_present("Borealis")')
    user = runtime.read('region_text(find(row="Borealis", column="Username"))')
    runtime.act(
        tercet.click(row="Harbor", column="Title", exact=True, scroll=True),
        expect='text_present("Portals / Harbor")',
    )
    runtime.act(tercet.click("Entries"), expect='text_present("Edit Entry")')
    runtime.act(tercet.click("Edit Entry"), expect='region_text(find(field="Title")) == "Harbor"')
    runtime.act(tercet.fill(tercet.target(field="Username"), f"{user}-north"))
    runtime.act(tercet.fill(tercet.target(field="URL"), "https://harbor.example"))
    runtime.act(tercet.click("OK"), expect='text_present("Searches and Tags")')
    return (user,)
