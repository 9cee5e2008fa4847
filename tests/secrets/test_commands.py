"""Plants a secret, and searches every output of every command that runs a plan or reads its recording."""

import json
import runpy

import pytest

import tercet
from tests.commands import in_process
from tests.secrets.planting import files_in, leaks, literal, secret_of

NAME = [454, 84]
QUICK = {"budget": {"attempts": 1}, "respond": 0.3, "timeout": 1}


def fill(text, secret):
    return {"fill": {"into": NAME, "text": text, "secret": secret}}


# Each gives the step that types the secret. The column `word` holds it too.
WAYS = {
    "a parameter": lambda text, secret: {"do": fill("$word", secret), "expect": "name == $word"},
    "a literal": lambda text, secret: {"do": fill(text, secret), "expect": f"name == {literal(text)}"},
    "a joined text": lambda text, secret: {
        "do": {"fill": {"into": NAME, "text": {"join": ["id-", {"text": "$word", "secret": secret}]}}},
        "expect": 'name == join("id-", $word)',
    },
    "a once key": lambda text, secret: {
        "name": {"join": ["enter ", "$note"]},
        "do": fill("$word", secret),
        "expect": 'name != ""',
        "once": "$word",
    },
    "read as a number": lambda text, secret: {
        "do": fill("$word", secret),
        "expect": "region_integer([304, 71, 300, 26]) == 1",
    },
    "the wrong field": lambda text, secret: {"do": fill("$word", secret), "expect": "city == $word"},
}
CASES = [
    ("a word", "a parameter"),
    ("clipped by its field", "a parameter"),
    ("with a tab at its end", "a parameter"),
    ("a number", "read as a number"),
    ("a number", "a once key"),
    ("with quotes", "a literal"),
    ("a word", "a joined text"),
    ("several words", "the wrong field"),
]


def write_plan(folder, way, text, *, secret):
    steps = [
        WAYS[way](text, secret) | QUICK,
        {"requires": 'name == "nobody"', "do": {"press": "ctrl+s"}, "expect": "saved"} | QUICK,
    ]
    (folder / "plan.json").write_text(json.dumps({"world": "desk", "steps": steps}))
    cell = text.replace('"', '""')
    (folder / "rows.csv").write_text(f'word,note\n"{cell}",first\n', encoding="utf-8")
    return ["run", folder / "plan.json", "--each", folder / "rows.csv", "--rate", "10"]


@pytest.mark.parametrize(("shape", "way"), CASES)
def test_no_output_of_any_command_holds_a_part_of_the_secret(
    shape, way, tmp_path, capsys, monkeypatch, tercet_recording, tercet_step
):
    text, out, outputs = secret_of(shape, way), tmp_path / "out", {}
    out.mkdir()
    monkeypatch.chdir(out)

    def command(*arguments):
        ran = outputs[" ".join(map(str, arguments))] = in_process(capsys, *arguments)
        assert ran.status != 2, ran.err
        return ran

    plain = in_process(capsys, *write_plan(tmp_path, way, text, secret=False), "--json")
    assert leaks(text, {"not a secret": plain})

    run = write_plan(tmp_path, way, text, secret=True)
    files = ["--record", "run.tercet", "--results", "rows.csv", "--once-file", "once.db", "--arbiter", "arb"]
    hidden = command(*run, "--json", *files)
    assert (hidden.status, hidden.verdicts) == (plain.status, plain.verdicts)
    command(*run)
    command(*run, "--dry-run", "--json")
    assert command("replay", "run.tercet", "--json").lines[0]["first_difference"] is None
    command("replay", "run.tercet", "--hold", "0.05")
    command("blame", "run.tercet", "--by", "step", "--json")
    command("report", "run.tercet", "-o", "report.html")
    command("verify", "run.tercet", "--expect", 'name != ""', "--at", "100", "--json")
    command("export", "run.tercet", "--verdict", "1", "--pytest", "-o", "test_first.py")
    command("export", "run.tercet", "--verdict", len(hidden.verdicts), "-o", "last.tercet")
    assert leaks(text, outputs | files_in(out)) == {}

    tests = runpy.run_path("test_first.py")
    (on_the_clip,) = (test for name, test in tests.items() if name.endswith("_on_the_clip"))
    on_the_clip(lambda clip, sensors: tercet_recording(out / clip, out / sensors))
    if hidden.verdicts[0] == "confirmed":
        monkeypatch.setenv("TERCET_SECRET", text.strip())
        (live,) = (test for name, test in tests.items() if name.endswith("_live"))
        live(lambda plan, *rest: tercet_step(out / plan, *rest))


@pytest.mark.parametrize("text", ["Harbour", 'Harbour "North" Gate'])
def test_the_tests_exported_from_an_agent_pass(
    text, tmp_path, capsys, monkeypatch, tercet_world, tercet_recording
):
    with tercet.attach(world="desk", record=tmp_path / "run.tercet") as runtime:
        verdict = runtime.act(tercet.fill(NAME, text, secret=True), f"name == {literal(text)}", name="enter")
    flags = ["--verdict", verdict.number, "--pytest", "-o", tmp_path, "--json"]
    (told,) = in_process(capsys, "export", runtime.recording, *flags).lines
    assert (told["clip_outcome"], told["may_show_secret"]) == ("confirmed", True)
    assert leaks(text, files_in(tmp_path)) == {}
    monkeypatch.setenv("TERCET_SECRET", text)
    tests = runpy.run_path(str(tmp_path / "test_enter.py"))
    tests["test_enter_on_the_clip"](lambda *paths: tercet_recording(*(tmp_path / each for each in paths)))
    tests["test_enter_live"](lambda name, sensors: tercet_world(name, sensors=tmp_path / sensors))


@pytest.mark.parametrize("secret_first", [True, False])
@pytest.mark.parametrize(
    ("secret", "other", "stays"),
    [
        ("anna@harbourgate", "bob@harbourgate", True),
        ("Annabel Smith 2024", "Annabel Smith", False),
        ("Anna2024", "Anna", False),
    ],
)
def test_a_text_that_shares_a_part_with_a_secret_still_replays(secret, other, stays, secret_first, tmp_path):
    city = {"fill": {"into": [454, 124], "text": "$other"}}
    steps = [
        {"do": fill("$word", secret=True), "expect": 'name != ""'},
        {"do": city, "expect": f"city == $other and city == {literal(other)}"},
    ]
    with tercet.attach(world="desk", record=tmp_path, rate=10) as runtime:
        result = runtime.run(steps if secret_first else steps[::-1], {"word": secret, "other": other})
    assert result.status == "done"
    assert any(verdict.after.get("city") == other for verdict in result.verdicts) == stays
    assert secret not in "".join(files_in(tmp_path).values())
    assert tercet.replay(runtime.recording).first_difference is None
