"""A view is everything that an expression can see at one moment."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from tercet.core.frame import Frame
from tercet.core.geometry import IDENTITY, Rect, Size, Transform
from tercet.core.ports import Layout
from tercet.sensors.measure import Undefined
from tercet.sensors.samples import Samples
from tercet.sensors.snapshots import TreeAt, Witness
from tercet.sensors.traits import Trait
from tercet.sensors.values import Params

ASPECT_TOLERANCE = 0.015  # a share: 1366x768 passes for 16:9, and 16:10 does not
HIDDEN_SHARE = 0.25  # of a searched area; with more under another program's window, "not there" means little

NO_LAYOUT = Layout()
OVERHANG = Undefined("an open menu reaches beyond the window, and what is sought may be in that part")
NO_PICTURE = Undefined("there is no picture")
BLANK = Undefined("the frame is blank")


class Signs(Protocol):
    """What has happened on the screen since the action, as of one frame."""

    def loading(self) -> bool | Undefined: ...

    def reacted(self) -> bool | Undefined: ...


class Sighting(NamedTuple):
    """What one pixel function gave, and where it looked."""

    traits: Trait
    rect: Rect
    result: Any


@dataclass(slots=True, eq=False)
class View:
    frame: Frame | None
    layout: Layout = NO_LAYOUT
    fit: Transform | Undefined = IDENTITY  # from the declared size to the frame
    base: "View | None" = None  # what `@` looks at
    params: Params = field(default_factory=dict)
    signs: Signs | None = None
    time: float = 0.0  # of its tick
    samples: Samples | None = None
    tree: TreeAt | None = None
    passing: bool = False  # it is one of a verdict's many frames, so it does not wait for the tree
    memo: dict[Any, Any] = field(default_factory=dict)
    sightings: dict[Any, Sighting] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what a verdict that rests on this view should say too

    def against(self, base: "View | None", params: Params, signs: Signs | None = None) -> "View":
        """The same moment with another meaning of `@` and other parameters."""
        return View(
            self.frame, self.layout, self.fit, base, params, signs, self.time, self.samples, self.tree
        )

    @property
    def witness(self) -> Witness | None:
        """The accessibility tree, if there is one. A view without samples only warms the readers."""
        if self.tree is None:
            return None
        return Witness(self.tree, self.base.tree if self.base else None, self.passing, not self.samples)

    def pixels(self) -> tuple[Frame, Transform] | Undefined:
        """The frame and its fit, or why nothing can be read from it."""
        if self.frame is None:
            return NO_PICTURE
        if self.frame.blank:
            return BLANK
        return self.fit if isinstance(self.fit, Undefined) else (self.frame, self.fit)

    def locate(self, declared: Rect | None, *, clip: bool = False) -> tuple[Frame, Rect] | Undefined:
        """Where a declared rectangle, or for None everything, lies in the frame."""
        pixels = self.pixels()
        if isinstance(pixels, Undefined):
            return pixels
        frame, fit = pixels
        if declared is None:
            return frame, frame.rect
        rect = declared if fit is IDENTITY else fit.rect(declared)
        (x, y, width, height), (right, bottom) = rect, frame.size
        if 0 <= x <= right - width and 0 <= y <= bottom - height:
            return frame, rect
        inside = rect.overlap(frame.rect)
        if inside is None or not clip:
            return Undefined(f"the rectangle {declared} reaches outside the {frame.size} frame")
        return frame, inside

    def hidden(self, rect: Rect, share: float) -> Undefined | None:
        """What another program's window shows there is not the attached program's answer."""
        for window in self.layout.above:
            covered = rect.overlap(window.rect) if window.rect and not window.ours else None
            if covered is not None and covered.area > share * rect.area:
                return Undefined(f"it is covered by another program's window, {window.title!r}")
        return None


Evaluate = Callable[[View], Any]


def fit_of(declared: Size | None, frame: Frame | None) -> Transform | Undefined:
    """How rectangles, points and templates of the declared size follow this frame."""
    if declared is None or frame is None or declared == frame.size:
        return IDENTITY
    fit = Transform.between(Rect(0, 0, *declared), frame.rect)
    if abs(fit.scale_x / fit.scale_y - 1) > ASPECT_TOLERANCE:
        return Undefined(f"the frame is {frame.size}, another aspect ratio than the declared size {declared}")
    return fit
