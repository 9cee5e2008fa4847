"""Rewrites the rectangles of an expression for a picture of another size."""

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect, Transform
from tercet.sensors.syntax import Node, Source, parse_definition, parse_expression


def rescaled(text: str, scale: Transform, *, definition: bool = False) -> str:
    """`text` with each rectangle scaled. It is an expression, or a `definition`: one line of a sensor file.

    A text that does not parse is returned as it is, for the compiler to report in its usual words.
    """
    if scale == Transform():
        return text
    try:
        roots = parse_definition(Source(text)) if definition else [parse_expression(Source(text))]
    except TercetError:
        return text
    for node in reversed([node for root in roots or () for node in _rectangles(root)]):
        text = text[: node.start] + _scaled(text, node, scale) + text[node.end :]
    return text


def _rectangles(node: Node) -> list[Node]:
    """The outermost ones, in the order of the text."""
    if node.kind == "list" and len(node.children) == len(Rect._fields):
        return [node]
    return [found for child in node.children for found in _rectangles(child)]


def _scaled(text: str, node: Node, scale: Transform) -> str:
    if all(side.kind == "constant" and type(side.value) in (int, float) for side in node.children):
        rect = Rect(*(round(side.value) for side in node.children))
        return str(scale.rect(rect)) if rect.area else node.text(text)  # An empty one stays an error.
    sides = (side.text(text) for side in node.children)
    factors = (scale.scale_x, scale.scale_y) * 2
    scaled = (f"({rescaled(side, scale)}) * {by:.6g}" for side, by in zip(sides, factors, strict=True))
    return f"[{', '.join(scaled)}]"
