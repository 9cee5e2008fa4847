"""A compiled sensor file, and expressions compiled against it."""

import os
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import or_
from pathlib import Path
from typing import Any

from tercet.core.actions import HIDDEN
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.files import MAX_TEXT_BYTES, find_ignoring_case, read_text
from tercet.core.garbage import collection_paused
from tercet.core.geometry import Rect, Size
from tercet.core.images import MAX_SIDE
from tercet.core.recent import Recent
from tercet.core.secrets import secrets_in_force
from tercet.sensors.atlas import Atlas
from tercet.sensors.calls import BuiltIn, Functions, Observer, as_rect
from tercet.sensors.colour import ColourBank
from tercet.sensors.compiled import Compiled, remembered
from tercet.sensors.compiler import Compiler
from tercet.sensors.devices import choose_gpu
from tercet.sensors.functions import FUNCTIONS
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.sampled import without_matches
from tercet.sensors.secret_values import given_secrets
from tercet.sensors.syntax import MAX_DEPTH, MAX_SENSORS, Node, Source, parse_definition, parse_expression
from tercet.sensors.traits import Trait
from tercet.sensors.values import Params, Type, convert, is_pending
from tercet.sensors.view import Evaluate, View

FORMAT_VERSION = 1
KEPT_EXPRESSIONS = 512
KEPT_BOARDS = 16

BUILT_IN = {name: function for name, function in FUNCTIONS.items() if isinstance(function, BuiltIn)}

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Expression:
    text: str
    compiled: Compiled
    traits: Trait  # those of all its parts, also through named sensors
    literals: tuple[str, ...]  # the texts that it quotes

    def evaluate(self, view: View) -> Any:
        return self.compiled.evaluate(view)

    def terms(self, view: View) -> dict[str, Any]:
        """The value of each sensor that it names."""
        return {label: term(view) for label, term in self.compiled.terms.items()}

    def shown(self, value: Any) -> Any:
        """One of its values as a caller may have it, which a secret is not."""
        return HIDDEN if self.compiled.secret and not isinstance(value, Undefined) else value

    def has_samples(self, view: View) -> bool:
        """Asks for each sample that it may need of this view, and says whether all have come."""
        if Trait.SEARCHES_TEXT in self.traits and view.tree is not None and not view.tree.is_ready():
            return False
        return Trait.SAMPLED not in self.traits or not is_pending(
            self.evaluate(view), *self.terms(view).values()
        )

    def regions(self, view: View) -> list[tuple[str, Rect]]:
        """The rectangles that it looks at, in the frame's pixels, each with its sensor's or function's name.

        A search of the whole frame has none. The view needs a frame only for a computed rectangle.
        """
        found: dict[tuple[str, Rect], None] = {}
        for area in self.compiled.areas:
            sides = area.sides(view)
            if not isinstance(sides, Undefined) and not isinstance(view.fit, Undefined):
                with suppress(TercetError):  # A call with an empty rectangle is undefined, and looks nowhere.
                    found[area.sensor or area.function, view.fit.rect(as_rect(sides))] = None
        return list(found)

    @property
    def only_reacted(self) -> bool:
        """It asks for any reaction, so it names no effect and no goal."""
        return Trait.REACTION in self.traits and all(Trait.REACTION in call for call in self.compiled.calls)

    def check(self, params: Params) -> None:
        """Raises unless every parameter that it uses is there and of a fitting type.

        What it takes for secrets joins those in force.
        """
        secrets_in_force().add(given_secrets(self.compiled, params))
        for name, wanted in sorted(self.compiled.needs, key=lambda need: (need[0], need[1].name)):
            if name not in params:
                raise TercetError(f"`{self.text}` needs the parameter ${name}{did_you_mean(name, params)}")
            if wanted is not Type.ANY and convert(params[name], wanted) is None:
                raise TercetError(f"`{self.text}` needs ${name} to be {wanted.value}, not {params[name]!r}")


class Program:
    """Every sensor of one file, checked and compiled once."""

    @collection_paused()
    def __init__(
        self,
        source: Source,
        instruments: Instruments,
        size: Sequence[int] | None = None,
        functions: Functions | None = None,
    ) -> None:
        self.source = source
        self.functions = functions or {}
        self.instruments = instruments
        self.size = None if size is None else checked_size(size)
        self._bank = ColourBank()
        self._definitions = self._parse(source)
        self._folded = {name.casefold(): name for name in reversed(self._definitions)}
        self._compiled: dict[str, Compiled] = {}
        self._trail: list[str] = []
        self._expressions: Recent[tuple[str, bool], Expression] = Recent(KEPT_EXPRESSIONS)
        self._boards: Recent[tuple[str, tuple[Rect, ...]], list[Expression]] = Recent(KEPT_BOARDS)
        self._lock = threading.Lock()  # callers compile on their own threads, to get their errors at once
        named = {name: self._define(name) for name in self._definitions}
        self.sensors: Mapping[str, Evaluate] = {
            name: compiled.evaluate
            for name, compiled in named.items()
            if compiled.type not in (Type.RECT, Type.PAIR, Type.LOCATOR)
        }
        self.secret_sensors = [name for name in self.sensors if named[name].secret]
        self.secrets = [text for compiled in named.values() for text in given_secrets(compiled, {})]
        secrets_in_force().add(self.secrets)
        self.traits = reduce(or_, set().union(*(each.calls for each in named.values())), Trait.NONE)
        self.loading = self.condition("loading")
        self.own_loading = "loading" in self._folded  # the file replaces the built-in sensor

    @property
    def trees(self) -> dict[str, Node]:
        """Each sensor as it was written."""
        return {name: node for name, (_, node) in self._definitions.items()}

    def run_on(self, device: str) -> None:
        """Chooses the device, before the first picture."""
        self.instruments.gpu = choose_gpu(device, self._bank.rects)

    def expression(self, text: str | Source) -> Expression:
        return self._expression(text, truth=False)

    def condition(self, text: str | Source) -> Expression:
        """An expression that must be true or false."""
        return self._expression(text, truth=True)

    def in_cells(self, text: str, cells: tuple[Rect, ...]) -> list[Expression]:
        """The expression once for each cell, which it calls `here`. Their colours are counted in one pass."""
        source = _source(text)
        with self._lock:
            if self._boards.get((text, cells)) is None:
                bank = ColourBank()
                self._boards[text, cells] = [
                    self._compile(source, False, bank, partial(self._resolve_in, cell)) for cell in cells
                ]
            return self._boards[text, cells]

    def _resolve_in(self, cell: Rect, node: Node, source: Source) -> Compiled:
        if node.value.lower() != "here":
            return self._resolve(node, source)
        return Compiled(Type.RECT, lambda view: tuple(cell), constant=True)

    def _expression(self, text: str | Source, truth: bool) -> Expression:
        source = _source(text)
        with self._lock:
            expression = self._expressions.get((source.text, truth))
            if expression is None:
                expression = self._compile(source, truth, ColourBank(), self._resolve)
                self._expressions[source.text, truth] = expression
            return expression

    def _compile(
        self, source: Source, truth: bool, bank: ColourBank, resolve: Callable[[Node, Source], Compiled]
    ) -> Expression:
        compiler, node = (
            Compiler(source, self.instruments, bank, resolve, self.functions),
            parse_expression(source),
        )
        compiled = compiler.typed(node, Type.TRUTH, "a condition") if truth else compiler.result(node)
        literals = tuple(each.value for each in node.walk() if each.is_text)
        return Expression(source.text.strip(), compiled, _traits(compiled), literals)

    def _parse(self, source: Source) -> dict[str, tuple[Source, Node]]:
        lines = source.text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
        if (
            len(source.text) > MAX_TEXT_BYTES
            or sum(bool(re.match(r"\s*[^\s#]", line)) for line in lines) > MAX_SENSORS
        ):
            raise TercetError(
                f"{source.name}: over the limit of {MAX_SENSORS:,} sensors and {MAX_TEXT_BYTES >> 20} MiB"
            )
        definitions: dict[str, tuple[Source, Node]] = {}
        for number, text in enumerate(lines, source.line):
            line = replace(source, text=text, line=number)
            _check_version(line)
            parsed = parse_definition(line) if text.strip() else None
            if parsed is None:
                continue
            name, node = parsed
            if name.value in definitions:
                raise line.error(
                    name.start, f"{name.value!r} is already defined on line {definitions[name.value][0].line}"
                )
            if name.value.lower() in BUILT_IN.keys() - {"loading"}:
                raise line.error(name.start, f"{name.value!r} is built in; choose another name")
            if name.value.lower() == "size" and node.kind == "list" and len(node.children) == 2:
                try:
                    declared = checked_size([child.value for child in node.children])
                except TercetError as error:
                    raise line.error(node.start, str(error)) from None
                self.size = self.size or declared
            definitions[name.value] = line, node
        return definitions

    def _define(self, name: str) -> Compiled:
        if name not in self._compiled:
            line, node = self._definitions[name]
            self._trail.append(name)
            compiler = Compiler(line, self.instruments, self._bank, self._resolve, self.functions)
            compiled = (
                compiler.typed(node, Type.TRUTH, "`loading`")
                if name.lower() == "loading"
                else compiler.compile(node)
            )
            self._trail.pop()
            direct = node.kind == "call" and isinstance(FUNCTIONS.get(node.value.lower()), Observer)
            if not compiled.constant and compiled.type is not Type.LOCATOR:
                evaluate = compiled.evaluate if direct else remembered(compiled.evaluate)
                terms = {
                    name: _shown(evaluate) if compiled.type is Type.ANY else evaluate,
                    **{label: term for label, term in compiled.terms.items() if label.isidentifier()},
                }
                areas = tuple(area._replace(sensor=area.sensor or name) for area in compiled.areas)
                calls = compiled.calls | {Trait.LOADING} if name.lower() == "loading" else compiled.calls
                compiled = replace(
                    compiled,
                    evaluate=evaluate,
                    terms=terms,
                    depth=compiled.depth + 1,
                    calls=calls,
                    areas=areas,
                    stored=_stored(name, compiled),
                )
            self._compiled[name] = compiled
        return self._compiled[name]

    def _resolve(self, node: Node, source: Source) -> Compiled:
        name = node.value if node.value in self._definitions else self._folded.get(node.value.casefold())
        if name is None:
            word = node.value.lower()
            if sensor := BUILT_IN.get(word):
                calls = frozenset([sensor.traits])
                return Compiled(sensor.type, sensor.evaluate, terms={word: sensor.evaluate}, calls=calls)
            hint = f"; call it, as in {word}(...)" if word in FUNCTIONS or word in self.functions else ""
            hint = (
                hint
                or "; it has a meaning only in `runtime.cells`" * (word == "here")
                or did_you_mean(word, [*self._definitions, *BUILT_IN])
            )
            raise source.error(node.start, f"unknown sensor {node.value!r}{hint}")
        if name in self._trail:
            cycle = " -> ".join([*self._trail[self._trail.index(name) :], name])
            raise source.error(node.start, f"sensors may not name each other in a cycle: {cycle}")
        if sum(self._definitions[outer][1].depth for outer in self._trail) > 2 * MAX_DEPTH:
            raise source.error(
                node.start, f"sensors name each other deeper than the limit of {MAX_DEPTH} levels"
            )
        return self._define(name)


def _source(text: str | Source) -> Source:
    if not isinstance(text, str | Source):
        raise TercetError(f'an expression is a text such as "count == @count + 1", not {text!r}')
    return Source(text) if isinstance(text, str) else text


def _traits(compiled: Compiled) -> Trait:
    return reduce(or_, compiled.calls, Trait.NONE)


def _shown(evaluate: Evaluate) -> Evaluate:
    return lambda view: without_matches(evaluate(view))


def _stored(name: str, compiled: Compiled) -> frozenset[str]:
    """Those of a named sensor's terms that read no screen."""
    traits = _traits(compiled)
    itself = Trait.READS_STORE in traits and not traits & (Trait.NEEDS_FRAME | Trait.READS_WINDOWS)
    return frozenset([*filter(str.isidentifier, compiled.stored), *[name] * itself])


def _check_version(line: Source) -> None:
    found = re.fullmatch(r"\s*#\s*tercet sensors\s+(\d{1,9})\s*", line.text, re.IGNORECASE)
    if found and int(found[1]) > FORMAT_VERSION:
        raise line.error(
            found.start(1), f"this Tercet reads sensor files up to version {FORMAT_VERSION}; upgrade it"
        )


def checked_size(size: Any) -> Size:
    sides = list(size) if isinstance(size, list | tuple) else []
    if len(sides) != 2 or not all(type(side) is int and 0 < side <= MAX_SIDE for side in sides):
        raise TercetError(f"size is [width, height] in whole pixels up to {MAX_SIDE:,}")
    return Size(*sides)


def sensor_source(
    sensors: PathLike | None, atlas: PathLike | None, beside: Path = Path()
) -> tuple[Source, Atlas]:
    """Sensors given as text or as a file's path, and their atlas. Relative paths start from `beside`."""
    if sensors is None or (isinstance(sensors, str) and is_sensor_text(sensors)):
        source, home = Source(sensors or "", "<sensors>"), beside
    else:
        path = beside / sensors
        source, home = Source(read_text(path), str(path)), path.parent
    if atlas is not None and not (beside / atlas).is_dir():
        raise TercetError(f"{beside / atlas}: the atlas is not a folder")
    return source, Atlas(find_ignoring_case(home / "atlas") if atlas is None else beside / atlas)


def is_sensor_text(sensors: str) -> bool:
    """Whether a string holds the sensors themselves, and not the path of their file."""
    written = not sensors.strip() or re.search(r"[=\n#(]", sensors)
    return bool(written) and not os.path.isfile(sensors)  # noqa: PTH113 (Path.is_file raises on a long text)


def plain(value: Any) -> Any:
    """A value as the public API gives it: None for undefined."""
    if type(value) is float:  # Most values are, and a tick may ask for thousands.
        return value
    return None if isinstance(value, Undefined) else without_matches(value)
