"""What an action really does, as it is written down before the action is run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import tercet
from benchmarks.jobs.programs.program import Program

FIRST = 5  # changes among which the effect must be; a line in the terminal shows no more
CELL = 24  # pixels from a game's point within which its cell lies


@dataclass(frozen=True, slots=True)
class Effect:
    kinds: tuple[str, ...]  # any of them is a true account
    words: tuple[str, ...] = ()  # all of them must be in the change's sentence
    at: tuple[int, int] | None = None  # the change's rectangle must be at this point

    def is_named_by(self, change: "tercet.Change") -> bool:
        return (
            change.kind in self.kinds
            and all(word.casefold() in str(change).casefold() for word in self.words)
            and (self.at is None or change.rect.grown(CELL).contains(tercet.Point(*self.at)))
        )


class Step(NamedTuple):
    """With no effect, the action does nothing. With several, they are accounts of one thing."""

    action: tercet.Action | Sequence[tercet.Action]
    effects: tuple[Effect, ...]

    def is_right(self, changes: Sequence["tercet.Change"], first: int = FIRST) -> bool:
        if not self.effects:
            return not changes
        return any(effect.is_named_by(change) for effect in self.effects for change in changes[:first])


class Story(NamedTuple):
    program: Program
    steps: Sequence[Step]
    resized: bool = True  # its window can be as small as the others


def does(action: tercet.Action | Sequence[tercet.Action], *effects: Effect) -> Step:
    return Step(action, effects)


def nothing(action: tercet.Action) -> Step:
    return Step(action, ())


def opens(title: str = "") -> Effect:
    return Effect(("window_opened",), (title,))


def closes(title: str = "") -> Effect:
    return Effect(("window_closed",), (title,))


def titled(title: str) -> Effect:
    return Effect(("title",), (title,))


def shows(*words: str) -> Effect:
    return Effect(("appeared", "changed"), words)


def removes(*words: str) -> Effect:
    return Effect(("vanished", "changed"), words)


def becomes(label: str, state: str) -> Effect:
    return Effect(("state",), (label, f"became {state}"))


def scrolls(way: str) -> Effect:
    return Effect(("scrolled",), (way,))


def moves(*words: str) -> Effect:
    return Effect(("moved",), words)


def draws(x: int, y: int) -> Effect:
    """Something that has no words."""
    return Effect(("redrawn", "appeared"), at=(x, y))
