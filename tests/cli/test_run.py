"""`tercet run`, `demo` and `schema`, on the desk world."""

import json
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.commands import FIXTURES, in_process, tercet

ADD = "steps:\n  - name: add\n    do: {press: ctrl+up}\n    expect: count == @count + 1\n"
PLAN = "world: desk\n" + ADD


def test_the_demo_needs_no_display_and_shows_three_outcomes_and_a_histogram(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    ran = tercet("demo")
    assert (ran.status, ran.err) == (0, "")
    assert "Blame: 6 confirmed, 4 refuted, 1 undetermined" in ran.out
    assert "  grounding     1  ###" in ran.out
    assert "--repair" not in ran.out


def test_the_version_1_sample_runs(capsys):
    ran = in_process(capsys, "run", FIXTURES / "plans" / "version-1.yaml", "--json")
    assert (ran.status, ran.verdicts) == (0, ["execution", *["confirmed"] * 8]), ran


@pytest.mark.parametrize(
    ("step", "status", "verdict", "end"),
    [
        ("{do: {press: ctrl+up}, expect: count == 11}", 0, "confirmed", "done"),
        ("{do: {press: ctrl+down}, expect: count == 11}", 1, "action", "handed_off"),
        ("{do: {press: f10}, expect: count == 11, budget: {seconds: 8}}", 3, "unreadable", "handed_off"),
    ],
)
def test_the_json_and_the_exit_status(run, step, status, verdict, end):
    ran = run(f"world: desk\nsteps: [{step}]", "--json")
    assert (ran.status, ran.verdicts, ran.lines[-1]["status"]) == (status, [verdict], end)
    assert ran.events("verdict")[0].keys() >= {"step", "outcome", "cause", "basis", "reason", "decided_ms"}
    assert ran.lines[-1].keys() >= {"event", "status", "step", "row", "recording"}


@pytest.mark.parametrize(
    "plan",
    [
        PLAN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAN.encode("utf-16"),
        PLAN.replace("steps", "Steps")
        .replace("press: ctrl+up", "PRESS: Ctrl+Up")
        .replace("count ==", "Count =="),
        PLAN.replace("ctrl+up", "“ctrl+up”").replace("    ", "\xa0" * 4),
        json.dumps(YAML(typ="safe").load(PLAN), indent="\t").replace('+ 1"', '+ 1",'),
    ],
    ids=["bom-crlf", "utf-16", "letter-case", "word-processor", "json-tabs-trailing-comma"],
)
def test_plans_as_people_save_them(run, plan):
    assert run(plan, "--json").verdicts == ["confirmed"]


def test_what_looks_like_a_number_or_a_truth_is_typed_as_written(run):
    steps = [
        f'{{do: {{fill: {{into: [454, 84], text: {text}}}}}, expect: name == "{text.removeprefix("$")}"}}'
        for text in ("0451", "1.50", "off", "$$x")
    ]
    assert run(f"world: desk\nsteps: [{', '.join(steps)}]", "--json").verdicts == ["confirmed"] * 4


BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{n}: &{n} [{', '.join([f'*{o}'] * 9)}]\n" for o, n in zip("abcdefg", "bcdefgh", strict=True)
)


@pytest.mark.parametrize(
    ("more", "place", "cause"),
    [
        ("  - do: {press: x}\n", "6:5", "has no postcondition"),
        ("  - {do: {press: x}, expct: saved}\n", "6:29", "did you mean 'expect'"),
        ("  - {do: {clik: [1, 2]}, expect: saved}\n", "6:17", "did you mean 'click'"),
        ("  - {do: {press: entr}, expect: saved}\n", "6:10", "did you mean 'enter'"),
        ("  - {do: {click: [1]}, expect: saved}\n", "6:18", "too few items"),
        ("  - {do: {click: {image: gone}}, expect: saved}\n", "6:10", "no template 'gone'"),
        ("  - {do: {type: $who}, expect: saved}\n", "6:10", "$who has no value"),
        ("  - {do: {press: ctrl+alt+del}, expect: saved}\n", "6:10", "denied keys"),
        ("  - {do: {press: x, type: y}, expect: saved}\n", "6:10", "as a list"),
        ("  - expect: saved and cuont > 1\n", "6:23", "did you mean 'count'"),
        ("  - expect: count\n", "6:13", "needs true or false"),
        ("  - expect: @count < count\n", "6:13", "must be in quotes"),
        ("  - {expect: saved, respond: soon}\n", "6:30", "respond should be a valid number"),
        ("  - {expect: saved, budget: {attempts: 0}}\n", "6:40", "attempts should be greater"),
        ("  - {expect: saved, repeat: often}\n", "6:29", "repeat is a count"),
        ("\t- expect: saved\n", "6:1", "not tabs"),
        ("steps: []\n", "6:1", "given twice"),
        ("version: 2\n", "6:10", "plans of version 1"),
        ("sensors: gone.txt\n", "6:10", "no such file"),
        ("sensors: |\n  count = 1\n  b = cont\n", "8:7", "did you mean 'count'"),
        ("reflexes: [{expect: saved}]\n", "6:12", "a reflex needs `when:`"),
        ("guards: {panic_key: pawse}\n", "6:9", "did you mean 'pause'"),
        ("launch: galculator --help\n", "6:9", "should be a list"),
        (BOMB, "", "over the limit"),
        ("x: " + "[" * 5000, "", "deeper than the limit"),
    ],
    ids=lambda text: text[:34],
)
def test_a_fault_anywhere_is_placed_and_nothing_is_sent(run, more, place, cause):
    ran = run(PLAN + more, "--json")
    assert (ran.status, ran.out) == (2, "")
    assert f"plan.yaml:{place}" in ran.err
    assert cause in ran.err


def test_with_no_display_the_error_says_what_to_do(run, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    ran = run("steps: [{do: {press: x}, expect: reacted}]")
    assert (ran.status, "DISPLAY" in ran.err) == (2, True)


def test_a_dry_run_finds_the_targets_and_sends_nothing(run):
    ran = run(
        "world: desk\nsteps: [{do: [{click: More}, {click: Nowhere}], expect: count == 11}]",
        "--dry-run",
        "--json",
    )
    found, absent = ran.events("dry_run")
    assert (ran.status, ran.verdicts, absent["point"]) == (0, [], None)
    assert found["point"] == pytest.approx([162, 154], abs=4)


def test_a_secret_parameter_is_typed_and_never_printed(run):
    plan = "world: desk\nsteps: [{do: {fill: {into: [454, 84], text: $w, secret: true}}, expect: name == $w}]"
    for flags in ([], ["--json"]):
        ran = run(plan, "--set", "w=swordfish", *flags)
        assert (ran.status, "swordfish" in ran.out + ran.err) == (0, False)


def test_markup_and_control_codes_in_a_name_stay_text(run):
    assert "[red]a[/] \\x1b[2J" in run(PLAN.replace("name: add", 'name: "[red]a[/] \\e[2J"')).out


ENTER = """world: desk
steps:
  - {do: {fill: {into: [454, 84], text: $code}}, ensure: name == $code}
  - {name: save, once: $code, do: {press: ctrl+s}, expect: records == @records + 1}
"""


def test_each_row_has_a_result_and_a_second_run_skips_what_is_done(run):
    Path("rows.csv").write_bytes("Code;Ort\r\n0451;Köln\r\n;\r\n0452;Bonn\r\n".encode("cp1252"))
    arguments = "--each", "rows.csv", "--once-file", "keys.db", "--json"
    first, second = run(ENTER, *arguments), run(ENTER, *arguments)
    assert [line["after"].get("name") for line in first.events("verdict")[::2]] == ["0451", "0452"]
    assert [(line["row"], line["line"], line["status"]) for line in first.events("row")] == [
        (1, 2, "done"),
        (2, 4, "done"),
    ]
    assert (second.status, second.verdicts, [line["status"] for line in second.events("row")]) == (
        0,
        [],
        ["skipped"] * 2,
    )


def test_an_unresolved_row_is_handed_off_until_a_person_resolves_it(run):
    Path("rows.csv").write_text("code\n41\n42\n43\n")
    arguments = "--each", "rows.csv", "--once-file", "keys.db", "--json"
    lying = ENTER.replace("world: desk", "world: {name: desk, faults: [{kind: lie, control: save}]}")
    statuses = [
        (ran.status, ran.lines[-1]["row"], [line["status"] for line in ran.events("row")])
        for ran in (
            run(lying, *arguments),
            run(ENTER, *arguments),
            run(ENTER, *arguments, "--resolve", "41=again"),
        )
    ]
    assert statuses == [
        (1, 1, ["handed_off", "not_run", "not_run"]),
        (3, 1, ["handed_off", "done", "done"]),
        (0, None, ["done", "skipped", "skipped"]),
    ]


def test_a_bad_row_anywhere_stops_the_run_before_it_starts(run):
    Path("rows.csv").write_text("n\n11\ntwelve\n")
    ran = run(PLAN.replace("@count + 1", "$n"), "--each", "rows.csv", "--json")
    assert (ran.status, ran.out) == (2, "")
    assert "rows.csv:3" in ran.err
    assert "not 'twelve'" in ran.err
    assert "did you mean 'name'" in run(PLAN + "params: [name]", "--set", "nmae=x").err


def test_the_published_schema_is_current_and_accepts_the_examples(capsys):
    import jsonschema

    schema = json.loads(in_process(capsys, "schema").out)
    root = FIXTURES.parent
    assert schema == json.loads((root / "docs" / "plan.schema.json").read_text())
    for path in [
        *root.glob("examples/*.yaml"),
        *root.glob("tercet/cli/*.yaml"),
        *FIXTURES.glob("plans/*.yaml"),
    ]:
        jsonschema.validate(YAML(typ="safe").load(path), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"steps": [{"do": {"clik": [1, 2]}, "expect": "x"}]}, schema)
