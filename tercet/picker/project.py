"""The sensor file and the atlas, and each change that the page can make to them.

A change that would lose something unseen, or break a line that worked, is refused and writes nothing.
"""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tercet.core.errors import TercetError, listed
from tercet.core.locator import quoted
from tercet.core.recent import Recent
from tercet.core.workers import InlineWorkers
from tercet.core.writing import write_file
from tercet.picker.atlas_folder import AtlasFolder
from tercet.picker.compilation import Compilation, compile_file
from tercet.picker.references import SUFFIXES, FileKind, files_in
from tercet.picker.sensorfile import Definition, SensorFile
from tercet.sensors.atlas import TEMPLATE_SUFFIX, Atlas
from tercet.sensors.calls import Functions
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program
from tercet.sensors.readers import Readers

KEPT_CUTS = 200  # a font's crops must outlast the rectangles that are drawn between them
MAX_NAMED = 5  # sensors that a refusal names

Answer = dict[str, Any]


class Project:
    def __init__(self, sensors: Path, atlas: Path, functions: Functions) -> None:
        self.path, self.atlas = sensors, AtlasFolder(atlas)
        self._readers, self._functions = Readers(), functions
        self._cuts: Recent[str, bytes] = Recent(KEPT_CUTS)  # templates that are not in the atlas yet, as PNG
        self._compiled_from: object = None
        self.file_error = ""  # why no line of the sensor file can be used
        self.reload()
        errors = self.compilation.errors
        if self.file_error or (errors and not self.compilation.definitions):
            raise TercetError(self.file_error or errors[min(errors)])

    def reload(self) -> None:
        """Follows what an editor, or the picker itself, did to the file and the atlas."""
        compiled_from, self._compiled_from = self._compiled_from, None
        try:
            file = SensorFile.read(self.path)
            self._compiled_from = file, self.atlas.listing()
            if self._compiled_from != compiled_from:
                self.file_error, self.compilation = "", self._compile(file, self._cuts)
        except TercetError as error:
            self.file_error, self.compilation = (
                str(error),
                self._compile(SensorFile(self.path, ""), self._cuts),
            )

    def add_unsaved_template(self, number: int, png: bytes) -> str:
        """Lets expressions use a template before it is saved, and returns its name for that."""
        name = f"cut {number}"  # with a space, so that it is never a name that the picker has saved
        self._cuts[name] = self.compilation.program.instruments.atlas.files[name + TEMPLATE_SUFFIX] = png
        return name

    def save(self, name: str, expression: str, replacing: str | None) -> Answer:
        """`replacing` is the expression that the page showed under this name, so no unseen one is lost."""
        file, expression = SensorFile.read(self.path), expression.strip()
        old = file.find(name, replacing)
        if old is not None and old.expression not in (replacing, expression):
            raise TercetError(f"{self._now_has(old)}; save again to replace it")
        return self._put(file, old, name, expression)

    def rename(self, name: str, replacing: str, to: str, expression: str) -> Answer:
        """Renames a sensor, also where others use it, and gives it `expression`."""
        file = SensorFile.read(self.path)
        old, other = self._shown(file, name, replacing), file.find(to)
        if other is not None and other.name.casefold() != old.name.casefold():
            raise TercetError(f"{self.path} has a sensor {other.name} already; choose another name")
        renamed = file.with_name(old, to)
        same_line = next(each for each in renamed.definitions() if each.line == old.line)
        return self._put(renamed, same_line, to, expression.strip())

    def delete(self, name: str, replacing: str) -> Answer:
        file = SensorFile.read(self.path)
        old = self._shown(file, name, replacing)
        _refuse_if_used(old.name, [each for each in file.users(file.uses_of(old)) if each != old])
        write_file(self.path, file.without(old).content())
        return {"wrote": [str(self.path)]}

    def rename_file(self, kind: FileKind, name: str, to: str) -> Answer:
        """Renames a template or a font, also in the sensors that use it."""
        file, path = SensorFile.read(self.path), self.atlas.existing(name, SUFFIXES[kind])
        changed = file.with_replaced(partial(files_in, kind=kind, name=name), quoted(to))
        content = changed.content()
        renamed = self.atlas.rename(path, to, SUFFIXES[kind])
        try:
            if changed != file:
                write_file(self.path, content)
        except TercetError:
            renamed.rename(path)
            raise
        return {"wrote": [str(renamed), *[str(self.path)] * (changed != file)], "deleted": [str(path)]}

    def delete_file(self, kind: FileKind, name: str) -> Answer:
        path = self.atlas.existing(name, SUFFIXES[kind])
        _refuse_if_used(name, SensorFile.read(self.path).users(partial(files_in, kind=kind, name=name)))
        path.unlink()
        return {"deleted": [str(path)]}

    def _shown(self, file: SensorFile, name: str, expression: str) -> Definition:
        """The sensor, if it is still as the page showed it."""
        old = file.find(name, expression)
        if old is None:
            raise TercetError(f"{self.path} has no sensor {name} any more")
        if old.expression != expression:
            raise TercetError(f"{self._now_has(old)}; open it again")
        return old

    def _now_has(self, sensor: Definition) -> str:
        return f"{self.path} now has `{sensor.name} = {sensor.expression}`"

    def _put(self, file: SensorFile, old: Definition | None, name: str, expression: str) -> Answer:
        """Writes one definition, and the unsaved templates that it uses."""

        def changed(text: str) -> SensorFile:
            return file.with_definition(name, text) if old is None else file.with_expression(old, text)

        changed(expression)  # refuses a bad name before a template is named after it
        cuts = [cut for cut in self._cuts if quoted(cut) in expression]
        stems = [name[:50] + (f"_{n}" if len(cuts) > 1 else "") for n in range(1, len(cuts) + 1)]
        templates = {}
        for stem, cut in zip(stems, cuts, strict=True):
            template = self.atlas.free_name(stem)
            templates[template] = self._cuts[cut]
            expression = expression.replace(quoted(cut), quoted(template))
        new = changed(expression)
        self._check(new, templates, (old or list(new.definitions())[-1]).line)
        content, added = new.content(), []
        try:
            for template, png in templates.items():
                added.append(self.atlas.add_template(template, png))
            write_file(self.path, content)
        except TercetError:
            for path in added:
                path.unlink()
            raise
        return {"expression": expression, "wrote": [str(path) for path in (self.path, *added)]}

    def _check(self, file: SensorFile, templates: Mapping[str, bytes], saved_line: int) -> None:
        """Raises unless the saved line compiles, and every other line that did so before."""
        self.reload()
        before, after = self.compilation, self._compile(file, templates)
        bad_before = {*before.errors, *before.skipped} - {saved_line}
        for line, error in (*after.errors.items(), *after.skipped.items()):
            if line not in bad_before:
                raise TercetError(error)

    def _compile(self, file: SensorFile, templates: Mapping[str, bytes]) -> Compilation:
        atlas = Atlas(self.atlas.folder, {name + TEMPLATE_SUFFIX: png for name, png in templates.items()})
        instruments = Instruments(atlas, InlineWorkers(), self._readers)
        return compile_file(file, lambda source: Program(source, instruments, None, self._functions))


def _refuse_if_used(name: str, users: list[Definition]) -> None:
    if users:
        names = listed([each.name for each in users], MAX_NAMED)
        raise TercetError(
            f"{name} is used by {names}; change or delete {'those' if users[1:] else 'that'} first"
        )
