"""Recorded actions and values as Python source, for exported tests.

With `live`, a recorded secret's stand-in becomes a read of the environment, so the test types the real one.
"""

from collections.abc import Mapping
from typing import Any

from tercet.core import actions
from tercet.core.actions import Action, Target
from tercet.core.errors import TercetError
from tercet.core.stand_ins import STAND_IN
from tercet.recording.codec import encode

SECRET = 'os.environ["TERCET_SECRET"]'


def keyword_arguments(options: Mapping[str, Any], live: bool = False) -> list[str]:
    if not all(name.isidentifier() for name in options):
        raise TercetError("the recording is damaged: it names an option that does not exist")
    return [f"{name}={literal_of(value, live)}" for name, value in options.items()]


def literal_of(value: Any, live: bool) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {literal_of(item, live)}" for key, item in value.items()) + "}"
    if not live or not STAND_IN.search(str(value)):
        return repr(value)
    around = STAND_IN.split(str(value))
    return f"{SECRET}.join({around!r})" if any(around) else SECRET


def _target(target: Target | None) -> list[str]:
    keys = {} if target is None else encode(target)
    if keys.keys() == {"at"}:
        return [repr(tuple(keys["at"]))]
    return [f"tercet.target({', '.join(keyword_arguments(keys))})"] if keys else []


def source_of(action: Action, *, live: bool) -> str:
    """The call of a verb that makes this action."""
    where: list[str] = _target(getattr(action, "target", None))
    button = (
        [] if getattr(action, "button", "left") == "left" else [f"button={getattr(action, 'button', '')!r}"]
    )
    match action:
        case actions.Click(count=count, holding=holding):
            more = {"count": count if count > 1 else None, "holding": "+".join(holding)}
            verb, given = "click", [*where, *button, *keyword_arguments({k: v for k, v in more.items() if v})]
        case actions.Drag(to=to):
            verb, given = "drag", [*where, *_target(to), *button]
        case actions.Scroll(right=right, down=down):
            ways = {"down": down, "up": -down, "right": right, "left": -right}
            verb, given = (
                "scroll",
                keyword_arguments({way: count for way, count in ways.items() if count > 0}),
            )
            given += [f"over={each}" for each in where]
        case actions.Pointer(down=down):
            verb, given = "pointer_down" if down else "pointer_up", [*where, *button]
        case actions.Press(keys, seconds):
            verb, given = (
                "hold" if seconds else "press",
                [repr("+".join(keys)), *[repr(seconds)] * bool(seconds)],
            )
        case actions.Key(keys, down):
            verb, given = "key_down" if down else "key_up", [repr("+".join(keys))]
        case actions.Type(text, _, secret):
            verb = "fill" if where else "type"
            given = [
                *where,
                SECRET if (secret or text == actions.HIDDEN) and live else repr(text),
                *["secret=True"] * bool(secret),
            ]
        case actions.SelectOption(option=option):
            verb, given = "select", [*where, repr(option)]
        case actions.SetChecked(on=on):
            verb, given = "check" if on else "uncheck", where
        case actions.Look(dx, dy):
            verb, given = "look", [repr(dx), repr(dy)]
        case actions.Pause(seconds):
            verb, given = "wait", [repr(seconds)]
        case _:
            verb, given = "move" if where else "release_all", where
    return f"tercet.{verb}({', '.join(given)})"
