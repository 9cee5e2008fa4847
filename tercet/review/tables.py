"""A review as rows of counts, for JSON, CSV and the terminal."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from typing import TextIO

from tercet.blame.histogram import Histogram
from tercet.review.cases import Review
from tercet.review.intervals import interval

# What a spreadsheet would run as a formula. A plain negative number is none.
_FORMULA = re.compile(r"(?!-[\d.,]+\Z)\s*[=+\-@＝＋－＠]|[\t\r\n]")


@dataclass(frozen=True, slots=True)
class Share:
    kind: str  # outcome, cause, basis or reason
    name: str
    count: int
    of: int  # all verdicts for an outcome, the refuted for a cause, and so on
    low: float
    high: float


def shares(histogram: Histogram) -> Iterator[Share]:
    bases = {
        f"{cause}/{basis}": (n, histogram.causes[cause])
        for cause, each in histogram.bases.items()
        for basis, n in each.items()
    }
    kinds = {
        "outcome": {name: (n, histogram.total) for name, n in histogram.outcomes.items()},
        "cause": {name: (n, histogram.outcomes["refuted"]) for name, n in histogram.causes.items()},
        "basis": bases,
        "reason": {name: (n, histogram.outcomes["undetermined"]) for name, n in histogram.reasons.items()},
    }
    for kind, counts in kinds.items():
        for name, (count, total) in counts.items():
            low, high = interval(count, total)
            yield Share(kind, name, count, total, round(low, 4), round(high, 4))


def write_csv(file: TextIO, reviews: Sequence[Review], groupings: Sequence[str]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["set", "by", "group", *(field.name for field in fields(Share))])
    for number, review in enumerate(reviews, 1):
        groups = [("all", "", review.histogram)]
        groups += [(by, name, histogram) for by in groupings for name, histogram in review.by(by).items()]
        for by, name, histogram in groups:
            writer.writerows([number, by, as_text_cell(name), *astuple(share)] for share in shares(histogram))


def as_text_cell(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would otherwise run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text
