"""A locator's keys: how they are checked, written and stored, and the patches of colour that they name."""

import cv2
import numpy as np
import pytest

import tercet
from tercet.cli.python_source import source_of
from tercet.core.actions import Action
from tercet.core.workers import InlineWorkers
from tercet.recording.codec import decode, encode
from tercet.runtime.plan.planfile import load_plan
from tercet.sensors.atlas import Atlas
from tercet.sensors.finding import find_in
from tercet.sensors.instruments import Instruments
from tests.panel import Panel

NESTED = tercet.target(
    text='Say "hi"\\', row="Acme", exact=True, below={"field": "Name", "within": (1, 2, 30, 40)}, scroll=True
)


def board():
    picture = np.full((200, 300, 3), 40, np.uint8)
    for x, y in ((200, 30), (40, 32), (120, 120)):
        cv2.circle(picture, (x, y), 12, (30, 30, 220), -1)
    cv2.circle(picture, (240, 140), 25, (40, 200, 40), 6)
    picture[190:192, 5:7] = (30, 30, 220)
    return picture


def toolbar(paper, ink):
    picture = np.full((60, 200, 3), paper, np.uint8)
    for x, strokes in ((40, [(-5, 0, 5, 0), (0, -5, 0, 5)]), (90, [(-4, -4, 4, 4), (-4, 4, 4, -4)])):
        cv2.circle(picture, (x, 30), 9, ink, 1, cv2.LINE_AA)
        for left, top, right, bottom in strokes:
            cv2.line(picture, (x + left, 30 + top), (x + right, 30 + bottom), ink, 2, cv2.LINE_AA)
    return picture


def test_an_icon_is_found_in_another_theme_only_when_any_color_will_do(tmp_path):
    cv2.imwrite(str(tmp_path / "add.png"), toolbar(240, (40, 40, 40))[18:43, 28:53])
    dark, instruments = toolbar(50, (230, 200, 160)), Instruments(Atlas(tmp_path), InlineWorkers())
    assert find_in(dark, instruments, image="add") == []
    assert [each.center for each in find_in(dark, instruments, image="add", any_color=True)] == [(40, 30)]
    assert (
        find_in(dark[:, 120:], Instruments(Atlas(tmp_path), InlineWorkers()), image="add", any_color=True)
        == []
    )


def test_patches_of_colour_come_in_reading_order_without_specks():
    for keys in ({"color": "#dc1e1e"}, {"hue": (350, 10), "saturation": (0.5, 1)}):
        assert [each.center for each in find_in(board(), **keys)] == [(40, 32), (200, 30), (120, 120)]
    assert len(find_in(board(), color="#dc1e1e", min_area=1)) == 4
    nearest = find_in(board(), color="#dc1e1e", left_of={"color": "#28c828"})
    assert [each.center for each in nearest] == [(120, 120)]


def test_the_language_counts_and_places_patches_and_compares_them_with_earlier_ones():
    sensors = tercet.Sensors(
        'ring = find(hue=[100, 140], saturation>0.5)\ncount = count(find(color="#dc1e1e"))\n'
        'moved = center_x(ring) - @center_x(ring)\nshare = region_fraction(ring, color="#28c828") > 0.2'
    )
    sensors.read(board())
    assert sensors.read(np.roll(board(), -9, axis=1)) == {"count": 3, "moved": -9, "share": True}


def test_a_ring_is_pressed_on_itself_and_an_element_is_a_target():
    panel = Panel()
    panel.grab = board
    with panel.attach(respond=0.1) as runtime:
        runtime.act(tercet.click(color="#28c828"), "a")
        assert tuple(board()[panel.pointer[::-1]]) == (40, 200, 40)
        runtime.act(tercet.click(runtime.find(color="#dc1e1e")[2]), "a")
    assert (120, 120) in [what for _, verb, what in panel.sent if verb == "move"]


@pytest.mark.parametrize(("text", "values"), [("30/100", (30, 100, None)), ("HP 7", (7, 7, None))])
def test_nth_picks_one_of_several_numbers(text, values):
    picture = np.full((60, 200, 3), 235, np.uint8)
    cv2.putText(picture, text, (30, 38), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (20, 20, 20), 2, cv2.LINE_AA)
    lines = (f"n{at} = region_integer([10, 10, 170, 40], nth={nth})" for at, nth in enumerate((1, -1, 3)))
    assert tuple(tercet.Sensors("\n".join(lines)).read(picture).values()) == values


@pytest.mark.parametrize(
    "action",
    [tercet.click(NESTED), tercet.select(NESTED, "x"), tercet.uncheck(NESTED), tercet.move(hue=(0, 9))],
)
def test_an_action_is_stored_and_exported_whole(action):
    assert decode(Action, encode(action)) == action
    namespace = {"tercet": tercet}
    exec(f"again = {source_of(action, live=True)}", namespace)
    assert namespace["again"] == action


def test_a_locator_reads_back_from_its_own_expression():
    sensors = tercet.Sensors(f"x = center_x({NESTED.source})")
    sensors.read(board())
    assert "no field 'Name'" in sensors.why_undefined()["x"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"feild": "Name"}, "did you mean 'field'"),
        ({"role": "buton"}, "did you mean 'button'"),
        ({"field": " "}, "1 to 500 characters"),
        ({"row": 7}, "row is a text"),
        ({"color": "#fff", "hue": (0, 9)}, "not both"),
        ({"color": "#fff", "text": "OK"}, "a patch of colour has no text"),
        ({"text": "OK", "min_area": 9}, "min_area goes with"),
        ({"role": "tab", "exact": True}, "exact goes with"),
        ({"text": "OK", "below": {"nth": 1}}, "names something"),
        ({"text": "OK", "within": tercet.target((1, 2))}, "has no at"),
        ({"at": (1, 2), "scroll": True}, "something to look for"),
    ],
)
def test_a_faulty_locator_says_what_is_wrong(keys, words):
    with pytest.raises(tercet.TercetError, match=words):
        tercet.click(**keys)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('exists(find(colum="A"))', "did you mean 'column'"),
        ('exists(find("A", "B"))', "needs its name"),
        ('exists("Save")', "needs a locator"),
        ('find("Save") + 1', "needs a number"),
        ('exists(find(color="red"))', "is not a colour"),
        ("region_integer([1, 2, 3, 4], nth=0)", "counts from 1"),
    ],
)
def test_a_faulty_expression_is_refused_when_it_is_compiled(text, words):
    with pytest.raises(tercet.TercetError, match=words):
        tercet.Sensors(f"x = {text}")


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("do: {click: {field: Name}}", "no postcondition"),
        ("do: {fill: {into: {mark: 3}, text: x}}", r"plan.yaml:2.*add `expect`"),
        ("do: {check: {text: A, within: {feild: B}}}", r"plan.yaml:2.*did you mean 'field'"),
        ("do: {check: {text: A, within: [1, 2, 3]}}", "plan.yaml:2.*too few"),
        ("do: {select: {into: A}}", "'option' is missing"),
    ],
)
def test_a_faulty_plan_is_refused_before_any_input(tmp_path, step, words):
    (tmp_path / "plan.yaml").write_text(f"steps:\n  - {step}\n")
    panel = Panel()
    with panel.attach() as runtime, pytest.raises(tercet.TercetError, match=words):
        runtime.run(load_plan(tmp_path / "plan.yaml"))
    assert panel.sent == []
