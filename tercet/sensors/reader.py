"""Sensors alone, on pictures that the caller supplies."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from tercet.core.actions import HIDDEN
from tercet.core.errors import TercetError
from tercet.core.frame import TILE, Frame
from tercet.core.images import as_bgra, is_converted, pixels_of
from tercet.core.samples import taken
from tercet.core.workers import InlineWorkers
from tercet.sensors.changes import ChangeMap
from tercet.sensors.devices import Device
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.program import PathLike, Program, plain, sensor_source
from tercet.sensors.samples import Sampler, Samples
from tercet.sensors.traits import Trait
from tercet.sensors.user_functions import checked_functions
from tercet.sensors.values import Params
from tercet.sensors.view import View, fit_of

# Sensors that have no other traits keep nothing of an image but its values.
_KEEP_NO_PIXELS = Trait.NEEDS_FRAME | Trait.READS_REGION | Trait.SEES_HOVER | Trait.MASKS_UNDEFINED
MOSTLY = 0.5  # the share of tiles that must have changed for counting all to cost less than keeping a copy


class Sensors:
    """A sensor file, compiled once, to read from one image after another.

        sensors = tercet.Sensors("ammo = region_integer([48, 404, 60, 32])")
        sensors.read(cv2.imread("doom.png"))  # {"ammo": 26}

    `text` is the file's text, or its path. `functions` are as for `attach`, but run on the caller's thread.
    """

    def __init__(
        self,
        text: PathLike,
        atlas: PathLike | None = None,
        *,
        size: Sequence[int] | None = None,
        device: Device = "auto",
        functions: Mapping[str, Callable[..., Any]] | None = None,
    ) -> None:
        source, files = sensor_source(text, atlas)
        self._program = Program(
            source, Instruments(files, InlineWorkers()), size, checked_functions(functions)
        )
        self._sampler = Sampler(taken)
        self._program.run_on(device)
        self._changes = ChangeMap(self._program.instruments.gpu)
        self._view: View | None = None
        self._sampled: Any = np.empty((0, 0))  # one pixel of each tile of the last image

    def read(self, image: Any, params: Params | None = None) -> dict[str, Any]:
        """Each sensor's value on a BGR, BGRA or grey array; None for undefined. `@` is the last image."""
        if Trait.LOOKS_BACK not in self._program.traits:
            self._view = None
        frame = self._frame(image)
        fit = fit_of(self._program.size, frame)
        if isinstance(fit, Undefined):
            raise TercetError(fit.why)
        if self._view is not None and self._view.base is not None:
            self._view.base.base = None
        self._sampler.now = max(0, self._sampler.now) + 1
        samples = Samples(self._sampler, self._sampler.now)
        view = self._view = View(frame, fit=fit, base=self._view, params=params or {}, samples=samples)
        values = {name: plain(evaluate(view)) for name, evaluate in self._program.sensors.items()}
        values |= {name: HIDDEN for name in self._program.secret_sensors if values[name] is not None}
        return values

    def why_undefined(self) -> dict[str, str]:
        """For each sensor that was undefined on the last image, the reason in words."""
        if self._view is None:
            return {}
        values = {name: evaluate(self._view) for name, evaluate in self._program.sensors.items()}
        return {name: value.why for name, value in values.items() if isinstance(value, Undefined)}

    def _frame(self, picture: Any) -> Frame:
        """A frame holds a copy, to compare the next image with. In a film or a game that would be wasted."""
        if self._program.traits not in _KEEP_NO_PIXELS:
            return self._changes.advance(picture)
        image = as_bgra(picture)
        last, sampled = self._sampled, pixels_of(image)[::TILE, ::TILE] & 0xFFFFFF
        self._sampled = sampled
        if last.shape == sampled.shape and np.count_nonzero(last != sampled) > MOSTLY * last.size:
            return self._changes.borrow(image)
        return self._changes.advance(image, fresh=is_converted(image, picture))
