"""Timed frames from a folder of images or a video file."""

import math
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2

from tercet.core.errors import TercetError
from tercet.core.files import read_bytes
from tercet.core.images import MAX_FILE_BYTES, Image, as_bgra, decode_image, opened_image
from tercet.core.ports import UNCHANGED

IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".ppm", ".pgm"}
)
MAX_FPS = 1000.0
GIF_DELAYS = (20, 100)  # milliseconds: players show a frame with less than the first for the second
UNCOUNTED = frozenset({".mkv", ".webm", ".avi"})  # these state a length, and OpenCV estimates a count from it
UNEVEN = 1.5  # times the stated period; a longer interval means that unchanged frames were left out
REPEAT = 0.05  # seconds between the repeats of a lasting frame, unless the file shows a pace of its own


@dataclass(frozen=True, slots=True)
class Footage:
    count: int | None
    frames: Iterator[tuple[float, Any]]  # seconds and picture, read one at a time
    lasting: bool = False  # each frame lasts until the next, and a last `UNCHANGED` marks the end


def open_footage(path: Path, fps: float | None = None) -> Footage:
    if fps is not None and not 0 < fps <= MAX_FPS:
        raise TercetError(f"the frame rate must be above 0 and at most {MAX_FPS:g}, not {fps:g}")
    if path.is_dir():
        timed = _timed_images(path, fps)
        return Footage(len(timed), _read_images(timed))
    if not path.exists():
        raise TercetError(f"{path}: no such file or folder")
    if path.suffix.lower() == ".gif":
        return Footage(None, _read_gif(path, fps), lasting=fps is None)
    return _open_video(path, fps)


def repeated(
    frames: Iterable[tuple[float, Any]], max_gap: float, start: float, end: float
) -> Iterator[tuple[float, Any]]:
    """The frames, with `UNCHANGED` wherever one lasts longer than `max_gap` between `start` and `end`."""
    last, pace = math.inf, math.inf
    for time, picture in frames:
        if time - last > max_gap:
            step = pace if REPEAT < pace <= max_gap else REPEAT
            first = max(last, start)
            for count in range(1, int((min(time, end) - first) / step)):
                yield first + count * step, UNCHANGED
        elif time > last:
            pace = min(pace, time - last)
        yield time, picture
        last = time


def images_in(folder: Path) -> list[Path]:
    """The folder's images in natural order, without the hidden files that systems leave beside them."""
    images = [
        entry
        for entry in folder.iterdir()
        if entry.suffix.lower() in IMAGE_SUFFIXES and not entry.name.startswith(".") and entry.is_file()
    ]
    if not images:
        inner = "; its frames seem to be in the folder `frames`" if (folder / "frames").is_dir() else ""
        raise TercetError(f"{folder}: the folder holds no images{inner}")
    return sorted(images, key=_natural)


def _natural(path: Path) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def _timed_images(folder: Path, fps: float | None) -> list[tuple[float, Path]]:
    images = images_in(folder)
    numbered = [image for image in images if re.fullmatch(r"[0-9]+(\.[0-9]+)?", image.stem)]
    if fps is not None:
        series = [image for image in images if re.search(r"[0-9]", image.stem)]
        chosen = series if 2 * len(series) > len(images) else images  # a stray "thumbnail.png" is no frame
        return [(index / fps, image) for index, image in enumerate(chosen)]
    if 2 * len(numbered) <= len(images):
        stray = next(image for image in images if image not in numbered)
        raise TercetError(f"{stray}: not named by its time in milliseconds, as 1250.png is; give --fps")
    timed: dict[float, Path] = {}
    for image in numbered:
        twin = timed.setdefault(float(image.stem) / 1000, image)
        if twin != image:
            raise TercetError(f"{image}: {twin.name} is named by the same time; remove one of them")
    return sorted(timed.items())


def _read_images(timed: list[tuple[float, Path]]) -> Iterator[tuple[float, Image]]:
    last: tuple[bytes, Image] | None = None
    for time, path in timed:
        data = read_bytes(path, MAX_FILE_BYTES)
        if last is None or data != last[0]:
            last = data, decode_image(data, str(path))
        yield time, last[1]


def _read_gif(path: Path, fps: float | None) -> Iterator[tuple[float, Any]]:
    """Through Pillow, since OpenCV does not tell how long the last frame lasts."""
    from PIL import ImageSequence

    elapsed = 0
    with opened_image(read_bytes(path, MAX_FILE_BYTES), str(path)) as gif:
        for index, picture in enumerate(ImageSequence.Iterator(gif)):
            yield index / fps if fps else elapsed / 1000, as_bgra(picture, str(path))
            delay = picture.info.get("duration", 0)
            elapsed += delay if delay >= GIF_DELAYS[0] else GIF_DELAYS[1]
    if fps is None:
        yield elapsed / 1000, UNCHANGED


def _open_video(path: Path, fps: float | None) -> Footage:
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # or FFmpeg prints its own complaints beside ours
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    video = cv2.VideoCapture(str(path.resolve()))
    if path.suffix.lower() in IMAGE_SUFFIXES or not video.isOpened():
        raise TercetError(f"{path}: not a video that can be opened, a recording, or a folder of images")
    count = video.get(cv2.CAP_PROP_FRAME_COUNT)
    return Footage(int(count) if count > 0 else None, _read_video(video, path, fps), lasting=fps is None)


def _read_video(video: cv2.VideoCapture, path: Path, fps: float | None) -> Iterator[tuple[float, Any]]:
    rate, count = video.get(cv2.CAP_PROP_FPS), video.get(cv2.CAP_PROP_FRAME_COUNT)
    period = 1 / (rate if rate > 0 else 30)
    time, index, uneven = -math.inf, 0, False
    try:
        while (read := video.read())[0]:
            stated = index / fps if fps else video.get(cv2.CAP_PROP_POS_MSEC) / 1000
            uneven |= index > 0 and stated - time > UNEVEN * period
            time = stated if stated > time else time + period
            yield time, as_bgra(read[1], str(path))
            index += 1
    finally:
        video.release()
    if not index:
        raise TercetError(f"{path}: no frame of the video can be decoded")
    # A file that was cut short also ends before its stated length, and its last frame must not fill that.
    whole = index == count or (uneven and path.suffix.lower() in UNCOUNTED)
    if fps is None and whole and count * period > time + UNEVEN * min(period, REPEAT):
        yield count * period, UNCHANGED
