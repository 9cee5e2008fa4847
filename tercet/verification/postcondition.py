"""What an action is meant to bring about, and how long it has."""

from dataclasses import dataclass, field

from tercet.core.locator import Area
from tercet.core.times import Times
from tercet.sensors.program import Expression
from tercet.sensors.values import Params
from tercet.verification.judge import DESPITE_MOTION


@dataclass(frozen=True, slots=True)
class Postcondition:
    expect: Expression
    params: Params = field(default_factory=dict)
    times: Times = field(default_factory=Times)
    fails_if: Expression | None = None
    step: str | None = None
    scene: str | None = None
    urgent: bool = False  # a reflex's
    counted: bool = True  # among the run's verdicts; merely settling is not
    despite_motion: float = DESPITE_MOTION  # seconds for which it must hold if motion goes on
    overlaps: bool = False  # later actions do not wait for its verdict
    ignore: tuple[Area, ...] = ()  # what is left out of settling and `reacted`
