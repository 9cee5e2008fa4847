"""Finds the places that change by themselves, such as clocks and tickers, which prove nothing of a step."""

from collections.abc import Sequence

from tercet.authoring.footage import Film, moments_between
from tercet.core.geometry import Rect

PROMPT = 0.5  # seconds after an input in which a change is taken for its effect
AROUND = 30.0  # seconds on each side of a step that are looked at
FEWEST = 3  # different seconds in which a place has changed unprompted
HOVER = 48  # pixels from the pointer in which it may be the cause


def is_ambient(film: Film, inputs: Sequence[tuple[float, float]], rect: Rect, time: float) -> bool:
    """`inputs` are the spans of all gestures. `rect` is in the screen's coordinates."""
    seconds = {
        int(moment.time)
        for moment in moments_between(film, time - AROUND, time + AROUND)
        if any(each.overlap(rect) for each in moment.places)
        and not (moment.pointer and rect.grown(HOVER).contains(moment.pointer))
        and not any(start <= moment.time <= end + PROMPT for start, end in inputs)
    }
    return len(seconds) >= FEWEST
