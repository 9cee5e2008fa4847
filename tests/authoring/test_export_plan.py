"""`tercet export --plan` on runs of the desk, and the plans that it writes run again."""

import runpy
import sys
from pathlib import Path

import pytest

import tercet
from tests.commands import in_process

NAME, CITY, TERMS, SAVE, MENU = (450, 84), (450, 124), (310, 163), (345, 204), (40, 20)
MORE, PRINT, DELETE, REMOVE = (160, 154), (550, 360), (425, 360), (455, 278)
ROWS = "Name;City;Accept terms\nZoe Ames;Leeds;yes\nBo Fenwick;Turin;no\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rows.csv").write_text(ROWS)


@pytest.fixture(scope="module")
def by_points(tmp_path_factory):
    """As a model drives: by points, with `reacted` for every postcondition, and with some false starts."""
    path = tmp_path_factory.mktemp("run") / "run.tercet"
    with tercet.attach(world="desk", record=path) as runtime:
        for action in (
            *(tercet.click(*NAME), tercet.type("Zoe Ames"), tercet.click(*CITY), tercet.type("Leedz")),
            *(tercet.press("backspace"), tercet.type("s"), tercet.click(*TERMS), tercet.click(*PRINT)),
            *(tercet.click(*MENU), tercet.press("escape"), tercet.click(*SAVE)),
        ):
            runtime.act(action, expect="reacted")
    return path


def test_points_become_locators_and_values_become_columns(by_points, capsys):
    exported = in_process(capsys, "export", by_points, "--plan", "--each", "rows.csv", "--json")
    text = Path("plan.yaml").read_text()
    [written] = exported.events("written")
    assert (written["steps"], written["row"], written["unverified"]) == (4, 1, [])
    assert len(exported.events("left_out")) == 1
    assert "{fill: {into: {field: City}, text: $city}}" in text
    assert not any(each in text for each in ("Print", "Menu", "Leeds", "reacted", "[4"))

    ran = in_process(capsys, "run", "plan.yaml", "--each", "rows.csv", "--json")
    assert ran.verdicts == ["confirmed"] * 8
    assert any(each["step"].startswith("uncheck") for each in ran.events("verdict"))

    Path("spoilt.yaml").write_text(text.replace("{click: Save}", "{click: Sync}"))
    assert in_process(capsys, "run", "spoilt.yaml", "--each", "rows.csv").status != 0


def test_the_script_does_the_rows_and_ends_on_a_failure(by_points, capsys, monkeypatch):
    assert in_process(capsys, "export", by_points, "--python", "--each", "rows.csv").status == 0
    Path("other.csv").write_text("City,Accept terms,Name\nTurin,no,Bo Fenwick\n")
    monkeypatch.setattr(sys, "argv", ["plan.py", "other.csv"])
    script = runpy.run_path("plan.py", run_name="__main__")
    assert script["runtime"].blame().outcomes["confirmed"] == 4
    with tercet.attach(world="desk") as runtime, pytest.raises(SystemExit, match="Handed off at 'print'"):
        script["pursue"](runtime, {}, name="print", do=tercet.click(*PRINT), expect="saved", respond=0.3)


def test_a_run_keeps_its_own_postconditions_and_none_of_its_secrets(capsys):
    with tercet.attach(world="desk", record="run.tercet") as runtime:
        runtime.act(tercet.click(*MORE), expect="count == @count + $step", params={"step": 1})
        runtime.act(tercet.fill(NAME, "opensesame", secret=True))
        runtime.act(tercet.click(*CITY), expect="reacted")
        runtime.act(tercet.type("Leeds"), expect='city == "Leeds"')
        runtime.act(tercet.click(*DELETE), expect="reacted")
        runtime.wait("dialog")
        runtime.act(tercet.click(*REMOVE), expect="reacted")
    assert in_process(capsys, "export", "run.tercet", "--plan").status == 0
    text = Path("plan.yaml").read_text()
    assert "do: {click: More}\n    expect: count == @count + " in text
    assert "{fill: {into: {field: Name}, text: $name, secret: true}}" in text
    assert 'expect: not window_present("Confirm")' in text
    assert 'do: {fill: {into: {field: City}, text: Leeds}}\n    expect: city == "Leeds"' in text
    assert "opensesame" not in text
    assert in_process(capsys, "run", "plan.yaml", "--set", "name=marigold").status == 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--plan", "-o", "rows.csv"], "exists already"),
        (["--plan", "-o", "nowhere/plan.yaml"], "a folder that exists"),
        (["--python", "-o", "plan.yaml"], "with --python as .py"),
        (["--plan", "--verdict", "1"], "--verdict is for one action"),
        (["--plan", "--each", "missing.csv"], "no such file"),
        (["--each", "rows.csv"], "--each goes with --plan"),
    ],
)
def test_bad_flags_are_refused(by_points, capsys, flags, message):
    ran = in_process(capsys, "export", by_points, *flags)
    assert ran.status == 2
    assert message in ran.err
    assert Path("rows.csv").read_text() == ROWS


def test_a_run_in_which_nothing_worked_gives_no_plan(capsys):
    with tercet.attach(world="desk", record="run.tercet") as runtime:
        runtime.act(tercet.click(*PRINT), expect="saved")
    assert "no action that worked" in in_process(capsys, "export", "run.tercet", "--plan").err
