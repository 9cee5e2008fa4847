"""A step while it is being worked out."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from tercet.core.actions import Action, Target
from tercet.core.elements import Element
from tercet.core.geometry import Rect
from tercet.desktop.surfaces import Surface

# set: it fills, selects, checks or unchecks. focus: it changed nothing but where keys go.
# menu: it leaves a menu open. scroll: it brought something into view.
Kind = Literal["set", "click", "key", "type", "focus", "menu", "scroll"]


def aimed_at(action: Action, target: Target) -> Action:
    keys: dict[str, Any] = {"target": target}
    return replace(action, **keys)


@dataclass(slots=True, eq=False)
class Draft:
    kind: Kind
    actions: list[Action]
    window: Surface  # the attached one, or the dialog that the step is in
    start: float
    end: float
    until: float  # when the next input began
    element: Element | None = None  # that its last target names
    place: Rect | None = None  # of that element, on the screen
    in_menu: bool = False
    selects: bool = False  # it highlights an item of a list, such as a dialog's list of pages
    seen_from: float | None = None  # when the page was first seen, if the person then scrolled
    names_data: bool = True  # its target's text may be a value of the rows
    given: bool = False  # its actions are a run's own
    selected: str | None = None  # the window that the run's step had named
    name: str | None = None
    expect: str | None = None
    skippable: bool = False  # `expect` is written as `ensure`
    unverified: bool = False
    otherwise: list[Action] = field(default_factory=list)
    respond: int | None = None  # seconds
    notes: list[str] = field(default_factory=list)  # for a comment, and for the terminal

    @property
    def role(self) -> str | None:
        return self.element.role if self.element else None

    def is_on(self, other: "Draft") -> bool:
        """Whether both work on the same control."""
        shared = self.place and other.place and self.place.overlap(other.place)
        if not shared or not self.place or not other.place or self.window.id != other.window.id:
            return False
        return 2 * shared.area > min(self.place.area, other.place.area)

    def take_in(self, earlier: "Draft") -> None:
        """Makes one step of both."""
        self.actions[:0], self.notes[:0] = earlier.actions, earlier.notes
        self.start, self.window, self.seen_from = earlier.start, earlier.window, earlier.seen_from
        self.in_menu, self.otherwise = earlier.in_menu, []
