"""Puts the most telling changes first."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from tercet.core.changes import Change
from tercet.core.geometry import Rect
from tercet.perception.labels import Label, LabelledPage
from tercet.perception.messages import first_message, is_sentence

REPEAT = 4  # by which each further change of one rank falls, so that a long list hides no other kind
RED = 40  # levels of 255 by which the red of an error's letters exceeds their green and their blue
HEADING = 1.5  # times the usual height of a line


class Rank(IntEnum):
    WINDOW = 100
    MESSAGE = 90  # its words ask for something, or tell of a failure or a success
    PRESSED = 88  # the state of what was pressed
    MENU = 85
    CONTROL = 80  # a field's value, a tick, a tab; and scrolling
    TITLE = 75
    SENTENCE = 70
    VALUE = 65  # a text in the place of another, or the row that is selected
    PIECE = 60  # one text has moved
    HEADING = 55
    FOCUS = 52
    TEXT = 50
    GONE = 35
    ENABLED = 30
    DETAIL = 10


def in_order(ranked: Iterable[tuple[Rank, Change]]) -> tuple[Change, ...]:
    """Changes of one rank keep their order."""
    seen: Counter[Rank] = Counter()
    scored = []
    for rank, change in ranked:
        scored.append((max(rank - REPEAT * seen[rank], rank / 2), change))
        seen[rank] += 1
    return tuple(change for _, change in sorted(scored, key=lambda each: -each[0]))


def rank_of_window(change: Change) -> Rank:
    if change.kind != "title":
        return Rank.WINDOW if change.label else Rank.MENU
    was, now = ([*filter(str.isalnum, title or "")] for title in (change.before, change.after))
    return Rank.FOCUS if was == now else Rank.TITLE  # only the mark of unsaved work has come or gone


def rank_of_text(page: LabelledPage, text: str, first: Label) -> Rank:
    """For a text that is new, and its first line. The words on a control, such as "Send", are no message."""
    line, plain = first.rect, first.role in (None, "textbox") or is_sentence(text)
    if plain and len(text.split()) > 1 and (first_message([text]) or _is_red(page, line)):
        return Rank.MESSAGE
    if plain and is_sentence(text):
        return Rank.SENTENCE
    return Rank.HEADING if line.height >= HEADING * page.unit and len(text) > 2 else Rank.TEXT


def _is_red(page: LabelledPage, line: Rect) -> bool:
    pixels = page.image[line.slices][..., :3].reshape(-1, 3).astype(np.int16)
    ink = np.abs(pixels - np.median(pixels, axis=0)).sum(axis=1)
    blue, green, red = pixels[2 * ink >= ink.max()].mean(axis=0)
    return bool(red - max(blue, green) > RED and abs(blue - green) < RED)
