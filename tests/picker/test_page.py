"""The picker, used in a browser as a person would use it."""

import json

import pytest
from playwright.sync_api import expect

import tercet
from tercet.core.geometry import Rect
from tests.commands import finish, start
from tests.picker.gestures import drag, save_as
from tests.picker.pictures import COUNTER, ICON, LAMP, hud
from tests.programs import cover, xdotool
from tests.report.browser import fits_the_width


@pytest.mark.live
def test_a_rectangle_on_galculator_becomes_a_sensor_that_reads_its_display(page, galculator, tmp_path):
    sensors = tmp_path / "sensors.txt"
    sensors.write_bytes(b"# mine\r\n")

    def press(label):
        xdotool("mousemove", *galculator.on_screen(galculator.button(label)).centre, "click", 1)

    picker = start("pick", "--window", "galculator", "--sensors", sensors, "--no-browser", "--json")
    try:
        page.goto(json.loads(picker.stdout.readline())["url"])
        press("7")
        drag(page, galculator.display_rect().grown(-3))
        page.locator(".row", has_text="region_integer([").click()
        expect(page.get_by_label("Value")).to_have_text("7")
        save_as(page, "display")
        press("4")
        expect(page.locator(".file .value")).to_have_text("74")
        with cover(galculator.on_screen(Rect(0, 0, 300, 300))):
            expect(page.locator(".stage .note")).to_contain_text("covered by 'Cover'")
            expect(page.locator(".file .value")).to_have_text("74")
        page.get_by_role("button", name="Quit").click()
        ran = finish(picker)
    finally:
        picker.kill()
    assert (ran.status, ran.err, ran.lines) == (0, "", [{"event": "wrote", "path": str(sensors)}])
    assert sensors.read_bytes().startswith(b"# mine\r\ndisplay = region_integer([")
    press("9")
    with tercet.attach("galculator", sensors) as runtime:
        assert runtime.wait("display == 749", timeout=30).outcome == "confirmed"
    assert galculator.display() == "749"


def test_an_expression_shows_its_value_or_its_error_as_it_is_typed(page, server):
    page.goto(server.address)
    drag(page, COUNTER)
    value, expression = page.get_by_label("Value"), page.get_by_label("Expression")
    expect(value).to_have_text("26")
    save_as(page, "ammo")
    expression.fill("amo - @ammo")
    expect(value).to_contain_text("did you mean 'ammo'")
    expression.fill("ammo - @ammo")
    expect(value).to_contain_text("? undefined")
    page.get_by_label("Picture", exact=True).press("ArrowRight")
    expect(value).to_have_text("36")
    expression.fill('"<i>text</i>"')
    expect(value).to_have_text("'<i>text</i>'")
    drag(page, LAMP)
    expect(page.locator(".row", has_text="region_fraction([24, 104, 22, 22]")).to_be_visible()
    expect(expression).to_have_value('"<i>text</i>"')


def test_a_saved_sensor_is_moved_by_keyboard_on_a_narrow_page(page, server, bench):
    bench.project.path.write_text(
        'lit = region_fraction([24,104,22,22], color="#20c040") > 0.9  # the lamp\n'
    )
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(server.address)
    page.locator(".file .row").press("Enter")
    expect(page.locator(".crop")).to_be_visible()
    for key in ("Control+ArrowRight", "Shift+ArrowUp"):
        page.get_by_role("application").press(key)
    expect(page.get_by_label("Expression")).to_have_value(
        'region_fraction([34, 104, 22, 21], color="#20c040") > 0.9'
    )
    page.get_by_role("button", name="Replace lit").press("Enter")
    expect(page.locator(".file .value")).to_have_text("false")
    assert bench.project.path.read_text().endswith('[34, 104, 22, 21], color="#20c040") > 0.9  # the lamp\n')
    assert fits_the_width(page)


def test_a_template_is_cut_and_a_font_is_taught(page, server, bench):
    page.goto(server.address)
    drag(page, ICON)
    expect(page.get_by_label("Value")).to_have_text("true")
    page.get_by_text("Cut a template").click()
    page.get_by_label("Template's name").fill("coin")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Expression")).to_have_value('template_present("coin")')
    save_as(page, "rich")
    drag(page, COUNTER)
    expect(page.get_by_label("Value")).to_have_text("26")
    page.get_by_text("Teach a font").click()
    page.get_by_text("Add the rectangle").click()
    page.get_by_label("What it says").fill("18")  # not what the built-in reader would say
    page.get_by_label("Font's name").fill("runes")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Value")).to_have_text("18")
    save_as(page, "ammo")
    assert tercet.Sensors(bench.project.path).read(hud("62", 1, lit=True)) == {"rich": True, "ammo": 81}
    written = sorted(path.name for path in bench.project.path.parent.rglob("*"))
    assert written == ["atlas", "coin.png", "runes.font.json", "sensors.txt"]
