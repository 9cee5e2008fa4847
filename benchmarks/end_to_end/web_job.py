"""A 15-step job in Tercet, Playwright and PyAutoGUI, in turn on one browser, and judged by the database."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import tercet
from benchmarks.end_to_end import peers
from benchmarks.end_to_end.browser import Browser, confirmed, open_browser
from benchmarks.end_to_end.rows import Row
from benchmarks.end_to_end.steps import STEPS, STORED, Step
from benchmarks.jobs.judge import changes
from benchmarks.jobs.looks import LOOKS
from benchmarks.jobs.programs import database

OVER_PLAYWRIGHT = 0.8  # seconds a step that the target allows


def perform(runtime: tercet.Runtime, step: Step) -> tercet.Verdict:
    field = tercet.target(field=step.label)
    match step.verb:
        case "click":
            return runtime.act(tercet.click(step.label), expect=f'text_present("{step.text}")')
        case "fill":
            return runtime.act(tercet.fill(field, step.text))
        case "select":
            return runtime.act(tercet.select(field, step.text))
        case "check":
            return runtime.act(tercet.check(field))


def measure(rounds: int) -> Iterator[Row]:
    times: dict[str, list[float]] = defaultdict(list)
    steps: dict[str, list[float]] = defaultdict(list)

    def with_tercet(runtime: tercet.Runtime) -> None:
        for step in STEPS:
            began = time.perf_counter()
            confirmed(perform(runtime, step))
            steps[step.verb].append(time.perf_counter() - began)

    def timed(name: str, job: Callable[[], None]) -> None:
        began = time.perf_counter()
        job()
        times[name].append((time.perf_counter() - began) / len(STEPS))

    with open_browser(LOOKS["default"]) as browser:
        with _judged(browser, "Playwright"):
            places = peers.survey(browser)
        for _ in range(rounds):
            with _judged(browser, "Playwright"):
                timed("Playwright", partial(peers.with_playwright, browser))
            with _judged(browser, "PyAutoGUI"):
                timed("PyAutoGUI", partial(peers.with_pyautogui, browser, places))
            with _judged(browser, "Tercet"), browser.attach() as runtime:
                timed("Tercet", partial(with_tercet, runtime))
    playwright, autogui = (
        Row(f"a step of the web job: {name}", times[name]) for name in ("Playwright", "PyAutoGUI")
    )
    yield from (playwright, autogui)
    ours = partial(Row, "a step of the web job: Tercet", times["Tercet"])
    yield ours(playwright.median + OVER_PLAYWRIGHT, f"Playwright's and {OVER_PLAYWRIGHT} s")
    yield ours(autogui.median / 2, "half of PyAutoGUI's")
    yield from (Row(f"of those, a `{verb}`", seconds) for verb, seconds in steps.items())


@contextlib.contextmanager
def _judged(browser: Browser, name: str) -> Iterator[None]:
    """Checks what the job has stored, and puts the database, the page and the pointer back."""
    home, before = browser.page.url, database.state(browser.desktop)
    yield
    if (stored := changes(before, database.state(browser.desktop))) != STORED:
        raise SystemExit(f"{name} stored {stored}")
    with browser.database() as connection:
        connection.execute("delete from payments where id > 2")
    browser.desktop.run("xdotool", "mousemove", 0, 0)
    browser.page.goto(home)
    time.sleep(1)  # for the browser's bubble with the last link's address to fade
