"""Prints the texts that the accessibility tree shows, with their boxes. It runs on the system's Python."""

import json
import re

import pyatspi

# These draw their name. A button may show an icon in its place, and is then about square.
NAMED = {"label", "menu", "menu item", "page tab", "check box", "radio button", "table cell", "list item"}
NAMED |= {"tree item", "table column header", "column header", "push button", "toggle button"}
ICONS = {"push button", "toggle button", "radio button", "check box"}
NARROWEST = 5  # pixels for each letter; a narrower widget does not show its whole name
WORD_BY_WORD = {"paragraph", "heading", "text", "label"}
MOST_CHILDREN = 3000
SCREEN = (0, 0, 1920, 1080)


def inside(box, outer):
    x, y, width, height = box
    left, top, across, down = outer
    return width > 0 and left <= x <= left + across - width + 1 and top <= y <= top + down - height + 1


def children(node):
    if node.childCount <= MOST_CHILDREN:
        return list(node)
    table = node.queryTable()  # a spreadsheet has millions of cells
    return [table.getAccessibleAt(row, column) for row in range(45) for column in range(12)]


def words_of(node):
    """None where the toolkit does not say where its letters are."""
    try:
        text = node.queryText()
    except NotImplementedError:
        return None
    found = list(re.finditer(r"\S+", text.getText(0, min(text.characterCount, 6000))))
    boxes = [tuple(text.getRangeExtents(*word.span(), pyatspi.DESKTOP_COORDS)) for word in found]
    return [(word[0], box) for word, box in zip(found, boxes, strict=True)]


def walk(node, clip, labels, everything, drop=0):
    if node is None or not node.getState().contains(pyatspi.STATE_SHOWING):
        return
    if "Component" not in pyatspi.listInterfaces(node):
        return
    role, box = node.getRoleName(), tuple(node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS))
    if role in ("scroll pane", "document text", "table", "tree", "list", "viewport") and inside(box, clip):
        clip = box
    everything.append(node.name)
    first = len(labels)
    words = words_of(node)
    everything += [word for word, _ in words or ()]
    if role in WORD_BY_WORD and words:
        labels += [(word, place) for word, place in words if inside(place, clip) and inside(place, box)]
    elif role in NAMED and inside(box, clip) and not (role in ICONS and box[2] < 2.2 * box[3]):
        shown = (
            " ".join(word for word, _ in words) if role == "table cell" and words is not None else node.name
        )
        labels += [(word, box) for word in shown.split() if box[2] >= NARROWEST * len(shown)]
    for child in children(node) if role != "combo box" else ():
        walk(child, clip, labels, everything, drop)
    if role.startswith("document") or role == "status bar":
        labels[first:] = [(word, (x, y + drop, *size)) for word, (x, y, *size) in labels[first:]]


labels, everything = [], []
for application in pyatspi.Registry.getDesktop(0):
    for window in application:
        # LibreOffice leaves its menu bar out of the coordinates of what it draws itself.
        office = application.name == "soffice"
        menu = office and pyatspi.findDescendant(window, lambda node: node.getRoleName() == "menu bar", True)
        walk(window, SCREEN, labels, everything, menu.queryComponent().getSize()[1] if menu else 0)
print(json.dumps({"labels": list(dict.fromkeys(labels)), "everything": " ".join(everything)}))
