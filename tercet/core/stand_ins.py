"""What a recording holds in the place of a secret, and how a secret that is known again is put back."""

import re
from collections.abc import Mapping
from typing import Any

from tercet.core.actions import HIDDEN

NUMBERED = 999_000_999_000  # a secret that is a number needs a stand-in that is one, or no plan would load
STAND_IN = re.compile(r"‹secret \d+›|99900(?:0999|1\d{3})\d{3}")
PART = "‹part of a secret›"  # for a reading of one that is half typed, clipped or misread
REPLACED = re.compile(f"{STAND_IN.pattern}|{PART}|{HIDDEN}")  # all that the scrubber puts into a text

EXPRESSION_KEYS = frozenset(
    {"expect", "ensure", "fails_if", "when", "requires", "until", "progress"}
    | {"sensors", "defined", "precondition", "expression", "more"}
)


def stand_in_for(secret: str, number: int) -> str:
    numeric = re.fullmatch(r"[-+]?\d+(\.\d+)?", secret.strip())
    return str(NUMBERED + number) if numeric else f"‹secret {number}›"


def number_of(stand_in: str) -> int:
    return int(stand_in) - NUMBERED if stand_in.isdecimal() else int(re.sub(r"\D", "", stand_in))


def is_replaced(value: Any) -> bool:
    """Whether the scrubber has replaced it, or anything in it."""
    return bool(REPLACED.search(str(value)))


def escaped(text: str) -> str:
    """The text as it is written between an expression's double quotes."""
    return re.sub(r'([\\"])', r"\\\1", text)


def revealed(data: Any, secrets: Mapping[str, str], key: str = "") -> Any:
    """`data`, which is stored under `key`, with the `secrets` back in the place of their stand-ins."""
    if not secrets or isinstance(data, bool | float | None):
        return data
    if isinstance(data, dict):
        return {
            name: revealed(item, secrets, key if key == "params" else name.lower())
            for name, item in data.items()
        }
    if isinstance(data, list):
        return [revealed(item, secrets, key) for item in data]
    written = escaped if key in EXPRESSION_KEYS else str
    text = STAND_IN.sub(lambda found: written(secrets.get(found[0], found[0])), str(data))
    return text if isinstance(data, str) or not text.removeprefix("-").isdecimal() else int(text)
