"""Finds secrets and their parts in a text, at a cost that does not grow with the number of secrets.

Each change is one operation on a dictionary or a set, so any thread may add while another searches.
"""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from tercet.core.stand_ins import escaped

SHORT_PART = 4  # characters; fewer turn up in unrelated texts all the time
LONG_PART = 10  # characters; a common word in a password, such as "password", is shorter
RECENT = 64  # additions; the short parts of many more secrets would be found in any text

# A program may group or punctuate what is typed, and a reader confuses the letters that look alike.
_IGNORED = frozenset("\\\"',.-_")
_ALIKE = str.maketrans("oil|", "0111")
_NUMBER = re.compile(r"[-+]?\d{1,300}(\.\d+)?")
_SHORT_WRITTEN = re.compile(r"""(?<=['"“‘])[^'"]{1,3}(?=['"”’])|(?<=[=!]= )\w{1,3}(?![\w.])""")
_SHORT_SHOWN = re.compile(r"(?<!\S)\S{1,3}(?!\S)|\b\w{1,3}\b")


class Match(NamedTuple):
    start: int
    end: int
    secret: str | None  # None for a part, or for several matches that overlap
    holds_whole: bool = True


@lru_cache(maxsize=4096)
def _folded_character(character: str) -> str:
    letters = unicodedata.normalize("NFKD", character).casefold()
    kept = (each for each in letters if not (each.isspace() or unicodedata.combining(each)))
    return "".join(each for each in kept if each not in _IGNORED).translate(_ALIKE)


def folded(text: str) -> str:
    """The text without what a field or a misreading may change: case, accents, spaces and separators."""
    return "".join(map(_folded_character, text))


def _slices(text: str, length: int) -> Iterator[str]:
    return (text[at : at + length] for at in range(len(text) - length + 1))


def _as_number(text: str) -> int | float | None:
    found = _NUMBER.fullmatch(text.strip())
    return None if found is None else float(found[0]) if found[1] else int(found[0])


class SecretIndex:
    def __init__(self) -> None:
        self._additions = 0
        self._added: dict[str, int] = {}  # each secret, with the count of additions when it was last in use
        self._spellings: dict[str, str] = {}  # each secret by itself, and by how messages escape it
        self._lengths: dict[str, set[int]] = {}  # of the spellings that begin with these characters
        self._numbers: dict[int | float, str] = {}
        self._short_parts: dict[str, int] = {}  # also the shorter beginnings; with a count as in `_added`
        self._long_parts: set[str] = set()

    def add(self, secrets: Iterable[str]) -> list[str]:
        """Returns those that are new or were growing old. A secret that is used again stays recent."""
        fresh = [each for each in secrets if self._additions - self._added.get(each, -RECENT) >= RECENT // 2]
        self._additions += bool(fresh)
        for secret in fresh:
            self._added[secret], self._spellings[secret] = self._additions, secret
            quoted = repr(secret), json.dumps(secret), json.dumps(secret, ensure_ascii=False)
            for spelling in (secret, escaped(secret), *(each[1:-1] for each in quoted)):
                self._spellings.setdefault(spelling, secret)
                if len(secret) >= SHORT_PART:
                    self._lengths.setdefault(spelling[:SHORT_PART], set()).add(len(spelling))
            if (number := _as_number(secret)) is not None:
                self._numbers[number] = secret
            plain = folded(secret)
            beginnings = (plain[:length] for length in range(1, SHORT_PART))
            self._short_parts |= dict.fromkeys([*beginnings, *_slices(plain, SHORT_PART)], self._additions)
            self._long_parts.update(_slices(plain, LONG_PART))
        return fresh

    def whole(self, value: str | float) -> str | None:
        """The secret that this text or number is. One that is short counts only while it is recent."""
        secret = self._spellings.get(value) if isinstance(value, str) else self._numbers.get(value)
        known = secret is not None and (len(secret) >= SHORT_PART or self._is_recent(self._added.get(secret)))
        return secret if known else None

    def number(self, text: str) -> str | None:
        """The secret that has the value of this numeral, as `007` has that of `7`."""
        number = _as_number(text)
        return self.whole(text) or (None if number is None else self.whole(number))

    def is_part(self, text: str) -> bool:
        """Whether all of the text is from a recent secret. A text that is short must be the beginning."""
        plain = folded(text)
        parts = _slices(plain, SHORT_PART) if len(plain) >= SHORT_PART else [plain]
        return bool(plain) and all(self._is_recent(self._short_parts.get(part)) for part in parts)

    def find(self, text: str, *, shown: bool, parts: bool = True) -> list[Match]:
        """The matches in order, with none overlapping. Short parts count only in a text that was `shown`."""
        found = [*self._wholes(text, shown), *(self._parts(text, shown) if parts else ())]
        merged: list[Match] = []
        for match in sorted(found, key=lambda each: (each.start, -each.end, each.secret is None)):
            if not merged or match.start >= merged[-1].end:
                merged.append(match)
            else:
                start, end, secret, whole = merged[-1]
                secret = secret if match.end <= end else None
                merged[-1] = Match(start, max(end, match.end), secret, whole or match.holds_whole)
        return merged

    def _is_recent(self, added: int | None) -> bool:
        return added is not None and self._additions - added < RECENT

    def _wholes(self, text: str, shown: bool) -> Iterator[Match]:
        for at, beginning in enumerate(_slices(text, SHORT_PART)):
            for length in tuple(self._lengths.get(beginning, ())):
                if at + length <= len(text) and (secret := self._spellings.get(text[at : at + length])):
                    yield Match(at, at + length, secret)
        for word in (_SHORT_SHOWN if shown else _SHORT_WRITTEN).finditer(text):
            if secret := self.whole(word[0]):
                yield Match(*word.span(), secret)

    def _parts(self, text: str, shown: bool) -> Iterator[Match]:
        plain = folded(text)
        starts = [
            (at, LONG_PART) for at, part in enumerate(_slices(plain, LONG_PART)) if part in self._long_parts
        ]
        for at, part in enumerate(_slices(plain, SHORT_PART) if shown else ()):
            if self._is_recent(self._short_parts.get(part)):
                starts.append((at, SHORT_PART))
        places = [at for at, each in enumerate(text) for _ in _folded_character(each)] if starts else []
        return (Match(places[at], places[at + length - 1] + 1, None, False) for at, length in starts)
