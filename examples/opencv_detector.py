"""A detector of your own as a sensor: OpenCV finds the lit tiles of GNOME's Lights Off.

Start `lightsoff`, and then: python examples/opencv_detector.py
"""

import cv2

import tercet


def tiles(frame) -> list[tuple[int, int, int, int]]:
    """A first parameter named `frame` gets the BGR picture. An ONNX session could run on it as well."""
    blue = cv2.inRange(cv2.cvtColor(frame, cv2.COLOR_BGR2HSV), (95, 100, 120), (115, 170, 220))
    outlines, _ = cv2.findContours(cv2.erode(blue, None), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [cv2.boundingRect(outline) for outline in outlines if cv2.contourArea(outline) > 2000]


def is_lit(frame, x: int, y: int) -> bool:
    return any(0 <= x - left < width and 0 <= y - top < height for left, top, width, height in tiles(frame))


def click_a_tile(**options):
    functions = {"tiles": tiles, "is_lit": is_lit}
    with tercet.attach("Puzzle", functions=functions, wait=30, **options) as runtime:
        runtime.wait("exists(tiles())", timeout=30)  # a list of rectangles works as a locator
        left, top, width, height = runtime.read("tiles()")[-1]
        x, y = left + width // 2, top + height // 2
        return runtime.act(tercet.click([x, y]), "not is_lit($x, $y)", {"x": x, "y": y})


if __name__ == "__main__":
    print(click_a_tile())
