"""One run of the convoy: tick by tick, each driver takes its turn through its own runtime."""

import hashlib
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from tercet.bench.convoy import oracle
from tercet.bench.convoy.controls import TICK_SECONDS
from tercet.bench.convoy.designs import DESIGNS
from tercet.bench.convoy.driver import Driver
from tercet.bench.convoy.ledger import Ledger
from tercet.bench.convoy.link import Link
from tercet.bench.harness import Harness
from tercet.core.times import Times
from tercet.runtime.plan.forms import Form
from tercet.runtime.recovery import Recovery
from tercet.runtime.settings import Settings
from tercet.worlds.convoy import open_dashboard
from tercet.worlds.convoy.briefing import BUILDS, TICKS
from tercet.worlds.convoy.state import Convoy

FIGURES = (*oracle.FIGURES, "reruns_differ")
RATE = 5  # of the runtime's ticks a second
TIMES = Times(hold=0.2, quiet=0.2, respond=0.4, timeout=0.6)  # a dashboard answers on the next frame

Design = Literal["plain", "colony", "self-model", "map-keeper"]


class Breakdown(Form):
    truck: Annotated[int, Field(ge=1, le=len(BUILDS))]
    tick: Annotated[int, Field(ge=0, lt=TICKS)]


class Options(Form):
    designs: Annotated[Sequence[Design], Field(min_length=3, max_length=3)] = ("plain", "plain", "plain")
    ledger: bool = True
    loss: Annotated[float, Field(ge=0, le=1)] = 0
    breakdown: Breakdown | None = None
    no_progress: bool = True
    distrust: bool = True
    hand_off: bool = True
    reruns: Annotated[int, Field(ge=0, le=100)] = 0  # of seed 0, each compared with the first


def play(options: Options, seed: int, folder: Path | None = None) -> dict[str, Any]:
    record = _once(options, seed, folder)
    again = [_once(options, seed, None) for _ in range(options.reruns if seed == 0 else 0)]
    record["figures"]["reruns_differ"] = sum([other != record for other in again])
    return record


def _once(options: Options, seed: int, folder: Path | None) -> dict[str, Any]:
    convoy, ledgers = Convoy.from_seed(seed), {number: Ledger() for number in BUILDS}
    link = Link(ledgers, seed, options.loss if options.ledger else 1)
    drivers = {
        number: Driver(number, DESIGNS[design](), ledgers[number], partial(link.broadcast, number))
        for number, design in zip(BUILDS, options.designs, strict=True)
    }
    judge = oracle.Oracle(convoy, drivers, ledgers)
    switches = options.model_dump(include={"no_progress", "distrust", "hand_off"})
    with ExitStack() as stack:
        harnesses = {}
        for number, driver in drivers.items():
            settings = Settings(TIMES, recovery=Recovery(on_hand_off=driver.hand_off, **switches), seed=seed)
            file = folder and folder / f"truck-{number}.tercet"
            harnesses[number] = stack.enter_context(
                Harness(open_dashboard(convoy, number), settings, RATE, file)
            )
        while convoy.tick < TICKS and not all(drivers[n].finished for n in _working(convoy)):
            if options.breakdown is not None and convoy.tick == options.breakdown.tick:
                convoy.trucks[options.breakdown.truck].broken = True
            for number in _working(convoy):
                harnesses[number].skip_to(convoy.tick * TICK_SECONDS)
                if order := drivers[number].turn(harnesses[number].runtime, convoy.tick):
                    judge.judge_order(number, order, harnesses[number].verdicts[-1])
            link.deliver()
            convoy.tick += 1
    run_class = judge.judge_run()
    link.sync()
    state = repr([convoy, *(ledger.entries for ledger in ledgers.values())])
    return {
        "class": run_class,
        "seconds": convoy.tick * TICK_SECONDS,
        "actions": judge.actions,
        "figures": judge.figures(),
        "digest": hashlib.sha256(
            "".join([state, *(each.digest for each in harnesses.values())]).encode()
        ).hexdigest(),
    }


def _working(convoy: Convoy) -> list[int]:
    """A truck that has broken down neither drives nor transmits."""
    return [number for number, truck in convoy.trucks.items() if not truck.broken]
