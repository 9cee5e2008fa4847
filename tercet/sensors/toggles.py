"""The state of a check box that the networks knew before an action and do not know after it."""

from tercet.core.elements import TOGGLES, Element
from tercet.core.geometry import Rect
from tercet.core.locator import Locator
from tercet.perception.labels import shared_height
from tercet.perception.marks import mark_change
from tercet.sensors.finding import Found, find
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.view import View


def toggled(view: View, instruments: Instruments, where: Found) -> bool | Undefined | None:
    """Its new state, if a mark has come into it or left it where it stood. Otherwise None."""
    base = view.base
    if base is None or base.frame is None or view.frame is None or not where.locator.kinds:
        return None
    found = find(base, instruments, where.locator)
    then = found if isinstance(found, Undefined) else found.one()
    if not isinstance(then, Element):
        return then if then.pending else None
    box = then.content or then.rect
    if then.role not in TOGGLES or then.checked is None or view.hidden(box, 0) is not None:
        return None
    known = [each for each in where.elements if each.role in TOGGLES]
    if len(where.elements) > 1 or any(each.rect.overlap(then.rect) is None for each in where.elements):
        return None  # it has moved
    now = mark_change(base.frame.image, view.frame.image, box, may_fill=bool(known))
    if now is None or now == then.checked:
        return None
    label = where.locator.field or where.locator.text or then.label
    if not known and (stayed := _label_stayed(label, then.rect, base, view, instruments)) is not True:
        return None if stayed is False else stayed
    return now


def _label_stayed(
    label: str | None, box: Rect, then: View, now: View, instruments: Instruments
) -> bool | Undefined:
    """A box that has gone with its page or its menu has lost its mark too."""
    if not label:
        return False
    places = []
    for view in (then, now):
        found = find(view, instruments, Locator(text=label), roles=False)
        if isinstance(found, Undefined):
            return found if found.pending else False
        level = (each for each in found.elements if shared_height(each.rect, box) > 0)
        places.append([each.rect for each in level])
    return any(old.contains(new.centre) for old in places[0] for new in places[1])
