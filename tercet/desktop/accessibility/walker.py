"""The child process that reads a tree. `port.TreePort` starts it and asks for each walk."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from tercet.core.geometry import Rect, Transform
from tercet.core.tree import Node, encode_tree
from tercet.desktop.accessibility.items import MOST_ITEMS, NO_ANSWER, Item, Pane
from tercet.desktop.child_process import serve

NO_TREE = "the program shows no accessibility tree"


class Platform(Protocol):
    def windows(self, panes: Sequence[Pane]) -> list[Item]: ...

    def nodes(
        self, windows: list[Item], panes: Sequence[Pane], area: Rect, masks: Sequence[Rect]
    ) -> list[Node]:
        """Those that show in `area` and touch no mask, in the screen's coordinates."""

    def close(self) -> None: ...


def open_platform(address: str | None) -> Platform:
    if address is None:
        from tercet.desktop.accessibility.native import Native

        return Native()
    from tercet.desktop.accessibility.atspi import Atspi

    return Atspi(address)


def answer(platform: Platform, request: dict[str, Any]) -> dict[str, Any]:
    panes = [
        Pane(title, Rect(*client), Rect(*outer), *rest) for title, client, outer, *rest in request["panes"]
    ]
    windows = platform.windows(panes)
    if not windows:
        return {"why": NO_TREE}
    area, masks = Rect(*request["area"]), [Rect(*each) for each in request["masks"]]
    to_frame = Transform(*request["to_screen"]).inverse()
    nodes = platform.nodes(windows, panes, area, masks) if request["deep"] else []
    modal = max((at for at, pane in enumerate(panes) if pane.modal), default=0)

    def in_frame(node: Node) -> Node:
        free = not modal or any(pane.outer.contains(node.rect.centre) for pane in panes[modal:])
        return replace(node, rect=to_frame.rect(node.rect), blocked=not free)

    return {"tree": encode_tree(area, map(in_frame, nodes))}


class Walker:
    def __init__(self, address: str | None) -> None:
        self._address = address
        self._platform: Platform | None = None

    def walk(self, request: dict[str, Any]) -> dict[str, Any]:
        """Returns the `tree`, or `why` there is none."""
        try:
            self._platform = self._platform or open_platform(self._address)
            return answer(self._platform, request)
        except TimeoutError:
            return {"why": NO_ANSWER}
        except OverflowError:
            return {"why": f"the accessibility tree shows over {MOST_ITEMS:,} items"}
        except Exception as error:  # A program may answer anything, so the next walk connects again.
            if self._platform is not None:
                self._platform.close()
            self._platform = None
            return {"why": f"the accessibility tree cannot be read ({type(error).__name__}: {error})"}


if __name__ == "__main__":
    serve(Walker)
