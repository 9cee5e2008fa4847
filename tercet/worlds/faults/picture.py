"""Faults that change what the Screen shows."""

import math
from collections.abc import Hashable

import cv2
import numpy as np

from tercet.core.errors import TercetError
from tercet.core.geometry import Rect
from tercet.core.images import Image, as_bgra
from tercet.core.ports import UNCHANGED, Ports
from tercet.worlds.canvas import Box, Text, paint_over
from tercet.worlds.faults.input import FaultWrapper
from tercet.worlds.faults.schedule import Trigger
from tercet.worlds.faults.wrapper import Picture, is_input
from tercet.worlds.randomness import draw

NOISE = 0.25  # standard deviation, of full brightness: enough to break a colour test and to trouble a reader
ANIMATION_RATE = 15  # pictures a second, as a usual animated image has


class Repainted(FaultWrapper):
    """A fault that draws on the picture. Any input sets it off, unless it overrides `loses`."""

    def __init__(self, inner: Ports, trigger: Trigger) -> None:
        super().__init__(inner, trigger)
        self._true: Image | None = None  # the inner Screen's last picture
        self._before: Image | None = None  # the picture that was shown when the fault fired
        self._shown: Image | None = None
        self._phase: Hashable = None

    def phase(self) -> Hashable:
        """None while the fault does not show; otherwise a value that changes whenever its drawing does."""
        return self._trigger.lasting() or None

    def repaint(self, true: Image) -> Image:
        """The picture to show. It must not write to `true`."""
        raise NotImplementedError

    def loses(self, name: str) -> bool:
        if is_input(name) and self._trigger.fire():
            self._before = self._shown
        return False

    def grab(self) -> Picture:
        picture = super().grab()
        if picture is None:
            return None
        if picture is not UNCHANGED:
            picture = as_bgra(picture)
            self._true = picture if getattr(self._inner.screen, "fresh", False) else picture.copy()
        phase = self.phase()
        if self._true is None or (picture is UNCHANGED and phase == self._phase):
            return UNCHANGED
        last, self._phase = self._shown, phase
        self._shown = self._true if phase is None else self.repaint(self._true)
        return UNCHANGED if self._shown is last else self._shown

    def _area(self, picture: Image, default: Rect | None = None) -> Rect | None:
        whole = Rect(0, 0, picture.shape[1], picture.shape[0])
        rect = self._trigger.fault.rect
        return whole.overlap(Rect(*rect) if rect else default or whole)


class Noise(Repainted):
    """A fixed speckle, as from a bad scaler: it spoils readings, and does not itself move."""

    def repaint(self, true: Image) -> Image:
        picture = true.copy()
        if area := self._area(true):
            chance = np.random.default_rng(draw(self._trigger.schedule.seed, "noise"))
            speckle = chance.standard_normal((area.height, area.width, 3), np.float32)
            colours = picture[area.slices][..., :3]
            colours[:] = np.clip(colours + speckle * (255 * (self._trigger.fault.amount or NOISE)), 0, 255)
        return picture


class ClippedCounter(Repainted):
    """The rectangle takes the colour of its top left pixel, so that the digits in it are gone."""

    def __init__(self, inner: Ports, trigger: Trigger) -> None:
        if trigger.fault.rect is None:
            raise TercetError("clipped_counter needs a `rect`: the part of the counter to hide")
        super().__init__(inner, trigger)

    def repaint(self, true: Image) -> Image:
        picture = true.copy()
        if area := self._area(true):
            picture[area.slices] = true[area.y, area.x]
        return picture


class StaleCapture(Repainted):
    def repaint(self, true: Image) -> Image:
        if self._before is None:
            self._before = true
        return self._before


class SlowResponse(StaleCapture):
    """The program works, and draws nothing for a while."""

    def phase(self) -> Hashable:
        return self._trigger.recent() or None


class Hang(StaleCapture):
    """The program draws nothing, answers no ping, and never acts on the input that it gets meanwhile."""

    def loses(self, name: str) -> bool:
        super().loses(name)
        return self._trigger.lasting() and self._echo(name)

    def scroll(self, right: int, down: int) -> None:
        if not self._trigger.lasting():
            super().scroll(right, down)

    def answered(self) -> bool | None:
        answer = super().answered()
        return answer and not self._trigger.lasting()


class LoadingScreen(Repainted):
    def phase(self) -> Hashable:
        return self._trigger.recent() or None

    def repaint(self, true: Image) -> Image:
        whole = Rect(0, 0, true.shape[1], true.shape[0])
        return paint_over(true, [Box(whole, 0x27303F), Text(whole, "Loading...", 0xFFFFFF, 28, 0.5)])


class LongTransition(Repainted):
    """The old picture slides out to the left, and the new one follows it in."""

    def phase(self) -> Hashable:
        return self._trigger.age() if self._trigger.recent() else None

    def repaint(self, true: Image) -> Image:
        before = self._before if self._before is not None and self._before.shape == true.shape else true
        gone = int(true.shape[1] * self._trigger.age() / self._trigger.seconds)
        return np.concatenate([before[:, gone:], true[:, :gone]], axis=1)


class AmbientAnimation(Repainted):
    """Stripes that never stop rolling, by default in the bottom left corner."""

    def loses(self, name: str) -> bool:
        return False

    def phase(self) -> Hashable:
        return int(self._trigger.age() * ANIMATION_RATE) if self._trigger.standing() else None

    def repaint(self, true: Image) -> Image:
        picture = true.copy()
        if area := self._area(true, Rect(16, true.shape[0] - 44, 120, 32)):
            along = np.add.outer(np.arange(area.height), np.arange(area.width))
            turn = math.floor(self._trigger.age() * ANIMATION_RATE)
            shade = np.abs((along + 3 * turn) % 32 - 16).astype(np.uint8) * np.uint8(15)
            picture[area.slices][..., :3] = cv2.applyColorMap(shade, cv2.COLORMAP_PLASMA)
        return picture
