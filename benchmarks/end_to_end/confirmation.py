"""From the end of an action's effect to "confirmed", on a 1080p page whose text is new each time.

The browser says when the effect ended. The runtime reads nothing from the browser but its pixels.
"""

import random
import time
from collections.abc import Iterator

import tercet
from benchmarks.end_to_end.browser import Browser, confirmed, open_browser
from benchmarks.end_to_end.rows import Row
from benchmarks.jobs.data import ORDERS, STATUSES
from benchmarks.jobs.looks import Look
from tercet.core.times import QUIET

FULL_HD = Look("1080p", size=(1920, 1080))
CLICKS = 7  # in a round
ALLOWANCE = 0.1  # seconds past `quiet` that the target allows
SOUGHT_ROW = 15
SYLLABLES = [consonant + vowel for consonant in "bcdfghjklmnprstvwz" for vowel in "aeiou"]

# Keeps in `drawnAt` the page's last paint of new content, or the end of its last transition or animation.
_WATCH = """
window.drawnAt = 0;
const note = time => { drawnAt = Math.max(drawnAt, performance.timeOrigin + time) };
for (const type of ["paint", "largest-contentful-paint"])
    new PerformanceObserver(list => list.getEntries().forEach(each => note(each.startTime)))
        .observe({type, buffered: true});
for (const type of ["transitionend", "animationend"])
    addEventListener(type, each => note(each.timeStamp), true);
"""


def measure(rounds: int) -> Iterator[Row]:
    chance, delays = random.Random(1), []
    with open_browser(FULL_HD) as browser, browser.attach() as runtime:
        browser.page.add_init_script(_WATCH)
        confirmed(runtime.act(tercet.click("Orders"), expect='text_present("Acme Holdings")'))
        for _ in range(rounds * CLICKS):
            customer = _replace_orders(browser, chance)
            confirmed(runtime.act(tercet.click(text="Orders", nth=1), expect=f'text_present("{customer}")'))
            delays.append(time.time() - browser.page.evaluate("drawnAt") / 1000)
    yield Row('from the end of the effect to "confirmed"', delays, QUIET + ALLOWANCE, "`quiet` and 0.1 s")


def _replace_orders(browser: Browser, chance: random.Random) -> str:
    """Gives every order other values, so that no earlier reading helps, and returns one new customer."""

    def word() -> str:
        return "".join(chance.choices(SYLLABLES, k=chance.randint(3, 4))).title()

    rows = [
        (
            f"{word()} {word()}",
            chance.randint(2, 999),
            chance.randint(1, 10**6) / 100,
            chance.choice(STATUSES),
            order.id,
        )
        for order in ORDERS.values()
    ]
    with browser.database() as connection:
        connection.executemany(
            "update orders set customer=?, quantity=?, amount=?, status=? where id=?", rows
        )
    return rows[SOUGHT_ROW][0]
