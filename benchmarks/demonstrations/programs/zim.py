"""Zim, with a notebook of customers."""

from benchmarks.jobs.data import ORDERS
from benchmarks.jobs.desktop import Desktop
from benchmarks.jobs.programs.program import Program, State, read_files
from benchmarks.jobs.programs.toolkits import use_gtk

FOLDER = "Notes"
NOTEBOOK = "[Notebook]\nversion=0.4\nname=Office\nhome=Home\n"
HEADER = "Content-Type: text/x-zim-wiki\nWiki-Format: zim 0.6\n\n"
PAGES = {"Home": "The notes of the sales office.\n"} | {
    order.customer: f"Order {order.id} goes to {order.city}.\n" for order in list(ORDERS.values())[:10]
}


def start(desktop: Desktop) -> None:
    use_gtk(desktop)
    desktop.write(f"{FOLDER}/notebook.zim", NOTEBOOK)
    for name, text in PAGES.items():
        desktop.write(f"{FOLDER}/{name.replace(' ', '_')}.txt", f"{HEADER}====== {name} ======\n{text}")
    desktop.run("zim", "--index", desktop.home / FOLDER)
    desktop.start("zim", "--standalone", desktop.home / FOLDER)


def state(desktop: Desktop) -> State:
    """Each line of each page, by "page/number"."""
    return {
        f"{path.removesuffix('.txt').replace('_', ' ')}/{number}": line
        for path, text in read_files(desktop.home / FOLDER).items()
        if path.endswith(".txt")
        for number, line in enumerate(_lines(text), 1)
    }


def _lines(page: str) -> list[str]:
    """Without the file's header, blank lines, and the day that Zim puts under a new heading."""
    lines = page.partition("\n\n")[2].splitlines()
    return [line for line in lines if line and not line.startswith("Created ")]


PROGRAM = Program("Zim", "GTK", "Office", start, state, kept_out=True)
