"""Mousepad, with a short note open."""

from benchmarks.jobs.data import NOTE
from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State, read_files, read_settings
from benchmarks.jobs.programs.toolkits import use_gtk

SETTINGS = ".config/glib-2.0/settings/keyfile"
PREFIX = "org/xfce/mousepad/preferences/"  # beside it lie the window's size and the like
# The size that GTK remembers for its file dialog, which would otherwise be larger than the window.
DIALOG_SIZE = "[org/gtk/settings/file-chooser]\nwindow-position=(160, 140)\nwindow-size=(800, 460)\n"
FOLDERS = ("Not sent", "Sent", "Sent twice")


def start(desktop: Desktop) -> None:
    use_gtk(desktop)
    desktop.write(SETTINGS, DIALOG_SIZE)
    for folder in FOLDERS:
        desktop.write(f"Documents/{folder}/february.txt", NOTE)
    desktop.start("mousepad", "--disable-server", desktop.write("Documents/deliveries.txt", NOTE))


def state(desktop: Desktop) -> State:
    settings = read_settings(desktop.home / SETTINGS)
    preferences = {key.removeprefix(PREFIX): settings[key] for key in settings if key.startswith(PREFIX)}
    return preferences | read_files(desktop.home / "Documents")


PROGRAM = Program("Mousepad", "GTK", "deliveries.txt", start, state)
