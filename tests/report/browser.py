"""Debian's Chromium. A test fails if its page logs an error or asks for anything from elsewhere."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000  # only a failing test waits this long


# For one module, since Playwright keeps an event loop running that other tests could not start theirs beside.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    assert program, "the tests need Debian's package chromium"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(PATIENCE_MS)
        page, trouble, asked = context.new_page(), [], []
        page.on("console", lambda said: said.type in ("error", "warning") and trouble.append(said.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("dialog", lambda dialog: trouble.append(dialog.message) or dialog.dismiss())
        page.on("request", lambda request: asked.append(request.url))
        yield page
    home = asked[0].split("#")[0].split("?")[0]
    assert trouble == [], trouble
    assert [url for url in asked if not url.startswith((home, "data:", "blob:"))] == []


def fits_the_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
