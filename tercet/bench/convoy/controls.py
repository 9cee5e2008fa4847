"""What a driver reads off its dashboard, and its orders as subgoals for the runtime."""

from dataclasses import dataclass
from functools import lru_cache

from tercet.api.runtime import Runtime
from tercet.bench.convoy.chart import Chart, road_name
from tercet.core.verbs import click
from tercet.runtime.plan.subgoal import Subgoal
from tercet.worlds.convoy.briefing import PLACES, ROADS, road
from tercet.worlds.convoy.dashboard import BUTTONS, closed_sensor

# So that the runtime's first period of distrust, 10 s, is about as long as the plain loop's 3 ticks.
TICK_SECONDS = 3.0
STALL_TICKS = 12

_COUNTERS = ("fuel", "trip", "cargo", "need")
_READ = (*_COUNTERS, *(f"at_{place}" for place in PLACES), *map(closed_sensor, ROADS))
_EFFECTS = {"load": "cargo > 0 and trip == 0", "unload": "cargo < @cargo and need < @need"}


@dataclass(frozen=True, slots=True)
class Reading:
    fuel: int
    trip: int
    cargo: int
    need: int
    place: str
    chart: Chart


def look(runtime: Runtime) -> Reading | None:
    """None if any of it cannot be read."""
    values = dict(zip(_READ, runtime.read(_READ), strict=True))
    places = [place for place in PLACES if values[f"at_{place}"]]
    if None in values.values() or len(places) != 1:
        return None
    distrusted = runtime.distrusted()
    chart = Chart(
        closed=frozenset(each for each in ROADS if values[closed_sensor(each)]),
        doubted=frozenset(each for each in ROADS if road_name(each) in distrusted),
    )
    return Reading(values["fuel"], values["trip"], values["cargo"], values["need"], places[0], chart)


@lru_cache(maxsize=1024)
def subgoal(task: str, here: str, order: str) -> Subgoal:
    """One order. The runtime watches the progress of all the orders of one `task` together."""
    effect = _EFFECTS.get(order, f"at_{order}")
    return Subgoal(
        name=task,
        do=click(*BUTTONS[order].centre),
        expect=f"done and {effect}",  # `done` alone is what the road lies with
        fails_if=f"refused or (done and not ({effect}))",
        about=road_name(road(here, order)) if order in PLACES else None,
        progress="delivered",
        budget={"attempts": 1, "stall": STALL_TICKS * TICK_SECONDS},  # a tick has room for one order
    )
