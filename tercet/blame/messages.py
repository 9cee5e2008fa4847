"""What a program's own words say of an action."""

from collections.abc import Sequence

from tercet.perception.messages import Kind, first_message

MOST_LINES = 6  # that appear together in a toast or a dialog; more are a page or a menu
LONGEST = 120  # characters that are quoted


def said(kind: Kind, lines: Sequence[str] | None) -> str | None:
    """The line that makes these new lines a message of this kind."""
    message = first_message(lines) if lines and len(lines) <= MOST_LINES else None
    return message[1][:LONGEST] if message and message[0] == kind else None
