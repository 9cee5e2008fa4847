"""A run that worked only another way offers the change, and makes it only when asked."""

from pathlib import Path

import pytest

from tests.commands import in_process

FALLBACK = """\
world: desk
steps:
  # counts one up
  - name: add one
    do:
      click: Increase   # its old name
    expect: count == @count + 1
    otherwise:
      - {press: ctrl+up}
  - {do: {click: Less}, expect: count == @count - 1, otherwise: [{press: ctrl+down}]}
"""
MOVED = """\
world: desk
steps:
  - do: {click: {text: More, at: [560, 240]}}
    expect: count == @count + 1
"""


@pytest.fixture
def plan(tmp_path):
    return tmp_path / "plan.yaml"


def test_a_fallback_is_offered_and_the_file_stays(plan: Path, capsys):
    plan.write_text(FALLBACK)
    [repair] = in_process(capsys, "run", plan, "--json").events("repair")
    changed = [line for line in repair["diff"].splitlines()[2:] if line[0] in "+-"]
    assert changed == [
        "-    do:",
        "-      click: Increase   # its old name",
        "+    do: {press: ctrl+up}   # its old name",
        "-      - {press: ctrl+up}",
        "+      - {click: Increase}",
    ]
    assert plan.read_text() == FALLBACK


@pytest.mark.parametrize("text", [FALLBACK, MOVED, MOVED.replace("\n", "\r\n")])
def test_a_repaired_plan_works_at_the_first_try(plan: Path, capsys, text):
    plan.write_bytes(text.encode())
    assert set(in_process(capsys, "run", plan, "--repair", "--json").verdicts) != {"confirmed"}
    again = in_process(capsys, "run", plan, "--json")
    assert set(again.verdicts) == {"confirmed"}
    assert not again.events("repair")
    assert plan.read_bytes().count(b"\r") == text.count("\r")


def test_a_run_that_failed_offers_nothing(plan: Path, capsys):
    plan.write_text(FALLBACK + "  - {do: {click: Print}, expect: saved}\n")
    ran = in_process(capsys, "run", plan, "--repair", "--json")
    assert ran.status == 1
    assert not ran.events("repair")
