"""python -m benchmarks.counters [--seed N] [--fonts FOLDER] [--widgets | FOLDER...]

With no folder, it draws 1,000 legible counters and 300 cut or covered ones. A folder holds truth.jsonl, or
subfolders that do, with lines such as {"file": "0.png", "rect": [2, 17, 44, 19], "value": 7}; a value of
null means that no integer can be read there. Every counter is read untaught, by a reader that is new.
"""

import argparse
import collections
import itertools
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
from rich.progress import track

from benchmarks.counters.browser import browser_counters
from benchmarks.counters.drawn import Counter, drawn_counters
from benchmarks.counters.faces import SYSTEM_FONTS
from benchmarks.counters.speed import frame_of, value_of
from benchmarks.counters.widgets import widget_counters
from tercet.core.geometry import Rect
from tercet.core.images import read_image
from tercet.sensors.measure import Undefined
from tercet.sensors.readers import Readers


def stored_counters(folder: Path) -> Iterator[Counter]:
    truths = sorted(folder.rglob("truth.jsonl"))
    if not truths:
        raise SystemExit(f"{folder}: no truth.jsonl is in it")
    for truth in truths:
        for case in map(json.loads, truth.read_text(encoding="utf-8").splitlines()):
            picture, legible = read_image(truth.parent / case["file"]), case["value"] is not None
            kind = truth.parent.name + ("" if legible else ", illegible")
            yield Counter(picture, Rect(*case["rect"]), case["value"], legible, kind, case["file"])


def report(counters: list[Counter], verbose: bool) -> None:
    tally: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for counter in track(counters, "reading", transient=True):
        number = partial(Readers().number, integer=not isinstance(counter.value, float), digits=None)
        measure = (Readers().text if isinstance(counter.value, str) else number)(font=None)
        value = value_of(measure, frame_of(counter.picture), counter.rect)
        outcome = (
            "undefined" if isinstance(value, Undefined) else "right" if value == counter.value else "wrong"
        )
        groups = [counter.kind, "ALL legible" if counter.legible else "ALL illegible", "ALL"]
        for group in groups + ["ALL legible, unseen faces"] * (counter.legible and counter.unseen):
            tally[group][outcome] += 1
        if outcome == "wrong" or (verbose and counter.legible and outcome == "undefined"):
            print(f"{outcome}: {counter.kind}, {counter.note}: {value}")
    print(f"\n{'':28}{'counters':>9}{'right':>8}{'':8}{'undefined':>10}{'wrong':>7}")
    for group, counts in sorted(tally.items(), key=lambda item: (item[0].startswith("ALL"), item[0])):
        total, right = counts.total(), counts["right"]
        print(f"{group:28}{total:9}{right:8}{right / total:8.1%}{counts['undefined']:10}{counts['wrong']:7}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--seed", type=int, default=106, help="the rules were tuned on seeds below 106")
    parser.add_argument("--fonts", type=Path, action="append", default=[], help="fonts besides the system's")
    parser.add_argument("--verbose", action="store_true", help="say why each legible counter was not read")
    parser.add_argument(
        "--widgets", choices=("numbers", "words"), help="600 in real toolkits' widgets instead"
    )
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    sources = [stored_counters(folder) for folder in arguments.folders]
    seed, fonts = arguments.seed, [SYSTEM_FONTS, *arguments.fonts]
    sources += [widget_counters(seed, 200, arguments.widgets == "words")] if arguments.widgets else []
    sources = sources or [drawn_counters(seed, 800, 260, fonts), browser_counters(seed, 200, 40, fonts)]
    report(list(itertools.chain(*sources)), arguments.verbose)


if __name__ == "__main__":
    main()
