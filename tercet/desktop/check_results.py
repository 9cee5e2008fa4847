"""What a check of `tercet doctor` gives."""

from dataclasses import dataclass
from typing import Literal

from tercet.core.errors import TercetError


@dataclass(frozen=True, slots=True)
class Result:
    status: Literal["ok", "warning", "problem", "skipped"]
    found: str
    fix: str = ""


def problem(error: TercetError, fix: str = "") -> Result:
    """Tercet's messages say what is wrong and then, after a semicolon, what to do."""
    found, _, advice = str(error).partition("; ")
    return Result("problem", found, advice or fix)


def scale_of(percent: int, setting: str = "") -> Result:
    if percent == 100:
        return Result("ok", "100%")
    return Result(
        "warning",
        f"{percent}%{setting and f' ({setting})'}, so rectangles that were drawn at another scale will miss",
        "draw them here with `tercet pick`, or declare the window's `size` that they were drawn for",
    )
