"""python -m benchmarks.controls [--cache FOLDER] [--tuning] [--no-fields] [--mistakes] [PROGRAM ...]

Captures the screens that the cache lacks, and prints how well controls, states and fields are found.
"""

import argparse
import json
import statistics
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import cv2

from benchmarks.controls.capture import KEPT_OUT, PROGRAMS, capture
from tercet.core.geometry import Rect
from tercet.core.images import as_bgra, read_image
from tercet.core.workers import InlineWorkers
from tercet.perception.controls import ControlFinder
from tercet.sensors.atlas import Atlas
from tercet.sensors.changes import ChangeMap
from tercet.sensors.finding import find_in
from tercet.sensors.instruments import Instruments

FIELDS = ("textbox", "combobox", "checkbox", "radio")
ROLES = (*FIELDS, "button", "tab", "menuitem", "header")
STATES = ("checked", "enabled")
LEAST_OVERLAP = 0.5  # intersection over union, as is usual for detectors
# Where a theme draws no frame, the pixels do not show the bounds of these. Their centres must agree.
FRAMELESS = {"button", "tab", "menuitem", "header"}
FULL_HD = (1080, 1920)


def rect_of(truth):
    left, top, right, bottom = truth["box"]
    return Rect(left, top, right - left, bottom - top)


def is_at(found, truth):
    """The truth of a check box or radio button may include its label."""
    rect = rect_of(truth)
    if truth["role"] in ("checkbox", "radio", "unknown"):
        return rect.contains(found.centre)
    if truth["role"] in FRAMELESS and rect.contains(found.centre) and found.contains(rect.centre):
        return True
    shared = rect.overlap(found)
    return bool(shared) and shared.area >= LEAST_OVERLAP * (rect.area + found.area - shared.area)


def score_controls(controls, truths):
    """Gives what was counted, and for a mistake the thing that it is about."""
    for truth in truths:
        if (role := truth["role"]) not in ROLES:
            continue
        there = [each for each in controls if is_at(each.rect, truth) and each.role in ROLES]
        found = next((each for each in there if each.role == role), there[0] if there else None)
        outcome = "missed" if found is None else "found" if found.role == role else "other role"
        yield (role, outcome), outcome != "found" and (truth, found)
        for state in STATES:
            if state in truth:
                answer = found and getattr(found, state)
                outcome = "None" if answer is None else "right" if answer == truth[state] else "wrong"
                yield (state, outcome), outcome == "wrong" and (truth, found)
                yield (f"{state}, where it is {truth[state]}", outcome), None
                if role in FIELDS and state == "enabled":
                    yield ("enabled, of fields", outcome), None
    for control in controls:
        if control.role in FIELDS and not any(
            rect_of(truth).contains(control.rect.centre) for truth in truths
        ):
            yield (control.role, "extra"), control


def new_instruments():
    return Instruments(Atlas(), InlineWorkers())


def controls_of(image):
    """With `enabled` as a user gets it, where the words on a control have their say too."""
    elements = new_instruments().readers.elements.of(as_bgra(image))
    return [replace(each, enabled=elements.of_control(each).enabled) for each in elements.page.controls]


def score_fields(image, truths):
    """A label that several fields of the screen share is left out."""
    labelled = [
        (truth["label"].strip(" :*\ufffc"), truth)
        for truth in truths
        if truth["role"] in FIELDS and truth.get("label")
    ]
    counts = Counter(label.casefold() for label, _ in labelled)
    instruments = new_instruments()
    for label, truth in labelled:
        if label and counts[label.casefold()] == 1:
            found = find_in(image, instruments, field=label)
            outcome = (
                "None" if len(found) != 1 else "right" if is_at(Rect(*found[0].rect), truth) else "wrong"
            )
            yield ("field", outcome), outcome != "right" and (truth, found)


def timings(images):
    """Processor time in milliseconds for each page, which is new to each measurement."""

    def timed(call, *arguments):
        start = time.process_time()
        call(*arguments)
        return 1000 * (time.process_time() - start)

    def read_text(image):
        frame = ChangeMap().advance(image)
        new_instruments().read_lines(frame, frame.rect)

    find_in(images[0])  # loads the models
    times = defaultdict(list)
    for image in images:
        finder, typed = ControlFinder(), image.copy()
        typed[500:512, 900:908] ^= 255
        times["text alone"].append(timed(read_text, image))
        times["all elements"].append(timed(find_in, image))
        times["controls alone"].append(timed(finder.find, image))
        times["controls after a typed letter"].append(timed(finder.find, typed))
        times["controls after a caret's blink"].append(timed(finder.find, image))
    return times


def report(counts):
    print("\n| role | controls | found | as another role | missed | extra |\n|---|--:|--:|--:|--:|--:|")
    for role in ROLES:
        found, other, missed = (counts[role, outcome] for outcome in ("found", "other role", "missed"))
        if total := found + other + missed:
            extra = counts[role, "extra"] if role in FIELDS else ""
            print(f"| {role} | {total} | {found / total:.1%} | {other} | {missed} | {extra} |")
    print("\n| question | asked | right | no answer | wrong |\n|---|--:|--:|--:|--:|")
    for name in sorted({name for name, _ in counts} - set(ROLES)):
        right, none, wrong = (counts[name, outcome] for outcome in ("right", "None", "wrong"))
        print(
            f"| {name} | {right + none + wrong} | {right / (right + none + wrong):.1%} | {none} | {wrong} |"
        )


def report_programs(programs):
    questions = ("checked", "enabled", "field")
    print(f"\n| program | fields found | {' | '.join(f'{name}: right, wrong' for name in questions)} |")
    print("|---|--:|--:|--:|--:|")
    for program, counts in programs.items():
        total = sum(counts[role, outcome] for role in FIELDS for outcome in ("found", "other role", "missed"))
        cells = [f"{sum(counts[role, 'found'] for role in FIELDS)}/{total}"]
        for name in questions:
            asked = sum(counts[name, outcome] for outcome in ("right", "None", "wrong"))
            cells.append(f"{counts[name, 'right']}/{asked}, {counts[name, 'wrong']}")
        print(f"| {program} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.controls")
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help=", ".join(PROGRAMS))
    parser.add_argument("--cache", type=Path, default=Path("build/controls-benchmark"))
    parser.add_argument("--tuning", action="store_true", help="leave out the programs that are kept out")
    parser.add_argument("--no-fields", action="store_true", help="leave out `field`, which reads the text")
    parser.add_argument("--mistakes", action="store_true", help="list each one")
    arguments = parser.parse_args()
    cv2.setNumThreads(0)
    wanted = [name for name in arguments.programs or PROGRAMS if not (arguments.tuning and name in KEPT_OUT)]
    capture(arguments.cache, wanted)
    whole_screens = []
    for part in ("tuning", "kept-out"):
        programs = defaultdict(Counter)
        for path in sorted((arguments.cache / part).glob("*.json")):
            page = json.loads(path.read_text(encoding="utf-8"))
            if page["program"] not in wanted:
                continue
            image = read_image(path.with_suffix(".png"))
            scored = list(score_controls(controls_of(image), page["controls"]))
            scored += () if arguments.no_fields else score_fields(image, page["controls"])
            for key, mistake in scored:
                programs[page["program"]][key] += 1
                if mistake and arguments.mistakes:
                    print(path.stem, *key, mistake)
            if image.shape[:2] == FULL_HD and page["look"] == "light" and path.stem.endswith("-0"):
                whole_screens.append(image)
        if programs:
            print(f"\n## {part}")
            report(sum(programs.values(), Counter()))
            report_programs(programs)
    if whole_screens:
        print(f"\n## Time for a 1080p page, the median of {len(whole_screens)}\n")
        times = timings(whole_screens)
        for name, values in times.items():
            print(f"- {name}: {statistics.median(values):.0f} ms")
        ratios = [both / text for both, text in zip(times["all elements"], times["text alone"], strict=True)]
        print(
            f"- all elements against text alone: {statistics.median(ratios):.2f}, at most {max(ratios):.2f}"
        )


if __name__ == "__main__":
    main()
