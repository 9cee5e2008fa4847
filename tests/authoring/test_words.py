"""The parts of the writer that need no picture."""

import pytest

from tercet.authoring.as_yaml import as_yaml
from tercet.authoring.document import document_of
from tercet.authoring.drafts import Draft
from tercet.authoring.editing import edited
from tercet.authoring.gestures import gestures_of
from tercet.authoring.parameters import Parameters, Rows
from tercet.authoring.watching import Timed
from tercet.authoring.wording import constant_part
from tercet.authoring.writer import Job
from tercet.core.actions import SetChecked, Target
from tercet.core.elements import Element
from tercet.core.geometry import Point, Rect
from tercet.desktop.listening import Input
from tercet.desktop.surfaces import Surface
from tercet.runtime.plan.texts import with_params
from tercet.runtime.plan.yamlfile import read_yaml


def keys(*words):
    """A word in angle brackets is a chord. Any other is typed."""
    inputs = []
    for word in words:
        *holding, name = word.strip("<>").split("+")
        chord = [Input("key", name, 0, holding=tuple(holding))]
        inputs += chord if word[0] == "<" else [Input("key", each, 0, text=each) for each in word]
    return inputs


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (["Lx", "<backspace>", "eeds"], "old Leeds"),
        (["<ctrl+a>", "Leds", "<left>", "<left>", "e"], "Leeds"),
        (["wrong", "<ctrl+backspace>", "right"], "old right"),
        (["<home>", "<shift+end>", "new"], "new"),
        (["<home>", "<delete>", "c"], "cld "),
    ],
)
def test_editing_keys_are_followed(words, text):
    assert edited(keys(*words), "old ") == text


def test_presses_are_grouped_into_gestures():
    def press(stamp, down, up=None):
        return [Input("down", "left", stamp, Point(*down)), Input("up", "left", stamp, Point(*(up or down)))]

    inputs = [*press(1, (5, 5)), *press(1.2, (6, 5)), *press(3, (6, 5)), *press(5, (9, 9), (90, 9))]
    inputs += keys("ab", "<backspace>", "<ctrl+s>", " ")
    gestures = gestures_of([Timed(at, each) for at, each in enumerate(inputs)], 99)
    assert [(each.kind, len(each.inputs), each.chord) for each in gestures] == [
        *(("click", 2, ""), ("click", 1, ""), ("drag", 1, "")),
        *(("typing", 3, ""), ("key", 1, "ctrl+s"), ("key", 1, " ")),
    ]


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("The order “Order 1043” was changed successfully.", "was changed successfully"),
        ("Invoice INV-2291 saved at 14:02:11", "saved at"),
        ("/home/me/notes.txt - Mousepad", "Mousepad"),
        ("Welcome, Acme Tools", "Welcome"),
        ("Tuesday, 3 June", ""),
        ("Replaced 3 occurrences", "Replaced"),
        ("Deleted 1 order", "Deleted"),
    ],
)
def test_what_will_differ_next_time_is_left_out(text, part):
    assert constant_part(text, ["Acme Tools"]) == part


def test_the_row_that_was_entered_gives_the_parameters():
    rows = [
        {"name": "Acme", "ordered": "1", "paid": "1"},
        {"name": "Acme Tools", "ordered": "12", "paid": "12"},
    ]
    parameters = Rows(rows).entered(["Dear Acme Tools,", "12"])
    assert parameters.row == 2
    assert parameters.form("Dear Acme Tools, 12") == {"join": ["Dear ", "$name", ", 12"]}
    assert [parameters.form("12", label) for label in ("Paid", "Ordered")] == ["$paid", "$ordered"]
    source = 'exists(find("Acme Tools", field="Acme Tools")) and total == @total + 12'
    assert parameters.expression(source) == source.replace('"Acme Tools"', "$name", 1)


@pytest.mark.parametrize(
    "text",
    [
        "007",
        "no",
        "null",
        "",
        " a ",
        "a: b",
        "#1",
        "a #1",
        "!x",
        "*",
        "{a, b}",
        "it's",
        '"',
        "C:\\temp",
        "a\tb\n",
        "$x",
        "$5 $x",
        "é☃",
    ],
)
def test_a_typed_text_comes_back_as_it_was(text):
    step = {"name": "type", "do": {"type": Parameters().form(text)}, "expect": 'text_present("a: #b")'}
    warnings = []
    data, _ = read_yaml(as_yaml({"steps": [step]}, ["a comment"]), "plan", warnings.append)
    assert with_params(data["steps"][0]["do"]["type"], {}) == text
    assert (data["steps"][0]["expect"], warnings) == (step["expect"], [])


def test_a_check_box_that_a_column_names_becomes_its_parameter():
    parameters = Rows([{"group": "Editors"}], {"group": "Group"}).entered(["Editors"])
    area = Rect(0, 0, 400, 300)
    window, box = Surface(1, "Users", area, area, (1,)), Element(area, role="checkbox")
    ticks = (SetChecked(Target(field=label), True) for label in ("Editors", "Notify Editors"))
    drafts = [Draft("set", [each], window, 0, 1, 2, box) for each in ticks]
    steps = document_of(Job(drafts, parameters), {}, 1).plan["steps"]
    assert [each["do"]["check"]["field"] for each in steps] == ["$group", "Notify Editors"]
