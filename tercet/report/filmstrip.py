"""One verdict's frames, made small enough for a page: the first whole, each later one as a patch on it."""

import base64
import hashlib
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import cv2
import numpy as np

from tercet.core.geometry import Point, Rect
from tercet.core.images import Image, as_bgra
from tercet.core.ports import Layout
from tercet.core.verdict import shown
from tercet.recording import Entry, Recording
from tercet.recording.reader import Shot
from tercet.sensors.difference import changed_pixels, largest_channel

BETWEEN = 8  # frames that are kept beside those before and after; a strip of ten fits a laptop's screen
AFTERWARDS = 1.0  # seconds shown past the decision, where a late answer would appear
# The longest side in pixels, and WebP's quality. Text stays legible before and after; the rest shows motion.
SHARP, ROUGH = (1920, 85), (960, 60)
THUMBNAIL = (160, 90)  # pixels on which frames are compared, to choose among them
MAX_BOXES = 16  # outlines of change on one frame; more would hide it
JOIN = 13  # pixels; changes nearer than this, such as a word's letters, share an outline
MAX_POINTS = 150  # of one sensor's plot, which is a few hundred pixels wide
ROUNDING = 1e-6  # seconds that a time may have lost in a subtraction
MAX_SERIES = 8
MAX_TEXT = 200  # characters of a plotted value


class PictureStore:
    """The page's pictures as data URLs, each stored once."""

    def __init__(self) -> None:
        self.pictures: list[str] = []
        self._numbers: dict[bytes, int] = {}

    def add(self, image: Image, side: int, quality: int) -> int:
        key = hashlib.sha256(f"{image.shape} {side}".encode() + image.tobytes()).digest()
        if key not in self._numbers:
            data = cv2.imencode(".webp", shrunk(image, side)[..., :3], [cv2.IMWRITE_WEBP_QUALITY, quality])[1]
            self._numbers[key] = len(self.pictures)
            self.pictures.append("data:image/webp;base64," + base64.b64encode(data.tobytes()).decode())
        return self._numbers[key]

    def keep_first(self, count: int) -> None:
        del self.pictures[count:]
        self._numbers = {key: number for key, number in self._numbers.items() if number < count}


def shrunk(image: Image, side: int) -> Image:
    scale = side / max(image.shape[:2])
    if scale >= 1:
        return image
    size = [max(1, round(length * scale)) for length in image.shape[1::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA))


@dataclass(frozen=True, slots=True)
class _Still:
    time: float
    image: Image
    layout: Layout
    thumbnail: Image


def filmstrip_of(recording: Recording, entry: Entry, until: float, store: PictureStore) -> dict[str, Any]:
    """Its frames and its sensors' values, up to `until` at most. Times are milliseconds from the action."""
    trial, late = entry.trial, entry.amendment
    zero, decided = sent_at(entry), decided_at(entry)
    last = max(decided, zero + late.after if late else 0)
    end = max(last, min(last + AFTERWARDS, until, recording.duration))

    def ms(time: float) -> int:
        return round((time - zero) * 1000)

    film: dict[str, Any] = {
        "from": ms(trial.began),
        "to": ms(end),
        "judged": ms(decided),
        "series": _series(recording, entry, end, zero),
        "frames": [],
    }
    before, after = recording.frame_at(trial.began), recording.frame_at(decided)
    if before is None or after is None:
        return film
    first, deciding = _shot_at(recording, trial.began), _shot_at(recording, decided)
    between = _most_different_frames(recording, trial.began, end, before, first.layout)
    stills = [
        (trial.began, before, first.layout, SHARP),
        *((still.time, still.image, still.layout, ROUGH) for still in between if still.time < decided),
        (decided, after, deciding.layout, SHARP),
        *((still.time, still.image, still.layout, ROUGH) for still in between if still.time > decided),
    ]
    film["base"] = store.add(before, *SHARP)
    film["after"] = 1 + sum(still.time < decided for still in between)
    for time, image, layout, how in stills:
        frame = {"at": ms(time), **_patch(before, image, how, store)}
        marks = _marks_to_hide(first.layout, layout, image.shape != before.shape, trial.point)
        film["frames"].append(frame | marks)
    if deciding.image is None:  # `frame_at` gives the last picture that there was
        film["frames"][film["after"]] = {
            "at": ms(decided),
            "size": film["frames"][0]["size"],
            "changed": [],
            "gone": True,
        }
    if is_late(entry):
        film["values"] = _values_at(recording, entry, decided)
    return film


def _shot_at(recording: Recording, time: float) -> Shot:
    shots = recording.shots(time)
    last = next(shots)
    for shot in takewhile(lambda shot: shot.time <= time, shots):
        last = shot
    return last


def _marks_to_hide(was: Layout, now: Layout, resized: bool, point: Point | None) -> dict[str, Any]:
    """Tells the page to hide the marks that belong to a window which this frame does not show."""
    if was.title != now.title and (resized or was.to_hands != now.to_hands):
        return {"window": now.title[:MAX_TEXT]}
    aimed_at = [each for each in was.own if point and each.rect and each.rect.contains(point)]
    return {"aimGone": True} if aimed_at and aimed_at[-1].rect not in now.popups else {}


def _values_at(recording: Recording, entry: Entry, time: float) -> dict[str, str]:
    """The sensors as a late success found them. The verdict has them as they were when it failed."""
    values = {name: value for _, name, value in recording.values(entry.trial.began, time)}
    return {name: shown(_brief(values[name])) for name in entry.verdict.after if name in values}


def is_late(entry: Entry) -> bool:
    return entry.amendment is not None and entry.amendment.late == "success"


def decided_at(entry: Entry) -> float:
    """The time of the frame that its final outcome rests on."""
    late = entry.amendment
    return entry.verdict.sent_at + late.after + ROUNDING if late and is_late(entry) else entry.trial.judged_at


def sent_at(entry: Entry) -> float:
    """When the judge's clock started or, if nothing was sent, when the verdict was reached."""
    return entry.trial.judged_at if entry.trial.delivered_at is None else entry.trial.delivered_at


def _most_different_frames(
    recording: Recording, start: float, end: float, first: Image, layout: Layout
) -> list[_Still]:
    """The frames that differ most from the one before, so that a brief toast outlasts a blinking caret."""

    def still(time: float, image: Image, layout: Layout) -> _Still:
        return _Still(
            time, image, layout, np.asarray(cv2.resize(image, THUMBNAIL, interpolation=cv2.INTER_AREA))
        )

    kept = [still(start, first, layout)]
    for shot in takewhile(lambda shot: shot.time <= end, recording.shots(start)):
        if shot.time > start and shot.new and shot.image is not None:
            kept.append(
                still(shot.time, np.asarray(cv2.cvtColor(shot.image, cv2.COLOR_BGRA2BGR)), shot.layout)
            )
        if len(kept) > BETWEEN + 1:
            steps = [cv2.norm(kept[n - 1].thumbnail, kept[n].thumbnail) for n in range(1, len(kept))]
            del kept[1 + steps.index(min(steps))]
    return kept[1:]


def _patch(base: Image, image: Image, how: tuple[int, int], store: PictureStore) -> dict[str, Any]:
    whole = Rect(0, 0, image.shape[1], image.shape[0])
    frame: dict[str, Any] = {"size": whole[2:], "changed": []}
    if image.shape != base.shape:
        return {**frame, "patch": store.add(image, *how), "place": whole}
    old, new = as_bgra(base), as_bgra(image)
    differing = Rect(*cv2.boundingRect(largest_channel(cv2.absdiff(old, new))))
    place = differing.grown(JOIN).overlap(whole)
    if not differing.area or place is None:
        return frame
    boxes = _outlines(changed_pixels(old[place.slices], new[place.slices]))
    return {
        **frame,
        "patch": store.add(image[place.slices], *how),
        "place": place,
        "changed": [box.moved(place.x, place.y) for box in boxes],
    }


def _outlines(mask: Image) -> list[Rect]:
    """Boxes round all of the mask. Specks are joined more widely until the boxes are few."""
    reach = JOIN
    while True:
        joined = cv2.dilate(mask, np.ones((reach, reach), np.uint8))
        contours = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        if len(contours) <= MAX_BOXES:
            return sorted(Rect(*cv2.boundingRect(contour)) for contour in contours)
        reach = 2 * reach + 1


def _series(recording: Recording, entry: Entry, end: float, zero: float) -> list[Any]:
    trial, verdict = entry.trial, entry.verdict
    # A retry's `before` is the first attempt's, so it is no value of this stretch of time.
    first = verdict.before if trial.origin_at >= trial.began else {}
    series = {name: [(trial.began, first[name])] if name in first else [] for name in verdict.after}
    for time, name, value in recording.values(trial.began, end):
        if name in series and not (series[name] and series[name][-1][1] == value):
            series[name].append((time, value))
    plotted = []
    for name, points in list(series.items())[:MAX_SERIES]:
        points = points or [(trial.judged_at, verdict.after[name])]
        thinned = [*points[: -1 : -(-len(points) // MAX_POINTS)], points[-1]]
        plotted.append([name, [[round((time - zero) * 1000), _brief(value)] for time, value in thinned]])
    return plotted


def _brief(value: Any) -> Any:
    return value[:MAX_TEXT] if isinstance(value, str) else round(value, 4) if type(value) is float else value
