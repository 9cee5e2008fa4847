"""Sets a desktop's look by each toolkit's own means."""

from benchmarks.jobs.desktop import Desktop

TK_DARK = """
*TkTheme: awdark
*background: #33393b
*foreground: #ffffff
*activeBackground: #215d9c
*activeForeground: #ffffff
*highlightBackground: #33393b
*insertBackground: #ffffff
*selectBackground: #215d9c
*selectForeground: #ffffff
*selectColor: #191c1d
"""


def use_gtk(desktop: Desktop) -> None:
    desktop.environment["GTK_THEME"] = "Adwaita:dark" if desktop.look.dark else "Adwaita"
    desktop.environment["GSETTINGS_BACKEND"] = "keyfile"
    _set_resources(desktop)


def use_qt(desktop: Desktop) -> None:
    """Only the scale: each Qt program here has a dark theme of its own."""
    desktop.environment["QT_SCALE_FACTOR"] = str(desktop.look.scale)
    desktop.environment["QT_FONT_DPI"] = "96"


def use_tk(desktop: Desktop) -> None:
    _set_resources(desktop, TK_DARK if desktop.look.dark else "")


def _set_resources(desktop: Desktop, more: str = "") -> None:
    desktop.run("xrdb", "-nocpp", "-merge", stdin=f"Xft.dpi: {desktop.look.dpi}\n{more}")
