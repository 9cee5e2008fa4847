"""A sensor file as its editor saved it, and the change of one definition that leaves every other byte."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from tercet.core.errors import TercetError
from tercet.core.files import MAX_TEXT_BYTES, decode, read_bytes
from tercet.sensors.program import FORMAT_VERSION
from tercet.sensors.syntax import Source, parse_definition

# Each of these codecs keeps the mark as a character, so it is written back as it was.
_MARKED = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True, slots=True)
class Definition:
    name: str
    expression: str
    start: int  # of the expression, in the file's text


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

    def definitions(self) -> Iterator[Definition]:
        """Those of the lines that parse."""
        for line in re.finditer(r"[^\r\n]+", self.text):
            try:
                parsed = parse_definition(Source(line[0]))
            except TercetError:
                continue
            if parsed is not None:
                name, tree = parsed
                # A tree's span leaves out the parentheses at its ends, so go by the `=` and the comment.
                comment = (line[0] + "#").index("#", tree.end)
                written = line[0][line[0].index("=") + 1 : comment]
                start = line.start() + comment - len(written.lstrip())
                yield Definition(name.value, written.strip(), start)

    def find(self, name: str) -> Definition | None:
        """As the language finds a name: exactly, or else in another letter case."""
        alike = [each for each in self.definitions() if each.name.casefold() == name.casefold()]
        return next((each for each in alike if each.name == name), alike[0] if alike else None)

    def with_definition(self, name: str, expression: str) -> Self:
        if not re.fullmatch(r"[^\W\d]\w*", name):
            raise TercetError(f"a sensor's name is one word that begins with a letter, not {name[:40]!r}")
        if re.search(r"[\r\n\0]", expression):
            raise TercetError("an expression is one line")
        old = self.find(name)
        if old is not None:
            before, after = self.text[: old.start], self.text[old.start + len(old.expression) :]
            return replace(self, text=before + expression + after)
        ending = (_LINE_END.findall(self.text) or ["\n"])[-1]
        unended = self.text.lstrip("\ufeff") and not self.text.endswith(("\r", "\n"))
        return replace(self, text=f"{self.text}{ending if unended else ''}{name} = {expression}{ending}")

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
