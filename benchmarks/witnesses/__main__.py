"""python -m benchmarks.witnesses [--program NAME] [--saves N] [--out FOLDER]"""

import argparse
import itertools
from collections import Counter
from pathlib import Path

import tercet
from benchmarks.jobs.desktop import open_desktop
from benchmarks.jobs.looks import LOOKS
from benchmarks.witnesses.databases import DbBrowser, FlaskAdmin
from benchmarks.witnesses.spreadsheet import Calc

PROGRAMS = {"flask": FlaskAdmin, "sqlite": DbBrowser, "calc": Calc}
RESPOND = 4.0  # seconds
# Short enough for a narrow column, each with an e to be autocorrected, and none that a spelling check marks.
WORDS = """Beam Bear Belt Bend Cake Cave Deck Deer Desk Fern Gate Gear Heat Helm Herb Kite Lake Leaf Lens Maze
Mesh Nest Peak Pear Pine Reed Reef Rope Seal Seed Tent Tide Vase Vest Wave Well Wine Year Zone Zest"""


def measure(kind, saves, out):
    """Prints a row for each lie, and then whether the run replays once the program and its store are gone."""
    values = iter(WORDS.split())
    with open_desktop(LOOKS["default"]) as desktop:
        kind.program.open(desktop)
        case = kind(desktop)
        options = {"functions": case.functions, "respond": RESPOND, "timeout": 4 * RESPOND, "record": out}
        with tercet.attach(
            kind.program.window, display=desktop.display, accessibility=False, **options
        ) as runtime:
            case.begin(runtime)
            for lie in (None, *case.lies):
                cells = []
                for expect in (case.pixels, f"{case.pixels} and {case.witness}"):
                    found = Counter()
                    for value in itertools.islice(values, saves):
                        case.lie(lie)
                        verdict = runtime.act(
                            case.enter(runtime, value), expect, {**case.params, "value": value}
                        )
                        found[f"{verdict.outcome} {getattr(verdict, 'cause', '')}".strip()] += 1
                    cells.append(", ".join(f"{count} {name}" for name, count in found.items()))
                print(f"| {kind.program.name} | {lie or 'none'} | {' | '.join(cells)} |", flush=True)
    print(f"{kind.program.name} replays: {tercet.replay(runtime.recording).identical}", flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--program", choices=PROGRAMS, action="append")
    parser.add_argument("--saves", type=int, default=3, choices=range(1, 5))
    parser.add_argument("--out", type=Path, default=Path("runs"))
    given = parser.parse_args()
    print("| program | lie | pixels alone | with a witness |\n|---|---|---|---|")
    for name in given.program or PROGRAMS:
        measure(PROGRAMS[name], given.saves, given.out)


if __name__ == "__main__":
    main()
