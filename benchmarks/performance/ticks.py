"""What a tick costs, beside one copy of the frame."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

import tercet
from benchmarks import colour
from benchmarks.performance.rows import Faster, Row
from benchmarks.performance.stage import Stage
from benchmarks.timing import interleaved, spread, time_ticks
from tercet.core.geometry import Rect
from tercet.core.workers import InlineWorkers
from tercet.sensors.changes import ChangeMap
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program, sensor_source
from tercet.sensors.view import View
from tercet.worlds import VirtualClock

COPY = "one copy of the frame"
TICKS = 900
WARMING = 30  # ticks
IDLE_SECONDS = 15


@dataclass
class Film:
    """The stage's frame, on which a patch of 2% changes in another place each time. It times a copy too."""

    stage: Stage
    clock: VirtualClock = field(default_factory=VirtualClock)
    copies: list[float] = field(default_factory=list)
    fresh = True

    def __post_init__(self) -> None:
        self._now, self._spare = self.stage.frame.copy(), self.stage.frame.copy()
        random, kept = np.random.default_rng(0), [self.stage.counter.grown(48), *self.stage.buttons]
        places = (colour.PATCH.moved(*map(int, random.integers(0, (1648, 927)))) for _ in range(10 * TICKS))
        self._places = [place for place in places if not any(place.overlap(rect) for rect in kept)]

    def grab(self) -> np.ndarray:
        self.place = self._places[len(self.copies) % len(self._places)]
        self._now[self.place.slices] ^= 0x55
        began = time.perf_counter()
        np.copyto(self._spare, self._now)
        self.copies.append(time.perf_counter() - began)
        return self._now.copy()


class DamagedFilm(Film):
    """It says where the patch is, as the screens of X11 and VNC do."""

    def damaged_rects(self) -> list[Rect]:
        return [self.place]


def mixed_sensors(stage: Stage) -> tuple[str, str]:
    """64 sensors, and a postcondition that needs every one of them on every frame and never comes true."""
    written = [
        *(
            f"region_fraction({rect}, hue={list(hue)}, saturation>0.5)"
            for rect, hue in zip(colour.RECTS[:44], colour.HUES, strict=False)
        ),
        *(f"region_brightness({rect})" for rect in colour.RECTS[44:52]),
        *(f'bar_fill({rect._replace(height=16)}, color="#2757d6")' for rect in colour.RECTS[52:59]),
        f"region_integer({stage.counter})",
        *(f'template_present("button{number}")' for number in range(len(stage.buttons))),
    ]
    numbers, truths = range(60), range(60, len(written))
    expect = (
        f"max({', '.join(f's{n}' for n in numbers)}) < 0 or not ({' and '.join(f's{n}' for n in truths)})"
    )
    return "\n".join(f"s{number} = {text}" for number, text in enumerate(written)), expect


def whole_tick(stage: Stage) -> Iterator[Row]:
    sensors, expect = mixed_sensors(stage)
    works = {
        "a whole tick: 64 mixed sensors, the judge, 2% changing, with damage regions": (
            DamagedFilm(stage),
            1.5,
        ),
        "the same on a Screen without them": (Film(stage), None),
    }
    for work, (film, target) in works.items():
        with tercet.attach(
            None, sensors, atlas=stage.folder / "atlas", screen=film, clock=film.clock
        ) as runtime:
            assert runtime.read(expect) is False
            ticks = time_ticks(runtime, capture=False)
            runtime.wait(expect, respond=TICKS, timeout=TICKS / 30)
        tick, copy = spread([elapsed for elapsed, _ in ticks[WARMING:TICKS]]), spread(film.copies[WARMING:])
        yield Row(work, tick, COPY, copy, target)


def one_postcondition(stage: Stage) -> Iterator[Row]:
    source, atlas = sensor_source('lamp = region_fraction([900, 500, 40, 40], color="#26a269")', None)
    expect = Program(source, Instruments(atlas, InlineWorkers())).condition("lamp > @lamp + 0.5")
    changes, picture, spare = ChangeMap(), stage.frame.copy(), stage.frame.copy()
    views = [View(changes.advance(picture))] * 2

    def change() -> None:
        picture[Rect(900, 500, 40, 40).slices] ^= 0x55
        views[1] = View(changes.advance(picture), base=views[0])

    works = {
        "ours": (change, lambda: expect.evaluate(views[1])),
        COPY: (lambda: None, lambda: np.copyto(spare, picture)),
    }
    took = interleaved(works, 300)
    yield Row("one postcondition over a small region", took["ours"], COPY, took[COPY], target=0.1)


def still_screen(stage: Stage) -> Iterator[Row]:
    spare, (sensors, _) = stage.frame.copy(), mixed_sensors(stage)
    with tercet.attach(sensors=sensors, atlas=stage.folder / "atlas") as runtime:
        runtime.settle()
        ticks, used = time_ticks(runtime), time.process_time()
        time.sleep(IDLE_SECONDS)
        share = 100 * (time.process_time() - used) / IDLE_SECONDS
    rested = (
        lambda: time.sleep(1 / 30),
        lambda: np.copyto(spare, stage.frame),
    )  # as a tick comes after a rest
    copy = interleaved({COPY: rested}, 150)[COPY]
    tick = spread([elapsed for elapsed, _ in ticks])
    yield Row("a tick on a still live screen, with capture", tick, COPY, copy, target=0.5)
    yield Row("an idle run", share, "a core", 100, target=0.03, unit="%")


def colours(stage: Stage) -> Iterator[Row]:
    took = colour.measure(stage.frame)
    theirs = took["OpenCV"]
    yield Faster("64 colour sensors by `Sensors.read`, all pixels changing", took["all"], "OpenCV", theirs, 4)
    yield Faster("the same with 2% changing", took["some"], "OpenCV", theirs, 4)
