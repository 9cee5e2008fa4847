"""Makes the text measures of one runtime, and holds what they share."""

from pathlib import Path

import cv2
import numpy as np

from tercet.core.errors import TercetError
from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.core.recent import Recent
from tercet.perception.elements import ElementReader
from tercet.perception.font import Font
from tercet.perception.locating import Matches, Query
from tercet.perception.page import KEPT_PAGES, Line, PageReader
from tercet.perception.recogniser import Recogniser
from tercet.perception.transcript import plain
from tercet.sensors.comparisons import Comparisons
from tercet.sensors.following import ElementSearch, KnownTables
from tercet.sensors.measure import Measure, Search
from tercet.sensors.regions import RegionNumber, RegionText
from tercet.sensors.searches import Lines, TextSearch

MAX_PHRASE = 500  # characters of a text to search for
TESSERACT_HEIGHT = 64  # pixels to which a low region is enlarged; Tesseract wants letters of 30 or so
TESSERACT_SECONDS = 10


class Readers:
    """The text measures of one runtime.

    `models` is a folder with a PP-OCR detector and recogniser. It defaults to the folder named by
    TERCET_MODELS, and then to the models that come with rapidocr.
    """

    def __init__(self, models: Path | None = None) -> None:
        self.pages = PageReader(Recogniser(models))
        self.elements = ElementReader(self.pages)
        self.comparisons = Comparisons()
        self._frames: Recent[int, Frame] = Recent(KEPT_PAGES)

    def warm(self, *, controls: bool = False) -> None:
        """Loads the models for text, and those for `controls`, which a first reading would wait for."""
        self.pages.warm()
        if controls:
            self.elements.controls.warm()

    def number(
        self, *, integer: bool, digits: int | None, font: Font | None, nth: int | None = None
    ) -> Measure[int | float]:
        """The one number in a region. Make one for each region, since it learns that region's glyphs."""
        return RegionNumber(self.pages.recogniser, integer, digits, font, nth)

    def text(self, *, font: Font | None) -> Measure[str]:
        """The text in a region: "" if it is empty, and several lines joined by newlines."""
        return RegionText(self.pages.recogniser, font)

    def search(self, text: str, *, every: bool = False, exact: bool = False) -> Measure[Search]:
        """Where `text` is.

        Without `every`, the answer may lack some places, such as those that appeared after the first was
        found. That is enough to know that it is present; a target needs `every` place.
        """
        if not 0 < len(plain(text)) <= MAX_PHRASE:
            raise TercetError(f"a text to look for needs 1 to {MAX_PHRASE} characters besides spaces")
        return TextSearch(self.pages, self._frames, text, every, exact)

    def lines(self, rereads: int | None = None) -> Measure[tuple[Line, ...]]:
        """All the text in a rectangle, label by label, in reading order."""
        return Lines(self.pages, rereads)

    def element_search(self, query: Query, tables: KnownTables) -> Measure[Matches]:
        return ElementSearch(self.elements, self._frames, tables, query)

    def second_opinion(self, image: Image, rect: Rect) -> str | None:
        """What Tesseract reads in `rect`, or None without it. It takes a tenth of a second or more."""
        inside = rect.overlap(Rect(0, 0, image.shape[1], image.shape[0]))
        if inside is None:
            return None
        try:
            import pytesseract
        except ImportError:
            return None
        crop, zoom = image[inside.slices][..., :3], max(1.0, TESSERACT_HEIGHT / inside.height)
        ink = np.abs(crop - np.median(crop, axis=(0, 1))).max(axis=2).astype(np.uint8)
        ink = cv2.resize(ink, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
        page = 255 - np.pad(cv2.normalize(ink, ink, 0, 255, cv2.NORM_MINMAX), 12)
        try:
            return str(pytesseract.image_to_string(page, config="--psm 6", timeout=TESSERACT_SECONDS)).strip()
        except (OSError, RuntimeError):  # the program is missing, failed or timed out
            return None

    def forget(self) -> None:
        """Pages are read afresh from now on."""
        self.pages.forget()
        self.elements.forget()
        self._frames.clear()
