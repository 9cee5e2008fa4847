import itertools
import time
from dataclasses import replace

import numpy as np
import pytest

from tercet.core.errors import TercetError
from tercet.core.ports import Ports
from tercet.worlds import Fault, VirtualClock, World, check_world, open_world
from tercet.worlds.randomness import draw, uniform


def desk(seed):
    return open_world("desk", seed)


def troubled_desk(seed):
    kinds = ("noise", "ambient_animation", "long_transition", "theme", "lie", "popup", "offset", "wrong_key")
    return open_world("desk", seed, [Fault(kind, after=7 * number) for number, kind in enumerate(kinds)])


@pytest.mark.parametrize("make_world", [desk, troubled_desk])
def test_the_desk_keeps_the_contract(make_world):
    check_world(make_world, seed=3)


class Tally:
    """A sound little world, whose picture is its number of presses."""

    fresh = True

    def __init__(self, seed):
        self.count, self.clock = seed, VirtualClock()

    def grab(self):
        return np.full((4, 4, 4), self.count % 256, np.uint8)

    def move(self, x, y):
        pass

    def key(self, key, down):
        self.count += down

    def button(self, button, down):
        self.key(button, down)

    def facts(self):
        return {"count": self.count}

    @classmethod
    def world(cls, seed):
        tally = cls(seed)
        return World(Ports(tally, tally, clock=tally.clock), tally.facts)


class Dated(Tally):
    born = itertools.count()

    def __init__(self, seed):
        super().__init__(next(self.born))


class Shared(Tally):
    def __init__(self, seed):
        self.clock, Shared.count = VirtualClock(), seed

    def key(self, key, down):
        Shared.count += down


class Watched(Tally):
    looks = 0

    def grab(self):
        self.looks += 1
        return super().grab()

    def facts(self):
        return {"looks": self.looks}


class Hasty(Tally):
    def move(self, x, y):
        self.clock.sleep_until(self.clock.now() + 0.01)


class Deaf(Tally):
    def key(self, key, down):
        pass


class Scribbler(Tally):
    def __init__(self, seed):
        super().__init__(seed)
        self.picture = super().grab()

    def grab(self):
        self.picture[:] = self.count
        return self.picture


class Leaky(Tally):
    def __init__(self, seed):
        super().__init__(seed)
        self.keys = []

    def key(self, key, down):
        self.keys.append(key)

    def facts(self):
        return {"keys": self.keys}


class Restless(Tally):
    def grab(self):
        self.count += 1
        return super().grab()


class Dark(Tally):
    def grab(self):
        return None


class Hashed(Tally):
    def facts(self):
        return {"order": hash("desk")}


def hashed(seed):
    return Hashed.world(seed)


def on_the_wall_clock(seed):
    world = Tally.world(seed)
    return replace(world, ports=replace(world.ports, clock=time))


def mute(seed):
    world = desk(seed)
    world.ports.windows.presses = tuple
    return world


def test_a_sound_world_of_ones_own_passes():
    check_world(Tally.world)


@pytest.mark.parametrize(
    ("make_world", "breach"),
    [
        (Dated.world, "in a world made later"),
        (Shared.world, "side by side"),
        (Watched.world, "looked at only at the end"),
        (Hasty.world, "time passed outside"),
        (Deaf.world, "no input changes"),
        (Scribbler.world, "wrote to an old picture"),
        (Leaky.world, "facts changed after they were read"),
        (Restless.world, "no time passing"),
        (Dark.world, "first grab"),
        (hashed, "in another process; does it use hash"),
        (on_the_wall_clock, "virtual = True"),
        (mute, "`presses` gave"),
    ],
)
def test_a_broken_world_is_caught(make_world, breach):
    with pytest.raises(TercetError, match=breach):
        check_world(make_world)


def test_a_draw_depends_on_its_whole_key_and_is_even():
    assert len({draw(*key) for key in itertools.product((0, 1), "ab", (0, 1))}) == 8
    assert np.histogram([uniform(0, "x", n) for n in range(4000)], 4, (0, 1))[0].min() > 900
