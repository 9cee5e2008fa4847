"""It could not work from this state."""

from tercet.blame.evidence import Evidence
from tercet.blame.messages import said
from tercet.blame.rules.rule import Tier, rule
from tercet.core.actions import Click, Type
from tercet.sensors.traits import Trait

DIMMED = 0.8  # of its brightness; hover darkens a control by less, and a backdrop by more


@rule("precondition_false", "plan", "evidence", Tier.UNDELIVERED + 10)
def precondition_false(e: Evidence) -> str | None:
    return e.precondition and f"the precondition `{e.precondition}` was false, so nothing was sent"


@rule("target_absent", "plan", "evidence", Tier.UNDELIVERED + 20)
def target_absent(e: Evidence) -> str | None:
    return e.miss.why if e.miss and e.miss.kind in ("absent", "near") else None


@rule("dialog_in_the_way", "plan", "evidence", Tier.ANSWERED + 30)
def dialog_in_the_way(e: Evidence) -> str | None:
    if e.dialog is None or e.action is None or not e.silent or e.felt:
        return None
    if e.spot is not None and e.dialog.rect and e.dialog.rect.contains(e.spot.point):
        meant_for_it = not e.blind or e.control is not None
    else:
        meant_for_it = not e.points and Trait.READS_WINDOWS in e.traits
    if meant_for_it or any(text and text.casefold() in e.dialog.title.casefold() for text in e.wanted):
        return None
    return f"the dialog {e.dialog.title!r} was open, and holds the input"


@rule("asks_for_a_step", "plan", "probe", Tier.ANSWERED + 80, "message")
def asks_for_a_step(e: Evidence) -> str | None:
    line = said("request", e.probes["message"])
    return line and f"the program answered {line!r}"


@rule("menu_item_disabled", "plan", "evidence", Tier.ANSWERED + 40)
def menu_item_disabled(e: Evidence) -> str | None:
    """An open menu holds the pointer, which is no fault if the click was meant for one of its items."""
    held = e.receipt is not None and e.receipt.grabbed
    item = e.control if held and not e.changed and not e.felt else None
    return f"the item at {item.rect} is greyed out" if item and item.enabled is False else None


@rule("control_disabled", "plan", "probe", Tier.NO_EFFECT + 20)
def control_disabled(e: Evidence) -> str | None:
    if e.spot is None or e.pictures is None or not isinstance(e.action, Click | Type):
        return None
    if not e.silent or e.felt or e.hover == "answers":
        return None
    control = e.control
    # Grey letters at a bare point may be a caption.
    if control and control.enabled is False and (control.is_control or not e.blind):
        return f"the control at {control.rect} is greyed out, and shows nothing of the pointer"
    if control and control.is_control and not e.blind and e.hover == "deaf" and isinstance(e.action, Click):
        return f"the control at {control.rect} does not answer the pointer, though those around it do"
    return None


@rule("under_a_backdrop", "plan", "evidence", Tier.NO_EFFECT + 10)
def under_a_backdrop(e: Evidence) -> str | None:
    """A dialog inside a page is no window, but it dims all that it bars."""
    known = e.worked_before
    if (
        known
        and known.shade
        and e.shade is not None
        and e.silent
        and not e.felt
        and e.shade < DIMMED * known.shade
    ):
        return "the target is dimmed since it last worked, as behind a dialog"
    return None


@rule("nowhere_to_type", "plan", "evidence", Tier.NO_EFFECT + 50)
def nowhere_to_type(e: Evidence) -> str | None:
    """A text that is expected to show. One that stands for keys, as on a calculator, is another matter."""
    if not isinstance(e.action, Type) or e.target is not None or e.changed or e.worked_before:
        return None
    typed = e.action.text.strip()
    if typed and any(typed in text for text in e.wanted):
        where = f"it went to {e.reactions[0]}" if e.reactions else "no field took it"
        return f"the text was delivered, but {where}"
    return None


@rule("nothing_left", "plan", "probe", Tier.NO_EFFECT + 70, "what_if")
def nothing_left(e: Evidence) -> str | None:
    if e.probes["what_if"] == "below zero":
        return "the number that should go down is already 0"
    return None
