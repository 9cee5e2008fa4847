"""python -m benchmarks.jobs.walks

Times a walk of each program's accessibility tree. Then it formats a cell in LibreOffice Calc by the names of
icons alone, and looks in the saved file.
"""

import re
import statistics
import time
from contextlib import closing

import tercet
from benchmarks.jobs.desktop import Desktop, open_desktop
from benchmarks.jobs.looks import LOOKS
from benchmarks.jobs.programs import PROGRAMS, calc
from benchmarks.jobs.run import RESPOND, WRITE_LIMIT
from tercet.core.tree import decode_tree
from tercet.desktop import open_desktop as open_ports
from tercet.desktop.accessibility.port import open_tree

WALKS = 5


def timed(desktop: Desktop, window: str) -> str:
    with (
        closing(open_ports(window, display=desktop.display)) as ports,
        closing(open_tree(ports.windows, desktop.display)) as tree,
    ):
        tree.require(RESPOND)
        seconds = []
        for _ in range(WALKS):
            began = time.monotonic()
            _, nodes = decode_tree(tree.read(()))
            seconds.append(time.monotonic() - began)
    return f"{len(nodes):4} nodes in {statistics.median(seconds):.2f} s"


def by_names(desktop: Desktop) -> str:
    document = desktop.home / "Documents" / "orders.fods"

    def italic_styles() -> int:
        return len(re.findall('fo:font-style="italic"', document.read_text(encoding="utf-8")))

    before = italic_styles()
    with tercet.attach(
        calc.PROGRAM.window, display=desktop.display, accessibility=True, respond=RESPOND
    ) as runtime:
        print(runtime.act(tercet.check("Italic")))
        # The right side of that button is an arrow, which opens a menu.
        print(runtime.act(tercet.click(text="Save", role="button", offset=(-8, 0)), "reacted"))
    deadline = time.monotonic() + WRITE_LIMIT
    while italic_styles() == before and time.monotonic() < deadline:
        time.sleep(0.2)
    return f"italic styles in the file: {before} before, {italic_styles()} after"


def main() -> None:
    for program in PROGRAMS.values():
        if program.toolkit != "Tk":
            with open_desktop(LOOKS["default"], tree=True) as desktop:
                program.open(desktop)
                print(f"{program.name:18} {program.toolkit:12} {timed(desktop, program.window)}", flush=True)
                if program is calc.PROGRAM:
                    print(by_names(desktop), flush=True)


if __name__ == "__main__":
    main()
