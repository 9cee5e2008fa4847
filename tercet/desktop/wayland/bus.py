"""The session bus, with its failures as Tercet's errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, Message, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tercet.core.errors import PortError, TercetError

PATIENCE = 30.0  # seconds; the bus itself gives a service 25 to start


class RefusedError(PortError):
    """A service, or the bus in its place, answered with an error."""


class Bus:
    def __init__(self) -> None:
        try:
            self._connection = open_dbus_connection("SESSION", enable_fds=True)
        except (KeyError, OSError, RuntimeError, ValueError) as error:
            why = "DBUS_SESSION_BUS_ADDRESS is not set" if isinstance(error, KeyError) else error
            raise TercetError(
                f"the desktop portal cannot be reached, as there is no session bus ({why}); "
                "run this in the desktop's session"
            ) from None
        self.fd: int = self._connection.sock.fileno()
        self.name: str = self._connection.unique_name
        self.close = self._connection.close
        self._lost = ""

    def call(self, address: DBusAddress, method: str, signature: str = "", *arguments: object) -> Any:
        return self.send(new_method_call(address, method, signature or None, arguments))

    def send(self, message: Message) -> Any:
        """The values of the reply."""
        if self._lost:
            raise PortError(self._lost)
        try:
            return unwrap_msg(self._connection.send_and_get_reply(message, timeout=PATIENCE))
        except DBusErrorResponse as error:
            raise RefusedError(
                f"the desktop refused: {' '.join(map(str, error.data)) or error.name}"
            ) from None
        except OSError as error:
            self._lost = f"the desktop does not answer on the session bus ({str(error) or 'a time-out'})"
            raise PortError(self._lost) from None

    def get(self, address: DBusAddress, name: str) -> Any:
        properties = address.with_interface("org.freedesktop.DBus.Properties")
        return self.call(properties, "Get", "ss", address.interface, name)[0][1]

    def has(self, name: str) -> bool:
        return bool(self.send(message_bus.NameHasOwner(name))[0])

    @contextmanager
    def listening(self, **rule: str) -> Iterator[Any]:
        """Gives a queue that collects the matching signals."""
        match = MatchRule(type="signal", **rule)
        with self._connection.filter(match, bufsize=64) as signals:
            self.send(message_bus.AddMatch(match))
            yield signals

    def receive(self, signals: Any, seconds: float) -> Message | None:
        try:
            return self._connection.recv_until_filtered(signals, timeout=seconds)
        except TimeoutError:
            return None
        except OSError as error:
            raise PortError(f"the session bus was lost ({error})") from None


def plain(options: dict[str, tuple[str, Any]]) -> dict[str, Any]:
    """A D-Bus dictionary of variants, without their types."""
    return {name: value for name, (_, value) in options.items()}
