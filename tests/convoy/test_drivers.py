"""The designs, and what each of the runtime's switches does to one truck at a lying road."""

import pytest

from tercet import Recovery
from tercet.bench.convoy.chart import Chart
from tercet.bench.convoy.controls import TICK_SECONDS
from tercet.bench.convoy.designs import Colony, MapKeeper, Plain, SelfModel
from tercet.bench.convoy.driver import Driver
from tercet.bench.convoy.ledger import Ledger
from tercet.bench.convoy.oracle import Oracle
from tercet.bench.convoy.run import RATE, TIMES
from tercet.bench.harness import Harness
from tercet.runtime.settings import Settings
from tercet.worlds.convoy import open_dashboard
from tercet.worlds.convoy.state import Convoy, Flood, Truck

HOP = ("j3", "v3")


def tries(design, stress=0.0):
    """The ticks on which a design sets out from j3 on a road to v3 that always lies."""
    ticks = []
    for tick in range(10):
        if next(design.ways(Chart(), *HOP, tick), None) == "v3":
            ticks.append(tick)
            design.learn(HOP, False, tick, stress)
    return ticks


def test_how_often_each_design_tries_a_lying_road():
    assert tries(Plain()) == [0, 4, 8]
    assert tries(Colony()) == [0, 1, 2, 3, 7, 8, 9]
    assert tries(Colony(), stress=0.75) == [0, 4, 8]
    assert tries(SelfModel()) == [0]
    assert tries(MapKeeper())[:2] == [0, 1]


def test_a_self_model_gives_an_action_the_credit_that_it_has_earned():
    design = SelfModel()
    design.learn(HOP, True, 0, 0)
    assert tries(design) == [0, 1]
    assert not design.commits_to(Chart().route("depot", "v3"))


def test_a_map_keeper_keeps_to_its_detour_after_the_road_shows_again():
    design = MapKeeper()
    for tick in range(2):
        design.learn(HOP, False, tick, 0)
    ways = [
        next(design.ways(Chart(), here, "v3", tick)) for here, tick in [("j3", 2), ("j2", 20), ("v4", 21)]
    ]
    assert ways == ["j2", "v4", "v3"]


def test_a_doubted_road_is_taken_only_where_there_is_no_other():
    doubted = frozenset([HOP])
    assert Chart(doubted=doubted).distance(*HOP) == 3
    assert Chart(frozenset([("v3", "v4")]), doubted).route(*HOP) == [HOP]


def drive(ticks, **on):
    """Truck 1 sets out for v3, whose nearest road lies."""
    convoy, ledger = Convoy((Flood(HOP, 0), Flood(("j1", "v1"), 0)), {1: Truck(6, 10, 0)}), Ledger()
    driver = Driver(1, Plain(), ledger, lambda entries: None)
    oracle = Oracle(convoy, {1: driver}, {1: ledger})
    switches = {"no_progress": False, "distrust": False, "hand_off": False, **on}
    settings = Settings(TIMES, recovery=Recovery(on_hand_off=driver.hand_off, **switches))
    with Harness(open_dashboard(convoy, 1), settings, RATE) as harness:
        for convoy.tick in range(ticks):
            harness.skip_to(convoy.tick * TICK_SECONDS)
            if order := driver.turn(harness.runtime, convoy.tick):
                oracle.judge_order(1, order, harness.verdicts[-1])
    assert all((action["outcome"] == "confirmed") == action["worked"] for action in oracle.actions)
    return convoy, ledger, oracle


def test_with_every_switch_off_it_holds_its_claim_at_the_lying_road():
    _, ledger, oracle = drive(17)
    assert (ledger.holders(17), oracle.judge_run()) == ({"v3": 1}, "open")
    assert [oracle.figures()[name] for name in ("delivered", "lies", "second_tries")] == [0, 4, 3]
    assert {(action["fault"], action.get("final")) for action in oracle.actions[3:]} == {
        ("lying_road", "game")
    }


@pytest.mark.parametrize(("ticks", "holders"), [(12, {"v3": 1}), (17, {})])
def test_no_progress_opens_its_claim_after_twelve_ticks(ticks, holders):
    assert drive(ticks, no_progress=True)[1].holders(ticks) == holders


def test_distrust_takes_it_around():
    convoy, _, oracle = drive(8, distrust=True)
    assert (convoy.need["v3"], oracle.figures()["lies"]) == (3, 1)


def test_the_hand_off_gives_up_its_claim():
    ledger = drive(4, hand_off=True)[1]
    assert (ledger.entries[-1][2:5], ledger.holders(4)) == ((3, "hand_off", "v3"), {})


def test_a_ledger_that_says_more_than_the_villages_got_is_claimed():
    _, ledger, oracle = drive(1)
    ledger.merge([ledger.entries[0]._replace(sequence=99, kind="delivered", village="v2", units=7)])
    assert oracle.judge_run() == "claimed"
