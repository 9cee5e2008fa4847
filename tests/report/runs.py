"""Small recorded runs whose verdicts are known."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import tercet
from tercet.core.ports import Layout, Window
from tests.panel import Panel, raises

STEPS = {"x": "raise it", "y": "the wrong key", "o": "miss the panel", "b": "in the dark"}
MARKUP = '</script><img src=x onerror="alert(1)"><!-- &amp;'
DRAWN = "<b>bold</b>"


def record(path, keys):
    """x raises the level, y lowers it, o clicks outside the frame, and b blanks the screen."""
    panel = Panel(x=raises(10), y=raises(-20), b=lambda panel: setattr(panel, "dark", True))
    panel.level = 60
    with panel.attach(record=path, rate=10, respond=1, timeout=2) as runtime:
        for key in keys:
            runtime.act(
                tercet.click(999, 5) if key == "o" else tercet.press(key), "level > @level", name=STEPS[key]
            )


class Sign(Panel):
    """Markup on the screen, in a window whose title is markup too."""

    def __init__(self):
        super().__init__()
        picture = Image.new("RGB", (240, 60), "white")
        ImageDraw.Draw(picture).text((14, 14), DRAWN, "black", ImageFont.load_default(26))
        self._picture = np.asarray(picture)

    def grab(self):
        return self._picture


class Words(Sign):
    """A click anywhere moves the first word down, and shows markup twice."""

    def __init__(self):
        super().__init__()
        self._show(("Send", 14, 14))

    def _show(self, *words):
        picture = Image.new("RGB", (420, 200), "white")
        for text, x, y in words:
            ImageDraw.Draw(picture).text((x, y), text, "black", ImageFont.load_default(22))
        self._picture = np.asarray(picture)

    def button(self, button, down):
        self._show(("Send", 14, 150), (DRAWN, 220, 40), (DRAWN, 220, 110))


def record_locators(path):
    words = Words()
    with tercet.attach(screen=words, hands=words, clock=words.clock, record=path, rate=10) as runtime:
        verdict = runtime.act(tercet.click("Send"), f'count(find("{DRAWN}")) == 2')
    assert verdict.outcome == "confirmed", verdict


class Windows:
    def __getattr__(self, method):
        if method in ("focused", "under"):
            return lambda *_: Window(f"title {MARKUP}", ours=True)
        if method == "layout":
            return Layout
        if method in ("pointer", "grabbed", "presses", "focus", "ping", "answered"):
            return lambda: None
        raise AttributeError(method)


def record_markup(path):
    sign = Sign()
    ports = {"screen": sign, "hands": sign, "windows": Windows(), "clock": sign.clock}
    with tercet.attach(
        sensors="sign = region_text([4, 4, 232, 52])", record=path, rate=10, **ports
    ) as runtime:
        for name in (f"step {MARKUP}", '=HYPERLINK("x")'):
            runtime.act(tercet.press("x"), 'sign == "plain"', name=name, respond=0.5)


def record_late(path):
    """The level rises only after the verdict."""
    panel = Panel(z=lambda panel: panel.after(0.9, raises(30)))
    panel.level = 40
    with panel.attach(record=path, rate=10, respond=0.3, timeout=2) as runtime:
        assert runtime.act(tercet.press("z"), "level > @level").outcome == "refuted"
        runtime.settle(quiet=2, timeout=2)


def record_messages(path):
    """One step fails twice with a message, once with another, and once with none."""
    with tercet.attach(world="desk", record=path, rate=10, respond=0.3) as runtime:
        for key in ("ctrl+s", "ctrl+u", "ctrl+s", "f3"):
            runtime.act(tercet.press(key), "count == 99", name="count on")
            runtime.settle(quiet=3.5, timeout=3.5)  # the toast goes
