"""A counter on a photograph-like background, which a VNC server sends as JPEG. Keys make it misbehave.

It keeps its value in the file that is named on the command line.
"""

import sys
import tkinter as tk
from pathlib import Path

import cv2
import numpy as np

SIZE = (360, 160)
LATE, UNDONE = 1800, 150  # milliseconds: just inside the judge's `respond`, and inside its `hold`


def main(store: Path) -> None:
    root = tk.Tk()
    root.geometry("{}x{}+640+20".format(*SIZE))
    canvas = tk.Canvas(root, highlightthickness=0)
    canvas.pack(fill="both", expand=True)
    random = np.random.default_rng(0)
    clouds = cv2.resize(random.uniform(170, 245, (5, 9, 3)), SIZE, interpolation=cv2.INTER_CUBIC)
    pixels = (clouds + random.normal(0, 2, clouds.shape)).clip(0, 255).astype(np.uint8)
    photo = tk.PhotoImage(data=cv2.imencode(".ppm", pixels)[1].tobytes())
    canvas.create_image(0, 0, image=photo, anchor="nw")
    label = canvas.create_text(40, 60, anchor="nw", font=("DejaVu Sans", -14))
    value = 1060

    def add(step: int) -> None:
        nonlocal value
        value += step
        store.write_text(str(value))
        canvas.itemconfigure(label, text=str(value))

    root.bind("a", lambda _: add(1))
    root.bind("t", lambda _: add(2))
    root.bind("l", lambda _: root.after(LATE, add, 1))
    root.bind("u", lambda _: (add(1), root.after(UNDONE, add, -1)))
    root.bind("r", lambda _: add(0))  # draws the same pixels again
    root.wait_visibility()
    root.focus_force()
    add(0)
    root.mainloop()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
