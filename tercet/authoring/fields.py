"""Tells from two pictures which control some input has set, and to what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from tercet.authoring.editing import edited, pastes
from tercet.authoring.footage import CARET
from tercet.authoring.viewing import Picture, Viewer
from tercet.core.geometry import Point, Rect
from tercet.desktop.listening import Input
from tercet.perception.changes.scenes import touches
from tercet.perception.changes.states import FIELDS, is_field, value_of
from tercet.perception.controls import Control
from tercet.perception.transcript import folded
from tercet.sensors.inputs import Input as Field
from tercet.sensors.inputs import contents_of
from tercet.sensors.measure import Undefined

DOTS = frozenset("•●*·∙⬤")
LONGEST_LABEL = 4  # words, of a text area
MOST_CUTS = 16  # ends of words at which a selection is taken to have begun or ended
RESEMBLES = 0.6  # the share of a typed text, or of a shown one, that the two must have in common
SHORTEST_SECRET = 4  # characters; fewer that do not show are commands, as in a game


@dataclass(frozen=True, slots=True)
class Entry:
    """What was typed into one field."""

    control: Control
    text: str  # that it holds now
    added: str | None = None  # if that is its earlier text and this
    secret: bool = False
    shown_as: str | None = None  # if the field puts it in a form of its own, as with a date
    sure: bool = True  # the pixels bear the keys out


def twin(control: Control, picture: Picture) -> Control | None:
    """The same field in another picture."""
    return picture.elements.page.control_at(control.rect.centre, (*FIELDS, control.role))


def holds(viewer: Viewer, picture: Picture, control: Control, text: str) -> bool | None:
    contents = contents_of(picture.view(), viewer.instruments, Field(control), text)
    return None if isinstance(contents, Undefined) else contents.holds


def resemblance(typed: str, shown: str) -> float:
    """A field may clip its text, or hold more than was typed."""
    one, other = folded(typed), folded(shown)
    shared = sum(
        block.size for block in SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
    )
    return shared / max(1, min(len(one), max(len(other), SHORTEST_SECRET)))


def is_shown(typed: str, before: Picture, after: Picture) -> bool:
    """Whether the program showed it in clear, anywhere."""
    old = {(each.text, each.rect) for each in before.elements.page.labels}
    new = [each.text for each in after.elements.page.labels if (each.text, each.rect) not in old]
    lines = [line for line in typed.split("\n") if line.strip()]
    wanted = [folded(line) for line in lines]

    def echoes(text: str) -> bool:
        shown = folded(text)
        runs = (
            SequenceMatcher(None, each, shown, autojunk=False).find_longest_match().size for each in wanted
        )
        # A calculator shows only the last number.
        last = bool(shown) and shown.isdecimal() and any(each.rstrip("=").endswith(shown) for each in wanted)
        return last or any(
            run >= min(8, RESEMBLES * len(each)) for run, each in zip(runs, wanted, strict=True)
        )

    return any(map(echoes, new))


def entry_of(
    viewer: Viewer, keys: Sequence[Input], before: Picture, after: Picture, clicked: Point | None
) -> Entry | None:
    """None if they went into no field of one line."""
    typed, difference = edited(keys), viewer.difference(before, after)
    pasted = pastes(keys)
    scored = []
    for control in filter(is_field, after.elements.page.controls):
        inside, aimed = control.rect.grown(-2), bool(clicked and control.rect.contains(clicked))
        drawn, likely = touches(inside, difference.drawn), aimed or bool(control.focused)
        if not (drawn or likely):
            continue
        shown = value_of(after.elements, control)
        if masked := _is_masked(viewer, after, control, typed, shown):
            # New dots outrank all else, since a password may resemble the name in the field above it.
            dotted = any(
                control.rect.encloses(each) and CARET < each.width < inside.width for each in difference.drawn
            )
            score = 2.0 if dotted else RESEMBLES * (drawn and likely)
        else:
            old = twin(control, before)
            altered = drawn and (old is None or value_of(before.elements, old) != shown)
            score = resemblance(typed, shown) if typed and not pasted else float(altered)
            score *= 1 if altered else likely and folded(shown) == folded(typed)
        scored.append(((score, aimed, bool(control.focused)), control, masked))
    best = max(scored, key=lambda each: each[0], default=None)
    if best is None or best[0][0] < RESEMBLES or before.frame.size != after.frame.size:
        areas = (
            each for each in after.elements.page.controls if each.role == "textbox" and not is_field(each)
        )
        # A sentence above an editor is a banner, which may not be there next time.
        labels = ((each, after.elements.of_control(each).label) for each in areas if typed)
        named = (each for each, label in labels if label and len(label.split()) <= LONGEST_LABEL)
        return next((Entry(each, typed) for each in named if holds(viewer, after, each, typed)), None)
    _, control, masked = best
    return (
        Entry(control, typed, secret=True)
        if masked
        else _in_clear(viewer, keys, before, after, control, pasted)
    )


def _is_masked(viewer: Viewer, picture: Picture, control: Control, typed: str, shown: str) -> bool:
    contents = contents_of(picture.view(), viewer.instruments, Field(control), typed)
    dotted = len(shown) > 1 and DOTS.issuperset(shown.replace(" ", "")) and not DOTS.issuperset(typed)
    return bool(control.masked or dotted or (not isinstance(contents, Undefined) and contents.masked))


def _in_clear(
    viewer: Viewer, keys: Sequence[Input], before: Picture, after: Picture, control: Control, pasted: bool
) -> Entry:
    """The keys give the exact letters, and the pixels say what else the field holds."""
    typed, then = edited(keys), twin(control, before)
    old, shown = value_of(before.elements, then) if then else "", value_of(after.elements, control)
    longer = edited(keys, old)
    added = longer[len(old) :] if old and longer != typed and longer.startswith(old) else None
    # A part of the old text may have been selected and replaced, as a file's name is without its ending.
    cuts = [each.start() for each in re.finditer(r"\b|^|$", old)][:MOST_CUTS]
    parts = {old[:head] + typed + old[tail:] for head in cuts for tail in cuts if head <= tail}
    nearest = sorted(parts, key=lambda each: (-SequenceMatcher(None, each, shown).ratio(), each))[:3]
    # The picture may be from before the last keys were drawn, if Enter followed at once.
    for start, whole in (("", typed), (old, longer)) if not pasted else ():
        if shown != whole and any(shown == edited(keys[:count], start) for count in range(1, len(keys))):
            return Entry(control, whole, added if start else None, sure=False)
    open_question = None
    for text in () if pasted else dict.fromkeys([typed, longer, *nearest]):
        entry = Entry(control, text, added if text == longer else None)
        if verdict := holds(viewer, after, control, text):
            return entry
        if verdict is None and (open_question is None or len(text) == len(shown)):
            open_question = replace(entry, sure=False)  # the field clips it, or a letter is unclear
    with_unit = (
        re.fullmatch(rf"\D{{0,4}}{re.escape(typed)}([.,]0*)?\s*[^\d.,]+", shown) and typed[-1:].isdigit()
    )
    if typed and (with_unit or (open_question is None and _letters(typed) == _letters(shown))):
        return Entry(control, typed, shown_as=shown)
    return open_question or Entry(control, shown, sure=False)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def on_screen(rect: Rect, picture: Picture) -> Rect:
    return rect.moved(*picture.window.client[:2])
