"""A compiled expression, and the ways in which parts are put together into one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tercet.sensors.measure import Undefined
from tercet.sensors.traits import Trait
from tercet.sensors.values import Type, first_undefined, kleene
from tercet.sensors.view import Evaluate, View

NOWHERE = View(None)
MOST_CONJUNCTS = 256  # sensors that name each other twice would double them at each level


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
    stored: frozenset[str] = frozenset()  # those of its terms that read no screen
    conjuncts: tuple["Compiled", ...] = ()  # for `a and b`, each of them
    secret: bool = False  # its value may not be shown
    given_secrets: tuple[Evaluate, ...] = ()  # the parameters and texts that it takes for secrets


def joined(
    type_: Type, evaluate: Evaluate, parts: Sequence[Compiled], traits: Trait = Trait.NONE
) -> Compiled:
    """An operation on `parts`; folded now if it only calculates with constants."""
    constant = not traits & ~Trait.MASKS_UNDEFINED and all(part.constant for part in parts)
    if constant:
        value = evaluate(NOWHERE)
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
        stored=frozenset().union(*(part.stored for part in parts)),
        secret=any(part.secret for part in parts),
        given_secrets=tuple(dict.fromkeys(each for part in parts for each in part.given_secrets)),
    )


def strict(
    type_: Type, operation: Callable[..., Any], parts: Sequence[Compiled], traits: Trait = Trait.NONE
) -> Compiled:
    """An operation that is undefined if any part is. All are evaluated, so their readings start together."""
    evaluators = [part.evaluate for part in parts]

    def evaluate(view: View) -> Any:
        values = [part(view) for part in evaluators]
        undefined = first_undefined(*values)
        return operation(*values) if undefined is None else undefined

    return joined(type_, evaluate, parts, traits)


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


def logic(parts: Sequence[Compiled], word: str) -> Compiled:
    evaluators, decisive = [part.evaluate for part in parts], word == "or"
    whole = joined(Type.TRUTH, lambda view: kleene((part(view) for part in evaluators), decisive), parts)
    conjuncts = () if decisive else tuple(each for part in parts for each in part.conjuncts or (part,))
    return replace(whole, conjuncts=conjuncts[:MOST_CONJUNCTS])
