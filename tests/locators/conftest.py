"""A real browser's page as ports on a virtual clock, with the DOM as the truth."""

from contextlib import ExitStack
from pathlib import Path

import pytest

import tercet
from examples.playwright_ports import PagePorts
from tercet.core.geometry import Rect
from tercet.worlds import VirtualClock
from tests.report.browser import browser  # noqa: F401

OFFICE = Path(__file__).with_name("office.html").read_text()
FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Tab(PagePorts):
    """It takes a new picture only after input, or while the page has a function `animate` of the time."""

    def __init__(self, page):
        super().__init__(page)
        self.clock, self.stale, self.animated, self.clicks = VirtualClock(), 1, False, 0

    def attach(self, **settings):
        self.stale = 1
        return tercet.attach(screen=self, hands=self, clock=self.clock, rate=10, **settings)

    def run(self, script):
        self.stale = 2
        return self.page.evaluate(script)

    def value(self, name):
        return self.page.evaluate(f"document.getElementById('{name}').value")

    def box(self, selector):
        scale, box = self.page.evaluate("devicePixelRatio"), self.page.locator(selector).first.bounding_box()
        return Rect(*(round(scale * box[key]) for key in ("x", "y", "width", "height")))

    def grab(self):
        if self.animated:
            self.stale = int(self.page.evaluate("(time) => animate(time)", self.clock.now())) or self.stale
        if not self.stale:
            return tercet.UNCHANGED
        self.stale -= 1
        self.page.evaluate(FRAMES)
        return super().grab()

    def __getattribute__(self, name):
        if name in ("move", "button", "scroll", "key", "type"):
            self.stale = 2
        return super().__getattribute__(name)

    def button(self, button, down):
        self.clicks += down
        super().button(button, down)


@pytest.fixture
def open_tab(browser):  # noqa: F811
    with ExitStack() as stack:

        def opened(html=OFFICE, *, size=(760, 540), zoom=1, dark=False):
            context = stack.enter_context(browser.new_context(viewport={"width": size[0], "height": size[1]}))
            page = context.new_page()
            page.set_content(html)
            page.evaluate(f"document.documentElement.style.zoom = {zoom}")
            page.evaluate(f"document.documentElement.classList.toggle('dark', {str(dark).lower()})")
            return Tab(page)

        yield opened


@pytest.fixture
def office(open_tab):
    return open_tab()
