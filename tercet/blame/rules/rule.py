"""What a blame rule is, and how its place among the others is written."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from tercet.blame.evidence import Evidence, Probe
from tercet.core.verdict import Basis, Cause

Explain = Callable[[Evidence], str | None]  # the reason in words, or None where the rule does not apply


class Tier(IntEnum):
    """The first rule that applies decides, so proof comes before likelihood.

    A rule's rank is its tier plus a number below 1,000. The numbers go in tens, to leave room between rules.
    """

    UNDELIVERED = 1000  # Nothing was sent, or it did not arrive.
    UNSEEN = 2000  # It may have worked without being seen.
    ANSWERED = 3000  # The program is stuck, or it has answered.
    NO_EFFECT = 4000  # Nothing came of it.
    OTHER_EFFECT = 5000  # Something else came of it.
    LIKELY = 6000  # Only the usual explanations are left.


@dataclass(frozen=True, slots=True)
class Rule:
    id: str  # A verdict's `evidence`. Recordings and users' code hold it, so it never changes.
    cause: Cause
    basis: Basis
    rank: int
    probes: tuple[Probe, ...]  # These are answered before the rule is asked.
    explain: Explain


def rule(id_: str, cause: Cause, basis: Basis, rank: int, *probes: Probe) -> Callable[[Explain], Rule]:
    """Makes a function a rule. It takes effect by standing in the file of its cause."""
    return lambda explain: Rule(id_, cause, basis, rank, probes, explain)
