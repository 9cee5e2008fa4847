"""One line of the results."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

HEAD = "| work | median | range | target |\n|---|--:|--:|---|"


@dataclass(frozen=True, slots=True)
class Row:
    work: str
    seconds: Sequence[float]
    limit: float | None = None  # seconds, for the median
    target: str = ""  # what the limit stands for

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def __str__(self) -> str:
        target = ""
        if self.limit is not None:
            target = f"{self.limit:.2f} s{self.target and ': '}{self.target}"
            target += ", **missed**" * (self.median > self.limit)
        spread = f"{min(self.seconds):.2f} to {max(self.seconds):.2f}"
        return f"| {self.work} | {self.median:.2f} s | {spread} | {target} |"
