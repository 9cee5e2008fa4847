"""Type-checks a syntax tree and turns it into one closure over a view."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

from tercet.core.errors import TercetError, did_you_mean
from tercet.core.recent import Recent
from tercet.sensors.calls import BuiltIn, Calculation, Call, Observer
from tercet.sensors.colour import BOUND_SIGNS, ColourBank
from tercet.sensors.finding import Found
from tercet.sensors.functions import FUNCTIONS, NO_EARLIER_FRAME
from tercet.sensors.instruments import Instruments
from tercet.sensors.locator_functions import INNER_KEYS, SEARCHING, element_at, locator_of, traits_of
from tercet.sensors.measure import Undefined
from tercet.sensors.syntax import MAX_DEPTH, Node, Source
from tercet.sensors.traits import Trait
from tercet.sensors.values import ARITHMETIC, COMPARISONS, Type, convert, first_undefined, kleene, type_of
from tercet.sensors.view import Evaluate, View

_NOWHERE = View(None)
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_SPELLINGS = {"colour": "color"}


class Area(NamedTuple):
    """A rectangle that is given to a function."""

    function: str
    sensor: str | None  # the innermost named sensor that holds the call
    sides: Evaluate


@dataclass(frozen=True, slots=True)
class Compiled:
    type: Type
    evaluate: Evaluate
    constant: bool = False  # it needs no view
    depth: int = 1
    terms: Mapping[str, Evaluate] = field(default_factory=dict)  # the sensors that it names, for evidence
    needs: frozenset[tuple[str, Type]] = frozenset()  # its parameters, each with a type that it must have
    calls: frozenset[Trait] = frozenset()  # the traits of each part that has any, also through named sensors
    areas: tuple[Area, ...] = ()  # also through named sensors
    param: str | None = None  # it is just this parameter
    locator: "Compiled | None" = None  # for `find(...)`, the locator itself, to be a part of another


def _joined(
    type_: Type, evaluate: Evaluate, parts: Sequence[Compiled], traits: Trait = Trait.NONE
) -> Compiled:
    """An operation on `parts`; folded now if it only calculates with constants."""
    constant = not traits & ~Trait.MASKS_UNDEFINED and all(part.constant for part in parts)
    if constant:
        value = evaluate(_NOWHERE)
        evaluate = lambda view: value  # noqa: E731
    return Compiled(
        type_,
        evaluate,
        constant,
        1 + max((part.depth for part in parts), default=0),
        {label: term for part in parts for label, term in part.terms.items()},
        frozenset().union(*(part.needs for part in parts)),
        frozenset([traits] if traits and not constant else []).union(*(part.calls for part in parts)),
        tuple(dict.fromkeys(area for part in parts for area in part.areas)),
    )


def _strict(
    type_: Type, operation: Callable[..., Any], parts: Sequence[Compiled], traits: Trait = Trait.NONE
) -> Compiled:
    """An operation that is undefined if any part is. All are evaluated, so their readings start together."""
    evaluators = [part.evaluate for part in parts]

    def evaluate(view: View) -> Any:
        values = [part(view) for part in evaluators]
        undefined = first_undefined(*values)
        return operation(*values) if undefined is None else undefined

    return _joined(type_, evaluate, parts, traits)


def remembered(evaluate: Evaluate) -> Evaluate:
    """Evaluates once for each view, unless a reading is still under way."""

    def recall(view: View) -> Any:
        value = view.memo.get(evaluate)
        if value is None:
            value = evaluate(view)
            if not isinstance(value, Undefined) or not value.pending:
                view.memo[evaluate] = value
        return value

    return recall


@dataclass(frozen=True, slots=True)
class Compiler:
    source: Source
    instruments: Instruments
    bank: ColourBank
    resolve: Callable[[Node, Source], Compiled]  # a sensor by its name

    def compile(self, node: Node) -> Compiled:
        compiled: Compiled = getattr(self, f"_{node.kind}")(node)
        if compiled.depth > MAX_DEPTH:
            raise self._error(
                node, f"with the sensors that it names, this nests deeper than {MAX_DEPTH} levels"
            )
        return compiled

    def value(self, node: Node) -> Compiled:
        """Where any type will do, a locator stands for its rectangle."""
        compiled = self.compile(node)
        return self._as(compiled, node, Type.RECT, "") if compiled.type is Type.LOCATOR else compiled

    def typed(self, node: Node, wanted: Type, role: str) -> Compiled:
        return self._as(self.compile(node), node, wanted, role)

    def _as(self, compiled: Compiled, node: Node, wanted: Type, role: str) -> Compiled:
        if compiled.type is wanted:
            return compiled
        if (compiled.type, wanted) == (Type.LOCATOR, Type.RECT):
            return _strict(wanted, Found.rect, [compiled])
        if wanted is Type.LOCATOR and compiled.type in (Type.RECT, Type.ANY):
            sides = self._as(compiled, node, Type.RECT, role)
            return _joined(
                wanted, remembered(element_at(self.instruments, sides.evaluate)), [sides], SEARCHING
            )
        if compiled.type is not Type.ANY:
            raise self._error(
                node, f"{role} needs {wanted.value}, but `{self._text(node)}` is {compiled.type.value}"
            )

        def converted(value: Any) -> Any:
            result = convert(value, wanted)
            return Undefined(f"${compiled.param} is not {wanted.value}") if result is None else result

        return replace(
            _strict(wanted, converted, [compiled]), needs=compiled.needs | {(str(compiled.param), wanted)}
        )

    def _text(self, node: Node) -> str:
        return node.text(self.source.text)

    def _error(self, node: Node, message: str) -> TercetError:
        return self.source.error(node.start, message)

    def _constant(self, node: Node) -> Compiled:
        return Compiled(type_of(node.value), lambda view: node.value, constant=True)

    def _name(self, node: Node) -> Compiled:
        return self.resolve(node, self.source)

    def _param(self, node: Node) -> Compiled:
        name, missing = node.value, Undefined(f"the parameter ${node.value} has no value")
        needs = frozenset([(name, Type.ANY)])
        return Compiled(Type.ANY, lambda view: view.params.get(name, missing), needs=needs, param=name)

    def _list(self, node: Node) -> Compiled:
        if len(node.children) not in (2, 4):
            raise self._error(
                node, f"a rectangle has 4 numbers and a pair 2, but this has {len(node.children)}"
            )
        parts = [self.typed(child, Type.NUMBER, "a list") for child in node.children]
        return _strict(Type.RECT if len(parts) == 4 else Type.PAIR, lambda *numbers: numbers, parts)

    def _prefix(self, node: Node) -> Compiled:
        (child,) = node.children
        if node.value == "not":
            return _strict(Type.TRUTH, lambda truth: not truth, [self.typed(child, Type.TRUTH, "`not`")])
        if node.value != "@":
            sign = -1 if node.value == "-" else 1
            return _strict(
                Type.NUMBER, lambda number: sign * number, [self.typed(child, Type.NUMBER, "a sign")]
            )
        part = self.compile(child)

        def earlier(view: View) -> Any:
            return NO_EARLIER_FRAME if view.base is None else part.evaluate(view.base)

        return replace(
            _joined(part.type, earlier, [part], Trait.LOOKS_BACK | Trait.EARLIER_VALUE), param=part.param
        )

    def _chain(self, node: Node) -> Compiled:
        signs = node.value
        if signs[0] in COMPARISONS:
            return self._comparisons(node)
        if signs[0] in ("and", "or"):
            return _logic(
                [self.typed(child, Type.TRUTH, f"`{signs[0]}`") for child in node.children], signs[0]
            )

        def calculate(result: Any, *numbers: Any) -> Any:
            for sign, number in zip(signs, numbers, strict=True):
                result = ARITHMETIC[sign](result, number)
                if isinstance(result, Undefined):
                    break
            return result

        return _strict(
            Type.NUMBER, calculate, [self.typed(child, Type.NUMBER, "arithmetic") for child in node.children]
        )

    def _comparisons(self, node: Node) -> Compiled:
        sides = [(child, self.value(child)) for child in node.children]
        tests = []
        for sign, pair in zip(node.value, pairwise(sides), strict=True):
            known = [part.type for _, part in pair if part.type is not Type.ANY]
            wanted = Type.NUMBER if sign in BOUND_SIGNS else known[0] if known else Type.TEXT
            parts = [self._as(part, child, wanted, f"`{sign}` here") for child, part in pair]
            tests.append(_strict(Type.TRUTH, COMPARISONS[sign], parts))
        return tests[0] if len(tests) == 1 else _logic(tests, "and")

    def _keyword(self, node: Node) -> Compiled:
        raise self._error(node, "this function takes no named arguments; to compare, write ==")

    def _call(self, node: Node) -> Compiled:
        name = node.value.lower()
        function = FUNCTIONS.get(name)
        if isinstance(function, Observer):
            return self._observer(name, function, node)
        if isinstance(function, Calculation):
            return self._calculation(name, function, node)
        if isinstance(function, BuiltIn):
            raise self._error(node, f"{name} is a sensor; write it without parentheses")
        raise self._error(node, f"unknown function {node.value!r}{did_you_mean(name, FUNCTIONS)}")

    def _calculation(self, name: str, function: Calculation, node: Node) -> Compiled:
        fewest, most = function.fewest, function.most
        if not fewest <= len(node.children) <= most:
            wanted = f"{fewest} argument{'s' * (fewest > 1)}{' or more' * (most > fewest)}"
            raise self._error(node, f"{node.value} takes {wanted}, not {len(node.children)}")
        parts = [*map(self.compile if Type.LOCATOR in function.takes else self.value, node.children)]
        parts = [
            part if function.accepts(part.type) else self._as(part, child, function.takes[0], name)
            for part, child in zip(parts, node.children, strict=True)
        ]
        if Type.LOCATOR in function.takes:
            compiled = _strict(function.type, function.operation, parts)
            return replace(compiled, terms={self._text(node): compiled.evaluate})
        if Trait.MASKS_UNDEFINED not in function.traits:
            return _strict(function.type, function.operation, parts, function.traits)

        def evaluate(view: View) -> Any:
            return function.operation(*(part.evaluate(view) for part in parts))

        return _joined(function.type, evaluate, parts, function.traits)

    def _observer(self, name: str, function: Observer, node: Node) -> Compiled:
        types = {**function.required, **function.optional}
        parts: dict[str, Compiled] = {}
        for key, place, child in self._arguments(name, list(types), node):
            if key in parts:
                raise self._error(place, f"{key} is given twice")
            part, role = self.compile(child), f"{name}'s {key.rstrip('<=>')}"
            inner = part.locator if function.type is Type.LOCATOR and key in INNER_KEYS else None
            parts[key] = inner or self._as(part, child, types[key], role)
        for key, type_ in function.required.items():
            if key not in parts:
                raise self._error(node, f"{name} needs {type_.value}")
        arguments = _strict(
            Type.ANY, lambda *values: dict(zip(parts, values, strict=True)), list(parts.values())
        )
        if arguments.constant:
            evaluate = self._build(name, function, arguments.evaluate(_NOWHERE), node)
        else:
            evaluate = self._built_on_use(name, function, arguments.evaluate, node)
        if function.type is Type.LOCATOR:
            traits = function.traits | traits_of(parts)
            locator = _strict(Type.LOCATOR, locator_of, [arguments])
            locator = replace(locator, calls=locator.calls | {traits})
            return replace(_joined(Type.LOCATOR, remembered(evaluate), [arguments], traits), locator=locator)
        compiled = _joined(function.type, remembered(evaluate), [arguments], function.traits)
        areas = [Area(node.value, None, part.evaluate) for part in parts.values() if part.type is Type.RECT]
        return replace(compiled, terms={self._text(node): compiled.evaluate}, areas=(*areas, *compiled.areas))

    def _arguments(self, name: str, keys: list[str], node: Node) -> Iterable[tuple[str, Node, Node]]:
        """Each argument's key, place and value. `saturation>0.5` is the key "saturation>" with 0.5."""
        words = [key for key in keys if key.isidentifier()]
        for position, child in enumerate(node.children):
            if child.kind == "keyword":
                key = _SPELLINGS.get(child.value, child.value)
                if key not in keys:
                    hint = did_you_mean(key, words) or f"; it takes {', '.join(words)}"
                    raise self._error(child, f"{name} has no argument {key!r}{hint}")
                yield key, child, child.children[0]
            elif "value>" in keys and child.kind == "chain" and child.value[0] in COMPARISONS:
                for sign, sides in zip(child.value, pairwise(child.children), strict=True):
                    yield self._bound(sign, *sides, keys)
            elif position < (1 if name == "find" else len(words)):
                yield words[position], child, child
            else:
                hint = 'a key needs its name, as in row="Acme"' if name == "find" else ""
                raise self._error(child, hint or f"{name} takes only {', '.join(words)}")

    def _bound(self, sign: str, left: Node, right: Node, keys: list[str]) -> tuple[str, Node, Node]:
        for subject, comparison, limit in ((left, sign, right), (right, _MIRRORED.get(sign, sign), left)):
            if subject.kind == "name" and subject.value.lower() + comparison in keys:
                return subject.value.lower() + comparison, subject, limit
        hint = did_you_mean(self._text(left), ["saturation", "value"]) if sign in BOUND_SIGNS else ""
        raise self._error(left, f"a colour test is like saturation>0.5, value<=0.9 or hue=[350, 10]{hint}")

    def _build(self, name: str, function: Observer, arguments: Any, node: Node) -> Evaluate:
        if isinstance(arguments, Undefined):
            raise self._error(node, f"an argument is undefined: {arguments.why}")
        try:
            return function.build(Call(name, function.traits, arguments, self.instruments, self.bank))
        except TercetError as error:
            raise self._error(node, str(error)) from None

    def _built_on_use(self, name: str, function: Observer, arguments: Evaluate, node: Node) -> Evaluate:
        """For arguments that come from parameters or other sensors."""
        built: Recent[tuple[Any, ...], Evaluate] = Recent(16)

        def evaluate(view: View) -> Any:
            values = arguments(view)
            if isinstance(values, Undefined):
                return values
            key = tuple(values.values())
            if built.get(key) is None:
                call = Call(name, function.traits, values, self.instruments, ColourBank())
                try:
                    built[key] = function.build(call)
                except TercetError as error:
                    return Undefined(f"in `{self._text(node)}`, {error}")
            return built[key](view)

        return evaluate


def _logic(parts: Sequence[Compiled], word: str) -> Compiled:
    evaluators, decisive = [part.evaluate for part in parts], word == "or"
    return _joined(Type.TRUTH, lambda view: kleene((part(view) for part in evaluators), decisive), parts)
