"""Tells a greyed-out control by how its words compare with the others on the screen."""

import numpy as np

from tercet.core.geometry import Rect
from tercet.perception.labels import Label, LabelledPage

FADED, STRONG = 0.5, 0.75  # of the usual contrast; between them lie both quiet and disabled controls
GREY = 45  # levels between a colour's channels; white on orange is pale by design
SAMPLE = 40  # labels that tell the usual contrast


def usual_contrast(page: LabelledPage) -> float:
    labels = page.labels[:: max(1, len(page.labels) // SAMPLE)]
    return float(np.percentile([_contrast(page, label.rect)[0] for label in labels] or [0], 75))


def looks_enabled(page: LabelledPage, label: Label, usual: float, *, typed: bool) -> bool | None:
    """Faint words that are `typed` in a field may be its placeholder."""
    contrast, grey = _contrast(page, label.rect)
    if len(label.text) < 2 or label.box.transcript.garbled:
        return None
    if contrast >= STRONG * usual:
        return True
    return False if contrast < FADED * usual and grey and not typed else None


def _contrast(page: LabelledPage, text: Rect) -> tuple[float, bool]:
    """How far the ink is from its ground, and whether both are grey."""
    pixels = page.image[(text.grown(2).overlap(page.rect) or text).slices][..., :3]
    ground = np.median(pixels, axis=(0, 1))
    away = np.abs(pixels - ground).max(axis=2)
    ink = pixels[away >= 0.7 * away.max()].mean(axis=0)
    return float(np.percentile(away, 99)), bool(max(np.ptp(ground), np.ptp(ink)) < GREY)
