"""SQLAdmin in a headed Chromium on a private display, with Playwright connected to the same window."""

import contextlib
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass

from playwright.sync_api import Page, sync_playwright

import tercet
from benchmarks.accuracy.desk import wait_for
from benchmarks.jobs.desktop import START_LIMIT, Desktop, open_desktop
from benchmarks.jobs.looks import Look
from benchmarks.jobs.programs import database, web


@dataclass(frozen=True, slots=True)
class Browser:
    desktop: Desktop
    page: Page

    def attach(self) -> tercet.Runtime:
        """A new runtime, which has read nothing yet. It sees only pixels."""
        return tercet.attach(web.TITLE, display=self.desktop.display, accessibility=False)

    @contextlib.contextmanager
    def database(self) -> Iterator[sqlite3.Connection]:
        with contextlib.closing(sqlite3.connect(self.desktop.home / database.FILE)) as connection, connection:
            yield connection


@contextlib.contextmanager
def open_browser(look: Look) -> Iterator[Browser]:
    with open_desktop(look) as desktop, sync_playwright() as playwright:
        web.start("sqladmin_site.py", desktop, "--remote-debugging-port=0")
        desktop.place(web.TITLE)
        announced = desktop.home / "chromium" / "DevToolsActivePort"
        wait_for(announced.exists, "the browser's debugging port", START_LIMIT)
        port = announced.read_text().split()[0]
        chromium = playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")
        yield Browser(desktop, chromium.contexts[0].pages[0])


def confirmed(verdict: tercet.Verdict) -> tercet.Confirmed:
    if not isinstance(verdict, tercet.Confirmed):
        raise SystemExit(f"a step was not confirmed: {verdict}")
    return verdict
