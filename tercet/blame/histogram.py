"""How verdicts add up, and the signs that the sum says more about the set-up than about the agent."""

from collections.abc import Mapping
from dataclasses import dataclass

BAR = 24  # characters for the most common cause
FEWEST = 5  # verdicts of a kind; fewer are an anecdote
RARELY_UNDETERMINED = 0.02  # a share of all verdicts
OFTEN_AMENDED = 0.1  # a share of all verdicts
OFTEN_UNDETERMINED = 0.2  # a share of all verdicts
DOMINANT = 0.7  # a share of the refuted; with twice FEWEST of them, chance seldom gives it


@dataclass(frozen=True, slots=True)
class Histogram:
    """Counts of final outcomes and final causes."""

    outcomes: Mapping[str, int]
    causes: Mapping[str, int]
    bases: Mapping[str, Mapping[str, int]]  # for each cause, how many rest on each basis
    reasons: Mapping[str, int]  # of the undetermined
    unsure: Mapping[str, int]  # the sensors behind the undetermined
    only_reacted: int  # verdicts that rest on `reacted` alone; they are among the outcomes
    late_successes: int
    late_reverts: int

    @property
    def total(self) -> int:
        return sum(self.outcomes.values())

    @property
    def warnings(self) -> tuple[str, ...]:
        """Sentences on why these numbers may mislead."""
        checks = (judge_is_rounding, often_undetermined, one_cause_dominates)
        return tuple(warning for check in checks if (warning := check(self)))

    def __str__(self) -> str:
        lines = [", ".join(f"{count} {outcome}" for outcome, count in self.outcomes.items())]
        lines[0] += f" ({listed(self.reasons)})" if self.reasons else ""
        most = max(self.causes.values())
        for cause, count in self.causes.items() if most else ():
            bar = "#" * -(-BAR * count // most)
            lines.append(f"  {cause:<10} {count:>4}  {bar:<{BAR}}  {listed(self.bases[cause])}".rstrip())
        return "\n".join([*lines, *self.notes(), *(f"Warning: {warning}" for warning in self.warnings)])

    def notes(self) -> list[str]:
        notes = {
            "judged by `reacted` alone": self.only_reacted,
            "amended by a late success": self.late_successes,
            "reverted later": self.late_reverts,
        }
        return [f"{count} {note}" for note, count in notes.items() if count]


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def judge_is_rounding(histogram: Histogram) -> str | None:
    amended = histogram.late_successes + histogram.late_reverts
    undetermined, total = histogram.outcomes["undetermined"], histogram.total
    if amended < FEWEST or amended < OFTEN_AMENDED * total or undetermined > RARELY_UNDETERMINED * total:
        return None
    cure = "`respond`" if histogram.late_successes >= histogram.late_reverts else "`hold`"
    return (
        f"only {undetermined} of {total} verdicts are undetermined, yet {amended} were amended afterwards "
        f"({histogram.late_successes} late successes, {histogram.late_reverts} late reverts): "
        f"the judge is rounding; lengthen {cure}"
    )


def often_undetermined(histogram: Histogram) -> str | None:
    undetermined, total = histogram.outcomes["undetermined"], histogram.total
    if undetermined < FEWEST or undetermined <= OFTEN_UNDETERMINED * total:
        return None
    reason = max(histogram.reasons, key=histogram.reasons.__getitem__)
    worst = sorted(histogram.unsure.items(), key=lambda item: -item[1])[:5]
    sensors = (
        "; look at the sensors " + ", ".join(f"{name} ({count})" for name, count in worst) if worst else ""
    )
    return f"{undetermined / total:.0%} of {total} verdicts are undetermined, most often as {reason}{sensors}"


def one_cause_dominates(histogram: Histogram) -> str | None:
    refuted, cause = histogram.outcomes["refuted"], max(histogram.causes, key=histogram.causes.__getitem__)
    count, by_default = histogram.causes[cause], histogram.bases[cause].get("default", 0)
    if refuted < 2 * FEWEST or count < DOMINANT * refuted:
        return None
    return (
        f"the cause {cause} dominates, with {count} of {refuted} refuted verdicts; "
        f"{by_default / count:.0%} of those are by default, with no evidence. Check a sample by eye"
    )
