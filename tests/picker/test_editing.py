"""Changing the sensor file and the atlas in a browser, with nothing lost and no false error."""

import json

import cv2
import pytest
from playwright.sync_api import expect

import tercet
from tests.commands import start
from tests.picker.gestures import drag, listed, next_picture, save_as
from tests.picker.pictures import COUNTER, ICON, LABEL, LAMP, hud
from tests.programs import Galculator, xdotool

AMMO = f"region_integer({COUNTER})"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def add_crop(page, rect, label):
    drag(page, rect)
    expect(page.locator(".row", has_text=f"region_text({rect})")).to_be_visible()
    crops = page.get_by_label("What it says")
    count = crops.count()
    page.get_by_text("Add the rectangle").dblclick()
    expect(crops).to_have_count(count + 1)
    crops.last.fill(label)


def teach(page, knows):
    page.get_by_label("Font's name").fill("hud")
    page.keyboard.press("Enter")
    expect(page.get_by_text("which knows")).to_contain_text(f"which knows {knows}")


def test_a_font_keeps_its_glyphs_over_a_reload_and_a_removed_crop(page, server, bench):
    page.goto(server.address)
    page.get_by_text("Teach a font").click()
    add_crop(page, COUNTER, "26")
    teach(page, "26")
    page.reload()
    page.get_by_text("Teach a font").click()
    add_crop(page, LABEL._replace(x=116, width=20), "G")
    teach(page, "26G")
    button(page, "Remove this crop").click()
    add_crop(page, COUNTER, "2b")
    teach(page, "2Gb. Changed: '6' is now 'b'")
    sensors = tercet.Sensors(f'a = region_text({COUNTER}, font="hud")', atlas=bench.project.atlas.folder)
    assert sensors.read(hud("62", 1, lit=True)) == {"a": "b2"}


def test_an_ambiguous_number_is_proposed_both_ways_with_the_decimal_first(page, server, tmp_path):
    cv2.imwrite(tmp_path / "shots" / "2.png", hud("3.142", 1, lit=True))
    page.goto(server.address)
    next_picture(page, "2.png")
    drag(page, COUNTER._replace(width=90))
    expect(page.get_by_label("Value")).to_have_text("3.142")
    expect(page.locator(".row .value").nth(1)).to_have_text("3142")


def test_cut_takes_the_picture_in_view_and_leaves_what_was_typed(page, server, bench):
    page.goto(server.address)
    drag(page, COUNTER)
    expect(page.get_by_label("Value")).to_have_text("26")
    page.get_by_label("Expression").fill("1 + 1")
    next_picture(page, "2.png")
    page.get_by_text("Cut a template").click()
    page.get_by_label("Template's name").fill("score")
    button(page, "Cut").dblclick()
    expect(page.get_by_text("A plan can click")).to_be_visible()
    assert (
        cv2.imread(bench.project.atlas.folder / "score.png") == hud("62", 0.3, lit=False)[COUNTER.slices]
    ).all()
    expect(page.get_by_label("Expression")).to_have_value("1 + 1")


def test_a_sensor_is_renamed_with_its_uses_and_deleted_once_unused(page, server, bench):
    bench.project.path.write_text(f'ammo = {AMMO}  # left\nlow = AMMO < @ammo and "ammo" != ""\n')
    page.goto(server.address)
    listed(page, "ammo").click()
    save_as(page, "shots")
    assert (
        bench.project.path.read_text() == f'shots = {AMMO}  # left\nlow = shots < @shots and "ammo" != ""\n'
    )
    button(page, "Delete shots").click()
    expect(page.locator("form .refuted")).to_contain_text("shots is used by low")
    listed(page, "low").click()
    button(page, "Delete low").dblclick()
    expect(listed(page, "low")).to_have_count(0)
    assert bench.project.path.read_text() == f"shots = {AMMO}  # left\n"
    button(page, "Save").click()  # the editor still holds it, so a deletion can be undone
    expect(listed(page, "low")).to_be_visible()


def test_a_new_name_with_a_new_expression_renames_only_when_asked(page, server, bench):
    page.goto(server.address)
    page.get_by_label("Expression").fill("1")
    save_as(page, "one")
    page.get_by_label("Expression").fill("one + 1")
    save_as(page, "two")
    page.get_by_label("Expression").fill("one + 2")
    page.get_by_label("Name", exact=True).fill("three")
    button(page, "Rename two").click()
    expect(listed(page, "three")).to_be_visible()
    assert bench.project.path.read_text().splitlines()[1:] == ["one = 1", "three = one + 2"]


def test_a_template_is_renamed_with_its_uses_and_deleted_once_unused(page, server, bench):
    page.goto(server.address)
    drag(page, ICON)
    expect(page.get_by_label("Value")).to_have_text("true")
    save_as(page, "coin")
    page.get_by_text("Cut a template").click()
    page.get_by_label("Name of coin").fill("gold")
    page.keyboard.press("Enter")
    expect(listed(page, "coin")).to_contain_text('template_present("gold")')
    expect(page.get_by_label("Expression")).to_have_value('template_present("gold")')
    button(page, "Delete the template gold").click()
    button(page, "Delete gold.png for good").click()
    expect(page.locator("details span.refuted")).to_contain_text("gold is used by coin")
    assert [path.name for path in bench.project.atlas.folder.iterdir()] == ["gold.png"]
    button(page, "Delete coin").click()
    expect(listed(page, "coin")).to_have_count(0)
    button(page, "Delete gold.png for good").click()
    expect(page.get_by_label("Name of gold")).to_have_count(0)
    assert list(bench.project.atlas.folder.iterdir()) == []


@pytest.mark.parametrize(
    "before", ["1 + ", '"日本語 🙂" == "" or 1 < ', "1234567 + " * 12], ids=["short", "wide", "long"]
)
def test_the_caret_stands_under_the_typo(page, server, before):
    page.goto(server.address)
    page.get_by_label("Expression").fill(f"{before}typo + 1")
    value = page.get_by_label("Value")
    expect(value).to_contain_text("unknown sensor 'typo'")
    caret = value.locator(".caret")
    expect(caret).to_have_text("t")
    expect(caret).to_be_in_viewport(ratio=1)
    assert caret.evaluate("caret => caret.nextSibling.data") == "ypo + 1"


def test_a_bad_line_spoils_only_itself_and_can_be_mended_on_the_page(page, server, bench):
    bench.project.path.write_text(f"ammo = {AMMO}\nlow = (ammo <\nalarm = not low\nwhat is this\n")
    page.goto(server.address)
    expect(listed(page, "ammo").locator(".value")).to_have_text("26")
    expect(listed(page, "alarm")).to_contain_text("low has an error, on line 2")
    expect(page.locator(".stage .note .caret")).to_have_count(2)
    page.get_by_label("Expression").fill("ammo + 1")
    expect(page.get_by_label("Value")).to_have_text("27")
    save_as(page, "more")
    listed(page, "low").click()
    page.get_by_label("Expression").fill("ammo < 3")
    button(page, "Replace low").click()
    expect(listed(page, "alarm").locator(".value")).to_have_text("true")
    assert bench.project.path.read_text().splitlines()[1:] == [
        "low = ammo < 3",
        "alarm = not low",
        "what is this",
        "more = ammo + 1",
    ]


@pytest.mark.parametrize(("rect", "files"), [(LAMP, []), (ICON, ["thing.png"])])
def test_save_pressed_twice_saves_once(page, server, bench, rect, files):
    page.goto(server.address)
    drag(page, rect)
    expect(page.get_by_label("Value").locator(".value")).to_be_visible()
    page.get_by_label("Name", exact=True).fill("thing")
    with server.turn:  # the first save is still under way when the next are asked for
        button(page, "Save").dblclick()
        page.keyboard.press("Enter")
    expect(listed(page, "thing")).to_be_visible()
    expect(page.locator("form [role=status]").first).to_contain_text("✓ Saved")
    page.get_by_label("Name", exact=True).press("Enter")
    page.get_by_label("Expression").fill("1")
    button(page, "Replace thing").click()
    expect(listed(page, "thing").locator("code")).to_have_text("1")
    assert [path.name for path in bench.project.atlas.folder.glob("*")] == files


@pytest.mark.live
def test_a_restarted_program_is_followed(page, display, tmp_path):
    sensors, picker = tmp_path / "sensors.txt", None
    try:
        with Galculator() as first:
            sensors.write_text(f"display = region_integer({first.display_rect().grown(-3)})\n")
            picker = start("pick", "--window", "galculator", "--sensors", sensors, "--no-browser", "--json")
            page.goto(json.loads(picker.stdout.readline())["url"])
            expect(page.locator(".file .value")).to_have_text("0")
        expect(page.locator(".stage .note")).to_contain_text("closed")
        with Galculator() as second:
            xdotool("mousemove", *second.on_screen(second.button("7")).centre, "click", 1)
            expect(page.locator(".file .value")).to_have_text("7")
            expect(page.locator(".stage .note")).to_have_count(0)
    finally:
        page.close()
        if picker:
            with picker:
                picker.kill()
