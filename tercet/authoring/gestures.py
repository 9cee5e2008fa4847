"""Groups single keys and buttons into what a person would call one thing: a click, a drag, some typing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from tercet.authoring.watching import Timed
from tercet.core.actions import Action
from tercet.core.geometry import Point
from tercet.core.receipt import Receipt
from tercet.desktop.listening import Input

DOUBLE_CLICK = 0.45  # seconds from one press to the next; the desktops' defaults are 0.4 and 0.5
SLIP = 8  # pixels that a hand may move during a click
# Keys that work on the text of a field, with or without Shift; and those that do so with Ctrl.
EDITING = ("backspace", "delete", "left", "right", "home", "end")
EDITING_WITH_CTRL = (*EDITING, "a")


@dataclass(slots=True)
class Gesture:
    kind: Literal["click", "drag", "wheel", "typing", "key", "given"]
    start: float
    end: float
    inputs: list[Input] = field(default_factory=list)  # of a click, each press
    to: Point | None = None  # where a drag ended
    until: float = math.inf  # when the next one began

    given: tuple[Action, ...] = ()  # a run's own actions, whose targets need no naming
    receipts: tuple[Receipt, ...] = ()
    selected: str | None = None  # the window that the run's step had named
    name: str | None = None  # what a run called it
    expect: str | None = None  # and how it was confirmed

    @property
    def point(self) -> Point:
        return self.inputs[0].point

    @property
    def chord(self) -> str:
        """Of a single key; otherwise empty."""
        return chord_of(self.inputs[0]) if self.kind == "key" else ""


def chord_of(key: Input) -> str:
    return "+".join([*key.holding, "enter" if key.name == "numpad_enter" else key.name])


def gestures_of(inputs: Sequence[Timed], end: float) -> list[Gesture]:
    gestures: list[Gesture] = []
    pressed: dict[str, Gesture] = {}  # by button
    copied = False  # until something has been copied here, what is pasted is a typed text like any other
    for time, each in inputs:
        last = gestures[-1] if gestures else None
        if each.kind == "up":
            if gesture := pressed.pop(each.name, None):
                gesture.end = time
                if math.dist(gesture.point, each.point) > SLIP:
                    gesture.kind, gesture.to = "drag", each.point
            continue
        copied |= each.kind == "key" and chord_of(each) in ("ctrl+c", "ctrl+x")
        new = Gesture(_kind_of(each, copied), time, time, [each])
        if last is not None and _continues(last, new):
            last.inputs.append(each)
            last.end = time
        else:
            gestures.append(new)
        if each.kind == "down":
            pressed[each.name] = gestures[-1]
    for gesture, until in zip(gestures, [*(each.start for each in gestures[1:]), end], strict=False):
        gesture.until = until
        if [each.text for each in gesture.inputs] == [" "]:
            gesture.kind = "key"
    return gestures


def _kind_of(each: Input, copied: bool) -> Literal["click", "wheel", "typing", "key"]:
    if each.kind != "key":
        return "wheel" if each.kind == "wheel" else "click"
    held = set(each.holding) - {"shift"}
    edits = each.name in (EDITING_WITH_CTRL if held else EDITING) and held <= {"ctrl"}
    return "typing" if each.text or edits or (chord_of(each) == "ctrl+v" and not copied) else "key"


def _continues(last: Gesture, new: Gesture) -> bool:
    before, now = last.inputs[-1], new.inputs[0]
    if last.kind != new.kind or new.kind == "key":
        return False
    if new.kind != "click":
        return new.kind == "typing" or before.holding == now.holding
    soon = 0 <= now.stamp - before.stamp <= DOUBLE_CLICK and len(last.inputs) < 3
    return soon and now.name == before.name and math.dist(before.point, now.point) <= SLIP
