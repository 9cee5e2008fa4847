"""Recovery: which rung follows which cause, and what is never sent twice."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tercet
from tercet import Done, HandedOff, Recovery, Subgoal, press
from tercet.core import events
from tercet.worlds import Fault, open_world
from tests.panel import Panel, clears, lights, on_press, raises


def pursue(panel, recovery=None, **keys):
    """The result, and the rungs that were climbed."""
    seen = []
    with panel.attach(recovery=recovery, on_event=seen.append) as runtime:
        result = runtime.pursue(Subgoal(**{"do": press("x"), "expect": "a", **keys}))
        panel.blame = runtime.blame()
    assert not panel.down
    return result, [event.rung for event in seen if isinstance(event, events.Climbed)]


def test_an_ignored_key_is_sent_again_only_after_the_timeout_and_the_cause_is_revised():
    panel = Panel(x=on_press(2, lights("a")))
    result, rungs = pursue(panel)
    first, second = (time for time, verb, _ in panel.sent if verb == "down")
    assert (type(result), rungs) == (Done, [1])
    assert second - first > 6
    assert [(verdict.cause, verdict.basis) for verdict in result.verdicts[:1]] == [("game", "recovery")]
    assert panel.blame.causes["game"] == 1


def test_a_repeatable_step_does_not_wait():
    panel = Panel(x=on_press(3, lights("a")))
    assert isinstance(pursue(panel, repeatable=True)[0], Done)
    assert panel.clock.now() < 7


@pytest.mark.parametrize("delay", [2.5, 5.9])
def test_a_late_answer_stops_the_retry(delay):
    panel = Panel(x=lights("a", after=delay))
    result, rungs = pursue(panel, otherwise=[press("y")])
    assert (type(result), rungs, panel.presses) == (Done, [], ["x"])
    assert result.verdicts[-1].outcome == "confirmed"


def test_a_wrong_effect_is_not_repeated_and_fallbacks_keep_the_first_at():
    panel = Panel(x=raises(5), y=raises(5))
    result, rungs = pursue(panel, expect="level == @level + 10", otherwise=[{"press": "y"}])
    assert (type(result), rungs, panel.presses) == (Done, [2], ["x", "y"])


@pytest.mark.parametrize("keys", [{"do": tercet.type("x")}, {"once": True, "otherwise": [press("y")]}])
def test_a_delivered_text_or_once_step_is_never_sent_again(keys):
    panel = Panel()
    result, rungs = pursue(panel, Recovery(advisor=lambda _: press("z") if "once" in keys else None), **keys)
    assert (type(result), result.unknown, panel.presses, rungs) == (HandedOff, False, ["x"], [4, 6])


def test_undetermined_clears_the_view_and_judges_again():
    def hide(panel):
        panel.dark = True
        panel.lit.add("a")

    panel = Panel(x=hide, escape=lambda panel: setattr(panel, "dark", False))
    result, rungs = pursue(panel, clear=press("escape"), otherwise=[press("y")])
    assert ([verdict.outcome for verdict in result.verdicts], rungs) == (["undetermined", "confirmed"], [])
    assert panel.presses == ["x", "escape"]


def test_undetermined_hands_off_when_its_budget_ends():
    panel = Panel(x=lambda panel: setattr(panel, "dark", True))
    result, rungs = pursue(panel, budget={"seconds": 9}, otherwise=[press("y")])
    assert (result.unknown, rungs, panel.presses) == (True, [6], ["x"])
    assert panel.clock.now() == pytest.approx(9, abs=0.2)


def test_a_false_precondition_sends_nothing_until_replanning_has_mended_it():
    panel = Panel(x=lights("a"), y=lights("b"))
    told = []

    def replan(situation):
        told.append((situation.verdicts[-1].cause, situation.frame.shape))
        return [Subgoal(do=press("y"), expect="b")]

    result, _ = pursue(panel, Recovery(replan=replan), requires="b")
    assert (type(result), panel.presses, told) == (Done, ["y", "x"], [("plan", (80, 160, 3))])


def test_all_six_rungs_in_order_with_an_account_and_a_notification():
    panel, notified, seen = Panel(escape=lights("d")), [], []
    recovery = Recovery(
        replan=lambda _: 1 / 0,
        advisor=lambda _: {"press": "z"},
        on_hand_off=notified.append,
        no_progress=False,
    )
    step = {"name": "hopeless", "do": {"click": [20, 20]}, "expect": "a", "otherwise": [{"press": "y"}]}
    with panel.attach(recovery=recovery, on_event=seen.append) as runtime:
        result = runtime.run({"steps": [step], "safe_state": [{"do": {"press": "escape"}, "expect": "d"}]})
    assert [event.rung for event in seen if isinstance(event, events.Climbed)] == [1, 2, 3, 4, 5, 6]
    assert panel.presses == ["click", "click", "y", "z", "escape"]
    assert (result.step, notified) == ("hopeless", [result])
    assert "the replan callback failed: ZeroDivisionError" in str(result)


def test_each_part_can_be_switched_off():
    panel = Panel(z=lights("b"))
    off = Recovery(retry=False, alternatives=False, safe_state=False, hand_off=False)
    steps = [
        {"do": {"press": "x"}, "expect": "a", "otherwise": {"press": "y"}},
        {"do": {"press": "z"}, "expect": "b"},
    ]
    with panel.attach(recovery=off) as runtime:
        result = runtime.run({"steps": steps, "safe_state": {"press": "escape"}})
    assert (result.step, panel.presses) == ("press x", ["x", "z"])


def toggles(panel):
    panel.lit ^= {"b"}


@pytest.mark.parametrize(
    ("rule", "keys", "sign"),
    [
        (None, {}, "stayed still through 4 actions"),
        (toggles, {}, "come back to the same state"),
        (raises(7), {}, "8 of the last 8 actions were refuted"),
        (toggles, {"expect": "b != @b", "repeat": {"until": "a"}, "progress": "level"}, "progress sensor"),
    ],
)
def test_the_four_signs_of_no_progress(rule, keys, sign):
    def run(recovery):
        panel = Panel(**{"x": rule} if rule else {})
        budget = {"attempts": 12, "seconds": 40}
        return pursue(panel, recovery, repeatable=True, respond=0.5, budget=budget, **keys)[0].why, len(
            panel.presses
        )

    (why, presses), (why_not, more) = run(Recovery()), run(Recovery(no_progress=False))
    assert sign in why
    assert "no progress" not in why_not
    assert more > presses


def test_a_loop_of_confirmed_rounds_is_no_cycle():
    panel = Panel(x=toggles)
    assert isinstance(pursue(panel, expect="b != @b", repeat=12)[0], Done)
    assert len(panel.presses) == 12


effects = st.sampled_from(
    [
        lambda _: None,
        lights("a"),
        lights("a", 3),
        lights("b"),
        clears("a", 0.1),
        raises(9),
        lambda p: setattr(p, "dark", True),
    ]
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(effects, min_size=1, max_size=6),
    st.integers(1, 5),
    st.sampled_from(["once", "repeatable", "name"]),
    st.booleans(),
)
def test_the_ladder_always_ends_and_undetermined_never_climbs(story, attempts, key, advised):
    turns, seen = iter(story * 20), []
    panel = Panel(**dict.fromkeys("xyz", lambda panel: next(turns)(panel)))
    recovery = Recovery(replan=lambda _: press("z"), advisor=lambda _: press("z")) if advised else None
    keys = {
        key: "step" if key == "name" else True,
        "budget": {"attempts": attempts},
        "otherwise": [press("y")],
    }
    with panel.attach(recovery=recovery, on_event=seen.append, rate=10) as runtime:
        runtime.pursue(Subgoal(do=press("x"), expect="a", **keys))
    assert len(panel.presses) <= (1 if key == "once" else attempts + 2 * advised)
    outcome = None
    for event in seen:
        outcome = event.verdict.outcome if isinstance(event, events.Decided) else outcome
        assert not (isinstance(event, events.Climbed) and event.rung < 6) or outcome == "refuted"


@pytest.mark.parametrize(
    ("keys", "verdicts"),
    [
        ({"do": tercet.click("More")}, ["execution", "confirmed"]),
        ({"do": press("ctrl+up"), "requires": "count == 10"}, ["confirmed"]),
    ],
)
def test_a_window_that_covers_the_target_or_the_precondition_is_got_past(keys, verdicts):
    plan = {"steps": [Subgoal(expect="count == 11", **keys)]}
    world = open_world("desk", faults=[Fault("window_on_top")])
    ports = {name: getattr(world.ports, name) for name in ("screen", "hands", "windows", "clock")}
    with tercet.attach(sensors=world.sensors, **ports) as runtime:
        result = runtime.run(plan)
    assert [getattr(verdict, "cause", verdict.outcome) for verdict in result.verdicts] == verdicts
    assert world.facts()["count"] == 11


def test_a_repeatable_click_that_landed_elsewhere_is_sent_again():
    step = Subgoal(do=tercet.click(162, 154), expect="count == 11", repeatable=True)
    with tercet.attach(world="desk", faults=[{"kind": "offset", "shift": [0, -134]}]) as runtime:
        result = runtime.pursue(step)
    assert [getattr(each, "cause", each.outcome) for each in result.verdicts] == ["grounding", "confirmed"]


def test_a_key_that_works_does_not_turn_a_wrong_place_into_a_wrong_action():
    result, _ = pursue(Panel(y=lights("a")), do=tercet.click(5, 5), otherwise=[press("y")])
    assert (type(result), result.verdicts[0].cause) == (Done, "grounding")


def test_a_verdict_says_why_it_is_undetermined_and_that_it_was_never_sent():
    with Panel(x=lights("a")).attach() as runtime:
        runtime.act(press("x"), "a")
        assert "already true" in runtime.act(press("x"), "a").because
        assert "was refuted before it was sent" in str(runtime.act(press("x"), "a", requires="not a"))
