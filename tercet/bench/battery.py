"""Reads a battery, and spells it out as runs: one for each arm, case and seed."""

import hashlib
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tercet.bench.experiments import experiment
from tercet.bench.forms import FORMAT_VERSION, Arm, BatteryForm, Case, Span
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.files import read_text
from tercet.runtime.plan.planfile import Places
from tercet.runtime.plan.subgoal import Plan, validated
from tercet.runtime.plan.texts import with_params
from tercet.runtime.plan.yamlfile import read_yaml
from tercet.sensors.program import is_sensor_text
from tercet.worlds import Fault
from tercet.worlds.randomness import draw

BUILT_IN = Path(__file__).with_name("batteries")
MAX_RUNS = 1_000_000


@dataclass(frozen=True, slots=True)
class Run:
    """All that one run needs, so that it can be sent to another machine."""

    arm: Arm
    case: Case
    seed: int

    @property
    def key(self) -> tuple[str, str, int]:
        return self.arm.name, self.case.name, self.seed

    @property
    def params(self) -> dict[str, Any]:
        """Drawn by seed, case and name, so arms that share these meet the same values and can be paired."""
        drawn = {}
        for name, among in {**self.arm.vary, **self.case.vary}.items():
            values = range(among.least, among.to + 1) if isinstance(among, Span) else among
            drawn[name] = values[draw(self.seed, f"{self.case.name}/{name}") % len(values)]
        return drawn

    @property
    def sensors(self) -> str | None:
        return self.case.sensors or self.arm.agent.sensors

    def plan(self) -> Plan:
        agent = self.arm.agent
        steps = with_drawn_actions(self.case.steps or agent.steps, self.params)
        return validated(Plan, {"steps": steps, "reflexes": agent.reflexes}, Places("agent"))  # type: ignore[no-any-return]

    def faults(self) -> list[Fault]:
        written = with_params([*self.arm.faults, *self.case.faults], self.params)
        return [validated(Fault, fault, Places("faults"), (index,)) for index, fault in enumerate(written)]


def with_drawn_actions(data: Any, params: dict[str, Any]) -> Any:
    """A plan's parameters are values inside an action. A battery may also draw a whole action."""
    if isinstance(data, dict):
        return {key: with_drawn_actions(value, params) for key, value in data.items()}
    if isinstance(data, list):
        return [with_drawn_actions(value, params) for value in data]
    drawn = params.get(data[1:]) if isinstance(data, str) and data.startswith("$") else None
    return drawn if isinstance(drawn, dict) else data


@dataclass(frozen=True, slots=True)
class Battery:
    written: BatteryForm
    hash: str  # of its text; a battery that was edited is a new one

    def runs(self, seeds: int | None = None) -> Iterator[Run]:
        """Seed by seed, so that a battery which is cut short has tried everything. `seeds` is a cap."""
        counts = self._counts()
        for seed in range(min(max(count for _, _, count in counts), seeds or MAX_RUNS)):
            yield from (Run(arm, case, seed) for arm, case, count in counts if seed < count)

    def _counts(self) -> list[tuple[Arm, Case, int]]:
        written = self.written
        return [
            (arm, case, case.seeds or arm.seeds or written.seeds)
            for arm in written.arms
            for case in arm.cases
        ]


def load_battery(name_or_file: str | os.PathLike[str]) -> Battery:
    """A built-in battery by its name, or a YAML or JSON file."""
    path, built_in = Path(name_or_file), {each.stem: each for each in sorted(BUILT_IN.glob("*.yaml"))}
    if not path.is_file() and not path.suffix and len(path.parts) == 1:
        if path.name not in built_in:
            hint = did_you_mean(path.name, built_in) or f"; built in are: {', '.join(built_in)}"
            raise TercetError(f"there is no battery or file {path.name!r}{hint}")
        path = built_in[path.name]
    text = read_text(path)
    data, marks = read_yaml(text, str(path), warnings.warn)
    places = Places(str(path), marks)
    if isinstance(data, dict) and str(data.get("version", FORMAT_VERSION)) != str(FORMAT_VERSION):
        raise TercetError(f"{path}: this Tercet reads batteries of version {FORMAT_VERSION}; upgrade it")
    battery = Battery(validated(BatteryForm, data, places), hashlib.sha256(text.encode()).hexdigest())
    if sum(count for _, _, count in battery._counts()) > MAX_RUNS:
        raise TercetError(f"{path}: over the limit of {MAX_RUNS:,} runs")
    for at, arm in enumerate(battery.written.arms):
        if arm.experiment is not None:
            validated(experiment(arm.experiment).options, arm.options, places, ("arms", at, "options"))
            continue
        for index, case in enumerate(arm.cases):
            with places.at("arms", at, "cases", index):
                _check(Run(arm, case, 0))
    return battery


def _check(run: Run) -> None:
    run.faults()
    run.plan()
    if run.sensors is not None and not is_sensor_text(run.sensors):
        raise TercetError("a battery holds its sensors as text, so that its hash covers them")
