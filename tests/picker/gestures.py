"""What a person does on the picker's page."""

from playwright.sync_api import expect

from tests.programs import until


def on_page(page, x, y):
    """Where a pixel of the picture is."""
    picture = page.locator(".sheet img")
    box = until(picture.bounding_box)
    scale = picture.evaluate("async img => (await img.decode(), img.width / img.naturalWidth)")
    return box["x"] + x * scale, box["y"] + y * scale


def click(page, point):
    page.mouse.click(*on_page(page, *point))


def drag(page, rect):
    page.mouse.move(*on_page(page, rect.x, rect.y))
    page.mouse.down()
    page.mouse.move(*on_page(page, rect.right, rect.bottom), steps=2)
    page.mouse.up()


def save_as(page, name):
    page.get_by_label("Name", exact=True).fill(name)
    page.keyboard.press("Enter")
    expect(listed(page, name)).to_be_visible()


def listed(page, name):
    """A sensor's row in the list of the file."""
    return page.locator(".file .row").filter(has=page.locator(f"b.cut:text-is({name!r})"))


def next_picture(page, label):
    page.get_by_label("Picture", exact=True).press("ArrowRight")
    expect(page.locator(".stage")).to_contain_text(label)
