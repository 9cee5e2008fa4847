"""The web job in Playwright and in PyAutoGUI, each used in its fastest usual way."""

import contextlib
import os
import re
import time
from typing import NamedTuple

import mss
import pytesseract
from PIL import Image
from playwright.sync_api import Locator, Page, expect

from benchmarks.end_to_end.browser import Browser
from benchmarks.end_to_end.steps import STEPS, Step
from tercet.core.geometry import Rect

SLEEP = 1.0  # seconds after each of PyAutoGUI's steps
TAKES_FOCUS = 0.1  # seconds, its default pause; with none, the keys overtake the click
LIST_OPENS = 0.2  # seconds that PyAutoGUI waits for a drop-down
ZOOM = 2  # Tesseract misreads letters as small as a screen's
MARGIN = 5  # pixels around a text, or within the border of an input
FIELD_WIDTH = 160  # pixels at the left of a field, which hold its text
TICKED = 200  # levels of 255; the red of an empty box is above it, and that of a blue one below

# The box of an element's own text, or of the whole element if it is an input, on the screen.
_BOX = """element => {
    const range = document.createRange();
    range.selectNodeContents(element);
    const box = (element.matches("input, select") ? element : range).getBoundingClientRect();
    return [screenX + box.x, screenY + outerHeight - innerHeight + box.y, box.width, box.height];
}"""


class Places(NamedTuple):
    """What a person would have measured for one step of a PyAutoGUI script."""

    target: Rect
    text: Rect


def with_playwright(browser: Browser) -> None:
    for step in STEPS:
        _play(browser.page, step)


def survey(browser: Browser) -> list[Places]:
    """Does the job once, and notes where each step presses and where its text stands."""
    page, places = browser.page, []

    def box(locator: Locator) -> Rect:
        return Rect(*map(round, locator.evaluate(_BOX)))

    for step in STEPS:
        target = box(_target(page, step))
        _play(page, step)
        page.wait_for_load_state()
        if step.verb in ("click", "check"):
            words = page.get_by_text(step.text or step.label).first
            framed = words.evaluate("element => element.matches('input')")
            places.append(Places(target, box(words).grown(-MARGIN if framed else MARGIN)))
        else:
            places.append(Places(target, target._replace(width=FIELD_WIDTH).grown(-MARGIN)))
    return places


def with_pyautogui(browser: Browser, places: list[Places]) -> None:
    """It is told every place beforehand, pauses only where it must, and reads only a crop, taken by mss."""
    authority = browser.desktop.write("authority", "")
    os.environ |= {"DISPLAY": browser.desktop.display, "XAUTHORITY": str(authority), "OMP_THREAD_LIMIT": "1"}
    with contextlib.redirect_stdout(None):  # It connects as it is imported, and warns of the empty file.
        import pyautogui

    pyautogui.PAUSE, pyautogui.FAILSAFE = 0, False
    with mss.MSS(display=browser.desktop.display) as camera:

        def crop(rect: Rect) -> Image.Image:
            shot = camera.grab((rect.x, rect.y, rect.right, rect.bottom))
            return Image.frombytes("RGB", shot.size, shot.rgb)

        for step, (target, text) in zip(STEPS, places, strict=True):
            pyautogui.click(*target.centre)
            if step.verb == "fill":
                time.sleep(TAKES_FOCUS)
                pyautogui.hotkey("ctrl", "a")
                pyautogui.write(step.text)
            elif step.verb == "select":
                time.sleep(LIST_OPENS)
                pyautogui.write(step.text + "\n")
            time.sleep(SLEEP)
            large = crop(text).resize((ZOOM * text.width, ZOOM * text.height), Image.Resampling.BICUBIC)
            read = pytesseract.image_to_string(large, config="--psm 7")
            ticked = step.verb != "check" or crop(target).resize((1, 1)).getpixel((0, 0))[0] < TICKED
            if not ticked or "".join((step.text or step.label).split()) not in "".join(read.split()):
                raise SystemExit(f"PyAutoGUI's check of {step} failed; Tesseract read {read!r}")


def _target(page: Page, step: Step) -> Locator:
    if step.verb != "click":
        return page.get_by_label(step.label)
    name = re.compile(rf"^\W*{step.label}$")
    return page.get_by_role("link", name=name).or_(page.get_by_role("button", name=name))


def _play(page: Page, step: Step) -> None:
    target = _target(page, step)
    match step.verb:
        case "click":
            target.click()
            expect(page.get_by_text(step.text).first).to_be_visible()
        case "fill":
            target.fill(step.text)
            expect(target).to_have_value(step.text)
        case "select":
            target.select_option(step.text)
            expect(target).to_have_value(step.text)
        case "check":
            target.check()
            expect(target).to_be_checked()
