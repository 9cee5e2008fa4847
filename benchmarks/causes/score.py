"""The tables. A failure that is confirmed or stays undetermined counts as a wrong cause."""

from collections import Counter
from collections.abc import Iterator, Sequence

from benchmarks.causes.run import Result
from tercet.core.verdict import CAUSES


def summary(results: Sequence[Result]) -> Iterator[str]:
    failures, working = ([each for each in results if bool(each.truth) is fails] for fails in (True, False))
    yield f"| true cause | {' | '.join(CAUSES)} | not refuted | right |"
    yield f"|---{'|--:' * (len(CAUSES) + 2)}|"
    for truth in CAUSES:
        given = Counter(each.cause for each in failures if each.truth == truth)
        counts = " | ".join(str(given[cause]) for cause in (*CAUSES, None))
        yield f"| {truth} | {counts} | {given[truth] / max(1, given.total()):.0%} |"
    refuted = [each for each in failures if each.cause]
    claimed = [each for each in refuted if each.basis != "default"]
    for words, some, whole in (
        ("causes right", [each for each in failures if each.is_right], failures),
        ("right where the basis is not `default`", [each for each in claimed if each.is_right], claimed),
        ("`default`", [each for each in refuted if each.basis == "default"], refuted),
        ("wrongly confirmed", [each for each in failures if each.outcome == "confirmed"], failures),
        ("wrongly refuted", [each for each in working if each.outcome == "refuted"], working),
        ("undetermined", [each for each in results if each.outcome == "undetermined"], results),
    ):
        yield f"{words}: {len(some)} of {len(whole)} ({len(some) / max(1, len(whole)):.1%})"
