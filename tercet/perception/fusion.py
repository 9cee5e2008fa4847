"""Combines the two readers' readings of one line by Bayes' rule.

The network's probabilities are the prior. Each character that PP-OCR reads multiplies the odds of the
candidates that it speaks for, and PP-OCR's known blind spots decide which those are.
"""

import math
import unicodedata
from collections.abc import Container

from tercet.perception.alphabet import skeleton, split
from tercet.perception.reading import DAMAGED, FOREIGN, ICON, OTHER, Glyph, likeliest

MOST_ODDS = 200  # for one character, however sure PP-OCR is
SPACE_ODDS = 15  # for a space where PP-OCR has one
NO_SPACE_ODDS = 6  # against it where PP-OCR has none; it drops spaces far more often than it adds them
SILENCE_ODDS = 10  # against a letter or a digit that PP-OCR passes over; it often drops smaller marks
UNSEEN = 0.004  # the prior of a character between two others, where the network reported nothing
REACH = 0.6  # of the line's height, between the two readers' centres of one character
# The powers of the odds that are left for a candidate which PP-OCR easily takes for what it read.
OVERLOOKED_ACCENT, ALIKE, OTHER_ACCENT = 0.93, 0.7, 0.55
_ALIKE = str.maketrans(
    dict.fromkeys("i1|!", "l")
    | dict.fromkeys("–—_一", "-")
    | dict.fromkeys(",·•", ".")
    | {"0": "o", "×": "x", "二": "=", "十": "+"}
)


def fused(ours: list[Glyph], theirs: list[Glyph], alphabet: Container[str], height: int) -> list[Glyph]:
    """`alphabet` holds the characters that PP-OCR has."""
    pairs, glyphs = _aligned(ours, theirs, alphabet, height), []
    for at, (one, other) in enumerate(pairs):
        before = [each for each, _ in pairs[:at] if each and each.char.strip()][-1:]
        after = [each for each, _ in pairs[at + 1 :] if each and each.char.strip()][:1]
        in_words = sum(each.char.isalnum() for each in before + after) == 2
        if one is not None and (one.char in (DAMAGED, FOREIGN) or (one.char == ICON and one.certain)):
            glyphs.append(one)
        elif one is not None and one.char == " " and other is None and not in_words:
            glyphs.append(one)  # PP-OCR seldom has a space beside a symbol
        elif one is not None:
            glyphs.append(likeliest(one, _posterior(one, other, alphabet)))
        elif other is not None and other.char != " ":
            # At the ends PP-OCR reads borders and icons, and it spells letters that it lacks with two.
            if not (before and after and all(each.char in alphabet for each in before + after)):
                continue
            prior = UNSEEN + (2 - before[0].probability - after[0].probability) / 8
            odds = prior * _odds(other) ** (0.5 if other.char in "|lI" else 1)  # it may be a caret
            half = min(other.right - other.left, before[0].right - before[0].left) / 2
            place = Glyph("", other.centre - half, other.centre + half, before[0].top, before[0].bottom, 1.0)
            glyphs.append(likeliest(place, {"": 1 - prior, other.char: odds}))
    return [glyph for glyph in glyphs if glyph.char or glyph.rivals]


def _odds(glyph: Glyph) -> float:
    return max(1.0, glyph.probability / max(1 - glyph.probability, 1 / MOST_ODDS))


def _posterior(ours: Glyph, theirs: Glyph | None, alphabet: Container[str]) -> dict[str, float]:
    """Each candidate's prior times its odds."""
    shares = ours.shares()
    damaged = shares.pop(DAMAGED, 0.0)
    if theirs is None:
        odds = {char: 1 / SILENCE_ODDS for char in shares if char.isalnum() and char in alphabet}
        odds[" "] = 1 / NO_SPACE_ODDS
    elif theirs.char == " ":
        odds = {" ": SPACE_ODDS}
    else:
        if not any(skeleton(char) == skeleton(theirs.char) for char in shares):
            shares[theirs.char] = shares[OTHER] = shares[OTHER] / 2
        odds = {char: _odds(theirs) ** _support(char, theirs.char, alphabet) for char in shares}
    weights = {char: share * odds.get(char, 1) for char, share in shares.items()}
    # PP-OCR reads through damage with full confidence, so damage keeps the share that it had.
    return weights | {DAMAGED: sum(weights.values()) * damaged / max(1 - damaged, 1e-6)}


def _support(char: str, read: str, alphabet: Container[str]) -> float:
    """From 0 to 1: how far PP-OCR's reading `read` speaks for `char`."""
    if char in ("", " ", OTHER):
        return 0
    if char in (ICON, FOREIGN):
        return ALIKE
    (shape, accents), (other, others) = split(char), split(read)
    # It has to take a letter that it lacks for another.
    simplified = shape == other and set(others) <= set(accents)
    lacked = char not in alphabet and (simplified or shape not in alphabet)
    if lacked or (shape, accents) == (other, others):
        return 1
    if shape == other or unicodedata.name(char, "").startswith(f"{unicodedata.name(read[0], '')} WITH "):
        return OTHER_ACCENT if others else OVERLOOKED_ACCENT
    return ALIKE * (shape.lower().translate(_ALIKE) == other.lower().translate(_ALIKE))


def _aligned(
    ours: list[Glyph], theirs: list[Glyph], alphabet: Container[str], height: int
) -> list[tuple[Glyph | None, Glyph | None]]:
    """Both lines in order, in the pairs that agree best in their places and their characters."""
    best: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())] * (len(theirs) + 1)
    for row, one in enumerate(ours):
        last, best, alone = best, best[:1], sum(_posterior(one, None, alphabet).values())
        for column, other in enumerate(theirs):
            options, apart = [last[column + 1], best[-1]], abs(one.centre - other.centre) / height
            if apart < REACH and (other.char != " " or " " in one.shares()):
                score = math.log(sum(_posterior(one, other, alphabet).values()) / alone) + 2 * (REACH - apart)
                options.append((last[column][0] + score, (*last[column][1], (row, column))))
            best.append(max(options))
    pairs: list[tuple[Glyph | None, Glyph | None]] = []
    start = other_start = 0
    for row, column in (*best[-1][1], (len(ours), len(theirs))):
        single: list[tuple[float, Glyph | None, Glyph | None]] = [
            (one.centre, one, None) for one in ours[start:row]
        ]
        single += [(other.centre, None, other) for other in theirs[other_start:column]]
        pairs += [each[1:] for each in sorted(single, key=lambda each: each[0])]
        pairs += zip(ours[row : row + 1], theirs[column : column + 1], strict=True)
        start, other_start = row + 1, column + 1
    return pairs
