"""A model's expressions reach files, databases and the clipboard only through what the user defined."""

from tercet.core.errors import TercetError
from tercet.sensors.calls import Sampled
from tercet.sensors.functions import FUNCTIONS
from tercet.sensors.program import Program
from tercet.sensors.syntax import Node, Source, parse_expression


def check_expression(program: Program, text: str) -> None:
    """It may call a user's function, but not choose what that is to read."""
    for node in _sampled_calls(program, parse_expression(Source(text))):
        if node.children or node.value.lower() not in program.functions:
            raise TercetError(
                f"`{node.text(text)}` may read the user's data, so only the user can write it; "
                "use one of the sensors that are defined"
            )


def check_definition(program: Program, name: str, text: str | None, requires: str | None) -> None:
    """Nor may it redefine a sensor that gives a path, a query or another argument to such a call.

    The same goes for one that the runtime `requires`, which is a guard.
    """
    if text and text.strip():
        check_expression(program, text)
    trees: dict[str, list[Node]] = {}
    for defined, tree in program.trees.items():
        trees.setdefault(defined.casefold(), []).append(tree)
    unread = [call for tree in program.trees.values() for call in _sampled_calls(program, tree)]
    unread += [parse_expression(Source(requires))] if requires else []
    arguments: set[str] = set()
    while unread:
        names = {node.value.casefold() for node in unread.pop().walk() if node.kind == "name"} - arguments
        arguments |= names
        unread += [tree for each in names for tree in trees.get(each, ())]
    if name.casefold() in arguments:
        raise TercetError(f"the sensor {name!r} guards the user's data or actions, so it cannot change")


def _sampled_calls(program: Program, tree: Node) -> list[Node]:
    calls = [(node, node.value.lower()) for node in tree.walk() if node.kind == "call"]
    return [
        node for node, name in calls if name in program.functions or isinstance(FUNCTIONS.get(name), Sampled)
    ]
