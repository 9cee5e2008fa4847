"""What the rest of the runtime may know about a sensor function, in place of its name."""

from enum import Flag, auto


class Trait(Flag):
    """Each function declares its traits in `FUNCTIONS`. An expression has those of all its parts."""

    NONE = 0
    NEEDS_FRAME = auto()  # It is undefined without a picture.
    READS_REGION = auto()  # It measures a part of the frame, which another program's window may cover.
    READS_WINDOWS = auto()  # It reads the list of windows, so it can decide without a picture.
    READS_TEXT = auto()  # It runs the text reader, which is slow and works off the tick.
    READS_NUMBER = auto()  # Its value is a number that is written on the screen.
    READS_INTEGER = auto()  # That number has no fraction.
    SEARCHES_TEXT = auto()  # It searches an area for a text, which is the slowest kind of reading.
    SEARCHES_IMAGE = auto()  # It searches an area for a template.
    SEES_HOVER = auto()  # The highlight under the pointer can change its value.
    ANY_CHANGE = auto()  # Any change satisfies it, so it does not tell one effect from another.
    REACTION = auto()  # It separates an effect from ambient motion, which must be watched beforehand.
    LOADING = auto()  # It says whether the program is loading.
    LOOKS_BACK = auto()  # It needs an earlier frame.
    EARLIER_VALUE = auto()  # It is `@`, whose value depends on when the action began.
    SAMPLED = auto()  # Its value is a sample, which is taken off the tick.
    READS_STORE = auto()  # It reads something other than the screen, so it can decide without a picture.
    MASKS_UNDEFINED = auto()  # It gives a value for an undefined argument.
