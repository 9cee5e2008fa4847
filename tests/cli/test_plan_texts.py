"""Joined texts in plans, and the texts that YAML or a `$` would change without a word."""

from pathlib import Path

import pytest

import tercet
from tests.commands import in_process
from tests.panel import Panel

FILL = "world: desk\nsteps:\n  - do: {fill: {into: [454, 84], text: %s}}\n    expect: %s\n"


def typed(text, **params):
    """What `{type: text}` sends, and the action as the verdict shows it."""
    panel = Panel()
    with panel.attach() as runtime:
        result = runtime.run({"steps": [{"do": {"type": text}, "expect": "a", "timeout": 0.1}]}, params)
    return "".join(panel.presses), result.verdicts[0].step


def test_a_join_puts_nothing_between_its_parts():
    text = {"join": ["Hi ", "$name", 7, {"JOIN": ["$$name", "$name"]}]}
    assert typed(text, name="$x")[0] == "Hi $x7$name$x"


@pytest.mark.parametrize(
    "text",
    [
        {"join": ["pin ", {"text": "$pin", "secret": True}]},
        {"join": [{"join": ["pin ", {"text": "4711", "secret": True}]}]},
        {"text": {"join": ["pin ", "$pin"]}, "secret": True},
    ],
)
def test_a_join_with_a_secret_part_is_secret(text):
    assert typed(text, pin="4711") == ("pin 4711", "type •••")


@pytest.mark.parametrize(
    "plan",
    [
        FILL % ('{join: ["to ", $word]}, secret: true', 'name == join("to ", $word)'),
        FILL % ('{join: ["to ", {text: $word, secret: true}]}', 'name == join("to ", $word)'),
        FILL % ('{join: ["to ", $word]}', 'name == join("to ", $word)')
        + "  - {do: {fill: {into: [454, 124], text: $word, secret: true}}, ensure: true}",
    ],
    ids=["the whole", "a part", "a parameter that another step keeps secret"],
)
def test_a_joined_secret_is_neither_printed_nor_recorded(run, plan, capsys):
    ran = run(plan, "--set", "word=swordfish", "--record", "run.tercet", "--json")
    assert (ran.status, ran.verdicts) == (0, ["confirmed"])
    assert "swordfish" not in ran.out + ran.err + Path("run.tercet").read_bytes().decode("latin-1")
    assert in_process(capsys, "replay", "run.tercet").status != 2


def test_a_join_stands_wherever_a_text_does(run):
    plan = """world: desk
params: {a: Mo, b: re}
steps:
  - name: {join: ["press ", $a, $b]}
    once: {join: [$a, "-", $b]}
    about: {join: [$a]}
    scene: {join: [$b]}
    do: [{click: {join: [$a, $b]}}, {press: {join: [ctrl+, up]}}]
    expect: count == 12
"""
    first, second = (run(plan, "--json", "--once-file", "keys.db") for _ in range(2))
    assert [(line["step"], line["outcome"]) for line in first.events("verdict")] == [
        ("press More", "confirmed")
    ]
    assert "'Mo-re' is already done" in second.events("skipped")[0]["why"]


def test_a_plans_window_may_be_joined():
    plan = {"window": {"join": ["No ", "$such"]}, "steps": [{"expect": "saved"}]}
    with tercet.attach(world="desk") as runtime, pytest.raises(tercet.TercetError, match="window 'No thing'"):
        runtime.run(plan, {"such": "thing"})


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("{do: {type: {join: Hi}}, expect: saved}", "join is a list of texts"),
        ("{do: {type: {join: [Hi, [x]]}}, expect: saved}", "join is a list of texts"),
        ("{do: {type: {join: [Hi, $who]}}, expect: saved}", "$who has no value"),
        ("{do: {click: {join: [a, {text: hunter2, secret: true}]}}, expect: saved}", "can only be typed"),
        ("{about: {join: [a, {text: hunter2, secret: true}]}, expect: saved}", "can only be typed"),
        ("{name: [a], expect: saved}", "should be a text"),
        ("expect: ! (count == @count + 1)", "write `not`"),
        ("expect: !(count == 11)", "write `not`"),
        ("{expect: ! saved}", "write `not`"),
        ("expect: &goal ! saved", "write `not`"),
        ("expect: saved\n    fails_if: !synced", "write `not`"),
        ("expect: !!saved", "write `not`"),
        ("expect: saved\n    do:\n      type: !important note", "put a text in quotes"),
        ("expect: >\n      saved  # the toast\n      and count == 11", "a # comment hides the later ones"),
        ("expect: 'saved  # the toast\n      and count == 11'", "a # comment hides the later ones"),
        ("{<<: {expect: saved}, <<: {name: x}}", "given twice"),
        ("expect: saved\n```", "remove the lines with ```"),
        ("{do: {type: *stars}, expect: saved}", "begins with * in quotes"),
    ],
)
def test_what_would_change_its_meaning_is_refused(run, step, message):
    ran = run(f"world: desk\nsteps:\n  - {step}\n", "--dry-run")
    assert (ran.status, ran.out, "hunter2" in ran.err) == (2, "", False)
    assert ran.err.startswith("tercet: plan.yaml:")
    assert message in ran.err


def rehearsed(run, lines):
    ran = run(f"world: desk\nsteps:\n  - expect: saved\n    do:\n      {lines}\n", "--dry-run", "--json")
    assert ran.status == 0, ran
    return ran.events("dry_run")[0]["action"], [line["message"] for line in ran.events("warning")]


@pytest.mark.parametrize(
    ("lines", "text", "warning"),
    [
        ("type: Hi $name", "Hi $name", 'to join texts, write {join: ["Hi ", $name]}'),
        ("type: ${name}", "${name}", "{join:"),
        ('type: x\n    requires: name != "Hi $name"', "x", 'join("Hi ", $name)'),
        ("type: Order #123", "Order", "takes the # after this for a comment"),
        ("type: x\n    fails_if:", "x", "`fails_if` has no value"),
        ("type: &File menu", "menu", "begins with &"),
        ('type: "C:\\temp"', "C:\temp", "single quotes"),
        ("type: >\n        one\n        line", "one line\n", "write `>-`"),
        ("type: x\nparams: {city: Paris, France}", "x", "a comma ends this value"),
    ],
    ids=lambda text: text[:24],
)
def test_what_may_be_a_slip_stays_as_it_was_with_a_warning(run, lines, text, warning):
    action, (message,) = rehearsed(run, lines)
    assert action == f"type {text!r}"
    assert warning in message


@pytest.mark.parametrize(
    "lines",
    [
        "type: $$name  # a comment",
        "type: 'costs $5 #1 ! &'",
        "type: !!str 007",
        "type: x\n    repeat: 2.0\nparams:\n  window:",
        'type: {join: ["echo $HOME"]}',
        "type: &word hello\n    name: *word",
        "type: |\n        two\n        lines",
        'type: x\n    requires: >\n      name != "#1"\n      and not saved  # last',
        "type: x\nparams: {a, b, c: 1, d: }",
    ],
)
def test_what_is_meant_gets_no_warning(run, lines):
    assert rehearsed(run, lines)[1] == []


def test_in_python_it_is_a_warning_too():
    with pytest.warns(UserWarning, match=r"plan.steps\[0\].do.type: a \$name inside"):
        assert typed("Hi $name", name="Ann")[0] == "Hi $name"
