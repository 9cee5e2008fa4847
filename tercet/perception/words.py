"""What a line's glyphs say about each other: where words end, and the case and the script of look-alikes."""

import functools
import itertools
from collections import Counter
from dataclasses import replace

from tercet.perception.alphabet import alike, script, spellings
from tercet.perception.reading import Glyph, likeliest

WORD_GAP = 0.45  # of a line's height; so wide a gap parts two words, whether or not a space was reported
SAME_BOX = 0.65  # of the wider one's width, which two reports of one glyph share
CONTEXT_ODDS = 20  # against a candidate of another case or script than its neighbours
LINE_ODDS = 8  # against another script than that of the line, where the word shows none


def merged(glyphs: list[Glyph]) -> list[Glyph]:
    """A wide glyph may be reported in several frames. Reports of one character in one box are one glyph."""
    result: list[Glyph] = []
    for glyph in glyphs:
        if result and _same(result[-1], glyph):
            one, other = result[-1].shares(), glyph.shares()
            absent = one.pop("", 0.0) * other.pop("", 0.0)
            shares = Counter(one) + Counter(other)
            scale = (1 - absent) / sum(shares.values())
            place = result.pop()
            weights = {char: share * scale for char, share in shares.items()} | {"": absent}
            glyph = likeliest(glyph if glyph.char else place, weights)
        result.append(glyph)
    return result


def _same(one: Glyph, other: Glyph) -> bool:
    shared = min(one.right, other.right) - max(one.left, other.left)
    if shared < SAME_BOX * max(one.right - one.left, other.right - other.left):
        return False
    first, second = ([char for char in (each.char, *dict(each.rivals)) if char] for each in (one, other))
    return " " not in first + second and (first[0] in second or second[0] in first)


def spaced(glyphs: list[Glyph]) -> list[Glyph]:
    """With one space in each gap between words, and none at the ends."""
    height = max((glyph.bottom - glyph.top for glyph in glyphs if glyph.char.strip()), default=0.0)
    result: list[Glyph] = []
    end, reported, before = None, None, 0
    for glyph in glyphs:
        if glyph.char == " ":
            reported, before = glyph, len(result)
            continue
        if glyph.char:
            wide = end is not None and glyph.left - end > WORD_GAP * height
            if end is not None and (reported or wide):
                space = (
                    reported
                    if reported and not wide
                    else replace(glyph, char=" ", probability=1.0, rivals=())
                )
                space = replace(space, left=end, right=glyph.left, top=glyph.top, bottom=glyph.bottom)
                result.insert(before if reported else len(result), space)
            end, reported = glyph.right, None
        result.append(glyph)
    return result


def _words(glyphs: list[Glyph]) -> list[list[Glyph]]:
    """The runs of letters and digits, and the runs of what lies between them."""
    return [
        list(run) for _, run in itertools.groupby(glyphs, lambda each: each.char.isalnum() or not each.char)
    ]


@functools.cache
def _only_in(char: str) -> str:
    """The script of a letter that no other script shares, else ""."""
    return script(char) if len(spellings(char)) == 1 else ""


@functools.cache
def _cases(char: str) -> set[str]:
    """The small letters that it may be in any script: the shape "B" is also the capital of a Cyrillic "в"."""
    return {each.lower() for each in spellings(char).values()} if char else set()


def _scripts(glyphs: list[Glyph], without: Glyph) -> set[str]:
    clear = (glyph.char for glyph in glyphs if glyph.char and not glyph.doubtful and glyph is not without)
    return set(map(_only_in, clear)) - {""}


def _is_number(word: list[Glyph]) -> bool:
    """Whether it has a digit, and otherwise only strokes that may each be a 1."""
    others = [glyph for glyph in word if glyph.char and not glyph.char.isdigit()]
    ones = all(glyph.char in alike("l") and "1" in dict(glyph.rivals) for glyph in others)
    return ones and sum(glyph.char.isdigit() for glyph in word) > (not others)


def _kind(char: str) -> str:
    return "A" if char.isupper() else "a" if char.islower() else "0" if char.isdigit() else " "


def in_context(glyphs: list[Glyph]) -> list[Glyph]:
    """Between c and C, l and I, O and 0, or two scripts, the rest of the word speaks for its own kind."""
    if not any(glyph.rivals for glyph in glyphs):
        return glyphs
    result = []
    for word in _words(glyphs):
        for at, glyph in enumerate(word):
            if not (glyph.rivals and glyph.char.isalnum()):
                result.append(glyph)
                continue
            # A word may begin with a capital, so its first letter says nothing about small ones.
            before = ("  " + "".join(_kind(each.char) for each in word[:at] if each.char))[-2:]
            after = "".join(_kind(each.char) for each in word[at + 1 :] if each.char)[:1] or " "
            around = {before.replace(" A", "  ")[1], " " if before[1] + after == " a" else after} - {" "}
            weights = glyph.shares()
            twins = {
                char for char in weights if char in alike(glyph.char) or _cases(char) & _cases(glyph.char)
            }
            odd = {char for char in twins if _kind(char) not in around and len(around) == 1}
            moved = odd if odd != twins else set()
            if "1" in weights and _is_number(word):
                moved = weights.keys() & alike("l")
            weights |= {char: weights[char] / CONTEXT_ODDS for char in moved}
            own = _scripts(word, glyph)
            if scripts := own or _scripts(glyphs, glyph):
                alien = (char for char in weights if char and _only_in(char) not in {"", *scripts})
                weights |= {char: weights[char] / (CONTEXT_ODDS if own else LINE_ODDS) for char in alien}
            result.append(likeliest(glyph, weights))
    return result


def spelled(glyphs: list[Glyph]) -> list[Glyph]:
    """Gives look-alikes the script of their word, or else of the nearest word that has one."""
    if all(glyph.char.isascii() for glyph in glyphs):
        return glyphs
    telling, result = [glyph for glyph in glyphs if glyph.char and _only_in(glyph.char)], []
    for word in _words(glyphs):
        own = Counter(_only_in(glyph.char) for glyph in word if glyph in telling).most_common(1)
        nearest = min(telling, key=lambda each: abs(each.centre - word[0].left), default=None)
        name = own[0][0] if own else _only_in(nearest.char) if nearest else "LATIN"
        if own or all(name in spellings(glyph.char) for glyph in word if glyph.char.isalpha()):
            result += [
                replace(each, char=spellings(each.char).get(name, each.char)) if each.char else each
                for each in word
            ]
        else:
            result += word
    return result
