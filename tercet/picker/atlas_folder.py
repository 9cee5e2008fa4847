"""The templates and fonts of an atlas folder. No file is written over, and a font loses no glyph."""

import json
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import cv2

from tercet.core.errors import TercetError
from tercet.core.files import find_ignoring_case, read_bytes
from tercet.core.images import MAX_FILE_BYTES, Image
from tercet.core.writing import write_file
from tercet.perception.font import TaughtGlyph, load_font, teach_font
from tercet.sensors.atlas import FONT_SUFFIX, TEMPLATE_SUFFIX

SAME_INK = 64  # levels of 255; one glyph, cut twice, differs by less in every pixel
_DEVICES = r"con|prn|aux|nul|(com|lpt)\d"  # Windows takes a file of such a name for a device


class Taught(NamedTuple):
    path: Path
    characters: str  # all that the font knows now
    relabelled: dict[str, str]  # the old character of a glyph, and its new one


class AtlasFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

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
        path = self._unused(self._path(name, TEMPLATE_SUFFIX))
        write_file(path, png)
        return path

    def teach(self, name: str, samples: Sequence[tuple[Image, str]]) -> Taught:
        """Adds the crops' glyphs. One that the font knew as another character gets the new label."""
        path = self._path(name, FONT_SUFFIX)
        if path.is_symlink():
            raise TercetError(f"{path} is a link to a file elsewhere; choose another name")
        lesson = teach_font(samples)
        font, relabelled = json.loads(lesson), {}
        if path.exists():
            found = read_bytes(path, MAX_FILE_BYTES)
            known, new = load_font(name, found).glyphs, load_font(name, lesson).glyphs
            old = json.loads(found)
            for glyph, entry in zip(known, old["glyphs"], strict=True):
                twin = next((each for each in new if _same_shape(glyph, each)), glyph)
                if twin.char != glyph.char:
                    relabelled[glyph.char] = entry["char"] = twin.char
            added = [entry for entry in font["glyphs"] if entry not in old["glyphs"]]
            font = {**old, "glyphs": old["glyphs"] + added}
        content = (json.dumps(font, indent=1, ensure_ascii=False) + "\n").encode()
        characters = {glyph.char for glyph in load_font(name, content).glyphs}
        write_file(path, content)
        return Taught(path, "".join(sorted(characters)), relabelled)

    def existing(self, name: str, suffix: str) -> Path:
        """One of `names`, which need not be a name that the picker would give."""
        files = (file for file, _ in self.listing() if file.lower().endswith(suffix))
        file = next((file for file in files if file[: -len(suffix)] == name), None)
        if file is None:
            raise TercetError(f"{self.folder} has no {name[:70] + suffix!r}")
        return self.folder / file

    def rename(self, path: Path, name: str, suffix: str) -> Path:
        taken = self._path(name, suffix)
        if not (taken.exists() and taken.samefile(path) and not taken.is_symlink()):  # only its case changes
            self._unused(taken)
        return path.rename(self.folder / f"{name}{suffix}")

    def _unused(self, path: Path) -> Path:
        if path.exists() or path.is_symlink():
            raise TercetError(f"{path} exists; choose another name, or delete that one first")
        return path

    def _path(self, name: str, suffix: str) -> Path:
        if not _is_plain(name):
            raise TercetError(f"a name in the atlas is 1 to 60 letters, digits, _ and -, not {name[:70]!r}")
        return find_ignoring_case(self.folder / f"{name}{suffix}")


def _is_plain(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w-]{0,59}", name)) and not re.fullmatch(_DEVICES, name, re.IGNORECASE)


def _same_shape(one: TaughtGlyph, other: TaughtGlyph) -> bool:
    alike = (one.ink.shape, one.drop) == (other.ink.shape, other.drop)
    return alike and int(cv2.absdiff(one.ink, other.ink).max()) <= SAME_INK
