"""Looks for a loading word or placeholders among what has changed since the action."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

import cv2

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.ports import Job
from tercet.core.recent import Recent
from tercet.sensors.difference import changed_pixels
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import PENDING, Undefined
from tercet.sensors.text import Line, Readers
from tercet.sensors.text.skimming import new_labels, only_scrolled
from tercet.verification.hover import FEWEST_PIXELS
from tercet.verification.kernels import LINK
from tercet.verification.loading import loading_word, says_over
from tercet.verification.motion import Motion
from tercet.verification.reaction import Change
from tercet.verification.skeleton import has_skeleton

TEXT_MARGIN = 24  # pixels around a change, so that a word of which only a part changed is read whole
SMALLEST_NOTICE = (16, 7)  # pixels, of a changed patch that could hold a part of a loading word
# The most labels that are skimmed on a page full of text, at about 13 ms each.
GLANCE = 12  # once the result is there to be seen, so that it is confirmed without delay
SEARCH = 200  # before a step is given up


@dataclass(frozen=True, slots=True)
class _Survey:
    places: tuple[Rect, ...] = ()  # to read
    labels: int | None = None  # how many are new on the whole page, if the places are only parts of it
    skeleton: bool = False


class Notices:
    def __init__(self, instruments: Instruments, motion: Motion) -> None:
        self._instruments = instruments
        self._motion = motion
        self._found: Recent[tuple[int, int], str] = Recent(4)
        self._last: tuple[Frame, Rect, int, str] | None = None  # the last answer, and what it rests on
        self._surveys: Recent[tuple[int, Rect, int], Job[_Survey]] = Recent(4)

    def find(
        self, before: Frame | None, frame: Frame, changes: Callable[[Frame], tuple[Change, ...]], labels: int
    ) -> str | Undefined:
        """The words that say that the program is busy, "placeholders", or "" for neither."""
        notice: str | Undefined | None = self._found.get((frame.stamp, labels))
        if notice is None:
            patches = [
                change.rect
                for change in changes(frame)
                if change.rect.width >= SMALLEST_NOTICE[0] and change.rect.height >= SMALLEST_NOTICE[1]
            ]
            notice = self._among(patches, before, frame, labels) if patches else ""
            if not isinstance(notice, Undefined):
                self._found[frame.stamp, labels] = notice
        return notice

    def _among(self, patches: list[Rect], before: Frame | None, frame: Frame, labels: int) -> str | Undefined:
        area = reduce(Rect.union, patches).grown(TEXT_MARGIN).overlap(frame.rect) or frame.rect
        # Reading is slow, and a caret, a clock or noise elsewhere makes every frame a new one.
        if self._last is not None:
            known, where, skimmed, notice = self._last
            covered = where.grown(TEXT_MARGIN // 2).encloses(area) and (notice or skimmed >= labels)
            if covered and _same(known, frame, where):
                return notice
        survey = self._surveyed(area, before, frame, labels)
        if survey is None:
            return PENDING
        found: str | Undefined = "placeholders" * survey.skeleton
        for place in survey.places:
            if (found := self._word(patches, place, before, frame, survey.labels)) != "":
                break
        if not isinstance(found, Undefined):
            self._last = frame, area, labels, found
        return found

    def _surveyed(self, area: Rect, before: Frame | None, frame: Frame, labels: int) -> _Survey | None:
        """None while it, or that of an earlier frame, is under way."""
        job = self._surveys.get(key := (frame.stamp, area, labels))
        if job is None:
            if not all(each.done for each in self._surveys.values()):
                return None
            work = partial(_survey, self._instruments.readers, before, frame, area, labels)
            job = self._surveys[key] = self._instruments.workers.start(
                work, "search", frame.image[area.slices]
            )
        if job.error is not None:
            raise job.error
        return job.result

    def _word(
        self, patches: list[Rect], area: Rect, before: Frame | None, frame: Frame, count: int | None
    ) -> str | Undefined:
        lines = self._instruments.read_lines(frame, area)
        if isinstance(lines, Undefined):
            return lines if lines.pending else ""
        new = [line for line in lines if any(line.rect.overlap(patch) for patch in patches)]
        for line in new:
            word = loading_word(line.text, count or len(new))
            if word is None or any(self._supersedes(other, line) for other in new):
                continue
            if before is None or before.size != frame.size:
                return word
            earlier = self._instruments.read_lines(before, area)
            if isinstance(earlier, Undefined):
                return earlier if earlier.pending else word
            if sum(old.text == line.text for old in earlier) < sum(now.text == line.text for now in lines):
                return word
        return ""

    def _supersedes(self, other: Line, notice: Line) -> bool:
        """In a terminal or a log the word stays, and the next line tells how it ended."""
        height = notice.rect.height
        below = height / 2 < other.rect.y - notice.rect.y < 2 * height
        if not below or abs(other.rect.x - notice.rect.x) > height / 2:
            return False
        drawn = [self._motion.last_moved(Rect(*line.rect.centre, 1, 1).grown(2)) for line in (notice, other)]
        return says_over(other.text) or drawn[1] > drawn[0] + LINK


def _survey(readers: Readers, before: Frame | None, frame: Frame, area: Rect, most: int) -> _Survey:
    """The whole area is to be read or, if it is full of text, only the labels that skim like notices."""
    if before is not None and has_skeleton(before, frame, area):
        return _Survey(skeleton=True)
    old = before.image if before is not None and before.size == frame.size else None
    labels = new_labels(old, frame.image, area)
    if labels is None:
        return _Survey((area,))
    places = (
        label.grown(max(TEXT_MARGIN, 3 * label.height)).overlap(frame.rect) or label
        for label in labels[:most]
        if (old is None or not only_scrolled(old, frame.image, label))
        and loading_word(readers.skim(frame.image, label), len(labels))
    )
    return _Survey(tuple(places), len(labels))


def _same(one: Frame, other: Frame, area: Rect) -> bool:
    if one.size != other.size:
        return False
    if one.version(area) == other.version(area):
        return True
    return cv2.countNonZero(changed_pixels(one.image[area.slices], other.image[area.slices])) < FEWEST_PIXELS
