"""Wires the desk's parts into a world."""

from collections.abc import Sequence

from tercet.core.ports import Ports
from tercet.worlds.desk.display import Display
from tercet.worlds.desk.faults import apply_faults, rule_for, with_desk_defaults
from tercet.worlds.desk.hands import DeskHands
from tercet.worlds.desk.layout import SENSORS
from tercet.worlds.desk.state import Desk
from tercet.worlds.faults import Fault, Schedule, wrap
from tercet.worlds.randomness import draw
from tercet.worlds.world import VirtualClock, World

SHOPS = ("Bakery", "Florist", "Garage", "Library", "Pharmacy", "Station", "Tailor")
FIRST_RECORDS = 3


def open_desk(seed: int, faults: Sequence[Fault]) -> World:
    clock = VirtualClock()
    desk = Desk(seed, sorted(SHOPS, key=lambda shop: draw(seed, shop))[:FIRST_RECORDS])
    schedule = Schedule([with_desk_defaults(fault) for fault in faults], clock.now, seed, desk.facts)

    def on_time() -> Desk:
        desk.advance(clock.now())
        return desk

    def current() -> Desk:
        apply_faults(on_time(), schedule.triggers)
        return desk

    def command(name: str) -> None:
        desk.commands.append(name)
        rule_for(name, schedule.triggers)(desk)

    hands = DeskHands(current, command)
    display = Display(current, hands.heard)
    ports = wrap(Ports(display, hands, display, clock), schedule)
    # Reading the facts sets off no fault, so an oracle that looks often changes nothing.
    return World(ports, lambda: on_time().facts(), SENSORS, schedule.log)
