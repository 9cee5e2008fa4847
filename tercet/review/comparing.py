"""Two sets of runs, group by group."""

from typing import NamedTuple

from tercet.blame.histogram import Histogram
from tercet.blame.tally import Tally
from tercet.review.cases import Review
from tercet.review.intervals import difference


class Pair(NamedTuple):
    name: str
    first: Histogram
    second: Histogram
    change: tuple[float, float, float] | None  # in the share that is refuted, with its interval


def paired(first: Review, second: Review, grouping: str) -> list[Pair]:
    """The greatest change first. A group that only one set has, has no change, and comes last.

    A message is compared as a share of all verdicts, since each of its own is a failure.
    """
    these, those, empty = first.by(grouping), second.by(grouping), Tally().histogram()
    pairs = []
    for name in these | those:
        a, b = these.get(name, empty), those.get(name, empty)
        shares = [(each.outcomes["refuted"], each.total) for each in (a, b)]
        if grouping == "message":
            shares = [(a.total, len(first.cases)), (b.total, len(second.cases))]
        pairs.append(Pair(name, a, b, difference(*shares) if all(total for _, total in shares) else None))

    def order(pair: Pair) -> tuple[float, int]:
        refuted = pair.first.outcomes["refuted"] + pair.second.outcomes["refuted"]
        return abs(pair.change[0]) if pair.change else -1, refuted

    return sorted(pairs, key=order, reverse=True)
