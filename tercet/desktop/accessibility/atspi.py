"""Walks an AT-SPI tree level by level. It goes only into what shows, since a whole tree may never end."""

import time
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Any

from tercet.core.geometry import IDENTITY, Point, Rect, Transform
from tercet.core.tree import Node
from tercet.desktop.accessibility.bus import Bus, Handle, Question, call, get
from tercet.desktop.accessibility.items import (
    FOCUS_UNKNOWN,
    LEAVES,
    LONGEST_TEXT,
    MOST_CHILDREN,
    MOST_ITEMS,
    NOT_CONTROLS,
    SLACK,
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

DESKTOP = "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"
DAEMON = "org.freedesktop.DBus", "/org/freedesktop/DBus"
SCREEN, LABELLED_BY = 0, 2  # a kind of coordinates; a kind of relation
MOST_MANAGED = 400  # children of a list or table that makes each of them only when it is asked for
MOST_PARTS = 4  # of a drop-down: its text, its button and its list
HIT_TEST = 0.03  # seconds; a browser first answers with a guess, and meanwhile works out the truth


class State(IntEnum):
    ACTIVE, CHECKED, EDITABLE, FOCUSED, PRESSED, SELECTED, SENSITIVE, SHOWING = 1, 4, 7, 12, 20, 23, 24, 25
    MANAGES_DESCENDANTS, INDETERMINATE = 31, 32


class Role(IntEnum):
    CHECK_BOX, CHECK_MENU_ITEM, COLUMN_HEADER, COMBO_BOX, ICON, IMAGE, LABEL = 7, 8, 10, 11, 26, 27, 29
    LIST_ITEM, MENU, MENU_ITEM, PAGE_TAB, PAGE_TAB_LIST, PASSWORD_TEXT, POPUP_MENU = (
        32,
        33,
        35,
        37,
        38,
        40,
        41,
    )
    PUSH_BUTTON, RADIO_BUTTON, RADIO_MENU_ITEM, ROW_HEADER, SPIN_BUTTON, TABLE_CELL = 43, 44, 45, 47, 52, 56
    TABLE_COLUMN_HEADER, TEXT, TOGGLE_BUTTON, TOOL_BAR, ENTRY, LINK, TREE_ITEM = 57, 61, 62, 63, 79, 88, 91
    DOCUMENT_WEB, STATIC, PUSH_BUTTON_MENU, SWITCH = 95, 116, 129, 130


ROLES: dict[int, str] = {
    **dict.fromkeys((Role.PUSH_BUTTON, Role.TOGGLE_BUTTON, Role.PUSH_BUTTON_MENU), "button"),
    **dict.fromkeys((Role.TEXT, Role.ENTRY, Role.SPIN_BUTTON, Role.PASSWORD_TEXT), "textbox"),
    **dict.fromkeys((Role.CHECK_BOX, Role.SWITCH), "checkbox"),
    **dict.fromkeys((Role.MENU, Role.MENU_ITEM, Role.CHECK_MENU_ITEM, Role.RADIO_MENU_ITEM), "menuitem"),
    **dict.fromkeys((Role.TABLE_CELL, Role.COLUMN_HEADER, Role.TABLE_COLUMN_HEADER, Role.ROW_HEADER), "cell"),
    **dict.fromkeys((Role.ICON, Role.IMAGE), "icon"),
    **dict.fromkeys((Role.LABEL, Role.STATIC, Role.LIST_ITEM, Role.TREE_ITEM), "text"),
    Role.RADIO_BUTTON: "radio",
    Role.COMBO_BOX: "combobox",
    Role.PAGE_TAB: "tab",
    Role.LINK: "link",
}
MENUS = (Role.MENU, Role.MENU_ITEM, Role.POPUP_MENU)
UNCLIPPING = (Role.PAGE_TAB, Role.PAGE_TAB_LIST)  # GTK lists a page under its tab
TICKED = (Role.CHECK_BOX, Role.SWITCH, Role.RADIO_BUTTON, Role.CHECK_MENU_ITEM, Role.RADIO_MENU_ITEM)
SELECTABLE = (Role.PAGE_TAB, Role.LIST_ITEM, Role.TREE_ITEM, Role.TABLE_CELL)


class Atspi:
    def __init__(self, address: str) -> None:
        self._bus = Bus(address)

    def close(self) -> None:
        self._bus.close()

    def windows(self, panes: Sequence[Pane]) -> list[Item]:
        """No other program is asked anything, so one that hangs does no harm."""
        ask = self._bus.ask
        programs = ask([call(DESKTOP, "Accessible.GetChildren")])[0] or []
        owners = ask(
            [Question(DAEMON, DAEMON[0], "GetConnectionUnixProcessID", "s", (n,)) for n, _ in programs]
        )
        wanted = {pane.process for pane in panes} - {None}
        ours = [(each, process) for each, process in zip(programs, owners, strict=True) if process in wanted]
        toolkits = _about(self._bus, [each for each, _ in ours], _toolkit, _version)
        # GTK 4 tells no places on the screen, and gives the text of masked fields as that of any other.
        ours = [
            each for each, (kit, v) in zip(ours, toolkits, strict=True) if (kit, str(v)[:2]) != ("GTK", "4.")
        ]
        lists = ask([call(each, "Accessible.GetChildren") for each, _ in ours])
        found = [(each, process) for (_, process), own in zip(ours, lists, strict=True) for each in own or ()]
        answers = _about(self._bus, [each for each, _ in found], _states, _extents, _name)
        tops = [
            TopLevel(handle, process, name or "", Rect(*box), _has(states, State.ACTIVE))
            for (handle, process), (states, box, name) in zip(found, answers, strict=True)
            if box and _has(states, State.SHOWING)
        ]
        return roots(tops, panes)

    def nodes(
        self, windows: list[Item], panes: Sequence[Pane], area: Rect, masks: Sequence[Rect]
    ) -> list[Node]:
        return _Walk(self._bus, panes).nodes(windows, area, masks)


class _Walk:
    def __init__(self, bus: Bus, panes: Sequence[Pane]) -> None:
        self._bus, self._panes = bus, panes
        self._items: dict[Handle, Item] = {}
        self._roles: dict[Item | None, int] = {}
        self._states: dict[Item, Any] = {}
        self._wrappers: set[Item] = set()  # those that only hold one other

    def nodes(self, level: list[Item], area: Rect, masks: Sequence[Rect]) -> list[Node]:
        while level:
            if len(self._items) + len(level) > MOST_ITEMS:
                raise OverflowError
            level = self._children(self._showing(level))
        shown = dict(visible([*self._items.values()], self._panes, area, masks, self._hit))
        # Of a password field nothing is asked but its place and its states.
        open_ = [item for item in shown if self._roles[item] != Role.PASSWORD_TEXT]
        names, values = self._names(open_), self._values(open_)
        nodes = (
            self._node(item, rect, names.get(item, ""), values.get(item)) for item, rect in shown.items()
        )
        words = self._texts([_name(item.handle) for item in masked_words(self._items.values(), masks)])
        return without_words(
            (n for n in nodes if n.name or n.role not in ("text", "cell")), set(words), masks
        )

    def _showing(self, level: list[Item]) -> list[Item]:
        states = self._bus.ask([_states(item.handle) for item in level])
        self._states |= zip(level, states, strict=True)
        level = [item for item in level if _has(self._states[item], State.SHOWING)]
        answers = _about(self._bus, [item.handle for item in level], _extents, _role)
        kept = []
        for item, (box, role) in zip(level, answers, strict=True):
            if box and item.handle not in self._items and self._place(item, Rect(*box), role):
                self._items[item.handle], self._roles[item] = item, role
                item.role = self._role_of(item, role)
                kept.append(item)
        return kept

    def _place(self, item: Item, box: Rect, role: int) -> bool:
        if self._roles.get(item.parent) in MENUS and not item.web:
            item.move_to_menu(box, self._panes)
        if role == Role.DOCUMENT_WEB and not item.web:  # Chromium scales its frame, and not the page in it.
            fits = item.clip.grown(SLACK).encloses
            item.web = True
            if fits(box) and not fits(item.to_screen.rect(box)):
                item.to_screen = IDENTITY
        showing, outer = (
            item.place(box),
            item.parent.rect if item.parent in self._wrappers and item.parent else None,
        )
        # LibreOffice nests toolkits that count from different origins.
        # An only child that has its parent's size must fill it.
        if outer and item.rect and item.rect != outer and item.rect[2:] == outer[2:]:
            item.to_screen = item.to_screen.then(
                Transform(dx=outer.x - item.rect.x, dy=outer.y - item.rect.y)
            )
            return item.place(box)
        return showing or role in UNCLIPPING

    def _role_of(self, item: Item, role: int) -> str | None:
        if role == Role.CHECK_BOX and self._roles.get(item.parent) == Role.TOOL_BAR and not item.web:
            return "button"  # Qt says so of a tool button that stays pressed in
        if role == Role.TEXT and not _has(self._states[item], State.EDITABLE):
            return "text"
        return None if role == Role.MENU and item.web else ROLES.get(role)

    def _children(self, level: list[Item]) -> list[Item]:
        level = [item for item in level if item.role not in LEAVES and self._roles[item] != Role.STATIC]
        counts = self._bus.ask([get(item.handle, "Accessible.ChildCount") for item in level])
        parents = [
            item
            for item, count in zip(level, counts, strict=True)
            if 0 < (count or 0) <= self._most_children(item)
        ]
        self._wrappers |= {
            i for i, count in zip(level, counts, strict=True) if count == 1 and not (i.role or i.web)
        }
        lists = self._bus.ask([call(item.handle, "Accessible.GetChildren") for item in parents])
        return [
            parent.child(handle, number, clips=self._clips(parent))
            for parent, handles in zip(parents, lists, strict=True)
            for number, handle in enumerate(handles or ())
            if handle[0]
        ]

    def _most_children(self, item: Item) -> int:
        return MOST_MANAGED if _has(self._states[item], State.MANAGES_DESCENDANTS) else MOST_CHILDREN

    def _clips(self, item: Item) -> bool:
        role = self._roles[item]
        return role == Role.DOCUMENT_WEB or not (item.web or role in UNCLIPPING)

    def _hit(self, item: Item, point: Point) -> Item | None:
        page = item
        while page.parent is not None and page.parent.web:
            page = page.parent
        place = page.to_screen.inverse().point(point)
        question = call(page.handle, "Component.GetAccessibleAtPoint", "iiu", *place, SCREEN)
        self._bus.ask([question])
        time.sleep(HIT_TEST)
        [handle] = self._bus.ask([question])
        for _ in item.path:
            if not handle or not handle[0] or handle in self._items:
                break
            [handle] = self._bus.ask([get(handle, "Accessible.Parent")])
        return self._items.get(handle)

    def _names(self, items: list[Item]) -> dict[Item, str]:
        """An input may have only a label, and an icon only a tooltip, which GTK gives to its parent."""
        names = dict(zip(items, self._texts([_name(item.handle) for item in items]), strict=True))
        unnamed = [item for item in items if not names[item] and item.role not in ("text", "cell")]
        relations = self._bus.ask([call(item.handle, "Accessible.GetRelationSet") for item in unnamed])
        labels = {
            item: targets[0]
            for item, own in zip(unnamed, relations, strict=True)
            for kind, targets in own or ()
            if kind == LABELLED_BY and targets
        }
        names |= zip(labels, self._texts([*map(_name, labels.values())]), strict=True)
        icons = [item for item in unnamed if item.role in ("button", "icon")]
        for owners in (icons, [i.parent if i.parent and i.parent.rect == i.rect else i for i in icons]):
            tips = self._texts([get(each.handle, "Accessible.Description") for each in owners])
            names |= {item: tip for item, tip in zip(icons, tips, strict=True) if not names[item]}
        return names

    def _texts(self, questions: list[Question]) -> list[str]:
        return [as_name(each if isinstance(each, str) else None) for each in self._bus.ask(questions)]

    def _values(self, items: list[Item]) -> dict[Item, str | None]:
        boxes = {item: item.handle for item in items if item.role == "textbox"}
        lists = {item: [item.handle] for item in items if item.role == "combobox"}
        inner = self._bus.ask([call(item.handle, "Accessible.GetChildren") for item in lists])
        parts = [
            (item, part) for item, own in zip(lists, inner, strict=True) for part in (own or ())[:MOST_PARTS]
        ]
        for (item, part), role in zip(parts, self._bus.ask([_role(part) for _, part in parts]), strict=True):
            if role in (Role.TEXT, Role.ENTRY):  # one that can be typed in
                boxes[item] = part
            elif role == Role.MENU and item.web:
                lists[item].append(part)
        return self._options(
            {item: own[-1] for item, own in lists.items() if item not in boxes}
        ) | self._contents(boxes)

    def _contents(self, boxes: dict[Item, Handle]) -> dict[Item, str | None]:
        counts = self._bus.ask([get(each, "Text.CharacterCount") for each in boxes.values()])
        short = [item for item, n in zip(boxes, counts, strict=True) if n is not None and n <= LONGEST_TEXT]
        texts = self._bus.ask([call(boxes[item], "Text.GetText", "ii", 0, -1) for item in short])
        return dict(zip(short, map(as_value, texts), strict=True))

    def _options(self, lists: dict[Item, Handle]) -> dict[Item, str | None]:
        chosen = self._bus.ask([call(each, "Selection.GetSelectedChild", "i", 0) for each in lists.values()])
        options = {item: each for item, each in zip(lists, chosen, strict=True) if each and each[0]}
        names = self._texts([*map(_name, options.values())])
        return {item: name or None for item, name in zip(options, names, strict=True)}

    def _node(self, item: Item, rect: Rect, name: str, value: str | None) -> Node:
        role, states, kind = self._roles[item], self._states[item], item.role or "text"
        on = _has(states, State.CHECKED) or (role == Role.TOGGLE_BUTTON and _has(states, State.PRESSED))
        toggles = role in (*TICKED, Role.TOGGLE_BUTTON) and not _has(states, State.INDETERMINATE)
        control = kind not in NOT_CONTROLS
        return Node(
            rect,
            kind,
            name,
            value,
            enabled=_has(states, State.SENSITIVE) if control else None,
            checked=on if toggles or on else None,
            selected=self._is_selected(item) if role in SELECTABLE else None,
            focused=_has(states, State.FOCUSED) if control and kind not in FOCUS_UNKNOWN else None,
        )

    def _is_selected(self, item: Item) -> bool | None:
        """Pages and Qt may omit this state, so its absence means False only beside a tab that has it."""
        return _has(self._states[item], State.SELECTED) or (
            False if self._has_selected_sibling(item) else None
        )

    def _has_selected_sibling(self, item: Item) -> bool:
        return item.role == "tab" and any(
            other.parent is item.parent and _has(self._states[other], State.SELECTED)
            for other in self._items.values()
        )


def _about(bus: Bus, handles: Sequence[Handle], *questions: Any) -> Iterator[tuple[Any, ...]]:
    """For each object, its answers to these questions."""
    answers = iter(bus.ask([question(handle) for handle in handles for question in questions]))
    return zip(*[answers] * len(questions), strict=True)


def _states(handle: Handle) -> Question:
    return call(handle, "Accessible.GetState")


def _extents(handle: Handle) -> Question:
    return call(handle, "Component.GetExtents", "u", SCREEN)


def _role(handle: Handle) -> Question:
    return call(handle, "Accessible.GetRole")


def _name(handle: Handle) -> Question:
    return get(handle, "Accessible.Name")


def _toolkit(handle: Handle) -> Question:
    return get(handle, "Application.ToolkitName")


def _version(handle: Handle) -> Question:
    return get(handle, "Application.Version")


def _has(states: Sequence[int] | None, state: State) -> bool:
    return bool(states and len(states) > state // 32 and states[state // 32] >> state % 32 & 1)
