"""Reads a plan from YAML or JSON, and remembers where in the file each value stands."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path as FilePath
from typing import Any

from ruamel.yaml import YAML, MappingNode, Node, ScalarNode
from ruamel.yaml.error import YAMLError

from tercet.core.errors import TercetError
from tercet.core.files import read_text
from tercet.runtime.plan.subgoal import Path, Plan, validated
from tercet.sensors.atlas import Atlas
from tercet.sensors.program import is_sensor_text, sensor_source
from tercet.sensors.syntax import Source

MAX_VALUES = 100_000  # with aliases written out, which is how a small file could fill the memory
MAX_NESTING = 60

_HINTS = {
    "'@'": "an expression that begins with @ must be in quotes",
    "'\\t'": "indent with spaces, not tabs",
    "mapping values are not allowed": "check the indentation, and put a text that holds `: ` in quotes",
    "expected <block end>": "check the indentation; a text that begins with a quote needs other quotes",
}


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


def load_plan(
    plan: str | os.PathLike[str] | Mapping[str, Any] | PlanFile, *, needs_steps: bool = True
) -> PlanFile:
    """A plan that only sets the scene for a goal need have no steps."""

    def checked(data: Mapping[str, Any], places: Places) -> Any:
        if needs_steps or any(str(key).strip().lower() == "steps" for key in data):
            return validated(Plan, data, places)
        return validated(Plan, {**data, "steps": [{"expect": True}]}, places).model_copy(update={"steps": []})

    if isinstance(plan, PlanFile):
        return plan
    if isinstance(plan, Mapping):
        return PlanFile(checked(plan, Places()), Places())
    path = FilePath(plan)
    text = read_text(path)
    reader = _Reader(str(path), text)
    data = reader.value(_compose(text, str(path)), ())
    places = Places(str(path), reader.marks)
    if not isinstance(data, dict):
        raise TercetError(f"{places(())}: a plan is a mapping with the key `steps`")
    return PlanFile(checked(data, places), places, path)


def _compose(text: str, name: str) -> Node:
    # Spaces that word processors put in, and the tabs that JSON allows and YAML does not.
    blanks = r"^[ \xa0\t]+" if re.match(r"\s*\{", text) else r"^[ \xa0]+"
    text = re.sub(blanks, lambda found: " " * len(found[0]), text, flags=re.MULTILINE)
    try:
        node: Node | None = YAML(typ="safe", pure=True).compose(text)
    except RecursionError:
        raise TercetError(f"{name}: nested deeper than the limit of {MAX_NESTING} levels") from None
    except YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or str(error)
        hint = next((f"; {hint}" for sign, hint in _HINTS.items() if sign in problem), "")
        hint = hint or "; check for curly quotes" * bool(re.search("[“”]", text))
        begun = getattr(error, "context_mark", None)
        context = (
            f" ({getattr(error, 'context', '')} from line {begun.line + 1})"
            if begun and mark and begun.line != mark.line
            else ""
        )
        place = f"{name}:{mark.line + 1}:{mark.column + 1}" if mark else name
        raise TercetError(
            f"{place}: not valid YAML or JSON: {problem.splitlines()[0]}{context}{hint}"
        ) from None
    if node is None:
        raise TercetError(f"{name}: the file is empty; a plan needs `steps`")
    return node


class _Reader:
    """Keeps every scalar as it was written, so `type: 007` types 007. The forms convert what is no text."""

    def __init__(self, name: str, text: str) -> None:
        self.marks: dict[Path, tuple[int, int]] = {}
        self._name, self._lines, self._values = name, text.split("\n"), 0

    def value(self, node: Node, path: Path) -> Any:
        self._values += 1
        if self._values > MAX_VALUES or len(path) > MAX_NESTING:
            raise self._error(node, f"over the limit of {MAX_VALUES:,} values and {MAX_NESTING} levels")
        self.marks.setdefault(path, self._start(node))
        if isinstance(node, ScalarNode):
            return self._scalar(node)
        if not isinstance(node, MappingNode):
            return [self.value(item, (*path, index)) for index, item in enumerate(node.value)]
        merged: dict[str, Any] = {}
        mapping: dict[str, Any] = {}
        for key_node, item in node.value:
            key = self._scalar(key_node) if isinstance(key_node, ScalarNode) else None
            if key is None or key in mapping:
                raise self._error(
                    key_node, f"the key {key!r} is given twice" if key else "a key must be a word"
                )
            if key != "<<":
                mapping[key] = self.value(item, (*path, key.lower()))
            elif isinstance(item, MappingNode):
                merged = self.value(item, (*path, key))
            else:
                raise self._error(item, "`<<` merges one mapping")
        return merged | mapping

    def _scalar(self, node: ScalarNode) -> str | None:
        text: str = node.value
        if node.style:
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON's "\ud83d\ude00"
        if re.fullmatch(r"[“„][^“”]*[“”]|‘[^‘’]*’", text):
            return text[1:-1]
        return None if text in ("", "~", "null") else text

    def _start(self, node: Node) -> tuple[int, int]:
        line, column, style = node.start_mark.line, node.start_mark.column, getattr(node, "style", None)
        if style not in ("|", ">"):
            return line + 1, column + 1 + bool(style)
        first = next((text for text in self._lines[line + 1 :] if text.strip()), "")
        return line + 2, len(first) - len(first.lstrip()) + 1

    def _error(self, node: Node, message: str) -> TercetError:
        return TercetError(f"{self._name}:{node.start_mark.line + 1}:{node.start_mark.column + 1}: {message}")
