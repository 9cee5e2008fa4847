"""What a program's accessibility tree says of the things that a frame shows, and its form as a sample."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tercet.core.elements import ROLES, STATES
from tercet.core.geometry import Rect

TREE = "accessibility tree"  # the function of its samples; no function of a user's can have this name
WALK_LIMIT = 10.0  # seconds after which a walk of the tree is given up


@dataclass(frozen=True, slots=True)
class Node:
    """A control, an icon, a cell or a text. A state that has no meaning for it is None."""

    rect: Rect
    role: str  # one of an element's
    name: str = ""  # its words, or what it is called; for an input, its label
    value: str | None = None  # the whole text of an input, and never that of a password field
    enabled: bool | None = None
    checked: bool | None = None
    selected: bool | None = None
    focused: bool | None = None
    blocked: bool = False  # it lies behind a dialog that holds the input


def encode_tree(area: Rect, nodes: Iterable[Node]) -> dict[str, Any]:
    """`area` is where the frame lies on the screen. The scrubber takes `title` and `seen` for screen text."""

    def encoded(node: Node) -> dict[str, Any]:
        data: dict[str, Any] = {
            "rect": list(node.rect),
            "role": node.role,
            "title": node.name or None,
            "seen": node.value,
        }
        data |= {state: getattr(node, state) for state in STATES} | {"blocked": node.blocked or None}
        return {key: item for key, item in data.items() if item is not None}

    return {"area": list(area), "nodes": [*map(encoded, nodes)]}


def decode_tree(data: Any) -> tuple[Rect, tuple[Node, ...]] | None:
    """None if it is damaged, as it may be in a recording."""

    def decoded(node: dict[str, Any]) -> Node:
        value = str(node["seen"]) if "seen" in node else None
        states: dict[str, Any] = {key: bool(node[key]) for key in (*STATES, "blocked") if key in node}
        role = ROLES[ROLES.index(node["role"])]
        return Node(Rect(*map(int, node["rect"])), role, str(node.get("title", "")), value, **states)

    try:
        return Rect(*map(int, data["area"])), tuple(map(decoded, data["nodes"]))
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
