"""The ports: everything that the runtime knows of the outside. Threads, clocks and devices stay behind them.

All of a runtime's calls to its Screen, Hands and Windows come from one thread at a time, though not always
from the one that made them. A port raises `PortError` when its device is gone or refuses.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Final, Generic, Literal, Protocol, TypeVar

from tercet.core.geometry import IDENTITY, Point, Rect, Transform
from tercet.core.images import Image
from tercet.core.keys import Button

T = TypeVar("T")


class Unchanged(Enum):
    UNCHANGED = "unchanged"


UNCHANGED: Final = Unchanged.UNCHANGED


class Screen(Protocol):
    """A source of pictures. These attributes are optional:

    - `max_gap: float`: seconds between pictures that are still evidence of stillness, if over 0.5.
    - `fresh: bool`: the Screen never writes to an array that it has returned, so none needs copying.
    - `thread_bound: bool`: it works only on the caller's thread, so ticks run there, during calls.

    An optional method `damaged_rects()` is called after each new picture. It gives rectangles (x, y, width,
    height) outside which that picture equals the one before, or None if it cannot tell. Only those are then
    compared, so a change that it leaves out is missed.
    """

    def grab(self) -> Image | Literal[Unchanged.UNCHANGED] | None:
        """The picture now (grey, BGR or BGRA), `UNCHANGED` if the last still stands, or None if none."""


class Hands(Protocol):
    """A sink for input. Each method sends one event and returns at once; the executor does the timing.

    An optional `pulse()` is called on every tick, for a guardian that must notice a hung runtime.
    Hands on another machine have `connection()`, which `reflex/executor.py` describes, and `command_key`,
    the modifier of Select All there.
    """

    def move(self, x: int, y: int) -> None:
        """Puts the pointer at a place: in the frame, or where `Layout.to_hands` maps it."""

    def look(self, dx: int, dy: int) -> None:
        """Moves the pointer by a distance, as a mouse does."""

    def button(self, button: Button, down: bool) -> None: ...

    def scroll(self, right: int, down: int) -> None:
        """Turns the wheel by notches; negative is left or up."""

    def key(self, key: str, down: bool) -> None:
        """Presses or releases a key, by its name in `tercet.core.keys`."""

    def type(self, character: str) -> None:
        """Enters one printable character, whatever the layout and Caps Lock, and leaves no key down."""


@dataclass(frozen=True, slots=True)
class Window:
    """A top-level window or a menu."""

    title: str
    ours: bool  # the attached window, or a dialog or menu that it owns; on a whole screen, any window
    rect: Rect | None = None  # in the frame's pixels


# The titles of what covers part of a frame as a window does, but cannot be got past by raising ours.
OFF_SCREEN, PRIVACY_MASK = NOT_WINDOWS = ("the edge of the screen", "a privacy mask")
OPEN_MENU = "the open menu"  # for `Windows.select`, since a menu has no title


@dataclass(frozen=True, slots=True)
class Layout:
    """Where the frame lies and what lies around it."""

    to_hands: Transform = IDENTITY
    titles: tuple[str, ...] | None = None  # of every visible window; None where nobody can tell
    above: tuple[Window, ...] = ()  # windows and menus that cover part of the frame
    title: str = ""  # of the window that the frame shows
    overhang: Rect | None = None  # an open menu of that window's which reaches beyond the frame

    @property
    def own(self) -> list[Window]:
        """The dialogs and menus of the frame's window that lie over it."""
        return [window for window in self.above if window.ours]

    @property
    def popups(self) -> tuple[Rect, ...]:
        """Where those lie."""
        return tuple(window.rect for window in self.own if window.rect)

    @property
    def dialogs(self) -> list[Window]:
        """A menu is not among the titles, though it may bear its program's."""
        return [
            each for each in self.own if (self.titles or ()).count(each.title) > (each.title == self.title)
        ]


class Windows(Protocol):
    """What the window system can tell, and the little that it is asked to do. No method may block."""

    def layout(self) -> Layout:
        """The layout of the picture that the Screen gave last."""

    def select(self, name: str | None) -> bool:
        """Makes the frame show the window with this title part or class, or the attached one for None.

        False if there is no such window now. The selected window and those that it owns count as ours.
        When it closes, the frame shows the attached window again. `OPEN_MENU` names the layout's `overhang`.
        """

    def focused(self) -> Window | None:
        """The window that a key would reach now."""

    def under(self, x: int, y: int) -> Window | None:
        """The window that a click there, in the Hands' coordinates, would reach now."""

    def pointer(self) -> Point | None:
        """Where the pointer really is, in the Hands' coordinates."""

    def grabbed(self) -> bool:
        """Whether some program holds the pointer, as an open menu or a game does."""

    def presses(self) -> Sequence[str] | None:
        """Keys and buttons ("mouse:left") that anyone pressed since the last call; None if unknown.

        It echoes the Hands' own input, and shows the panic key. A key with no name is "".
        """

    def focus(self) -> None:
        """Asks for the frame's window, or its modal dialog, to be shown, raised and focused."""

    def ping(self) -> None:
        """Asks the frame's window for a sign of life."""

    def answered(self) -> bool | None:
        """Whether the last ping has been answered yet; None if the window takes no pings."""


class Accessibility(Protocol):
    """What the attached program says of its own controls. It is called off the tick."""

    def read(self, masks: Sequence[Rect]) -> object:
        """What the frame shows, less what touches a mask, as `core.tree.encode_tree` gives it.

        It may block for up to `WALK_LIMIT`, and raises `NoValueError` if there is no answer.
        """

    def close(self) -> None:
        """Also ends a `read` that is under way."""


class Clock(Protocol):
    """Monotonic seconds. An optional `virtual = True` says that time passes only in `sleep_until`."""

    def now(self) -> float: ...

    def sleep_until(self, time: float, /) -> None: ...


@dataclass(slots=True, eq=False)
class Job(Generic[T]):
    """Work that runs off the tick. It turns `done` only between ticks, so that a replay can do the same."""

    done: bool = False
    result: T | None = None
    error: Exception | None = None


class Workers(Protocol):
    def start(self, work: Callable[[], T], lane: str = "read", pixels: Image | None = None) -> Job[T]:
        """Starts work on `pixels` that shares no changing state with the tick.

        The jobs of one lane finish in order, and lanes do not wait for each other.
        """

    def collect(self) -> Sequence[str]:
        """Marks finished jobs as done and returns their keys. Called as each tick begins."""

    def forget(self) -> None:
        """Nobody waits for the jobs so far, so `collect` must not report them."""


@dataclass(frozen=True, slots=True)
class Ports:
    """A machine to run on: a desktop, a world, or a user's own devices."""

    screen: Screen
    hands: Hands | None = None  # None can only watch
    windows: Windows | None = None  # None has no focus to guard
    clock: Clock | None = None  # None is real time
    close: Callable[[], None] = lambda: None
    clipboard: Callable[[], str] | None = None  # gives its text; it is called off the tick
