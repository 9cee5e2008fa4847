"""Tells Xwayland, which sees only some of a Wayland desktop's windows, from a real X server."""

from contextlib import closing

from tercet.desktop.x11.connection import Connection, unpack

OUTPUT_INFO, SCREEN_RESOURCES = 9, 25  # of RANDR


def is_xwayland(x: Connection) -> bool:
    """Asks the server, since an Xvfb inside a Wayland session inherits that session's variables."""
    if x.extension("XWAYLAND"):
        return True
    randr = x.extension("RANDR")  # before 23.1, only the names of its outputs gave it away
    if randr is None or not (resources := x.call(randr.opcode, SCREEN_RESOURCES, "I", x.root)):
        return False
    crtcs, count = unpack("HH", resources, 16)
    outputs = unpack(f"{count}I", resources, 32 + 4 * crtcs)
    return any(b"XWAYLAND" in x.call(randr.opcode, OUTPUT_INFO, "II", output, 0) for output in outputs)


def is_xwayland_at(display: str) -> bool:
    """A server that cannot be reached is an error, and never a reason to turn to the real desktop."""
    with closing(Connection(display)) as x:
        return is_xwayland(x)
