"""Top-level windows as every platform lists them, and the rules for finding one and for what it owns."""

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from tercet.core.errors import TercetError, did_you_mean
from tercet.core.geometry import Point, Rect

# A "popup" is a menu or any other window that the window manager leaves alone. A "notice" is a tooltip or a
# notification, which takes no keys. A "shell" is a panel or the desktop's background.
Kind = Literal["normal", "dialog", "popup", "notice", "shell"]

LISTED = 20  # windows named in an error; more would bury the message


@dataclass(frozen=True, slots=True)
class Surface:
    """A top-level window. Its rectangles are in the Hands' coordinates."""

    id: int
    title: str
    client: Rect
    outer: Rect  # with its frame, without its shadow
    program: tuple[int, ...]  # the same for all the windows of one running program
    classes: tuple[str, ...] = ()
    kind: Kind = "normal"
    owner: int = 0  # the window whose dialog or menu it says it is
    group: int = 0  # the same for programs that act as one
    shown: bool = True
    modal: bool = False
    clear: bool = False  # it draws nothing
    veil: bool = False  # translucent, and clicks pass through it
    barred: str = ""  # why the system would drop our input to it
    hung: bool = False  # the system shows a stand-in, since it does not answer


class WindowSystem(Protocol):
    """What a platform must tell for a `View` to be built on it."""

    def surfaces(self) -> tuple[Surface, ...]:
        """The open windows now, from the bottom up. Minimised ones are among them."""

    def screen(self) -> Rect:
        """The rectangle round all monitors, as of the last `surfaces()`."""

    def idle(self) -> bool:
        """Whether the system has reported no drawing and no change of a window. It is not asked."""

    def drawn(self, rect: Rect) -> bool | list[Rect]:
        """Whether anything may have been drawn there between the last call and the last `surfaces()`.

        A system that knows where gives those parts of `rect`.
        """

    def focused(self) -> Surface | None: ...

    def under(self, x: int, y: int) -> Surface | None: ...

    def pointer(self) -> Point | None: ...

    def grabbed(self) -> bool: ...

    def presses(self) -> Sequence[str] | None: ...

    def activate(self, surface: Surface) -> None: ...

    def ping(self, surface: Surface) -> None: ...

    def answered(self) -> bool | None: ...


def find(name: str, surfaces: Sequence[Surface], preferred: Collection[int] = ()) -> Surface | None:
    """The window that a person would mean by this part of a title, or this class, in any case."""
    wanted = name.casefold()

    def is_exact(surface: Surface) -> bool:
        return wanted in (text.casefold() for text in (surface.title, *surface.classes))

    def matches(surface: Surface) -> bool:
        title = surface.title.casefold()
        return is_exact(surface) or (wanted in title and not _shows_our_command(title, wanted))

    def rank(surface: Surface) -> tuple[bool, ...]:
        return (
            surface.kind in ("normal", "dialog"),
            surface.id in preferred,
            is_exact(surface),
            surface.shown,
            surface.kind == "normal",
            surface.title.casefold() == wanted,
        )

    from_the_top = (s for s in reversed(surfaces) if not s.clear and s.kind != "notice" and matches(s))
    return max(from_the_top, key=rank, default=None)


def _shows_our_command(title: str, wanted: str) -> bool:
    """A terminal titled "tercet run notepad.yaml" is not Notepad, and must not be typed into."""
    command = " ".join([Path(sys.argv[0]).name.removesuffix(".exe"), *sys.argv[1:]]).casefold()
    return wanted in command and command in title and command != wanted


def not_found(name: str, surfaces: Sequence[Surface]) -> TercetError:
    windows = [s for s in reversed(surfaces) if s.kind in ("normal", "dialog") and (s.title or s.classes)]
    names = [text for s in windows for text in (s.title, *s.classes[-1:], *s.title.split(" - "))]
    lines = [f"\n  {s.title!r}" + (f" (class {s.classes[-1]})" if s.classes else "") for s in windows]
    if len(lines) > LISTED:
        lines[LISTED:] = [f"\n  and {len(lines) - LISTED} more"]
    listing = (
        "The open windows are:" + "".join(lines) if lines else "No window is open; start the program first."
    )
    return TercetError(
        f"no window has {name!r} in its title or as its class{did_you_mean(name, names) or '.'} {listing}"
    )


def family(head: Surface, surfaces: Sequence[Surface]) -> frozenset[int]:
    """The window, with the dialogs and menus that it owns."""
    by_id = {surface.id: surface for surface in surfaces}

    def lineage(surface: Surface) -> list[Surface]:
        line = [surface]
        while (owner := by_id.get(line[-1].owner)) and owner not in line:
            line.append(owner)
        return line

    elders = lineage(head)[1:]

    def belongs(surface: Surface) -> bool:
        line = lineage(surface)
        if head in line:
            return True
        first = line[-1]
        related = first.program == head.program or (first.group != 0 and first.group == head.group)
        # A second main window is another document, though one process may serve both.
        twin = first.kind == "normal" and first.classes == head.classes
        # Toolkits often hang a dialog's menus on the main window.
        menu = surface.kind in ("popup", "notice")
        return related and (menu or not (twin or first in elders or first.kind == "shell"))

    return frozenset(surface.id for surface in surfaces if belongs(surface))
