"""A whole run as frames to play. Each is a grid of tiles, so what stands still is stored once."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from tercet.core.images import Image
from tercet.recording import Recording
from tercet.recording.reader import Shot
from tercet.report.filmstrip import PictureStore, shrunk

SHORTEST_STEP = 0.1  # seconds between frames; enough to follow what happens
FAR = 10.0  # seconds; to a later frame it is quicker to start from a key frame than to paint all between
SIDE, QUALITY = 960, 75  # the longest side in pixels, and WebP's quality
TILE = 96  # pixels; smaller tiles would cost more in headers than they save
NUMBER_BYTES = 6  # for naming one tile of one frame


def timelapse_of(recording: Recording, most: int, room: int, store: PictureStore) -> dict[str, Any]:
    """Up to `most` frames. They are taken coarse to fine, so wherever the room ends they span the run."""
    steps = max(1, min(most - 1, int(recording.duration / SHORTEST_STEP)))
    # The steps with the most trailing zero bits halve the widest gaps that are left.
    order = sorted(range(steps + 1), key=lambda n: -math.inf if n in (0, steps) else -(n & -n))
    frames: dict[float, dict[str, Any]] = {}
    for time, image in _pictures(recording, (recording.duration * (step / steps) for step in order)):
        had = len(store.pictures)
        frame = {} if image is None else _tiled(shrunk(image, SIDE), store)
        room -= sum(map(len, store.pictures[had:])) + NUMBER_BYTES * len(frame.get("tiles", ()))
        if room < 0:
            store.keep_first(had)
            break
        frames[time] = frame
    times = sorted(frames)
    changes = [time for n, time in enumerate(times) if not n or frames[time] != frames[times[n - 1]]]
    return {
        "length": round(recording.duration * 1000),
        "every": round(recording.duration * 1000 / max(1, len(times) - 1)),
        "tile": TILE,
        "frames": [{"at": round(time * 1000), **frames[time]} for time in changes],
    }


def _pictures(recording: Recording, times: Iterable[float]) -> Iterator[tuple[float, Image | None]]:
    """The picture at each time, to within a tick. The next one is painted over it."""
    gaps, last = recording.gaps(), math.inf
    shots: Iterator[Shot] = iter(())
    shot = None
    for time in times:
        if not last <= time <= last + FAR:
            shots = recording.shots(time)
            shot = next(shots, None)
        else:
            while shot is not None and shot.time < time:
                shot = next(shots, None)
        last, lost = time, any(gap.began <= time <= gap.ended for gap in gaps)
        yield time, None if shot is None or lost else shot.image


def _tiled(image: Image, store: PictureStore) -> dict[str, Any]:
    height, width = image.shape[:2]
    tiles = [
        store.add(image[y : y + TILE, x : x + TILE], TILE, QUALITY)
        for y in range(0, height, TILE)
        for x in range(0, width, TILE)
    ]
    return {"size": [width, height], "tiles": tiles}
