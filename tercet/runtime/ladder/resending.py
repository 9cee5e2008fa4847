"""Whether, and from where, a refuted attempt's input may be sent again."""

from tercet.core.actions import Action, SelectOption, SetChecked, Type
from tercet.runtime.action.verification import Verification


def is_complete(attempt: Verification) -> bool:
    """All of its input may have reached the program."""
    return bool(attempt.actions) and attempt.arrived == len(attempt.actions)


def is_torn(attempt: Verification) -> bool:
    """One of its actions was stopped halfway."""
    return any(each.receipt.refused and not each.receipt.never_arrived for each in attempt.deliveries)


def unsent(attempt: Verification) -> tuple[Action, ...]:
    """The actions from the first that never arrived; none if it cannot be resumed there."""
    return () if is_torn(attempt) else attempt.actions[attempt.arrived :]


def may_repeat(attempt: Verification, *, repeatable: bool = False, elsewhere: bool = False) -> bool:
    """Never an action that had a visible wrong effect, nor a text that was typed."""
    if unsent(attempt):
        return True
    texts = [action for action in attempt.actions if isinstance(action, Type)]
    if not attempt.actions or any(text.target is None for text in texts):
        return False
    evidence, confounded = attempt.evidence, repeatable or attempt.watch.disturbed_by
    had_effect = evidence.changed or ((evidence.reactions or evidence.led_up) and not confounded)
    settings = all(isinstance(action, Type | SelectOption | SetChecked) for action in attempt.actions)
    return elsewhere or settings or not had_effect
