"""Clicks on a web form become locators, which follow their things when the picture changes."""

import cv2
import pytest
from playwright.sync_api import expect

import tercet
from tercet.core.geometry import Point, Rect
from tercet.picker.sources import Images
from tercet.picker.workbench import Workbench
from tests.picker.gestures import click, drag, listed, next_picture, save_as
from tests.picker.order_form import FIRST, SECOND, render
from tests.programs import until


@pytest.fixture(scope="module")
def forms(browser):
    return render(browser, FIRST), render(browser, SECOND)


@pytest.fixture
def bench(forms, tmp_path):
    (tmp_path / "shots").mkdir()
    for number, form in enumerate(forms, 1):
        cv2.imwrite(tmp_path / "shots" / f"{number}.png", form.image)
    return Workbench(Images(tmp_path / "shots"), tmp_path / "sensors.txt", tmp_path / "atlas")


def outlined(page):
    """The middles of the outlines of matches, in the picture's pixels."""
    sides = "rects => rects.map(rect => ['x', 'y', 'width', 'height'].map(side => rect[side].baseVal.value))"
    return [Rect(*map(round, each)).centre for each in page.locator(".mark-match .halo").evaluate_all(sides)]


def only_outlined(page, *places):
    def right():
        points = outlined(page)
        return len(points) == len(places) and all(map(Rect.contains, places, points))

    return until(right)


@pytest.mark.parametrize(
    ("name", "locator", "sensor", "values"),
    [
        ("customer", 'find(field="Customer")', "region_text", ["'Zoe Adams'", "'Ann Lee'"]),
        ("urgent", 'find(field="Urgent")', "checked", ["true", "false"]),
        ("amount", 'find(row="Acme", column="Amount")', "region_number", ["120.75", "18"]),
        ("total", 'find(right_of="Total")', "region_number", ["42", "57"]),
        ("edit", 'find("Edit", row="Globex")', "exists", ["true", "true"]),
    ],
)
def test_a_click_gives_a_locator_and_a_sensor_that_follow_the_thing(
    page, server, forms, name, locator, sensor, values
):
    page.goto(server.address)
    click(page, forms[0].places[name].centre)
    expect(page.get_by_label("Expression")).to_have_value(locator)
    assert only_outlined(page, forms[0].places[name])
    page.locator(".offers .row").nth(1).click()
    expect(page.get_by_label("Expression")).to_have_value(f"{sensor}({locator})")
    expect(page.get_by_label("Value")).to_have_text(values[0])
    next_picture(page, "2.png")
    expect(page.get_by_label("Value")).to_have_text(values[1])
    assert only_outlined(page, forms[1].places[name])


def test_a_locator_is_saved_under_a_name_and_used_by_a_sensor(page, server, bench, forms):
    page.goto(server.address)
    click(page, forms[0].places["amount"].centre)
    expect(page.get_by_label("Name", exact=True)).to_have_value("acme_amount_cell")
    save_as(page, "due")
    page.get_by_label("Expression").fill("1")
    expect(page.locator(".name-tag")).to_have_text("due")
    page.get_by_label("Expression").fill("region_number(due)")
    assert only_outlined(page, forms[0].places["amount"])
    save_as(page, "amount")
    expect(listed(page, "amount").locator(".value")).to_have_text("120.75")
    assert tercet.Sensors(bench.project.path).read(forms[1].image) == {"amount": 18}


def test_every_find_that_is_typed_is_outlined_whatever_the_rest_does(page, server, forms):
    page.goto(server.address)
    expression, places = page.get_by_label("Expression"), forms[0].places
    expression.fill('exists(find("Save")) or checked(find(field="Urgent")) or typo')
    expect(page.get_by_label("Value")).to_contain_text("unknown sensor 'typo'")
    assert only_outlined(page, places["save"], places["urgent"])
    expression.fill('region_text(find("Edit"))')
    expect(page.get_by_label("Value")).to_contain_text("ambiguous")
    expect(page.locator(".matches .name-tag")).to_have_text("3 × 'Edit'")
    expression.fill('find(field="Custmer")')
    expect(page.get_by_label("Value")).to_contain_text("the fields are Customer, Urgent")
    assert outlined(page) == []


def test_a_drag_around_one_thing_offers_its_locator_first(page, server, forms):
    page.goto(server.address)
    places, first = forms[0].places, page.locator(".offers .row code").first
    drag(page, places["customer"].grown(4))
    expect(first).to_have_text('find(field="Customer")')
    expect(page.get_by_label("Expression")).to_have_value('region_text(find(field="Customer"))')
    drag(page, places["save"].union(places["change"]).grown(4))
    expect(page.locator(".offers h3")).to_have_text(["By rectangle"])


def test_a_click_on_nothing_says_so_and_keeps_the_expression(page, server, forms):
    page.goto(server.address)
    click(page, forms[0].places["save"].centre)
    expect(page.get_by_label("Expression")).to_have_value('find("Save")')
    click(page, Point(650, 60))
    expect(page.locator(".panels .note")).to_contain_text("Drag a rectangle there instead")
    expect(page.get_by_label("Expression")).to_have_value('find("Save")')


def test_locators_are_proposed_and_outlined_under_a_declared_size(bench, forms):
    bench.project.path.write_text("size = [1440, 1240]\n")
    bench.look(0, 0, [])
    cell = forms[0].places["amount"]
    (reading,) = bench.look(0, 0, [bench.pick(cell.centre)["proposals"][1]["expression"]])["values"]
    ((_, (match,)),) = reading["found"]
    assert (reading["plain"], cell.contains(match.centre)) == (120.75, True)
