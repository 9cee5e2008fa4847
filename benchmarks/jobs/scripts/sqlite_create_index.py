"""Creates a unique index in a dialog, and commits."""

import tercet

PROGRAM = "DB Browser"
CHANGES = {"index/by_buyer": "unique orders_old(customer)"}


def job(runtime):
    runtime.act(tercet.click("Create Index"), expect='window_present("Edit Index Schema")')
    runtime.act(tercet.fill(tercet.target(field="Name"), "by_buyer"))
    runtime.act(tercet.select(tercet.target(field="Table"), "orders_old"))
    runtime.act(tercet.check(tercet.target(field="Unique")))
    runtime.act(
        tercet.double_click(text="customer", column="Table column"),
        expect='exists(find(text="customer", column="Index column"))',
    )
    runtime.act(tercet.click("OK"), expect='text_present("Indices (1)")')
    runtime.act(tercet.click("Write Changes"), expect='not enabled(find("Write Changes"))')
