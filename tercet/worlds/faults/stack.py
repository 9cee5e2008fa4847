"""Stacks one wrapper for each fault on a machine's ports."""

import time
from collections.abc import Callable, Sequence

from tercet.core.errors import TercetError
from tercet.core.ports import Ports
from tercet.worlds.faults.fault import Fault
from tercet.worlds.faults.schedule import Firing, Schedule, Trigger
from tercet.worlds.faults.wrapper import Send, Wrapper, is_input


def with_faults(
    ports: Ports, faults: Sequence[Fault], seed: int = 0, log: list[Firing] | None = None
) -> Ports:
    """The same machine, real or not, with things going wrong at its ports. Firings are added to `log`."""
    require_at_ports(faults, "only a world can show it")
    return wrap(ports, Schedule(faults, ports.clock.now if ports.clock else time.monotonic, seed, log=log))


def require_at_ports(faults: Sequence[Fault], otherwise: str) -> None:
    for fault in faults:
        if fault.kind not in (known := _wrappers()):
            raise TercetError(
                f"the fault {fault.kind!r} happens inside a program, so {otherwise}; "
                f"at the ports there are: {', '.join(known)}"
            )


def wrap(ports: Ports, schedule: Schedule) -> Ports:
    """Wraps the ports in those of the schedule's faults that act there. The others are the world's own."""
    if not schedule.triggers:
        return ports
    known = _wrappers()
    # The first fault is outermost, so that of two which want the same input the first gets it.
    for trigger in reversed(schedule.triggers):
        if wrapper := known.get(trigger.fault.kind):
            ports = wrapper(ports, trigger).ports()
    return _Counted(ports, schedule).ports()


def _wrappers() -> dict[str, Callable[[Ports, Trigger], Wrapper]]:
    # Imported here because they bring Pillow's drawing, which a plan that only names `Fault` does not need.
    from tercet.worlds.faults import input, other_windows, picture

    return {
        "dropped_click": input.DroppedClick,
        "dropped_key": input.DroppedKey,
        "stolen_focus": other_windows.StolenFocus,
        "window_on_top": other_windows.WindowOnTop,
        "short_press": input.ShortPress,
        "offset": input.Misplaced,
        "scaled": input.Misplaced,
        "noise": picture.Noise,
        "clipped_counter": picture.ClippedCounter,
        "stale_capture": picture.StaleCapture,
        "wrong_button": input.WrongButton,
        "wrong_key": input.WrongKey,
        "wrong_gesture": input.WrongGesture,
        "hang": picture.Hang,
        "slow_response": picture.SlowResponse,
        "loading_screen": picture.LoadingScreen,
        "long_transition": picture.LongTransition,
        "ambient_animation": picture.AmbientAnimation,
    }


class _Counted(Wrapper):
    """Counts inputs as the runtime sent them, whatever becomes of them."""

    def __init__(self, inner: Ports, schedule: Schedule) -> None:
        super().__init__(inner)
        self._schedule = schedule
        self._down: set[str] = set()

    def press(self, name: str, down: bool, send: Send) -> None:
        send(down)
        if down and is_input(name):
            self._down.add(name)
        elif name in self._down:
            self._down.remove(name)
            self._schedule.count_input(name)

    def scroll(self, right: int, down: int) -> None:
        super().scroll(right, down)
        self._schedule.count_input()
