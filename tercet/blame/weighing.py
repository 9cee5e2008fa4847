"""Adds up the clues for each cause. The heaviest cause is claimed only if no other comes near it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tercet.blame.clues import MEANINGS, Clue, Weight
from tercet.blame.evidence import Blame, Evidence, Probe
from tercet.blame.questions import QUESTIONS
from tercet.core.verdict import Cause

LEAD = Weight.USUAL  # over the next cause, for a claim
NOTHING_POINTS = Blame(
    "game",
    "default",
    "nothing_points_anywhere",
    "nothing shows a fault of ours; so the "
    "program is at fault (game) or it could not work from this state (plan)",
)

_IF_IT_IS: dict[Cause, str] = {
    "execution": "the input did not arrive as sent",
    "perception": "it worked and the sensor missed that",
    "plan": "it could not work from this state",
    "grounding": "it went to the wrong place",
    "action": "it takes another key or gesture",
    "game": "the program is at fault",
}


def attribute(evidence: Evidence) -> Blame | Probe:
    """The cause; or a probe, whose answer the caller adds to `evidence.probes` before it asks again.

    Probes take time, so the questions that need more of them are left out once a cause has been shown.
    """
    clues: list[Clue] = []
    for probes, questions in QUESTIONS:
        for probe in probes:
            if probe not in evidence.probes:
                return probe
        clues += [clue for question in questions for clue in question(evidence)]
        if any(clue.weight >= (Weight.SHOWN if probes else Weight.PROOF) for clue in clues):
            break
    return _or_as_before(weigh(clues), evidence)


def weigh(clues: Sequence[Clue]) -> Blame:
    """The order of the clues does not matter."""
    if not clues:
        return NOTHING_POINTS
    own: Counter[Cause] = Counter()
    rival: Counter[Cause] = Counter()
    for clue in clues:
        own[clue.cause] += clue.weight
        rival.update({clue.rival: clue.weight} if clue.rival else {})
    total = own + rival
    # The winner needs a clue to explain it, so a cause that is only named as a rival cannot win.
    best = max(clues, key=lambda clue: (total[clue.cause], own[clue.cause], clue.weight, clue.id))
    others = sorted((weight, cause) for cause, weight in total.items() if cause != best.cause)
    weight, second = others[-1] if others else (0, best.cause)
    if total[best.cause] - weight >= LEAD:
        return Blame(best.cause, MEANINGS[best.id][1], best.id, best.because)
    fits = " or ".join(f"{_IF_IT_IS[cause]} ({cause})" for cause in dict.fromkeys((best.cause, second)))
    return Blame(best.cause, "default", best.id, f"{best.because}; so {fits}")


def _or_as_before(found: Blame, evidence: Evidence) -> Blame:
    """Keeps the last attempt's cause if this one has none. A repeated error message does not look new."""
    earlier = evidence.failed_before
    if found.basis != "default" or earlier is None or earlier.basis == "default":
        return found
    return replace(earlier, because=f"it failed as the last time, when {earlier.because}")
