"""Windows replaces a hung window with a ghost: a window of the compositor's that shows its last picture.

The ghost is listed as the window that it stands for. It soon turns white, which must not pass for a reaction
of the program, so its pixels are kept as they were.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.desktop.surfaces import Surface


def in_place_of(ghost: Surface, hung: Surface) -> Surface:
    """The hung window, where its ghost is. The user can move and minimise the ghost."""
    return replace(hung, client=ghost.client, outer=ghost.outer, shown=ghost.shown, hung=True)


def without_hidden(surfaces: Sequence[Surface]) -> tuple[Surface, ...]:
    """A hung window that is still listed beside its ghost counts once."""
    ghosts = {surface.id for surface in surfaces if surface.hung}
    return tuple(surface for surface in surfaces if surface.hung or surface.id not in ghosts)


class Freezer:
    def __init__(self) -> None:
        self._last: tuple[Image, Rect, Sequence[Surface]] | None = None

    def keep_still(self, picture: Image, rect: Rect, surfaces: Sequence[Surface]) -> Image:
        """`picture`, with the last one's pixels wherever a hung window showed then and shows now."""
        hung = {surface.id for surface in surfaces if surface.hung}
        if hung and self._last and self._last[1] == rect:
            earlier, _, before = self._last
            still = _showing(hung, rect, surfaces) & _showing(hung, rect, before)
            picture = np.where(still[..., None], earlier, picture)
        self._last = picture, rect, surfaces
        return picture


def _showing(ids: set[int], rect: Rect, surfaces: Sequence[Surface]) -> NDArray[np.bool_]:
    showing = np.zeros((rect.height, rect.width), np.bool_)
    for surface in surfaces:
        if surface.shown and not (surface.clear or surface.veil) and (part := surface.outer.overlap(rect)):
            showing[part.moved(-rect.x, -rect.y).slices] = surface.id in ids
    return showing
