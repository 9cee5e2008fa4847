"""Keeps secret text out of a recording, by putting a stand-in wherever it would appear."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tercet.core.actions import HIDDEN

SHORTEST_PART = 4  # characters; a shorter secret is replaced only where it is a whole text, not inside one
NUMBERED = 999_000_999_000  # a secret that is a number needs a stand-in that is one, or no plan would load
STAND_IN = re.compile(r"‹secret \d+›|999000999\d{3}")
PART = "‹part of a secret›"  # for a reading of one that is half typed, half covered or misread

_PROSE = frozenset(["because", "why", "what", "account", "note", "error"])
_EXPRESSIONS = frozenset(
    [
        "expect",
        "ensure",
        "fails_if",
        "when",
        "requires",
        "until",
        "progress",
        "sensors",
        "defined",
        "precondition",
        "expression",
    ]
)
_BY_SENSOR = frozenset(["before", "after", "values"])
_OUR_WORDS = frozenset(
    [
        "kind",
        "errand",
        "call",
        "outcome",
        "cause",
        "basis",
        "reason",
        "evidence",
        "route",
        "status",
        "late",
        "button",
        "keys",
        "holding",
        "subject",
        "press",
        "key",
        "key_down",
        "key_up",
        "panic_key",
        "denied_keys",
        "secret",
    ]
)
_LITERAL = re.compile(
    r"""\"(?:[^"\\\n]|\\.)*"|[“”„][^“”]*[“”]|‘[^‘’]*’|'(?:[^'\\\n]|\\.)*'|(?<=[=<>])\s*[\d.]+|(?<![\w.])[\d.]+\s*(?=[=<>!])"""
)
_NOT_SECRET = frozenset(["none", "false", "f", "no", "n", "off", "0"])
_PARAMETER = re.compile(r"\$[^\W\d]\w*")


class Secrets:
    def __init__(self) -> None:
        self.stand_ins: dict[str, str] = {}
        self._params: Mapping[str, Any] = {}
        self._parts: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def learn(self, data: Any) -> bool:
        """Takes note of the secrets that a call or a callback's reply would type. True if any is new."""
        known = len(self.stand_ins)
        if "plan" in data or "subgoal" in data:
            self._params = {**data.get("plan", {}).get("params", {}), **data.get("params", {})}
        for text in _typed_secretly(data):
            named = _PARAMETER.fullmatch(text)
            for secret in [text, text[1:]] if text.startswith("$$") else [text]:
                self._add(str(self._params.get(secret[1:], secret)) if named else secret)
        return len(self.stand_ins) > known

    def assume(self, secrets: Mapping[str, str]) -> None:
        """For a replay that has found these secrets again, by their stand-ins."""
        for stand_in, secret in secrets.items():
            self._add(secret)
            self.stand_ins[secret] = stand_in

    def _add(self, secret: str) -> None:
        if secret and secret != HIDDEN and secret not in self.stand_ins:
            count = len(self.stand_ins) + 1
            made = str(NUMBERED + count) if re.fullmatch(r"\d+(\.\d+)?", secret) else f"‹secret {count}›"
            self.stand_ins[secret] = secret if STAND_IN.fullmatch(secret) else made
            self._parts.update(() if STAND_IN.fullmatch(secret) else _parts_of(secret))
            parts = sorted((each for each in self.stand_ins if len(each) >= SHORTEST_PART), key=len)
            self._pattern = re.compile("|".join(map(re.escape, reversed(parts)))) if parts else None

    def scrub(self, data: Any, key: str = "") -> Any:
        if not self.stand_ins:
            return data
        if isinstance(data, dict) and key in _BY_SENSOR:
            return {self._expression(name): self._reading(value) for name, value in data.items()}
        if isinstance(data, dict):
            return {
                name: self.scrub(item, "text" if key == "params" or name.lower() == "join" else name.lower())
                for name, item in data.items()
            }
        if isinstance(data, list):
            return [self.scrub(item, key) if isinstance(item, str | dict | list) else item for item in data]
        if isinstance(data, str) and key in _EXPRESSIONS:
            return self._expression(data)
        if key == "text" and not isinstance(data, bool) and (whole := self.stand_ins.get(str(data))):
            return whole if isinstance(data, str) or not whole.isdecimal() else int(whole)
        if not isinstance(data, str) or key in _OUR_WORDS or _PARAMETER.fullmatch(data):
            return data
        if key in _PROSE:
            return re.sub(r"\S+", lambda word: PART if self._has_part(word[0]) else word[0], self._text(data))
        return self._text(data)

    def _reading(self, value: Any) -> Any:
        if not isinstance(value, str | int | float):
            return self.scrub(value)
        clean = self.scrub(value, "text")
        if clean != value or isinstance(value, bool) or value == "":
            return clean
        # Any digit begins some number, so a number must show more of a secret than a text.
        begun = isinstance(value, str) or len(str(value)) >= SHORTEST_PART - 1
        begun = begun and any(secret.startswith(str(value)) for secret in self.stand_ins)
        return PART if begun or (not isinstance(value, float) and self._has_part(str(value))) else value

    def _has_part(self, text: str) -> bool:
        return not STAND_IN.search(text) and not self._parts.isdisjoint(_parts_of(text))

    def _text(self, text: str) -> str:
        return self._pattern.sub(lambda found: self.stand_ins[found[0]], text) if self._pattern else text

    def _expression(self, text: str) -> str:
        """Only its literals are touched, so that a secret which is also a sensor's name breaks nothing."""

        def literal(found: re.Match[str]) -> str:
            quoted = found[0][0] in "\"'“”„‘"
            value = re.sub(r"\\([\\\"'])", r"\1", found[0][1:-1]) if quoted else found[0].strip()
            clean = self.stand_ins.get(value) or (self._text(value) if quoted else value)
            if clean == value:
                return found[0]
            return (
                '"' + re.sub(r'([\\"])', r"\\\1", clean) + '"' if quoted else found[0].replace(value, clean)
            )

        return _LITERAL.sub(literal, text)


def _parts_of(text: str) -> Iterator[str]:
    return (text[at : at + SHORTEST_PART] for at in range(len(text) - SHORTEST_PART + 1))


def _typed_secretly(data: Any) -> Iterator[str]:
    if isinstance(data, dict):
        folded = {key.strip().lower(): item for key, item in data.items()}
        if "text" in folded and str(folded.get("secret")).lower() not in _NOT_SECRET:
            yield from _parts_joined(folded["text"])
    for item in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _typed_secretly(item)


def _parts_joined(text: Any) -> Iterator[str]:
    """A plan's text, or each part of its `{join: [...]}`."""
    if isinstance(text, dict):
        text = [item for key, item in text.items() if key.strip().lower() != "secret"]
    if isinstance(text, list):
        yield from (each for part in text for each in _parts_joined(part))
    else:
        yield str(text)


def revealed(data: Any, secrets: Mapping[str, str]) -> Any:
    """`data` with the `secrets`, by their stand-ins, back in place."""
    if not secrets or isinstance(data, bool | float | None):
        return data
    if isinstance(data, dict):
        return {key: revealed(item, secrets) for key, item in data.items()}
    if isinstance(data, list):
        return [revealed(item, secrets) for item in data]
    text = STAND_IN.sub(lambda found: secrets.get(found[0], found[0]), str(data))
    return text if isinstance(data, str) or not text.removeprefix("-").isdecimal() else int(text)
