"""On a still screen a tick comes early for a call or a deadline, but never without bound."""

import numpy as np
import pytest

import tercet
from tercet.core.ports import UNCHANGED
from tercet.reflex.loop import MOST_EARLY

RATE = 7  # ticks a second; `quiet` is no multiple of its period


class Machine:
    """A screen, and a clock that passes for a real one. The ticks run on the caller's thread."""

    thread_bound = True

    def __init__(self, still):
        self.time, self.grabs, self._still = 0.0, 0, still
        self._picture = np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)

    def grab(self):
        self.grabs += 1
        return UNCHANGED if self._still and self.grabs > 1 else self._picture

    def now(self):
        return self.time

    def sleep_until(self, time):
        self.time = max(self.time, time)


def attached(machine):
    return tercet.attach(screen=machine, clock=machine, rate=RATE, accessibility=False)


@pytest.mark.parametrize(("still", "seconds"), [(True, 1 / RATE + 0.4), (False, 4 / RATE)])
def test_a_verdict_comes_at_its_deadline_only_on_a_screen_that_says_it_is_still(still, seconds):
    with attached(Machine(still)) as runtime:
        assert runtime.settle().decided_after == pytest.approx(seconds, abs=1e-3)


def test_a_caller_that_never_rests_at_most_doubles_the_rate():
    machine = Machine(still=True)
    with attached(machine) as runtime:
        for _ in range(100):
            runtime.read("true")
    assert 1.5 * RATE * machine.time < machine.grabs <= 2 * RATE * machine.time + MOST_EARLY + 2
