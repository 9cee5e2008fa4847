"""Judges recorded episodes with default settings, and counts what each rule got wrong."""

import json
import statistics
from collections import Counter
from dataclasses import dataclass
from itertools import tee
from pathlib import Path
from typing import Any

from benchmarks.accuracy.damage import DAMAGE
from benchmarks.accuracy.rules import RULES, Answer, looks
from benchmarks.accuracy.trial import VERSION
from tercet.core.errors import TercetError
from tercet.core.times import Times
from tercet.core.workers import InlineWorkers
from tercet.recording.footage import open_footage
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program, sensor_source
from tercet.verification.episode import judge_episode

OURS = "Tercet"


@dataclass(frozen=True, slots=True)
class Scored:
    name: str
    case: dict[str, Any]
    answers: dict[str, Answer]

    def fault(self, rule: str) -> str | None:
        """What is amiss with a rule's answer, as the name of the column that counts it."""
        case, answer = self.case, self.answers[rule]
        if answer.outcome == case["truth"]:
            return None
        if answer.outcome == "undetermined":
            return "undetermined"
        if case["apart"]:
            return "apart, amended" if answer.amendment == case["truth"] else "apart, not amended"
        if (answer.outcome == "confirmed") != case["worked"]:
            return f"wrong {answer.outcome}"
        return "guessed"


def score(folder: Path, damage: str = "none", rivals: bool = True) -> Scored:
    """Nothing that a reader learns in one episode is carried to the next."""
    case = json.loads((folder / "case.json").read_text())
    if case.get("version") != VERSION:
        raise TercetError(f"{folder}: not an episode of version {VERSION}; record it again")
    frames, at = DAMAGE[damage](list(open_footage(folder / "frames").frames)), case["at_ms"] / 1000
    source, atlas = sensor_source(folder / "sensors.txt", None)

    program = Program(source, Instruments(atlas, InlineWorkers()))
    expect = program.condition(case["expect"])
    watch = judge_episode(frames, program, expect, at, Times())
    seen, late = watch.end(), watch.amendment
    because = f"{seen.finding.reason or ''} {seen.because} {watch.values_before} -> {seen.values}".strip()
    ours = Answer(seen.finding.outcome, seen.finding.time - at, late and late.finding.outcome, because)
    copies = zip(RULES.items(), tee(looks(frames, program, expect, at), len(RULES)), strict=True)
    others = {name: rule(copy) for (name, rule), copy in copies if rivals}
    return Scored(folder.name, case, {OURS: ours, **others})


def tabulate(episodes: list[Scored]) -> str:
    """A Markdown table with a row for each rule."""
    cases = [episode.case for episode in episodes]
    worked, decided = sum(c["worked"] for c in cases), sum(c["truth"] != "undetermined" for c in cases)
    apart = Counter(c["apart"] for c in cases)
    lines = [
        f"Of {len(cases)} actions on {len({c['app'] for c in cases})} programs, {worked} succeeded. "
        f"In {decided} the frames are enough to tell. The late changes are {apart['silent']} late successes "
        f"and {apart['late revert']} late reverts.",
        "",
        "| rule | wrong in all | wrong confirmed | wrong refuted | wrong on a late change (amended) "
        "| undetermined | guessed | median ms |",
        "|---|--:|--:|--:|--:|--:|--:|--:|",
    ]
    for rule in episodes[0].answers:
        faults = Counter(episode.fault(rule) for episode in episodes)
        waits = [
            e.answers[rule].after * 1000 + e.case["at_ms"] - e.case["effect_end_ms"]
            for e in episodes
            if e.answers[rule].outcome == e.case["truth"] == "confirmed"
        ]
        late = faults["apart, amended"] + faults["apart, not amended"]
        cells = (
            rule,
            faults["wrong confirmed"] + faults["wrong refuted"] + late,
            faults["wrong confirmed"],
            faults["wrong refuted"],
            f"{late} ({faults['apart, amended']})",
            faults["undetermined"],
            faults["guessed"],
            f"{statistics.median(waits):.0f}" if waits else "",
        )
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines)


def faults_in_words(episodes: list[Scored]) -> list[str]:
    return [
        f"{e.name}: {fault} after {e.answers[OURS].after:.2f} s "
        f"({', '.join([e.case['kind'], *e.case['traits']])}; {e.case['expect']}) {e.answers[OURS].because}"
        for e in episodes
        if (fault := e.fault(OURS)) not in (None, "apart, amended")
    ]
