"""Where the changes are told: an assertion, and a model's answers."""

import pytest

import tercet
from tercet.agents import AnthropicComputer
from tercet.testing import assert_confirmed
from tests.agents.test_mcp import served, session

KEYS = {"kind", "before", "after", "rect", "label"}
REQUIRED = "'A name is required' appeared"


@pytest.fixture
def desk():
    with tercet.attach(world="desk", rate=10) as runtime:
        yield runtime


def test_a_failed_assertion_lists_them(desk):
    with pytest.raises(AssertionError, match=f"changed +{REQUIRED}"):
        assert_confirmed(desk.act(tercet.press("ctrl+s"), "saved", respond=0.3))


def test_a_model_works_from_the_outline_and_the_changes(desk):
    async def story(call, client):
        looked = await call("look", outline=True)
        assert looked["picture"] is None
        assert len(looked["outline"]) < 1000
        for part in ('textbox "Name"=""', 'checkbox "Accept terms" unchecked', '"Submit" disabled'):
            assert part in looked["outline"], looked["outline"]
        acted = await call("act", do=[{"click": {"text": "Delete"}}], picture=False)
        assert acted["summary"].startswith("CONFIRMED. click 'Delete'. Changed: window 'Confirm' opened")
        assert (set(acted["changes"][0]), acted["changes"][0]["kind"]) == (KEYS, "window_opened")
        dialog = await call("look", outline=True, picture=True)
        assert dialog["picture"] is not None
        assert ("dialog 'Confirm'" in dialog["outline"], "Upload" in dialog["outline"]) == (True, False)
        idle = await call("act", do=[{"press": "f3"}], respond=0.3, picture=False)
        assert (idle["changes"], "Changed: nothing." in idle["summary"]) == ([], True)

    session(served(desk), story)


def test_an_adapter_answers_with_them(desk):
    block = {"type": "tool_use", "id": "1", "name": "key", "toolset_name": "computer"}
    (result,) = AnthropicComputer(desk).answer([block | {"input": {"text": "ctrl+s"}}])
    assert f"Changed: {REQUIRED}" in result["content"][0]["text"]
