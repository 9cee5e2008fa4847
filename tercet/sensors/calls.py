"""The kinds of function that the language has, and one call of a function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.images import MAX_SIDE
from tercet.sensors.colour import ColourBank
from tercet.sensors.instruments import Instruments
from tercet.sensors.traits import Trait
from tercet.sensors.values import Type
from tercet.sensors.view import Evaluate, View

Arguments = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Call:
    """One call of a function, with its arguments evaluated and everything that its builder may use."""

    name: str
    traits: Trait
    arguments: Arguments
    instruments: Instruments
    bank: ColourBank

    @property
    def key(self) -> tuple[Any, ...]:
        """Equal for equal calls, so that they share their readings."""
        return self.name, *sorted(self.arguments.items())


@dataclass(frozen=True, slots=True)
class Observer:
    """A function that looks at the screen. It takes its arguments by position or by name."""

    type: Type
    traits: Trait
    build: Callable[[Call], Evaluate]
    required: Mapping[str, Type]
    optional: Mapping[str, Type] = field(default_factory=dict)
    remembers: bool = False  # What `build` gives keeps its value for each view by itself.


@dataclass(frozen=True, slots=True)
class Calculation:
    """A function of values alone. It is undefined if an argument is, unless it has `MASKS_UNDEFINED`."""

    type: Type
    operation: Callable[..., Any]
    takes: tuple[Type, ...]  # the types that each argument may have; a parameter is given the first
    fewest: int
    most: float
    traits: Trait = Trait.NONE
    # For a function of a locator: what the frames tell where `operation` is undefined, or else None.
    otherwise: Callable[[View, Instruments, Any], Any] | None = None

    def accepts(self, kind: Type) -> bool:
        return kind in self.takes or Type.ANY in self.takes


@dataclass(frozen=True, slots=True)
class BuiltIn:
    """A sensor that every file has. It is written without parentheses."""

    type: Type
    traits: Trait
    evaluate: Evaluate


@dataclass(frozen=True, slots=True)
class Special:
    """A function that decides which of its arguments to evaluate, and how. The compiler builds it."""

    traits: Trait = Trait.NONE


class Parameter(NamedTuple):
    name: str
    type: Type = Type.ANY
    required: bool = True


@dataclass(frozen=True, slots=True)
class Sampled:
    """A function that runs off the tick. A recording keeps its types, so that a replay needs no `run`."""

    name: str
    type: Type
    parameters: tuple[Parameter, ...] = ()
    more: Type | None = None  # of any further arguments
    takes_frame: bool = False
    reads_file: bool = False  # `run` is first given the folder that relative paths start from
    run: Callable[..., Any] | None = field(default=None, compare=False)
    unusable: str = ""  # why it cannot be called

    @property
    def traits(self) -> Trait:
        of_a_frame = Trait.NEEDS_FRAME | Trait.READS_REGION | Trait.SEES_HOVER
        return Trait.SAMPLED | (of_a_frame if self.takes_frame else Trait.READS_STORE)


Function = Observer | Calculation | BuiltIn | Special | Sampled
Functions = Mapping[str, Sampled]  # a user's, by their names in lower case


def as_rect(numbers: tuple[float, ...]) -> Rect:
    rect = Rect(*(round(number) for number in numbers))
    if rect.width < 1 or rect.height < 1:
        raise TercetError(f"the rectangle {rect} is empty; it is [x, y, width, height]")
    if max(map(abs, rect)) > 4 * MAX_SIDE:
        raise TercetError("this rectangle is far larger than any screen")
    return rect
