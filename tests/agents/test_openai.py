"""OpenAI's computer tool, through the real SDK and a server that speaks its wire format."""

import json
import runpy
from itertools import count
from typing import get_args, get_type_hints

import openai
import pytest
from openai.types import responses
from openai.types.responses import response_computer_tool_call, response_input_param
from pydantic import ConfigDict, TypeAdapter

import tercet
from tercet.agents import OpenAIComputer
from tercet.agents.computer import openai as adapter
from tests.agents.wire import Wire, picture, response
from tests.commands import EXAMPLES

numbers = count()


def call(*actions, **more):
    number = next(numbers)
    item = {"type": "computer_call", "id": f"cu_{number}", "call_id": f"call_{number}", "status": "completed"}
    return item | ({"actions": list(actions)} if actions else {}) | more


def expect(postcondition):
    arguments = json.dumps({"postcondition": postcondition, "fails_if": None})
    return {
        "type": "function_call",
        "call_id": f"call_{next(numbers)}",
        "name": "expect",
        "arguments": arguments,
    }


def click(x, y, **more):
    return {"type": "click", "button": "left", "x": x, "y": y, **more}


def keys(*names):
    return {"type": "keypress", "keys": list(names)}


def report(items):
    return items[-1]["content"][0]["text"]


def conforms(kind, data):
    return TypeAdapter(list[kind], config=ConfigDict(extra="forbid")).validate_python([data]) == [data]


def path(*points):
    return [{"x": x, "y": y} for x, y in points]


AT, HERE, LEFT = (150, 300), {"x": 100, "y": 200}, ["+mouse:left", "-mouse:left"]
SENT = [
    (click(100, 200, keys=["CTRL"]), [AT, "+ctrl", *LEFT, "-ctrl"]),
    (click(100, 200, button="wheel"), [AT, "+mouse:middle", "-mouse:middle"]),
    *((click(100, 200, button=b), [AT, f"+mouse:{b}", f"-mouse:{b}"]) for b in ("right", "back", "forward")),
    ({"type": "double_click", **HERE, "keys": None}, [AT, *LEFT * 2]),
    ({"type": "drag", "path": path((100, 200), (400, 600))}, [AT, LEFT[0], (600, 900), LEFT[1]]),
    (keys("META", "SHIFT", "ARROWLEFT"), ["+super", "+shift", "+left", "-left", "-shift", "-super"]),
    (keys("TAB", "TAB"), ["+tab", "-tab"] * 2),
    (keys("CTRL", "+"), ["+ctrl", "++", "-+", "-ctrl"]),
    ({"type": "move", **HERE, "keys": ["ALT"]}, ["+alt", AT, "-alt"]),
    ({"type": "scroll", **HERE, "scroll_x": 30, "scroll_y": -240}, [AT, *["wheel 0 -1"] * 2, "wheel 1 0"]),
    ({"type": "type", "text": "日本"}, ["日", "本"]),
    ({"type": "wait"}, []),
    ({"type": "screenshot"}, []),
]


def test_every_action_field_and_version_of_the_sdk_is_mapped():
    for union in (responses.ComputerAction, response_computer_tool_call.Action):
        kinds = get_args(get_args(union)[0])
        names = {get_args(kind.model_fields["type"].annotation)[0] for kind in kinds}
        assert names == adapter.ACTIONS.keys() == {action["type"] for action, _ in SENT}
        assert {field for kind in kinds for field in kind.model_fields} <= adapter.Input.model_fields.keys()
        buttons = get_args(kinds[0].model_fields["button"].annotation)
        assert set(buttons) == {action["button"] for action, _ in SENT if "button" in action}
    tools = [each for each in get_args(responses.ToolParam) if "Computer" in each.__name__]
    assert {get_args(get_type_hints(each)["type"])[0] for each in tools} == set(adapter.VERSIONS)


@pytest.mark.parametrize(("action", "strokes"), SENT, ids=[action["type"] for action, _ in SENT])
def test_each_action_arrives_where_it_was_seen(slate, action, strokes):
    output, *_ = OpenAIComputer(slate.runtime).answer([call(action)])
    assert slate.strokes == strokes
    assert conforms(response_input_param.ComputerCallOutput, output)
    assert picture(output["output"]["image_url"]).shape == (800, 1280, 3)


def test_a_drag_follows_its_whole_path(slate):
    OpenAIComputer(slate.runtime).answer(
        [call({"type": "drag", "path": path((100, 200), (400, 200), (400, 600))})]
    )
    assert slate.events == [AT, LEFT[0], (600, 300), (600, 900), LEFT[1]]


def test_the_example_loop_gets_each_outcome(desk):
    runtime, world = desk()
    text = {"type": "output_text", "text": "Finished.", "annotations": []}
    script = [
        response(expect("count == @count + 2"), call(click(162, 154), keys("CTRL", "ARROWUP"))),
        response(call(click(450, 84), {"type": "type", "text": "Harbour\n"})),
        response(expect("records > @records"), call(keys("CTRL", "I")), call(click(162, 154))),
        response(expect("count == 12"), call(keys("F10"))),
        response(
            {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [text]}
        ),
    ]
    work = runpy.run_path(str(EXAMPLES / "computer_use_openai.py"))["work"]
    with Wire(*script) as wire:
        said = work(openai.OpenAI(base_url=wire.url, api_key="none"), "scripted", runtime, "a task")
    counted, typed, lied, covered = (request["input"] for request in wire.requests[1:])

    assert (said, world.facts()["count"], world.facts()["records"][-1]) == ("Finished.", 12, "Harbour")
    assert wire.requests[0]["tools"][0] == {"type": "computer"}
    assert conforms(responses.FunctionToolParam, wire.requests[0]["tools"][1])
    assert [item["type"] for item in counted] == ["function_call_output", "computer_call_output", "message"]
    assert [item["call_id"] for item in counted[:2]] == [item["call_id"] for item in script[0]["output"]]
    assert conforms(response_input_param.Message, counted[2])
    assert "CONFIRMED" in report(counted) and "count 10 -> 12" in report(counted)
    assert "CONFIRMED. type 'Harbour'" in report(typed) and "whether that text appeared" in report(typed)
    assert "REFUTED" in report(lied) and "Not executed" in lied[-1]["content"][1]["text"]
    assert "UNDETERMINED" in report(covered)


def test_a_batch_stops_where_its_input_is_lost(desk):
    runtime, world = desk({"kind": "dropped_click"})
    items = OpenAIComputer(runtime).answer([call(click(450, 84), {"type": "type", "text": "Ann"})])
    assert "cause execution" in report(items) and "Not sent: type 'Ann'" in report(items)
    assert world.facts()["name"] == ""


@pytest.mark.parametrize(
    ("bad", "told"),
    [
        (click(5000, 5), "actions[1]: the point [5000, 5] lies outside"),
        (keys("CTRL", "ALT", "DEL"), "denied"),
        (keys(), "needs `keys`"),
        ({"type": "drag", "path": []}, "2 to 1,000 points"),
        ({"type": "pinch"}, "unknown action 'pinch'"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_nothing_of_a_batch_with_a_bad_action_is_sent(slate, bad, told):
    items = OpenAIComputer(slate.runtime).answer([call(click(1, 1), bad)])
    assert items[0]["type"] == "computer_call_output" and told in report(items)
    assert slate.events == []


def test_the_preview_and_its_safety_checks(slate):
    check = {"id": "sc_1", "code": "malicious_instructions", "message": "The page gives orders."}
    unwilling = OpenAIComputer(slate.runtime, "computer_use_preview")
    with Wire(response(call(action=click(100, 200), pending_safety_checks=[check]))) as wire:
        client = openai.OpenAI(base_url=wire.url, api_key="none")
        answer = client.responses.create(model="scripted", input="a task", tools=unwilling.tools)
    declared = wire.requests[0]["tools"][0]
    assert conforms(responses.ComputerUsePreviewToolParam, declared) and declared["display_width"] == 1280

    with pytest.raises(tercet.TercetError, match="The page gives orders"):
        unwilling.answer(answer)
    assert slate.events == []
    output, _ = OpenAIComputer(slate.runtime, approve=lambda asked: asked == check).answer(answer)
    assert (output["acknowledged_safety_checks"], slate.strokes) == ([check], [AT, *LEFT])


@pytest.mark.parametrize("status", ["incomplete", "failed", "cancelled"])
def test_the_calls_of_an_unfinished_response_are_not_executed(slate, status):
    items = OpenAIComputer(slate.runtime).answer(response(call(keys("a"))) | {"status": status})
    assert (slate.events, f"Not executed: the response is {status}" in report(items)) == ([], True)
