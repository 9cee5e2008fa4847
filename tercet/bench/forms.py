"""A battery as it is written: hypotheses, and arms with their cases."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from tercet.bench.experiments import MODULES, experiment
from tercet.bench.measures import MEASURES, PER_RUN
from tercet.core.errors import did_you_mean
from tercet.core.verdict import Cause
from tercet.runtime.plan.forms import Form

FORMAT_VERSION = 1
MAX_SEEDS = 100_000

Seeds = Annotated[int, Field(ge=1, le=MAX_SEEDS)]


class Span(Form):
    """Whole numbers, with both ends."""

    least: int = Field(alias="from")
    to: int

    @model_validator(mode="after")
    def _rises(self) -> "Span":
        if self.to < self.least:
            raise ValueError("`to` must not be under `from`")
        return self


Vary = Mapping[str, Span | Annotated[Sequence[Any], Field(min_length=1)]]


class Game(Form):
    gymnasium: str
    keys: Mapping[str, Any]
    idle: Any = 0
    options: Mapping[str, Any] = {}


class Switches(Form):
    retry: bool = True
    alternatives: bool = True
    safe_state: bool = True
    hand_off: bool = True
    no_progress: bool = True
    distrust: bool = True


class Agent(Form):
    """A plan under the ladder or, with `undetermined`, a plain loop of `act` calls."""

    sensors: str | None = None
    steps: Sequence[Any]
    reflexes: Sequence[Any] = ()
    recovery: Switches = Switches()
    undetermined: Literal["kept", "confirmed", "refuted"] | None = None


class Oracle(Form):
    """Conditions on the world's facts: for the whole run, and for each step by its name."""

    goal: str | None = None
    steps: Mapping[str, str] = {}


class Mistake(Form):
    """What the agent's own plan gets wrong. Like a fault, it is known to the oracle alone."""

    step: str
    cause: Cause


class Case(Form):
    """One variant of an arm. What it leaves out is the arm's."""

    name: str = ""
    faults: Sequence[Mapping[str, Any]] = ()
    mistake: Mistake | None = None
    sensors: str | None = None
    steps: Sequence[Any] | None = None
    vary: Vary = Field(default_factory=dict)
    seeds: Seeds | None = None
    held_out: bool = False


class Arm(Form):
    name: str
    world: Game | str | None = None
    launch: Sequence[str] = ()
    window: str | None = None
    rate: Annotated[float, Field(ge=1, le=120)] = 30
    agent: Agent = Agent(steps=())
    experiment: str | None = None  # built in; it stands for the world, the agent and the oracle
    options: Mapping[str, Any] = {}
    oracle: Oracle = Oracle()
    faults: Sequence[Mapping[str, Any]] = ()
    vary: Vary = Field(default_factory=dict)
    seeds: Seeds | None = None
    held_out: bool = False
    cases: Annotated[Sequence[Case], Field(min_length=1)] = (Case(),)

    @model_validator(mode="after")
    def _has_a_place(self) -> "Arm":
        if self.experiment is not None:
            if self.experiment not in MODULES:
                raise ValueError(f"unknown experiment {self.experiment!r}; there are: {', '.join(MODULES)}")
            if extra := self.model_fields_set - {"name", "experiment", "options", "seeds", "held_out"}:
                raise ValueError(f"an arm with an experiment has options, and no {min(extra)}")
            return self
        if "agent" not in self.model_fields_set or self.options:
            raise ValueError("an arm has an agent, or else an experiment and its options")
        if (self.world is None) != bool(self.launch) or bool(self.launch) != (self.window is not None):
            raise ValueError("an arm has a world, or else both launch and window")
        if self.launch and (self.oracle.goal or self.oracle.steps):
            raise ValueError("a launched program has no facts, so its arm can have no oracle")
        _all_differ("case", [case.name for case in self.cases])
        return self


class Criterion(Form):
    """A measure over the arms `of`, against a number or against the same measure over other arms."""

    measure: str
    of: Sequence[str] = ()  # none is all
    at_least: float | list[str] | None = None
    at_most: float | list[str] | None = None
    below: Sequence[str] | None = None
    above: Sequence[str] | None = None
    interval: bool = False

    @property
    def against(self) -> Sequence[str]:
        arms = (self.below, self.above, self.at_least, self.at_most)
        return next((each for each in arms if isinstance(each, Sequence)), ())

    @model_validator(mode="after")
    def _can_be_tested(self) -> "Criterion":
        if self.measure not in MEASURES and self.measure not in (figures := _figures(MODULES)):
            hint = did_you_mean(self.measure, [*MEASURES, *figures])
            hint = hint or f"; the measures are: {', '.join(MEASURES)}"
            raise ValueError(f"unknown measure {self.measure!r}{hint}")
        tests = [self.at_least, self.at_most, self.below, self.above]
        if sum(test not in (None, [], ()) for test in tests) != 1:
            raise ValueError("a hypothesis has one of at_least, at_most, below and above")
        per_run = self.measure in PER_RUN or self.measure not in MEASURES
        if self.interval and not ((self.below or self.above) and per_run):
            raise ValueError(f"an interval needs below or above, and one of: {', '.join(PER_RUN)}")
        return self


class Hypothesis(Criterion):
    name: str
    statement: str
    falsifier: str
    also: Sequence[Criterion] = ()  # it holds only if these do too


def _figures(experiments: Iterable[str]) -> list[str]:
    return [figure for name in experiments for figure in experiment(name).figures]


class BatteryForm(Form):
    version: int = FORMAT_VERSION
    name: str
    seeds: Seeds = 10
    hypotheses: Annotated[Sequence[Hypothesis], Field(min_length=1)]
    arms: Annotated[Sequence[Arm], Field(min_length=1)]

    @model_validator(mode="after")
    def _names_fit(self) -> "BatteryForm":
        arms = [arm.name for arm in self.arms]
        _all_differ("arm", arms)
        _all_differ("hypothesis", [hypothesis.name for hypothesis in self.hypotheses])
        for hypothesis in self.hypotheses:
            for criterion in (hypothesis, *hypothesis.also):
                self._check(hypothesis.name, criterion)
        return self

    def _check(self, hypothesis: str, criterion: Criterion) -> None:
        arms, measure = {arm.name: arm.experiment for arm in self.arms}, criterion.measure
        for name in (*(criterion.of or arms), *criterion.against):
            if name not in arms:
                raise ValueError(f"{hypothesis} names no arm: {name!r}{did_you_mean(name, arms)}")
            if measure not in MEASURES and measure not in _figures(filter(None, [arms[name]])):
                raise ValueError(f"{hypothesis}: the arm {name!r} has no measure {measure!r}")


def _all_differ(kind: str, names: list[str]) -> None:
    if len(set(names)) < len(names):
        raise ValueError(f"each {kind} needs a name of its own")
