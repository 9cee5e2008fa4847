"""The reference load: 64 colour sensors over 1.4 million pixels of a 1080p BGRA frame, beside OpenCV.

python -m benchmarks.colour
"""

from itertools import cycle

import cv2
import numpy as np

from benchmarks.timing import interleaved
from tercet import Sensors
from tercet.core.geometry import Rect
from tercet.core.kernels import machine

RECTS = [Rect(10 + 238 * column, 8 + 134 * row, 200, 110) for row in range(8) for column in range(8)]
HUES = [(20 * (index % 15), 20 * (index % 15) + 59) for index in range(len(RECTS))]
PATCH = Rect(0, 0, 272, 153)  # 2% of the frame
ROUNDS = 300
LABELS = {
    "OpenCV": "OpenCV, three calls a sensor",
    "some": "Sensors.read, 2% changed",
    "all": "Sensors.read, all changed",
    "copy": "one copy of the frame",
}


def with_opencv(image):
    shares = []
    for rect, (low, high) in zip(RECTS, HUES, strict=True):
        hsv = cv2.cvtColor(image[rect.slices], cv2.COLOR_BGR2HSV)  # it takes four channels as they are
        shares.append(
            cv2.countNonZero(cv2.inRange(hsv, (low // 2, 128, 52), (high // 2, 255, 255))) / rect.area
        )
    return shares


def sensors_over(rects):
    return "\n".join(
        f"s{index} = region_fraction({rect}, hue={list(hue)}, saturation>0.5, value>0.2)"
        for index, (rect, hue) in enumerate(zip(rects, cycle(HUES)))
    )


def measure(frame):
    random, pictures, image = np.random.default_rng(0), [frame, ~frame], frame.copy()
    some, every = (Sensors(sensors_over(RECTS), device="cpu") for _ in range(2))
    # OpenCV rounds hue to two degrees, so the two agree only to about a hundredth.
    assert np.allclose(list(some.read(image).values()), with_opencv(image), atol=0.01)

    def change_a_patch():
        patch = PATCH.moved(*random.integers(0, (1920 - PATCH.width, 1080 - PATCH.height)))
        image[patch.slices] ^= 0x55

    others, spare = list(pictures), frame.copy()
    works = {
        "OpenCV": (pictures.reverse, lambda: with_opencv(pictures[0])),
        "some": (change_a_patch, lambda: some.read(image)),
        "all": (others.reverse, lambda: every.read(others[0])),
        "copy": (lambda: None, lambda: np.copyto(spare, image)),
    }
    return interleaved(works, ROUNDS)


def main():
    """On noise, which is the worst case for any kernel that branches."""
    results = measure(np.random.default_rng(1).integers(0, 256, (1080, 1920, 4), np.uint8))
    baseline = results["OpenCV"][0]
    print(f"Compiled for {machine.processor()[2]}.\n")
    print("| work | median ms | 99th percentile ms | times faster than OpenCV |\n|---|---|---|---|")
    for name, (median, worst) in results.items():
        print(f"| {LABELS[name]} | {median:.2f} | {worst:.2f} | {baseline / median:.1f} |")


if __name__ == "__main__":
    main()
