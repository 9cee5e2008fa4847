"""What a program's own words say of an action."""

import re
from collections.abc import Sequence

from tercet.core.changes import Change
from tercet.perception.messages import Kind, first_message, is_sentence

MOST_LINES = 6  # that appear together in a toast or a dialog; more are a page or a menu
FEW_TEXTS = 2  # that are new; among so few, one that appeared is a message whatever its words
LONGEST = 120  # characters that are quoted


def said(kind: Kind, lines: Sequence[str] | None) -> str | None:
    """The line that makes these new lines a message of this kind."""
    message = first_message(lines) if lines and len(lines) <= MOST_LINES else None
    return message[1][:LONGEST] if message and message[0] == kind else None


def message_among(changes: Sequence[Change]) -> str | None:
    """The message that an action brought up, or else the title of the dialog that it opened.

    Its numbers are replaced, so that "Order 17 exists" and "Order 18 exists" are one message.
    """
    texts = [each.after for each in changes if each.kind in ("appeared", "changed") and each.after]
    worded = [text for text in texts if " " in text and (first_message([text]) or is_sentence(text))]
    titles = [each.label for each in changes if each.kind == "window_opened" and each.label]
    alone = [each.after for each in changes if each.kind == "appeared" and len(texts) <= FEW_TEXTS]
    message = next(filter(None, (*worded, *titles, *alone)), None)
    return message and re.sub(r"\d+(?:[.,:/-]\d+)*", "#", message)[:LONGEST]
