"""A connection to the accessibility bus, on which many questions are under way at once."""

from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple

from jeepney import DBusAddress, HeaderFields, MessageFlag, MessageType, new_method_call
from jeepney.io.blocking import open_dbus_connection

SILENCE = 1.0  # seconds without any answer after which a program counts as hung
UNDER_WAY = 100  # questions; a bus refuses many more, and the program must get to draw between them

Handle = tuple[str, str]  # a program's name on the bus, and the path of one of its objects


class Question(NamedTuple):
    handle: Handle
    interface: str
    method: str
    signature: str | None = None
    body: tuple[Any, ...] = ()


def call(handle: Handle, method: str, signature: str | None = None, *body: Any) -> Question:
    """`method` is such as "Text.GetText"."""
    interface, name = method.split(".")
    return Question(handle, f"org.a11y.atspi.{interface}", name, signature, body)


def get(handle: Handle, attribute: str) -> Question:
    interface, name = attribute.split(".")
    return Question(
        handle, "org.freedesktop.DBus.Properties", "Get", "ss", (f"org.a11y.atspi.{interface}", name)
    )


class Bus:
    def __init__(self, address: str) -> None:
        self._connection = open_dbus_connection(address, auth_timeout=SILENCE)

    def close(self) -> None:
        self._connection.close()

    def ask(self, questions: Sequence[Question]) -> list[Any]:
        """The answers in order, with None for one that failed, since any object may vanish at any time."""
        answers: list[Any] = [None] * len(questions)
        awaited: dict[int, int] = {}
        sent = 0
        while awaited or sent < len(questions):
            while sent < len(questions) and len(awaited) < UNDER_WAY:
                awaited[self._send(questions[sent])] = sent
                sent += 1
            reply = self._connection.receive(timeout=SILENCE)
            at = awaited.pop(reply.header.fields.get(HeaderFields.reply_serial), None)
            if at is not None and reply.header.message_type is MessageType.method_return and reply.body:
                variant = reply.header.fields.get(HeaderFields.signature) == "v"
                answers[at] = reply.body[0][1] if variant else reply.body[0]
        return answers

    def _send(self, question: Question) -> int:
        (name, path), serial = question.handle, next(self._connection.outgoing_serial)
        address = DBusAddress(path, name, question.interface)
        message = new_method_call(address, question.method, question.signature, question.body)
        message.header.flags |= MessageFlag.no_auto_start
        self._connection.send(message, serial=serial)
        return int(serial)


def address_from(session: str) -> str:
    """Where a session bus says that its accessibility bus is, or "" if it has none running."""
    with suppress(OSError, ValueError, RuntimeError), closing(Bus(session)) as bus:
        return str(
            bus.ask([Question(("org.a11y.Bus", "/org/a11y/bus"), "org.a11y.Bus", "GetAddress")])[0] or ""
        )
    return ""
