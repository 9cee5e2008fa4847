"""Turns `fill`, `select`, `check` and `uncheck` into the input that their control needs as it is now."""

from dataclasses import replace
from functools import partial

from tercet.core.actions import Action, Click, Pause, Press, SelectOption, SetChecked, Target, Type
from tercet.core.elements import TOGGLES, Element
from tercet.core.frame import Frame
from tercet.core.geometry import Rect, Transform
from tercet.core.own_postconditions import own_postcondition
from tercet.grounding.routes import Miss, Spot
from tercet.reflex.strokes import FOCUS_GAP
from tercet.runtime.action.drop_downs import open_and_find
from tercet.runtime.action.preparing import send_before
from tercet.runtime.action.targeting import Aimed
from tercet.runtime.context import RunContext
from tercet.runtime.tasks import Task, resolve
from tercet.sensors.difference import changed_pixels
from tercet.sensors.inputs import Input, contents_of, input_of
from tercet.sensors.measure import Undefined

NOTHING = Aimed(Pause(0), None)  # for a control that is as it should be
# After a click on a cell that was selected already, a table waits to see whether a double click follows.
# Until then Qt takes a letter for a search, and the rest of the text would go into another row.
SECOND_CLICK = 0.5  # seconds
LETTER, SPARE_LETTERS = 0.4, 3  # the width of a letter, in heights of its field; and of the padding
REPAINTED = 0.3  # of a cell's pixels


def before_the_watch(
    context: RunContext, action: Action, aimed: Aimed, verifies_itself: bool, respond: float
) -> Task[Aimed | Undefined]:
    """Looks at the control, and empties a masked or narrow field, so that `@` shows it empty."""
    if aimed.spot is None:
        return aimed
    if isinstance(action, SetChecked):
        return (yield from _check(context, action, aimed.spot))
    role = aimed.spot.element.role if aimed.spot.element else None
    # A click on these would not give a field the focus, and the keys would go elsewhere.
    indirect = role == "cell" or role in TOGGLES
    if not isinstance(action, Type) or not (verifies_itself or indirect):
        return aimed
    field = yield from _input(context, aimed.spot)
    if isinstance(field, Undefined):
        return field if indirect else aimed
    if field.control.role == "cell":
        return aimed._replace(in_sheet=True)
    if not field.control.rect.contains(aimed.spot.point):  # its label was named
        spot = replace(aimed.spot, point=field.control.rect.centre, rect=field.control.rect)
        aimed = Aimed(replace(action, target=Target(spot.point)), spot)
    if verifies_itself and (yield from _must_be_emptied(context, field, action.text)):
        yield from send_before(context, Type("", Target(field.control.rect.centre)))
        until = context.now + respond
        while context.now < until and (yield from _must_be_emptied(context, field, action.text)):
            yield
    return aimed


def during_the_watch(
    context: RunContext, action: Action, aimed: Aimed, respond: float
) -> Task[Aimed | Miss | Undefined]:
    """Sends all but the last input, which it returns."""
    if isinstance(action, SelectOption) and aimed.spot is not None:
        field = yield from _input(context, aimed.spot)
        option = yield from open_and_find(context, action, aimed.spot, field, respond)
        return NOTHING if option is None else option
    if isinstance(action, Type) and aimed.in_sheet and aimed.spot is not None:
        # To select all and delete it, as in a field, would clear the whole sheet.
        before = context.view.frame
        yield from send_before(context, Click(Target(aimed.spot.point)))
        yield from context.pause(FOCUS_GAP)
        if not _is_repainted(aimed.spot.rect, before, context.view.frame):
            yield from context.pause(SECOND_CLICK)
        ended = action.text + "\n" * (not action.text.endswith(("\n", "\t")))
        return Aimed(Type(ended, None, action.secret) if action.text else Press(("delete",)), aimed.spot)
    return aimed


def _is_repainted(cell: Rect | None, before: Frame | None, after: Frame | None) -> bool:
    """As one that has just been selected is, in most tables."""
    if cell is None or before is None or after is None or before.size != after.size:
        return False
    return bool(changed_pixels(before.image[cell.slices], after.image[cell.slices]).mean() > REPAINTED)


def _check(context: RunContext, action: SetChecked, spot: Spot) -> Task[Aimed | Undefined]:
    fit = context.view.fit
    point = fit.inverse().point(spot.point) if isinstance(fit, Transform) else spot.point
    text = own_postcondition([action]) or own_postcondition([replace(action, target=Target(point))])
    done = yield from context.read(context.program.condition(str(text)), {})
    if isinstance(done, Undefined):  # A press could as well undo what is wanted.
        return done
    if done:
        return NOTHING
    return Aimed(Click(Target(spot.point)), spot)


def _input(context: RunContext, spot: Spot) -> Task[Input | Undefined]:
    known = spot.element if spot.element and spot.element.role in ("cell", "textbox", "combobox") else None
    place = known or Element(Rect(*spot.point, 1, 1))
    return (yield from resolve(partial(input_of, context.view, context.program.instruments, place)))


def _must_be_emptied(context: RunContext, field: Input, text: str) -> Task[bool]:
    """Old dots would pass for new ones, and a text that fills its field could hide an old one."""
    contents = yield from resolve(partial(contents_of, context.view, context.program.instruments, field, ""))
    if isinstance(contents, Undefined):
        return False
    _, _, width, height = field.control.rect
    tight = (len(text) + SPARE_LETTERS) * LETTER * height > width
    return contents.masked or (tight and contents.holds is False and field.control.role == "textbox")
