"""Repeats every kind of call on the desk world, recorded, while a tenth of the clicks are dropped."""

from pathlib import Path

import tercet
from benchmarks.soak.gauges import Gauges
from benchmarks.soak.scoring import Score
from tercet.worlds import Fault, World, open_world

SAMPLES = 40  # at most; a short run takes one after each round
SWING = 20  # rounds in which the counter goes one way, so that it stays within its box


class Clerk:
    def __init__(self, world: World, runtime: tercet.Runtime, ledger: Path) -> None:
        self._facts, self._runtime, self._ledger = world.facts, runtime, ledger
        self.score = Score()

    def do_round(self, number: int) -> None:
        up = number // SWING % 2 == 0
        self._pursue(up)
        self._fill(f"Order {number}")
        self._check()
        self._with_witnesses(up)
        self._overlap(up)
        self._runtime.wait("true", hold=2)

    def _pursue(self, up: bool) -> None:
        label, step = ("More", 1) if up else ("Less", -1)
        before = self._facts()["count"]
        result = self._runtime.pursue(
            tercet.Subgoal(do=tercet.click(label), expect=f"count == @count + {step}")
        )
        self.score.check(
            "pursue", isinstance(result, tercet.Done) == (self._facts()["count"] == before + step)
        )

    def _fill(self, text: str) -> None:
        verdict = self._runtime.act(tercet.fill(tercet.target(field="City"), text))
        self.score.verdict("fill", verdict, self._facts()["city"] == text)

    def _check(self) -> None:
        wanted = not self._facts()["agreed"]
        verdict = self._runtime.act((tercet.check if wanted else tercet.uncheck)("Accept terms"))
        self.score.verdict("check and uncheck", verdict, self._facts()["agreed"] == wanted)
        if verdict.outcome == "confirmed":
            self.score.check("changes", any(each.kind == "state" for each in verdict.changes))

    def _with_witnesses(self, up: bool) -> None:
        before, step = self._facts()["count"], 1 if up else -1
        self._ledger.write_text(str(before))
        verdict = self._runtime.act(
            tercet.click(text="More" if up else "Less", role="button"),
            f"stored() == @stored() + {step} and darkness() < 0.5 and file_exists($ledger)",
            params={"ledger": str(self._ledger)},
        )
        self.score.verdict("functions and a file", verdict, self._facts()["count"] == before + step)

    def _overlap(self, up: bool) -> None:
        """Keys are never dropped here, so each of these works."""
        key, back, step = ("ctrl+up", "ctrl+down", 1) if up else ("ctrl+down", "ctrl+up", -1)
        before = self._facts()["count"]
        futures = [self._runtime.start(tercet.press(key), f"count == @count + {step}") for _ in range(3)]
        for future in futures:
            self.score.verdict("start", future.result(), True)
        for _ in futures:
            self._runtime.send(tercet.press(back))
        self._runtime.settle()
        self.score.check("send", self._facts()["count"] == before)


def darkness(frame) -> float:
    return 1 - frame[::8, ::8].mean() / 255


def soak(folder: Path, ticks: int) -> list[str]:
    world = open_world("desk", faults=[Fault("dropped_click", fires="always", chance=0.1)])
    ports, gauges, rounds = world.ports, Gauges(), 0
    own = {"screen": ports.screen, "hands": ports.hands, "windows": ports.windows, "clock": ports.clock}
    functions = {"stored": lambda: world.facts()["count"], "darkness": darkness}
    with tercet.attach(sensors=world.sensors, functions=functions, record=folder, **own) as runtime:
        clerk = Clerk(world, runtime, folder / "ledger.txt")
        while runtime.pace.ticks < ticks:
            clerk.do_round(rounds := rounds + 1)
            gauges.count_round()
            if runtime.pace.ticks > len(gauges) * ticks / SAMPLES:
                gauges.sample()
    size = runtime.recording.stat().st_size / 1e6
    print(f"virtual: {runtime.pace.ticks:,} ticks and {rounds:,} rounds, recorded in {size:.0f} MB")
    return clerk.score.faults() + gauges.growth()
