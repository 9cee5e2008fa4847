"""The rules that name a cause, one file for each cause. To add one, write it there under `@rule`."""

from dataclasses import replace

from tercet.blame.evidence import Blame, Evidence, Probe
from tercet.blame.rules import action, execution, game, grounding, perception, plan
from tercet.blame.rules.rule import Rule

_FILES = (action, execution, game, grounding, perception, plan)
RULES = sorted(
    (each for file in _FILES for each in vars(file).values() if isinstance(each, Rule)),
    key=lambda rule: rule.rank,
)
NOTHING_POINTS = Blame("game", "default", "nothing_points_anywhere", "nothing shows a fault of ours")


def attribute(evidence: Evidence) -> Blame | Probe:
    """The cause; or a probe, whose answer the caller adds to `evidence.probes` before it asks again."""
    for rule in RULES:
        for probe in rule.probes:
            if probe not in evidence.probes:
                return probe
        if because := rule.explain(evidence):
            return _or_as_before(Blame(rule.cause, rule.basis, rule.id, because), evidence)
    return _or_as_before(NOTHING_POINTS, evidence)


def _or_as_before(found: Blame, evidence: Evidence) -> Blame:
    """A second try often shows less than the first, since its message is on the screen already."""
    earlier = evidence.failed_before
    if found.basis != "default" or earlier is None or earlier.basis == "default":
        return found
    return replace(earlier, because=f"it failed as the last time, when {earlier.because}")
