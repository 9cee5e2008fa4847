"""Counts the verdicts of a run as its events go by."""

from collections import Counter

from tercet.blame.histogram import Histogram
from tercet.core import events
from tercet.core.verdict import CAUSES, OUTCOMES, Refuted, Undetermined, Verdict


class Tally:
    """A Journal that only counts."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, ...]] = Counter()

    def write(self, event: events.Event) -> None:
        match event:
            case events.Decided(verdict):
                self._count(verdict, 1)
            case events.Revised(was, now):
                self._count(was, -1)
                self._count(now, 1)
            case events.Amended(verdict, late):
                self._counts["late", late] += 1
                if late == "success":
                    self._count(verdict, -1)
                    self._counts["outcome", "confirmed"] += 1
                    self._counts["reacted",] += verdict.only_reacted

    def histogram(self) -> Histogram:
        counts = self._counts

        def under(*prefix: str) -> dict[str, int]:
            return {key[-1]: count for key, count in sorted(counts.items()) if key[:-1] == prefix and count}

        return Histogram(
            {outcome: counts["outcome", outcome] for outcome in OUTCOMES},
            {cause: sum(under("cause", cause).values()) for cause in CAUSES},
            {cause: under("cause", cause) for cause in CAUSES},
            under("reason"),
            under("unsure"),
            counts["reacted",],
            counts["late", "success"],
            counts["late", "revert"],
        )

    def _count(self, verdict: Verdict, by: int) -> None:
        self._counts["outcome", verdict.outcome] += by
        self._counts["reacted",] += by * verdict.only_reacted
        if isinstance(verdict, Refuted):
            self._counts["cause", verdict.cause, verdict.basis] += by
        elif isinstance(verdict, Undetermined):
            self._counts["reason", verdict.reason] += by
            undefined = [
                name for name, value in verdict.after.items() if None in (value, verdict.before.get(name))
            ]
            for name in undefined or verdict.after:
                self._counts["unsure", name] += by
