"""The keys of a step that shape a plan: conditions, loops, choices, children, reflexes and `once`."""

import shutil

import pytest

import tercet
from tercet import Done, HandedOff, Recovery, Subgoal, press
from tercet.runtime.distrust import FIRST_PERIOD, Distrust
from tests.commands import FIXTURES
from tests.panel import Panel, clears, lights, on_press, raises


def step(key, expect, **keys):
    return Subgoal(do=press(key), expect=expect, **keys)


def run(panel, *steps, params=None, **settings):
    with panel.attach(**settings) as runtime:
        return runtime.run(steps, params)


def test_ensure_when_and_a_step_that_only_waits():
    panel = Panel(x=lights("a"), z=lights("c", after=1))
    ensure = Subgoal(do=press("x"), ensure="a")
    result = run(
        panel,
        ensure,
        ensure,
        step("y", "b", when="not a"),
        step("z", "reacted", when="a"),
        Subgoal(expect="c"),
    )
    assert (type(result), panel.presses) == (Done, ["x", "z"])


def test_an_undefined_when_is_neither_run_nor_skipped():
    panel = Panel()
    panel.dark = True
    result = run(panel, step("x", "a", when="not b"))
    assert (result.unknown, panel.presses) == (True, [])
    assert "`not b` is undefined: the frame is blank" in result.why


@pytest.mark.parametrize(
    ("repeat", "rounds"), [(3, 3), (0, 0), ("$n", 2), ({"until": "level >= 45"}, 5), ({"until": "true"}, 0)]
)
def test_repeat(repeat, rounds):
    panel = Panel(x=raises(10))
    assert isinstance(run(panel, step("x", "level > @level", repeat=repeat), params={"n": "2"}), Done)
    assert len(panel.presses) == rounds


def test_a_loop_that_cannot_end_hands_off():
    toggling = step("x", "b != @b", repeat={"until": "a"})
    panel = Panel(x=lambda panel: panel.lit.symmetric_difference_update("b"))
    assert "time budget" in run(panel, toggling, guards=tercet.Guards(run_seconds=5)).why
    assert panel.clock.now() < 6
    assert (
        "send nothing" in run(Panel(), Subgoal(steps=[step("x", "b", when="c")], repeat={"until": "a"})).why
    )


def test_a_parent_judges_its_own_postcondition_from_before_its_first_child():
    children = [step("x", "level > @level")] * 2
    assert isinstance(run(Panel(x=raises(10)), Subgoal(steps=children, expect="level == @level + 20")), Done)
    result = run(Panel(x=raises(10)), Subgoal(name="both", steps=children, expect="level == @level + 10"))
    assert (result.step, result.verdicts[-1].outcome) == ("both", "refuted")


def test_a_parent_falls_back_when_a_child_fails():
    panel = Panel(y=lights("a"))
    result = run(
        panel, Subgoal(steps=[step("x", "b", budget={"attempts": 1})], expect="a", otherwise=[press("y")])
    )
    assert (type(result), panel.presses) == (Done, ["x", "y"])


def test_a_parent_with_attempts_runs_its_steps_again_but_for_those_that_are_once():
    panel = Panel(p=raises(10), x=on_press(2, lights("a")))
    children = [step("p", "level > @level", once=True), step("x", "a", budget={"attempts": 1})]
    assert isinstance(run(panel, Subgoal(steps=children, budget={"attempts": 2})), Done)
    assert panel.presses == ["p", "x", "x"]

    panel = Panel()
    assert isinstance(
        run(panel, Subgoal(steps=[step("p", "a", once=True)], budget={"attempts": 3})), HandedOff
    )
    assert panel.presses == ["p"]


@pytest.mark.parametrize(("distrust", "presses"), [(True, "xzz"), (False, "xzyz")])
def test_choose_avoids_a_thing_that_failed_whichever_button_reaches_it(distrust, presses):
    def choice(key):
        bridge = step(key, "level > @level", about="bridge", budget={"attempts": 1})
        return Subgoal(choose=[step("w", "a", when="d"), bridge, step("z", "level > @level", about="ford")])

    panel = Panel(z=raises(10))
    assert isinstance(run(panel, choice("x"), choice("y"), recovery=Recovery(distrust=distrust)), Done)
    assert "".join(panel.presses) == presses


def test_distrust_expires_for_a_thing_that_sometimes_works_and_grows_for_one_that_never_does():
    distrust = Distrust()
    for now in (0, 100, 200):
        distrust.worked("flaky")
        distrust.failed("flaky", now)
        distrust.failed("broken", now)
    assert [distrust.holds(thing, 200 + 2 * FIRST_PERIOD) for thing in ("flaky", "broken")] == [False, True]


def test_a_reflex_fires_within_a_tick_also_during_a_hold_and_the_verdict_says_so():
    lit_at = []
    panel = Panel(
        w=lambda p: (
            lights("a", 1)(p),
            p.after(0.5, lambda _: (p.lit.add("d"), lit_at.append(p.clock.now()))),
        ),
        h=clears("d"),
    )
    with panel.attach() as runtime:
        runtime.reflex(Subgoal(name="drink", when="d", do=press("h"), expect="not d"))
        verdict = runtime.act(tercet.hold("w", 2), "a")
        assert runtime.blame().outcomes["confirmed"] == 2
    assert next(time for time, _, what in panel.sent if what == "h") - lit_at[0] < 1 / 30
    assert (verdict.outcome, verdict.disturbed_by, panel.presses) == ("confirmed", ("drink",), ["w", "h"])


def test_a_reflex_fires_on_each_turn_and_only_while_its_plan_runs():
    panel = Panel(x=lambda p: (raises(10)(p), lights("d")(p)), h=clears("d"))
    panel.lit.add("d")
    reflex = {"when": "d", "do": {"press": "h"}, "expect": "not d"}
    with panel.attach() as runtime:
        runtime.run({"reflexes": [reflex], "steps": [step("x", "level > @level", repeat=2)]})
        runtime.act(press("x"), "d")
    assert "".join(panel.presses) == "hxhxhx"


def test_a_once_key_outlives_the_runtime(tmp_path):
    def pay(panel, invoice):
        return run(
            panel,
            step("x", "a", name="pay", once="$invoice"),
            params={"invoice": invoice},
            once_file=tmp_path / "keys.db",
        )

    working, broken = Panel(x=lights("a")), Panel()
    assert [type(pay(working, "007")), type(pay(working, "007")), working.presses] == [Done, Done, ["x"]]
    assert [pay(broken, "008").unknown, pay(broken, "008").unknown, broken.presses] == [False, True, ["x"]]


def test_a_once_key_is_given_back_if_nothing_was_sent(tmp_path):
    panel = Panel(x=lights("a"))
    guarded = step("x", "a", once="k", requires="b")
    assert isinstance(run(panel, guarded, once_file=tmp_path / "keys.db"), HandedOff)
    panel.lit.add("b")
    assert isinstance(run(panel, guarded, once_file=tmp_path / "keys.db"), Done)


def test_nothing_is_sent_if_the_key_cannot_be_kept(tmp_path):
    (tmp_path / "keys.db").write_text("someone else's file, and long enough to be read as a header")
    panel = Panel()
    assert "keys.db" in run(panel, step("x", "a", once="k"), once_file=tmp_path / "keys.db").why
    assert panel.presses == []


def test_the_version_1_once_file_opens(tmp_path):
    keys = shutil.copy(FIXTURES / "once" / "version-1.once.db", tmp_path)
    panel = Panel()
    results = [run(panel, step("x", "a", name="pay", once=key), once_file=keys) for key in ("007", "008")]
    assert ([type(result) for result in results], panel.presses) == ([Done, HandedOff], [])


def test_a_subgoal_needs_a_postcondition_and_known_keys():
    with pytest.raises(tercet.TercetError, match="has no postcondition"):
        Subgoal(do=press("x"))
    with pytest.raises(tercet.TercetError, match="did you mean 'expect'"):
        Subgoal(do=press("x"), expects="a")


def test_nothing_above_a_once_step_that_was_sent_tries_another_way():
    pay = step("p", "a", name="pay", once=True)
    for parent in (
        Subgoal(steps=[pay], expect="a", otherwise=[press("y")]),
        Subgoal(choose=[pay, step("y", "a")], budget={"attempts": 2}),
    ):
        panel = Panel(y=lights("a"))
        assert (type(run(panel, parent)), panel.presses) == (HandedOff, ["p"])


def test_advice_cannot_send_a_once_step_again():
    pay, panel = step("p", "level > @level", name="pay", once=True), Panel(p=raises(10))
    run(panel, pay, step("x", "a", requires="b"), recovery=Recovery(replan=lambda _: [pay]))
    assert panel.presses == ["p"]


def test_two_nameless_once_steps_may_share_a_key():
    panel = Panel(x=lights("a"), y=lights("b"))
    run(panel, step("x", "a", once="k"), step("y", "b", once="k"))
    assert panel.presses == ["x", "y"]


def test_a_parent_s_postcondition_that_was_true_all_along_proves_nothing():
    panel = Panel(x=lights("b"))
    panel.lit.add("a")
    parent = Subgoal(steps=[Subgoal(do=press("x"), ensure="b")], expect="a")
    assert run(panel, parent).verdicts[-1].reason == "held_before"
    assert isinstance(run(panel, parent), Done)  # now nothing needs sending, so it only waits


def test_a_budget_that_ends_during_an_attempt_does_not_lose_its_verdict():
    for seconds in (1, 7, 8, 9.5):
        panel = Panel()
        result = run(panel, step("x", "a", budget={"seconds": seconds}, otherwise=[press("y")]))
        assert (result.unknown, panel.clock.now() < max(seconds, 3) + 0.5) == (False, True)


def test_the_run_s_time_limit_cuts_a_long_action_short():
    panel = Panel()
    result = run(panel, Subgoal(do=tercet.hold("w", 25), expect="a"), guards=tercet.Guards(run_seconds=2))
    assert ("run_seconds" in result.why, result.unknown, panel.down) == (True, True, set())
    assert panel.clock.now() < 6
