"""Creates a branch from another one that is picked in a list, without checking it out."""

import tercet

PROGRAM = "git gui"
CHANGES = {"spring-sale": "Prices for acme"}


def job(runtime):
    runtime.act(tercet.click("Branch"), expect='text_present("Checkout")')
    runtime.act(tercet.click("Create..."), expect='window_present("Create Branch")')
    runtime.act(tercet.fill(tercet.target(field="Name", role="textbox"), "spring-sale"))
    runtime.act(tercet.click(text="acme", exact=True), expect='selected(find(text="acme", exact=true))')
    runtime.act(tercet.uncheck(tercet.target(field="Checkout After Creation")))
    runtime.act(tercet.click(text="Create", role="button"), expect='not window_present("Create Branch")')
