"""Runs Tercet's own screen-text network on lines, and turns its output into glyphs.

For every STEP columns of its input (a frame) the network says whether it reports a character there, as in
CTC. It also gives the shape, the accents, the kind and the box of the glyph that the frame lies in.
"""

import itertools
import statistics
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from tercet.core.images import Image
from tercet.perception import ctc
from tercet.perception.alphabet import ACCENTS, CHARACTERS, SHAPES, split
from tercet.perception.crops import HEIGHT, network_input
from tercet.perception.reading import (
    DAMAGED,
    FOREIGN,
    ICON,
    OTHER,
    RIVAL_FLOOR,
    THRESHOLD,
    Glyph,
    Reading,
    likeliest,
)
from tercet.perception.sessions import session
from tercet.perception.words import in_context, merged, spaced, spelled

WEIGHTS = Path(__file__).with_name("screen-text.onnx")
STEP = 2  # columns of input for each frame
STRETCH = 1.1  # lines are read a little wider than they are, which parts thin letters
PAD = 2  # empty columns on each side of the input
KINDS = ("", ICON, DAMAGED, FOREIGN)  # the first is readable text, or background
EDGE = 0.15  # of the crop's height; a damaged glyph this near its side is cut by it
CLEAR = 0.2  # of the contrast; a column with less holds no ink
ICON_GAP = 0.27  # of a glyph's height; no letters of one word stand so far apart

_CHARACTER_OF = {split(char): char for char in reversed(CHARACTERS)}
_PLAIN = [_CHARACTER_OF[shape, ""] for shape in SHAPES[1:]]


class _Frames(NamedTuple):
    """The network's outputs, with a row for each frame."""

    reports: Any
    shapes: Any
    accents: Any
    kinds: Any
    places: Any  # the left, right, top and bottom of the frame's glyph, and the frame's own x, in the crop


def read_lines(crops: Sequence[Image]) -> list[Reading]:
    """Each line is run alone, so that no reading depends on another. Their outputs are decoded together."""
    lines = [_run(crop) for crop in crops]
    ends = list(itertools.accumulate(len(line.reports) for line in lines))
    letters = _letters(_Frames(*map(np.concatenate, zip(*lines, strict=True)))) if lines else []
    frames, readings = [frame for frame, _ in letters], []
    for crop, line, end in zip(crops, lines, ends, strict=True):
        start = end - len(line.reports)
        own = letters[bisect_left(frames, start) : bisect_left(frames, end)]
        readings.append(_reading(crop, line, [(frame - start, glyph) for frame, glyph in own]))
    return readings


def _run(crop: Image) -> _Frames:
    planes = network_input(crop, STRETCH)
    pixels = np.zeros((1, 2, HEIGHT, (planes.shape[2] + 2 * PAD + 3) // 4 * 4), np.int8)
    pixels[0, :, :, PAD : PAD + planes.shape[2]] = planes
    reports, shapes, accents, kinds, boxes = session(WEIGHTS, gpu=False).run(None, {"pixels": pixels})
    reports[0] = reports[-1] = 0  # these frames lie in the padding, and part the line from its neighbours
    # From distances in heights of the input to places in the crop.
    across, places = crop.shape[1] / planes.shape[2], np.zeros((len(boxes), 5))
    places[:, :4] = boxes * (-HEIGHT * across, HEIGHT * across, len(crop), len(crop))
    places[:, 4] = np.arange(STEP / 2 - PAD, STEP * len(boxes) - PAD, STEP) * across
    places[:, :2] += places[:, 4:]
    # A letter has several frames, and one of them alone is no reason to call it damaged.
    return _Frames(reports, shapes, accents, cv2.blur(kinds, (1, 3), borderType=cv2.BORDER_REPLICATE), places)


def _reading(crop: Image, line: _Frames, found: list[tuple[int, Glyph]]) -> Reading:
    if line.kinds[:, 0].min() < THRESHOLD:
        found = sorted(found + _stretches(line, found), key=lambda each: each[0])
    glyphs = merged([glyph for _, glyph in found if glyph.char or glyph.rivals])
    glyphs = spelled(in_context(spaced(list(_parted_from_icons(crop, glyphs)))))
    damaged = [glyph for glyph in glyphs if glyph.char == DAMAGED]
    margin = EDGE * len(crop)
    cut = any(glyph.left < margin or glyph.right > crop.shape[1] - margin for glyph in damaged)
    return Reading(tuple(glyphs), cut)


def _parted_from_icons(crop: Image, glyphs: list[Glyph]) -> Iterator[Glyph]:
    """The network reports no space after an icon, so after a letter that may be one, the pixels must tell."""
    for at, glyph in enumerate(glyphs):
        yield glyph
        if glyph.rivals and glyph.char.isalnum() and ICON in dict(glyph.rivals):
            after = next((each for each in glyphs[at + 1 :] if each.char), glyph)
            part = crop[
                max(0, round(glyph.top)) : round(glyph.bottom), round(glyph.centre) : round(after.centre)
            ]
            if part.size and after.char != " ":
                clear = np.count_nonzero(np.ptp(part, axis=0).max(axis=1) <= CLEAR * np.ptp(part))
                if clear >= ICON_GAP * len(part):
                    yield replace(glyph, char=" ", probability=1.0, rivals=())


def _letters(outputs: _Frames) -> list[tuple[int, Glyph]]:
    """Each character with the frame that reports it."""
    reports, shapes, accents, kinds, places = outputs
    found = ctc.places(reports * (kinds[:, 0] >= 0.5), shapes)
    frames, named = np.array([place.frame for place in found], int), shapes.argmax(axis=1)
    # The neighbours of a frame that name the same shape see the same accents.
    voters = frames[:, None] + (-1, 0, 1)
    votes = (named[voters] == named[frames, None])[:, None].astype(np.float32)
    accents = (votes @ accents[voters])[:, 0] / votes.sum(axis=2)
    unmarked = (accents[:, 0] * kinds[frames, 0]).tolist()
    glyphs = []
    for row, ((frame, candidates), box) in enumerate(zip(found, places[frames].tolist(), strict=True)):
        shape, chance = next(iter(candidates.items()))
        if shape != ctc.BLANK and chance * unmarked[row] > ctc.PLAIN:
            glyphs.append(
                (frame, Glyph(_PLAIN[shape], box[0], box[1], box[2], box[3], chance * unmarked[row]))
            )
        else:
            glyphs.append((frame, _letter(candidates, accents[row], kinds[frame].tolist(), box)))
    return glyphs


def _stretches(line: _Frames, letters: list[tuple[int, Glyph]]) -> list[tuple[int, Glyph]]:
    """One glyph for each stretch that is not readable text, or that may be damaged between letters."""
    (_, shapes, _, kinds, places), found, end = line, [], 0
    for suspect, run in itertools.groupby((kinds[:, 0] < THRESHOLD).tolist()):
        start, end = end, end + len(list(run))
        if not suspect:
            continue
        named = np.where(kinds[start:end, 0] < 0.5, kinds[start:end, 1:].argmax(axis=1) + 1, 0).tolist()
        if not any(named) and (
            end - start < 2 or any(start <= at < end and glyph.char.strip() for at, glyph in letters)
        ):
            continue  # a letter's own probability already counts this
        last = start
        for kind, part in itertools.groupby(named):
            first, last = last, last + len(list(part))
            if kind or not any(named):
                chances, box = kinds[first:last].mean(axis=0).tolist(), places[first:last]
                left, right = min(box[0, 0], box[0, 4]), max(box[-1, 1], box[-1, 4])
                others = (other for other in (2, 3) if other != kind and chances[other] > RIVAL_FLOOR)
                rivals = tuple((KINDS[other], chances[other]) for other in others)
                if kind == 1:  # a lone letter and an icon can be hard to tell apart
                    drawn = shapes[first:last].mean(axis=0) * statistics.median(kinds[first:last, 0])
                    rivals += tuple(
                        (_PLAIN[at], float(drawn[at])) for at in np.flatnonzero(drawn > 3 * RIVAL_FLOOR) if at
                    )
                probability = chances[kind] if kind > 1 else 1 - sum(share for _, share in rivals)
                top, bottom = float(box[:, 2].min()), float(box[:, 3].max())
                found.append(
                    (first, Glyph(KINDS[kind], float(left), float(right), top, bottom, probability, rivals))
                )
    return found


def _letter(candidates: dict[int, float], accents: Any, kinds: list[float], box: list[float]) -> Glyph:
    shares = {"": candidates.pop(ctc.BLANK, 0.0)}
    marks = [(ACCENTS[index], float(accents[index])) for index in (accents > RIVAL_FLOOR).nonzero()[0]]
    for index, chance in candidates.items():
        # Accents that no letter of this shape has are ruled out.
        shape = SHAPES[index + 1]
        chars = [(_CHARACTER_OF[shape, mark], part) for mark, part in marks if (shape, mark) in _CHARACTER_OF]
        for char, part in chars or [(_CHARACTER_OF[shape, ""], 1.0)]:
            shares[char] = chance * part / sum(part for _, part in chars) if chars else chance
    shares[OTHER] = max(0.0, 1 - sum(shares.values()))
    # Where there is probably no letter, what else is there is the business of `_stretches`.
    if shares[""] + shares.get(" ", 0.0) < 0.5:
        shares = {char: share * kinds[0] for char, share in shares.items()}
        shares.update(zip(KINDS[1:], kinds[1:], strict=True))
    return likeliest(Glyph("", box[0], box[1], box[2], box[3], 0.0), shares)
