"""Tells a late success from a postcondition that came true by itself."""

from typing import Any

from tercet.verification.judge import Finding, Observation


class LateSuccess:
    """Follows a postcondition on every frame, to say whether its success belongs to the action.

    It does if the program never stopped working on it, if it came soon enough, or if nothing else
    happened in between. On a screen that moves by itself, anything comes true in the end.
    """

    def __init__(self) -> None:
        self._refuted_at: float | None = None  # when it was first false on a settled screen
        self._calm_from = float("-inf")
        self._eventful = False  # the screen has changed since then, and has settled with it still false
        self._values: dict[str, Any] | None = None
        self._false_at = self._changed_at = float("-inf")

    def ignore_until(self, time: float) -> None:
        """What has changed until then was a probe's doing."""
        self._calm_from, self._eventful = time, False

    def observe(self, seen: Observation, values: dict[str, Any], finding: Finding | None) -> None:
        if seen.holds is False and not seen.suspended:
            self._false_at = seen.time
        if values != self._values and seen.holds is not None:
            self._values, self._changed_at = values, seen.time
        if finding is not None and finding.outcome == "refuted":
            self._refuted_at = seen.time if self._refuted_at is None else self._refuted_at
            self._eventful |= max(seen.moved, self._changed_at) > max(self._refuted_at, self._calm_from)

    def is_tied(self, soon: float, lively: bool) -> bool:
        """`soon` is the time until which any success counts. A `lively` screen changes by itself."""
        return self._refuted_at is None or self._false_at <= soon or not (lively or self._eventful)
