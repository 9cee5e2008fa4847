"""What a runtime is set up with."""

from dataclasses import dataclass, field

from tercet.core.guards import Guards
from tercet.core.times import Times
from tercet.runtime.recovery import Recovery
from tercet.verification.judge import MAX_GAP


@dataclass(frozen=True, slots=True)
class Settings:
    times: Times = field(default_factory=Times)
    guards: Guards = field(default_factory=Guards)
    recovery: Recovery = field(default_factory=Recovery)
    max_gap: float = MAX_GAP
    dry_run: bool = False
    seed: int = 0
