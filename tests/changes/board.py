"""A user's own ports on a virtual clock: a page of texts, with all that moves on a screen by itself."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import tercet
from tercet.worlds import VirtualClock

FONT = ImageFont.truetype("DejaVuSans.ttf", 15)
BUTTON = tercet.Rect(300, 200, 110, 32)
NAMES = [
    "Acme",
    "Borealis",
    "Cobalt",
    "Delta",
    "Evergreen",
    "Fjord",
    "Granite",
    "Harbor",
    "Juniper",
    "Meridian",
    "Summit",
    "Zenith",
]


class Board:
    """`rules` maps a key, "click" or "wheel" to a function of the board. `texts` are by their places."""

    def __init__(self, lively=False, **rules):
        self.clock, self.rules, self.lively = VirtualClock(), rules, lively
        self.texts = {(200, 60): "Total", (280, 60): "41", (200, 110): "Amount"}
        self.rows, self.first, self.lamp, self.pointer = list(NAMES), 0, "grey", tercet.Point(0, 0)
        self.chosen, self._shown = None, (None, None)

    def attach(self, **settings):
        return tercet.attach(screen=self, hands=self, clock=self.clock, rate=10, **settings)

    def grab(self):
        phase = int(self.clock.now() * 10) * self.lively
        state = repr(
            (phase, self.texts, self.rows, self.first, self.lamp, self.chosen, BUTTON.contains(self.pointer))
        )
        if state != self._shown[0]:
            self._shown = state, self._drawn(phase)
        return self._shown[1]

    def _drawn(self, phase):
        page = Image.new("RGB", (480, 300), "white")
        draw = ImageDraw.Draw(page)
        x, y, width, height = BUTTON
        draw.rectangle(
            (x, y, x + width, y + height), "#c8c8c8" if BUTTON.contains(self.pointer) else "#e4e4e4"
        )
        draw.ellipse((420, 60, 450, 90), self.lamp)
        rows = {(20, 40 + 26 * at): name for at, name in enumerate(self.rows[self.first :][:8])}
        for (left, top), name in rows.items():
            if name == self.chosen:
                draw.rectangle((left - 6, top - 4, left + 130, top + 21), "#b8b8b8")
        clock = {(380, 10): f"10:42:{phase // 10 % 60:02}"}
        for place, text in {(x + 30, y + 7): "Apply", **clock, **rows, **self.texts}.items():
            draw.text(place, text, "black", FONT)
        draw.pieslice((200, 250, 230, 280), 40 * phase, 40 * phase + 90, "blue")
        if phase // 5 % 2:
            draw.line((200, 200, 200, 218), "black")
        return np.asarray(page)[..., ::-1].copy()

    def move(self, x, y):
        self.pointer = tercet.Point(x, y)

    def key(self, key, down):
        if down:
            self.rules.get(key, lambda board: None)(self)

    def type(self, character):
        self.key(character, True)

    def button(self, button, down):
        self.key("click", down)

    def scroll(self, right, down):
        self.key("wheel", True)
