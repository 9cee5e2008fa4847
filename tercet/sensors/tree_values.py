"""What the accessibility tree adds to the matches of a locator, to a state, and to what a field holds."""

from collections.abc import Callable
from dataclasses import replace

from tercet.core.elements import Element
from tercet.core.geometry import Rect
from tercet.core.locator import COLOURS, SIDES
from tercet.core.secrets import Secrets
from tercet.core.stand_ins import is_replaced
from tercet.core.tree import Node
from tercet.core.workers import job_key
from tercet.perception.contents import Contents
from tercet.perception.locating import Matches, Query
from tercet.perception.nodes import (
    HOLDERS,
    WORDS,
    agreed,
    has_marks,
    is_part,
    named_by,
    node_of,
    resembles,
    text_in,
)
from tercet.perception.transcript import plain
from tercet.sensors.comparisons import UNRECORDED, Comparison, Comparisons
from tercet.sensors.measure import Undefined
from tercet.sensors.snapshots import UNREAD, Reading, Witness
from tercet.sensors.values import composed, is_pending

QUOTED = 200  # characters of a field's text in a message

BLOCKED = Undefined("a control of that name lies behind a dialog, which holds the input")


def matches_with(
    tree: Witness, query: Query, seen: Matches | Undefined, search: Callable[[Query], Matches | Undefined]
) -> Matches | Undefined:
    """A text or a field that the pixels do not show is looked for by name, and a role among the nodes too."""
    locator = query.locator
    kinds = locator.kinds - set(SIDES)
    named = bool(kinds & {"text", "field"})
    if locator.role == "cell" or kinds & {"image", *COLOURS} or {"text", "field"} <= kinds:
        return seen
    if not named and (locator.role == "text" or (locator.role is None and locator.kinds)):
        return seen
    if isinstance(seen, Undefined) and seen.pending:
        return seen
    found = isinstance(seen, Matches) and bool(seen.elements)
    if (named and found) or (isinstance(seen, Matches) and not seen.placed):
        return seen
    reading = tree.ask(locator, needed=not found)
    if reading is None:
        tree.note(locator, helped=False)
    if not isinstance(reading, Reading):
        return seen if reading is None else reading
    if named and named_by(locator, reading.outdated):  # The one that changed may be the one that is meant.
        return UNREAD
    bearers = named_by(locator, reading.nodes)
    nodes = tuple(node for node in bearers if not (named and node.blocked))
    told = search(replace(query, nodes=nodes)) if nodes else seen
    if isinstance(told, Undefined) and told.pending:
        return told
    if isinstance(told, Matches) and told.elements:
        if told != seen:
            tree.note(locator, helped=True)
        return told
    behind = (node.rect for node in bearers if node not in nodes and node.role not in WORDS)
    return BLOCKED if any(map(query.within.overlap, behind)) else seen


def nodes_for_a_listing(tree: Witness | None) -> tuple[Node, ...] | Undefined:
    reading = None if tree is None else tree.ask(nodes_for_a_listing, needed=True)
    return () if reading is None else reading.nodes if isinstance(reading, Reading) else reading


def state_with(tree: Witness, question: object, element: Element, name: str) -> bool | Undefined | None:
    seen: bool | None = getattr(element, name)
    answer = _node(tree, (question, name), element, needed=seen is None)
    if not isinstance(answer, tuple):
        return seen if answer is None else answer
    told = getattr(answer[0], name)
    if seen is not None and agreed(seen, told) is None:
        return Undefined(f"the pixels and the accessibility tree differ on whether the {element} is {name}")
    return agreed(seen, told)


def text_with(tree: Witness, rect: Rect, boxed: bool, seen: str | Undefined) -> str | Undefined:
    """For `region_text`: what cannot be read, and the whole of what an input or a cell clips."""
    unread = isinstance(seen, Undefined)
    if is_pending(seen) or not (unread or boxed):
        return seen
    question = text_with, rect
    reading = tree.ask(
        question,
        needed=unread,
        enough=lambda each: text_in(rect, boxed, each.nodes) is not None,
    )
    if reading is None:
        tree.note(question, helped=False)
    if not isinstance(reading, Reading):
        return seen if reading is None else reading
    told = text_in(rect, boxed, reading.nodes)
    # An empty field may show a placeholder, and an input's buttons may be read with its text.
    if not told or (isinstance(seen, str) and seen and (plain(told) == plain(seen) or is_part(told, seen))):
        return seen
    if isinstance(seen, str) and not (is_part(seen, told) if seen else has_marks(tree.now.frame.image, rect)):
        return Undefined(f"the region shows {seen!r}, and the accessibility tree has {told[:QUOTED]!r} there")
    tree.note(question, helped=True)
    return told


def contents_with(
    tree: Witness, log: Comparisons, secrets: Secrets, field: Element, wanted: str, seen: Contents
) -> Contents | Undefined:
    """`field` has the words that were read in it, whether clearly or not."""
    if seen.masked:
        return seen
    answer = _node(tree, (contents_with, wanted), field, needed=seen.holds is None)
    if not isinstance(answer, tuple):
        return seen if answer is None else answer
    node, number = answer
    if node.role not in HOLDERS or node.value is None:
        return seen
    # A recording holds neither a secret nor the text of its field, so it keeps the result.
    pixels = job_key("tree", tree.now.frame.image[field.rect.slices])
    if is_replaced(wanted) or (is_replaced(node.value) and secrets.reading(wanted) != wanted):
        return _recorded(log, wanted, pixels, number)
    contents = _compared(node.value, wanted, seen, None if is_replaced(node.value) else field.text)
    if (result := Comparison(wanted, f"{pixels} {number}", *contents)) != log.last_told:
        log.made.append(result)
        log.last_told = result
    return contents


def _recorded(log: Comparisons, wanted: str, pixels: str, number: int) -> Contents:
    """A playback numbers its snapshots otherwise, and may give the secret in place of its stand-in."""
    alike = (
        each
        for each in reversed(log.recorded.values())
        if each.pixels.startswith(pixels) and (each.text == wanted or not is_replaced(wanted))
    )
    known = log.recorded.get((wanted, f"{pixels} {number}")) or next(alike, None)
    return UNRECORDED if known is None else Contents(known.holds, known.note)


def _compared(value: str, wanted: str, seen: Contents, drawn: str | None) -> Contents:
    holds = composed(value) == composed(wanted)
    quoted = repr(value[:QUOTED]) + "..." * (len(value) > QUOTED)
    differ = Contents(None, f"the accessibility tree has {quoted} in the field, unlike the pixels")
    if seen.holds is None:
        borne_out = holds or (bool(value) and (drawn is None or resembles(drawn, value)))
        return Contents(holds, f"the field holds {quoted}" * (not holds)) if borne_out else differ
    return differ if (plain(value) != plain(wanted) if seen.holds else holds) else seen


def _node(
    tree: Witness, question: object, element: Element, *, needed: bool
) -> tuple[Node, int] | Undefined | None:
    """The element's node, and the number of its snapshot."""
    reading = tree.ask(question, needed=needed, enough=lambda each: node_of(element, each.nodes) is not None)
    if not isinstance(reading, Reading):
        return reading
    node = node_of(element, reading.nodes)
    return None if node is None else (node, reading.number)
