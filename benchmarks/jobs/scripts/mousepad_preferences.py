"""Sets check boxes, a spin box and a drop-down on two tabs of the preferences, which apply at once."""

import tercet

PROGRAM = "Mousepad"
CHANGES = {
    "view/show-line-numbers": "true",
    "view/match-braces": "true",
    "view/tab-width": "4",
    "view/insert-spaces": "true",
    "view/indent-on-tab": "false",
}


def job(runtime):
    runtime.act(tercet.click("Edit"), expect='text_present("Preferences")')
    runtime.act(tercet.click("Preferences..."), expect='exists(find(field="Show line numbers"))')
    runtime.act(tercet.check(tercet.target(field="Show line numbers")))
    runtime.act(tercet.check(tercet.target(field="Highlight matching brackets")))
    runtime.act(tercet.click(text="Editor", role="tab"), expect='exists(find(field="Tab width"))')
    runtime.act(tercet.fill(tercet.target(field="Tab width"), "4"))
    runtime.act(tercet.select(tercet.target(field="Tab mode"), "Insert Spaces"))
    runtime.act(tercet.uncheck(tercet.target(field="Tab: Indent selection (Shift+Tab: Unindent)")))
