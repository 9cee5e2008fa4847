"""Reads the clipboard as the ICCCM describes it: its owner is asked to put the text on a window of ours."""

import time
from contextlib import closing

from tercet.core.files import MAX_TEXT_BYTES
from tercet.core.samples import NoValueError
from tercet.desktop.x11.connection import Connection, Op, unpack

GET_SELECTION_OWNER, CONVERT_SELECTION = 23, 24
PROPERTY_NOTIFY, SELECTION_NOTIFY = 28, 31
PROPERTY_CHANGE_MASK = 1 << 22
PATIENCE = 1.0  # seconds for the owner to answer
LOOK = 0.002  # seconds between looks for its answer


def read_clipboard(display: str) -> str:
    """It has a connection of its own, since it runs off the tick."""
    with closing(Connection(display)) as connection:
        clipboard, place = connection.atom("CLIPBOARD"), connection.atom("TERCET_CLIPBOARD")
        if not unpack("I", connection.call(GET_SELECTION_OWNER, 0, "I", clipboard), 8)[0]:
            return ""
        events: list[tuple[int, bytes]] = []
        connection.listeners.append(lambda code, event: events.append((code, event)))
        connection.listen(connection.anchor, PROPERTY_CHANGE_MASK)
        deadline = time.monotonic() + PATIENCE

        def next_event(wanted: int) -> bytes:
            while time.monotonic() < deadline:
                connection.sync()
                while events:
                    code, event = events.pop(0)
                    if code == wanted and (code != PROPERTY_NOTIFY or event[16] == 0):  # 0 is a new value
                        return event
                time.sleep(LOOK)
            raise NoValueError("the program that holds the clipboard does not answer")

        def take() -> tuple[int, bytes]:
            """Deleting the property tells the owner to go on."""
            reply = connection.call(Op.GET_PROPERTY, 1, "5I", connection.anchor, place, 0, 0, MAX_TEXT_BYTES)
            kind, _, length = unpack("3I", reply, 8)
            return kind, reply[32 : 32 + length * reply[1] // 8]

        wanted = connection.atom("UTF8_STRING")
        connection.send(CONVERT_SELECTION, 0, "5I", connection.anchor, clipboard, wanted, place, 0)
        if not unpack("I", next_event(SELECTION_NOTIFY), 20)[0]:
            raise NoValueError("the clipboard holds something other than text")
        kind, data = take()
        if kind == connection.atom("INCR"):  # a long text comes in pieces, and then an empty one
            data, piece = b"", b" "
            while piece and len(data) <= MAX_TEXT_BYTES:
                next_event(PROPERTY_NOTIFY)
                kind, piece = take()
                data += piece
        if len(data) > MAX_TEXT_BYTES:
            raise NoValueError(f"the clipboard is over the limit of {MAX_TEXT_BYTES >> 20} MiB")
        if kind not in (wanted, connection.atom("STRING")):
            raise NoValueError("the clipboard holds something other than text")
        return data.decode("utf-8" if kind == wanted else "latin-1", "replace")
