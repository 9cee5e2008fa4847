"""A clock that has not been seen to tick, known by what it says."""

import re
from typing import Literal

from tercet.core.frame import Frame
from tercet.core.geometry import Rect
from tercet.sensors.instruments import Instruments
from tercet.sensors.measure import Undefined
from tercet.verification.shapes import CLOCK, fits

Form = Literal["long", "short"]  # 10:42:17, and 10:42

_TIME = re.compile(r"(?<![\d:])(?:(\d{1,2}):)?(\d{1,2}):(\d\d)(?![\d:])")
LONGEST_STEP = {"long": 10, "short": 3}  # in its last unit: how far a clock may have gone since the action
DIGIT = 10  # pixels high; what a tick leaves changed may be only a stroke of one
ROOM = (7, 3, 1)  # times a digit's height, to the left, to the right and above, that the whole time needs


def tick_at(
    instruments: Instruments, old: Frame, new: Frame, rect: Rect, running: bool
) -> Form | Undefined | None:
    """The form of the time that `rect` is part of, if that has gone a little up or down.

    Of a clock that is known to be `running`, any step will do.
    """
    if not fits(rect, CLOCK) or old.size != new.size:
        return None
    left, right, above = (max(rect.height, DIGIT) * times for times in ROOM)
    around = Rect(rect.x - left, rect.y - above, rect.width + left + right, rect.height + 2 * above)
    times = []
    for frame in (old, new):
        lines = instruments.read_lines(frame, around.overlap(frame.rect) or rect)
        if isinstance(lines, Undefined):
            return lines if lines.pending else None
        found = _TIME.search(" ".join(line.text for line in lines if line.rect.overlap(rect)))
        if found is None:
            return None
        times.append(found)
    was, now = (int(time[2]) * 60 + int(time[3]) for time in times)
    form: Form = "short" if times[1][1] is None else "long"
    turned = (times[0][3], times[1][3]) == ("59", "00")  # as from 12:59 to 1:00
    return (
        form
        if running or turned or 0 < min((now - was) % 3600, (was - now) % 3600) <= LONGEST_STEP[form]
        else None
    )
