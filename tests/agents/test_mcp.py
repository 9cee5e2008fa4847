"""`tercet mcp`, through the SDK's own client."""

import asyncio
import json
import signal
import subprocess
import sys

import jsonschema
import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError
from mcp.types import Implementation

import tercet
from tercet.agents.mcp import tools
from tercet.agents.mcp.contract import CONTRACTS
from tercet.agents.mcp.server import build_server
from tercet.core.ports import Window
from tercet.runtime.plan.forms import ActionForm, ClickForm
from tests.agents.wire import picture
from tests.commands import TERCET, in_process
from tests.programs import cover, until


def session(server, story, **keys):
    """Runs `story(call, client)`. A call gives the result's fields and `picture`, or else its `error`."""

    async def run():
        async with Client(server, **keys) as client:
            schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                text, *images = result.content
                if result.is_error:
                    return {"error": text.text}
                jsonschema.validate(arguments, schemas[tool])
                assert json.loads(text.text) == result.structured_content
                return result.structured_content | {"picture": picture(images[0].data) if images else None}

            return await story(call, client)

    return asyncio.run(run())


def served(runtime):
    return build_server(lambda: runtime)


@pytest.mark.live
def test_each_outcome_on_galculator(galculator, display, tmp_path):
    flags = ["mcp", "--window", "galculator", "--display", display, "--record", str(tmp_path)]
    server = StdioServerParameters(command=TERCET[0], args=[*TERCET[1:], *flags])

    async def story(call, client):
        defined = await call("define", sensors={"display": "region_integer([12, 36, 308, 54])"})
        assert defined["values"] == {"display": 0}
        seven = [{"click": {"at": list(galculator.button("7").centre)}}]
        assert "did you mean 'display'?" in (await call("act", do=seven, expect="dispaly == 7"))["error"]

        hit = await call("act", do=seven, expect="display == 7")
        assert (hit["outcome"], hit["after"], galculator.display()) == ("confirmed", {"display": 7}, "7")
        assert hit["picture"].std() > 10

        wrong = await call("act", do=[{"press": "8"}], expect="display == @display * 10 + 9", respond=1)
        assert (wrong["outcome"], wrong["cause"], galculator.display()) == ("refuted", "action", "78")

        with cover(galculator.on_screen(galculator.display_rect())):
            hidden = await call("act", do=[{"press": "5"}], expect="display == 785", respond=0.5)
        assert (hidden["outcome"], hidden["reason"]) == ("undetermined", "unreadable")
        assert galculator.display() == "785"
        return await call("blame")

    blame = session(server, story)
    with tercet.open_recording(blame["recording"]) as recording:
        assert [entry.first.outcome for entry in recording.entries()] == [
            "confirmed",
            "refuted",
            "undetermined",
        ]


def test_looking_and_aiming_by_marks_and_cells(desk, tmp_path):
    runtime, world = desk(record=tmp_path, sensors="")

    async def story(call, client):
        marked = await call("look", view="marks", text=True)
        assert marked["picture"].shape == (480, 640, 3)
        x, y, width, height = next(label["rect"] for label in marked["text"] if label["text"] == "10")
        await call(
            "define", sensors={"n": f"region_integer([{x - 30}, {y - 6}, {width + 36}, {height + 12}])"}
        )
        more = next(mark["mark"] for mark in marked["marks"] if mark["text"] == "More")
        await call("act", do=[{"click": {"mark": more}}], expect="n == @n + 1", picture=False)
        for cell in ({}, {"cell": "b2"}):
            assert ((await call("look", view="grid", **cell))["picture"] == runtime.grid(**cell))[60:].all()
        await call("act", do=[{"click": {"cell": "B2/G6"}}], expect="n == 12", picture=False)
        assert (await call("look", zoom=[28, 138, 160, 32]))["picture"].shape == (128, 640, 3)
        assert (await call("wait", until="n == 12"))["outcome"] == "confirmed"
        return await call("blame")

    assert session(served(runtime), story)["outcomes"] == {"confirmed": 3, "refuted": 0, "undetermined": 0}
    assert world.facts()["count"] == 12
    runtime.close()
    assert tercet.replay(runtime.recording).first_difference is None


def test_a_model_finds_fills_and_checks_without_a_coordinate(desk):
    runtime, world = desk(sensors="")

    async def story(call, client):
        actions = [
            {"fill": {"into": {"field": "City"}, "text": "Oslo"}},
            {"check": {"field": "Accept terms"}},
        ]
        filled = await call("act", do=actions, picture=False)
        assert (filled["outcome"], filled["checked"]) == ("confirmed", "postcondition")
        (city,) = (await call("find", role="textbox", below={"field": "Name"}))["elements"]
        assert (city["label"], city["text"]) == ("City", "Oslo")
        assert "the fields are" in (await call("find", field="Town"))["summary"]
        assert "did you mean 'button'" in (await call("find", role="buton"))["error"]
        return await call("pursue", do=[{"uncheck": {"text": "Accept terms"}}], picture=False)

    assert session(served(runtime), story)["status"] == "done"
    assert (world.facts()["city"], world.facts()["agreed"]) == ("Oslo", False)


def test_a_subgoal_recovers_and_a_once_step_is_handed_off(desk):
    runtime, world = desk({"kind": "dropped_click"})

    async def story(call, client):
        done = await call("pursue", do=[{"click": {"at": [310, 163]}}], expect="agreed")
        assert [each["outcome"] for each in done["verdicts"]] == ["refuted", "confirmed"]
        assert done["status"] == "done"
        return await call("pursue", do=[{"press": "ctrl+u"}], expect="synced", fails_if="failed", once=True)

    handed_off = session(served(runtime), story, mode="legacy")
    assert (handed_off["status"], handed_off["unknown"]) == ("handed_off", False)
    assert world.facts()["commands"].count("upload") == 1


def test_sensors_are_in_the_pictures_pixels_and_say_why_they_are_undefined(slate):
    async def story(call, client):
        red = "region_fraction([1000, 600, 100, 40], hue=[350, 10])"
        await call("define", sensors={"red": red, "far": "region_brightness([1200, 0, 200, 10])", "x": "1"})
        assert "no sensor was changed" in (await call("define", sensors={"red": "1 +", "x": "2"}))["error"]
        await call("define", sensors={"x": ""})
        return await call("read")

    read = session(served(slate.runtime), story)
    assert read["values"] == {"red": 1, "far": None}
    assert "[1200, 0, 200, 10]" in read["undefined"]["far"]


def test_bad_calls_can_be_mended_and_lift_no_guard(slate):
    press = [{"press": "a"}]
    bad = [
        ("act", {"do": press, "expect": "reacted = 1"}, "^"),
        ("act", {"do": press, "expect": "$password == 1"}, "$password"),
        ("act", {"do": [{"clik": [1, 2]}]}, "did you mean 'click'?"),
        ("act", {"do": "click OK"}, "a list of 1 to 100 actions"),
        ("act", {"do": [*press, {"press": "ctrl+alt+delete"}]}, "denied"),
        ("act", {"do": [{"wait": 9999}]}, "0 to 300 seconds"),
        ("act", {"do": [{"click": [2000, 5]}]}, "outside the 1280x800"),
        ("act", {}, "'do' is missing"),
        ("pursue", {"do": press, "expect": "reacted", "guards": {"focus": False}}, "unknown key 'guards'"),
        ("pursue", {"do": press, "expect": "reacted", "window": "Terminal"}, "unknown key 'window'"),
        ("define", {"sensors": {"size": "[64, 40]"}}, "cannot name a sensor"),
        ("define", {"sensors": {"a": "1\nb = 2"}}, "no sensor was changed"),
        ("look", {"cell": "Z9"}, "is no cell"),
        ("wait", {"timeout": -1}, "timeout"),
    ]

    async def story(call, client):
        for tool, arguments, told in bad:
            assert told in (await call(tool, **arguments))["error"]
        with pytest.raises(MCPError, match="did you mean 'look'"):
            await client.call_tool("lok")

    session(served(slate.runtime), story)
    assert slate.events == []


def test_after_the_panic_key_nothing_more_is_sent(slate):
    slate.runtime._loop._driver.executor.monitor.alarm = "the panic key was pressed"

    async def story(call, client):
        await call("look")
        return await call("act", do=[{"press": "a"}])

    assert "restart this server" in session(served(slate.runtime), story)["error"]
    assert slate.events == []


def test_a_cancelled_call_lets_go(slate):
    async def story(call, client):
        holding = asyncio.create_task(call("act", do=[{"hold": {"key": "w", "seconds": 30}}]))
        await asyncio.to_thread(until, lambda: slate.events)
        holding.cancel()
        return await call("blame")

    with tercet.attach(screen=slate, hands=slate, rate=5) as runtime:  # in real time
        assert session(served(runtime), story)["reasons"] == {"interrupted": 1}
        assert slate.events == ["+w", "-w"]


def test_standard_output_holds_only_the_protocol_and_a_signal_ends_it(tmp_path):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    with subprocess.Popen(
        [*TERCET, "mcp", "--world", "desk", "--record", tmp_path], text=True, **pipes
    ) as server:

        def ask(**request):
            print(json.dumps({"jsonrpc": "2.0", **request}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline()) if "id" in request else None

        assert ask(id=1, method="initialize", params=hello)["result"]["serverInfo"]["name"] == "tercet"
        ask(method="notifications/initialized")
        read = ask(
            id=2, method="tools/call", params={"name": "read", "arguments": {"expressions": ["agreed"]}}
        )
        assert read["result"]["structuredContent"]["values"] == {"agreed": False}
        server.send_signal(signal.SIGTERM)
        assert (server.wait(), server.stdout.read()) == (128 + signal.SIGTERM, "")
        assert "Traceback" not in server.stderr.read()
    assert [path.suffix for path in tmp_path.iterdir()] == [".tercet"]


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["--sensors", "a = 1 +"], "<sensors>:1:"),
        (["--guard", "fokus=false"], "did you mean 'focus'?"),
        (["--guard", "denied_keys=ctrl+qq"], "unknown key 'qq'"),
        (["--world", "dsk"], "desk"),
        (["--quota", "0"], "at least 1 MiB"),
    ],
)
def test_bad_flags_are_refused_before_serving(capsys, flags, told):
    handler = signal.getsignal(signal.SIGINT)
    ran = in_process(capsys, "mcp", "--no-record", *flags)
    assert (ran.status, ran.out, signal.getsignal(signal.SIGINT)) == (2, "", handler)
    assert told in ran.err


def test_without_the_sdk_it_says_what_to_install(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, "tercet.agents.mcp.server")
    assert 'pip install ".[mcp]"' in in_process(capsys, "mcp").err


@pytest.mark.parametrize(("name", "structured"), [("codex-mcp-client", True), ("another", False)])
@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_client_that_would_drop_the_picture_gets_no_structured_content(slate, name, structured, mode):
    async def run():
        server = build_server(lambda: slate.runtime, structured)
        async with Client(server, client_info=Implementation(name=name, version="1"), mode=mode) as client:
            return (await client.list_tools()).tools, await client.call_tool("look")

    listed, result = asyncio.run(run())
    text, image = result.content
    assert ({tool.output_schema for tool in listed}, result.structured_content) == ({None}, None)
    assert json.loads(text.text)["size"] == list(picture(image.data).shape[1::-1])


def test_a_model_that_obeys_the_schema_can_use_within_and_holding(desk):
    runtime, world = desk()
    click = {"text": "More", "within": [100, 130, 120, 50], "holding": "shift"}

    async def story(call, client):
        return await call("act", do=[{"click": click}], expect="count == 11", picture=False)

    assert (session(served(runtime), story)["outcome"], world.facts()["count"]) == ("confirmed", 11)


def test_the_schemas_have_the_keys_that_the_tools_take():
    for name, (form, _) in tools._TOOLS.items():
        assert CONTRACTS[name].arguments["properties"].keys() == form.model_fields.keys()
    schema = CONTRACTS["act"].arguments
    jsonschema.Draft202012Validator.check_schema(schema)
    actions = [each["properties"] for each in schema["properties"]["do"]["items"]["anyOf"]]
    assert [key for each in actions for key in each] == list(ActionForm.model_fields)
    left_out = {"tolerance", "hue", "saturation", "value", "min_area", "any_color"}
    assert actions[0]["click"]["properties"].keys() == ClickForm.model_fields.keys() - left_out
    assert "$" not in json.dumps(schema)


def test_a_popup_with_one_line_is_a_tooltip_and_no_menu():
    popup = Window("", ours=True, rect=tercet.Rect(100, 190, 130, 60))
    lines = [tercet.Element(tercet.Rect(110, y, 90, 12), "Save to memory", "text") for y in (200, 225, 400)]
    assert not tools._is_menu(popup, lines[1:])
    assert tools._is_menu(popup, lines)
