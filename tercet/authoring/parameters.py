"""Finds the row of data that a demonstration entered, and puts its columns in the place of their values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from tercet.core.locator import quoted
from tercet.runtime.plan.texts import PARAMETER

SHORTEST_PART = 3  # characters of a value that is recognised inside a longer text
YES = frozenset({"yes", "y", "true", "1", "x", "on", "ja", "oui"})
NO = frozenset({"no", "n", "false", "0", "", "off", "nein", "non"})
ALIKE = 0.75  # the similarity from which a column is named after a label

# A quoted text with the key before it, or a number that something is said to equal.
_LITERAL = re.compile(r'(\w+\s*=\s*)?"((?:[^"\\]|\\.)*)"|(?<=== )(\d[\d.]*)(?=\s*(?:$|\)|and\b|or\b))')
_CONSTANT_KEYS = ("field", "column", "role", "image", "color")


class Parameter(str):
    """A parameter's name, among the parts of a text."""

    __slots__ = ()


def name_for(words: str) -> str:
    name = re.sub(r"\W+", "_", words.casefold()).strip("_")
    return name if PARAMETER.fullmatch(f"${name}") else ""


def _inside(value: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])")


def _holds(text: str, value: str) -> bool:
    if not value or value not in text:
        return False
    return text == value or (len(value) >= SHORTEST_PART and _inside(value).search(text) is not None)


@dataclass(frozen=True, slots=True)
class Rows:
    """By parameter name. Without a file of rows there are none."""

    rows: Sequence[Mapping[str, str]] = ()
    headers: Mapping[str, str] = field(default_factory=dict)  # as the file has them

    def mentioned_in(self, text: str) -> bool:
        """Whether it is some row's value, perhaps with an ending such as a file's. A digit is too common."""
        stem = re.sub(r"\.\w{1,4}$", "", text)
        return len(text) > 1 and any(value in (text, stem) for row in self.rows for value in row.values())

    def entered(self, texts: Iterable[str]) -> "Parameters":
        """Of the row that has the most values among these texts, and of those the longest."""
        given = list(texts)

        def found(row: Mapping[str, str]) -> dict[str, str]:
            return {name: value for name, value in row.items() if any(_holds(text, value) for text in given)}

        def weight(at: int) -> tuple[int, int]:
            values = found(self.rows[at]).values()
            return len(values), sum(map(len, values))

        best = max(range(len(self.rows)), key=weight, default=None)
        if best is None or not found(self.rows[best]):
            return Parameters()
        return Parameters(found(self.rows[best]), best + 1, self)


@dataclass(slots=True)
class Parameters:
    values: dict[str, str] = field(default_factory=dict)
    row: int | None = None  # its number
    rows: Rows = field(default_factory=Rows)
    used: dict[str, None] = field(default_factory=dict)  # the names that have been written, in order
    hidden: list[str] = field(default_factory=list, repr=False)  # no postcondition may quote these
    secrets: dict[str, str] = field(default_factory=dict, repr=False)  # names, by text

    def parts(self, text: str, label: str | None = None) -> list[str]:
        """Where two columns have one value, the one named like the field's `label` is meant."""

        def fitness(name: str) -> tuple[int, float, bool]:
            return len(self.values[name]), _likeness(name, label or ""), name not in self.used

        name = max(
            (name for name, value in self.values.items() if _holds(text, value)), key=fitness, default=None
        )
        if name is None:
            return [text] * bool(text)
        head, tail = (
            _inside(self.values[name]).split(text, maxsplit=1) if text != self.values[name] else ("", "")
        )
        return [*self.parts(head), Parameter(name), *self.parts(tail)]

    def occur_in(self, text: str) -> bool:
        return any(isinstance(each, Parameter) for each in self.parts(text))

    def form(self, text: str, label: str | None = None) -> Any:
        """As a plan writes a text."""
        parts = self.parts(text, label)
        self.used |= dict.fromkeys(each for each in parts if isinstance(each, Parameter))
        written = [f"${each}" if isinstance(each, Parameter) else escaped(each) for each in parts]
        if len(parts) == 1 and (isinstance(parts[0], Parameter) or "$" not in text):
            return written[0]
        return {"join": written} if parts else ""

    def expression(self, source: str) -> str:
        """With the parameters in the place of the values that it quotes."""

        def swapped(found: re.Match[str]) -> str:
            key, text = (
                found[1] or "",
                found[3] or re.sub(r"\\(.)", lambda each: each[1].replace("n", "\n"), found[2]),
            )
            if key.strip("= ") in _CONSTANT_KEYS or not self.occur_in(text):
                return found[0]
            parts = self.parts(text)
            self.used |= dict.fromkeys(each for each in parts if isinstance(each, Parameter))
            written = [f"${each}" if isinstance(each, Parameter) else quoted(each) for each in parts]
            return key + (written[0] if len(written) == 1 else f"join({', '.join(written)})")

        return _LITERAL.sub(swapped, source)

    def in_words(self, text: str) -> str:
        return "".join(f"<{each}>" if isinstance(each, Parameter) else each for each in self.parts(text))

    def secret(self, text: str, label: str | None) -> str:
        """Its parameter's name: that of its column, or else after its field."""
        if text not in self.secrets:
            taken = {*self.secrets.values(), *self.rows.headers}
            base = name_for(label or "") or "secret"
            fresh = (
                name for n in range(1, len(taken) + 2) if (name := base + f"_{n}" * (n > 1)) not in taken
            )
            own = (name for name, value in self.values.items() if value == text)
            self.secrets[text] = next(own, None) or next(fresh)
        self.used[self.secrets[text]] = None
        return self.secrets[text]

    def switch(self, label: str | None, on: bool) -> str | None:
        """For a check box that has a column of yes and no: the condition under which it is checked."""
        rows = self.rows.rows
        for name in self.rows.headers if self.row and label else ():
            values = dict.fromkeys(row[name] for row in rows)
            yes = [each for each in values if each.casefold() in YES]
            fits = (
                all(each.casefold() in YES | NO for each in values)
                and (rows[(self.row or 1) - 1][name] in yes) == on
            )
            if yes and fits and _likeness(name, label or "") >= ALIKE:
                self.used[name] = None
                return " or ".join(f"${name} == {quoted(each)}" for each in yes)
        return None


def escaped(text: str) -> str:
    return "$" * bool(PARAMETER.fullmatch(text)) + text


def _likeness(name: str, label: str) -> float:
    words = name_for(label)
    return 1.0 if f"_{name}_" in f"_{words}_" else SequenceMatcher(None, name, words).ratio()
