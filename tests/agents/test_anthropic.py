"""Anthropic's computer tool, through the real SDK and a server that speaks its wire format."""

import runpy
from itertools import count
from typing import get_args, get_type_hints

import anthropic
import pytest
from anthropic import types
from anthropic.types import beta
from pydantic import ConfigDict, TypeAdapter

import tercet
from tercet.agents import AnthropicComputer
from tercet.agents.computer import anthropic as adapter
from tests.agents.wire import Wire, message, picture
from tests.commands import EXAMPLES

numbers = count()


def call(name, **given):
    family = {} if name in ("expect", "computer") else {"toolset_name": "computer"}
    block = {"type": "tool_use", "id": f"toolu_{next(numbers)}", "caller": {"type": "direct"}}
    return block | {"name": name, "input": given, **family}


def words(result):
    return " ".join(block["text"] for block in result["content"] if block["type"] == "text")


def pictures(result):
    return [picture(block["source"]["data"]) for block in result["content"] if block["type"] == "image"]


def conforms(kind, data):
    """The SDK's own type takes it, and knows each of its keys."""
    checker = TypeAdapter(list[kind], config=ConfigDict(extra="forbid"))  # it checks `content` lazily
    taken = checker.validate_python([data])[0]
    return {**taken, "content": list(taken["content"])} == data if "content" in data else taken == data


AT, LEFT = (150, 300), ["+mouse:left", "-mouse:left"]
SENT = {
    "key": ({"text": "ctrl+Page_Down", "repeat": 2}, ["+ctrl", "+page_down", "-page_down", "-ctrl"] * 2),
    "hold_key": ({"text": "Shift_L", "duration": 1}, ["+shift", "-shift"]),
    "type": ({"text": "é€\n"}, ["é", "€", "+enter", "-enter"]),
    "mouse_move": ({"coordinate": [100, 200]}, [AT]),
    "left_mouse_down": ({}, ["+mouse:left"]),
    "left_mouse_up": ({}, ["-mouse:left"]),
    "left_click": ({"coordinate": [100, 200], "text": "shift"}, [AT, "+shift", *LEFT, "-shift"]),
    "right_click": ({"coordinate": [1280, 800]}, [(1919, 1199), "+mouse:right", "-mouse:right"]),
    "middle_click": ({}, ["+mouse:middle", "-mouse:middle"]),
    "double_click": ({"coordinate": [100, 200]}, [AT, *LEFT * 2]),
    "triple_click": ({"coordinate": [100, 200]}, [AT, *LEFT * 3]),
    "left_click_drag": (
        {"start_coordinate": [100, 200], "coordinate": [400, 600], "text": "ctrl"},
        ["+ctrl", AT, LEFT[0], (600, 900), LEFT[1], "-ctrl"],
    ),
    "scroll": (
        {"coordinate": [100, 200], "scroll_direction": "left", "scroll_amount": 2, "text": "alt"},
        ["+alt", AT, "wheel -1 0", "wheel -1 0", "-alt"],
    ),
    "wait": ({"duration": 3}, []),
    "screenshot": ({}, []),
    "zoom": ({"region": [1000, 600, 1100, 640]}, []),
    "cursor_position": ({}, []),
}


def test_every_action_field_and_version_of_the_sdk_is_mapped():
    for names in (types.ComputerMemberName, beta.BetaComputerMemberName):
        assert set(get_args(names)) == adapter.ACTIONS == SENT.keys()
    inputs = [*get_args(types.ComputerMemberInput), *get_args(beta.BetaComputerMemberInput)]
    assert {field for each in inputs for field in each.model_fields} <= adapter.Input.model_fields.keys()
    tools = [each for each in get_args(beta.BetaToolUnionParam) if "Computer" in each.__name__]
    assert {get_args(get_type_hints(each)["type"])[0] for each in tools} == adapter.VERSIONS.keys()
    assert set(filter(None, adapter.VERSIONS.values())) <= set(
        get_args(get_args(types.AnthropicBetaParam)[1])
    )


@pytest.mark.parametrize("name", SENT)
def test_each_action_arrives_where_it_was_seen(slate, name):
    given, strokes = SENT[name]
    (result,) = AnthropicComputer(slate.runtime).answer([call(name, **given)])
    assert "is_error" not in result, result
    assert slate.strokes == strokes
    assert conforms(types.ToolResultBlockParam, result)
    assert slate.now() >= given.get("duration", 0)
    if name == "zoom":
        assert (pictures(result)[0] == (0, 0, 255)).all()
    elif name != "cursor_position":
        assert [each.shape for each in pictures(result)] == [(800, 1280, 3)]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Return", ["enter"]),
        ("KP_Enter", ["numpad_enter"]),
        ("super+bracketleft", ["super", "["]),
        ("ctrl++", ["ctrl", "+"]),
        ("ISO_Left_Tab", ["shift", "tab"]),
        ("ctrl+a BackSpace", ["ctrl", "a", "backspace"]),
        ("Page Down", ["page_down"]),
        ("XF86AudioMute", ["volume_mute"]),
    ],
)
def test_key_names(text, keys):
    assert [key for chord in adapter.chords_of(text) for key in chord] == keys


@pytest.mark.parametrize("version", [each for each in adapter.VERSIONS if each != adapter.TOOLSET])
def test_the_single_tools(slate, version):
    computer = AnthropicComputer(slate.runtime, version)
    calls = [
        call("computer", action="mouse_move", coordinate=[100, 200]),
        call("computer", action="left_click_drag", coordinate=[400, 600]),
        call("computer", action="cursor_position"),
    ]
    with Wire(message(*calls)) as wire:
        client = anthropic.Anthropic(base_url=wire.url, api_key="none")
        answer = client.beta.messages.create(
            model="scripted", max_tokens=9, messages=[], tools=computer.tools, betas=computer.betas
        )
    results = computer.answer(answer)
    declared = wire.requests[0]["tools"][0]
    assert conforms(getattr(beta, f"BetaToolComputerUse{version[-8:]}Param"), declared)
    assert (declared["display_width_px"], declared["display_height_px"]) == (1280, 800)
    assert wire.headers[0]["anthropic-beta"] == adapter.VERSIONS[version]
    assert slate.strokes == [AT, LEFT[0], (600, 900), LEFT[1]]
    assert words(results[2]) == "X=400,Y=600"
    assert not any("toolset_name" in result for result in results)


def test_an_expectation_is_read_in_the_screenshots_pixels(slate):
    computer = AnthropicComputer(slate.runtime)
    red = 'region_fraction([1000, 600, 100, 40], hue=[350, 10]) == 1 and "[1, 2]" != ""'
    _, waited = computer.answer([call("expect", postcondition=red), call("wait", duration=1)])
    assert computer.verdicts[0].expect == red.replace("1000, 600, 100, 40", "1500, 900, 150, 60")
    assert words(waited).startswith(f"CONFIRMED. wait: `{red}`")


def test_the_example_loop_gets_each_outcome(desk):
    runtime, world = desk()
    more = call("left_click", coordinate=[162, 154])
    script = [
        message(call("expect", postcondition="count == @count + 1"), more),
        message(call("left_click", coordinate=[450, 84]), call("type", text="Harbour Lane")),
        message(call("expect", postcondition="records > @records"), call("key", text="ctrl+i"), more),
        message(call("expect", postcondition="count == 11"), call("key", text="F10")),
        message({"type": "text", "text": "Finished."}),
    ]
    work = runpy.run_path(str(EXAMPLES / "computer_use_anthropic.py"))["work"]
    with Wire(*script) as wire:
        said = work(anthropic.Anthropic(base_url=wire.url, api_key="none"), "scripted", runtime, "a task")
    counted, typed, lied, covered = (turn["content"] for turn in wire.requests[-1]["messages"][2::2])

    assert (said, world.facts()["count"], world.facts()["name"]) == ("Finished.", 11, "Harbour Lane")
    assert wire.requests[0]["tools"][0] == {"type": "computer_toolset_20260801"}
    assert conforms(types.ToolParam, wire.requests[0]["tools"][1])
    assert words(counted[1]).startswith("CONFIRMED") and "count 10 -> 11" in words(counted[1])
    assert (counted[1]["tool_use_id"], counted[1]["toolset_name"]) == (more["id"], "computer")
    assert "all that was checked is whether the screen reacted" in words(typed[0])
    assert words(typed[1]).startswith("CONFIRMED") and "whether that text appeared" in words(typed[1])
    assert [len(pictures(result)) for result in typed] == [0, 1]
    assert words(lied[1]).startswith("REFUTED") and pictures(lied[1])
    assert (lied[2]["is_error"], words(lied[2])) == (True, adapter.NOT_EXECUTED)
    assert words(covered[1]).startswith("UNDETERMINED") and "look before you repeat" in words(covered[1])


def test_text_that_was_there_before_or_joins_other_text_is_not_misjudged(desk):
    runtime, world = desk()
    computer = AnthropicComputer(runtime)
    calls = [call("left_click", coordinate=[450, 84]), call("type", text="Reload"), call("type", text="ing")]
    _, label, joined = computer.answer(calls)
    assert words(label).startswith("CONFIRMED") and "whether the screen reacted" in words(label)
    assert words(joined).startswith("CONFIRMED. type 'ing': `text_present(\"Reloading\")`")
    assert world.facts()["name"] == "Reloading"


def test_input_that_the_focus_guard_holds_back_stops_the_turn(desk):
    runtime, world = desk({"kind": "stolen_focus"})
    computer = AnthropicComputer(runtime)
    first, second = computer.answer([call("key", text="ctrl+Up"), call("key", text="ctrl+Up")])
    assert "cause execution" in words(first) and "Nothing reached the program" in words(first)
    assert (second["is_error"], world.facts()["count"]) == (True, 10)
    computer.answer([call("key", text="ctrl+Up")])
    assert world.facts()["count"] == 11


def test_a_modifier_is_let_go_when_its_drag_is_refused(desk):
    runtime, _ = desk({"kind": "window_on_top", "rect": [100, 134, 200, 90]})
    drag = call("left_click_drag", start_coordinate=[162, 154], coordinate=[400, 400], text="shift")
    computer = AnthropicComputer(runtime)
    computer.answer([drag])
    assert computer.verdicts[0].outcome == "refuted"
    assert runtime._loop._driver.executor.held == {}


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (call("expect", postcondition="text_presnt('x')"), "did you mean 'text_present'"),
        (call("left_click", coordinate=[1281, 5]), "outside the 1280x800 screenshot"),
        (call("left_click", coordinate=[1]), "coordinate"),
        (call("key", text="ctrl+alt+Delete"), "denied"),
        (call("key", text="Retrun"), "unknown key"),
        (call("hold_key", text="w", duration=99), "hold_seconds"),
        (call("wait", duration=1e9), "duration"),
        (call("scroll", scroll_amount=1), "needs `scroll_direction`"),
        (call("zoom", region=[50, 50, 10, 10]), "empty"),
        (call("left_clik"), "did you mean 'left_click'"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_call_is_an_error_that_can_be_mended_and_nothing_is_sent(slate, bad, told):
    own = {"type": "tool_use", "id": "toolu_own", "name": "screenshot", "input": {}}
    first, second = AnthropicComputer(slate.runtime).answer([bad, own, call("key", text="a")])
    assert first["is_error"] and told in words(first)
    assert second["is_error"] and slate.events == []


def test_an_unknown_version(slate):
    with pytest.raises(tercet.TercetError, match="computer_20250124"):
        AnthropicComputer(slate.runtime, "computer_2023")


@pytest.mark.parametrize("stop", get_args(beta.BetaStopReason))
def test_calls_are_executed_only_when_the_turn_stopped_for_them(slate, stop):
    with Wire(message(call("key", text="a")) | {"stop_reason": stop}) as wire:
        client = anthropic.Anthropic(api_key="k", base_url=wire.url)
        reply = client.messages.create(model="m", max_tokens=9, messages=[])
    (result,) = AnthropicComputer(slate.runtime).answer(reply)
    if stop == "tool_use":
        assert slate.events == ["+a", "-a"]
    else:
        assert (slate.events, result["is_error"], stop in words(result)) == ([], True, True)


def test_calls_of_a_model_that_a_fallback_replaced_are_not_executed(slate):
    reply = message(call("key", text="a"), {"type": "fallback"}, call("key", text="b"))
    assert len(AnthropicComputer(slate.runtime).answer(reply | {"incomplete_content": []})) == 1
    assert slate.events == ["+b", "-b"]
