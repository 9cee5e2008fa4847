"""Did that action work? Confirmed, refuted or undetermined, from pixels, with a cause.

Names are imported on first use, so that `import tercet` costs the guardian and the command line nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tercet.api import Runtime as Runtime
    from tercet.api import attach as attach
    from tercet.api import replay as replay
    from tercet.bench import read_result as read_result
    from tercet.bench import run_battery as run_battery
    from tercet.core.actions import Action as Action
    from tercet.core.actions import Target as Target
    from tercet.core.changes import Change as Change
    from tercet.core.elements import Element as Element
    from tercet.core.errors import PortError as PortError
    from tercet.core.errors import StoppedError as StoppedError
    from tercet.core.errors import TercetError as TercetError
    from tercet.core.geometry import Point as Point
    from tercet.core.geometry import Rect as Rect
    from tercet.core.geometry import Transform as Transform
    from tercet.core.guards import Guards as Guards
    from tercet.core.ports import UNCHANGED as UNCHANGED
    from tercet.core.ports import Clock as Clock
    from tercet.core.ports import Hands as Hands
    from tercet.core.ports import Layout as Layout
    from tercet.core.ports import Screen as Screen
    from tercet.core.ports import Window as Window
    from tercet.core.ports import Windows as Windows
    from tercet.core.verbs import check as check
    from tercet.core.verbs import click as click
    from tercet.core.verbs import double_click as double_click
    from tercet.core.verbs import drag as drag
    from tercet.core.verbs import fill as fill
    from tercet.core.verbs import hold as hold
    from tercet.core.verbs import key_down as key_down
    from tercet.core.verbs import key_up as key_up
    from tercet.core.verbs import look as look
    from tercet.core.verbs import move as move
    from tercet.core.verbs import pointer_down as pointer_down
    from tercet.core.verbs import pointer_up as pointer_up
    from tercet.core.verbs import press as press
    from tercet.core.verbs import release_all as release_all
    from tercet.core.verbs import right_click as right_click
    from tercet.core.verbs import scroll as scroll
    from tercet.core.verbs import select as select
    from tercet.core.verbs import target as target
    from tercet.core.verbs import type as type
    from tercet.core.verbs import uncheck as uncheck
    from tercet.core.verbs import wait as wait
    from tercet.core.verdict import Confirmed as Confirmed
    from tercet.core.verdict import Done as Done
    from tercet.core.verdict import HandedOff as HandedOff
    from tercet.core.verdict import Refuted as Refuted
    from tercet.core.verdict import Undetermined as Undetermined
    from tercet.core.verdict import Verdict as Verdict
    from tercet.desktop import Camera as Camera
    from tercet.desktop import PyAutoGUIHands as PyAutoGUIHands
    from tercet.desktop.xvfb import private_display as private_display
    from tercet.grounding.arbiter import Arbiter as Arbiter
    from tercet.playback.opening import open_recording as open_recording
    from tercet.playback.player import DivergenceError as DivergenceError
    from tercet.recording import Recording as Recording
    from tercet.recording import find_recordings as find_recordings
    from tercet.runtime.plan.subgoal import Subgoal as Subgoal
    from tercet.runtime.recovery import Recovery as Recovery
    from tercet.sensors.reader import Sensors as Sensors

_HOMES = {
    "api": "attach replay Runtime",
    "playback.opening": "open_recording",
    "playback.player": "DivergenceError",
    "bench": "run_battery read_result",
    "core.actions": "Action Target",
    "core.changes": "Change",
    "core.elements": "Element",
    "core.errors": "TercetError StoppedError PortError",
    "core.geometry": "Point Rect Transform",
    "core.guards": "Guards",
    "core.ports": "Screen Hands Windows Clock Layout Window UNCHANGED",
    "core.verbs": "click right_click double_click move drag scroll pointer_down pointer_up target "
    "press hold key_down key_up type fill select check uncheck look wait release_all",
    "core.verdict": "Confirmed Refuted Undetermined Verdict Done HandedOff",
    "desktop": "Camera PyAutoGUIHands",
    "desktop.xvfb": "private_display",
    "grounding.arbiter": "Arbiter",
    "recording": "find_recordings Recording",
    "runtime.recovery": "Recovery",
    "runtime.plan.subgoal": "Subgoal",
    "sensors.reader": "Sensors",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

if not TYPE_CHECKING:
    # `from tercet import *` must not hide the built-in `type`.
    __all__ = [name for name in _HOME_OF if name != "type"]

    def __getattr__(name: str) -> Any:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'tercet' has no attribute {name!r}")
        return globals().setdefault(name, getattr(importlib.import_module(f"tercet.{_HOME_OF[name]}"), name))

    def __dir__() -> list[str]:
        return sorted(_HOME_OF)
