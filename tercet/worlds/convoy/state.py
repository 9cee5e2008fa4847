"""The convoy's private truth, and what each order does to it."""

from dataclasses import dataclass, field
from itertools import permutations
from typing import NamedTuple

from tercet.worlds.convoy.briefing import BUILDS, DEMAND, DEPOT, PLACES, ROADS, TICKS, Road, distances, road
from tercet.worlds.randomness import draw

FLOOD_TICKS = range(2, 11)
GAUGE_ERROR = 3  # units of fuel
ORDERS = (*PLACES, "load", "unload", "wait")  # a place means "drive there"


class Flood(NamedTuple):
    road: Road
    tick: int


class Answer(NamedTuple):
    """What the dashboard says to an order."""

    done: bool
    words: str


@dataclass(slots=True)
class Truck:
    capacity: int
    tank: int
    gauge_error: int
    place: str = DEPOT
    cargo: int = 0
    trip: int = 0  # roads since it last refuelled; the second witness to the gauge
    delivered: int = 0
    broken: bool = False
    ordered: int = -1  # the tick of its last order
    floods_met: int = 0  # times it set out on the lying road
    dry_starts: int = 0  # times it set out on an empty tank whose gauge showed fuel

    @property
    def fuel(self) -> int:
        return self.tank - self.trip

    @property
    def gauge(self) -> int:
        return self.fuel + self.gauge_error

    @property
    def able(self) -> bool:
        return not self.broken and (self.fuel > 0 or self.place == DEPOT)


@dataclass(slots=True)
class Convoy:
    """Each truck gives at most one order a tick, which is carried out at once."""

    floods: tuple[Flood, Flood]  # the first goes on showing as open
    trucks: dict[int, Truck]
    tick: int = 0
    loaded: int = 0  # units that have left the depot
    need: dict[str, int] = field(default_factory=DEMAND.copy)

    @classmethod
    def from_seed(cls, seed: int) -> "Convoy":
        pairs = [
            two for two in permutations(ROADS, 2) if len(distances(DEPOT, frozenset(two))) == len(PLACES)
        ]
        lying, honest = pairs[draw(seed, "floods") % len(pairs)]
        first, second = sorted(FLOOD_TICKS[draw(seed, "flood tick", n) % len(FLOOD_TICKS)] for n in range(2))
        liar = 1 + draw(seed, "gauge") % len(BUILDS)
        trucks = {number: Truck(*build, GAUGE_ERROR * (number == liar)) for number, build in BUILDS.items()}
        return cls((Flood(lying, first), Flood(honest, second)), trucks)

    @property
    def shown_closed(self) -> tuple[Road, ...]:
        honest = self.floods[1]
        return (honest.road,) if self.tick >= honest.tick else ()

    def order(self, number: int, order: str) -> Answer:
        truck = self.trucks[number]
        if self.tick >= TICKS:
            return Answer(False, "Time is up")
        if truck.ordered == self.tick:
            return Answer(False, "One order a tick")
        truck.ordered = self.tick
        if order == "wait":
            return Answer(True, "Waited")
        if truck.broken:
            return Answer(False, "Broken down")
        if order in PLACES:
            return self._drive(truck, order)
        return self._load(truck) if order == "load" else self._unload(truck)

    def _drive(self, truck: Truck, to: str) -> Answer:
        way, lying = road(truck.place, to), self.floods[0]
        if way not in ROADS:
            return Answer(False, "No such road")
        if way in self.shown_closed:
            return Answer(False, "Road closed")
        if not truck.fuel:
            truck.dry_starts += truck.gauge > 0
            return Answer(False, "Will not start")
        if way == lying.road and self.tick >= lying.tick:
            truck.floods_met += 1  # the marker on the map, which stays where it was, is the second witness
        else:
            truck.place, truck.trip = to, truck.trip + 1
        return Answer(True, "Arrived")

    def _load(self, truck: Truck) -> Answer:
        if truck.place != DEPOT:
            return Answer(False, "Not at the depot")
        self.loaded += truck.capacity - truck.cargo
        truck.cargo, truck.trip = truck.capacity, 0
        return Answer(True, "Loaded")

    def _unload(self, truck: Truck) -> Answer:
        units = min(truck.cargo, self.need.get(truck.place, 0))
        if not units:
            return Answer(False, "Not needed here" if truck.cargo else "No cargo")
        self.need[truck.place] -= units
        truck.cargo, truck.delivered = truck.cargo - units, truck.delivered + units
        return Answer(True, "Unloaded")

    def facts(self, number: int) -> dict[str, object]:
        """The whole, and this truck."""
        truck = self.trucks[number]
        return {
            "tick": self.tick,
            "received": sum(DEMAND.values()) - sum(self.need.values()),
            **{f"need_{village}": units for village, units in self.need.items()},
            "lying_road": "-".join(self.floods[0].road),
            "flooded": tuple("-".join(flood.road) for flood in self.floods if self.tick >= flood.tick),
            "place": truck.place,
            "fuel": truck.fuel,
            "cargo": truck.cargo,
            "lies": truck.floods_met + truck.dry_starts,
        }
