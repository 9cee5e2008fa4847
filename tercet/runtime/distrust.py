"""Remembers which things have failed, so that another is chosen while there is one."""

from tercet.core.recent import Recent

FIRST_PERIOD = 10.0  # seconds; it doubles with each failure in a row
LONGEST_PERIOD = 3600.0  # seconds


class Distrust:
    def __init__(self) -> None:
        self.periods: Recent[str, tuple[float, float]] = Recent(4096)  # its last period, and when that ends

    def failed(self, thing: str, now: float) -> None:
        last = self.periods.get(thing)
        period = FIRST_PERIOD if last is None else min(2 * last[0], LONGEST_PERIOD)
        self.periods[thing] = period, now + period

    def worked(self, thing: str) -> None:
        self.periods.pop(thing, None)

    def things(self, now: float) -> tuple[str, ...]:
        """Safe to call from any thread, since it works on a copy."""
        return tuple(sorted(thing for thing, (_, end) in dict.copy(self.periods).items() if now < end))

    def holds(self, thing: str, now: float) -> bool:
        return thing in self.periods and now < self.periods[thing][1]
