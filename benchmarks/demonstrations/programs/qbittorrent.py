"""qBittorrent, with no torrents. It is bound to loopback, and every way of finding peers is off."""

from pathlib import Path

from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State, read_settings
from benchmarks.jobs.programs.toolkits import use_qt

FILE = ".config/qBittorrent/qBittorrent.conf"
SETTINGS = Path(__file__).with_suffix(".conf")
# What it writes by itself: the layout of windows, a random port, the log's folder, and the scheduler's state.
OWN = (
    *("MainWindow/", "OptionsDialog/", r"BitTorrent/session\port", r"Application/filelogger\path"),
    r"BitTorrent/session\usealternativeglobalspeedlimit",
)


def start(desktop: Desktop) -> None:
    use_qt(desktop)
    desktop.environment["QT_STYLE_OVERRIDE"] = "Adwaita-Dark" if desktop.look.dark else "Fusion"
    desktop.write(FILE, SETTINGS.read_text())
    desktop.start("qbittorrent")


def state(desktop: Desktop) -> State:
    settings = read_settings(desktop.home / FILE)
    return {key: value for key, value in settings.items() if not key.startswith(OWN)}


PROGRAM = Program("qBittorrent", "Qt", "qBittorrent", start, state)
