"""What the executor can say of an action that it was given."""

from dataclasses import dataclass

from tercet.core.actions import Action
from tercet.core.geometry import Point
from tercet.core.ports import Window


@dataclass(frozen=True, slots=True)
class Receipt:
    """Times are the runtime's seconds, and points are in the frame. None is "nobody could tell"."""

    action: Action
    began: float
    ended: float
    pressed: float | None = None  # when the hover ended and the first key or button went down
    presses: int = 0  # keys, buttons, characters and wheel notches that were sent
    echoes: int | None = None  # how many of them the window system saw
    aimed: Point | None = None
    pointer: Point | None = None  # where the pointer really was
    focus: Window | None = None
    under: Window | None = None  # under the pointer
    grabbed: bool = False
    refused: str | None = None  # why it was not sent, or not to its end
    overheld: float | None = None  # seconds by which a stall delayed the release of a key or button

    @property
    def lost(self) -> int:
        """How many presses the window system is known not to have seen."""
        return 0 if self.echoes is None else max(0, self.presses - self.echoes)

    @property
    def never_arrived(self) -> bool:
        """Proof that the program got no key and no button of this action."""
        return self.refused is not None if self.presses == 0 else self.echoes == 0
