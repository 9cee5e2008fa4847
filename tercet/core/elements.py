"""One thing on the screen: a control, a text, a cell, an icon or a patch of colour."""

from dataclasses import dataclass, field, replace

from tercet.core.geometry import Point, Rect, Transform

INPUTS = ("textbox", "combobox", "checkbox", "radio")
TOGGLES = ("checkbox", "radio")
ROLES = ("button", "link", *INPUTS, "menuitem", "tab", "cell", "icon", "text")
STATES = ("enabled", "checked", "selected", "focused")


@dataclass(frozen=True, slots=True)
class Element:
    """What cannot be told, or has no meaning for it, is None."""

    rect: Rect
    text: str | None = None  # what is written on it or in it; for a check box or a radio button, its label
    role: str | None = None
    enabled: bool | None = None
    checked: bool | None = None
    selected: bool | None = None
    focused: bool | None = None
    label: str | None = None  # of an input: what `field` knows it by
    content: Rect | None = field(default=None, repr=False)  # where it is pressed, if not in its middle

    @property
    def center(self) -> Point:
        return self.rect.centre

    @property
    def is_control(self) -> bool:
        return self.role not in (None, "text", "cell")

    def __str__(self) -> str:
        names = [repr(name) for name in dict.fromkeys((self.label, self.text)) if name]
        states = [name for name in STATES[1:] if getattr(self, name)] + ["disabled"] * (self.enabled is False)
        return " ".join(
            [self.role or "patch", *([": ".join(names)] if names else []), *states, str(self.rect)]
        )

    def mapped(self, transform: Transform) -> "Element":
        """The same element in other coordinates."""
        return replace(
            self, rect=transform.rect(self.rect), content=self.content and transform.rect(self.content)
        )
