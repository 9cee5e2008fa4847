"""What the page can ask for. Rectangles are in the frame's pixels; expressions use the file's size."""

import base64
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tercet.core.errors import TercetError
from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.core.verdict import shown
from tercet.core.workers import InlineWorkers
from tercet.core.writing import write_file
from tercet.picker.proposals import Patch, proposals_for, quoted
from tercet.picker.sensorfile import Definition, SensorFile
from tercet.picker.shelf import Shelf
from tercet.picker.sources import Source, Still
from tercet.sensors import syntax
from tercet.sensors.atlas import FONT_SUFFIX, TEMPLATE_SUFFIX, Atlas
from tercet.sensors.changes import ChangeMap
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.program import Program
from tercet.sensors.readers import Readers
from tercet.sensors.view import View, fit_of

MAX_LISTED = 200  # sensors of the file that are read for each picture
MAX_EXPRESSIONS = 16  # in one request: the proposals and the one being typed
KEPT_CUTS = 200  # a font's crops must outlast the rectangles that are drawn between them

Answer = dict[str, Any]


class Workbench:
    """One thread at a time may use it."""

    def __init__(self, source: Source, sensors: Path, atlas: Path) -> None:
        self.source, self.path, self.shelf = source, sensors, Shelf(atlas)
        self._changes, self._readers = ChangeMap(), Readers()
        self._cuts: dict[str, bytes] = {}  # pictures that are not in the atlas yet, as PNG files
        self._crops: dict[int, Image] = {}
        self._compiled_from: object = None
        self._definitions: list[Definition] = []
        self._trouble = ""  # why the sensor file cannot be used
        self._frame: Frame | None = None
        self._earlier: Frame | None = None
        self._stamp, self._index = 0, 0
        self._show(source.still(0))
        self._reload()
        if self._trouble:
            raise TercetError(self._trouble)

    def look(self, index: int | None, stamp: int, expressions: list[str]) -> Answer:
        """The picture, unless the page has that `stamp`, and every value. No `index` keeps the picture."""
        if index is not None and (self.source.count is None or index != self._index):
            if not 0 <= index < (self.source.count or 1):
                raise TercetError(f"there is no picture {index}")
            try:
                self._show(self.source.still(index))
            except TercetError as error:
                self._show(Still(None, note=str(error)))
            self._index = index
        self._reload()
        view, frame = self._view(), self._frame
        return {
            "stamp": self._stamp,
            "size": frame and frame.size,
            "picture": _data_url(_png(frame.image)) if frame and stamp != self._stamp else None,
            "label": self._still.label,
            "notes": [note for note in (self._still.note, self._trouble) if note],
            "sensors": [self._listed(each, view) for each in self._definitions[:MAX_LISTED]],
            "unlisted": len(self._definitions[MAX_LISTED:]),
            "values": [self._reading(text, view) for text in expressions[:MAX_EXPRESSIONS]],
            "templates": self.shelf.names(TEMPLATE_SUFFIX),
            "fonts": self.shelf.names(FONT_SUFFIX),
        }

    def propose(self, rect: Rect) -> Answer:
        """Sensors for the rectangle, and the number under which its pixels are kept."""
        view, frame = self._view(), self._frame
        if frame is None or min(rect[2:]) < 1 or not frame.rect.encloses(rect):
            raise TercetError(f"the rectangle {rect} is not inside the picture")
        if isinstance(view.fit, Undefined):
            raise TercetError(f"{view.fit.why}; resize the window, or change `size` in {self.path}")
        declared, pixels = view.fit.inverse().rect(rect), frame.image[rect.slices].copy()
        number = max(self._crops, default=0) + 1
        # Templates are in the declared size, as rectangles are.
        cut = _png(np.asarray(cv2.resize(pixels, declared[2:], interpolation=cv2.INTER_AREA)))
        self._crops[number], self._cuts[_cut_name(number)] = pixels, cut
        self._program.instruments.atlas.files[_cut_name(number) + TEMPLATE_SUFFIX] = cut
        self._crops.pop(number - KEPT_CUTS, None)
        self._cuts.pop(_cut_name(number - KEPT_CUTS), None)

        def read(text: str) -> Any:
            return self._reading(text, view).get("plain")

        patch = Patch(declared, pixels, _cut_name(number), self.shelf.names(FONT_SUFFIX), read)
        proposals = [asdict(proposal) for proposal in proposals_for(patch)]
        return {"rect": declared, "cut": number, "crop": _data_url(_png(pixels)), "proposals": proposals}

    def save(self, name: str, expression: str, replacing: str | None) -> Answer:
        """`replacing` is the expression that the page showed under this name, so no unseen one is lost."""
        file, expression = SensorFile.read(self.path), expression.strip()
        old = file.find(name)
        if old is not None and old.expression != replacing:
            raise TercetError(
                f"{self.path} now has `{old.name} = {old.expression}`; save again to replace it"
            )
        file.with_definition(name, expression)  # refuses a bad name before a template is named after it
        cuts = [cut for cut in self._cuts if quoted(cut) in expression]
        stems = [name[:50] + (f"_{n}" if len(cuts) > 1 else "") for n in range(1, len(cuts) + 1)]
        templates = {self.shelf.free_name(stem): cut for stem, cut in zip(stems, cuts, strict=True)}
        for template, cut in templates.items():
            expression = expression.replace(quoted(cut), quoted(template))
        file = file.with_definition(name, expression)
        self._compile(file.source, {template: self._cuts[cut] for template, cut in templates.items()})
        content, added = file.content(), []
        try:
            for template, cut in templates.items():
                added.append(self.shelf.add_template(template, self._cuts[cut]))
            write_file(self.path, content)
        except TercetError:
            for path in added:
                path.unlink()
            raise
        return {"expression": expression, "wrote": [str(path) for path in (self.path, *added)]}

    def cut(self, name: str, cut: int) -> Answer:
        self._crop(cut)
        return {"wrote": [str(self.shelf.add_template(name, self._cuts[_cut_name(cut)]))]}

    def teach(self, name: str, crops: list[tuple[int, str]]) -> Answer:
        path, characters = self.shelf.teach(name, [(self._crop(cut), label) for cut, label in crops])
        return {"wrote": [str(path)], "characters": characters}

    def _crop(self, cut: int) -> Image:
        if cut not in self._crops:
            raise TercetError("that rectangle was drawn too long ago; draw it again")
        return self._crops[cut]

    def _show(self, still: Still) -> None:
        self._still = still
        frame = None if still.image is None else self._changes.advance(still.image)
        if frame is not self._frame:
            self._frame, self._earlier, self._stamp = frame, self._frame, self._stamp + 1

    def _view(self) -> View:
        """`@` is the last picture that differed, so that a change can be tried out at leisure."""
        size, layout = self._program.size, self._still.layout
        base = None if self._earlier is None else View(self._earlier, layout, fit_of(size, self._earlier))
        return View(self._frame, layout, fit_of(size, self._frame), base)

    def _reload(self) -> None:
        """Follows what an editor, or the picker itself, did to the file and the atlas."""
        compiled_from, self._compiled_from = self._compiled_from, None
        try:
            file = SensorFile.read(self.path)
            self._compiled_from = file, self.shelf.listing()
            if self._compiled_from != compiled_from:
                self._definitions, self._trouble = list(file.definitions()), ""
                self._program = self._compile(file.source, self._cuts)
        except TercetError as error:
            self._trouble, self._program = str(error), self._compile(syntax.Source(""), self._cuts)

    def _compile(self, source: syntax.Source, templates: dict[str, bytes]) -> Program:
        atlas = Atlas(self.shelf.folder, {name + TEMPLATE_SUFFIX: png for name, png in templates.items()})
        return Program(source, Instruments(atlas, InlineWorkers(), self._readers))

    def _listed(self, definition: Definition, view: View) -> Answer:
        name, expression = definition.name, definition.expression
        reading = {"why": "the file has an error"} if self._trouble else self._reading(name, view, name)
        return {"name": name, "expression": expression, **reading}

    def _reading(self, text: str, view: View, sensor: str | None = None) -> Answer:
        """A `value` as the language writes it, `why` it is undefined, or an `error`; and where it looks."""
        try:
            expression = self._program.expression(text)
            value = expression.evaluate(view)
        except TercetError as error:
            return {"error": re.sub(r"^<expression>:\d+:\d+: ", "", str(error))}
        regions = [rect for name, rect in expression.regions(view) if sensor in (None, name)]
        if isinstance(value, Undefined):
            return {"why": value.why, "regions": regions}
        written = str(list(value)) if isinstance(value, tuple) else shown(value)
        return {"value": written, "plain": value, "regions": regions}


def _cut_name(number: int) -> str:
    """With a space, so that it is never the name of a template that the picker has saved."""
    return f"cut {number}"


def _png(image: Image) -> bytes:
    """Without alpha, which a capture leaves at any value."""
    opaque = cv2.cvtColor(image, cv2.COLOR_BGRA2BGR)
    return cv2.imencode(".png", opaque, [cv2.IMWRITE_PNG_COMPRESSION, 2])[1].tobytes()


def _data_url(png: bytes) -> str:
    return "data:image/png;base64," + base64.b64encode(png).decode()
