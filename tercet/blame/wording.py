"""Whether two texts say the same, although they differ."""

import re

FILLERS = frozenset({"a", "an", "the", "and", "of", "is", "are", "was", "were", "has", "have", "been"})
DENIALS = frozenset({"not", "no", "t"})  # the last as in "can't"
LONGER = 3  # times as many words as were expected, at most
_LOOK_ALIKES = str.maketrans("0|1i5", "ollls")


def shape_of(text: str) -> str:
    """Without letter case and signs, but for a minus, and with one letter for those that look alike."""
    return re.sub(r"[^\w-]|_|(?<=.)-", "", text.casefold().translate(_LOOK_ALIKES))


def may_be_misread(shown: str, wanted: str) -> bool:
    """For a near match. Another number, or a longer label, is another thing."""
    if shape_of(shown) == shape_of(wanted):
        return True
    same_digits = re.findall(r"\d", shown) == re.findall(r"\d", wanted)
    return same_digits and abs(len(shown) - len(wanted)) <= 1


def has_words(text: str, part: str) -> bool:
    return bool(_words(part)) and f" {' '.join(_words(part))} " in f" {' '.join(_words(text))} "


def is_reworded(text: str, wanted: str) -> bool:
    """The same words in another order, or with other small words or spaces between them."""
    have, want = ([word for word in _words(each) if word not in FILLERS] for each in (text, wanted))
    if not want or DENIALS.intersection(have).difference(want):
        return False
    among = len(want) > 1 and set(want) <= set(have) and len(have) <= LONGER * len(want)
    return among or "".join(have) == "".join(want)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
