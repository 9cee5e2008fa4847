"""python -m benchmarks.reading [--peers] [--release CHECKOUT] [--tuning] [--mistakes] [PAGE ...]

Captures the pages that the cache lacks, has each reader read them, and prints the tables of docs/reading.md.
"""

import argparse
import json
import os
import random
import re
import statistics
import string
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path

from benchmarks.reading.capture import capture
from tercet.core.geometry import Rect

ABSENT_WORDS = 150  # sought on each page


def words_in(text):
    """What stands between spaces, less the punctuation at its ends. A number keeps its minus."""
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("‘’−", "''-"))
    found = (re.search(r"(?:^-(?=\d))?[^\W_](?:\S*[^\W_])?", token) for token in text.split())
    return [word[0] for word in found if word]


def load(path):
    page = json.loads(path.read_text(encoding="utf-8"))
    page["words"] = [(word, Rect(*box)) for text, box in page["labels"] for word in words_in(text)]
    page["visible"] = sorted({word for word, _ in page["words"]})
    return page | {"name": path.stem, "picture": str(path.with_suffix(".png"))}


def absent_words(page):
    """Visible words with one character changed, added or taken away, that stand nowhere in the program."""
    chance, everything = random.Random(page["name"]), "".join(page["everything"].casefold().split())
    changed = []
    for word in chance.choices([word for word in page["visible"] if len(word) >= 4], k=3 * ABSENT_WORDS):
        at = chance.randrange(len(word))
        new = chance.choice(string.digits if word[at].isdigit() else string.ascii_lowercase)
        changed.append(word[:at] + chance.choice([new, new, new + word[at], ""]) + word[at + 1 :])
    return [word for word in dict.fromkeys(changed) if word.casefold() not in everything][:ABSENT_WORDS]


def run(reader, checkout, pages):
    asked = [{"picture": page["picture"], "sought": page["visible"] + page["absent"]} for page in pages]
    command = [sys.executable, Path(__file__).with_name("readers.py"), reader]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    output = subprocess.check_output(command, input=json.dumps(asked), env=environment, text=True)
    return [json.loads(line) for line in output.splitlines()]


def score(page, result, report):
    """A word is read exactly if a line that lies at its place holds it."""
    lines = [(Rect(*box), words_in(text or "")) for text, box in result["lines"]]
    tally = Counter(words=len(page["words"]))
    for word, box in page["words"]:
        middle = Rect(box.x, box.y + box.height // 4, box.width, max(1, box.height // 2))
        there = [each for rect, words in lines if rect.overlap(middle) for each in words]
        tally["exact"] += word in there
        if word not in there:
            report(f"{page['name']}: {word!r} at {box} is read as {' '.join(there)[:100]!r}")
    # The peers have no search, so for them a word is present if they read it anywhere, in any case.
    read = {word.casefold() for _, words in lines for word in words}
    for kind in ("visible", "absent"):
        for word in page[kind]:
            answer = result["answers"][word] if "answers" in result else word.casefold() in read
            tally.update([kind, (kind, answer)])
            if answer is not (kind == "visible"):
                report(f"{page['name']}: the {kind} word {word!r} gives {answer}")
    return tally


def print_accuracy(title, tallies):
    print(f"\n| {title} | words read exactly | visible: false | undefined | absent: true | undefined |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, tally in tallies.items():
        print(
            f"| {name} | {tally['exact'] / tally['words']:.2%} of {tally['words']:,} "
            f"| {tally['visible', False]:,} of {tally['visible']:,} | {tally['visible', None]:,} "
            f"| {tally['absent', True]:,} of {tally['absent']:,} | {tally['absent', None]:,} |"
        )


def print_times(results):
    print("\n| processor ms, mean | first search | after a scroll | share | after one line changes | share |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, pages in results.items():
        cells = [f"{1000 * statistics.mean(page['first'] for page in pages):,.0f}"]
        for step in ("scrolled", "changed"):
            again, first = ([page[key] for page in pages if step in page] for key in (step, "first"))
            cells += (
                [f"{1000 * statistics.mean(again):,.0f}", f"{sum(again) / sum(first):.3f}"]
                if again
                else [""] * 2
            )
        print(f"| {name} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache" / "tercet" / "pages")
    parser.add_argument("--peers", action="store_true", help="also Tesseract and RapidOCR")
    parser.add_argument("--release", type=Path, help="also the Tercet in this checkout")
    parser.add_argument("--tuning", action="store_true", help="leave out the pages that are kept out")
    parser.add_argument("--mistakes", action="store_true", help="list this checkout's mistakes")
    options = parser.parse_args()
    capture(options.cache, options.names)
    pages = [load(path) for path in sorted(options.cache.glob("*.json"))]
    pages = [page for page in pages if page["name"] in (options.names or [page["name"]])]
    pages = [
        page | {"absent": absent_words(page)} for page in pages if not (options.tuning and page["kept_out"])
    ]
    here = Path(__file__).parents[2]
    readers = {"Tercet": ("tercet", here)} | (
        {"the release": ("tercet", options.release)} if options.release else {}
    )
    readers |= {"Tesseract": ("tesseract", here), "RapidOCR": ("rapidocr", here)} if options.peers else {}
    results = {name: run(*how, pages) for name, how in readers.items()}
    tables = {"kept out": {}, "tuning": {}, "Tercet, by program": {}}
    for name, read in results.items():
        for page, result in zip(pages, read, strict=True):
            tally = score(page, result, print if options.mistakes and name == "Tercet" else lambda line: None)
            tables["kept out" if page["kept_out"] else "tuning"].setdefault(name, Counter()).update(tally)
            if name == "Tercet":
                tables["Tercet, by program"].setdefault(page["program"], Counter()).update(tally)
    print_times(results)
    for title, tallies in tables.items():
        print_accuracy(title, tallies)


if __name__ == "__main__":
    main()
