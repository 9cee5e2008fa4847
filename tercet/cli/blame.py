"""`tercet blame`: the histogram of one recording or thousands, and its health."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tercet.blame.hints import hint
from tercet.blame.histogram import BAR, Histogram, listed
from tercet.cli.output import Output, outcome_label
from tercet.cli.status import Status
from tercet.core.errors import TercetError
from tercet.core.verdict import Refuted
from tercet.core.writing import replacing
from tercet.playback.opening import open_recording
from tercet.recording.database import SUFFIX
from tercet.review import Case, Review, difference, interval
from tercet.review.comparing import paired
from tercet.review.tables import shares, write_csv

ALL_GROUPINGS = ("step", "sensor", "scene", "route")
WORST_GROUPS = 8  # shown to people for a breakdown that they did not ask for
NAME_WIDTH = 44  # characters
MOST_READ = 500  # failures of one set whose messages are read; each takes up to a second
SAMPLES = ("A sample to check by eye", "A sample of the others")


def main(arguments: Namespace) -> int:
    output, table = Output(arguments.json), arguments.csv
    if table is not None and (table.suffix == SUFFIX or (table == Path("-") and arguments.json)):
        raise TercetError("--csv needs a file name of its own here, as in --csv blame.csv")
    review, *other = (
        Review.of(places, lambda paths: output.progress(paths, len(paths), "reading"), open_recording)
        for places in (arguments.recordings, arguments.compare)
        if places
    )
    groupings = arguments.by or ALL_GROUPINGS
    if "message" in groupings:
        review, *other = (_with_messages(output, each, arguments.seed) for each in (review, *other))
    if table == Path("-"):
        write_csv(sys.stdout, [review, *other], groupings)
        return Status.CONFIRMED
    if table is not None:
        # The byte order mark is for spreadsheets.
        with replacing(table) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
            write_csv(file, [review, *other], groupings)
    record = _histogram(output, review)
    whole = bool(arguments.by)
    record["by"] = {by: _breakdown(output, review, by, whole=whole, told=not other) for by in groupings}
    if other:
        record["compare"] = _comparison(output, review, other[0])
        record["compare"]["by"] = {by: _pairs(output, review, other[0], by, whole=whole) for by in groupings}
    if not whole and review.failures(1):
        output.say(("\n`--by message` groups the failures by the message that appeared.", "dim"))
    for each, fields, title in zip(
        (review, *other), (record, record.get("compare", {})), SAMPLES, strict=False
    ):
        if arguments.sample:
            output.say((f"\n{title}", "bold"))
            fields["sample"] = [
                _sampled(output, case) for case in each.sample(arguments.sample, arguments.seed)
            ]
    if arguments.labels:
        record |= _agreement(output, [review, *other], arguments.labels)
    for warning in review.warnings:
        output.say(("\nWarning: ", "bold yellow"), f"{warning}.")
    output.record(record)
    return Status.CONFIRMED


def _with_messages(output: Output, review: Review, seed: int) -> Review:
    chosen = review.failures(MOST_READ, seed)
    return review.with_messages(output.progress(chosen, len(chosen), "reading messages"))


def _short(name: str) -> str:
    return f"{name if len(name) <= NAME_WIDTH else f'{name[: NAME_WIDTH - 3]}...':<{NAME_WIDTH}}"


def _share(count: int, total: int) -> str:
    low, high = interval(count, total)
    return (
        f"{count:>6} {count / total:>5.0%} {f'({low:.0%} to {high:.0%})':<14}"
        if total
        else f"{count:>6}{'':21}"
    )


def _counts(histogram: Histogram) -> dict[str, Any]:
    intervals = {
        share.name: [share.low, share.high]
        for share in shares(histogram)
        if share.kind in ("outcome", "cause")
    }
    return {**asdict(histogram), "intervals": intervals}


def _histogram(output: Output, review: Review) -> dict[str, Any]:
    histogram = review.histogram
    output.say(
        (f"{histogram.total} verdicts in {len(review.runs)} run{'s' * (len(review.runs) > 1)}", "bold"),
        ", with 95% intervals",
    )
    for outcome, count in histogram.outcomes.items():
        output.say(
            outcome_label(outcome),
            _share(count, histogram.total),
            listed(histogram.reasons) * (outcome == "undetermined"),
        )
    for note in histogram.notes():
        output.say((f"  {note}", "dim"))
    refuted, most = histogram.outcomes["refuted"], max(histogram.causes.values())
    evidence = Counter(
        (case.verdict.cause, case.verdict.evidence)
        for case in review.cases
        if isinstance(case.verdict, Refuted) and case.outcome == "refuted"
    )
    commonest = {cause: name for (cause, name), _ in reversed(evidence.most_common())}
    if refuted:
        output.say(("\nCauses of the refuted", "bold"))
    for cause, count in histogram.causes.items() if refuted else ():
        bar = f"{'#' * -(-BAR * count // most):<{BAR}}"
        output.say(
            f"  {cause:<12}", _share(count, refuted), (bar, "red"), f" {listed(histogram.bases[cause])}"
        )
    hints = {
        cause: hint(cause, name)
        for cause, name in sorted(commonest.items(), key=lambda item: -histogram.causes[item[0]])
    }
    if hints:
        output.say(("\nWhat to fix", "bold"), *(f"\n  {cause}: {text}" for cause, text in hints.items()))
    return {**_counts(histogram), "warnings": review.warnings, "runs": len(review.runs), "hints": hints}


def _breakdown(output: Output, review: Review, by: str, *, whole: bool, told: bool) -> dict[str, Any]:
    groups = sorted(review.by(by).items(), key=lambda item: item[1].outcomes["confirmed"] - item[1].total)
    shown = (
        groups
        if whole
        else [each for each in groups[:WORST_GROUPS] if each[1].outcomes["confirmed"] < each[1].total]
    )
    if shown and told:
        heading = f"\n{f'By {by}':<{NAME_WIDTH + 2}} verdicts  refuted{'':19}undetermined  causes"
        output.say((heading, "bold"))
    for name, histogram in shown if told else ():
        refuted = _share(histogram.outcomes["refuted"], histogram.total)
        causes = listed({cause: count for cause, count in histogram.causes.items() if count})
        undetermined = histogram.outcomes["undetermined"]
        output.say(f"  {_short(name)} {histogram.total:>8} {refuted}{undetermined:>12}  {causes}")
    return {name: _counts(histogram) for name, histogram in groups}


def _comparison(output: Output, first: Review, second: Review) -> dict[str, Any]:
    """Causes are compared as shares of all verdicts, so curing one does not seem to worsen the others."""
    output.say((f"\n{'Of all verdicts':<17}{'these':<27}{'the others':<27}change", "bold"))
    a, b = ({**each.histogram.outcomes, **each.histogram.causes} for each in (first, second))
    changes = {}
    for name in a:
        counts: Sequence[tuple[int, int]] = (
            (a[name], first.histogram.total),
            (b[name], second.histogram.total),
        )
        change, low, high = difference(*counts)
        changes[name] = _change(change, low, high)
        verdict = (" clear", "bold") if low * high > 0 else ""
        output.say(
            f"  {name:<12}",
            *(_share(*each) for each in counts),
            f"   {change:+.0%} ({low:+.0%} to {high:+.0%})",
            verdict,
        )
    return {
        **_counts(second.histogram),
        "warnings": second.warnings,
        "runs": len(second.runs),
        "changes": changes,
    }


def _pairs(output: Output, first: Review, second: Review, by: str, *, whole: bool) -> dict[str, Any]:
    pairs = paired(first, second, by)
    shown = pairs if whole else [each for each in pairs[:WORST_GROUPS] if each.change and each.change[0]]
    if shown:
        heading = f"\n{f'Refuted, by {by}':<{NAME_WIDTH + 2}} {'these':>14} {'the others':>14}   change"
        output.say((heading, "bold"))
    for name, *sides, change in shown:
        counts = (f"{each.outcomes['refuted']} of {each.total}" if each.total else "-" for each in sides)
        words = "   {:+.0%} ({:+.0%} to {:+.0%})".format(*change) if change else ""
        clear = (" clear", "bold") if change and change[1] * change[2] > 0 else ""
        output.say(f"  {_short(name)}", *(f" {each:>14}" for each in counts), words, clear)
    return {
        each.name: _counts(each.second) | (_change(*each.change) if each.change else {}) for each in pairs
    }


def _change(change: float, low: float, high: float) -> dict[str, Any]:
    return {"change": round(change, 4), "interval": [round(low, 4), round(high, 4)], "clear": low * high > 0}


def _sampled(output: Output, case: Case) -> dict[str, Any]:
    output.say((f"  {case.run} #{case.verdict.number}", "dim"), f"\n    {case.verdict}")
    fields = {key: getattr(case.verdict, key) for key in ("number", "cause", "basis", "evidence", "because")}
    return {"recording": str(case.run), "step": case.step, **fields}


def _agreement(output: Output, reviews: Sequence[Review], labels: Path) -> dict[str, Any]:
    from tercet.report.labels import agreement

    counts, unmatched = agreement([case for review in reviews for case in review.cases], labels)
    output.say(("\nLabels that agree with the cause", "bold"))
    for cause, (agreed, labelled) in counts.items():
        output.say(f"  {cause:<12}", _share(agreed, labelled), f"of {labelled}")
    if unmatched:
        output.say((f"  {unmatched} of the labels matched no failure of these runs", "yellow"))
    by_cause = {
        cause: {"agreed": agreed, "labelled": labelled} for cause, (agreed, labelled) in counts.items()
    }
    return {"agreement": by_cause, "unmatched_labels": unmatched}
