"""What the page shows of an expression: its value, the rectangles that it reads, and its matches."""

import re
from contextlib import suppress

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.locator import Locator
from tercet.core.verdict import shown
from tercet.picker.compilation import Compilation
from tercet.picker.project import Answer
from tercet.picker.sensorfile import Definition
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Program
from tercet.sensors.syntax import Source, parse_expression
from tercet.sensors.view import View

MAX_OUTLINED = 400  # matches of one locator


def reading_of_sensor(compilation: Compilation, definition: Definition, view: View) -> Answer:
    name, line = definition.name, definition.line
    reading: Answer
    if line in compilation.errors:
        reading = {"error": re.sub(r"^.*?:\d+:\d+: ", "", compilation.errors[line], count=1)}
    elif line in compilation.skipped:
        reading = {"why": compilation.skipped[line]}
    else:
        reading = _evaluated(compilation, name, view, name)
        reading["found"] = _matches(compilation.program, definition.expression, view, through_names=False)
    return {"name": name, "expression": definition.expression, **reading}


def reading_of(compilation: Compilation, text: str, view: View) -> Answer:
    found = _matches(compilation.program, text, view, through_names=True)
    return _evaluated(compilation, text, view) | {"found": found}


def _evaluated(compilation: Compilation, text: str, view: View, sensor: str | None = None) -> Answer:
    """A `value` as the language writes it, `why` it is undefined, or an `error`; and where it looks."""
    try:
        expression = compilation.program.expression(text)
        value = expression.shown(expression.evaluate(view))
    except TercetError as error:
        why = compilation.why_missing(text)
        return {"why": why} if why else {"error": re.sub(r"^<expression>:\d+:\d+: ", "", str(error))}
    regions = [rect for name, rect in expression.regions(view) if sensor in (None, name)]
    if isinstance(value, Undefined):
        return {"why": value.why, "regions": regions}
    written = str(list(value)) if isinstance(value, tuple) else shown(value)
    return {"value": written, "plain": value, "regions": regions}


def _matches(program: Program, text: str, view: View, *, through_names: bool) -> list[tuple[str, list[Rect]]]:
    """Each locator in words, with its matches.

    The calls are evaluated one by one, since `or` may skip one, and the rest of the text may have an error.
    """
    own = view.against(None, {})
    with suppress(TercetError):
        for node in parse_expression(Source(text)).walk():
            if (node.kind == "call" and node.value.lower() == "find") or (
                node.kind == "name" and through_names
            ):
                with suppress(TercetError):
                    program.expression(node.text(text)).evaluate(own)
    return [
        (str(key), [match.rect for match in sighting.result.matches[:MAX_OUTLINED]])
        for key, sighting in own.sightings.items()
        if isinstance(key, Locator)
    ]
