"""What the runtime knows of an expression: its traits, its texts and its rectangles."""

import pytest

import tercet
from tercet.core.geometry import Rect, Transform
from tercet.core.ports import Layout, Window
from tercet.core.workers import InlineWorkers
from tercet.sensors.atlas import Atlas
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program
from tercet.sensors.syntax import Source
from tercet.sensors.traits import Trait
from tercet.sensors.view import View
from tests.panel import Panel

SENSORS = """
hud = [10, 20, 30, 40]
light = region_brightness(hud)
brighter = light > @light
dialog = window_present("Save")
"""


def expression(text):
    return Program(Source(SENSORS), Instruments(Atlas(), InlineWorkers())).expression(text)


def test_an_expression_has_the_traits_of_all_its_parts_and_none_from_its_texts():
    assert expression("brighter or dialog").traits == (
        expression("light").traits | Trait.LOOKS_BACK | Trait.EARLIER_VALUE | Trait.READS_WINDOWS
    )
    assert expression('window_present("defined(@reacted)")').traits == Trait.READS_WINDOWS
    assert expression("not reacted").only_reacted
    assert not expression("reacted and not blank").only_reacted


def test_regions_are_named_after_their_sensor_or_function_and_follow_the_frame():
    text = 'brighter and text_present("OK") and text_present("No", within=$box) and region_changed($none) > 0'
    double = Transform.between(Rect(0, 0, 100, 100), Rect(0, 0, 200, 200))
    view = View(None, fit=double, params={"box": [1, 2, 3, 4], "none": [0, 0, 0, 0]})
    assert expression(text).regions(view) == [
        ("light", Rect(20, 40, 60, 80)),
        ("text_present", Rect(2, 4, 6, 8)),
    ]


class Dialog:
    """The Windows port of a panel that Escape closes, after which there is no picture."""

    def __init__(self, title):
        self.titles = [title]
        self.panel = Panel(escape=lambda _: self.titles.clear())
        self.panel.grab = lambda: Panel.grab(self.panel) if self.titles else None

    def layout(self):
        return Layout(titles=tuple(self.titles))

    def focused(self, *_):
        return Window("", ours=True)

    def pointer(self, *_):
        return None

    under = focused
    select = grabbed = presses = focus = ping = answered = pointer


@pytest.mark.parametrize("title", ["Styles", "User-defined styles"])
def test_a_title_has_no_say_in_how_its_window_is_judged(title):
    dialog = Dialog(title)
    with dialog.panel.attach(windows=dialog) as runtime:
        assert runtime.act(tercet.press("escape"), f'not window_present("{title}")').outcome == "confirmed"


def test_defined_in_a_named_sensor_confirms_nothing_without_a_picture():
    dialog = Dialog("Styles")
    with dialog.panel.attach(windows=dialog) as runtime:
        runtime.define("gone = not defined(region_brightness([0, 0, 5, 5]))")
        verdict = runtime.act(tercet.press("escape"), 'gone and not window_present("Other")')
    assert verdict.outcome == "undetermined"
