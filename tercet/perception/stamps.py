"""Reads a counter without the network, when it shows only glyphs that were read there before.

A stamp is a stretch of columns that hold ink, or the gap between two. It is known again only bit for bit.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.perception.rectangle import Line, inside

MAX_STAMPS = 512  # then it starts afresh, so that memory stays flat
_INKED = re.compile(rb"\x01+")


@dataclass(slots=True)
class Stamps:
    """What was read in one window of a picture. Its fields are JSON values, for recordings."""

    window: list[int]
    around: str  # a digest of all pixels outside the window, which the checks for cuts and covers have passed
    background: int
    extent: list[int] = field(default_factory=list)  # the first and last column that a stamp has been in
    texts: dict[str, str | None] = field(default_factory=dict)  # None where readings disagreed

    def read(self, picture: Image, rect: Rect) -> str | None:
        window = Rect(*self.window)
        if self.around != _digest_around(picture, rect, window):
            return None
        stamps = list(self._stamps(picture))
        texts = [text for key, _, _ in stamps if (text := self.texts.get(key)) is not None]
        known = stamps and len(texts) == len(stamps)
        return (
            "".join(texts)
            if known and self.extent[0] <= stamps[0][1] and stamps[-1][2] <= self.extent[1]
            else None
        )

    def _stamps(self, picture: Image) -> Iterator[tuple[str, int, int]]:
        """Each stamp's key and columns."""
        window, end = Rect(*self.window), None
        columns = picture[window.slices].view(np.uint32)[..., 0].T
        for found in _INKED.finditer((columns != self.background).any(axis=1).tobytes()):
            start, stop = found.span()
            if end is not None:
                yield f"gap {start - end}", window.x + end, window.x + start
            yield (
                hashlib.sha256(columns[start:stop].tobytes()).hexdigest()[:20],
                window.x + start,
                window.x + stop,
            )
            end = stop


def learned(stamps: Stamps | None, picture: Image, rect: Rect, line: Line) -> Stamps:
    """`stamps` with those of a line that was read without doubt, or new ones if its surroundings differ."""
    if (
        not stamps
        or len(stamps.texts) > MAX_STAMPS
        or stamps.around != _digest_around(picture, rect, Rect(*stamps.window))
    ):
        window = Rect(rect.x, line.box.y - 2, rect.width, line.box.height + 4).overlap(rect) or rect
        colours, counts = np.unique(picture[window.slices].view(np.uint32), return_counts=True)
        stamps = Stamps(list(window), _digest_around(picture, rect, window), int(colours[counts.argmax()]))
    found = list(stamps._stamps(picture))
    texts = [
        "".join(glyph.char for glyph in line.glyphs if start <= glyph.centre < stop)
        for _, start, stop in found
    ]
    # A narrow glyph whose centre was put beside its ink would teach the wrong stamps.
    if found and "".join(texts[::2]) == "".join(
        glyph.char for glyph in inside(line.glyphs, rect) if glyph.char != " "
    ):
        for (key, _, _), text in zip(found, texts, strict=True):
            stamps.texts[key] = text if stamps.texts.get(key, text) == text else None
        stamps.extent = [min([found[0][1], *stamps.extent]), max([found[-1][2], *stamps.extent])]
    return stamps


def _digest_around(picture: Image, rect: Rect, window: Rect) -> str:
    rest = picture.copy()
    rest[window.slices] = 0
    return f"{rect} {picture.shape} {hashlib.sha256(rest.data).hexdigest()}"
