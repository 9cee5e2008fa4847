"""Type-checks a syntax tree and turns it into one closure over a view."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

from tercet.core.errors import TercetError, did_you_mean
from tercet.core.recent import Recent
from tercet.sensors.calls import BuiltIn, Calculation, Call, Functions, Observer, Sampled, Special
from tercet.sensors.colour import BOUND_SIGNS, ColourBank
from tercet.sensors.compiled import NOWHERE, Area, Compiled, joined, logic, remembered, strict
from tercet.sensors.finding import Found
from tercet.sensors.functions import FUNCTIONS, NO_EARLIER_FRAME
from tercet.sensors.instruments import Instruments
from tercet.sensors.locator_functions import INNER_KEYS, SEARCHING, element_at, locator_of, traits_of
from tercet.sensors.measure import Undefined
from tercet.sensors.sampled import as_type, sample_of, without_matches
from tercet.sensors.secret_values import comparison_of_secrets, secret
from tercet.sensors.syntax import MAX_DEPTH, Node, Source
from tercet.sensors.traits import Trait
from tercet.sensors.values import ARITHMETIC, COMPARISONS, Type, convert, type_of
from tercet.sensors.view import Evaluate, View

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_SPELLINGS = {"colour": "color"}


@dataclass(frozen=True, slots=True)
class Compiler:
    source: Source
    instruments: Instruments
    bank: ColourBank
    resolve: Callable[[Node, Source], Compiled]  # a sensor by its name
    functions: Functions

    def compile(self, node: Node) -> Compiled:
        compiled: Compiled = getattr(self, f"_{node.kind}")(node)
        if compiled.depth > MAX_DEPTH:
            raise self._error(
                node, f"with the sensors that it names, this nests deeper than {MAX_DEPTH} levels"
            )
        if compiled.secret and compiled.type is Type.TRUTH:
            given = [each for each in node.children if each.kind == "param" or each.is_text]
            return comparison_of_secrets(compiled, self._text(node), [*map(self.compile, given)])
        return compiled

    def value(self, node: Node) -> Compiled:
        """Where any type will do, a locator stands for its rectangle."""
        compiled = self.compile(node)
        return self._as(compiled, node, Type.RECT, "") if compiled.type is Type.LOCATOR else compiled

    def result(self, node: Node) -> Compiled:
        """As `value`, but all the rectangles that a user's function gives are its result."""
        compiled = self.compile(node)
        listed = compiled.locator is None and any(Trait.SAMPLED in each for each in compiled.calls)
        return (
            self._as(compiled, node, Type.RECT, "")
            if compiled.type is Type.LOCATOR and not listed
            else compiled
        )

    def typed(self, node: Node, wanted: Type, role: str) -> Compiled:
        return self._as(self.compile(node), node, wanted, role)

    def _as(self, compiled: Compiled, node: Node, wanted: Type, role: str) -> Compiled:
        if compiled.type is wanted:
            return compiled
        if (compiled.type, wanted) == (Type.LOCATOR, Type.RECT):
            return strict(wanted, Found.rect, [compiled])
        if compiled.type is Type.ANY and compiled.param is None:  # a sample shows its type when it comes
            return strict(wanted, partial(as_type, wanted=wanted, origin=self._text(node)), [compiled])
        if wanted is Type.LOCATOR and compiled.type in (Type.RECT, Type.ANY):
            sides = self._as(compiled, node, Type.RECT, role)
            return joined(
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
            strict(wanted, converted, [compiled]), needs=compiled.needs | {(str(compiled.param), wanted)}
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
        return strict(Type.RECT if len(parts) == 4 else Type.PAIR, lambda *numbers: numbers, parts)

    def _prefix(self, node: Node) -> Compiled:
        (child,) = node.children
        if node.value == "not":
            return strict(Type.TRUTH, lambda truth: not truth, [self.typed(child, Type.TRUTH, "`not`")])
        if node.value != "@":
            sign = -1 if node.value == "-" else 1
            return strict(
                Type.NUMBER, lambda number: sign * number, [self.typed(child, Type.NUMBER, "a sign")]
            )
        part = self.compile(child)

        def earlier(view: View) -> Any:
            return NO_EARLIER_FRAME if view.base is None else part.evaluate(view.base)

        return replace(
            joined(part.type, earlier, [part], Trait.LOOKS_BACK | Trait.EARLIER_VALUE), param=part.param
        )

    def _chain(self, node: Node) -> Compiled:
        signs = node.value
        if signs[0] in COMPARISONS:
            return self._comparisons(node)
        if signs[0] in ("and", "or"):
            return logic(
                [self.typed(child, Type.TRUTH, f"`{signs[0]}`") for child in node.children], signs[0]
            )

        def calculate(result: Any, *numbers: Any) -> Any:
            for sign, number in zip(signs, numbers, strict=True):
                result = ARITHMETIC[sign](result, number)
                if isinstance(result, Undefined):
                    break
            return result

        return strict(
            Type.NUMBER, calculate, [self.typed(child, Type.NUMBER, "arithmetic") for child in node.children]
        )

    def _comparisons(self, node: Node) -> Compiled:
        sides = [(child, self.value(child)) for child in node.children]
        tests = []
        for sign, pair in zip(node.value, pairwise(sides), strict=True):
            known = [part.type for _, part in pair if part.type is not Type.ANY]
            if not known and sign not in BOUND_SIGNS and not all(part.param for _, part in pair):
                left, right = sorted((part for _, part in pair), key=lambda part: part.param is not None)
                tests.append(strict(Type.TRUTH, partial(_compare_samples, sign, right.param), [left, right]))
                continue
            wanted = Type.NUMBER if sign in BOUND_SIGNS else known[0] if known else Type.TEXT
            parts = [self._as(part, child, wanted, f"`{sign}` here") for child, part in pair]
            tests.append(strict(Type.TRUTH, COMPARISONS[sign], parts))
        return tests[0] if len(tests) == 1 else logic(tests, "and")

    def _keyword(self, node: Node) -> Compiled:
        raise self._error(node, "this function takes no named arguments; to compare, write ==")

    def _call(self, node: Node) -> Compiled:
        name = node.value.lower()
        function = self.functions.get(name) or FUNCTIONS.get(name)
        if isinstance(function, Sampled):
            return self._sampled(function, node)
        if isinstance(function, Special):
            return getattr(self, f"_{name}")(node)  # type: ignore[no-any-return]
        if isinstance(function, Observer):
            return self._observer(name, function, node)
        if isinstance(function, Calculation):
            return self._calculation(name, function, node)
        if isinstance(function, BuiltIn):
            raise self._error(node, f"{name} is a sensor; write it without parentheses")
        raise self._error(
            node, f"unknown function {node.value!r}{did_you_mean(name, [*FUNCTIONS, *self.functions])}"
        )

    def _secret(self, node: Node) -> Compiled:
        if len(node.children) != 1:
            raise self._error(node, f"secret takes 1 argument, not {len(node.children)}")
        given = [each for each in node.walk() if each.kind == "param" or each in node.children]
        parts = [self.compile(each) for each in given if each.kind in ("param", "constant")]
        return secret(self.value(node.children[0]), parts)

    def _pick(self, node: Node) -> Compiled:
        children = node.children
        if len(children) < 3 or not len(children) % 2:
            raise self._error(
                node, 'pick takes conditions, each with its value, and a default: pick(a, "x", "y")'
            )
        conditions = [self.typed(child, Type.TRUTH, "pick's condition") for child in children[:-1:2]]
        given = [(child, self.value(child)) for child in (*children[1::2], children[-1])]
        wanted = next((part.type for _, part in given if part.type is not Type.ANY), Type.ANY)
        values = [self._as(part, child, wanted, "pick here, like its first value,") for child, part in given]

        def evaluate(view: View) -> Any:
            for condition, value in zip(conditions, values, strict=False):
                if (holds := condition.evaluate(view)) is not False:
                    return holds if isinstance(holds, Undefined) else value.evaluate(view)
            return values[-1].evaluate(view)

        return joined(wanted, evaluate, [*conditions, *values])

    def _sampled(self, function: Sampled, node: Node) -> Compiled:
        name, listed = function.name, function.parameters
        if function.unusable:
            raise self._error(node, function.unusable)
        types = {each.name.lower(): each for each in listed}
        parts, names, given = [], [], set()
        for position, child in enumerate(node.children):
            if child.kind == "keyword":
                if child.value not in types:
                    raise self._error(
                        child, f"{name} has no argument {child.value!r}{did_you_mean(child.value, types)}"
                    )
                (key, wanted, _), value = types[child.value], child.children[0]
                names.append(key)
            elif names:
                raise self._error(child, "after an argument with a name, the others need theirs too")
            elif position < len(listed):
                (key, wanted, _), value = listed[position], child
            elif function.more is not None:
                key, wanted, value = f"argument {position + 1}", function.more, child
            else:
                raise self._error(
                    child, f"{name} takes {', '.join(types) or 'no arguments'}{' only' * bool(types)}"
                )
            if key in given:
                raise self._error(child, f"{key} is given twice")
            given.add(key)
            parts.append(
                self.value(value) if wanted is Type.ANY else self.typed(value, wanted, f"{name}'s {key}")
            )
        for each in listed:
            if each.required and each.name not in given:
                raise self._error(node, f"{name} needs its argument {each.name}")
        arguments = strict(Type.ANY, lambda *values: values, parts)

        def evaluate(view: View) -> Any:
            values = arguments.evaluate(view)
            return values if isinstance(values, Undefined) else sample_of(function, view, names, values)

        def term(view: View) -> Any:
            return without_matches(evaluate(view))

        label, compiled = self._text(node), joined(function.type, evaluate, [arguments], function.traits)
        stored = frozenset([] if function.takes_frame else [label])
        return replace(compiled, terms={label: term}, stored=stored)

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
            compiled = joined(function.type, partial(self._of_locator, function, parts[0]), parts)
            return replace(compiled, terms={self._text(node): compiled.evaluate})
        if Trait.MASKS_UNDEFINED not in function.traits:
            return strict(function.type, function.operation, parts, function.traits)

        def evaluate(view: View) -> Any:
            return function.operation(*(part.evaluate(view) for part in parts))

        return joined(function.type, evaluate, parts, function.traits)

    def _of_locator(self, function: Calculation, locator: Compiled, view: View) -> Any:
        found = locator.evaluate(view)
        if isinstance(found, Undefined):
            return found
        value = function.operation(found)
        if function.otherwise is None or not isinstance(value, Undefined) or value.pending:
            return value
        other = function.otherwise(view, self.instruments, found)
        return value if other is None else other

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
        arguments = strict(
            Type.ANY, lambda *values: dict(zip(parts, values, strict=True)), list(parts.values())
        )
        if arguments.constant:
            evaluate = self._build(name, function, arguments.evaluate(NOWHERE), node)
        else:
            evaluate = self._built_on_use(name, function, arguments.evaluate, node)
        if function.type is Type.LOCATOR:
            traits = function.traits | traits_of(parts)
            locator = strict(Type.LOCATOR, locator_of, [arguments])
            locator = replace(locator, calls=locator.calls | {traits})
            return replace(joined(Type.LOCATOR, remembered(evaluate), [arguments], traits), locator=locator)
        evaluate = evaluate if function.remembers and arguments.constant else remembered(evaluate)
        compiled = joined(function.type, evaluate, [arguments], function.traits)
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
            if (read := built.get(key)) is None:
                call = Call(name, function.traits, values, self.instruments, ColourBank())
                try:
                    read = function.build(call)
                except TercetError as error:
                    return Undefined(f"in `{self._text(node)}`, {error}")
                if not any(isinstance(each, Found) for each in key):  # A match would keep its frame alive.
                    built[key] = read
            return read(view)

        return evaluate


def _compare_samples(sign: str, param: str | None, sample: Any, other: Any) -> Any:
    """Neither type was known beforehand. A parameter takes the sample's, as from a CSV file."""
    if isinstance(sample, Found) or isinstance(other, Found):
        return Undefined("rectangles cannot be compared; compare their count or their centres")
    if param is not None and (other := convert(other, type_of(sample))) is None:
        return Undefined(f"${param} is not {type_of(sample).value}")
    if type_of(sample) is not type_of(other):
        return Undefined(f"it compares {type_of(sample).value} with {type_of(other).value}")
    return COMPARISONS[sign](sample, other)
