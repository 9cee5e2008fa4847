"""What a pixel function must be to take part in the language, and the values that it may give."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar, final

from tercet.core.frame import Frame
from tercet.core.geometry import Rect

T = TypeVar("T", covariant=True)


@final
@dataclass(frozen=True, slots=True)
class Undefined:
    """No value, and the reason in words that finish "it is undefined because ...".

    This is the only representation of a missing value. Test for it with `isinstance`.
    """

    why: str
    pending: bool = False  # a reading is under way, so asking again later may give a value

    def __bool__(self) -> bool:
        raise TypeError("an undefined value is neither true nor false")

    def __init_subclass__(cls) -> None:
        raise TypeError("Undefined has no subclasses; put what is particular to a failure into `why`")


PENDING = Undefined("the reading is still under way", pending=True)


@dataclass(frozen=True, slots=True)
class Work(Generic[T]):
    """The slow part of a measurement.

    `run` goes off the tick. It must be a pure function of what it captured when it was made, because a
    replay runs it again at another time. `then` gets its result on the tick, and may learn from it.
    """

    run: Callable[[], Any]
    then: Callable[[Any], "T | Undefined"]


class Measure(Protocol[T]):
    """One pixel function with its arguments fixed, such as the number in one rectangle.

    Its caller scales the rectangle, checks that it lies inside the frame, remembers results by the pixels
    within reach, and keeps at most one `Work` of it under way. Frames may come in any order.
    An optional `cheap = True` says that measuring again costs less than hashing the pixels.
    """

    def reach(self, rect: Rect) -> Rect:
        """All the pixels that the value depends on: `rect`, or more to see whether it cuts a digit."""

    def measure(self, frame: Frame, rect: Rect) -> "T | Undefined | Work[T]":
        """The value for `frame.image[rect.slices]`, or the work that gives it. Must return at once."""


@dataclass(frozen=True, slots=True)
class Match:
    """A place where a text or a template was found, in the frame's pixels."""

    rect: Rect
    score: float  # 0 to 1, for ordering candidates; it never reaches the public API
    exact: bool = True  # for a text: it is the whole label there, not a part of a longer one
    text: str = ""  # for a text: the label that it is in, as that was read


@dataclass(frozen=True, slots=True)
class Search:
    """What a search found, in reading order, and the best candidates that it turned down."""

    matches: tuple[Match, ...]
    near: tuple[Match, ...] = ()  # greyed out, another colour, one letter off: evidence for blame
