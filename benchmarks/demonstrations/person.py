"""A simulated person, who works by xdotool at human speed, with typos, pauses and stray clicks."""

import math
import random
import time

import tercet
from benchmarks.accuracy.desk import wait_for
from benchmarks.jobs.desktop import MARGIN, Desktop
from tercet.core.geometry import Point, Rect
from tercet.core.workers import InlineWorkers
from tercet.sensors.atlas import Atlas
from tercet.sensors.changes import ChangeMap
from tercet.sensors.finding import find
from tercet.sensors.instruments import Instruments
from tercet.sensors.view import View

PATIENCE = 25.0  # seconds that the person looks for a thing
PAUSES = (0.6, 0.8, 1.0, 1.2, 2.5)  # seconds between one action and the next
TYPO = 0.09  # the chance at each letter
AIM = (15, 10)  # pixels; `click_at` lands within a fifth of this, so inside the smallest check box
NEIGHBOURS = "qwertyuiopasdfghjklzxcvbnm"


class Person:
    """The recorder learns only of the input.

    `click_at` and `scroll_at` take a point of the screen in the default look, and owe nothing to Tercet.
    `see`, `click`, `replace` and `choose` use Tercet's locators, so a kept-out job must not call them.
    """

    def __init__(self, desktop: Desktop, seed: str) -> None:
        self._desktop, self._chance = desktop, random.Random(seed)
        self._instruments = Instruments(Atlas(None), InlineWorkers())
        self._at, self._changes = Point(0, 0), ChangeMap()

    def pause(self, seconds: float = 0.0) -> None:
        time.sleep(seconds or self._chance.choice(PAUSES))

    def see(self, text: str | None = None, *, scroll: bool = False, **keys) -> tercet.Element:
        deadline = time.monotonic() + PATIENCE * (1 + 2 * scroll)
        while time.monotonic() < deadline:
            view = View(self._changes.advance(self._desktop.screenshot()))
            found = getattr(
                find(view, self._instruments, tercet.target(text=text, **keys).locator), "elements", ()
            )
            if len(found) == 1 and (not scroll or found[0].rect.bottom < MARGIN + self._desktop.look.size[1]):
                return found[0]
            if scroll:
                self._move(Point(*(side * 3 // 5 for side in self._desktop.look.size)))
                self._xdotool("click", "--repeat", 3, "--delay", 90, 5)
            time.sleep(0.6)
        raise tercet.TercetError(f"the person does not see {text!r} {keys}")

    def click(self, text: str | None = None, *, button: int = 1, count: int = 1, **keys) -> None:
        element = self.see(text, **keys)
        on_words = text and element.role in ("checkbox", "radio")
        self.click_in(
            element.rect if on_words else element.content or element.rect, button=button, count=count
        )

    def click_at(self, x: int, y: int, *, button: int = 1, count: int = 1) -> None:
        """Clicks near a point, and lets the program answer."""
        width, height = AIM
        self._click(Rect(x - width // 2, y - height // 2, width, height), button, count)
        self.wait()

    def scroll_at(self, x: int, y: int, notches: int) -> None:
        """Turns the wheel down, four notches at a stroke."""
        self._move(Point(x, y))
        for done in range(0, notches, 4):
            self._xdotool("click", "--repeat", min(4, notches - done), "--delay", 70, 5)
            time.sleep(0.3)
        self.wait()

    def wait(self, window: str = "") -> None:
        """Until a window with this in its title shows, the screen is drawn, and a pause has passed."""
        end = time.monotonic() + self._chance.choice(PAUSES)
        if window:
            search = ("xdotool", "search", "--onlyvisible", "--name", window)
            wait_for(lambda: self._desktop.run(*search, check=False), f"a window {window!r}", PATIENCE)
        self._desktop.wait_until_drawn()
        time.sleep(max(0.0, end - time.monotonic()))

    def click_in(self, rect: Rect, *, button: int = 1, count: int = 1) -> None:
        self._click(rect, button, count)
        self.pause()

    def type(self, text: str) -> None:
        """Now and then a letter is wrong. That is noticed up to two letters later, and rubbed out."""
        for at, letter in enumerate(text):
            if letter.isalnum() and (self._chance.random() < TYPO or at == 1):
                wrong = self._chance.choice(NEIGHBOURS if letter.isalpha() else "0123456789")
                wrong += text[at + 1 : at + 1 + self._chance.randint(0, 2)].rstrip("\n")
                self._xdotool("type", "--delay", 220, "--", wrong)
                time.sleep(0.4)
                self._xdotool("key", "--delay", 220, *["BackSpace"] * len(wrong))
            self._xdotool(*(("key", "Return") if letter == "\n" else ("type", "--", letter)))
            time.sleep(self._chance.uniform(0.05, 0.16))
        self.pause(0.5)

    def press(self, keys: str) -> None:
        self._xdotool("key", keys)
        self.pause()

    def replace(self, text: str, **keys) -> None:
        """Selects a field's text by a triple click, and types over it."""
        self.click(count=3, **keys)
        self.type(text)

    def choose(self, option: str, **keys) -> None:
        """Opens a drop-down and clicks an option."""
        box = self.see(**keys).rect
        self.click_in(Rect(box.right - box.height, box.y, box.height, box.height))
        column = Rect(box.x - 10, max(0, box.y - 200), box.width + 20, 420)
        self.click(option, exact=True, within=column)

    def wander(self) -> None:
        """Moves the pointer about, to no end."""
        for _ in range(2):
            self._move(Point(*(self._chance.randint(side // 3, side) for side in self._desktop.look.size)))
            self.pause(0.4)

    def _click(self, rect: Rect, button: int, count: int) -> None:
        x, y = rect.centre
        dx, dy = (round(self._chance.uniform(-0.2, 0.2) * side) for side in rect[2:])
        self._move(Point(x + dx, y + dy))
        time.sleep(self._chance.uniform(0.15, 0.5))
        self._xdotool(*("mousedown", button, "sleep", 0.06, "mouseup", button, "sleep", 0.07) * count)

    def _move(self, to: Point) -> None:
        steps, words = max(3, min(14, int(math.dist(self._at, to) / 40))), []
        for step in range(1, steps + 1):
            share = math.sin(step / steps * math.pi / 2)
            words += ["mousemove", *(round(a + (b - a) * share) for a, b in zip(self._at, to, strict=True))]
            words += ["sleep", 0.025]
        self._xdotool(*words)
        self._at = to

    def _xdotool(self, *words: object) -> None:
        self._desktop.run("xdotool", *words)
