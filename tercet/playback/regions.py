"""The rectangles that an expression looks at, for drawing on its frames."""

from collections.abc import Iterator
from typing import Any

from tercet.core.errors import TercetError
from tercet.core.geometry import Transform
from tercet.recording.entries import Region
from tercet.sensors.functions import FUNCTIONS, as_rect
from tercet.sensors.program import Program
from tercet.sensors.syntax import Node, Source, parse_expression
from tercet.sensors.values import Params, Type, convert
from tercet.sensors.view import View


def regions_of(program: Program, text: str, params: Params, fit: Transform) -> tuple[Region, ...]:
    """Each is named after the sensor that holds it, or its function. A search of everything has none."""
    visited: set[str] = set()

    def walk(source: Source, node: Node, sensor: str | None) -> Iterator[Region]:
        name = program._folded.get(node.value.casefold()) if node.kind == "name" else None
        if name is not None and name not in visited:
            visited.add(name)
            yield from walk(*program._definitions[name], name)
        for child in node.children:
            argument = child.children[0] if child.kind == "keyword" else child
            if node.kind == "call" and node.value.lower() in FUNCTIONS:
                sides = _rectangle(program, source.text[argument.start : argument.end], argument, params)
                if sides is not None:
                    yield Region(sensor or node.value, fit.rect(as_rect(sides)))
            yield from walk(source, argument, sensor)

    try:
        return tuple(dict.fromkeys(walk(Source(text), parse_expression(Source(text)), None)))
    except TercetError:  # a parameter that is no rectangle made the sensor undefined, and it looked nowhere
        return ()


def _rectangle(program: Program, text: str, node: Node, params: Params) -> Any:
    if node.kind == "param":
        return convert(params.get(text[1:]), Type.RECT)
    if node.kind != "list" and not (node.kind == "name" and text.casefold() in program._folded):
        return None
    return convert(program.expression(text).evaluate(View(None, params=params)), Type.RECT)
