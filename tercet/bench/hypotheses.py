"""Gives each hypothesis its verdict: held, failed, mixed or not_run."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import NormalDist, fmean, stdev
from typing import Any

from tercet.bench.forms import Criterion, Hypothesis
from tercet.bench.measures import Record, over_runs, per_run

WORST_FIRST = ("failed", "not_run", "mixed", "held")
TESTS = ("at_least", "at_most", "below", "above")
Z = NormalDist().inv_cdf(0.975)
FEW_DEGREES = {1: 12.706, 2: 4.303}  # Student's t at 97.5%, where the series below is too far off


def decide(hypothesis: Hypothesis, arms: Mapping[str, Sequence[Record]]) -> dict[str, Any]:
    """`arms` has every arm's runs; one that was left out has none. The worst criterion speaks for all."""
    found = [_test(criterion, arms) for criterion in (hypothesis, *hypothesis.also)]
    worst = min(found, key=lambda said: WORST_FIRST.index(said["verdict"]))
    words = {"statement": hypothesis.statement, "falsifier": hypothesis.falsifier}
    return {"hypothesis": hypothesis.name, "verdict": worst["verdict"], **words, **worst}


def _test(hypothesis: Criterion, arms: Mapping[str, Sequence[Record]]) -> dict[str, Any]:
    ours = hypothesis.of or [name for name in arms if name not in hypothesis.against]
    said: dict[str, Any] = {
        "verdict": "not_run",
        "measure": hypothesis.measure,
        "value": None,
        "against": None,
        "interval": None,
        "of": list(ours),
        "test": next(key for key in TESTS if getattr(hypothesis, key) not in (None, [], ())),
        "than": list(hypothesis.against),
    }
    if any(
        not arms[name] or any("crash" in run for run in arms[name]) for name in (*ours, *hypothesis.against)
    ):
        return said
    these, those = ([run for name in names for run in arms[name]] for names in (ours, hypothesis.against))
    measure = over_runs(hypothesis.measure)
    bound = hypothesis.at_least if hypothesis.at_most is None else hypothesis.at_most
    value, against = measure(these), measure(those) if hypothesis.against else bound
    if value is None or against is None or isinstance(against, list):
        return said
    if hypothesis.below or hypothesis.above:
        held = value < against if hypothesis.below else value > against
    else:
        held = value >= against if hypothesis.at_most is None else value <= against
    said |= {"verdict": "held" if held else "failed", "value": value, "against": against}
    if hypothesis.interval:
        differences = _paired(hypothesis.measure, these, those)
        interval = said["interval"] = mean_interval(differences)
        if not differences:
            said["verdict"] = "not_run"
        elif value != against and (interval is None or interval[0] <= 0 <= interval[1]):
            said["verdict"] = "mixed"
    return said


def _paired(measure: str, these: Sequence[Record], those: Sequence[Record]) -> list[float]:
    """The difference for each case and seed that both sides ran."""

    def by_pair(runs: Sequence[Record]) -> dict[tuple[str, int], list[float]]:
        values = defaultdict(list)
        for run in runs:
            values[run["case"], run["seed"]].append(per_run(measure)(run))
        return values

    ours, theirs = by_pair(these), by_pair(those)
    return [fmean(values) - fmean(theirs[pair]) for pair, values in ours.items() if pair in theirs]


def mean_interval(values: Sequence[float]) -> list[float] | None:
    """Student's 95% interval of the mean; None for fewer than two values."""
    degrees = len(values) - 1
    if degrees < 1:
        return None
    # The Cornish-Fisher series for t, which is within 1% from three degrees of freedom on.
    series = (
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
    )
    t = FEW_DEGREES.get(degrees, sum(term / degrees**power for power, term in enumerate(series)))
    reach = t * stdev(values) / math.sqrt(len(values))
    return [fmean(values) - reach, fmean(values) + reach]
