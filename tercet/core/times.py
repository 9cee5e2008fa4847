"""The judge's four times."""

import math
from dataclasses import dataclass, fields

from tercet.core.errors import TercetError

HOLD = 0.2  # seconds: longer than a flicker or an update that is undone at once
QUIET = 0.4  # seconds: longer than the frame of a slow animation, shorter than half a caret's blink
RESPOND = 2.0  # seconds: after this long with no sign of work, a person clicks again
GRACE = 4.0  # seconds past `respond` for a program that shows that it is busy
LATE = 3  # times `respond`, within which a success is the action's even on a screen that moves by itself
LONGEST = 7 * 24 * 3600.0  # seconds


@dataclass(frozen=True, slots=True)
class DefaultTimes:
    """What stands in for a time that nobody has set. A recording keeps those of its day."""

    hold: float = HOLD
    quiet: float = QUIET
    respond: float = RESPOND
    grace: float = GRACE


@dataclass(frozen=True, slots=True)
class Timing:
    """The times with none left open, in seconds."""

    hold: float
    quiet: float
    respond: float
    timeout: float
    late: float  # until when a success counts whatever else has happened


@dataclass(frozen=True, slots=True)
class Times:
    """In seconds. None leaves a time to the step around it, the runtime, or the default."""

    hold: float | None = None
    quiet: float | None = None
    respond: float | None = None
    timeout: float | None = None

    def __post_init__(self) -> None:
        for each in fields(self):
            if getattr(self, each.name) is not None:
                check_seconds(each.name, getattr(self, each.name))

    def over(self, outer: "Times") -> "Times":
        """These times, with `outer`'s where these leave them open."""
        hold, quiet, respond, timeout = (
            getattr(outer if getattr(self, each.name) is None else self, each.name) for each in fields(self)
        )
        if self.timeout is None and self.respond is not None and timeout is not None and timeout <= respond:
            timeout = None  # an outer timeout was not meant to cut a longer `respond` short
        return Times(hold, quiet, respond, timeout)

    def resolved(self, defaults: DefaultTimes | None = None) -> Timing:
        defaults, respond = defaults or DefaultTimes(), self.respond
        if respond is None:
            respond = defaults.respond if self.timeout is None else min(defaults.respond, self.timeout)
        timeout = respond + defaults.grace if self.timeout is None else self.timeout
        return Timing(
            defaults.hold if self.hold is None else self.hold,
            defaults.quiet if self.quiet is None else self.quiet,
            respond,
            timeout,
            min(timeout, LATE * respond) if self.timeout is None else timeout,
        )


def check_seconds(name: str, seconds: object) -> None:
    number = seconds if isinstance(seconds, int | float) and not isinstance(seconds, bool) else math.nan
    if not 0 <= number <= LONGEST:
        raise TercetError(f"{name} is a number of seconds from 0 to {LONGEST:,.0f}, not {seconds!r}")
