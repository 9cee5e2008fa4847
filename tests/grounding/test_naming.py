"""From a place on a web form back to the simplest locator that matches only the thing there."""

import pytest

from tercet.core.geometry import Point
from tercet.core.ports import Job
from tercet.core.workers import InlineWorkers
from tercet.grounding.naming import NAMELESS, NOTHING, element_at, element_in, simplest_locator
from tercet.sensors.atlas import Atlas
from tercet.sensors.changes import ChangeMap
from tercet.sensors.finding import find
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.sensors.view import View
from tests.picker.order_form import FIRST, SECOND, render
from tests.report.browser import browser  # noqa: F401


class Screen:
    def __init__(self, form):
        self.places, self.view = form.places, View(ChangeMap().advance(form.image))
        self.instruments = Instruments(Atlas(None), InlineWorkers())

    def locator(self, name, **options):
        element = element_at(self.view, self.instruments, self.places[name].centre)
        return simplest_locator(self.view, self.instruments, element, **options)


@pytest.fixture(scope="module")
def first(browser):  # noqa: F811
    return Screen(render(browser, FIRST))


@pytest.fixture(scope="module")
def second(browser):  # noqa: F811
    return Screen(render(browser, SECOND))


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("customer", 'find(field="Customer")'),
        ("urgent", 'find(field="Urgent")'),
        ("amount", 'find(row="Acme", column="Amount")'),
        ("empty", 'find(row="Globex", column="Note")'),
        ("client", 'find(row="Globex", column="Client")'),
        ("header", 'find("Client")'),
        ("edit", 'find("Edit", row="Globex")'),
        ("caption", 'find("Total")'),
        ("save", 'find("Save")'),
        ("change", 'find("Change", right_of="Shipping")'),
    ],
)
def test_the_simplest_locator_finds_the_thing_again_after_it_has_moved(first, second, name, source):
    locator = first.locator(name)
    assert locator.source == source
    assert second.places[name].contains(find(second.view, second.instruments, locator).one().center)


def test_a_check_box_and_its_label_are_one_thing(first):
    assert first.locator("urgent_label") == first.locator("urgent")


def test_a_thing_to_be_read_is_not_named_by_what_it_says(first, second):
    locator = first.locator("total", changing=True)
    assert locator.source == 'find(right_of="Total")'
    assert find(second.view, second.instruments, locator).one().text == "57"


def test_a_number_is_the_last_resort(first):
    assert first.locator("later").source == 'find("Later", nth=2)'
    assert first.locator("later", changing=True) is NAMELESS


def test_a_rectangle_stands_for_an_element_only_if_it_is_around_one(first):
    def around(*names):
        rect = first.places[names[0]].union(first.places[names[-1]])
        return element_in(first.view, first.instruments, rect.grown(4))

    assert around("save").text == "Save"
    assert around("urgent", "urgent_label").label == "Urgent"
    assert around("caption", "total").text == "42"
    assert around("save", "change") is NOTHING
    assert element_at(first.view, first.instruments, Point(650, 60)) is NOTHING


class LateWorkers:
    """Each job finishes only when the test says so, as between two ticks."""

    def __init__(self):
        self.started = []

    def start(self, work, lane="read", pixels=None):
        self.started.append((job := Job(), work))
        return job

    def finish(self):
        for job, work in self.started:
            job.result, job.done = work(), True
        self.started.clear()


def test_it_waits_for_workers_and_takes_no_pending_search_for_a_miss(first):
    element = element_at(first.view, first.instruments, first.places["change"].centre)
    workers = LateWorkers()
    view, instruments = View(first.view.frame), Instruments(Atlas(None), workers, first.instruments.readers)
    while isinstance(locator := simplest_locator(view, instruments, element), Undefined):
        assert locator.pending and workers.started
        workers.finish()
    assert locator == first.locator("change")
