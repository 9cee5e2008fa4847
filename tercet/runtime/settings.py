"""What a runtime is set up with."""

from dataclasses import dataclass, field

from tercet.core.guards import Guards
from tercet.core.locator import Area
from tercet.core.samples import FUNCTION_TIMEOUT
from tercet.core.times import DefaultTimes, Times, Timing
from tercet.runtime.plan.planfile import Places
from tercet.runtime.plan.steps import PlanCompiler
from tercet.runtime.recovery import Recovery
from tercet.sensors.program import Program
from tercet.sensors.values import Params
from tercet.verification.judge import MAX_GAP


@dataclass(frozen=True, slots=True)
class Settings:
    times: Times = field(default_factory=Times)
    guards: Guards = field(default_factory=Guards)
    recovery: Recovery = field(default_factory=Recovery)
    max_gap: float = MAX_GAP
    dry_run: bool = False
    seed: int = 0
    foreign_hands: bool = False  # the user's own on a desktop, whose input the window system may never see
    function_timeout: float = FUNCTION_TIMEOUT
    requires: str | None = None  # of every action
    ignore: tuple[Area, ...] = ()
    accessibility: bool = False  # there is a port on the accessibility tree
    defaults: DefaultTimes = field(default_factory=DefaultTimes)  # a replay has the recorded ones

    def timing(self, times: Times) -> Timing:
        """These times, filled in from the runtime's and the defaults."""
        return times.over(self.times).resolved(self.defaults)

    def compiler(self, program: Program, params: Params, places: Places | None = None) -> PlanCompiler:
        return PlanCompiler(
            program, params, self.guards, self.times, places or Places(), defaults=self.defaults
        )
