"""Loads a plan from a file or a mapping, and warns of texts that will not do what they seem to."""

import os
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path as FilePath
from typing import Any

from tercet.core.errors import TercetError
from tercet.core.files import read_text
from tercet.runtime.plan.subgoal import EXPRESSION_KEYS, Path, Plan, validated
from tercet.runtime.plan.texts import PARAMETER, folded, is_join, shown_text
from tercet.runtime.plan.yamlfile import Warn, read_yaml
from tercet.sensors.atlas import Atlas
from tercet.sensors.calls import Functions
from tercet.sensors.program import is_sensor_text, sensor_source
from tercet.sensors.syntax import Source, parse_expression
from tercet.sensors.user_functions import load_functions
from tercet.sensors.values import Params

# As a shell or a template would have it: `$name` or `${name}`, but not `$$name`.
_EMBEDDED = re.compile(r"(?<!\$)\$(?:([^\W\d]\w*)|\{([^\W\d]\w*)\})")
_NO_TEXTS = ("$schema", "params", "world", "sensors", "functions", "atlas", "name")


@dataclass(frozen=True, slots=True)
class Places:
    """Where the values of a plan are. For one that was built in Python, their keys stand in."""

    name: str = "plan"
    marks: Mapping[Path, tuple[int, int]] = field(default_factory=dict)  # line and column, from 1

    def __call__(self, path: Path) -> str:
        if not self.marks:
            return self.name + "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
        return "{}:{}:{}".format(self.name, *self._mark(path))

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        """Puts the place in front of any error from inside the block."""
        try:
            yield
        except TercetError as error:
            raise TercetError(f"{self(path)}: {error}") from None

    def renamed(self, old: str, new: str) -> "Places":
        """The places of a plan whose top-level key `old` has taken the place of `new`."""
        moved = {(new, *path[1:]): mark for path, mark in self.marks.items() if path[:1] == (old,)}
        return Places(
            self.name, {**{path: at for path, at in self.marks.items() if path[:1] != (new,)}, **moved}
        )

    def source(self, text: str, path: Path) -> Source:
        return Source(text, self.name, *self._mark(path)) if self.marks else Source(text, self(path))

    def _mark(self, path: Path) -> tuple[int, int]:
        """The nearest known place. A path may have parts that the file lacks: one action is a list of one."""
        known: Path = ()
        for part in path:
            longer = (*known, part.lower() if isinstance(part, str) else part)
            known = longer if longer in self.marks else known
        return self.marks[known]


@dataclass(frozen=True, slots=True)
class PlanFile:
    plan: Plan
    places: Places
    path: FilePath | None = None

    @property
    def folder(self) -> FilePath:
        return self.path.parent if self.path else FilePath()

    def sensors(self, default: str | None = None) -> tuple[Source, Atlas]:
        written = self.plan.sensors
        with self.places.at("atlas" if written is None else "sensors"):
            source, atlas = sensor_source(
                default if written is None else written, self.plan.atlas, self.folder
            )
        inline = written is not None and is_sensor_text(written)
        return (self.places.source(source.text, ("sensors",)) if inline else source), atlas

    def functions(self) -> Functions:
        """Runs the plan's Python file, if it names one."""
        if self.plan.functions is None:
            return {}
        with self.places.at("functions"):
            return load_functions(self.folder / self.plan.functions)

    def window(self, params: Params) -> str | None:
        """The window that the plan is for."""
        written = self.plan.window
        with self.places.at("window"):
            return (
                shown_text(written, self.plan.with_defaults(params))
                if isinstance(written, Mapping)
                else written
            )


def load_plan(
    plan: str | os.PathLike[str] | Mapping[str, Any] | PlanFile,
    *,
    needs_steps: bool = True,
    warn: Warn = warnings.warn,
) -> PlanFile:
    """A plan that only sets the scene for a goal need have no steps."""
    if isinstance(plan, PlanFile):
        return plan
    path = None if isinstance(plan, Mapping) else FilePath(plan)
    data, marks = (plan, {}) if path is None else read_yaml(read_text(path), str(path), warn)
    places = Places(str(path or "plan"), marks)
    if not isinstance(data, Mapping):
        raise TercetError(f"{places(())}: a plan is a mapping with the key `steps`")
    if needs_steps or "steps" in folded(data):
        checked = validated(Plan, data, places)
    else:
        checked = validated(Plan, {**data, "steps": [{"expect": True}]}, places).model_copy(
            update={"steps": []}
        )
    for place, warning in _unjoined(data, (), checked.params):
        warn(f"{places(place)}: {warning}")
    return PlanFile(checked, places, path)


def _unjoined(data: Any, path: Path, declared: Params) -> Iterator[tuple[Path, str]]:
    """Warnings of a `$name` inside a longer text. They do not quote it, since it may be secret."""
    for key, item in () if is_join(data) else folded(data).items():
        if key not in _NO_TEXTS:
            yield from _unjoined(item, (*path, key), declared)
    for index, item in enumerate(data) if isinstance(data, list | tuple) else ():
        yield from _unjoined(item, (*path, index), declared)
    if not isinstance(data, str) or not (found := _EMBEDDED.search(data)):
        return
    if path[-1] in EXPRESSION_KEYS:
        with suppress(TercetError):  # The compiler reports it.
            if any(
                node.is_text and _EMBEDDED.search(node.value)
                for node in parse_expression(Source(data)).walk()
            ):
                yield path, 'a $name in quotes is no parameter; to join texts, write join("Hi ", $name)'
    # A program's arguments may well hold a shell's variable.
    elif not PARAMETER.fullmatch(data) and (path[0] != "launch" or (found[1] or found[2]) in declared):
        yield (
            path,
            'a $name inside a longer text is no parameter; to join texts, write {join: ["Hi ", $name]}',
        )
