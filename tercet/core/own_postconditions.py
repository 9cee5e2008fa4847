"""The postconditions that `fill`, `select`, `check` and `uncheck` carry, as expressions."""

from collections.abc import Sequence

from tercet.core.actions import Action, Pause, SelectOption, SetChecked, Target, Type
from tercet.core.errors import TercetError
from tercet.core.locator import quoted

LONGEST_VALUE = 4000  # characters; no field shows more at once


def own_postcondition(actions: Sequence[Action]) -> str | None:
    """None unless each of the actions has one. It may be true before them."""
    parts = [_postcondition(action) for action in actions if not isinstance(action, Pause)]
    return None if not parts or None in parts else " and ".join(map(str, parts))


def postcondition_of(actions: Sequence[Action]) -> str:
    """The same, for actions that were given no other."""
    text = own_postcondition(actions)
    if text is None:
        lacking = next(
            (each for each in actions if not isinstance(each, Pause) and not _postcondition(each)), actions[0]
        )
        why = "; fill has none for a mark, a cell of the grid, or a text with a tab or a closing Enter"
        raise TercetError(
            f"`{lacking}` has no postcondition of its own; add `expect` with what must be true after it"
            + why * (isinstance(lacking, Type) and lacking.target is not None)
        )
    return text


def _postcondition(action: Action) -> str | None:
    if not isinstance(action, Type | SelectOption | SetChecked) or action.target is None:
        return None
    if (place := _place(action.target)) is None:
        return None
    if isinstance(action, SetChecked):
        return f"{'' if action.on else 'not '}checked({place})"
    text = action.option if isinstance(action, SelectOption) else action.text.removesuffix("\t")
    # Enter may send the form and empty the field, and what follows a tab goes into another field.
    if text.endswith("\n") or "\t" in text or len(text) > LONGEST_VALUE:
        return None
    return f"has_value({place}, {quoted(text)})"


def _place(target: Target) -> str | None:
    dx, dy = target.offset or (0, 0)
    if not target.kinds or (target.at and target.kinds <= {"text", "image"}):
        return target.at and f"[{target.at.x + dx}, {target.at.y + dy}, 1, 1]"
    found = target.source
    return f"[center_x({found}) {dx:+}, center_y({found}) {dy:+}, 1, 1]" if target.offset else found
