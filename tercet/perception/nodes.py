"""Joins the nodes of an accessibility tree to elements, as far as the pixels bear them out."""

import difflib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tercet.core.elements import INPUTS, ROLES, STATES, TOGGLES, Element
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.core.locator import Locator
from tercet.core.tree import Node
from tercet.perception.alphabet import skeleton
from tercet.perception.elements import Elements
from tercet.perception.fields import bare
from tercet.perception.transcript import FIRST_IDEOGRAPH, folded, plain

HOLDERS = ("textbox", "combobox")
WORDS = ("text", "cell")
CONTROLS = ("button", "link", "menuitem", "tab", *INPUTS)
SHARED = 0.7  # of an element or its node, whichever is smaller, that must lie in the other
ALIKE = 0.4  # the least ratio of the areas of a control and its node, which may have a wide margin
INK = 24  # levels by which something drawn differs from its ground, even greyed out
LINE = 2.5  # times the height of its ink, beyond which a text has several lines
RIM = 2  # pixels by which a node may be wider or narrower than what is drawn
SYMBOL = 2  # letters and digits that the reader may take an icon for
SAME_WORDS = 0.7  # the share of the letters drawn that a text must have, to be the one that is drawn

_SHORTCUT = re.compile(r"\s*\([^()]*\)$")  # as in "Bold (Ctrl+B)"


def node_of(element: Element, nodes: Iterable[Node]) -> Node | None:
    """The one node that is this element, or whose words or icon it is."""
    fitting = [node for node in nodes if _fits(element, node)]
    worded = ("text", "icon") if element.role == "cell" else (*WORDS, "icon")  # a cell may have several texts
    rank = {node: (node.role in worded, node.rect.area) for node in fitting}
    fitting.sort(key=rank.__getitem__)
    tied = len(fitting) > 1 and rank[fitting[0]] == rank[fitting[1]] and fitting[0] != fitting[1]
    return fitting[0] if fitting and not tied else None


def _fits(element: Element, node: Node) -> bool:
    rect = element.content or element.rect if element.role in (*TOGGLES, "cell") else element.rect
    both = rect.overlap(node.rect)
    if both is None or both.area < SHARED * min(rect.area, node.rect.area) or element.role is None:
        return False
    if element.role in (*WORDS, "icon", "link"):
        return both.area >= SHARED * rect.area and (node.role not in HOLDERS or element.role == "cell")
    if element.role in TOGGLES:
        return node.role in (*TOGGLES, "button") or (node.role == "menuitem" and node.checked is not None)
    alike = min(rect.area, node.rect.area) >= ALIKE * max(rect.area, node.rect.area)
    return alike and node.role not in WORDS and (node.role != "icon" or element.role == "button")


def enriched(element: Element, nodes: Iterable[Node], image: Image) -> Element:
    node = node_of(element, nodes)
    return element if node is None else _merged(element, node, image)


def _merged(element: Element, node: Node, image: Image) -> Element:
    """What either tells. Where they contradict each other, neither is believed."""
    if element.text == "" and (node.value or node.role in WORDS) and has_marks(image, node.rect):
        element = replace(element, text=None)  # The reader took it for no words at all.
    states: Any = {name: agreed(getattr(element, name), getattr(node, name)) for name in STATES}
    plain_looking = element.role in ("text", "icon") and node.role not in (*WORDS, "icon")
    role = node.role if plain_looking or {element.role, node.role} <= {*TOGGLES, *HOLDERS} else element.role
    label = element.label or (bare(node.name) or None if role in INPUTS else None)
    return replace(element, text=_text(element, node), role=role, label=label, **states)


def agreed(seen: bool | None, told: bool | None) -> bool | None:
    return told if seen is None else seen if told in (None, seen) else None


def text_in(rect: Rect, boxed: bool, nodes: Iterable[Node]) -> str | None:
    """The whole text of the one input, cell or label that a rectangle holds. `boxed` is for the first two."""
    if boxed:
        fitting = [n for n in nodes if n.role in ("textbox", "cell") and n.rect.overlap(rect)]
        fitting = [n for n in fitting if rect.contains(n.rect.centre) and n.rect.height <= LINE * rect.height]
    else:
        fitting = [node for node in nodes if node.role == "text" and node.rect.grown(-RIM).overlap(rect)]
        fitting = fitting if all(rect.grown(3 * RIM).encloses(node.rect) for node in fitting) else []
    fitting = [node for node in fitting if node.role == "textbox"] or fitting
    return (
        (fitting[0].value if fitting[0].role == "textbox" else fitting[0].name) if len(fitting) == 1 else None
    )


def _text(element: Element, node: Node) -> str | None:
    drawn, told = element.text, node.value if node.role in HOLDERS else node.name or None
    if told is None or (element.role in HOLDERS and node.role not in HOLDERS):
        return drawn
    if (
        drawn is None
        and node.role == "text"
        and node.rect.height > LINE * (element.content or element.rect).height
    ):
        return None
    if drawn is None or _shape(drawn) == _shape(told):
        return told
    if node.role in HOLDERS:
        return told if drawn and is_part(drawn, told) else None
    if drawn.endswith(("...", "…")) and is_part(drawn, told):
        return told
    if node.role not in WORDS:  # A control's name need not be the words on it.
        return drawn if any(map(str.isalnum, drawn)) else told
    # It may be one line of a paragraph, or the words of two nodes.
    return drawn if _shape(drawn) in _shape(told) or _shape(told) in _shape(drawn) else None


def _shape(text: str) -> str:
    return skeleton(plain(text).upper())


def is_part(drawn: str, told: str) -> bool:
    """Whether it is what a field shows of that text. A letter at either end may be cut."""
    part, whole = _shape(drawn.rstrip(".…")), _shape(told)
    return part in whole or (len(whole) > len(part) > 2 * SYMBOL and part[1:-1] in whole)


def resembles(drawn: str, told: str) -> bool:
    """Whether most of the letters that were read are in that text, in order."""
    part, whole = (_shape("".join(filter(str.isalnum, each))) for each in (drawn, told))
    blocks = difflib.SequenceMatcher(None, part, whole, False).get_matching_blocks()
    return sum(each.size for each in blocks) >= SAME_WORDS * len(part) - 1


def named_by(locator: Locator, nodes: Iterable[Node]) -> tuple[Node, ...]:
    """The nodes that a locator's `field`, `text` and `role` may mean."""
    role, exact = locator.role, bool(locator.exact)
    nodes = [node for node in nodes if role in (None, node.role) or (role == "text" and node.role == "cell")]
    if locator.field is not None:
        return tuple(
            n for n in nodes if n.role in INPUTS and _is_called(bare(n.name), bare(locator.field), exact)
        )
    if locator.text is None:
        return tuple(node for node in nodes if node.role not in WORDS)
    nodes = [node for node in nodes if node.role not in HOLDERS]
    whole = [node for node in nodes if _is_called(node.name, locator.text, exact)]
    return tuple(
        whole or (n for n in nodes if not exact and n.role in WORDS and _holds(n.name, locator.text))
    )


def _is_called(name: str, wanted: str, exact: bool) -> bool:
    if exact:
        return plain(name) == plain(wanted)
    names = (name, name.rstrip(".…:"), _SHORTCUT.sub("", name).rstrip(".…"))
    return any(folded(each) == folded(wanted) for each in names if each)


def _holds(name: str, wanted: str) -> bool:
    edge = "" if wanted[0] >= FIRST_IDEOGRAPH else r"\w"
    pattern = re.escape(wanted.casefold())
    return bool(re.search(rf"(?<!{edge}){pattern}(?!{edge})" if edge else pattern, name.casefold()))


def drawn_nodes(
    elements: Elements,
    nodes: Sequence[Node],
    locator: Locator,
    placed: Callable[[list[Element]], list[Element]],
) -> list[Element]:
    """Those of the nodes that the picture shows, as elements, if `placed` keeps them."""
    found = {node: _element(elements, node) for node in nodes if _is_drawn(elements, node, locator)}
    kept, text = [node for node, each in found.items() if placed([each])], locator.text
    if text is not None:
        # A button's icon, a box's label and a cell's words may bear its name too.
        kept = [node for node in kept if node.role not in (*WORDS, "icon")] or kept
        # The words on a flat button come before the name of an icon.
        worded = (
            n for n in kept if any(folded(text) in folded(e.text) for e in elements.page.labels_in(n.rect))
        )
        kept = [*worded] or kept
    inner = [n for n in kept if not any(n.rect.encloses(o.rect) and n.rect != o.rect for o in kept)]
    return [*{node.rect: found[node] for node in inner}.values()]


def _is_drawn(elements: Elements, node: Node, locator: Locator) -> bool:
    page = elements.page
    if not (_has_ink if node.role in INPUTS else has_marks)(page.image, node.rect):
        return False
    labels = page.labels_in(node.rect)
    if node.role in ("button", "link", "icon") and not labels and not _is_framed(elements, node):
        return False
    if node.role in HOLDERS or node.role == "icon":
        return True
    drawn = page.read(labels)
    if node.role in WORDS:  # Words that can be read are found by the reader, or are not these.
        whole = locator.text is not None and _is_called(node.name, locator.text, False)
        return drawn is None or (whole and bool(drawn) and is_part(drawn, node.name))
    return drawn is None or sum(map(str.isalnum, drawn)) <= SYMBOL or resembles(drawn, node.name)


def _is_framed(elements: Elements, node: Node) -> bool:
    """Whether an icon lies within the node. One that is covered or misplaced cuts through what is drawn."""
    page = elements.page
    if any(_fits(Element(each.rect, role=each.role), node) for each in page.controls if each.role in ROLES):
        return True
    rims = (node.rect.grown(margin).overlap(page.rect) for margin in (0, -RIM, RIM))
    return any(rim and not any(_has_ink(page.image, side) for side in _sides(rim)) for rim in rims)


def _sides(rect: Rect) -> list[Rect]:
    """The middle half of each, since corners may be round."""
    x, y, width, height = rect
    rows = [Rect(x + width // 4, at, width // 2, 1) for at in (y, rect.bottom - 1)]
    return rows + [Rect(at, y + height // 4, 1, height // 2) for at in (x, rect.right - 1)]


def has_marks(image: Image, rect: Rect) -> bool:
    """Whether anything is drawn there, away from the border."""
    return _has_ink(image, rect.grown(-(min(rect.width, rect.height) // 6)))


def _has_ink(image: Image, rect: Rect) -> bool:
    pixels = image[rect.slices][..., :3]
    return bool(pixels.size) and int(np.ptp(pixels, axis=(0, 1)).max()) >= INK


def _element(elements: Elements, node: Node) -> Element:
    """With the states that the pixels show. The tree's are merged in later, as for any element."""
    role, rect = "text" if node.role == "cell" else node.role, node.rect
    controls = (elements.of_control(each) for each in elements.page.controls if each.rect.overlap(rect))
    seen = next((each for each in controls if each.role != "icon" and _fits(each, node)), Element(rect))
    if role in TOGGLES:  # Qt takes no click beyond the label, though the node reaches farther.
        rect = seen.rect if seen.role in TOGGLES else rect._replace(width=min(rect.width, rect.height))
    text = seen.text if role in HOLDERS else node.name or None
    return replace(
        seen, rect=rect, text=text, role=role, label=bare(node.name) or None if role in INPUTS else None
    )


def with_others(found: Sequence[Element], told: Iterable[Element]) -> list[Element]:
    """Adds the controls that the pixels did not show as such, in the place of their words or their icon."""

    def is_same(seen: Element, control: Element) -> bool:
        return seen.role != "cell" and _fits(seen, Node(control.rect, control.role or "icon"))

    new = [
        control
        for control in told
        if not any(is_same(each, control) and each.role in (control.role, *CONTROLS) for each in found)
    ]
    replaced = {
        each for each in found for control in new if control.role != "icon" and is_same(each, control)
    }
    return [*(each for each in found if each not in replaced), *new]
