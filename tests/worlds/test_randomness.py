"""A fault that strikes only some inputs."""

import pytest

from tercet import TercetError
from tercet.core.ports import Ports
from tercet.worlds import Fault, with_faults
from tests.panel import Panel


def arrivals(seed):
    panel = Panel()
    faults = [Fault("dropped_key", fires="always", chance=0.2)]
    hands = with_faults(Ports(panel, panel, clock=panel.clock), faults, seed).hands
    for index in range(1000):
        hands.type(chr(0x4E00 + index))
    return panel.presses


def test_a_fifth_of_the_keys_are_lost_and_the_seed_says_which():
    assert 760 < len(arrivals(1)) < 840
    assert arrivals(1) == arrivals(1) != arrivals(2)


def test_a_chance_over_one_is_refused():
    with pytest.raises(TercetError, match="from 0 to 1"):
        Fault("dropped_key", chance=20)
