"""Geany, with a list of deliveries open."""

from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State, read_files
from benchmarks.jobs.programs.toolkits import use_gtk

TEXT = """\
Acmeco: 12 brass valves, to Lyon
Acme: 40 hex bolts, to Leeds
ACME: 7 filter kits, to Porto
Acme: 90 hinges, to Turin
"""
DARK_SCHEME = """\
[theme_info]
name=Dark
[named_styles]
default=#e0e0e0;#1e1e1e;false;false
selection=#ffffff;#215d9c;true;true
current_line=#e0e0e0;#2c2c2c;true
caret=#ffffff;#000000;false
margin_line_number=#b0b0b0;#303030
margin_folding=#b0b0b0;#303030
"""


def start(desktop: Desktop) -> None:
    use_gtk(desktop)
    desktop.write(".config/geany/colorschemes/dark.conf", DARK_SCHEME)
    scheme = "dark.conf" if desktop.look.dark else ""
    desktop.write(".config/geany/geany.conf", f"[geany]\ncolor_scheme={scheme}\n")
    desktop.start("geany", "--new-instance", "--no-terminal", desktop.write("Documents/deliveries.txt", TEXT))


def state(desktop: Desktop) -> State:
    return read_files(desktop.home / "Documents")


PROGRAM = Program("Geany", "GTK", "deliveries.txt", start, state, kept_out=True)
