"""The sensors that a rectangle could be, with the likeliest first."""

import colorsys
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tercet.core.geometry import Rect
from tercet.core.images import Image
from tercet.core.locator import quoted

BAND = 32  # levels; colours within one band of each of red, green and blue are counted together
NOTABLE = 0.02  # of the pixels; a rarer colour is an edge or a speck
VIVID = 48  # levels between a colour's highest and lowest channel, from which it has a hue to go by
HUE_REACH = 20  # degrees each way, which covers a shaded bar
BAR_SHAPE = 4  # a bar is at least this many times as long as it is thick
MOST_PIXELS = 100_000  # that are counted; a larger crop is thinned
MOST_FONTS = 8  # of the atlas, that are tried
LONGEST_PHRASE = 60  # characters; more is a passage, which nobody waits for
_ZERO_DECIMALS = re.compile(r"\d[.,](?:00?|0{4,})(?!\d)")  # three would be a group of thousands


@dataclass(frozen=True, slots=True)
class Proposal:
    kind: str
    name: str
    expression: str
    rank: int = 0  # lower is likelier
    located: bool = False  # it uses a locator, and no rectangle


@dataclass(frozen=True, slots=True)
class Patch:
    """What was drawn."""

    rect: Rect  # as the sensor file writes it
    pixels: Image
    template: str  # the name under which the pixels can be tried
    fonts: Sequence[str]
    read: Callable[[str], Any]  # an expression's value now; None is undefined


def proposals_for(patch: Patch) -> list[Proposal]:
    """One of each kind, also where it reads nothing yet, since the screen may come to show it."""
    text = patch.read(f"region_text({patch.rect})") or ""
    word = name_from(text)
    found = [
        *_numbers(patch),
        Proposal("text", "text", f"region_text({patch.rect})", 2 if len(text) > 1 else 7),
        _bar(patch, text),
        Proposal("template", f"{word}_shown" if word else "icon", f'template_present("{patch.template}")', 4),
        _colour(patch),
    ]
    if word and "\n" not in text and len(text) <= LONGEST_PHRASE:
        found.append(
            Proposal("phrase", f"says_{word}", f"text_present({quoted(text)}, within={patch.rect})", 3)
        )
    return sorted(found, key=lambda proposal: proposal.rank)


def name_from(text: str) -> str:
    """Its first words, for a sensor's name."""
    return "_".join(re.findall(r"[^\W\d_]+", text.lower())[:3])[:30]


def _numbers(patch: Patch) -> list[Proposal]:
    """Both ways of reading, where a point may be decimal: 3.142 is also 3142, and 12.00 may become 12.50."""
    for font in ["", *(f", font={quoted(font)}" for font in patch.fonts[:MOST_FONTS])]:
        integer, decimal, text = (
            f"region_{kind}({patch.rect}{font})" for kind in ("integer", "number", "text")
        )
        whole, fraction = patch.read(integer), patch.read(decimal)
        if whole is None and fraction is None:
            continue
        if whole is None:
            return [Proposal("number", "number", decimal, 1)]
        if fraction is None or (fraction == whole and not _ZERO_DECIMALS.search(patch.read(text) or "")):
            return [Proposal("number", "number", integer, 1)]
        return [Proposal("number", "number", decimal, 1), Proposal("integer", "number", integer, 1)]
    return [Proposal("number", "number", f"region_integer({patch.rect})", 8)]


def _colour(patch: Patch) -> Proposal:
    palette = _palette(patch.pixels)
    colour = _most_vivid(palette) or palette[0][0]
    plain = palette[0][1] > 1 - NOTABLE  # as a template, one flat colour would be found all over
    expression = f'region_fraction({patch.rect}, color="#{bytes(colour).hex()}")'
    return Proposal("colour", "colour", expression, 0 if plain and not _is_long(patch.rect) else 5)


def _bar(patch: Patch, text: str) -> Proposal:
    lying = patch.rect.width >= patch.rect.height
    # Turned so that a usual bar fills from the left.
    pixels = patch.pixels if lying else np.rot90(patch.pixels, -1)
    height, width = pixels.shape[:2]
    core = pixels[height // 4 : height - height // 4]
    vivid = _most_vivid(_palette(core))
    colour = vivid or _palette(core[:, : width // 8 + 1])[0][0]
    near = np.abs(core[..., 2::-1].astype(np.int16) - colour).max(axis=2) <= BAND
    ends = near[:, : width // 4 + 1].mean(), near[:, -(width // 4 + 1) :].mean()
    backwards = ends[0] < ends[1] / 2
    toward = (("", "left") if lying else ("up", "down"))[int(backwards)]
    test = _by_hue(colour) if vivid else f'color="#{bytes(colour).hex()}"'
    expression = f"bar_fill({patch.rect}, {test}{toward and f', toward={quoted(toward)}'})"
    return Proposal("bar", "bar", expression, 3 if _is_long(patch.rect) and len(text) < 2 else 6)


def _by_hue(colour: tuple[int, ...]) -> str:
    """Wide enough for a bar's shading, and narrow enough to leave out a darker or paler track."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(level / 255 for level in colour))
    low, high = (round(hue * 360 + side * HUE_REACH) % 360 for side in (-1, 1))
    return f"hue=[{low}, {high}], saturation>{0.6 * saturation:.2f}, value>{0.6 * value:.2f}"


def _is_long(rect: Rect) -> bool:
    return max(rect[2:]) >= BAR_SHAPE * min(rect[2:])


def _palette(pixels: Image) -> list[tuple[tuple[int, ...], float]]:
    """The commonest colours as red, green and blue, each with its share."""
    colours = pixels[..., 2::-1].reshape(-1, 3)
    colours = colours[:: len(colours) // MOST_PIXELS + 1]
    bands = (colours // BAND).astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)
    keys, counts = np.unique(bands, return_counts=True)
    common = [n for n in np.argsort(-counts) if counts[n] >= min(NOTABLE * len(bands), counts.max())]
    return [
        (tuple(map(int, np.median(colours[bands == keys[n]], axis=0))), float(counts[n] / len(bands)))
        for n in common
    ]


def _most_vivid(palette: list[tuple[tuple[int, ...], float]]) -> tuple[int, ...] | None:
    colour = max((colour for colour, _ in palette), key=lambda each: max(each) - min(each))
    return colour if max(colour) - min(colour) >= VIVID else None
