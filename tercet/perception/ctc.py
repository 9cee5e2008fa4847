"""Turns the outputs of a network that was trained with CTC into places, each with its candidates."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

FAINT = 0.01  # probability; a frame below this has no part in reporting a character
PLAIN = 0.99  # probability; the other candidates of so sure a character are not worked out
BEAM = 12  # spellings of a few frames that are followed
BLANK, SPACE = -1, 0  # in place of a class; and the class of a space


class Place(NamedTuple):
    frame: int  # where the character is reported most strongly
    candidates: dict[int, float]  # the probability of each class, and of BLANK


def places(reports: Any, classes: Any) -> list[Place]:
    """`reports` is each frame's probability of not being blank, and `classes` its distribution if so."""
    frames = np.flatnonzero(reports > FAINT)
    if not len(frames):
        return []
    report, joint = reports[frames], classes[frames] * reports[frames, None]
    # Frames are independent unless they are neighbours that may report the same character.
    linked = (np.diff(frames) == 1) & (np.einsum("ij,ij->i", joint[1:], joint[:-1]) > FAINT / 2)
    fresh, last = np.append(True, ~linked), np.append(~linked, True)
    starts, group = np.flatnonzero(fresh), fresh.cumsum() - 1
    peaks = np.lexsort((-report, group))[starts]
    best = joint[peaks].argmax(axis=1)
    # A group spells just one character if no frame names another, none inside is blank, and some is not.
    own = joint[np.arange(len(frames)), best[group]]
    single = np.multiply.reduceat(np.where(fresh | last, own + 1 - report, own), starts)
    single -= np.multiply.reduceat(1 - report, starts)
    found, ends = [], [*starts[1:].tolist(), len(frames)]
    rows = zip(starts.tolist(), ends, frames[peaks].tolist(), best.tolist(), single.tolist(), strict=True)
    for start, end, peak, name, chance in rows:
        if chance > PLAIN:
            found.append(Place(peak, {name: chance}))
        else:
            found += _compared(*_spellings(frames[start:end].tolist(), joint[start:end]), peak)
    return found


def _spellings(frames: list[int], joint: Any) -> tuple[dict[tuple[int, ...], float], dict[Any, Any]]:
    """A beam search: the probability of each spelling, and the frames of its characters."""
    beam: dict[tuple[tuple[int, ...], bool], float] = {
        ((), True): 1.0
    }  # a spelling, and whether a blank follows
    where: dict[tuple[int, ...], tuple[float, tuple[int, ...]]] = {(): (1.0, ())}
    for frame, row in zip(frames, joint, strict=True):
        names = np.flatnonzero(row > FAINT / 3)
        options, blank = list(zip(names.tolist(), row[names].tolist(), strict=True)), 1 - float(row.sum())
        old, beam = sorted(beam.items(), key=lambda item: -item[1])[:BEAM], defaultdict(float)
        for (text, parted), chance in old:
            beam[text, True] += chance * blank
            for name, share in options:
                if text[-1:] == (name,) and (name == SPACE or not parted):
                    beam[text, False] += chance * share
                    continue
                beam[longer := (*text, name), False] += chance * share
                where[longer] = max(where.get(longer, (0.0, ())), (chance * share, (*where[text][1], frame)))
    spellings: dict[tuple[int, ...], float] = defaultdict(float)
    for (text, _), chance in beam.items():
        spellings[text] += chance
    return spellings, where


def _compared(spellings: dict[tuple[int, ...], float], where: dict[Any, Any], peak: int) -> list[Place]:
    """A place for each character of the best spelling, and for those that others have besides."""
    best = max(spellings, key=lambda text: spellings[text])
    found = {(at, 1): Place(frame, defaultdict(float)) for at, frame in enumerate(where[best][1])}
    for text, chance in spellings.items():
        same = 0  # characters at the end
        while same < min(len(text), len(best)) and text[-1 - same] == best[-1 - same]:
            same += 1
        own, theirs = len(best) - same, len(text) - same
        for at in range(len(best)):
            found[at, 1].candidates[best[at] if at >= own else text[at] if at < theirs else BLANK] += chance
        if theirs > own:
            extra = found.setdefault((own, 0), Place(where[text][1][own] if best else peak, {BLANK: 1.0}))
            extra.candidates[text[own]] = extra.candidates.get(text[own], 0.0) + chance
            extra.candidates[BLANK] -= chance
    return [found[key] for key in sorted(found)]
