"""The two faces of a command: JSON Lines for programs, and lines in colour for people."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from tercet.core.secrets import Secrets

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")

# A sign and a word go with each colour, so that colour is never the only signal.
OUTCOME_STYLES = {"confirmed": ("+", "green"), "refuted": ("x", "red"), "undetermined": ("?", "yellow")}


class Output:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.secrets = Secrets()  # that every line is scrubbed of

    @cached_property
    def console(self) -> "Console":
        """For people. Markup is off, so that a user's text stays text."""
        from rich.console import Console

        return Console(stderr=self.as_json, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def record(self, fields: Mapping[str, Any]) -> None:
        if self.as_json:
            print(json.dumps(self.secrets.scrub(fields)), flush=True)

    def say(self, *parts: str | tuple[str, str]) -> None:
        """A line for people, of texts or (text, style) pairs."""
        if not self.as_json:
            from rich.text import Text

            pairs = [(part, "") if isinstance(part, str) else part for part in parts]
            self.console.print(
                Text.assemble(*((printable(self.secrets.message(text)), style) for text, style in pairs))
            )

    def warn(self, message: str) -> None:
        """On standard error, where a person sees it also when a program reads the rest."""
        print(f"tercet: warning: {printable(self.secrets.message(message))}", file=sys.stderr, flush=True)
        self.record({"event": "warning", "message": self.secrets.message(message)})

    def progress(self, items: Iterable[T], count: int | None, label: str) -> Iterator[T]:
        """The items, with a progress bar while a person is watching."""
        if self.as_json or not sys.stdout.isatty() or count == 1:
            yield from items
            return
        from rich.progress import track

        yield from track(items, label, count, console=self.console, transient=True)


def outcome_label(outcome: str) -> tuple[str, str]:
    sign, colour = OUTCOME_STYLES[outcome]
    return f"{sign} {outcome:<12}", f"bold {colour}"


def printable(text: str) -> str:
    """Text from a screen or a file must not steer the terminal."""
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)
