"""The control networks, on widgets that Chromium draws. The truth comes from the DOM."""

from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from tercet.core.geometry import Rect
from tercet.core.images import decode_image
from tercet.perception.control_cells import detect
from tercet.perception.controls import ControlFinder
from tests.report.browser import browser  # noqa: F401

FORM = """<meta name=color-scheme content="light dark">
<body style="font: 15px 'Liberation Sans'; margin: 30px">
<style>input, select, button {font: inherit} p {margin: 18px 0}</style>
<p>Customer <input id=customer value="Acme Ltd"> <p>Password <input id=password type=password value=secret123>
<p>Remarks <input id=remarks style="width: 80%">
<p>Status <select id=status><option>Shipped today</select>
<p><label><input id=urgent type=checkbox checked> Urgent order</label>
<p><label><input id=gift type=checkbox> Wrap as a gift</label>
<p><label><input id=post type=radio checked> Send by post</label>
<p><button id=save>Save order</button> <button id=delete disabled>Delete order</button>"""
EXPECTED = {
    "customer": {"role": "textbox", "enabled": True, "empty": False, "masked": False},
    "password": {"role": "textbox", "masked": True},
    "remarks": {"role": "textbox", "empty": True},
    "status": {"role": "combobox", "enabled": True, "checked": None},
    "urgent": {"role": "checkbox", "checked": True},
    "gift": {"role": "checkbox", "checked": False},
    "post": {"role": "radio", "checked": True},
    "save": {"role": "button", "enabled": True},
    "delete": {"role": "button", "enabled": False},
}
SLACK = 4  # pixels by which a side may be off


def drawn(browser, html, scheme="light", scale=1):  # noqa: F811
    """A picture of the page, and the box of each element that has an id."""
    options = {
        "viewport": {"width": 1100, "height": 500},
        "color_scheme": scheme,
        "device_scale_factor": scale,
    }
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.set_content(html)
        boxes = {each.get_attribute("id"): each.bounding_box() for each in page.locator("[id]").all()}
        rects = {
            name: Rect(*(round(box[side] * scale) for side in Rect._fields)) for name, box in boxes.items()
        }
        return decode_image(page.screenshot(), "the page"), rects


@pytest.fixture(scope="module")
def form(browser):  # noqa: F811
    return drawn(browser, FORM)[0]


@pytest.mark.parametrize(("scheme", "scale"), [("light", 1), ("dark", 1), ("light", 1.25), ("dark", 1.5)])
def test_a_form_gives_its_controls_with_their_states(browser, scheme, scale):  # noqa: F811
    image, rects = drawn(browser, FORM, scheme, scale)
    controls = ControlFinder().find(image)
    for name, expected in EXPECTED.items():
        [control] = [each for each in controls if each.rect.contains(rects[name].centre)]
        assert {key: getattr(control, key) for key in expected} == expected, name
        assert rects[name].grown(SLACK).encloses(control.rect), name
        assert control.rect.grown(SLACK).encloses(rects[name]), name


def test_an_empty_grid_has_no_text_boxes(browser):  # noqa: F811
    cell = "<td style='border: 1px solid #ccc; width: 80px; height: 18px'>"
    image, _ = drawn(browser, "<table style='border-collapse: collapse'>" + f"<tr>{cell * 12}" * 20)
    assert [each for each in ControlFinder().find(image) if each.role == "textbox"] == []


def test_the_answer_does_not_depend_on_earlier_pictures(form):
    finder, random, image = ControlFinder(), np.random.default_rng(1), form
    finder.find(image)
    for x, y in [(150, 30), (0, 0), (1080, 485), (700, 110), (35, 190)]:
        image = image.copy()
        image[y : y + 15, x : x + 20] = random.integers(0, 256, 4)
        assert finder.find(image) == ControlFinder().find(image)
    assert finder.find(form) == ControlFinder().find(form)


def test_a_change_has_no_effect_beyond_the_declared_context():
    random = np.random.default_rng(2)
    before = random.integers(0, 256, (700, 1000, 3), np.uint8)
    after, changed = before.copy(), Rect(480, 320, 32, 32)
    after[changed.slices] = 0
    updated = detect(after, detect(before, {}, changed, gpu=False), changed, gpu=False)
    assert np.array_equal(updated["cells"], detect(after, {}, changed, gpu=False)["cells"])


def test_the_caller_may_reuse_its_array(form):
    finder, image = ControlFinder(), form.copy()
    assert finder.find(image)
    image[:] = 255
    assert finder.find(image) == ()


def test_alpha_is_ignored_and_threads_may_share_a_finder(form):
    pictures = [form, cv2.cvtColor(form, cv2.COLOR_BGRA2BGR), form * np.uint8([1, 1, 1, 0])] * 2
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(ControlFinder().find, pictures))) == 1


@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (7, 7), (9, 3000), (333, 31)])
def test_a_blank_picture_of_any_size_has_no_controls(shape):
    assert ControlFinder().find(np.full((*shape, 4), 240, np.uint8)) == ()
