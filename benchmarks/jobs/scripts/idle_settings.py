"""Sets a radio button, a text box, check boxes and a drop-down on two tabs of the settings."""

import tercet

PROGRAM = "IDLE"
CHANGES = {
    "General/editor-on-startup": "1",
    "EditorWindow/width": "96",
    "EditorWindow/line-numbers-default": "True",
    "ParenMatch/style": "parens",
    "ParenMatch/bell": "False",
}


def job(runtime):
    runtime.act(tercet.click("Options"), expect='text_present("Configure IDLE")')
    runtime.act(tercet.click("Configure IDLE"), expect='window_present("Settings")')
    runtime.act(tercet.click(text="Windows", role="tab"), expect='text_present("Window Preferences")')
    runtime.act(tercet.check(tercet.target(field="Open Edit Window")))
    runtime.act(tercet.fill(tercet.target(field="Width"), "96"))
    runtime.act(tercet.select(tercet.target(field="Paren Match Style"), "parens"))
    runtime.act(tercet.uncheck(tercet.target(field="Bell on Mismatch")))
    runtime.act(tercet.click(text="Shell/Ed", role="tab"), expect='text_present("Shell Preferences")')
    runtime.act(tercet.check(tercet.target(field="Show line numbers in new windows")))
    runtime.act(tercet.click("Ok"), expect='not window_present("Settings")')
