"""Sensors alone, on pictures that the caller supplies."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tercet.core.actions import HIDDEN
from tercet.core.errors import TercetError
from tercet.core.samples import taken
from tercet.core.workers import InlineWorkers
from tercet.sensors.changes import ChangeMap
from tercet.sensors.devices import Device
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.program import PathLike, Program, plain, sensor_source
from tercet.sensors.samples import Sampler, Samples
from tercet.sensors.user_functions import checked_functions
from tercet.sensors.values import Params
from tercet.sensors.view import View, fit_of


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

    def read(self, image: Any, params: Params | None = None) -> dict[str, Any]:
        """Each sensor's value on a BGR, BGRA or grey array; None for undefined. `@` is the last image."""
        if not self._program.looks_back:
            self._view = None
        frame = self._changes.advance(image)
        fit = fit_of(self._program.size, frame)
        if isinstance(fit, Undefined):
            raise TercetError(fit.why)
        if self._view is not None and self._view.base is not None:
            self._view.base.base = None
        self._sampler.now = max(0, self._sampler.now) + 1
        samples = Samples(self._sampler, self._sampler.now)
        view = self._view = View(frame, fit=fit, base=self._view, params=params or {}, samples=samples)
        values = {name: plain(evaluate(view)) for name, evaluate in self._program.sensors.items()}
        return values | {name: HIDDEN for name in self._program.secret_sensors if values[name] is not None}

    def why_undefined(self) -> dict[str, str]:
        """For each sensor that was undefined on the last image, the reason in words."""
        if self._view is None:
            return {}
        values = {name: evaluate(self._view) for name, evaluate in self._program.sensors.items()}
        return {name: value.why for name, value in values.items() if isinstance(value, Undefined)}
