"""Where an expression names a sensor, a template or a font, so that a rename can follow them."""

from collections.abc import Iterator
from typing import Literal

from tercet.sensors.atlas import FONT_SUFFIX, TEMPLATE_SUFFIX
from tercet.sensors.calls import Observer
from tercet.sensors.functions import FUNCTIONS
from tercet.sensors.syntax import Node

FileKind = Literal["template", "font"]

SUFFIXES: dict[FileKind, str] = {"template": TEMPLATE_SUFFIX, "font": FONT_SUFFIX}
_KEYS: dict[FileKind, tuple[str, ...]] = {"template": ("name", "image"), "font": ("font",)}


def sensors_in(tree: Node) -> Iterator[Node]:
    """The names of sensors. The `value` in a colour test such as `value>0.5` is none."""
    tested = {
        side.start
        for call, keys in _calls(tree)
        for argument in call.children
        if argument.kind == "chain"
        for side in argument.children
        if side.kind == "name" and f"{side.value.lower()}>" in keys
    }
    return (node for node in tree.walk() if node.kind == "name" and node.start not in tested)


def files_in(tree: Node, kind: FileKind, name: str) -> Iterator[Node]:
    """The texts that name this template or font, also through its file's name."""
    wanted = (name.casefold(), name.casefold() + SUFFIXES[kind])
    for call, keys in _calls(tree):
        by_position = dict(enumerate(key for key in keys if key.isidentifier()))
        for position, argument in enumerate(call.children):
            named = argument.kind == "keyword"
            key, value = (
                (argument.value, argument.children[0]) if named else (by_position.get(position), argument)
            )
            if key in _KEYS[kind] and value.is_text and value.value.casefold() in wanted:
                yield value


def _calls(tree: Node) -> Iterator[tuple[Node, list[str]]]:
    """Each call, with the keys of its function's arguments."""
    for node in tree.walk():
        if node.kind == "call":
            function = FUNCTIONS.get(node.value.lower())
            yield node, [*function.required, *function.optional] if isinstance(function, Observer) else []
