"""The elements of a screen as a few lines of text, from which a model can work without a picture."""

from collections.abc import Callable, Sequence
from itertools import groupby

from tercet.core.elements import TOGGLES, Element
from tercet.core.locator import quoted
from tercet.perception.fields import bare
from tercet.perception.labels import level

ROOM = 2400  # characters, about 700 tokens; beyond it long tables are cut short
MOST = 8000  # characters in all
FIRST_ROWS = 6  # of a table that is cut short
LONGEST = 200  # characters of one text


def outline_of(elements: Sequence[Element], scrub: Callable[[str], str]) -> str:
    """One line for each row of the screen, after its y. `elements` are in reading order."""
    labels = {each.label for each in elements if each.label}  # which their inputs bear
    rows: list[list[Element]] = []
    for each in elements:
        if each.role == "icon" and not each.text:
            continue
        if each.role == "text" and (not each.text or bare(each.text) in labels):
            continue
        if not rows or not level(rows[-1][0].rect, each.rect):
            rows.append([])
        rows[-1].append(each)
    lines = [(_is_record(row), _line(row, scrub)) for row in rows]
    long, kept = sum(len(line) for _, line in lines) > ROOM, []
    for is_table, group in groupby(lines, lambda line: line[0]):
        run = [line for _, line in group]
        cut = long and is_table and len(run) > FIRST_ROWS + 1
        kept += [*run[:FIRST_ROWS], f"({len(run) - FIRST_ROWS} more rows; zoom lists them)"] if cut else run
    text = "\n".join(kept)
    return text if len(text) <= MOST else text[:MOST].rpartition("\n")[0] + "\n(and more; zoom lists it)"


def _is_record(row: Sequence[Element]) -> bool:
    return 2 * sum(each.role == "cell" for each in row) > len(row)


def _line(row: Sequence[Element], scrub: Callable[[str], str]) -> str:
    parts = []
    for role, group in groupby(row, lambda each: each.role):
        words = [_in_words(each, scrub) for each in group]
        parts.append(
            " | ".join(words) if role == "cell" else f"{role} " * (role != "text") + ", ".join(words)
        )
    return f"{row[0].center.y}: {'; '.join(parts)}"


def _in_words(element: Element, scrub: Callable[[str], str]) -> str:
    """What has no name has its x instead."""
    label, text = (each and scrub(each)[:LONGEST] for each in (element.label, element.text))
    if element.role == "cell":
        words = [" ".join(("?" if text is None else text).split())]
    elif element.role in ("textbox", "combobox"):
        words = [
            f"{quoted(label) if label else f'@{element.center.x}'}={'?' if text is None else quoted(text)}"
        ]
    else:
        words = [quoted(name) if (name := text or label) else f"@{element.center.x}"]
    words += [state for state in ("checked", "selected", "focused") if getattr(element, state)]
    words += ["unchecked"] * (element.role in TOGGLES and element.checked is False)
    return " ".join(words + ["disabled"] * (element.enabled is False))
