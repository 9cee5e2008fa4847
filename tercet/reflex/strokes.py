"""An action spelt out as single events, each with the pause that comes before it."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tercet.core import actions
from tercet.core.actions import Action, Target
from tercet.core.geometry import Point

HOVER = 0.05  # seconds: many programs ignore a press on a control that they have not yet seen entered
HELD = 0.07  # seconds: a game that polls at 15 frames a second still sees it
REPEAT_CLICK = 0.04  # seconds down and up in a double click, well inside any double-click time
KEY_GAP = 0.012  # seconds between the keys of a chord, and between characters
SAME_KEY_GAP = 0.15  # seconds before a character comes again, which some programs take for bounce
FOCUS_GAP = 0.08  # seconds for a clicked field to take the focus
AFTER_TEXT = 0.3  # seconds; forms check a field once typing pauses, and until then ignore Enter
NOTCH_GAP = 0.02  # seconds
DRAG_STEPS = 12  # a program starts a drag only after the pointer has moved in small steps
LOOK_STEP = 40  # pixels in one event, as a hand would send them
STEP_GAP = 0.016  # seconds

# Select all, and then select the line, for toolkits such as Tk in which ctrl+a only moves the caret.
# Delete and not Backspace, which in an empty field may remove the item before it.
COMMAND_KEY = "super" if sys.platform == "darwin" else "ctrl"
_AFTER_SELECT_ALL = (("delete",), ("home",), ("shift", "end"), ("delete",))
_KEYS_FOR = {"\n": "enter", "\t": "tab"}


@dataclass(frozen=True, slots=True)
class Stroke:
    after: float  # seconds since the stroke before
    verb: Literal["move", "look", "button", "scroll", "key", "type", "release", "rest"]
    what: Any = None
    down: bool = False
    breaks: bool = False  # a reflex may act in the pause before it


def strokes_of(action: Action, command_key: str = COMMAND_KEY) -> Iterator[Stroke]:
    """The strokes of an action whose targets are points."""
    yield from _approach(getattr(action, "target", None))
    match action:
        case actions.Click(button=button, count=count, holding=holding):
            yield from _keys(holding, down=True)
            for index in range(count):
                yield Stroke(REPEAT_CLICK if index else HOVER, "button", button, down=True)
                yield Stroke(HELD if count == 1 else REPEAT_CLICK, "button", button)
            yield from _keys(holding[::-1], down=False, first=KEY_GAP)
        case actions.Drag(target=Target(at=Point() as start), to=Target(at=Point() as end), button=button):
            yield Stroke(HOVER, "button", button, down=True)
            for step in range(1, DRAG_STEPS + 1):
                x, y = (a + round((b - a) * step / DRAG_STEPS) for a, b in zip(start, end, strict=True))
                yield Stroke(HELD if step == 1 else STEP_GAP, "move", Point(x, y))
            yield Stroke(HELD, "button", button)
        case actions.Scroll(right=right, down=down):
            notches = [(0, _sign(down))] * abs(down) + [(_sign(right), 0)] * abs(right)
            yield from (Stroke(NOTCH_GAP if n else HOVER, "scroll", notch) for n, notch in enumerate(notches))
        case actions.Pointer(button=button, down=down):
            yield Stroke(HOVER, "button", button, down)
        case actions.Press(keys=keys, seconds=seconds):
            yield from _press(keys, seconds)
        case actions.Key(keys=keys, down=down):
            yield from _keys(keys if down else keys[::-1], down)
        case actions.Type():
            yield from _type(action, command_key)
        case actions.Look(dx=dx, dy=dy):
            steps = max(1, -(-max(abs(dx), abs(dy)) // LOOK_STEP))
            for step in range(steps):
                part = tuple(whole * (step + 1) // steps - whole * step // steps for whole in (dx, dy))
                yield Stroke(STEP_GAP if step else 0, "look", part, breaks=True)
        case actions.Pause(seconds=seconds):
            yield Stroke(seconds, "rest", breaks=True)
        case actions.ReleaseAll():
            yield Stroke(0, "release")


def _sign(number: int) -> int:
    return 1 if number > 0 else -1


def _approach(target: Target | None) -> Iterator[Stroke]:
    if target is not None:
        yield Stroke(0, "move", target.at)


def _keys(keys: Sequence[str], down: bool, first: float = 0, breaks: bool = False) -> Iterator[Stroke]:
    for index, key in enumerate(keys):
        yield Stroke(KEY_GAP if index else first, "key", key, down, breaks and not index)


def _press(keys: Sequence[str], seconds: float | None = None, first: float = 0) -> Iterator[Stroke]:
    yield from _keys(keys, True, first)
    yield from _keys(
        keys[::-1], False, HELD if seconds is None else max(seconds, KEY_GAP), seconds is not None
    )


def _type(action: actions.Type, command_key: str) -> Iterator[Stroke]:
    if action.target is not None:
        yield Stroke(HOVER, "button", "left", down=True)
        yield Stroke(HELD, "button", "left")
        for index, keys in enumerate([(command_key, "a"), *_AFTER_SELECT_ALL]):
            # A field takes keys as events. It may poll a modifier, which is therefore down for `HELD`.
            held = HELD - 2 * KEY_GAP if len(keys) > 1 else KEY_GAP
            yield from _keys(keys, True, KEY_GAP if index else FOCUS_GAP)
            yield from _keys(keys[::-1], False, held)
    for index, character in enumerate(action.text):
        gap = SAME_KEY_GAP if character in action.text[max(0, index - 1) : index] else KEY_GAP
        if character in _KEYS_FOR:
            yield from _press(
                [_KEYS_FOR[character]], first=AFTER_TEXT if index and character == "\n" else gap
            )
        else:
            yield Stroke(gap, "type", character, breaks=action.target is None)
