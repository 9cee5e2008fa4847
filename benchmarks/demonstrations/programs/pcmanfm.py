"""PCManFM-Qt, showing a folder of quotes."""

from pathlib import Path

from benchmarks.jobs.data import ORDERS
from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State, read_files, read_settings
from benchmarks.jobs.programs.toolkits import use_qt

FOLDER = "Quotes"
FOLDERS = ("Accepted", "Declined", "Expired")
FILE = ".config/pcmanfm-qt/default/settings.conf"
SETTINGS = Path(__file__).with_suffix(".conf")
LAYOUT = ("Window/lastwindow", "Window/splitterpos")  # which it writes by itself


def start(desktop: Desktop) -> None:
    use_qt(desktop)
    desktop.environment["QT_STYLE_OVERRIDE"] = "Adwaita-Dark" if desktop.look.dark else "Fusion"
    desktop.write(FILE, SETTINGS.read_text())
    for order in list(ORDERS.values())[:15]:
        desktop.write(f"{FOLDER}/{order.customer}.txt", f"Quote {order.id}\n")
    for folder in FOLDERS:
        desktop.write(f"{FOLDER}/{folder}/Summary.txt", f"{folder} quotes\n")
    desktop.start("pcmanfm-qt", desktop.home / FOLDER)


def state(desktop: Desktop) -> State:
    folder = desktop.home / FOLDER
    folders = {f"{path.relative_to(folder)}/": True for path in folder.rglob("*") if path.is_dir()}
    settings = read_settings(desktop.home / FILE)
    return (
        read_files(folder) | folders | {key: settings[key] for key in settings if not key.startswith(LAYOUT)}
    )


PROGRAM = Program("PCManFM-Qt", "Qt", FOLDER, start, state, kept_out=True)
