"""DB Browser for SQLite, with the shop's database open."""

from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs import database
from benchmarks.jobs.programs.program import Program
from benchmarks.jobs.programs.toolkits import use_qt

SETTINGS = "[checkversion]\nenabled=false\n"


def start(desktop: Desktop) -> None:
    use_qt(desktop)
    desktop.write(".config/sqlitebrowser/sqlitebrowser.conf", SETTINGS)
    desktop.start("sqlitebrowser", database.seed(desktop))


PROGRAM = Program("DB Browser", "Qt", database.FILE, start, database.state)
