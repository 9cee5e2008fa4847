"""`tercet run --each`: the steps around the rows, where to begin, going on, and the results."""

import csv
from pathlib import Path

import pytest

import tercet
from tercet.api.runtime import Runtime
from tests.commands import in_process

# The counter starts at 10. A row fails unless its `n` is the count that it leads to.
COUNT = """world: desk
steps:
  - {name: add, do: {press: ctrl+up}, expect: count == $n, budget: {attempts: 1}}
"""
AROUND = """before: [{name: reset, do: {press: ctrl+r}, expect: count == 0}]
after: [{name: tick, do: {press: ctrl+t}, expect: agreed}]
"""
SAFE = "safe_state: {name: back, do: {press: ctrl+r}, expect: count == 0}\n"


@pytest.fixture
def batch(run):
    def batch(plan, rows, *flags):
        Path("rows.csv").write_text(rows, encoding="utf-8")
        return run(plan, "--each", "rows.csv", "--json", *flags)

    return batch


def steps(ran):
    return [(line["step"], line.get("row")) for line in ran.events("verdict")]


def statuses(ran):
    return [line["status"] for line in ran.events("row")]


def results(name="out.csv"):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_before_and_after_run_once_and_the_recording_replays(batch, capsys):
    ran = batch(COUNT + AROUND, "n\n1\n2\n", "--record", "run.tercet")
    assert (ran.status, steps(ran)) == (0, [("reset", None), ("add", 1), ("add", 2), ("tick", None)])
    assert in_process(capsys, "replay", "run.tercet").status == 0


def test_without_rows_they_are_the_first_and_last_steps(run):
    assert [step for step, _ in steps(run(COUNT + AROUND, "--set", "n=1", "--json"))] == [
        "reset",
        "add",
        "tick",
    ]
    with tercet.attach(world="desk") as runtime:
        assert [each.step for each in runtime.run("plan.yaml", {"n": 1}).verdicts] == ["reset", "add", "tick"]


def test_no_row_follows_a_failed_before_and_no_after_a_failed_row(batch):
    ran = batch(COUNT + AROUND.replace("count == 0", "count == 5"), "n\n1\n")
    assert (ran.status, statuses(ran), ran.lines[-1]["step"]) == (1, ["not_run"], "reset")
    ran = batch(COUNT + AROUND, "n\n7\n2\n")
    assert (ran.status, statuses(ran), steps(ran)[-1]) == (1, ["handed_off", "not_run"], ("add", 1))
    assert "`after` steps were not run" in ran.err


@pytest.mark.parametrize(
    ("more", "rows", "flags"),
    [
        ("", "x\na\nb\n", []),
        ("", "Row Number\n11\n12\n", ["column"]),
        ("params: {row_number: 11}\n", "x\na\n", ["default"]),
    ],
)
def test_the_row_number_unless_the_user_has_one(batch, more, rows, flags):
    plan = COUNT.replace("$n", "$row_number" if flags else "10 + $row_number") + more
    assert set(statuses(batch(plan, rows))) == {"done"}


def test_from_row_neither_checks_nor_runs_the_rows_before_it(batch):
    ran = batch(COUNT.replace("$n", "$n + $row_number"), "n\npieces\n9\n", "--from-row", "2")
    assert (ran.status, statuses(ran), steps(ran)) == (0, ["not_run", "done"], [("add", 2)])


def test_keep_going_goes_through_the_safe_state(batch):
    ran = batch(COUNT + AROUND + SAFE, "n\n1\n7\n1\n", "--keep-going", "--results", "out.csv")
    assert [step for step, _ in steps(ran)] == ["reset", "add", "add", "back", "add", "tick"]
    assert (ran.status, ran.lines[-1]["rows"]) == (1, [2])
    assert [
        (row["row"], row["line"], row["status"], row["cause"], row["step"], row["$n"]) for row in results()
    ] == [
        ("1", "2", "done", "", "", "1"),
        ("2", "3", "handed_off", "plan", "add", "7"),
        ("3", "4", "done", "", "", "1"),
    ]


def test_the_end_says_how_many_rows_were_done(run):
    Path("rows.csv").write_text("n\n5\n7\n1\n", encoding="utf-8")
    ran = run(COUNT + SAFE, "--each", "rows.csv", "--from-row", "2", "--keep-going", "--results", "out.csv")
    assert "Rows: 1 done, 1 handed off, 1 not run; the results are in out.csv" in ran.out


@pytest.mark.parametrize(
    ("plan", "status", "reason"),
    [
        (COUNT + SAFE.replace("count == 0", "count == 5"), 1, ""),
        (COUNT.replace("ctrl+up", "f10").replace("attempts: 1", "seconds: 8") + SAFE, 3, "unreadable"),
    ],
    ids=["the safe state is not reached", "the effect is unknown"],
)
def test_keep_going_stops_where_the_state_is_unknown(batch, plan, status, reason):
    ran = batch(plan, "n\n7\n1\n", "--keep-going", "--results", "out.csv")
    assert ran.status == status
    assert [(row["status"], row["reason"]) for row in results()] == [("handed_off", reason), ("not_run", "")]


def test_each_result_is_on_disk_before_the_next_row_and_an_interruption_loses_none(batch, monkeypatch):
    seen, real = [], Runtime.run

    def watched(runtime, plan, params):
        seen.append([row["status"] for row in results()])
        if len(seen) == 2:
            raise KeyboardInterrupt
        return real(runtime, plan, params)

    monkeypatch.setattr(Runtime, "run", watched)
    assert batch(COUNT + SAFE, "n\n11\n12\n13\n", "--keep-going", "--results", "out.csv").status == 3
    assert seen == [[], ["done"]]
    assert [row["status"] for row in results()] == ["done", "handed_off", "not_run"]


def test_going_on_from_a_row_keeps_the_earlier_results(batch):
    batch(COUNT, "n\n11\n7\n", "--results", "out.csv")
    batch(COUNT, "n\n11\n11\n", "--results", "out.csv", "--from-row", "2")
    assert [(row["row"], row["status"]) for row in results()] == [("1", "done"), ("2", "done")]
    assert [row["status"] for row in results("out.csv.bak")] == ["done", "handed_off"]


def test_results_hold_no_formula_and_no_secret(batch):
    plan = """world: desk
steps:
  - name: {join: [$note, " step"]}
    requires: $note == ""
    do: {type: {text: $word, secret: true}}
    expect: name == $word
"""
    notes = ["=1+1", "@SUM(A1)", "+1 555", "-2+3", "-5.5", "is hunter2"]
    batch(plan, "note,word\n" + "".join(f"{note},hunter2\n" for note in notes), "--results", "out.csv")
    assert [row["$note"] for row in results()] == ["'=1+1", "'@SUM(A1)", "'+1 555", "'-2+3", "-5.5", "is •••"]
    assert (results()[0]["step"], results()[0]["cause"]) == ("'=1+1 step", "plan")
    assert "hunter2" not in Path("out.csv").read_text(encoding="utf-8")


def test_a_secret_of_the_rows_is_not_recorded_with_the_steps_before_them(batch):
    plan = "world: desk\nparams: {word: hunter2}\n" + AROUND
    plan += "steps: [{do: {fill: {into: [454, 84], text: $word, secret: true}}, expect: name == $word}]"
    assert batch(plan, "unused\nswordfish\n", "--record", "run.tercet").status == 0
    recorded = Path("run.tercet").read_bytes()
    assert (b"ctrl+r" in recorded, b"hunter2" in recorded, b"swordfish" in recorded) == (True, False, False)


@pytest.mark.parametrize(
    ("more", "flags", "message"),
    [
        ("", ["--keep-going"], "needs a `safe_state`"),
        ("", ["--from-row", "3"], "the last row of rows.csv is 2"),
        ("", ["--results", "rows.csv"], "holds something else"),
        ("", ["--results", "out.xlsx"], "name the file out.csv"),
        ("", ["--results", "rows.csv/out.csv"], "cannot be written"),
        ("", ["--sheet", "Data"], "no visible sheet 'Data'"),
        ("after: [{expect: count == $n}]", [], ":4:18: `count == $n` needs the parameter $n; `after` runs"),
        ("before: [{expect: $town == 1}]", [], "needs the parameter $town\n"),
        ("reflexes: [{when: $town == 1, expect: saved}]", [], "rows.csv:2: with this row"),
    ],
)
def test_bad_set_up_is_refused_before_anything_is_sent(batch, more, flags, message):
    ran = batch(COUNT + more, "n\n11\n12\n", *flags)
    assert (ran.status, ran.out, Path("rows.csv").read_text()) == (2, "", "n\n11\n12\n")
    assert message in ran.err


def test_the_flags_need_rows(run):
    assert "--keep-going goes with --each" in run(COUNT, "--keep-going").err


def test_a_header_that_nearly_names_a_parameter_does_not_leave_it_its_default(batch):
    ran = batch("params: {n: 11, city: Paris}\n" + COUNT, "City*\nBonn\n")
    assert (ran.status, ran.out) == (2, "")
    assert "rows.csv:1: the plan does not use the column 'City*'" in ran.err
    assert "did you mean 'city'?" in ran.err


def test_a_total_is_warned_of_before_anything_is_sent(batch):
    ran = batch(COUNT, "item,n\nnails,11\nTotal,12\n")
    assert ran.lines[0]["event"] == "warning"
    assert "warning: rows.csv:3: row 2 looks like a total" in ran.err
