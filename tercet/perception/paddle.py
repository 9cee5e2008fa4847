"""The two PP-OCR networks: a detector that finds lines on any background, and the second recogniser."""

import functools
import importlib.util
import os
import unicodedata
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tercet.core.errors import TercetError
from tercet.core.files import read_text
from tercet.core.images import Image
from tercet.perception.reading import Glyph
from tercet.perception.sessions import session

LINE_HEIGHT = 48  # pixels; what the recogniser was trained on
STEP = 8  # pixels of its input for each column of its output
MAX_LINE_WIDTH = 3200  # pixels of input, about 200 letters; longer lines are squeezed to bound memory


class Paddle:
    """The models in `folder`, else in TERCET_MODELS, else those of rapidocr. Each is loaded on first use."""

    def __init__(self, folder: Path | None = None) -> None:
        named = os.environ.get("TERCET_MODELS")
        self.folder = folder or (Path(named) if named else None)
        if self.folder is not None:  # a wrong folder should fail now, before any input is sent
            _find(self.folder, "rec")
            _find(self.folder, "det")

    def warm(self) -> None:
        self.read(np.full((LINE_HEIGHT, LINE_HEIGHT, 3), 255, np.uint8))
        session(_find(self.folder, "det"), gpu=True)

    def read(self, crop: Image) -> list[Glyph]:
        """The characters of one line. Their boxes are rough, because the model gives only their centres."""
        path, (height, width) = _find(self.folder, "rec"), crop.shape[:2]
        size = (min(max(round(width * LINE_HEIGHT / height / STEP), 2) * STEP, MAX_LINE_WIDTH), LINE_HEIGHT)
        how = cv2.INTER_AREA if height > LINE_HEIGHT else cv2.INTER_CUBIC
        chances, alphabet = _run(path, cv2.resize(crop, size, interpolation=how)), _alphabet(path)
        if len(alphabet) != chances.shape[1]:
            raise TercetError(
                f"{path}: it has {chances.shape[1] - 2} characters, but its list has {len(alphabet) - 2}"
            )
        best, glyphs = chances.argmax(axis=1), []
        for run in np.split(np.arange(len(best)), np.flatnonzero(np.diff(best)) + 1):
            if char := alphabet[best[run[0]]]:
                x = (float(run.mean()) + 0.5) * width / len(best)
                half = height * (0.37 if unicodedata.east_asian_width(char[0]) == "W" else 0.2)
                probability = float(chances[run, best[run[0]]].max())
                glyphs.append(Glyph(char, x - half, x + half, height / 8, height * 7 / 8, probability))
        return glyphs

    def characters(self) -> frozenset[str]:
        return _characters(_find(self.folder, "rec"))

    def textness(self, picture: Image) -> NDArray[np.float32]:
        """For each pixel, the chance that it lies in the core of a line. Sides are multiples of 32."""
        chances: NDArray[np.float32] = _run(_find(self.folder, "det"), picture)[0]
        return chances


@functools.cache
def _find(folder: Path | None, role: str) -> Path:
    folder = folder or _bundled()
    found = sorted(path for path in folder.glob("*.onnx") if role in path.stem.lower())
    if not found:
        raise TercetError(
            f"{folder}: no text model named *{role}*.onnx is there; the folder needs a PP-OCR "
            "detector (*det*.onnx) and a recogniser (*rec*.onnx)"
        )
    return found[0]


def _bundled() -> Path:
    # Importing rapidocr would cost a second and set up logging; only its files are wanted.
    spec = importlib.util.find_spec("rapidocr")
    if spec is None or spec.origin is None:
        raise TercetError("reading text needs models: run pip install rapidocr, or set TERCET_MODELS")
    return Path(spec.origin).parent / "models"


def _run(path: Path, picture: NDArray[Any]) -> Any:
    planes = np.stack([picture] * 3) if picture.ndim == 2 else picture[..., :3].transpose(2, 0, 1)
    batch = np.ascontiguousarray(planes, np.float32)[None]
    batch /= 127.5
    batch -= 1
    model = session(path, gpu=True)
    return model.run(None, {model.get_inputs()[0].name: batch})[0][0]


@functools.cache
def _characters(path: Path) -> frozenset[str]:
    return frozenset(_alphabet(path))


@functools.cache
def _alphabet(path: Path) -> tuple[str, ...]:
    listed = session(path, gpu=True).get_modelmeta().custom_metadata_map.get("character")
    chars = (listed or read_text(path.with_suffix(".txt"))).removesuffix("\n").split("\n")
    # The model hesitates between "," and its full-width twin, which no screen means differently.
    plain = (unicodedata.normalize("NFKC", char) if "\uff01" <= char <= "\uff5e" else char for char in chars)
    return ("", *plain, " ")
