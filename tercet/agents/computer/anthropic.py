"""Anthropic's computer tool: the toolset, and each of the single tools before it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import Field

from tercet.agents.computer.keys import chord_of, chords_of
from tercet.agents.computer.turn import EXPECT, EXPECT_SCHEMA, Adapter, field_of, holding, items_of, parsed
from tercet.agents.pictures import LARGEST, png
from tercet.agents.session import MAX_ACTIONS, MAX_WAIT
from tercet.api import Runtime
from tercet.core import verbs
from tercet.core.actions import Action, Click, Drag, Move, Pointer, Press, Target
from tercet.core.errors import StoppedError, TercetError, did_you_mean
from tercet.core.geometry import Rect
from tercet.core.keys import Button
from tercet.runtime.plan.forms import Form

TOOLSET = "computer_toolset_20260801"
# Each version, with the beta that a request must name for it.
VERSIONS = {
    TOOLSET: None,
    "computer_20251124": "computer-use-2025-11-24",
    "computer_20250124": "computer-use-2025-01-24",
    "computer_20241022": "computer-use-2024-10-22",
}
NOT_EXECUTED = "Not executed: an earlier computer action in this turn failed."  # the API's own wording

Json = dict[str, Any]


class Input(Form):
    """The fields of all the actions."""

    action: str | None = None  # of a single tool; a toolset's call is named for its action
    coordinate: tuple[float, float] | None = None
    start_coordinate: tuple[float, float] | None = None
    text: str | None = None
    key: str | None = None  # what the single tools hold during a click
    repeat: Annotated[int, Field(ge=1, le=MAX_ACTIONS)] | None = None
    duration: Annotated[float, Field(ge=0, le=MAX_WAIT)] | None = None
    scroll_direction: Literal["up", "down", "left", "right"] | None = None
    scroll_amount: int | None = None
    region: tuple[float, float, float, float] | None = None

    def need(self, field: str) -> Any:
        if getattr(self, field) is None:
            raise TercetError(f"this action needs `{field}`")
        return getattr(self, field)

    @property
    def held(self) -> tuple[str, ...]:
        keys = self.text or self.key
        return chord_of(keys) if keys else ()


class AnthropicComputer(Adapter):
    """Answers Claude's computer-use calls.

    computer = AnthropicComputer(runtime)
    message = client.messages.create(tools=computer.tools, messages=messages, ...)
    messages += [{"role": "assistant", "content": message.content},
                 {"role": "user", "content": computer.answer(message)}]
    """

    def __init__(self, runtime: Runtime, version: str = TOOLSET, *, largest: Sequence[int] = LARGEST) -> None:
        if version not in VERSIONS:
            raise TercetError(f"the versions of the computer tool are {', '.join(VERSIONS)}, not {version!r}")
        super().__init__(runtime, largest)
        self.version = version

    @property
    def betas(self) -> list[str]:
        """For `client.beta.messages.create`, which the single tools need."""
        return list(filter(None, [VERSIONS[self.version]]))

    @property
    def tools(self) -> list[Json]:
        computer: Json = {"type": self.version}
        if self.version != TOOLSET:
            width, height = self.size
            computer |= {"name": "computer", "display_width_px": width, "display_height_px": height}
            computer |= {"enable_zoom": True} if self.version == "computer_20251124" else {}
        description = self._describe_expect("computer action")
        return [computer, {"name": EXPECT, "description": description, "input_schema": EXPECT_SCHEMA}]

    def answer(self, message: Any) -> list[Json]:
        """A `tool_result` for each call of these tools, in order. Calls of your own tools are left to you.

        As in the SDK's tool runner, the calls are executed only if the message stopped for `tool_use`.
        """
        stop = field_of(message, "stop_reason")
        self.verdicts, results, through = [], [], True
        unpictured: Json | None = None  # the last result of an action that no screenshot has followed
        for block in filter(_is_ours, _standing_blocks(message)):
            result = {"type": "tool_result", "tool_use_id": block["id"]}
            result |= {"toolset_name": "computer"} if block.get("toolset_name") else {}
            results.append(result)
            try:
                if stop not in (None, "tool_use"):
                    raise TercetError(f"Not executed: the turn ended in {stop}, not in tool_use.")
                if not through:
                    raise TercetError(NOT_EXECUTED)
                name, result["content"], through = self._call(block)
            except StoppedError:
                raise
            except TercetError as error:
                self._expected, through = None, False
                result |= {"content": [_text(str(error))], "is_error": True}
            else:
                unpictured = None if name == "screenshot" else result if name in _CHANGES else unpictured
        if unpictured is not None:
            with suppress(TercetError):  # the action has closed the window; the verdict still stands
                unpictured["content"] += self._pictured()
        return results

    def _call(self, block: Mapping[str, Any]) -> tuple[str, list[Json], bool]:
        if block["name"] == EXPECT and not block.get("toolset_name"):
            return EXPECT, [_text(self._expect(block.get("input")))], True
        given = parsed(Input, block.get("input") or {}, block["name"])
        name: str = block["name"] if block.get("toolset_name") else given.need("action")
        if name in _QUESTIONS:
            return name, _QUESTIONS[name](self, given), True
        if name not in _CHANGES:
            raise TercetError(f"unknown action {name!r}{did_you_mean(name, ACTIONS)}")
        words, through = (
            self._wait(given.need("duration")) if name == "wait" else self._send([_INPUTS[name](self, given)])
        )
        return name, [_text("\n".join(words))], through

    def _pictured(self, given: Input | None = None) -> list[Json]:
        data, note = self._screenshot()
        return [*([_text(note)] if note else []), _image(data)]

    def _zoom(self, given: Input) -> list[Json]:
        left, top, right, bottom = (round(side) for side in given.need("region"))
        session, runtime = self._session, self.runtime
        session.settle(runtime)
        region = Rect(left, top, right - left, bottom - top)
        return [_image(png(session.viewport(runtime).zoom(runtime.frame(), region)))]

    def _cursor_position(self, given: Input) -> list[Json]:
        if self._session.pointer is None:
            return [_text("The pointer has not been placed yet; give the next action a coordinate.")]
        x, y = self._session.viewport(self.runtime).inward.inverse().point(self._session.pointer)
        return [_text(f"X={x},Y={y}")]

    def _where(self, coordinate: tuple[float, float] | None) -> Target | None:
        """With no coordinate, where the model left the pointer: a person may have moved it since."""
        pointer = self._session.pointer
        return self._at(*coordinate) if coordinate else pointer and Target(pointer)

    def _drag(self, given: Input) -> list[Action]:
        start = self._where(given.start_coordinate) or given.need("start_coordinate")
        return holding(given.held, Drag(start, self._at(*given.need("coordinate"))))

    def _scroll(self, given: Input) -> list[Action]:
        notches = {given.need("scroll_direction"): given.need("scroll_amount")}
        return holding(given.held, verbs.scroll(**notches, over=self._where(given.coordinate)))


def _clicks(button: Button, count: int = 1) -> Callable[[AnthropicComputer, Input], list[Action]]:
    return lambda by, given: [Click(by._where(given.coordinate), button, count, given.held)]


_INPUTS: dict[str, Callable[[AnthropicComputer, Input], list[Action]]] = {
    "key": lambda _, given: [Press(keys) for keys in chords_of(given.need("text")) * (given.repeat or 1)],
    "hold_key": lambda _, given: [Press(chord_of(given.need("text")), given.need("duration"))],
    "type": lambda _, given: [verbs.type(given.need("text"))],
    "mouse_move": lambda by, given: [Move(by._at(*given.need("coordinate")))],
    "left_mouse_down": lambda by, given: [Pointer(by._where(given.coordinate), down=True)],
    "left_mouse_up": lambda by, given: [Pointer(by._where(given.coordinate), down=False)],
    "left_click": _clicks("left"),
    "right_click": _clicks("right"),
    "middle_click": _clicks("middle"),
    "double_click": _clicks("left", 2),
    "triple_click": _clicks("left", 3),
    "left_click_drag": AnthropicComputer._drag,
    "scroll": AnthropicComputer._scroll,
}
_QUESTIONS: dict[str, Callable[[AnthropicComputer, Input], list[Json]]] = {
    "screenshot": AnthropicComputer._pictured,
    "zoom": AnthropicComputer._zoom,
    "cursor_position": AnthropicComputer._cursor_position,
}
_CHANGES = frozenset([*_INPUTS, "wait"])
ACTIONS = _CHANGES.union(_QUESTIONS)


def _standing_blocks(message: Any) -> list[Mapping[str, Any]]:
    """As in the SDK's runner, with the resumption beta the calls before a `fallback` block get no result."""
    blocks = items_of(message, "content")
    fallbacks = [index for index, block in enumerate(blocks) if block.get("type") == "fallback"]
    return (
        blocks[fallbacks[-1] :]
        if fallbacks and field_of(message, "incomplete_content") is not None
        else blocks
    )


def _is_ours(block: Mapping[str, Any]) -> bool:
    family = block.get("toolset_name")
    ours = family == "computer" if family else block.get("name") in ("computer", EXPECT)
    return ours and block.get("type") == "tool_use"


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _image(data: str) -> Json:
    return {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}}
