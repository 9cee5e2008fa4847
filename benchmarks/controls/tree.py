"""Prints the controls of the active window from the accessibility tree. It runs on the system's Python.

With the name of a menu item as its argument, it activates that item instead.
"""

import json
import sys

import pyatspi

ROLES = {
    "push button": "button", "toggle button": "button", "push button menu": "button", "link": "link",
    "check box": "checkbox", "radio button": "radio", "combo box": "combobox", "page tab": "tab",
    "text": "textbox", "entry": "textbox", "password text": "textbox", "spin button": "textbox",
    "menu": "menuitem", "menu item": "menuitem", "table column header": "header", "column header": "header",
}  # fmt: skip
ROWS = {"list item", "table cell", "tree item"}
MOST_CHILDREN = 300  # a spreadsheet has millions


def box_of(node):
    x, y, width, height = node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)
    return [x, y, x + width, y + height]


def label_of(node):
    for relation in node.getRelationSet():
        if relation.getRelationType() == pyatspi.RELATION_LABELLED_BY and relation.getNTargets():
            label = relation.getTarget(0)
            if label and label.getRoleName() == "label" and label.getState().contains(pyatspi.STATE_SHOWING):
                return label.name
    return None


def describe(node, role, box):
    has = node.getState().contains
    control = {"role": role, "box": box, "name": node.name, "enabled": has(pyatspi.STATE_SENSITIVE)}
    if role in ("checkbox", "radio"):
        drawn = box[2] - box[0] > 2 * (box[3] - box[1])  # a narrower one does not show its name
        control |= {"label": node.name if drawn else None}
        if not has(pyatspi.STATE_INDETERMINATE):
            control["checked"] = has(pyatspi.STATE_CHECKED)
    elif role in ("textbox", "combobox"):
        control["label"] = label_of(node)
    return control


def walk(node, clip, in_tool_bar=False):
    if node is None or not node.getState().contains(pyatspi.STATE_SHOWING):
        return
    if "Component" not in pyatspi.listInterfaces(node):
        return
    kind, box = node.getRoleName(), box_of(node)
    shown = [*map(max, box[:2], clip[:2]), *map(min, box[2:], clip[2:])]
    if kind != "page tab" and (shown[2] <= shown[0] or shown[3] <= shown[1]):
        if box[2] > box[0] and box[3] > box[1]:
            return
        shown = clip  # a container that reports no size
    role = ROLES.get(kind)
    if role == "checkbox" and in_tool_bar:  # Qt says so of a tool button that stays pressed in
        role = "button"
    group = role == "checkbox" and node.childCount  # Qt's group box, with a check box in its title
    if group:
        box = shown = [box[0], box[1], box[2], box[1] + 24]
    if role and box[2] - box[0] > 6 and box[3] - box[1] > 6:
        whole = max(abs(one - other) for one, other in zip(box, shown, strict=True)) <= 2
        yield describe(node, role, box) if whole else {"role": "unknown", "box": shown}
    elif kind in ROWS:
        yield {"role": "row", "box": shown, "name": node.name}
    if (role is None or role == "tab" or group) and node.childCount <= MOST_CHILDREN:
        for child in node:
            yield from walk(child, clip if role else shown, in_tool_bar or kind == "tool bar")


def activate(window, name):
    def search(node, depth):
        if node is None or depth > 12 or node.childCount > MOST_CHILDREN:
            return None
        if node.getRoleName() == "menu item" and node.name.strip().rstrip(".…") == name:
            return node
        return next(filter(None, (search(child, depth + 1) for child in node)), None)

    search(window, 0).queryAction().doAction(0)


windows = [window for program in pyatspi.Registry.getDesktop(0) if program for window in program if window]
active = [window for window in windows if window.getState().contains(pyatspi.STATE_ACTIVE)][-1]
if sys.argv[1:]:
    activate(active, sys.argv[1])
else:
    print(json.dumps({"box": box_of(active), "controls": list(walk(active, box_of(active)))}))
