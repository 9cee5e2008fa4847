"""Adds templates and fonts to an atlas folder. It replaces no template, and a font only gains glyphs."""

import json
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from tercet.core.errors import TercetError
from tercet.core.files import find_ignoring_case, read_bytes
from tercet.core.images import MAX_FILE_BYTES, Image
from tercet.core.writing import write_file
from tercet.perception.font import load_font, teach_font
from tercet.sensors.atlas import FONT_SUFFIX, TEMPLATE_SUFFIX

_DEVICES = r"con|prn|aux|nul|(com|lpt)\d"  # Windows takes a file of such a name for a device


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._found: dict[Path, bytes | None] = {}  # each font as it was before the picker taught it
        self._left: dict[Path, bytes] = {}  # and as the picker left it

    def names(self, suffix: str) -> list[str]:
        return [name[: -len(suffix)] for name, _ in self.listing() if name.lower().endswith(suffix)]

    def listing(self) -> list[tuple[str, int]]:
        """The files, each with the time of its last change."""
        files = filter(Path.is_file, self.folder.glob("[!.]*"))
        return sorted((path.name, path.stat().st_mtime_ns) for path in files)

    def free_name(self, wanted: str) -> str:
        taken = {name.casefold() for name in self.names(TEMPLATE_SUFFIX)}
        names = (wanted if n == 1 else f"{wanted}_{n}" for n in count(1))
        return next(name for name in names if name.casefold() not in taken and _is_plain(name))

    def add_template(self, name: str, png: bytes) -> Path:
        path = self._path(name, TEMPLATE_SUFFIX)
        if path.exists() or path.is_symlink():
            raise TercetError(f"{path} exists; choose another name, or remove that file first")
        write_file(path, png)
        return path

    def teach(self, name: str, samples: Sequence[tuple[Image, str]]) -> tuple[Path, str]:
        """Returns the file and its characters. Teaching again takes back what the last lesson added."""
        path = self._path(name, FONT_SUFFIX)
        if path.is_symlink():
            raise TercetError(f"{path} is a link to a file elsewhere; choose another name")
        now = read_bytes(path, MAX_FILE_BYTES) if path.exists() else None
        if now is None or now != self._left.get(path):
            self._found[path] = now
        font = json.loads(teach_font(samples))
        if (found := self._found[path]) is not None:
            load_font(name, found)
            old = json.loads(found)
            added = [glyph for glyph in font["glyphs"] if glyph not in old["glyphs"]]
            font = {**old, "glyphs": old["glyphs"] + added}
        content = (json.dumps(font, indent=1, ensure_ascii=False) + "\n").encode()
        characters = {glyph.char for glyph in load_font(name, content).glyphs}
        write_file(path, content)
        self._left[path] = content
        return path, "".join(sorted(characters))

    def _path(self, name: str, suffix: str) -> Path:
        if not _is_plain(name):
            raise TercetError(f"a name in the atlas is 1 to 60 letters, digits, _ and -, not {name[:70]!r}")
        return find_ignoring_case(self.folder / f"{name}{suffix}")


def _is_plain(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w-]{0,59}", name)) and not re.fullmatch(_DEVICES, name, re.IGNORECASE)
