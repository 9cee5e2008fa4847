"""The wlroots protocols that pywayland does not bring, declared up to the last message that is used."""

from collections.abc import Callable
from typing import Any

from pywayland.protocol.wayland import WlBuffer, WlOutput, WlSeat
from pywayland.protocol_core.argument import Argument
from pywayland.protocol_core.interface import Interface
from pywayland.protocol_core.message import Message
from pywayland.protocol_core.proxy import Proxy
from pywayland.scanner.argument import ArgumentType

_TYPES = {
    "i": ArgumentType.Int,
    "u": ArgumentType.Uint,
    "f": ArgumentType.Fixed,
    "h": ArgumentType.FileDescriptor,
    "o": ArgumentType.Object,
    "n": ArgumentType.NewId,
}


def _message(name: str, letters: str = "", *interfaces: Any) -> Message:
    """`letters` are libwayland's for the arguments. `interfaces` are of those that are objects."""

    def named() -> None: ...

    named.__name__ = name
    objects = iter(interfaces)
    arguments = (
        Argument(_TYPES[each], interface=next(objects) if each in "on" else None) for each in letters
    )
    return Message(named, tuple(arguments), None)


def _method(opcode: int, request: Message) -> Callable[..., Any]:
    made = next((a.interface for a in request.arguments if a.argument_type == ArgumentType.NewId), None)

    def send(proxy: Any, *arguments: object) -> Any:
        if made is not None:
            return proxy._marshal_constructor(opcode, made, *arguments)
        proxy._marshal(opcode, *arguments)
        return proxy._destroy() if request.name == "destroy" else None

    return send


def _interface(name: str, version: int, requests: list[Message], *events: Message) -> Any:
    """The classes that pywayland's scanner would write. A message's place in its list is its opcode."""
    interface: Any = type(name, (Interface,), {"name": name, "version": version})
    interface.requests, interface.events = requests, list(events)
    methods = {request.name: _method(opcode, request) for opcode, request in enumerate(requests)}
    interface.proxy_class = type(f"{name}_proxy", (Proxy,), {"interface": interface, **methods})
    interface._gen_c()
    return interface


FRAME = _interface(
    "zwlr_screencopy_frame_v1",
    2,
    [_message("copy", "o", WlBuffer), _message("destroy"), _message("copy_with_damage", "o", WlBuffer)],
    _message("buffer", "uuuu"),
    _message("flags", "u"),
    _message("ready", "uuu"),
    _message("failed"),
    _message("damage", "uuuu"),
)
SCREENCOPY = _interface("zwlr_screencopy_manager_v1", 2, [_message("capture_output", "nio", FRAME, WlOutput)])

POINTER = _interface(
    "zwlr_virtual_pointer_v1",
    1,
    [
        _message("motion", "uff"),
        _message("motion_absolute", "uuuuu"),
        _message("button", "uuu"),
        _message("axis", "uuf"),
        _message("frame"),
        _message("axis_source", "u"),
        _message("axis_stop", "uu"),
        _message("axis_discrete", "uufi"),
    ],
)
POINTERS = _interface(
    "zwlr_virtual_pointer_manager_v1", 1, [_message("create_virtual_pointer", "on", WlSeat, POINTER)]
)

KEYBOARD = _interface(
    "zwp_virtual_keyboard_v1",
    1,
    [_message("keymap", "uhu"), _message("key", "uuu"), _message("modifiers", "uuuu")],
)
KEYBOARDS = _interface(
    "zwp_virtual_keyboard_manager_v1", 1, [_message("create_virtual_keyboard", "on", WlSeat, KEYBOARD)]
)
