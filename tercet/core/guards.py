"""The limits on what may be sent. All are on by default."""

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from tercet.core.actions import Action, Click, Key, Press
from tercet.core.errors import TercetError
from tercet.core.keys import chord, key_name
from tercet.core.times import check_seconds

_PC_CHORDS = ("ctrl+alt+delete", "ctrl+alt+backspace", "super+l", *(f"ctrl+alt+f{n}" for n in range(1, 13)))
# There Command-L is the address bar. The rest stay, for a virtual machine's window.
_MAC_CHORDS = ("ctrl+super+q", "shift+super+q", *(keys for keys in _PC_CHORDS if keys != "super+l"))


def system_chords() -> tuple[str, ...]:
    """They end the session, lock it or leave it, and no further input could undo that."""
    return _MAC_CHORDS if sys.platform == "darwin" else _PC_CHORDS


@dataclass(frozen=True, slots=True, kw_only=True)
class Guards:
    """None switches a limit off."""

    focus: bool = True  # input goes only to the attached window and to what it owns
    mouse: bool = True  # a person moving the mouse stops the run
    panic_key: str | None = "pause"  # on a Mac, Control with Escape counts as Pause
    actions_per_second: float | None = 20  # faster actions wait their turn
    hold_seconds: float | None = 30  # a key or button that is down longer is released
    run_seconds: float | None = 3600  # for one plan or subgoal
    denied_keys: Sequence[str] = field(default_factory=system_chords)

    def __post_init__(self) -> None:
        for name in ("actions_per_second", "hold_seconds", "run_seconds"):
            limit = getattr(self, name)
            if limit is not None:
                check_seconds(name, limit)
                if not limit:
                    raise TercetError(f"{name} must be above 0; for no limit, give null or None")
        denied = [self.denied_keys] if isinstance(self.denied_keys, str) else self.denied_keys
        object.__setattr__(self, "denied_keys", tuple("+".join(chord(keys)) for keys in denied))
        object.__setattr__(self, "panic_key", self.panic_key and key_name(self.panic_key))

    def denies(self, keys: Collection[str]) -> str | None:
        """Why these keys may not be down together, if so."""
        down = {*keys, *(key.removesuffix("_right") for key in keys)}
        denied = next((each for each in self.denied_keys if down.issuperset(chord(each))), None)
        return denied and f"{denied} is among the denied keys"

    def objection(self, action: Action) -> str | None:
        """Why this action could never be sent, if so."""
        if isinstance(action, Press) and self.hold_seconds and (action.seconds or 0) > self.hold_seconds:
            return f"a hold of {action.seconds:g} s is over the guards' hold_seconds, {self.hold_seconds:g}"
        if isinstance(action, Press) or (isinstance(action, Key) and action.down):
            return self.denies(action.keys)
        return self.denies(action.holding) if isinstance(action, Click) else None
