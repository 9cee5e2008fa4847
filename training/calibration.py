"""How often the shipped network abstains and errs at each threshold, in fonts that it has never seen."""

from pathlib import Path
from random import Random

from tercet.perception.alphabet import CONFUSABLE, skeleton
from tercet.perception.network import read_lines
from tercet.perception.reading import DAMAGED, FOREIGN, ICON
from training.samples import Studio
from training.scenes import staged

LINES = 6000
SEED = 1_000_000  # no shard has this seed
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_FOLDED = {ord(char): group[0] for group in CONFUSABLE for char in group} | dict.fromkeys(
    map(ord, " " + ICON)
)


def calibrate(fonts: Path, work: Path) -> None:
    """The lines are as hard as those of training. A wrong line has any wrong character, spaces aside."""
    studio, rng = Studio(fonts, work, held_out=True), Random(SEED)
    legible, illegible = [], []
    for crop, labels in filter(None, (staged(rng, mask, studio.icons) for mask in studio.lines(rng, LINES))):
        reading, truth = read_lines([crop])[0], "".join(label.char for label in labels)
        least = min((glyph.probability for glyph in reading.glyphs), default=1.0)
        least = 0.0 if reading.damaged or reading.foreign else least
        if DAMAGED in truth or FOREIGN in truth:
            illegible.append(least)
        elif not any(label.borderline for label in labels):
            legible.append(
                (least, skeleton(reading.text).translate(_FOLDED) == skeleton(truth).translate(_FOLDED))
            )
    print(f"{len(legible)} legible lines; {len(illegible)} cut, covered or foreign ones")
    print("threshold   right   abstains   wrong   illegible but not doubted")
    for threshold in THRESHOLDS:
        taken = [right for least, right in legible if least >= threshold]
        shares = [
            count / len(legible) for count in (sum(taken), len(legible) - len(taken), len(taken) - sum(taken))
        ]
        missed = sum(least >= threshold for least in illegible) / len(illegible)
        print(f"{threshold:9} {shares[0]:7.1%} {shares[1]:10.1%} {shares[2]:7.2%} {missed:10.1%}")
