"""Thunar, showing a long folder of invoices as a list."""

from benchmarks.jobs.data import ORDERS
from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State, read_files
from benchmarks.jobs.programs.toolkits import use_gtk

FOLDER = "Invoices"
SETTINGS = """<?xml version="1.0" encoding="UTF-8"?>
<channel name="thunar" version="1.0">
  <property name="default-view" type="string" value="ThunarDetailsView"/>
</channel>
"""


def start(desktop: Desktop) -> None:
    use_gtk(desktop)
    desktop.write(".config/xfce4/xfconf/xfce-perchannel-xml/thunar.xml", SETTINGS)
    for order in ORDERS.values():
        desktop.write(f"{FOLDER}/{order.customer}.txt", f"Invoice {order.id}\n")
    desktop.start("thunar", desktop.home / FOLDER)


def state(desktop: Desktop) -> State:
    folder = desktop.home / FOLDER
    folders = {f"{path.relative_to(folder)}/": True for path in folder.rglob("*") if path.is_dir()}
    return read_files(folder) | folders


PROGRAM = Program("Thunar", "GTK", FOLDER, start, state)
