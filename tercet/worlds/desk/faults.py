"""The faults inside the desk: changes to its look, events that happen to it, and swaps of its rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tercet.core.errors import TercetError, did_you_mean
from tercet.worlds.desk import rules
from tercet.worlds.desk.layout import CONTROLS, COUNTER, DARK, POPUP, SPARE, Control, Look
from tercet.worlds.desk.state import Desk, Rule
from tercet.worlds.faults import Fault, Trigger
from tercet.worlds.faults.input import SHIFT

BUTTONS = tuple(control.name for control in CONTROLS if control.style in ("button", "primary"))
USUAL_BUTTON = "more"
LAST_DIGIT = (COUNTER.right - 28, COUNTER.y + 4, 24, COUNTER.height - 8)


def _moved_layout(look: Look, fault: Fault) -> Look:
    names = (fault.control,) if fault.control else BUTTONS
    return _changed(look, names, lambda old: [old._replace(rect=old.rect.moved(*fault.shift or SHIFT))])


def _look_alike(look: Look, fault: Fault) -> Look:
    def twins(old: Control) -> list[Control]:
        return [old._replace(name="twin"), old._replace(rect=SPARE._replace(width=old.rect.width))]

    return _changed(look, (fault.control or USUAL_BUTTON,), twins)


def _revoked_option(look: Look, fault: Fault) -> Look:
    return _changed(look, (fault.control or USUAL_BUTTON,), lambda old: [old._replace(enabled=False)])


def _changed(look: Look, names: Sequence[str], change: Callable[[Control], list[Control]]) -> Look:
    controls = (new for old in look.controls for new in (change(old) if old.name in names else [old]))
    return replace(look, controls=tuple(controls))


LOOKS: dict[str, Callable[[Look, Fault], Look]] = {
    "moved_layout": _moved_layout,
    "look_alike": _look_alike,
    "revoked_option": _revoked_option,
    "theme": lambda look, fault: replace(look, theme=DARK),
}


def _overwrite(desk: Desk) -> None:
    del desk.records[-1:]
    rules.save(desk)


SWAPS: dict[str, dict[str, Rule]] = {
    "lie": dict.fromkeys(rules.WORK, rules.lie),
    "honest_failure": dict.fromkeys(rules.WORK, rules.fail),
    "changed_rule": {"more": rules.add(5), "less": rules.add(-5), "save": _overwrite},
}


def _missing_step(desk: Desk, trigger: Trigger) -> None:
    if (desk.agreed or any(field.text for field in desk.fields.values())) and trigger.fire():
        rules.clear(desk)


def _popup(desk: Desk, trigger: Trigger) -> None:
    earlier = [firing.inputs for firing in trigger.schedule.log if firing.kind == "popup"]
    rested = not earlier or trigger.schedule.inputs >= earlier[-1] + POPUP_INPUTS
    if rested and not desk.panel and not desk.loading and trigger.fire():
        desk.panel = POPUP


def _leftover_toast(desk: Desk, trigger: Trigger) -> None:
    if not desk.toast and trigger.fire():
        desk.say("Saved", "good", trigger.seconds)


POPUP_INPUTS = 3  # from one popup to the next: one that it blocks, one to close it, one that works
EVENTS: dict[str, Callable[[Desk, Trigger], None]] = {
    "missing_step": _missing_step,
    "popup": _popup,
    "leftover_toast": _leftover_toast,
}


def with_desk_defaults(fault: Fault) -> Fault:
    """The fault with the desk's own defaults. Refuses a control that the fault could never strike."""
    known = tuple(SWAPS.get(fault.kind, BUTTONS))
    if fault.control is not None and fault.control not in known:
        hint = did_you_mean(fault.control, known) or f"; it can strike: {', '.join(known)}"
        raise TercetError(f"{fault.kind}: the desk has no such control as {fault.control!r}{hint}")
    return replace(fault, rect=LAST_DIGIT) if fault.kind == "clipped_counter" and not fault.rect else fault


def apply_faults(desk: Desk, triggers: Sequence[Trigger]) -> None:
    """Brings the desk into the state that its faults call for now."""
    look = Look()
    for trigger in triggers:
        kind = trigger.fault.kind
        if kind in EVENTS:
            EVENTS[kind](desk, trigger)
        elif kind in LOOKS and trigger.standing():
            look = LOOKS[kind](look, trigger.fault)
    desk.look = look


def rule_for(command: str, triggers: Sequence[Trigger]) -> Rule:
    """The rule that a command follows this time."""
    for trigger in triggers:
        swapped = SWAPS.get(trigger.fault.kind, {}).get(command)
        if swapped and trigger.fault.control in (None, command) and trigger.fire():
            return swapped
        if command == "twin" and trigger.fault.kind == "look_alike":
            trigger.cure()
    return rules.RULES[command]
