"""Prints the figures of docs/templates.md: `python -m tests.sensors.templates.survey`."""

import time
from statistics import median

import cv2
import numpy as np

from tercet.core.images import as_bgra
from tercet.sensors.templates import Template, TemplateSearch
from tests.sensors.templates.screens import finish, frame_of, h264, jpeg, night_light, shot

PROGRAMS = ("liberation", "carlito", "galculator")
REPEATS = {f"item{number}" for number in range(1, 31)} - {"item1", "item6", "item8", "item13", "item28"}
CONDITIONS = [
    *((PROGRAMS, 100, 100, change) for change in (as_bgra, night_light, jpeg, h264)),
    *((PROGRAMS[:1], 100, scale, as_bgra) for scale in (125, 175)),
    (PROGRAMS[:2], 100, 150, as_bgra),
    (PROGRAMS, 100, 200, as_bgra),
    (PROGRAMS, 200, 100, as_bgra),
]


def accuracy():
    for programs, cut, shown, change in CONDITIONS:
        missed, wrong, total = [], [], 0
        for program in programs:
            source, screen = shot(f"{program}_{cut}"), shot(f"{program}_{shown}").through(change)
            for name in (name for name in source.controls if name not in REPEATS):
                total += 1
                template = source.template(name)
                missed += [name] * (name not in screen.found(template))
                wrong += [(name, other) for other in screen.without(name).found(template)]
        print(f"{cut}% on {shown}% {change.__name__}: of {total}, missed {missed}, wrong {wrong}", flush=True)


def cpu_ms(call, repeats=1):
    start = time.process_time()
    for _ in range(repeats):
        call()
    return (time.process_time() - start) * 1000 / repeats


def speed():
    image = np.full((1080, 1920, 4), 255, np.uint8)
    for name, x, y in (("liberation_100", 0, 0), ("carlito_100", 960, 0), ("liberation_200", 0, 400)):
        part = shot(name).image
        image[y : y + len(part), x : x + part.shape[1]] = part
    frame, tinted = frame_of(image), frame_of(as_bgra(night_light(image)))
    poked = image.copy()
    poked[100:110, 300:310] = 9
    changed = frame_of(poked, frame)
    times = {}
    for name in ("item28", "home", "Save", "checked", "blue", "order1038", "digit5"):
        present = shot("liberation_100").template(name)
        absent = Template(name, 255 - present.image[::-1, :, :3])
        finish(TemplateSearch(present).measure(tinted, tinted.rect))
        one, other, none = TemplateSearch(present), TemplateSearch(present), TemplateSearch(absent)
        for label, search, on, repeats in (
            ("find an exact copy", one, frame, 1),
            ("follow it", one, changed, 1000),
            ("find it under night light", other, tinted, 1),
            ("absent, at every scale", none, frame, 1),
            ("absent again, one tile changed", none, changed, 1),
        ):
            spent = cpu_ms(lambda search=search, on=on: finish(search.measure(on, on.rect)), repeats)
            times.setdefault(label, []).append(spent)
        plain = cpu_ms(
            lambda t=present: cv2.matchTemplate(t.plane(image), t.plane(t.image), cv2.TM_CCOEFF_NORMED)
        )
        times.setdefault("OpenCV, grey, one scale", []).append(plain)
    for label, spent in times.items():
        print(f"{label}: {median(spent):.3f} ms")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    speed()
    accuracy()
