"""IDLE, with a short script open in its editor."""

from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State, read_files, read_settings
from benchmarks.jobs.programs.toolkits import use_tk

SCRIPT = "def total(orders):\n    return sum(order.amount for order in orders)\n"


def start(desktop: Desktop) -> None:
    use_tk(desktop)
    if desktop.look.dark:
        desktop.write(".idlerc/config-main.cfg", "[Theme]\nname2 = IDLE Dark\n")
    desktop.start("idle-python3.11", "-e", desktop.write("Documents/totals.py", SCRIPT))


def state(desktop: Desktop) -> State:
    """IDLE stores only the settings that differ from its defaults."""
    return read_settings(*desktop.home.glob(".idlerc/*.cfg")) | read_files(desktop.home / "Documents")


PROGRAM = Program("IDLE", "Tk", "totals.py", start, state)
