"""Boards, `requires` and `ignore`."""

import pytest

import tercet
from tests.panel import Panel, lights, raises

LAMP = (
    'pick(region_fraction(here, color="#00c000") > 0.3, "on", region_brightness(here) < 0.8, "off", "none")'
)
BAR = [10, 50, 100, 10]


def test_cells_gives_a_board_row_by_row(tmp_path):
    panel = Panel()
    panel.lit |= {"b", "d"}
    with panel.attach(record=tmp_path) as runtime:
        assert runtime.cells([5, 5, 120, 60], 2, 4, LAMP) == [["off", "on", "off", "on"], ["none"] * 4]
        assert runtime.cells([150, 0, 20, 10], 1, 2, "region_brightness(here) > $least", {"least": 0}) == [
            [True, None]
        ]
        assert runtime.cells(tercet.target(color="#00c000", nth=1), 1, 2, "here") == [
            [(40, 10, 10, 20), (50, 10, 10, 20)]
        ]
    assert tercet.replay(runtime.recording).identical


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda runtime: runtime.read("here"), "only in `runtime.cells`"),
        (lambda runtime: runtime.cells(BAR, 0, 1, "1"), "whole numbers from 1"),
        (lambda runtime: runtime.cells(BAR, 200, 200, "1"), "at most 10,000"),
        (lambda runtime: runtime.cells(BAR, 20, 1, "1"), "too small"),
        (lambda runtime: runtime.cells([1, 2], 1, 1, "1"), r"rect is \[x, y"),
        (lambda runtime: runtime.read('pick(a, 1, "x")'), "like its first value"),
        (lambda runtime: runtime.read("pick(a, 1)"), "and a default"),
        (lambda runtime: runtime.settle(ignore=[[1, 2]]), r"ignore is \[x, y"),
    ],
)
def test_mistakes_are_named(call, error):
    with Panel().attach() as runtime, pytest.raises(tercet.TercetError, match=error):
        call(runtime)


def test_pick_looks_no_further_than_the_first_true_condition():
    with Panel().attach() as runtime:
        assert runtime.read(["pick(true, 1, 1 / level > 0, 2, 3)", "pick(1 / level > 0, 1, true, 2, 3)"]) == (
            1,
            None,
        )


def test_what_a_runtime_requires_holds_for_every_action(tmp_path):
    panel, step = Panel(x=raises(10)), {"do": {"press": "x"}, "expect": "level > @level"}
    with panel.attach(requires="not a", record=tmp_path) as runtime:
        runtime.send(tercet.key_down("shift"))
        panel.lit.add("a")
        verdicts = [runtime.act(tercet.press("x"), "b"), runtime.start(tercet.press("x"), "b").result()]
        assert [(each.cause, each.evidence) for each in verdicts] == [("plan", "precondition_false")] * 2
        assert "`not a` was false" in runtime.send(tercet.press("x"))[0].refused
        assert isinstance(runtime.run({"steps": [step]}), tercet.HandedOff)
        assert runtime.wait("a").outcome == "confirmed"
        runtime.send(tercet.key_up("shift"))
        assert (panel.presses, panel.down) == (["shift"], set())
    assert tercet.replay(runtime.recording).identical


def test_a_call_and_a_plan_have_their_own():
    panel, step = Panel(x=raises(10)), {"do": {"press": "x"}, "expect": "level > @level"}
    with panel.attach() as runtime:
        assert runtime.act(tercet.press("x"), "b", requires="a").cause == "plan"
        result = runtime.run({"requires": "level < $most", "steps": [step] * 3}, {"most": 20})
        assert (result.status, panel.level) == ("handed_off", 20)
        assert runtime.act(tercet.press("x"), "level == 30").outcome == "confirmed"


def restless():
    """After "x" the bar never rests; "y" also lights a lamp."""

    def flicker(panel):
        for step in range(300):
            panel.after(step / 25, lambda _, step=step: setattr(panel, "level", 20 + step * 37 % 80))

    panel = Panel(x=flicker, y=lambda panel: (flicker(panel), lights("a")(panel)))
    panel.level = 10
    return panel


@pytest.mark.parametrize("ignore", [[BAR], BAR, [tercet.target(color="#2020c0")], {"color": "#2020c0"}])
@pytest.mark.parametrize("where", ["runtime", "call", "step", "plan"])
def test_what_is_ignored_neither_unsettles_nor_reacts(ignore, where, tmp_path):
    def outcome(key, expect):
        given = {"ignore": ignore}
        with restless().attach(**given if where == "runtime" else {}, record=tmp_path) as runtime:
            if where in ("runtime", "call"):
                verdict = runtime.act(tercet.press(key), expect, **given if where == "call" else {})
            else:
                step = {"do": {"press": key}, "expect": expect, "budget": {"attempts": 1}}
                plan = {"steps": [step | given]} if where == "step" else {"steps": [step], **given}
                verdict = runtime.run(plan).verdicts[0]
        replayed = tercet.replay(runtime.recording, quiet=0.4)
        assert (replayed.first_difference, replayed.changes) == (None, ())
        return verdict.outcome

    assert [outcome("x", "b"), outcome("x", "reacted"), outcome("y", "reacted")] == [
        "refuted",
        "refuted",
        "confirmed",
    ]


def test_without_it_they_do():
    with restless().attach() as runtime:
        assert runtime.act(tercet.press("x"), "b").reason == "unsettled"
        assert runtime.settle(ignore=BAR, timeout=1).outcome == "confirmed"
