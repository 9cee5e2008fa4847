"""One line of the results."""

from dataclasses import dataclass

Timing = tuple[float, float]  # the median and the 99th percentile

HEAD = "| work | Tercet | beside | takes | ratio | target |\n|---|--:|---|--:|--:|---|"


@dataclass(frozen=True)
class Row:
    """It compares a cost with a yardstick, and `target` is the most that the ratio may be."""

    work: str
    ours: Timing | float
    beside: str
    theirs: Timing | float
    target: float | None = None
    unit: str = "ms"

    @property
    def ratio(self) -> float:
        return _median(self.ours) / _median(self.theirs)

    def __str__(self) -> str:
        ours, theirs = (_shown(each, self.unit) for each in (self.ours, self.theirs))
        return f"| {' | '.join([self.work, ours, self.beside, theirs, *self._ratio_and_target()])} |"

    def _ratio_and_target(self) -> tuple[str, str]:
        target = "" if self.target is None else _goal("at most", self.target, self.ratio <= self.target)
        return f"{_short(self.ratio)} times", target


class Faster(Row):
    """It compares Tercet with another way to do the work, and `target` is the least for the ratio."""

    @property
    def ratio(self) -> float:
        return 1 / super().ratio

    def _ratio_and_target(self) -> tuple[str, str]:
        target = "" if self.target is None else _goal("at least", self.target, self.ratio >= self.target)
        return f"{_short(self.ratio)} times faster", target


class Rate(Row):
    """It compares a rate with the one that is needed."""

    def _ratio_and_target(self) -> tuple[str, str]:
        target = "" if self.target is None else _goal("at least", self.target, self.ratio >= self.target)
        return f"{_short(self.ratio)} times", target


def _goal(bound: str, target: float, met: bool) -> str:
    return f"{bound} {target:g}" + ("" if met else ", **missed**")


def _median(timing: Timing | float) -> float:
    return timing[0] if isinstance(timing, tuple) else timing


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _shown(timing: Timing | float, unit: str) -> str:
    return f"{_short(_median(timing))} {unit}" + (
        f" ({_short(timing[1])})" if isinstance(timing, tuple) else ""
    )
