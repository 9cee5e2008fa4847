"""A remote desktop session, whether the portal's or Mutter's own."""

from typing import NamedTuple, Protocol

from jeepney import Message

from tercet.core.geometry import Rect


class Stream(NamedTuple):
    """A monitor that is shared."""

    node: int  # PipeWire's
    rect: Rect | None  # in the compositor's logical units, if it tells
    name: int | str  # by which input names it


class Session(Protocol):
    path: str  # of its object on the bus, which signals its end
    streams: list[Stream]

    def notify(self, event: str, *arguments: object) -> Message:
        """The call of the method "Notify" + `event`."""

    def open_pipewire(self) -> int:
        """A new connection on which the streams can be read. The caller closes it."""
