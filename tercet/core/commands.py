"""What the deciding thread asks of the outside. Each command's answer comes back with a later tick."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tercet.core.actions import Action
from tercet.core.guards import Guards
from tercet.core.samples import Poll


@dataclass(frozen=True, slots=True)
class Send:
    """Delivers an action whose targets are points of the frame. Answered by a `Receipt`."""

    action: Action
    urgent: bool = False  # a reflex's: it goes ahead of an action that is in a hold or between characters
    probe: bool = False  # a move of the pointer by which blame looks for a cause
    prompt: bool | None = None  # a caller waits only for the receipt, so that brings the next tick forward


@dataclass(frozen=True, slots=True)
class Witness:
    """Other code begins or ends sending this input. Answered by a `Receipt` of what could be seen of it."""

    action: Action
    over: bool


@dataclass(frozen=True, slots=True)
class Release:
    """Abandons what is being sent, and lets go of every key and button."""


@dataclass(frozen=True, slots=True)
class Guard:
    """Puts other guards in force: a plan's, while it runs."""

    guards: Guards


@dataclass(frozen=True, slots=True)
class Select:
    """Makes the frame show another window. Answered by whether there is one."""

    window: str | None


@dataclass(frozen=True, slots=True)
class Refocus:
    pass


@dataclass(frozen=True, slots=True)
class Ping:
    """Answered by whether the window showed a sign of life, or None if it takes no pings."""


@dataclass(frozen=True, slots=True)
class Consult:
    """Runs a user's callback, or a write to disk, off the tick. Answered by a `Reply`.

    Unlike a reading it may give another answer each time, so a replay takes the recorded one.
    """

    subject: str
    run: Callable[[], Any] = field(compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Reply:
    value: Any = None  # what JSON can hold
    error: str | None = None


Command = Send | Witness | Release | Guard | Select | Refocus | Ping | Consult
Ask = Callable[[int, Command | Poll], None]  # hands a command to the outside, under its number
