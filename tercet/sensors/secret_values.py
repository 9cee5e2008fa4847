"""`secret(x)`: a value that is compared, but never stored or shown.

Its values join the scrubber's secrets. A replay then has only their stand-ins, so the result of each
comparison is recorded too, under the values that it was made from.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tercet.core.samples import SecretResult
from tercet.core.stand_ins import is_replaced
from tercet.sensors.compiled import Compiled
from tercet.sensors.measure import PENDING, Undefined
from tercet.sensors.traits import Trait
from tercet.sensors.values import Params, is_pending
from tercet.sensors.view import Evaluate, View

UNRECORDED = Undefined("it compares a secret, and the recording has no result for these values")


def secret(inner: Compiled, given: Sequence[Compiled]) -> Compiled:
    """`given` are the parameters and constants in it."""
    return replace(
        inner,
        evaluate=_hidden(inner.evaluate),
        terms={label: _hidden(term) for label, term in inner.terms.items()},
        constant=False,
        secret=True,
        given_secrets=(*inner.given_secrets, *(each.evaluate for each in given)),
    )


def comparison_of_secrets(inner: Compiled, text: str, given: Sequence[Compiled]) -> Compiled:
    """Its result is no secret. The `given` parameters and texts are, since they are compared with one."""
    names = sorted({name for name, _ in inner.needs})
    looks_back = any(Trait.EARLIER_VALUE in call for call in inner.calls)

    def compare(view: View) -> Any:
        holds = inner.evaluate(view)
        if view.samples is None or is_pending(holds):
            return holds
        views = [view, view.base] if looks_back and view.base else [view]
        values = [
            *(term(each) for each in views for term in inner.terms.values()),
            *map(view.params.get, names),
        ]
        if is_pending(*values):
            return PENDING
        operands = tuple(each if isinstance(each, str | int | float) else None for each in values)
        sampler = view.samples.sampler
        if any(map(is_replaced, (text, *operands))):
            holds = sampler.recorded.get(
                (text, operands), holds if isinstance(holds, Undefined) else UNRECORDED
            )
        if not isinstance(holds, Undefined):
            sampler.compared(SecretResult(text, operands, holds))
        return holds

    secrets = (*inner.given_secrets, *(each.evaluate for each in given))
    return replace(inner, evaluate=compare, secret=False, given_secrets=secrets)


def given_secrets(compiled: Compiled, params: Params) -> list[str]:
    """The secrets that are known before anything is read."""
    values = (evaluate(View(None, params=params)) for evaluate in compiled.given_secrets)
    return [str(each) for each in values if type(each) in (str, int, float)]


def _hidden(evaluate: Evaluate) -> Evaluate:
    def hide(view: View) -> Any:
        if view.samples is None:
            return evaluate(view)
        with view.samples.sampler.hiding():
            return view.samples.sampler.hide(evaluate(view))

    return hide
