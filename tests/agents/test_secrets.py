"""A secret that the screen shows reaches no model, no callback and no listener."""

import json

import pytest

import tercet
from tercet.agents import Seat, reach
from tercet.agents.mcp.tools import Tools
from tests.secrets.planting import leaks, secret_of

NAME = [454, 84]
SECRET = secret_of("clipped by its field", "agents")
FILL = {"fill": {"into": NAME, "text": SECRET, "secret": True}}


class Listener:
    """A model that keeps what it is asked, and gives up."""

    def __init__(self):
        self.asked = []

    def ask(self, question, timeout):
        self.asked += question.turns
        return json.dumps({"give_up": "no"})


def test_no_answer_of_a_tool_holds_it(desk):
    (runtime, world), tools = desk(timeout=1), Tools()
    answers = {
        name: tools.call(runtime, name, arguments).fields
        for name, arguments in {
            "act": {"do": [FILL], "expect": f'name == "{SECRET}"'},
            "look": {"text": True},
            "read": {},
            "define": {"sensors": {"again": "name"}},
            "wait": {"until": 'name == "other"', "timeout": 0.2},
            "pursue": {"do": [{"press": "f9"}], "expect": "city == name", "attempts": 1},
            "blame": {},
        }.items()
    }
    with pytest.raises(tercet.TercetError) as raised:
        tools.call(runtime, "read", {"expressions": [f'name == "{SECRET}" andd']})
    assert (world.facts()["name"], answers["read"]["values"]["name"]) == (SECRET, "•••")
    assert answers["read"]["values"]["count"] == world.facts()["count"]
    assert leaks(SECRET, answers | {"error": raised.value}) == {}


def test_no_prompt_callback_or_event_holds_it(desk):
    model, heard = Listener(), []
    seat = Seat(model, roles=["advise"])
    recovery = seat.seated(tercet.Recovery(on_hand_off=heard.append, attributor=heard.append))
    runtime, _ = desk(timeout=1, recovery=recovery, on_event=heard.append)
    steps = [
        {"do": FILL, "expect": 'name != ""', "once": SECRET},
        {"do": {"press": "f9"}, "expect": "city == name"},
    ]
    results = [runtime.run(steps)]
    advice = len(model.asked)
    results.append(reach(runtime, "save the record", seat))
    assert 0 < advice < len(model.asked)
    assert all("•••" in asked for asked in (model.asked[0], model.asked[-1]))
    assert leaks(SECRET, {"prompts": model.asked, "callbacks": heard, "results": results}) == {}
