"""What happened in place of what was expected, or why did nothing happen?"""

from collections.abc import Iterator

from tercet.blame.clues import Clue, Weight
from tercet.blame.evidence import ARROWS, Evidence
from tercet.blame.looks import is_squarish
from tercet.blame.wording import has_words
from tercet.core.actions import Click, Drag, Press, Scroll, Type
from tercet.core.changes import in_words
from tercet.core.geometry import Point, Rect
from tercet.core.verdict import Cause
from tercet.sensors.traits import Trait

MENU_CORNER = 8  # pixels from the pointer at which a context menu opens
SMALLEST_MENU = (60, 20)  # pixels
TOLD = 2  # changes in a sentence
EDITING = frozenset("zyxv")  # with Ctrl, these mean the same in nearly every program
STEPPING = ARROWS | {"page_up", "page_down", "home", "end"}  # keys that do nothing at an end or a wall


def was_it_overdone(e: Evidence) -> Iterator[Clue]:
    action = e.action
    if isinstance(action, Click | Type) and e.spot and not (e.changed and e.plain_click):
        for rect in (each for each in e.opened if _is_context_menu(each, e.spot.point)):
            yield Clue("menu_opened", Weight.SHOWN, f"a context menu opened at {rect}")
    if action and e.probes["what_if"] == "half":
        yield Clue("effect_came_twice", Weight.SHOWN, f"the effect came twice: {e.changes}")
    for name in e.changed if isinstance(action, Type) and e.target is None else ():
        was, now, typed = e.before[name], e.after[name], getattr(action, "text", "").strip()
        if isinstance(now, str) and was and typed in e.wanted and now in (was + typed, typed + was):
            yield Clue("added_to_the_text", Weight.SHOWN, f"it was added to what the field held: {e.changes}")


def _is_context_menu(rect: Rect, point: Point) -> bool:
    """A menu bar's menu hangs from its title. Only a context menu has its corner at the pointer."""
    across = min(abs(point.x - rect.x), abs(point.x - rect.right))
    down = min(abs(point.y - rect.y), abs(point.y - rect.bottom))
    return (
        max(across, down) <= MENU_CORNER
        and rect.width >= SMALLEST_MENU[0]
        and rect.height >= SMALLEST_MENU[1]
    )


def what_else_happened(e: Evidence) -> Iterator[Clue]:
    if e.action is None or not (e.changed or (e.seen_beyond_focus and not e.was_true)):
        return
    what = e.changes if e.changed else in_words(e.seen, TOLD) if e.seen else f"it changed at {e.reactions[0]}"
    id_ = "another_effect" if e.changed else "another_reaction"
    because = (
        f"it had another effect: {what}" if e.changed else f"the program reacted, but not as expected: {what}"
    )
    read_there = e.spot is not None and any(each.contains(e.spot.point) for each in e.areas)
    redrawn = next((area for area in e.areas if any(map(area.overlap, e.reactions))), None)
    if redrawn and not e.changed and Trait.SEES_HOVER in e.traits and (read_there or not e.at_bare_point):
        because = f"{redrawn} has changed, and the sensor that tests its colours has not"
        yield Clue("sensor_stood_still", Weight.USUAL, because, rival="action")
    elif (
        e.spot
        and e.on_tile
        and (read_there or not any(map(is_squarish, e.areas)))
        and isinstance(e.action, Click)
    ):
        # The postcondition is about this square, or about none in particular.
        yield Clue(id_, Weight.USUAL, because, rival=None if read_there else "grounding")
    elif e.spot and e.at_bare_point and (e.usual_click or isinstance(e.action, Type)):
        because = f"whatever lies at {e.spot.point} does something else: {what}"
        yield Clue("something_else_reacted", Weight.USUAL, because)
    elif isinstance(e.action, Type) and e.target is None and not e.changed and _is_awaited(e, e.action):
        yield Clue("nowhere_to_type", Weight.LIKELY, f"the text was delivered, but {what}")
    elif e.spot and e.plain_click and not _only_selected(e):
        # The thing that was named did what it does in this state.
        yield Clue(id_, Weight.USUAL, because, rival="plan")
    else:
        yield Clue(id_, Weight.USUAL, because)


def _only_selected(e: Evidence) -> bool:
    """The click selected the item, which suggests that a double click was needed to open it."""
    return bool(e.seen) and e.seen[0].kind == "state" and e.seen[0].after == "selected"


def why_nothing_happened(e: Evidence) -> Iterator[Clue]:
    action = e.action
    if action is None or e.changed or e.seen_beyond_focus or e.was_true:
        return
    hung: Cause | None = None if e.alive else "game"
    if e.halted and not e.on_control:
        yield Clue("halted", Weight.SHOWN, f"nothing came of it, and the screen says {e.halted!r}")
    if e.probes["what_if"] == "below zero":
        yield Clue("nothing_left", Weight.SHOWN, "the number that should go down is already 0")
    if isinstance(action, Type) and e.target is None and _is_awaited(e, action) and not e.worked_before:
        yield Clue("nowhere_to_type", Weight.LIKELY, "the text was delivered, but no field took it", hung)
    elif isinstance(action, Type) and e.spot and (e.at_bare_point or not e.on_control):
        because = f"the text was delivered after a click at {e.spot.point}, and no field there took it"
        yield Clue("no_field_took_it", Weight.USUAL, because)
    elif isinstance(action, Scroll) and action.down and not _on_a_button(e):
        yield Clue("at_its_end", Weight.HINT, "nothing scrolled, as at the end of a pane", rival="action")
    elif isinstance(action, Press) and action.keys[-1] in STEPPING and len(action.keys) == 1:
        yield Clue("at_its_end", Weight.HINT, "nothing moved, as at a wall or an end", rival="action")
    elif isinstance(action, Press) and action.keys[-1] in EDITING and action.keys[:-1] == ("ctrl",):
        yield Clue("move_refused", Weight.HINT, "there was nothing to undo, redo, cut or paste", "action")
    elif isinstance(action, Drag) and not e.frozen and not _on_a_button(e):
        yield Clue("move_refused", Weight.USUAL, "the drag showed, and then all was put back as it had been")
    elif isinstance(action, Scroll | Drag) or (isinstance(action, Click) and not e.usual_click):
        because = f"nothing came of {action}, which few controls take"
        yield Clue("unusual_gesture", Weight.USUAL, because, "plan" if e.on_tile else None)
    elif not e.points:
        yield Clue("key_had_no_effect", Weight.HINT, "the key was delivered, and did nothing", rival="plan")
    elif e.spot and e.on_tile:
        yield Clue(
            "move_refused", Weight.USUAL, f"the piece or square at {e.spot.point} did not take the move"
        )
    elif (e.on_words and e.hover == "answers" and not e.worked_before) or (
        e.on_control and e.hover == "frozen"
    ):
        return  # The hover probe has already given a better clue.
    elif e.spot and (not e.at_bare_point or e.felt or e.hover == "answers"):
        where = f"the control at {e.spot.point}" if e.at_bare_point else "its target"
        because = f"it was delivered on {where}, and had no effect"
        # A live program has probably refused the press. A dead link points to its server.
        if not e.alive or (e.control and e.control.role in ("link", "tab")):
            yield Clue("ignored_on_target", Weight.HINT, because, rival="plan")
        elif e.at_bare_point and not e.worked_before:
            yield Clue("something_else_reacted", Weight.HINT, because, rival="plan")
        else:
            yield Clue("move_refused", Weight.HINT, because, rival="game")
    elif e.spot and e.control and not e.worked_before and (e.seen or e.alive):
        because = f"whatever lies at {e.spot.point} {'only takes the focus' if e.seen else 'does nothing'}"
        yield Clue("something_else_reacted", Weight.USUAL if e.seen else Weight.HINT, because)


def _on_a_button(e: Evidence) -> bool:
    return e.on_control and e.control is not None and e.control.role != "textbox"


def _is_awaited(e: Evidence, typing: Type) -> bool:
    """Whether the postcondition expects to see the typed text. On a calculator, for one, it does not."""
    typed = typing.text.strip()
    return bool(typed) and any(typed in text or has_words(typed, text) for text in e.wanted)
