"""The picture, and what is read from it.

Rectangles are in the frame's pixels; expressions use the file's size.
A request that works on pixels names the `stamp` of the picture in view, since the source may have moved on.
"""

import base64
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tercet.core.elements import Element
from tercet.core.errors import TercetError
from tercet.core.frame import Frame
from tercet.core.geometry import Point, Rect
from tercet.core.images import Image
from tercet.core.locator import Locator
from tercet.core.ports import Layout
from tercet.core.recent import Recent
from tercet.core.samples import taken
from tercet.grounding.naming import element_at, element_in, simplest_locator
from tercet.picker.locator_proposals import proposals_by
from tercet.picker.project import KEPT_CUTS, Answer, Project
from tercet.picker.proposals import Patch, Proposal, proposals_for
from tercet.picker.readings import reading_of, reading_of_sensor
from tercet.picker.references import SUFFIXES
from tercet.picker.sources import Source, Still
from tercet.sensors.calls import Functions
from tercet.sensors.changes import ChangeMap
from tercet.sensors.finding import MARGIN
from tercet.sensors.measure import Undefined
from tercet.sensors.samples import Sampler, Samples
from tercet.sensors.view import View, fit_of

MAX_LISTED = 200  # sensors of the file that are read for each picture
MAX_EXPRESSIONS = 24  # in one request: the proposals and the one being typed
LIKELY = 4  # the last rank of a rectangle's proposals that a click still offers
KEPT_FRAMES = 8  # a page is at most a few pictures behind


class Workbench:
    """One thread at a time may use it."""

    def __init__(
        self, source: Source, sensors: Path, atlas: Path, functions: Functions | None = None
    ) -> None:
        self.source = source
        self._changes = ChangeMap()
        self._crops: Recent[int, Image] = Recent(KEPT_CUTS)
        self._pictures: Recent[int, tuple[Frame, Layout]] = Recent(KEPT_FRAMES)  # by stamp
        self._frame: Frame | None = None
        self._earlier: Frame | None = None
        self._stamp, self._index = 0, 0
        self._show(source.still(0))
        self.project = Project(sensors, atlas, functions or {})
        self._sampler = Sampler(taken)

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
        project = self.project
        project.reload()
        view, frame, definitions = self._view(), self._frame, project.compilation.definitions
        return {
            "stamp": self._stamp,
            "size": frame and frame.size,
            "picture": _data_url(_png(frame.image)) if frame and stamp != self._stamp else None,
            "label": self._still.label,
            "notes": [note for note in (self._still.note, project.file_error) if note],
            "errors": list(project.compilation.errors.values()),
            "sensors": [
                reading_of_sensor(project.compilation, each, view) for each in definitions[:MAX_LISTED]
            ],
            "unlisted": len(definitions[MAX_LISTED:]),
            "values": [reading_of(project.compilation, text, view) for text in expressions[:MAX_EXPRESSIONS]],
            "atlas": {kind: project.atlas.names(suffix) for kind, suffix in SUFFIXES.items()},
        }

    def propose(self, rect: Rect, stamp: int | None = None) -> Answer:
        """Sensors for a drawn rectangle. If it is around one element that has a name, its locator leads."""
        view = self._view(stamp)
        answer, proposals = self._of_rectangle(rect, view)
        element = element_in(view, self.project.compilation.program.instruments, rect)
        located = self._of_element(element, view, clicked=False) if isinstance(element, Element) else []
        # A drawn rectangle asks for a value, so the editor starts with the locator's first sensor.
        return answer | {"proposals": list(map(asdict, located + proposals)), "first": int(bool(located))}

    def pick(self, point: Point, stamp: int | None = None) -> Answer:
        """The locator and the sensors of the element that was clicked, and then those of its rectangle."""
        view = self._view(stamp)
        element = element_at(view, self.project.compilation.program.instruments, point)
        if isinstance(element, Undefined):
            raise TercetError(f"nothing to name at {point}: {element.why}. Drag a rectangle there instead")
        rect = element.rect.grown(MARGIN if element.role in ("text", "link") else 0)
        rect = (view.frame and rect.overlap(view.frame.rect)) or rect
        answer, proposals = self._of_rectangle(rect, view)
        located = self._of_element(element, view, clicked=True)
        proposals = [each for each in proposals if each.rank <= LIKELY or not located]
        return answer | {"proposals": list(map(asdict, located + proposals)), "first": 0}

    def cut(self, name: str, rect: Rect, stamp: int | None = None) -> Answer:
        declared, pixels = self._drawn(rect, self._view(stamp))
        path = self.project.atlas.add_template(name, _template(pixels, declared))
        return {"wrote": [str(path)], "crop": _data_url(_png(pixels))}

    def teach(self, name: str, crops: list[tuple[int, str]]) -> Answer:
        if any(cut not in self._crops for cut, _ in crops):
            raise TercetError("a crop was drawn too long ago; remove it, and draw it again")
        taught = self.project.atlas.teach(name, [(self._crops[cut], label) for cut, label in crops])
        return {"wrote": [str(taught.path)], "characters": taught.characters, "relabelled": taught.relabelled}

    def _of_rectangle(self, rect: Rect, view: View) -> tuple[Answer, list[Proposal]]:
        """`cut` is the number under which its pixels are kept."""
        declared, pixels = self._drawn(rect, view)
        number = max(self._crops, default=0) + 1
        self._crops[number] = pixels
        template = self.project.add_unsaved_template(number, _template(pixels, declared))
        fonts = self.project.atlas.names(SUFFIXES["font"])
        patch = Patch(declared, pixels, template, fonts, partial(self._value, view))
        answer = {"drawn": rect, "rect": declared, "cut": number, "crop": _data_url(_png(pixels))}
        return answer, proposals_for(patch)

    def _of_element(self, element: Element, view: View, *, clicked: bool) -> list[Proposal]:
        instruments = self.project.compilation.program.instruments
        found = (simplest_locator(view, instruments, element, changing=each) for each in (False, True))
        simplest, steady = (each if isinstance(each, Locator) else None for each in found)
        return proposals_by(element, simplest, steady, partial(self._value, view), clicked=clicked)

    def _value(self, view: View, text: str) -> Any:
        return reading_of(self.project.compilation, text, view).get("plain")

    def _drawn(self, rect: Rect, view: View) -> tuple[Rect, Image]:
        """The rectangle as the sensor file writes it, and its pixels."""
        if view.frame is None or min(rect[2:]) < 1 or not view.frame.rect.encloses(rect):
            raise TercetError(f"the rectangle {rect} is not inside the picture")
        if isinstance(view.fit, Undefined):
            raise TercetError(f"{view.fit.why}; resize the window, or change `size` in {self.project.path}")
        if why := self.project.compilation.missing.get("size"):
            raise TercetError(f"{why}, and rectangles are written in that size")
        return view.fit.inverse().rect(rect), view.frame.image[rect.slices].copy()

    def _show(self, still: Still) -> None:
        self._still = still
        frame = None if still.image is None else self._changes.advance(still.image)
        if frame is not self._frame:
            self._frame, self._earlier, self._stamp = frame, self._frame, self._stamp + 1
        if frame is not None:
            self._pictures[self._stamp] = frame, still.layout

    def _view(self, stamp: int | None = None) -> View:
        """`@` is the last picture that differed, so that a change can be tried out at leisure."""
        if stamp is not None and stamp != self._stamp:
            if stamp not in self._pictures:
                raise TercetError("the picture has changed meanwhile; try again")
            return self._view_of(*self._pictures[stamp])
        layout = self._still.layout
        base = None if self._earlier is None else self._view_of(self._earlier, layout)
        return self._view_of(self._frame, layout, base)

    def _view_of(self, frame: Frame | None, layout: Layout, base: View | None = None) -> View:
        """Functions and files are read anew for each view, on the caller's thread."""
        self._sampler.now = max(0, self._sampler.now) + 1
        fit = fit_of(self.project.compilation.program.size, frame)
        return View(frame, layout, fit, base, samples=Samples(self._sampler, self._sampler.now))


def _template(pixels: Image, declared: Rect) -> bytes:
    """Templates are in the declared size, as rectangles are."""
    return _png(np.asarray(cv2.resize(pixels, declared[2:], interpolation=cv2.INTER_AREA)))


def _png(image: Image) -> bytes:
    """Without alpha, which a capture leaves at any value."""
    opaque = cv2.cvtColor(image, cv2.COLOR_BGRA2BGR)
    return cv2.imencode(".png", opaque, [cv2.IMWRITE_PNG_COMPRESSION, 2])[1].tobytes()


def _data_url(png: bytes) -> str:
    return "data:image/png;base64," + base64.b64encode(png).decode()
