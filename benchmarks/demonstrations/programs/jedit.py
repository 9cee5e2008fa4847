"""jEdit, with a price list open."""

from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State, read_files
from benchmarks.jobs.programs.toolkits import use_gtk

TEXT = """\
Hex bolts, box of 100: 14 EUR, from Leeds
Brass valves, each: 9 EUR, from Lyon
Filter kits for EUROPA pumps: 31 EUR, from Leeds
Hinges, pair: 6 EUR, from Leedstown
"""
SETTINGS = "firstTime=false\ntip.show=false\nbackups=0\nautosave=0\nsystrayicon=false\n"
# Swing's own themes are all light, so the dark look is the one that follows GTK.
DARK = """\
lookAndFeel=com.sun.java.swing.plaf.gtk.GTKLookAndFeel
view.bgColor=#1e1e1e
view.fgColor=#e0e0e0
view.caretColor=#ffffff
view.lineHighlightColor=#2c2c2c
view.selectionColor=#215d9c
view.gutter.bgColor=#303030
view.gutter.fgColor=#b0b0b0
view.status.background=#303030
view.status.foreground=#e0e0e0
"""


def start(desktop: Desktop) -> None:
    use_gtk(desktop)
    settings = desktop.write(".jedit/properties", SETTINGS + (DARK if desktop.look.dark else "")).parent
    # Java takes the home folder from the user's account, not from HOME. GTK 2 would ignore the theme.
    desktop.environment["JAVA_TOOL_OPTIONS"] = f"-Duser.home={desktop.home} -Djdk.gtk.version=3"
    file = desktop.write("Documents/prices.txt", TEXT)
    desktop.start("jedit", "-noserver", "-nosplash", f"-settings={settings}", file)


def state(desktop: Desktop) -> State:
    return read_files(desktop.home / "Documents")


PROGRAM = Program("jEdit", "Swing", "prices.txt", start, state, kept_out=True)
