"""The ports on emulated worlds, which draw real pixels and take real input on a virtual clock,
and faults, which make a world or a real desktop go wrong in a known way."""

from tercet.core.ports import Ports
from tercet.worlds.catalogue import open_world
from tercet.worlds.check import check_world
from tercet.worlds.faults import Fault, Firing, Until, with_faults
from tercet.worlds.games import open_gymnasium
from tercet.worlds.randomness import draw
from tercet.worlds.world import VirtualClock, World

__all__ = [
    "Fault",
    "Firing",
    "Ports",
    "Until",
    "VirtualClock",
    "World",
    "check_world",
    "draw",
    "open_gymnasium",
    "open_world",
    "with_faults",
]
