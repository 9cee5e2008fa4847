"""What moved by itself while an action was watched, as a value that can be used later and on any thread."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.verification.kernels import CELL
from tercet.verification.movers import REACH
from tercet.verification.reaction import MAX_CHANGES, ChangedArea, changes_between, lies_on_a_caret
from tercet.verification.tooltips import SHADOW, boxes_among

SWEPT = 0.8  # the share of a patch over which ambient motion has passed, if it is that motion's work
TEXT_HEIGHTS = range(7, 17)  # pixels; lower is an underline, and higher may be a control
MOST_PATCHES = 4096  # more than a page has words


@dataclass(frozen=True, slots=True)
class Background:
    cells: Image | None  # of ambient motion
    idle: tuple[Rect, ...]  # carets, clocks and pulses
    ignored: tuple[Rect, ...]  # by the user
    carets: tuple[Rect, ...]
    restless: tuple[Rect, ...]  # where motion that is older than the action has been since
    tooltips: tuple[Rect, ...]  # where one may have come or gone
    paths: tuple[Rect, ...]  # of what travels by itself
    untimed: Rect | None  # if a timer has fired: the box of all that changed otherwise
    prompt: tuple[Rect, ...]  # what changed right after the input
    pointer: Rect | None
    only_keys: bool  # the actions left the pointer alone

    def differences(
        self, before: Frame, after: Frame, *, hovered: bool, most: int = MAX_CHANGES
    ) -> tuple[ChangedArea, ...]:
        """What differs outside ambient motion, idle and ignored places, and tooltips.

        `hovered` says that `before` shows the pointer on its target.
        """
        idle = list(self.idle)
        if before.size == after.size:
            idle += [rect.grown(SHADOW) for rect in boxes_among(self.tooltips, before.image, after.image)]
        no_hover = partial(self._is_no_hover, hovered)
        hovered = hovered or self.only_keys
        return changes_between(
            before, after, self.cells, idle, self.ignored, hovered=hovered, no_hover=no_hover, most=most
        )

    def patches(self, before: Frame, after: Frame, *, hovered: bool = False) -> list[ChangedArea]:
        """Those of the differences that are no work of a mover, a timer or a caret."""
        found = self.differences(before, after, hovered=hovered, most=MOST_PATCHES)
        swept = np.zeros(after.image.shape[:2] if self.restless else (0, 0), np.bool_)
        for rect in filter(None, (each.grown(CELL).overlap(after.rect) for each in self.restless)):
            swept[rect.slices] = True
        return [each for each in found if not self._explains(each.rect, swept)]

    def _explains(self, rect: Rect, swept: NDArray[np.bool_]) -> bool:
        # The block of a busy bar is longer than the way that it has gone.
        if np.count_nonzero(swept[rect.slices]) > SWEPT * rect.area * (min(rect[2:]) > CELL):
            return True
        pointed = self.pointer is not None and rect.overlap(self.pointer) is not None
        if self.untimed is not None and not self.untimed.overlap(rect) and not pointed:
            return True
        travelled = any(path.grown(REACH).encloses(rect) for path in self.paths)
        return travelled or lies_on_a_caret(rect, self.carets)

    def _is_no_hover(self, hovered: bool, rect: Rect) -> bool:
        """Whether it came at once, and away from the pointer, where any key may ring the clicked control.

        A click takes the focus from some control, so after one this holds only for what is as low as text.
        """
        still = self.only_keys or (hovered and rect.height in TEXT_HEIGHTS)
        pointed = self.pointer is not None and rect.grown(rect.height).overlap(self.pointer) is not None
        return still and not pointed and any(map(rect.overlap, self.prompt))
