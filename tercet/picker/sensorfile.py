"""A sensor file as its editor saved it, and changes of definitions that leave every other byte."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from tercet.core.errors import TercetError
from tercet.core.files import MAX_TEXT_BYTES, decode, read_bytes
from tercet.picker.references import sensors_in
from tercet.sensors.program import FORMAT_VERSION
from tercet.sensors.syntax import Node, Source, parse_definition

# Each of these codecs keeps the mark as a character, so it is written back as it was.
_MARKED = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE_END = re.compile(r"\r\n|\r|\n")
_LINE = re.compile(r"\ufeff?([^\r\n]*)(?:\r\n|\r|\n|$)")
_NAME = r"[^\W\d]\w*"


@dataclass(frozen=True, slots=True)
class Definition:
    name: str
    expression: str
    line: int  # from 1
    tree: Node | None  # None if it does not parse; its places count from `line_start`
    # Places in the file's text:
    line_start: int
    name_start: int
    start: int  # of the expression
    line_end: int  # after the line break


Finder = Callable[[Node], Iterable[Node]]  # picks nodes from an expression's tree


@dataclass(frozen=True, slots=True)
class SensorFile:
    path: Path
    text: str
    encoding: str = "utf-8"

    @classmethod
    def read(cls, path: Path) -> Self:
        """A file that is not there yet holds only its version."""
        if not path.exists():
            return cls(path, f"# tercet sensors {FORMAT_VERSION}\n")
        data = read_bytes(path, MAX_TEXT_BYTES)
        _, encoding = decode(data, path)
        encoding = next((ordered for mark, ordered in _MARKED if data.startswith(mark)), encoding)
        return cls(path, data.decode(encoding), encoding)

    @property
    def source(self) -> Source:
        return Source(self.text, str(self.path))

    @property
    def lines(self) -> list[str]:
        return [match[1] for match in _LINE.finditer(self.text)]

    def definitions(self) -> Iterator[Definition]:
        """Those of the lines that begin with `name =`, also if the rest does not parse."""
        for number, match in enumerate(_LINE.finditer(self.text), 1):
            line, at = match[1], match.start(1)
            head = re.match(rf"[\s\u200b]*({_NAME})[\s\u200b]*=\s*", line)
            if head is None:
                continue
            try:
                tree = (parse_definition(Source(line)) or (None, None))[1]
            except TercetError:
                tree = None
            # A tree's span leaves out the parentheses at its ends, so go by the comment.
            end = (line + "#").index("#", tree.end) if tree else len(line)
            expression = line[head.end() : end].rstrip()
            yield Definition(
                head[1], expression, number, tree, at, at + head.start(1), at + head.end(), match.end()
            )

    def find(self, name: str, expression: str | None = None) -> Definition | None:
        """As the language finds a name: exactly, or else in another letter case.

        `expression` chooses among the lines of a name that is defined twice.
        """
        alike = [each for each in self.definitions() if each.name.casefold() == name.casefold()]
        return min(alike, key=lambda each: (each.name != name, each.expression != expression), default=None)

    def with_definition(self, name: str, expression: str) -> Self:
        """With one more line."""
        _check_name(name)
        _check_expression(expression)
        ending = (_LINE_END.findall(self.text) or ["\n"])[-1]
        unended = self.text.lstrip("\ufeff") and not self.text.endswith(("\r", "\n"))
        return replace(self, text=f"{self.text}{ending if unended else ''}{name} = {expression}{ending}")

    def with_expression(self, old: Definition, expression: str) -> Self:
        _check_expression(expression)
        return self._edited([(old.start, old.start + len(old.expression), expression)])

    def with_name(self, old: Definition, name: str) -> Self:
        """With the sensor renamed, also where others use it."""
        _check_name(name)
        own = old.name_start, old.name_start + len(old.name), name
        return self._edited([own, *self._replacements(self.uses_of(old), name)])

    def with_replaced(self, finder: Finder, text: str) -> Self:
        return self._edited(self._replacements(finder, text))

    def without(self, old: Definition) -> Self:
        return self._edited([(old.line_start, old.line_end, "")])

    def uses_of(self, sensor: Definition) -> Finder:
        first = {each.name: each for each in reversed(list(self.definitions()))}
        folded = {name.casefold(): each for name, each in sorted(first.items(), key=lambda it: -it[1].line)}
        return lambda tree: (
            node
            for node in sensors_in(tree)
            if first.get(node.value, folded.get(node.value.casefold())) == sensor
        )

    def users(self, finder: Finder) -> list[Definition]:
        return [each for each in self.definitions() if each.tree and any(finder(each.tree))]

    def _replacements(self, finder: Finder, text: str) -> list[tuple[int, int, str]]:
        return [
            (each.line_start + node.start, each.line_start + node.end, text)
            for each in self.definitions()
            if each.tree
            for node in finder(each.tree)
        ]

    def _edited(self, edits: list[tuple[int, int, str]]) -> Self:
        """Each edit is a start, an end, and the text that takes that stretch's place."""
        text = self.text
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        return replace(self, text=text)

    def content(self) -> bytes:
        try:
            data = self.text.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise TercetError(
                f"{self.path}: its encoding, {self.encoding}, has no {self.text[error.start]!a}; "
                "save the file as UTF-8 in your editor first"
            ) from None
        if len(data) > MAX_TEXT_BYTES:
            raise TercetError(f"{self.path}: it would be over the limit of {MAX_TEXT_BYTES >> 20} MiB")
        return data


def _check_name(name: str) -> None:
    if not re.fullmatch(_NAME, name):
        raise TercetError(f"a sensor's name is one word that begins with a letter, not {name[:40]!r}")


def _check_expression(expression: str) -> None:
    if re.search(r"[\r\n\0]", expression):
        raise TercetError("an expression is one line")
