"""The checks that ask macOS. Input cannot be kept from other programs there, so none is sent."""

import platform

import AppKit

from tercet.core.ports import Ports
from tercet.desktop.check_results import Result


def system() -> str:
    return f"macOS {platform.mac_ver()[0]}"


def input_(ports: Ports) -> Result:
    """The ports do not open without the permission."""
    return Result("ok", "Accessibility is allowed; none was sent")


def scale() -> Result:
    factor = AppKit.NSScreen.mainScreen().backingScaleFactor()
    return Result("ok", f"{factor:.0%}; frames have one pixel a point, so rectangles do not depend on it")


def keyboard() -> Result:
    settings = AppKit.NSUserDefaults.alloc().initWithSuiteName_("com.apple.HIToolbox")
    name = str(settings.stringForKey_("AppleCurrentKeyboardLayoutInputSourceID") or "").rpartition(".")[2]
    return Result("ok", f"layout {name}") if name else Result("skipped", "macOS does not name the layout")
