"""When faults fire, and the oracle's log of those that did."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from tercet.core.errors import TercetError, did_you_mean
from tercet.worlds.faults.fault import KINDS, Fault, TrueCause
from tercet.worlds.randomness import uniform


@dataclass(frozen=True, slots=True)
class Firing:
    """One time that a fault struck. Only an oracle may read it."""

    kind: str
    cause: TrueCause
    time: float  # on the ports' clock
    inputs: int  # those completed before it


class Schedule:
    """What all the faults on one machine share: the time, the count of inputs and the log."""

    def __init__(
        self,
        faults: Sequence[Fault],
        now: Callable[[], float],
        seed: int = 0,
        facts: Callable[[], Mapping[str, object]] = dict,
        log: list[Firing] | None = None,
    ) -> None:
        self.now = now
        self.seed = seed
        self.facts = facts
        self.log = [] if log is None else log
        self.inputs = 0
        self.triggers = [Trigger(fault, self) for fault in faults]

    def count_input(self, key: str | None = None) -> None:
        """Notes that a click, a key or a character has been sent whole."""
        self.inputs += 1
        for trigger in self.triggers:
            trigger.note_input(key)


class Trigger:
    """The state of one fault."""

    def __init__(self, fault: Fault, schedule: Schedule) -> None:
        self.fault = fault
        self.schedule = schedule
        self.seconds = KINDS[fault.kind].seconds if fault.seconds is None else fault.seconds
        self._repeats = fault.fires == "always" or fault.until is not None
        self._armed_at = math.inf if fault.after else schedule.now() + fault.delay
        self._first: float | None = None
        self._latest: float | None = None  # None again once it is cured
        self._ended = False
        if fault.until and fault.until.fact is not None and fault.until.fact not in schedule.facts():
            hint = did_you_mean(fault.until.fact, schedule.facts()) or "; only a world has facts"
            raise TercetError(f"{fault.kind}: `until` names the unknown fact {fault.until.fact!r}{hint}")

    def note_input(self, key: str | None) -> None:
        since = self.schedule.inputs - self.fault.after
        if since == 0:
            self._armed_at = self.schedule.now() + self.fault.delay
        if (until := self.fault.until) and since > 0:
            self._ended |= until.inputs is not None and since >= until.inputs
            self._ended |= key is not None and key == until.key

    def ready(self) -> bool:
        """Whether it would fire now."""
        spent = self._first is not None and not self._repeats
        armed = not spent and self.schedule.now() >= self._armed_at and not self._over()
        fault, schedule = self.fault, self.schedule
        return armed and (
            fault.chance == 1 or uniform(schedule.seed, fault.kind, schedule.inputs) < fault.chance
        )

    def fire(self) -> bool:
        """Fires if it is ready, and says whether it did."""
        return self._fire_at(self.schedule.now())

    def _fire_at(self, now: float) -> bool:
        if not self.ready():
            return False
        self._latest = now
        self._first = now if self._first is None else self._first
        self.schedule.log.append(Firing(self.fault.kind, self.fault.cause, now, self.schedule.inputs))
        return True

    def age(self) -> float:
        """Seconds since it last fired; infinite if it never has, or is cured."""
        return math.inf if self._latest is None else self.schedule.now() - self._latest

    def recent(self) -> bool:
        """Whether it fired within its `seconds`."""
        return self.age() < self.seconds and not self._over()

    def lasting(self) -> bool:
        """As `recent`, but one that fires always does not wear off."""
        return self.recent() or (self._repeats and self._latest is not None and not self._over())

    def standing(self) -> bool:
        """As `lasting`, for a fault that needs no input to set it off."""
        # It began when it was armed, however late somebody first looks.
        began = self._armed_at if self._first is None else self.schedule.now()
        return self.lasting() or (self._fire_at(began) and self.lasting())

    def cure(self) -> None:
        """Ends this firing. A standing fault that fires always comes straight back."""
        self._latest = None

    def _over(self) -> bool:
        if (until := self.fault.until) and not self._ended:
            if until.seconds is not None and self._first is not None:
                self._ended |= self.schedule.now() - self._first >= until.seconds
            if until.fact is not None and self.schedule.now() >= self._armed_at:
                self._ended |= bool(self.schedule.facts()[until.fact])
        return self._ended
