"""The ports on a real machine: X11, Wayland, Windows, macOS, VNC and cameras.
Everything is imported on first use, since the guardian must start quickly and X libraries may be absent."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tercet.core.ports import Ports
    from tercet.desktop.autogui import PyAutoGUIHands
    from tercet.desktop.camera import Camera

__all__ = ["Camera", "PyAutoGUIHands", "open_desktop"]

_MODULES = {"Camera": "camera", "PyAutoGUIHands": "autogui"}


def open_desktop(
    window: str | None = None,
    *,
    display: str | None = None,
    wait: float = 0.0,
    guardian: bool = True,
    launch: Callable[[], None] | None = None,
) -> "Ports":
    """The ports on the whole screen, or on the window with this title part or class, raised and focused.

    It waits up to `wait` seconds for the window to open. `display` is an address, such as ":1".
    `launch` starts the program, whose new window is then preferred to one that was open already.
    On a display that tells nothing of windows, the ports' `windows` is None, and there is no focus guard.
    """
    from tercet.core.errors import TercetError
    from tercet.core.forks import OwnedStack
    from tercet.core.ports import Ports
    from tercet.desktop.backends import address_or_default, backend_for
    from tercet.desktop.view import View

    display = address_or_default(display)
    with OwnedStack() as stack:
        devices = backend_for(display).system().open_devices(stack, display, guardian)
        if devices[0] is None:
            if window is not None:
                raise TercetError(
                    f"the display {display!r} tells nothing of windows, so {window!r} cannot be attached to; "
                    "leave the window out to use the whole screen"
                )
            if launch is not None:
                launch()
            _, screen, hands = devices
            clipboard = getattr(screen, "clipboard", None)
            return Ports(screen, hands, close=stack.pop_all().close, clipboard=clipboard)
        system, capture, hands = devices
        view = View(system, capture)
        view.attach(window, wait, launch)
        clipboard = getattr(system, "clipboard", None)
        return Ports(view, hands, view, close=stack.pop_all().close, clipboard=clipboard)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
