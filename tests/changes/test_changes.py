"""`verdict.changes`: what it names, what it leaves out, and what it costs."""

import dataclasses
import gc
import json
import pickle

import numpy as np
import pytest

import tercet
from tercet.core.changes import in_words
from tercet.core.frame import Frame
from tercet.core.ports import Layout, Window
from tercet.perception.changes import Difference, Scene, compare
from tercet.perception.changes.panes import shift_within
from tercet.perception.controls import ControlFinder
from tercet.verification.changes import Observed, read_in_stages
from tests.changes.board import BUTTON, Board
from tests.secrets.planting import leaks, secret_of

QUICK = {"respond": 0.4}


def said(verdict):
    return list(map(str, verdict.changes))


def setting(**values):
    return lambda board: vars(board).update(values)


def writing(place, text):
    return lambda board: board.texts.update({place: text})


STORIES = [
    (writing((280, 60), "42"), "'Total' 41 -> 42"),
    (writing((200, 132), "This field is required."), "'This field is required.' appeared below 'Amount'"),
    (lambda board: board.rows.remove("Cobalt"), "'Cobalt' vanished"),
    (setting(first=4), "the list scrolled down 104 px"),
    (setting(lamp="green"), "something without words changed at [420, 60, 31, 31]"),
]


@pytest.mark.parametrize("lively", [False, True])
def test_each_effect_is_named_alike_live_and_on_the_recording(lively, tmp_path):
    board = Board(lively, **{str(key): effect for key, (effect, _) in enumerate(STORIES)})
    with board.attach(record=tmp_path) as runtime:
        runtime.settle(quiet=3, timeout=3)
        verdicts = [runtime.act(tercet.press(key), "false", **QUICK) for key in "01234"]
        idle = [
            runtime.act(action, expect, respond=1.3)
            for expect in ("false", "reacted")
            for action in (tercet.press("x"), tercet.click(*BUTTON.centre), tercet.move(250, 180))
        ]
    for verdict, (_, words) in zip(verdicts, STORIES, strict=True):
        assert words in said(verdict)[:2], said(verdict)
    assert [len(verdicts[at].changes) for at in (0, 1, 4)] == [1, 1, 1]
    assert [each.changes for each in idle] == [()] * 6, "a clock, a caret, a spinner or hover was named"
    with tercet.open_recording(runtime.recording) as recording:
        recorded = list(recording.verdicts())
    assert [each.changes for each in recorded] == [each.changes for each in (*verdicts, *idle)]
    assert tercet.replay(runtime.recording).first_difference is None


def test_controls_and_windows_on_the_desk():
    with tercet.attach(world="desk") as runtime:

        def act(action):
            return said(runtime.act(action, "reacted"))

        assert act(tercet.fill(tercet.target(field="City"), "Oslo"))[0] == "'City' '' -> 'Oslo'"
        assert act(tercet.press("ctrl+t"))[0] == "'Accept terms' became checked"
        opened = act(tercet.click("Delete"))
        assert opened[0] == "window 'Confirm' opened"
        assert "'Remove' appeared" in opened
        assert not any("vanished" in each for each in opened), "what is covered is not gone"
        assert act(tercet.press("escape")) == ["window 'Confirm' closed"]
        assert act(tercet.press("f10"))[0] == "a menu opened"


def test_windows_need_no_picture():
    def words(before, after):
        return in_words(compare(Scene(None, before), Scene(None, after), Difference(())))

    main = Layout(titles=("Notes", "Clock 10:41"), title="Notes")
    dialog = Window("Save", True, tercet.Rect(10, 10, 300, 200))
    assert words(main, dataclasses.replace(main, titles=("Notes", "Clock 10:42"))) == "nothing"
    assert (
        words(main, Layout(titles=("*Notes", "Clock 10:41"), title="*Notes")) == "title 'Notes' -> '*Notes'"
    )
    twins = Layout(titles=("Notes", "Notes"), title="Notes")
    assert words(twins, Layout(titles=("Notes", "*Notes"), title="*Notes")) == "title 'Notes' -> '*Notes'"
    saving = dataclasses.replace(main, titles=(*main.titles, "Save"), above=(dialog,))
    assert (words(main, saving), words(saving, main)) == ("window 'Save' opened", "window 'Save' closed")
    assert words(main, Layout(titles=("Clock 10:41",))) == "window 'Notes' closed"
    assert words(dataclasses.replace(saving, title="Save", above=()), main) == "window 'Save' closed"


def test_nothing_is_read_until_it_is_asked_for_and_the_verdict_stays_a_plain_value(monkeypatch, tmp_path):
    asked, changes = [], Observed.changes
    monkeypatch.setattr(Observed, "changes", lambda *given: asked.append(1) or changes(*given))
    with tercet.attach(world="desk", record=tmp_path) as runtime:
        verdict = runtime.act(tercet.press("ctrl+up"), "count == @count + 1")
    bare = dataclasses.replace(verdict, frame_before=None, frame_after=None, change_source=None)
    assert not asked
    assert verdict.changes == dataclasses.replace(verdict, step="more").changes != ()
    assert len(asked) == 1
    assert (verdict, repr(verdict)) == (bare, repr(bare))
    assert pickle.loads(pickle.dumps(verdict)) == verdict
    with tercet.open_recording(runtime.recording) as recording:
        assert "change" not in json.dumps(dataclasses.asdict(next(recording.verdicts())))


@pytest.mark.parametrize("recorded", [False, True])
def test_a_long_run_keeps_few_frames_and_never_says_that_nothing_changed(recorded, tmp_path):
    def frames():
        gc.collect()
        return sum(type(each) is Frame for each in gc.get_objects())

    steps = [{"do": {"press": "ctrl+up"}, "expect": "count == @count + 1"}] * 40
    (tmp_path / "plan.json").write_text(json.dumps({"steps": steps}))
    had = frames()
    with tercet.attach(world="desk", rate=10, record=tmp_path if recorded else None) as runtime:
        first, second, *_, last = runtime.run(tmp_path / "plan.json").verdicts
    assert frames() - had < 30
    assert said(last)[0].endswith("49 -> 50")
    assert said(first)[0].endswith("10 -> 11" if recorded else "its frames are no longer kept")
    if recorded:
        runtime.recording.unlink()
    assert said(second)[0].endswith("its frames are no longer kept")


@pytest.mark.parametrize("shape", ["a word", "clipped by its field", "a number", "several words"])
@pytest.mark.parametrize("aimed", [True, False])
def test_a_secret_is_in_no_change_live_or_recorded(shape, aimed, tmp_path):
    secret = secret_of(shape, 1)
    field = tercet.target(field="Name")
    typing = [tercet.click(field), tercet.type(secret, secret=True)]
    with tercet.attach(world="desk", rate=10, record=tmp_path) as runtime:
        actions = [tercet.fill(field, secret, secret=True) if aimed else typing]
        actions += [tercet.press("ctrl+s"), tercet.press("ctrl+l")]  # it is listed as a record, and cleared
        live = [runtime.act(action, "false", **QUICK) for action in actions]
    with tercet.open_recording(runtime.recording) as recording:
        for verdicts in (live, list(recording.verdicts())):
            assert not leaks(secret, {each.number: each.changes for each in verdicts})
            assert not any(each.kind == "changed" for each in verdicts[0].changes)
            assert "Saved" in [each.after for each in verdicts[1].changes]


@pytest.mark.live
def test_a_value_a_menu_and_nothing_on_galculator(galculator):
    with tercet.attach("galculator", respond=10) as runtime:
        seven = runtime.act(
            tercet.click(*galculator.button("7").centre), "region_integer([12, 36, 308, 54]) == 7"
        )
        hover = runtime.act(tercet.move(*galculator.button("5").centre), "false", respond=1)
        menu = runtime.act(tercet.click("Edit"), 'text_present("Preferences")')
    assert [(each.kind, each.before, each.after) for each in seven.changes] == [("changed", "0", "7")]
    assert hover.changes == ()
    assert said(menu)[0] == "a menu opened"
    assert any("Preferences" in each for each in said(menu))


def test_a_selection_that_moves_is_named_by_its_row():
    board = Board(down=setting(chosen="Delta"))
    board.chosen = "Borealis"
    with board.attach() as runtime:
        assert said(runtime.act(tercet.press("down"), "false", **QUICK))[0] == "'Delta' became selected"


def test_a_pane_without_words_is_seen_to_scroll():
    icons = np.kron(
        np.random.default_rng(1).integers(0, 255, (30, 10, 4), np.uint8), np.ones((16, 16, 1), np.uint8)
    )
    pane = tercet.Rect(0, 0, 160, 200)
    assert shift_within(icons[:200], icons[70:270], pane) == (0, -70)
    assert shift_within(icons[:200], icons[270:470], pane) is None


def test_an_ignored_place_is_in_no_change_however_thin():
    board = Board(x=setting(lamp="green"))
    slices = [[x, 56, 4, 40] for x in range(416, 456, 4)]
    with board.attach() as runtime:
        assert runtime.act(tercet.press("x"), "false", ignore=slices, **QUICK).changes == ()


def test_frames_that_were_read_ahead_are_not_read_again(monkeypatch):
    board = Board(x=writing((280, 60), "42"))
    with board.attach() as runtime:
        before = runtime._look()[0]
        verdict = runtime.act(tercet.press("x"), "reacted")
        list(read_in_stages(before, runtime._look()[0], Layout()))
        monkeypatch.setattr(ControlFinder, "find", lambda *_: pytest.fail("a frame was read again"))
        assert said(verdict) == ["'Total' 41 -> 42"]
