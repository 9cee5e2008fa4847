"""Where did the input go, what lay there, and was anything in its way?"""

from collections.abc import Iterator

from tercet.blame.clues import Clue, Weight
from tercet.blame.evidence import Evidence
from tercet.core.actions import Click, Type
from tercet.grounding.routes import Spot
from tercet.sensors.traits import Trait

FRAME = 32  # pixels around a dialog that its title bar and its shadow may take
LABEL_REACH = 24  # pixels from a text or an image to the edge of the control that bears it


def was_it_on_the_target(e: Evidence) -> Iterator[Clue]:
    found = e.probes["locate"]
    if e.spot is None or not isinstance(found, Spot) or found.rect is None:
        return
    where = found.rect.moved(found.point.x - found.rect.centre.x, found.point.y - found.rect.centre.y)
    own, reach = e.element_at(found.point), LABEL_REACH if found.route == "text" else 2
    extent = own.rect if own and own.is_control and own.rect.area > where.area else where.grown(reach)
    if not extent.contains(e.spot.point):
        how = "had moved on to" if found.route == e.spot.route else f"is found by the {found.route} route at"
        because = f"the input went to {e.spot.point}, but the target {how} {found.point}"
        yield Clue("outside_the_target", Weight.PROOF, because)


def was_the_way_free(e: Evidence) -> Iterator[Clue]:
    """Looks for a dialog or a menu in the way. A pointer grab alone is no clue: games hold one always."""
    if e.changed or e.action is None:
        return
    held, item = e.receipt is not None and e.receipt.grabbed and e.spot is not None, e.control
    in_a_menu = e.spot is not None and any(menu.contains(e.spot.point) for menu in e.menus)
    if e.dialog and not e.menus and not e.felt and _is_past_the_dialog(e):
        because = f"the dialog {e.dialog.title!r} was open, and holds the input"
        # A key goes to the dialog, and a search of the whole screen does not say that it was not meant to.
        meant_for_it = e.spot is None and not e.areas and not e.worked_otherwise
        yield Clue("dialog_in_the_way", Weight.SHOWN, because, "action" if meant_for_it else None)
    elif held and item and item.enabled is False and not e.felt and (in_a_menu or not e.menus):
        yield Clue("menu_item_disabled", Weight.SHOWN, f"the item at {item.rect} is greyed out")
    elif held and not in_a_menu and (e.menus or not e.felt):
        holder = "an open menu" if e.menus else "a menu or another program"
        yield Clue("pointer_grabbed", Weight.SHOWN, f"{holder} held the pointer")


def _is_past_the_dialog(e: Evidence) -> bool:
    """Whether it was meant for what lies behind the dialog, where nothing came of it."""
    if e.dialog is None or (e.seen_beyond_focus and not (_is_outside(e) and _only_it_changed(e))):
        return False
    if any(text and text.casefold() in e.dialog.title.casefold() for text in e.wanted):
        return _is_outside(e)
    if e.spot is None:
        return Trait.READS_WINDOWS not in e.traits and not e.is_about(e.dialog.rect)
    # A dialog that covers what a bare point was meant for has nothing of its own there, and is not awaited.
    covered = e.at_bare_point and e.control is None and e.offset is None and not e.is_about(e.dialog.rect)
    return _is_outside(e) or covered


def _only_it_changed(e: Evidence) -> bool:
    """A dialog is drawn anew when a click beside it takes the focus away."""
    rect = e.dialog_rect
    return rect is not None and not e.opened and all(rect.grown(FRAME).encloses(each.rect) for each in e.seen)


def _is_outside(e: Evidence) -> bool:
    rect = e.dialog_rect
    return e.spot is not None and not (rect and rect.contains(e.spot.point))


def what_lay_there(e: Evidence) -> Iterator[Clue]:
    if e.hover == "elsewhere":
        because = f"the control at {e.probes['hover'].rect} lights up when the pointer is sent somewhere else"
        yield Clue("landed_elsewhere", Weight.SHOWN, because)
    elif e.hover == "missed":
        because = "the target lights up under the pointer, and did not when it was clicked"
        yield Clue("landed_elsewhere", Weight.SHOWN, because)
    elif e.spot and e.pictures and isinstance(e.action, Click | Type) and not e.changed:
        answered = e.felt or e.hover == "answers"
        yield from _what_answered(e) if answered else _what_did_not_answer(e, e.spot)


def _what_answered(e: Evidence) -> Iterator[Clue]:
    """A table lights up the whole row under the pointer, though only its links take a click."""
    if e.spot and e.on_words and not e.seen_beyond_focus and not e.worked_before:
        because = f"what lies at {e.spot.point} looks like no link or button, and did not show the press"
        yield Clue("on_no_control", Weight.USUAL, because, rival="plan")


def _what_did_not_answer(e: Evidence, spot: Spot) -> Iterator[Clue]:
    control, quiet = e.control, not e.seen_beyond_focus
    # Grey letters at a bare point may be a caption.
    hinted = len(e.seen) == 1 and e.seen[0].kind in ("appeared", "changed")  # a status bar explains it
    if (
        (quiet or hinted)
        and control
        and control.enabled is False
        and (control.is_control or not e.at_bare_point)
    ):
        because = f"the control at {control.rect} is greyed out, and shows nothing of the pointer"
        yield Clue("control_disabled", Weight.SHOWN, because)
    elif e.on_tile or e.dimmed:
        return
    elif control and e.on_control:
        if quiet and not e.at_bare_point and e.hover == "deaf" and control.role != "textbox":
            because = f"the control at {control.rect} does not answer the pointer, though those around it do"
            yield Clue("control_disabled", Weight.LIKELY, because)
    elif e.at_bare_point and control is None and e.probes["controls"] and not e.on_canvas:
        yield Clue("on_no_control", Weight.SHOWN, f"no control can be seen at {spot.point}")
    elif quiet and e.hover == "deaf":
        because = f"nothing at {spot.point} answers the pointer, though the controls around it do"
        yield Clue("on_no_control", Weight.LIKELY, because)
    elif quiet and control and not e.worked_before and (e.at_bare_point or e.alive) and _has_controls(e):
        because = f"at {spot.point} lies a caption, which looks unlike this program's controls"
        yield Clue("on_no_control", Weight.LIKELY if e.at_bare_point else Weight.USUAL, because)


def _has_controls(e: Evidence) -> bool:
    return any(each.is_control for each in e.probes["controls"] or ())
