"""A stretch of a recording as image files or a video. Like the recording, they are for its owner only."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from tercet.core.errors import TercetError
from tercet.core.images import Image
from tercet.core.writing import PRIVATE, replacing, write_file
from tercet.recording.reader import Recording

CODECS = {".mp4": "mp4v", ".avi": "FFV1", ".mkv": "FFV1"}  # FFV1 is lossless
VIDEO_RATE = 30  # frames a second
STILL_BEAT = 0.25  # seconds between the images of a still screen, so that `verify` sees no gap


def _require_new(path: Path) -> None:
    if path.exists():
        raise TercetError(f"{path}: the file exists already; remove it, or choose another name")


def write_new(path: Path, data: bytes) -> Path:
    _require_new(path)
    write_file(path, data, PRIVATE)
    return path


def write_image(path: Path, image: Image) -> Path:
    return write_new(path, cv2.imencode(".png", image)[1].tobytes())


def _pictures(recording: Recording, start: float, end: float) -> Iterator[tuple[float, Image | None, bool]]:
    for shot in recording.shots(start):
        if shot.time > end:
            return
        yield max(0.0, shot.time - start), None if shot.image is None else shot.image[..., :3], shot.new


def write_images(recording: Recording, start: float, end: float, folder: Path) -> None:
    """Each is named by its time in milliseconds from `start`."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TercetError(f"{folder}: it exists already; name a new or empty folder")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    written, last = -math.inf, None
    for time, image, new in _pictures(recording, start, end):
        last = None if image is None else (time, image.copy() if new or last is None else last[1])
        if last is not None and (new or time - written >= STILL_BEAT) and round(time * 1000) > written * 1000:
            written = round(time * 1000) / 1000
            write_image(folder / f"{round(time * 1000):06}.png", last[1])
    if last is not None and round(last[0] * 1000) > round(written * 1000):
        write_image(folder / f"{round(last[0] * 1000):06}.png", last[1])


def write_video(recording: Recording, start: float, end: float, path: Path) -> None:
    """Of the first frame's size, made even. A later frame of another size is cut or padded to it."""
    first = next((image for _, image, _ in _pictures(recording, start, end) if image is not None), None)
    if first is None:
        raise TercetError(f"{recording.path}: there was no picture then")
    height, width = (side + side % 2 for side in first.shape[:2])
    _require_new(path)
    codec = cv2.VideoWriter.fourcc(*CODECS[path.suffix.lower()])
    with replacing(path, PRIVATE) as draft:
        video = cv2.VideoWriter(str(draft), codec, VIDEO_RATE, (width, height))
        if not video.isOpened():
            raise TercetError(f"{path}: this OpenCV cannot write such a video; export images instead")
        try:
            count = _write_frames(video, _pictures(recording, start, end), width, height)
        finally:
            video.release()
        if _count_frames(draft) < count:  # OpenCV raises nothing when a write fails
            raise TercetError(f"{path}: cannot be written (the video came out short; the disk may be full)")


def _write_frames(
    video: cv2.VideoWriter, pictures: Iterator[tuple[float, Image | None, bool]], width: int, height: int
) -> int:
    canvas, count = np.zeros((height, width, 3), np.uint8), 0
    for time, image, new in pictures:
        while count and count < round(time * VIDEO_RATE):
            video.write(canvas)
            count += 1
        if new:
            canvas[:] = 0
            if image is not None:
                canvas[: image.shape[0], : image.shape[1]] = image[:height, :width]
        if not count:
            video.write(canvas)
            count = 1
    video.write(canvas)
    return count + 1


def _count_frames(path: Path) -> int:
    video, count = cv2.VideoCapture(str(path)), 0
    while video.grab():
        count += 1
    video.release()
    return count
