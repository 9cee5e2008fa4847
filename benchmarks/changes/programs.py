"""The programs that this benchmark adds to those of the jobs."""

from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program
from benchmarks.jobs.programs.toolkits import use_gtk


def _gtk(name: str, window: str, *command: str) -> Program:
    def start(desktop: Desktop) -> None:
        use_gtk(desktop)
        desktop.start(*command)

    return Program(name, "GTK", window, start, lambda desktop: {})


GALCULATOR = _gtk("galculator", "galculator", "galculator")
FIFTEEN = _gtk("Fifteen", "Fifteen", "/usr/games/sgt-fifteen", "4x4#1")
MINES = _gtk("Mines", "Mines", "/usr/games/sgt-mines", "9x9n10#1")  # its clock runs after the first move
WIDGETS = _gtk("GTK widget factory", "gtk3-widget-factory", "gtk3-widget-factory")  # with spinners and bars
GNUMERIC = _gtk("Gnumeric", "Gnumeric", "gnumeric", "--no-splash")
