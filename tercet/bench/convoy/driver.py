"""One truck's agent. It knows its briefing, its dashboard's pixels and its ledger, and no fact.

It is the same in every arm. What the runtime tells it depends on which parts of recovery are switched on.
"""

from collections import deque
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from tercet.api.runtime import Runtime
from tercet.bench.convoy import controls
from tercet.bench.convoy.designs import Plain
from tercet.bench.convoy.ledger import HEARTBEAT, Entry, Kind, Ledger
from tercet.core.verdict import Done, HandedOff
from tercet.worlds.convoy.briefing import BUILDS, DEMAND, DEPOT, PLACES

STRESS_ORDERS = 4  # the latest, of which the share that failed is a truck's stress
OTHERS_FIRST = 2  # ticks for a hand-off to reach the others, and for a claim of theirs to come back


class Driver:
    def __init__(
        self, number: int, design: Plain, ledger: Ledger, broadcast: Callable[[Sequence[Entry]], None]
    ) -> None:
        self.village: str | None = None  # that it has claimed
        self.handed_off: dict[str, int] = {}  # the tick on which it last gave up each village
        self._number, self._design, self._ledger, self._broadcast = number, design, ledger, broadcast
        self._tick = self._written = self._claims = 0
        self._stalled = False
        self._failed: deque[bool] = deque([False] * STRESS_ORDERS, STRESS_ORDERS)

    @property
    def finished(self) -> bool:
        return not self._ledger.needs()

    def turn(self, runtime: Runtime, tick: int) -> str | None:
        """Gives at most one order, and returns it."""
        self._tick = tick
        if tick % HEARTBEAT == 0:
            self._beat()
        if self.finished or (seen := controls.look(runtime)) is None:
            return None
        self._note_need(seen.place, 0, seen.need)
        self._settle_claim(seen)
        if (order := self._choose(seen)) is None:
            return None
        task = f"supply {self.village}, claim {self._claims}" if self.village else f"return {self._claims}"
        result = runtime.pursue(controls.subgoal(task, seen.place, order))
        if isinstance(result, HandedOff) and result.stalled:
            self._beat(stalled=self.village is not None)
        if not result.verdicts:
            return None
        self._failed.append(not isinstance(result, Done))
        if order in PLACES:
            stress = fmean(beat.stress for beat in self._ledger.heartbeats().values())
            self._design.learn((seen.place, order), isinstance(result, Done), tick, stress)
        elif order == "unload" and isinstance(result, Done):
            verdict = result.verdicts[-1]
            self._note_need(
                seen.place, verdict.before["cargo"] - verdict.after["cargo"], verdict.after["need"]
            )
            if self._stalled:
                self._beat(stalled=False)
        return order

    def hand_off(self, _: HandedOff | None = None) -> None:
        """Gives up its claim. The runtime calls it as the last rung of its ladder."""
        if self.village is not None:
            self.handed_off[self.village] = self._tick
            self._write("hand_off", self.village)
            self.village = None

    def _settle_claim(self, seen: controls.Reading) -> None:
        needs, holders = self._ledger.needs(), self._ledger.holders(self._tick)
        free = [village for village in needs if holders.get(village, self._number) == self._number]
        # What its gauge shows when it is full: a driver believes the gauge.
        in_range = [each for each in free if 2 * seen.chart.distance(DEPOT, each) <= seen.fuel + seen.trip]
        if self.village in in_range:
            return
        given_up, self.village = self.village, None
        choices = [
            village
            for village in in_range
            if self._tick >= self.handed_off.get(village, -OTHERS_FIRST) + OTHERS_FIRST
            and self._design.commits_to(seen.chart.route(DEPOT, village))
        ]
        if choices:
            self.village = min(
                choices,
                key=lambda each: (self.handed_off.get(each, -1), -needs[each], each),
            )
            self._claims += 1
            self._write("claim", self.village)
            if self._stalled:
                self._beat(stalled=False)
        elif given_up is not None:
            self._write("hand_off", given_up)

    def _choose(self, seen: controls.Reading) -> str | None:
        here, village, far = seen.place, self.village, seen.chart.distance
        if here == village and seen.cargo:
            return "unload"
        if here == DEPOT and (seen.trip or seen.cargo < BUILDS[self._number].capacity):
            return "load"
        onward = village and seen.cargo and seen.fuel >= far(here, village) + far(village, DEPOT)
        goal = village if village and onward else DEPOT
        if here == goal:
            return None
        ways = self._design.ways(seen.chart, here, goal, self._tick)
        # On the way out it keeps the fuel to get home. On the way home it can only go on.
        return next((to for to in ways if goal == DEPOT or seen.fuel > far(to, DEPOT)), None)

    def _note_need(self, place: str, units: int, left: int) -> None:
        if place in DEMAND and left < self._ledger.needs().get(place, 0):
            self._write("delivered", place, units=units, left=left)

    def _beat(self, stalled: bool | None = None) -> None:
        self._stalled = self._stalled if stalled is None else stalled
        self._write("heartbeat", self.village or "", stalled=self._stalled, stress=fmean(self._failed))

    def _write(self, kind: Kind, village: str, **more: Any) -> None:
        """A heartbeat carries the whole ledger, which makes up for entries that were lost."""
        self._written += 1
        entry = Entry(self._number, self._written, self._tick, kind, village, **more)
        self._ledger.merge([entry])
        self._broadcast(self._ledger.entries if kind == "heartbeat" else [entry])
