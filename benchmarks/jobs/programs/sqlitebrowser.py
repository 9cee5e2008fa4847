"""DB Browser for SQLite, with the shop's database open."""

from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs import database
from benchmarks.jobs.programs.program import Program
from benchmarks.jobs.programs.toolkits import use_qt

# Without the pane for remote databases, the window can be as small as the looks ask.
SETTINGS = "[checkversion]\nenabled=false\n[remote]\nactive=false\n"
DARK_SETTINGS = """\
[%General]
appStyle=1
[databrowser]
reg_fg_colour=#f0f0f0
reg_bg_colour=#19232d
[syntaxhighlighter]
foreground_colour=#f0f0f0
background_colour=#19232d
currentline_colour=#32414b
keyword_colour=#82aaff
table_colour=#4dd0e1
identifier_colour=#e0a0ff
"""


def start(desktop: Desktop) -> None:
    use_qt(desktop)
    settings = SETTINGS + (DARK_SETTINGS if desktop.look.dark else "")
    desktop.write(".config/sqlitebrowser/sqlitebrowser.conf", settings)
    desktop.start("sqlitebrowser", database.seed(desktop))


PROGRAM = Program("DB Browser", "Qt", database.FILE, start, database.state)
