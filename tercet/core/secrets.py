"""The one scrubber. Whatever leaves a runtime passes it: events, results, errors, files and prompts.

    secrets.add(["hunter2"])
    secrets.scrub(verdict)  # a copy with `•••` in the place of the secret and of its parts

How closely a text is searched depends on where it comes from, which the name of its field tells. The screen
may show any part of a secret, while what a user wrote must stay as it is unless it plainly holds one.
No decision of the runtime depends on a scrubbed value.
"""

import copy
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from tercet.core.actions import HIDDEN
from tercet.core.errors import TercetError
from tercet.core.recent import Recent
from tercet.core.secret_index import SHORT_PART, Match, SecretIndex, folded
from tercet.core.stand_ins import (
    EXPRESSION_KEYS,
    PART,
    REPLACED,
    STAND_IN,
    escaped,
    is_replaced,
    number_of,
    stand_in_for,
)

T = TypeVar("T")

WRITTEN_WORDS = 4096  # that are remembered, the newest; a plan has far fewer
LONGEST_DECIMAL = 12  # characters; a longer fraction was computed, and its digits match by chance
QUOTED = "the texts that messages quote"  # in place of a sensor's name, for `add_sensor`

_BY_SENSOR = frozenset({"before", "after", "values"})
_SHOWN = frozenset({"title", "titles", "seen"})
_MESSAGES = frozenset(
    {"because", "why", "what", "account", "note", "error", "refused", "warnings", "summary"}
)
_GIVEN = frozenset(  # by the user, and perhaps a short secret
    {"text", "type", "params", "join", "once", "field", "row", "column", "option"}
)
_OUR_WORDS = frozenset(
    {"kind", "errand", "call", "event", "outcome", "cause", "basis", "reason", "evidence", "route", "status"}
    | {"late", "was", "subject", "checked", "secret", "recording", "role", "color", "pixels"}
    | {"button", "keys", "holding", "press", "key", "key_down", "key_up", "panic_key", "denied_keys"}
)
_NOT_WALKED = frozenset({"trial", "preparer"})  # working parts of the runtime, which nothing shows
_NUMBERS = frozenset(  # a plan's file has its numbers as texts
    {"hold", "quiet", "respond", "timeout", "seconds", "stall", "wait", "attempts", "repeat", "count", "seed"}
    | {"version", "nth", "mark", "down", "up", "left", "right", "min_area", "tolerance", "hue", "saturation"}
)

_PARAMETER = re.compile(r"\$[^\W\d]\w*")
_NUMERAL = re.compile(r"-?[\d.]+")
_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")
_TEXT = r"""(?<!\w)(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[“”„][^“”]*[“”]|‘[^‘’]*’)"""
_QUOTE = re.compile(f"({_TEXT})")
_TOKEN = re.compile(
    rf"(?P<left>[=!]=\s*)?(?:(?P<text>{_TEXT})|(?P<number>(?<![\w.$])\d[\d.]*))(?P<right>(?=\s*[=!]=))?"
    r"|(?P<comment>#.*)|\[[^\[\]\"']*\]"
)

_in_force: ContextVar["Secrets"] = ContextVar("secrets")


class Secrets:
    """The secrets of one runtime."""

    def __init__(self) -> None:
        self._any = self._stores = False
        self._index = SecretIndex()
        self._stand_ins: dict[str, str] = {}
        self._last_number = 0
        self._sensors: dict[str, Collection[Any]] = {}
        self._written: Recent[str, None] = Recent(WRITTEN_WORDS)
        self._news: deque[list[str]] | None = None

    def __bool__(self) -> bool:
        return self._any

    def add(self, secrets: Iterable[str]) -> None:
        """Registers texts, on any thread. A tab or a line break in one ends a field, and so a secret."""
        pieces = [piece for each in secrets for piece in (each, *re.split(r"[\t\r\n]", each)) if piece]
        if not pieces:
            return
        self._any = True
        for piece in filter(STAND_IN.fullmatch, pieces):
            self._last_number = max(self._last_number, number_of(piece))
        fresh = self._index.add(each for each in dict.fromkeys(pieces) if not REPLACED.fullmatch(each))
        for secret in fresh:
            if secret not in self._stand_ins:
                self._last_number += 1
                self._stand_ins[secret] = stand_in_for(secret, self._last_number)
        if fresh and self._news is not None:
            self._news.append(fresh)

    def add_recorded(self, secrets: Mapping[str, str]) -> None:
        """Registers the secrets of a recording that are known again, by their stand-ins, which they keep."""
        self._stand_ins |= {secret: stand_in for stand_in, secret in secrets.items()}
        self.add([*secrets, *secrets.values()])

    def add_sensor(self, name: str, harmless: Collection[Any] = ()) -> None:
        """Hides what this sensor reads, other than the `harmless` values, where the secret is not known."""
        self._any, self._sensors[name] = True, harmless

    def for_recording(self) -> "Secrets":
        """A copy that writes stand-ins. It is told of later secrets by `news`, in step with the ticks."""
        twin = copy.deepcopy(self, {id(self._written): Recent(WRITTEN_WORDS)})
        twin._stores, self._news = True, deque()
        return twin

    def news(self) -> list[list[str]]:
        """What has been added since this was last asked, if there is a copy to tell."""
        return [self._news.popleft() for _ in range(len(self._news))] if self._news else []

    @contextmanager
    def hiding(self) -> Iterator[None]:
        """Scrubs an error that leaves the block. Inside it, `secrets_in_force` gives this object."""
        token = _in_force.set(self)
        try:
            yield
        except TercetError as error:
            self.scrub(error)
            raise
        finally:
            _in_force.reset(token)

    def scrub(self, value: T, key: str = "") -> T:
        """A copy of a dataclass, of JSON or of a text that stands under `key`. An error changes in place."""
        return self._scrubbed(value, key) if self._any else value

    def message(self, text: str) -> str:
        """A sentence, in which whatever is quoted may be from the screen."""
        return self.scrub(text, "error")

    def reading(self, value: Any) -> Any:
        """A text or a number from the screen."""
        if not self._any or isinstance(value, bool) or not isinstance(value, str | int | float):
            return value
        if (whole := self._whole(value)) is not None:
            return whole
        text = str(value)
        if isinstance(value, str):
            clean = self._text(text, shown=True)
            return self._name(None) if clean == text and self._index.is_part(text) else clean
        # Any digit begins some number, so a number must show more of a secret than a text.
        if len(folded(text)) < SHORT_PART - 1 or (isinstance(value, float) and len(text) > LONGEST_DECIMAL):
            return value
        found = self._index.is_part(text) or self._index.find(text, shown=True)
        return self._name(None) if found else value

    def _scrubbed(self, value: Any, key: str) -> Any:
        if isinstance(value, str):
            return self._string(value, key)
        if value is None or isinstance(value, int | float):
            whole = self._whole(value) if key in _GIVEN and not isinstance(value, bool | None) else None
            return value if whole is None else whole
        if isinstance(value, list | tuple):
            inner = "" if key in _BY_SENSOR else key  # a plan has `before` and `after` too
            items = [
                each if key != "join" and _is_number(each) else self._scrubbed(each, inner) for each in value
            ]
            return (
                value if all(map(_is, items, value)) else items if isinstance(value, list) else tuple(items)
            )
        if isinstance(value, Mapping):
            if key == "undefined":  # the reasons, by sensor
                return {self._expression(name): self._message(why, key) for name, why in value.items()}
            return self._by_sensor(value) if key in _BY_SENSOR else self._fields(value, key)
        if is_dataclass(value) and not isinstance(value, type):
            old = {
                each.name: getattr(value, each.name) for each in fields(value) if each.name not in _NOT_WALKED
            }
            changed = {name: new for name, new in self._fields(old, key).items() if not _is(new, old[name])}
            return replace(value, **changed) if changed else value
        if isinstance(value, TercetError):
            value.args = self._scrubbed(value.args, "error")
            self._scrubbed(value.__context__, key)
        return value

    def _fields(self, data: Mapping[Any, Any], key: str) -> dict[Any, Any]:
        clean = {
            name: self._scrubbed(item, key if key == "params" else str(name).strip().lower())
            for name, item in data.items()
        }
        if "rung" in data and "name" in data:  # a rung's name is one of our words
            clean["name"] = data["name"]
        if data.get("secret") is True and data.get("kind") == "type":  # All of a joined text is secret.
            clean["text"] = self._stand_ins.get(str(data.get("text")), HIDDEN) if self._stores else HIDDEN
        return clean

    def _by_sensor(self, values: Mapping[str, Any]) -> dict[str, Any]:
        clean = {}
        for name, value in values.items():
            shown, read = self._expression(name), self.reading(value)
            harmless = self._sensors.get(name, self._sensors.get(shown))
            unknown = harmless is not None and type(value) in (str, int, float) and value not in harmless
            clean[shown] = self._name(None) if unknown and value != "" and read == value else read
        return clean

    def _string(self, text: str, key: str) -> str:
        if key in _OUR_WORDS or (key in _NUMBERS and _is_number(text)):
            return text
        if _PARAMETER.fullmatch(text) and self._index.whole(text) is None:
            return text
        if key in EXPRESSION_KEYS:
            return self._expression(text)
        if key in _MESSAGES:
            return self._message(text, key)
        if key in _SHOWN:
            return self._text(text, shown=True)
        if key in _GIVEN and (whole := self._whole(text)):
            return str(whole)
        return self._given(text) if key in _GIVEN or key == "window" else self._text(text)

    def _given(self, text: str) -> str:
        """A text that the user gave in clear may share a part with a secret, as two addresses do.

        Its words are then no part of that secret anywhere, as "Admin" is none of "admin123".
        """
        clean = self._text(text, parts=self._index.is_part(text))
        for word in re.findall(r"\w+", clean):
            self._written[word.casefold()] = None
        return clean

    def _message(self, text: str, key: str) -> str:
        # A secret's own quotation marks must not be taken for those of the message.
        if any(re.search("[\"'“”„‘’]", each.secret or "") for each in self._index.find(text, shown=False)):
            text = self._text(text)
        pieces = enumerate(_QUOTE.split(text))
        return "".join(self._quoted(each, key) if at % 2 else self._text(each) for at, each in pieces)

    def _quoted(self, quote: str, key: str) -> str:
        inner = quote[1:-1]
        harmless = self._sensors.get(QUOTED) if key == "because" else None
        if harmless is not None and inner and inner not in harmless and not is_replaced(inner):
            return quote[0] + self._name(None) + quote[-1]
        written = self._is_written(inner)  # such as the label that a step clicks
        return f"{quote[0]}{self._text(inner, shown=True) if written else self.reading(inner)}{quote[-1]}"

    def _expression(self, text: str) -> str:
        """Only its literals are touched, so that a secret which is also a sensor's name breaks nothing."""

        def token(found: re.Match[str]) -> str:
            written = found["text"] or found["number"]
            if not written:
                return self._text(found[0]) if found["comment"] else found[0]
            compared = found["left"] is not None or found["right"] is not None
            value = re.sub(r"\\([\\\"'])", r"\1", written[1:-1]) if found["text"] else written
            clean = self._literal(value, compared, is_text=bool(found["text"]))
            if clean == value:
                return found[0]
            return (found["left"] or "") + (f'"{escaped(clean)}"' if found["text"] else clean)

        return _TOKEN.sub(token, text)

    def _literal(self, value: str, compared: bool, *, is_text: bool) -> str:
        if REPLACED.fullmatch(value) or (is_text and not compared and _COLOUR.fullmatch(value)):
            return value
        if not is_text and not compared and len(value) <= SHORT_PART:  # a threshold, or a size
            return value
        secret = self._index.whole(value) if is_text else self._index.number(value)
        if secret is None and compared and len(folded(value)) >= SHORT_PART and self._index.is_part(value):
            self.add([secret := value])  # what a field makes of a secret; a replay needs it by name
        if secret is not None or not is_text:
            return value if secret is None else self._name(secret)
        return self._given(value)

    def _text(self, text: str, *, shown: bool = False, parts: bool = True) -> str:
        if found := list(REPLACED.finditer(text)):
            between = [self._text(each, shown=shown, parts=parts) for each in REPLACED.split(text)]
            return "".join(each + mark[0] for each, mark in zip(between, found, strict=False)) + between[-1]
        pieces, done = [], 0
        for match in self._index.find(text, shown=shown, parts=parts):
            start, end = match.start, match.end
            if match.secret is None:
                words = _with_its_words(text, match, done)
                if not match.holds_whole and self._is_written(text[slice(*words)]):
                    continue
                start, end = words if shown else (start, end)
            if start >= done:
                pieces += [text[done:start], self._name(match.secret)]
            done = max(done, end)
        return "".join([*pieces, text[done:]]) if pieces else text

    def _is_written(self, text: str) -> bool:
        words = re.findall(r"\w+", text)
        return bool(words) and all(each.casefold() in self._written for each in words)

    def _whole(self, value: str | float) -> str | int | None:
        """What stands for the value if all of it is a secret. In a recording, a number stays one."""
        secret = self._index.whole(value)
        name = None if secret is None else self._name(secret)
        return int(name) if name and name.isdecimal() and not isinstance(value, str) else name

    def _name(self, secret: str | None) -> str:
        """What stands for a secret, or for a part of one."""
        return self._stand_ins.get(secret or "", PART) if self._stores else HIDDEN


def secrets_in_force() -> Secrets:
    """Those of the runtime that this code works for, as a callback or inside `Secrets.hiding`."""
    secrets = _in_force.get(None)
    return Secrets() if secrets is None else secrets


def quotes_in(message: str) -> list[str]:
    return [quote[1:-1] for quote in _QUOTE.findall(message)]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) or (isinstance(value, str) and bool(_NUMERAL.fullmatch(value)))


def _is(new: Any, old: Any) -> bool:
    return new is old or (isinstance(new, str) and new == old)


def _with_its_words(text: str, match: Match, earliest: int) -> tuple[int, int]:
    """A misread letter splits a part in two, and the letters around it are of the secret as well."""
    start, end = match.start, max(match.end, earliest)
    while start > earliest and not text[start - 1].isspace():
        start -= 1
    while end < len(text) and not text[end].isspace():
        end += 1
    return start, end
