"""Checks the detector's text boxes against the lines that are drawn.

The detector sees only 64 pixels to each side. So it may take a part of a long field for the whole of it, and
a blank corner of a panel for a text area.
"""

from dataclasses import replace

from tercet.core.geometry import Rect
from tercet.perception.controls import Control
from tercet.perception.ruling import Ruling

ERROR = 4  # pixels by which the detector may miss a side of a field
ERROR_OF_AREA = 16  # the same for a text area
TALLEST_FIELD = 56  # pixels, of a field for one line
CORNER = 6  # pixels at each end of a side, where it may be rounded
DRAWN = 0.7  # the share of a side along which its line must show, since a label may interrupt it


def fitted(control: Control, ruling: Ruling, whole: Rect) -> Control | None:
    """With the sides that the picture shows, or None if it shows no such box. `whole` is the picture."""
    rect = control.rect
    if control.role != "textbox" or min(rect.width, rect.height) <= 2 * CORNER:
        return control
    error = ERROR if rect.height <= TALLEST_FIELD else ERROR_OF_AREA
    top, bottom = (_line_near(ruling, rect, y, error) for y in (rect.y, rect.bottom))
    if rect.height > TALLEST_FIELD:
        return control if top is not None or rect.y <= whole.y + error else None
    if top is None or bottom is None:  # it may be only underlined
        return None if top is bottom and not control.focused else control
    (left, right), (other_left, other_right) = (ruling.across(rect.centre.x, y, 0) for y in (top, bottom))
    left, right = max(left, other_left), min(right, other_right)
    # Between two rules of a table there are no upright sides.
    inset = min(CORNER, (bottom - top) // 6)
    sides = ruling.vertical(
        Rect(left - CORNER, top + inset, right - left + 2 * CORNER, bottom - top - 2 * inset)
    )
    left = max((x for x in sides if x <= rect.x + 2 * ERROR), default=rect.x)
    right = min((x for x in sides if x >= rect.right - 2 * ERROR), default=rect.right)
    left, right = left - 1 if left < rect.x else rect.x, right + 1 if right > rect.right else rect.right
    return replace(control, rect=Rect(left, rect.y, right - left, rect.height))


def _line_near(ruling: Ruling, rect: Rect, y: int, error: int) -> int | None:
    strip = Rect(rect.x + CORNER, y - error - 1, rect.width - 2 * CORNER, 2 * error + 2)
    return min(ruling.horizontal(strip, DRAWN), key=lambda row: abs(row - y), default=None)
