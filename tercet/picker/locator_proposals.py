"""An element's locator, and the sensors that fit its role."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tercet.core.elements import TOGGLES, Element
from tercet.core.locator import Locator
from tercet.perception.columns import is_numeral
from tercet.picker.proposals import Proposal, name_from

FILLED = ("textbox", "combobox", "cell")  # these are there to hold a value
SELECTABLE = ("tab", "cell")  # these always have the state; other things are proposed only while selected


def proposals_by(
    element: Element,
    simplest: Locator | None,
    steady: Locator | None,
    read: Callable[[str], Any],
    *,
    clicked: bool,
) -> list[Proposal]:
    """The locator, and then its sensors, the likeliest first.

    `steady` still matches when the element says something else, so it is the one to read through.
    For an element that was not `clicked` but drawn around, there are none if the rectangle serves better.
    """
    # A number that stands alone is a value, and its digits would not find it once it has changed.
    number = element.role == "text" and is_numeral(element.text or "")
    locator = (steady if number else None) or simplest
    if locator is None:
        return []
    unreadable = steady is None and (number or element.role in FILLED)
    if not clicked and (unreadable or locator.nth or locator.kinds == {"role"} or element.role == "icon"):
        return []
    place, word = locator.source, _word_for(locator)
    found = [Proposal("locator", f"{word}_{'field' if locator.field else element.role}", place)]
    if element.role in TOGGLES or element.checked:
        found.append(Proposal("checked", f"{word}_checked", f"checked({place})"))
    shown = [Proposal("exists", f"{word}_shown", f"exists({place})")]
    values = _values(steady, read) if steady and element.role in (*FILLED, "text") else []
    # Words that stand alone are more often waited for than read.
    found += shown + values if locator.text else values + shown
    if element.selected or (element.role in SELECTABLE and element.selected is not None):
        found.append(Proposal("selected", f"{word}_selected", f"selected({place})"))
    if element.enabled is not None:
        found.append(Proposal("enabled", f"{word}_enabled", f"enabled({place})"))
    return [replace(each, located=True) for each in found]


def _values(locator: Locator, read: Callable[[str], Any]) -> list[Proposal]:
    word = _word_for(locator)
    text, number, integer = (f"region_{kind}({locator.source})" for kind in ("text", "number", "integer"))
    found = [Proposal("text", f"{word}_text", text)]
    if (value := read(number)) is None:
        return found
    numbers = [Proposal("number", f"{word}_number", number)]
    if read(integer) not in (None, value):
        numbers.append(Proposal("integer", f"{word}_number", integer))
    shown = read(text) or ""
    return (
        numbers + found if sum(map(str.isdigit, shown)) >= sum(map(str.isalpha, shown)) else found + numbers
    )


def _word_for(locator: Locator) -> str:
    own = [locator.field, locator.text, locator.row, locator.column]
    words = own if any(own) else [each.text for each in locator.walk()]
    return name_from(" ".join(filter(None, words))) or "the"
