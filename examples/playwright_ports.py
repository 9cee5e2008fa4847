"""A Playwright page as Tercet's Screen and Hands. The Screen says how slow and sparse its screenshots are.

pip install playwright
python examples/playwright_ports.py
"""

import shutil

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

import tercet

KEYS = {"ctrl": "Control", "super": "Meta", "up": "ArrowUp", "down": "ArrowDown"}
KEYS |= {"left": "ArrowLeft", "right": "ArrowRight"}
NOTCH = 100  # pixels that one turn of the wheel scrolls


class PagePorts:
    max_gap = 2.0  # seconds between screenshots that still count as watching
    thread_bound = True  # Playwright's synchronous API works only on the thread that started it
    fresh = True  # each screenshot is a new array

    def __init__(self, page):
        self.page = page

    def grab(self):
        png = self.page.screenshot(scale="css")  # the pixels that `mouse` counts in
        return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)

    def move(self, x, y):
        self.page.mouse.move(x, y)

    def button(self, button, down):
        (self.page.mouse.down if down else self.page.mouse.up)(button=button)

    def scroll(self, right, down):
        self.page.mouse.wheel(NOTCH * right, NOTCH * down)

    def key(self, key, down):
        name = key if len(key) == 1 else KEYS.get(key) or key.title().replace("_", "")
        (self.page.keyboard.down if down else self.page.keyboard.up)(name)

    def type(self, character):
        self.page.keyboard.type(character)


SHOP = """<body style="font: 24px sans-serif; margin: 20px">
<p>In the cart: <b id="count">0</b></p>
<button style="font: inherit" onclick="setTimeout(() => count.textContent++, 800)">Add</button>
<button style="font: inherit">Wish</button>"""


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 400, "height": 150})
        page.set_content(SHOP)
        ports = PagePorts(page)
        sensors = 'cart = region_integer(find(right_of="In the cart"))'
        with tercet.attach(sensors=sensors, screen=ports, hands=ports, rate=5) as runtime:
            for label in ("Add", "Wish"):
                print(runtime.act(tercet.click(label), expect="cart == @cart + 1"))


if __name__ == "__main__":
    main()
