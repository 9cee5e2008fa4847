"""What moved by itself while an action was watched, as a value that can be used later and on any thread."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.verification.kernels import CELL
from tercet.verification.movers import REACH
from tercet.verification.reaction import Change, changes_between
from tercet.verification.tooltips import SHADOW, boxes_among

SWEPT = 0.8  # the share of a patch over which ambient motion has passed, if it is that motion's work
MOST_PATCHES = 4096  # more than a page has words


@dataclass(frozen=True, slots=True)
class Background:
    cells: Image | None  # of ambient motion
    idle: tuple[Rect, ...]  # carets, clocks and pulses, and what the user has said to ignore
    carets: tuple[Rect, ...]
    restless: tuple[Rect, ...]  # where motion that is older than the action has been since
    tooltips: tuple[Rect, ...]  # where one may have come or gone
    paths: tuple[Rect, ...]  # of what travels by itself
    untimed: Rect | None  # if a timer has fired: the box of all that changed otherwise
    prompt: tuple[Rect, ...]  # what changed right after the input
    pointer: Rect | None
    only_keys: bool  # the actions left the pointer alone

    def patches(self, before: Frame, after: Frame, *, hovered: bool = False) -> list[Change]:
        """What differs apart from all this. `hovered`: `before` shows the pointer on its target."""
        idle = list(self.idle)
        if before.size == after.size:
            idle += [rect.grown(SHADOW) for rect in boxes_among(self.tooltips, before.image, after.image)]
        hovered = hovered or self.only_keys
        found = changes_between(
            before, after, self.cells, idle, hovered=hovered, no_hover=self._is_no_hover, most=MOST_PATCHES
        )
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
        return travelled or any(caret.grown(1).encloses(rect) for caret in self.carets)

    def _is_no_hover(self, rect: Rect) -> bool:
        """Any key may put a ring round the control that was clicked last."""
        pointed = self.pointer is not None and rect.grown(rect.height).overlap(self.pointer) is not None
        return self.only_keys and not pointed and any(map(rect.overlap, self.prompt))
