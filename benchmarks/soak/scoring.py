"""Compares what Tercet said with what the program did."""

from collections import Counter
from pathlib import Path

import tercet


class Score:
    def __init__(self) -> None:
        self._outcomes: Counter[tuple[str, str]] = Counter()
        self._wrong: Counter[str] = Counter()

    def verdict(self, kind: str, verdict: tercet.Verdict, worked: bool) -> None:
        """`worked` comes from the program's own state. Undetermined is counted, and is never wrong."""
        self._outcomes[kind, verdict.outcome] += 1
        if verdict.outcome == ("refuted" if worked else "confirmed"):
            self._wrong[f"{kind} was wrongly {verdict.outcome}"] += 1
            print(f"  wrong: {verdict}")

    def check(self, kind: str, right: bool) -> None:
        """For an answer that is not a verdict."""
        self._outcomes[kind, "right" if right else "wrong"] += 1
        if not right:
            self._wrong[f"{kind} was wrong"] += 1

    def faults(self) -> list[str]:
        """Prints the outcomes of each kind of step, and names the wrong ones."""
        for kind in dict.fromkeys(kind for kind, _ in self._outcomes):
            counts = (f"{n:,} {outcome}" for (each, outcome), n in self._outcomes.items() if each == kind)
            print(f"  {kind}: {', '.join(counts)}")
        return [f"{what} {times} times" for what, times in self._wrong.items()]


def replay_faults(recording: Path) -> list[str]:
    again = tercet.replay(recording)
    print(f"  a recording of {recording.stat().st_size / 1e6:.1f} MB replays with {len(again.gaps)} gaps")
    return [] if again.identical else [f"the replay differs: {again.first_difference}"]
