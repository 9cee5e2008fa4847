"""Follows apart what the screen and what a store say of one postcondition, for blame to set side by side."""

from dataclasses import dataclass
from typing import Any

from tercet.sensors.compiled import Compiled
from tercet.sensors.view import View


@dataclass(slots=True)
class Sources:
    """The parts of `a and b and ...` that read only the screen, and those that read only stores."""

    screen: tuple[Compiled, ...]
    store: tuple[Compiled, ...]
    screen_agreed: bool = False  # its parts came true at some time, if only for as long as a toast shows
    _was_false: bool = False

    @staticmethod
    def of(expect: Compiled) -> "Sources":
        parts = (expect.conjuncts or (expect,)) if expect.stored else ()
        return Sources(
            tuple(part for part in parts if part.terms and not part.stored),
            tuple(part for part in parts if part.stored and part.stored >= part.terms.keys()),
        )

    def see(self, view: View) -> None:
        holds = _all(self.screen, view)
        self.screen_agreed |= holds is True and self._was_false
        self._was_false |= holds is False

    def store_agrees(self, view: View) -> bool | None:
        """None if no part speaks of the stores alone."""
        return _all(self.store, view)


def _all(parts: tuple[Compiled, ...], view: View) -> bool | None:
    values: list[Any] = [part.evaluate(view) for part in parts]
    if any(value is False for value in values):
        return False
    return True if values and all(value is True for value in values) else None
