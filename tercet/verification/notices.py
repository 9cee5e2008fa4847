"""Looks for a loading word or placeholders among what has changed since the action."""

from collections import Counter
from collections.abc import Callable
from functools import partial, reduce

import cv2

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.core.ports import Job
from tercet.core.recent import Recent
from tercet.core.workers import Question
from tercet.perception.elements import Elements
from tercet.perception.page import Line
from tercet.sensors.difference import changed_pixels
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import PENDING, Undefined
from tercet.verification.hover import FEWEST_PIXELS
from tercet.verification.kernels import LINK
from tercet.verification.loading import loading_word, says_over
from tercet.verification.motion import Motion
from tercet.verification.reaction import ChangedArea
from tercet.verification.skeleton import has_skeleton

TEXT_MARGIN = 24  # pixels around a change, so that a word of which only a part changed is read whole
SMALLEST_NOTICE = (16, 7)  # pixels, of a changed patch that could hold a part of a loading word
CHOICES = ("menuitem", "checkbox", "radio")  # a button, a tab or a field may itself say that it is busy
# The most labels, such as Chinese ones, that go to the second reader, at about 20 ms each.
GLANCE = 12  # once the result is there to be seen, so that it is confirmed without delay
SEARCH = 200  # before a step is given up


class Notices:
    def __init__(self, instruments: Instruments, motion: Motion) -> None:
        self._instruments = instruments
        self._motion = motion
        self._found: Recent[tuple[int, int], str] = Recent(4)
        self._last: tuple[Frame, Rect, int, str] | None = None  # the last answer, and what it rests on
        self._skeletons: Recent[tuple[int, Rect], Job[bool]] = Recent(4)

    def find(
        self,
        before: Frame | None,
        frame: Frame,
        changes: Callable[[Frame], tuple[ChangedArea, ...]],
        labels: int,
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
            known, where, reread, notice = self._last
            covered = where.grown(TEXT_MARGIN // 2).encloses(area) and (notice or reread >= labels)
            if covered and _same(known, frame, where):
                return notice
        skeleton = before is not None and self._has_skeleton(before, frame, area)
        if skeleton is None:
            return PENDING
        found = "placeholders" if skeleton else self._word(patches, area, before, frame, labels)
        if not isinstance(found, Undefined):
            self._last = frame, area, labels, found
        return found

    def _has_skeleton(self, before: Frame, frame: Frame, area: Rect) -> bool | None:
        """None while the search for it, or that in an earlier frame, is under way."""
        job = self._skeletons.get(key := (frame.stamp, area))
        if job is None:
            if not all(each.done for each in self._skeletons.values()):
                return None
            work = Question("skeleton", partial(has_skeleton, before, frame, area))
            job = self._instruments.workers.start(work, "search", frame.image[area.slices])
            self._skeletons[key] = job
        if job.error is not None:
            raise job.error
        return job.result

    def _word(
        self, patches: list[Rect], area: Rect, before: Frame | None, frame: Frame, labels: int
    ) -> str | Undefined:
        possible = self._instruments.any_line(loading_word, frame, area, labels)
        if possible is not True:
            return possible if isinstance(possible, Undefined) and possible.pending else ""
        lines = self._instruments.read_lines(frame, area, labels)
        if isinstance(lines, Undefined):
            return lines if lines.pending else ""
        touched = new = [line for line in lines if any(line.rect.overlap(patch) for patch in patches)]
        if not any(loading_word(line.text) for line in touched):
            return ""
        added, count = Counter(map(_letters, lines)), len(touched)
        if before is not None and before.size == frame.size:
            earlier = self._instruments.read_lines(before, area, labels)
            if isinstance(earlier, Undefined) and earlier.pending:
                return earlier
            # What only scrolled or is now partly covered is not new. A dimmed line may be read a little
            # differently, but it keeps its box.
            old = () if isinstance(earlier, Undefined) else earlier
            texts, boxes = Counter(map(_letters, old)), {line.rect for line in old}
            added -= texts
            new = [line for line in touched if added[_letters(line)]]
            moved = (_letters(line) for line in new if line.rect not in boxes)
            count = sum(not any(letters in text for text in texts) for letters in moved)
        for line in new:
            word = loading_word(line.text, count)
            if word is not None and not any(self._supersedes(other, line) for other in touched):
                named = self._instruments.of_elements(
                    ("names", line.rect), partial(_is_a_name, line.rect), frame
                )
                if named is not True:
                    return named if isinstance(named, Undefined) else word
        return ""

    def _supersedes(self, other: Line, notice: Line) -> bool:
        """In a terminal or a log the word stays, and the next line tells how it ended."""
        height = notice.rect.height
        below = height / 2 < other.rect.y - notice.rect.y < 2 * height
        if not below or abs(other.rect.x - notice.rect.x) > height / 2:
            return False
        drawn = [self._motion.last_moved(Rect(*line.rect.centre, 1, 1).grown(2)) for line in (notice, other)]
        return says_over(other.text) or drawn[1] > drawn[0] + LINK


def _is_a_name(rect: Rect, elements: Elements) -> bool:
    """Whether the words are those of something to choose, such as the check box "Loading images"."""
    element = elements.at(rect.centre)
    return element is not None and element.role in CHOICES and element.enabled is True


def _letters(line: Line) -> str:
    """A narrow space may be seen in one picture and not in the next."""
    return line.text.replace(" ", "")


def _same(one: Frame, other: Frame, area: Rect) -> bool:
    if one.size != other.size:
        return False
    if one.version(area) == other.version(area):
        return True
    return cv2.countNonZero(changed_pixels(one.image[area.slices], other.image[area.slices])) < FEWEST_PIXELS
