"""No error or warning quotes a secret."""

import traceback

import pytest

import tercet
from tests.commands import in_process
from tests.panel import Panel
from tests.secrets.planting import leaks, secret_of

WORD = secret_of("a word", "errors")
TYPED = "do: {type: {text: $word, secret: true}}"
STEPS = {
    "the wrong type": f"{{{TYPED}, expect: count > $word}}",
    "a slip beside its literal": f"{{{TYPED}, expect: 'name == \"WORD\" andd saved'}}",
    "its literal in no quotes": f"{{{TYPED}, expect: name == WORD}}",
    "its literal beside a number": f"{{{TYPED}, expect: 'count == \"WORD\"'}}",
    "as a key": f"{{{TYPED}, clear: {{press: $word}}, expect: saved}}",
    "as an image": f"{{{TYPED}, clear: {{click: {{image: $word}}}}, expect: saved}}",
    "as a count": f"{{{TYPED}, repeat: $word, expect: saved}}",
    "no postcondition": "{do: {type: {text: WORD, secret: true}}}",
    "a list": "{do: {type: {text: [WORD], secret: true}}, expect: saved}",
    "an alias": "{do: {type: {text: *WORD, secret: true}}, expect: saved}",
    "a tag": "{do: {type: {text: !WORD , secret: true}}, expect: saved}",
    "a comma": "{do: {type: {text: a,WORD, secret: true}}, expect: saved}",
    "a dollar inside": "{do: {type: {text: a$WORD, secret: true}}, expect: savd}",
}


@pytest.mark.parametrize("fault", STEPS)
@pytest.mark.parametrize("given", ["--set", "--each"])
def test_a_fault_in_a_plan(fault, given, tmp_path, capsys):
    step = STEPS[fault].replace("WORD", WORD)
    (tmp_path / "plan.yaml").write_text(f"world: desk\nparams: {{word: unused}}\nsteps: [{step}]")
    (tmp_path / "rows.csv").write_text(f"word\n{WORD}\n")
    value = f"word={WORD}" if given == "--set" else tmp_path / "rows.csv"
    ran = in_process(capsys, "run", tmp_path / "plan.yaml", given, value, "--json")
    assert (ran.status, "plan.yaml:3:" in ran.err) == (2, True)
    assert leaks(WORD, {"output": ran}) == {}


STEP = {"do": {"type": {"text": "$word", "secret": True}}, "expect": "level > $word"}
CALLS = {
    "act": lambda runtime: runtime.act(tercet.type(WORD, secret=True), "level > $word", {"word": WORD}),
    "pursue": lambda runtime: runtime.pursue(tercet.Subgoal(**STEP), {"word": WORD}),
    "reflex": lambda runtime: runtime.reflex(tercet.Subgoal(when="a", **STEP), {"word": WORD}),
    "bytes": lambda runtime: runtime.run([STEP], {"word": WORD.encode()}),
    "a list": lambda runtime: runtime.run([STEP], {"word": [WORD]}),
    "a list in a condition": lambda runtime: runtime.run(
        [{"expect": "level > $word"}, STEP], {"word": [WORD]}
    ),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_fault_in_a_call(call):
    with Panel().attach() as runtime, pytest.raises(tercet.TercetError) as raised:
        CALLS[call](runtime)
    assert leaks(WORD, {"traceback": "".join(traceback.format_exception(raised.value))}) == {}
