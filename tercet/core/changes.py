"""What an action changed on the screen, as plain values and in words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal, get_args

from tercet.core.geometry import Rect

Kind = Literal[
    "window_opened",
    "window_closed",
    "title",
    "appeared",
    "vanished",
    "changed",
    "state",
    "scrolled",
    "moved",
    "redrawn",
]

KINDS: tuple[Kind, ...] = get_args(Kind)
TOLD = 5  # changes in one line for people
LONGEST = 160  # characters of one text in a sentence
NOT_KEPT = "its frames are no longer kept"  # the label of a `redrawn` change that could not be read


@dataclass(frozen=True, slots=True)
class Change:
    """One difference between the screen before an action and after it. docs/changes.md lists the kinds."""

    kind: Kind
    before: str | None
    after: str | None
    rect: Rect  # in the frame's pixels
    label: str | None = None  # what it is known by, or the text next to it
    side: Literal["below", "beside"] = field(default="below", repr=False, compare=False, kw_only=True)

    def __str__(self) -> str:
        label = _quoted(self.label) if self.label else ""
        match self.kind:
            case "window_opened" | "window_closed":
                return f"{f'window {label}' if label else 'a menu'} {self.kind.removeprefix('window_')}"
            case "title":
                return f"title {_quoted(self.before)} -> {_quoted(self.after)}"
            case "appeared" | "vanished":
                return f"{_quoted(self.text)} {self.kind}{f' {self.side} {label}' * bool(label)}"
            case "changed":
                return f"{label} {_value(self.before)} -> {_value(self.after)}".lstrip()
            case "state":
                return f"{label or f'the control at {self.rect}'} became {self.after}"
            case "scrolled":
                return f"the list scrolled {self.after}"
            case "moved":
                return f"{label or f'what is at {self.rect}'} moved {self.after}"
        if self.label == NOT_KEPT:
            what = f"something changed at {self.rect}" if self.rect.area else "what changed cannot be told"
            return f"{what}, and {NOT_KEPT}"
        return f"something without words changed at {self.rect}"

    @property
    def text(self) -> str | None:
        """What it says now, or what it said if it is gone."""
        return self.after or self.before

    def with_texts(self, convert: Callable[[str], str]) -> "Change":
        """A copy in which each text from the screen has been converted."""
        ours = self.kind in ("state", "scrolled", "moved")  # their values are Tercet's own words
        names = () if self.kind == "redrawn" else ("label",) if ours else ("before", "after", "label")
        texts: dict[str, Any] = {name: convert(text) for name in names if (text := getattr(self, name))}
        return replace(self, **texts)


def changes_as_json(changes: Sequence[Change]) -> list[dict[str, Any]]:
    return [
        {
            "kind": each.kind,
            "before": each.before,
            "after": each.after,
            "rect": [*each.rect],
            "label": each.label,
        }
        for each in changes
    ]


def in_words(changes: Sequence[Change], most: int = TOLD) -> str:
    """The first few as one clause. Texts that appeared or vanished together share their verb."""
    clauses: list[str] = []
    for kind, group in groupby(changes[:most], _shared_verb):
        alike = list(group)
        clauses += [f"{', '.join(_quoted(each.text) for each in alike)} {kind}"] if kind else map(str, alike)
    more = [f"and {len(changes) - most} more"] if len(changes) > most else []
    return "; ".join([*clauses, *more]) or "nothing"


def _shared_verb(change: Change) -> str | None:
    return change.kind if change.kind in ("appeared", "vanished") and not change.label else None


def _quoted(text: str | None) -> str:
    text = text or ""
    return repr(text if len(text) <= LONGEST else text[: LONGEST - 1] + "…")


def _value(text: str | None) -> str:
    return text if text and re.fullmatch(r"-?\d[\d.,]{0,20}", text) else _quoted(text)
