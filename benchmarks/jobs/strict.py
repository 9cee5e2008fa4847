"""The runtime that a job is given: it stops the job at the first step that is not confirmed."""

from typing import Any

import tercet


class UnfinishedError(Exception):
    """A verdict was not confirmed, or a reading was undefined."""


class StrictRuntime:
    """Wraps a runtime. It counts the steps and keeps the readings, and passes all other calls through."""

    def __init__(self, runtime: tercet.Runtime) -> None:
        self._runtime = runtime
        self.tried = self.confirmed = 0
        self.readings: list[object] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._runtime, name)

    def act(self, *arguments: Any, **options: Any) -> tercet.Confirmed:
        self.tried += 1
        verdict = self._runtime.act(*arguments, **options)
        if not isinstance(verdict, tercet.Confirmed):
            raise UnfinishedError(str(verdict))
        self.confirmed += 1
        return verdict

    def read(self, expression: str) -> object:
        value = self._runtime.read(expression)
        if value is None:
            raise UnfinishedError(f"{expression} is undefined")
        self.readings.append(value)
        return value
