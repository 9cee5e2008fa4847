"""Walks the tree of Windows (UI Automation) or macOS through xa11y, going only into what shows."""

from collections.abc import Sequence
from contextlib import suppress

import xa11y

from tercet.core.geometry import Rect
from tercet.core.tree import Node
from tercet.desktop.accessibility.items import (
    FOCUS_UNKNOWN,
    LEAVES,
    MOST_CHILDREN,
    MOST_ITEMS,
    NOT_CONTROLS,
    Item,
    Pane,
    TopLevel,
    as_name,
    as_value,
    masked_words,
    roots,
    visible,
    without_words,
)

ROLES = {
    **{role: role for role in ("button", "link", "tab")},
    **dict.fromkeys(("text_field", "text_area", "spin_button"), "textbox"),
    **dict.fromkeys(("check_box", "switch"), "checkbox"),
    **dict.fromkeys(("static_text", "list_item", "tree_item"), "text"),
    "radio_button": "radio",
    "combo_box": "combobox",
    "menu_item": "menuitem",
    "table_cell": "cell",
    "image": "icon",
}
MENUS, UNCLIPPING = ("menu", "menu_item"), ("tab", "tab_group")
CHECKED = {"on": True, "off": False}


class Native:
    def close(self) -> None:
        """It holds nothing open."""

    def windows(self, panes: Sequence[Pane]) -> list[Item]:
        tops = []
        for process in {pane.process for pane in panes if pane.process is not None}:
            with suppress(xa11y.SelectorNotMatchedError, xa11y.TimeoutError):
                for each in xa11y.App.by_pid(process, timeout=0).as_element().children():
                    tops.append(TopLevel(each, process, each.name or "", _box(each), each.active))
        return roots(tops, panes)

    def nodes(
        self, windows: list[Item], panes: Sequence[Pane], area: Rect, masks: Sequence[Rect]
    ) -> list[Node]:
        items, waiting = [], list(windows)
        while waiting:
            item = waiting.pop()
            element = item.handle
            if item.parent is not None and item.parent.handle.role in MENUS:
                item.move_to_menu(_box(element), panes)
            if not element.visible or not (item.place(_box(element)) or element.role in UNCLIPPING):
                continue
            item.role = ROLES.get(element.role)
            items.append(item)
            if len(items) > MOST_ITEMS:
                raise OverflowError
            with suppress(xa11y.XA11yError):  # it may vanish while it is read
                children = [] if item.role in LEAVES else element.children()
                for number, child in enumerate(children if len(children) <= MOST_CHILDREN else ()):
                    waiting.append(item.child(child, number, clips=element.role not in UNCLIPPING))
        words = {as_name(item.handle.name or item.handle.value) for item in masked_words(items, masks)}
        return without_words(
            (_node(*each) for each in visible(items, panes, area, masks, None)), words, masks
        )


def _box(element: xa11y.Element) -> Rect:
    box = element.bounds
    return Rect(0, 0, 0, 0) if box is None else Rect(box.x, box.y, box.width, box.height)


def _node(item: Item, rect: Rect) -> Node:
    element, role = item.handle, item.role or "text"
    control = role not in NOT_CONTROLS
    # xa11y does not mark a password field. The systems withhold its text, so an empty one proves nothing.
    value = as_value(element.value or None) if role in ("textbox", "combobox") else None
    words = element.value if role == "text" else element.description if role in ("button", "icon") else None
    return Node(
        rect,
        role,
        as_name(element.name or words),
        value,
        enabled=element.enabled if control else None,
        checked=CHECKED.get(element.checked),
        selected=element.selected or None,
        focused=element.focused if control and role not in FOCUS_UNKNOWN else None,
    )
