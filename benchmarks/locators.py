"""python -m benchmarks.locators

What a locator that has been resolved costs on each frame, beside a rectangle around the same cell.
"""

import shutil
import statistics
import time
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

import tercet
from tercet.sensors.finding import find_in

PAGE = Path(__file__).parent.parent / "tests" / "locators" / "office.html"
CELL = {"row": "Cobalt", "column": "Amount"}
FRAMES = 200


def screenshot():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        page.set_content(PAGE.read_text())
        return cv2.cvtColor(cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), 1), cv2.COLOR_BGR2BGRA)


def milliseconds(place, pictures):
    sensors, times = tercet.Sensors(f"amount = region_number({place})"), []
    for number in range(FRAMES):
        began = time.process_time()
        values = sensors.read(pictures[number % len(pictures)])
        times.append(time.process_time() - began)
        assert values == {"amount": 468.5}
    return 1000 * statistics.median(times)


def main():
    still = screenshot()
    caret, typed = still.copy(), still.copy()
    caret[22:40, 260, :3] = 0
    typed[24:38, 212:250] = still[24:38, 146:184]
    places = tercet.target(**CELL).source, find_in(still, **CELL)[0].rect
    print("| on each 1080p frame | locator | rectangle | ratio |\n|---|--:|--:|--:|")
    for name, other in (
        ("nothing moves", still),
        ("a caret blinks", caret),
        ("text changes elsewhere", typed),
    ):
        found, fixed = (milliseconds(place, (still, other)) for place in places)
        print(f"| {name} | {found:.2f} ms | {fixed:.2f} ms | {found / fixed:.1f} |")


if __name__ == "__main__":
    main()
