"""The numbers at the top of the page. They count every verdict, however few of them the page lists."""

from collections.abc import Sequence
from typing import Any

from tercet.blame.histogram import Histogram
from tercet.core.verdict import CAUSES, OUTCOMES
from tercet.report.rows import clipped
from tercet.review import GROUPINGS, Review, difference, interval
from tercet.review.comparing import paired

MAX_GROUPS = 100  # steps, sensors, scenes, routes or messages in the table of where it fails
MAX_WARNINGS = 20


def overview_of(review: Review, name: str) -> dict[str, Any]:
    histogram, warnings = review.histogram, review.warnings
    more = [f"and {len(warnings) - MAX_WARNINGS:,} more"] if len(warnings) > MAX_WARNINGS else []
    return {
        "name": name,
        "runs": len(review.runs),
        "total": len(review.cases),
        "outcomes": dict(histogram.outcomes),
        "intervals": {key: interval(count, len(review.cases)) for key, count in histogram.outcomes.items()},
        "causes": dict(histogram.causes),
        "bases": {cause: dict(bases) for cause, bases in histogram.bases.items()},
        "reasons": dict(histogram.reasons),
        "onlyReacted": histogram.only_reacted,
        "lateSuccesses": histogram.late_successes,
        "lateReverts": histogram.late_reverts,
        "warnings": [*map(clipped, warnings[:MAX_WARNINGS]), *more],
    }


def runs_of(review: Review, side: int) -> list[dict[str, Any]]:
    counted, identities = review.by("run"), {case.run: case.identity for case in review.cases}
    return [
        {
            "path": str(run),
            "id": identities.get(run),
            "side": side,
            "counts": [counted[str(run)].outcomes[key] if str(run) in counted else 0 for key in OUTCOMES],
        }
        for run in review.runs
    ]


def differences(first: Review, second: Review) -> dict[str, tuple[float, float, float]]:
    """How each outcome's and each cause's share of all verdicts moved, with its interval."""

    def share(review: Review, key: str) -> tuple[int, int]:
        counts = review.histogram.causes if key in CAUSES else review.histogram.outcomes
        return counts[key], len(review.cases)

    return {key: difference(share(first, key), share(second, key)) for key in (*OUTCOMES, *CAUSES)}


def where_of(reviews: Sequence[Review]) -> dict[str, Any]:
    """For each grouping, the groups that fail most. Of two sets, those in which they differ most."""
    return {by: (_worst if len(reviews) == 1 else _changed)(reviews, by) for by in GROUPINGS if by != "run"}


def _worst(reviews: Sequence[Review], grouping: str) -> dict[str, Any]:
    groups = reviews[0].by(grouping)

    def failures(name: str) -> tuple[int, int]:
        return groups[name].outcomes["refuted"], groups[name].outcomes["undetermined"]

    worst = sorted(groups, key=failures, reverse=True)[:MAX_GROUPS]
    return {"rows": [_group(name, [groups[name]]) for name in worst], "of": len(groups)}


def _changed(reviews: Sequence[Review], grouping: str) -> dict[str, Any]:
    pairs = paired(reviews[0], reviews[1], grouping)
    rows = [_group(name, sides) | {"change": change} for name, *sides, change in pairs[:MAX_GROUPS]]
    return {"rows": rows, "of": len(pairs)}


def _group(name: str, sides: Sequence[Histogram]) -> dict[str, Any]:
    return {
        "name": clipped(name),
        "counts": [[each.outcomes[key] for key in OUTCOMES] for each in sides],
        "causes": [
            max(CAUSES, key=each.causes.__getitem__) if each.outcomes["refuted"] else None for each in sides
        ],
    }
