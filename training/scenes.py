"""Puts a line of text into surroundings, damages some, and labels what a person could still read.

When a wrong reading shows something that is missing here, add a step to `Scene` and train further.
"""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from tercet.core.geometry import Rect
from tercet.perception.alphabet import CHARACTERS
from tercet.perception.crops import cut_out, line_rect
from tercet.perception.reading import DAMAGED, FOREIGN, ICON
from training import scenery
from training.masks import Mask

INTACT = 0.04  # share of a glyph's ink that may be hidden while it still counts as whole
LEGIBLE = 0.16  # share that may be hidden while the network must still name it
GONE = 0.9  # share above which what is left need not be noticed
GONE_AT_EDGE = 0.75  # the same beside a visible edge, which a border or a caret resembles
_KNOWN = frozenset(CHARACTERS)


@dataclass(slots=True)
class Label:
    char: str  # "" for the remains of a glyph
    left: float
    right: float
    top: float
    bottom: float
    borderline: bool = False  # it may be called damaged or not


class Scene:
    """One line on a canvas with room around it. Each step draws one kind of thing that screens have."""

    def __init__(self, rng: Random, mask: Mask, icons: scenery.Icons) -> None:
        self.rng, self.icons, self.em = rng, icons, mask.em
        self.roomy = len(mask.text) < 9 and self.chance(0.08)  # in a wide field
        side, above = round((4 if self.roomy else 1.2) * mask.em), round(0.35 * mask.em)
        self.ink = cv2.copyMakeBorder(mask.ink, above, above, side, side, cv2.BORDER_CONSTANT) / np.float32(
            255
        )
        self.ghost = mask.ghost is not None and np.pad(mask.ghost, ((above,) * 2, (side,) * 2, (0, 0)))
        self.solid = self.ink[..., 1] > 0.25
        self.height, self.width = self.solid.shape
        self.baseline = round(mask.baseline) + above
        self.text = self.box = Rect(*cv2.boundingRect(self.solid.view(np.uint8)))
        self.labels = [
            self._label(char, left + side, right + side)
            for char, (left, right) in zip(mask.text, mask.spans.tolist(), strict=True)
        ]
        self.paper, self.colour = scenery.paper_and_ink(rng)
        self.canvas = np.tile(np.tile(self.paper, (self.width, 1)), (self.height, 1, 1))
        self.crowded = False  # other lines lie above or below
        # The rows that a caret or a selection takes up.
        self.rows = slice(self.baseline - self.ems(0.8, 1.1), self.baseline + self.ems(0.15, 0.33))

    def _label(self, char: str, left: float, right: float) -> Label:
        rows = np.flatnonzero(self.solid[:, round(left) : round(right) + (right - left < 1)].any(axis=1))
        top, bottom = (rows[0], rows[-1] + 1) if len(rows) else (self.text.y, self.text.bottom)
        return Label(char if char in _KNOWN else FOREIGN, left, right, top, bottom)

    def ems(self, least: float, most: float) -> int:
        return round(self.rng.uniform(least, most) * self.em)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def shade(self, least: float = 0.15) -> list[float]:
        """A colour between the paper and the ink, as borders have."""
        if self.chance(0.15):
            return scenery.any_colour(self.rng).tolist()
        if self.chance(0.15):  # it may be far stronger than greyed-out text
            return scenery.grey(self.rng.choice([0, 0, 255])).tolist()
        return (self.paper + (self.colour - self.paper) * self.rng.uniform(least, 1)).tolist()

    def paint(self, cover: np.ndarray, colour: np.ndarray) -> None:
        # OpenCV is several times quicker than NumPy at broadcasting over three channels.
        if colour.ndim == 1:
            towards = cv2.subtract((*colour.tolist(), 0), self.canvas)
        else:
            towards = (colour - self.canvas).astype(np.float32)
        cv2.accumulateProduct(towards, cover if cover.shape[2] == 3 else cv2.merge([cover] * 3), self.canvas)

    def include(self, rect: Rect, probability: float) -> None:
        """A line finder may take `rect` for a part of the line."""
        if self.chance(probability):
            self.box = self.box.union(rect)

    def stretch_of_text(self) -> tuple[int, int]:
        first, last = sorted(self.rng.choices(range(len(self.labels)), k=2))
        first, last = (0, -1) if self.chance(0.5) else (first, last)
        left, right = sorted((round(self.labels[first].left), round(self.labels[last].right)))
        return left, right

    def background(self) -> None:
        kind = self.rng.random()
        contrast = float(np.abs(self.colour - self.paper).mean())
        if kind < 0.08:
            slope = np.linspace(-1, 1, self.height, dtype=np.float32) * self.rng.uniform(-0.5, 0.5) * contrast
            self.canvas += slope[:, None, None]
        elif kind < 0.17:
            self.canvas += (
                scenery.texture(self.rng, self.height, self.width) * contrast * self.rng.uniform(0.03, 0.17)
            )
        elif kind < 0.21:  # the fill of a progress bar ends behind the text
            fill = self.paper + (self.colour - self.paper) * self.rng.uniform(-0.3, 0.4)
            self.canvas[:, : self.rng.randint(self.text.x, self.text.right)] = (
                fill + (scenery.any_colour(self.rng) - fill) * 0.3
            )

    def plain_text(self) -> None:
        if self.ghost is not False:
            self.paint(self.ghost * np.float32(self.rng.uniform(0.04, 0.2) / 255), self.colour)
        bend = self.rng.choice([0, 0, self.rng.uniform(-0.4, 0.6)])  # engines blend with different gammas
        self.paint(self.ink + bend * self.ink * (1 - self.ink) if bend else self.ink, self.colour)

    def game_text(self) -> None:
        """Text with an outline or a shadow and a shaded fill, on a scene."""
        rng = self.rng
        self.paper = scenery.any_colour(rng) * rng.uniform(0.3, 0.9) + rng.uniform(0, 40)
        self.canvas = self.paper + scenery.texture(rng, self.height, self.width) * rng.uniform(4, 34)
        if self.chance(0.25):  # stone, metal or darkness
            self.canvas = (0.8 * self.canvas.mean(axis=2, keepdims=True) + 0.2 * self.canvas) * rng.uniform(
                0.2, 1
            )
        if self.chance(0.15):  # a tile of another colour ends behind the text
            self.canvas[
                self.rng.randint(0, self.baseline) * self.chance(0.5) :, rng.randint(0, self.text.right) :
            ] *= 0.1
        if self.chance(0.25):  # the item that the number counts lies behind it
            cover, colours = self.icons.icon(rng, min(self.height, self.ems(1, 2)), scenery.any_colour(rng))
            x, y = max(0, self.text.x - self.ems(-0.3, 1.2)), rng.randint(0, self.height - len(cover))
            area = self.canvas[y : y + len(cover), x : x + cover.shape[1]]
            area += (colours * rng.uniform(0.4, 0.75) - area) * cover
        bright = scenery.any_colour(rng) * rng.choice([1, 1, 0.2])
        bright[rng.randrange(3)] = 255
        bright[bright.argmin()] *= rng.random()
        self.colour = scenery.grey(rng.uniform(215, 255)) if self.chance(0.45) else bright
        if self.chance(0.15):  # a deep colour on a panel of about the same brightness
            self.colour = np.float32(rng.sample([rng.uniform(150, 230), 0, rng.choice([0, 0, 60])], 3))
            self.paper = scenery.grey(rng.uniform(35, 100))
            self.canvas = self.paper + scenery.texture(rng, self.height, self.width)[..., :1] * rng.uniform(
                2, 12
            )
            self.canvas = self.canvas.astype(np.float32)
        rim, style = scenery.grey(rng.uniform(0, 45)), rng.random()
        if self.chance(0.05):
            self.colour, rim = rim, self.colour
        if (
            np.abs(self.colour - self.paper).max() < 100 or self.ink.max() < 0.85
        ):  # only an outline sets it off
            style *= 0.7
        reach = rng.randint(1, max(1, round(self.em / 11)))
        outline = self.ink
        if style < 0.7:
            shape = rng.choice([cv2.MORPH_RECT, cv2.MORPH_ELLIPSE])
            outline = cv2.dilate(self.ink, cv2.getStructuringElement(shape, (2 * reach + 1,) * 2))
            self.paint(outline, rim)
        if 0.45 < style < 0.9:
            shadow = np.roll(outline, (reach, rng.choice([0, reach, reach])), axis=(0, 1))
            self.paint(cv2.blur(shadow, (rng.choice([1, 1, 3]),) * 2), rim)
        if style >= 0.9:
            self.colour = scenery.contrasting(rng, self.paper, 100)
        fill = self.colour
        if self.chance(0.35):
            rows = (np.arange(self.height, dtype=np.float32) - self.text.y) / self.text.height
            fill = fill * (
                1 - rng.uniform(0.1, 0.45) * rows.clip(0, 1)[:: rng.choice([1, 1, -1]), None, None]
            )
        if self.chance(0.2):
            fill = fill * (0.9 + 0.12 * scenery.texture(rng, self.height, self.width)[..., :1])
        if self.chance(0.2):  # a dark edge and a lighter core, as bevelled letters have
            core = cv2.erode(self.ink, np.ones((2, 2), np.uint8))
            fill = fill * (rng.uniform(0.45, 0.7) + 0.3 * core)
        self.paint(self.ink, fill)
        self.include(self.text.grown(reach), 0.6)

    def selection(self) -> None:
        """Selected text, a terminal's block cursor, or a word in another colour."""
        left, right = self.stretch_of_text()
        if self.chance(0.25):
            last = self.labels[-1]
            beyond = (last.right, last.right + 0.6 * self.em)
            label = self.rng.choice(self.labels)
            left, right = map(round, beyond if self.chance(0.5) else (label.left, label.right))
            paper, ink = self.colour, self.paper
        elif self.chance(0.25):
            paper, ink = self.paper, scenery.contrasting(self.rng, self.paper)
        else:
            blue = np.array([self.rng.uniform(150, 255), self.rng.uniform(70, 160), self.rng.uniform(0, 80)])
            paper = blue if self.chance(0.5) else scenery.any_colour(self.rng)
            ink = (
                scenery.contrasting(self.rng, paper)
                if self.chance(0.3)
                else scenery.grey(255 * (paper[1] < 150))
            )
        rows = slice(min(self.rows.start, self.text.y), max(self.rows.stop, self.text.bottom))
        self.canvas[rows, left:right] = paper + (ink - paper) * self.ink[rows, left:right]
        self.include(Rect(left, rows.start, right - left, rows.stop - rows.start), 0.6)

    def below(self, left: float, right: float) -> Rect:
        """Where a line under these columns goes."""
        y = self.baseline + self.rng.randint(0, max(1, round(self.em / 7)))
        clear = not any(label.char == "_" for label in self.labels)
        return Rect(round(left), y, (round(right) - round(left)) * clear, max(1, self.ems(0.04, 0.08)))

    def underline(self) -> None:
        """A link's underline, or a line through the text."""
        line = self.below(*self.stretch_of_text())
        if self.chance(0.1) and line.width > 2 * self.em:
            line = line._replace(y=self.baseline - self.ems(0.25, 0.33))
        if line.width >= 2:
            self.canvas[line.slices] = self.colour
            self.include(line, 0.7)

    def mnemonic(self) -> None:
        """A line under one letter, most often under one that it makes look like another."""
        odds = [
            8 if each.char in "FTEIOQCLPVY" else 1 if each.char.isalnum() else 1e-6 for each in self.labels
        ]
        [label] = self.rng.choices(self.labels, odds)
        line = self.below(label.left + self.rng.choice([0, 0, 1]), label.right)
        if label.char.isalnum() and line.width >= 2:
            blurred = self.chance(0.4)  # between two rows of pixels
            line = line._replace(height=line.height + blurred)
            self.canvas[line.slices] = self.paper + (self.colour - self.paper) * self.rng.uniform(
                1 - 0.6 * blurred, 1
            )
            self.include(line, 0.9)

    def squiggle(self) -> None:
        """A spelling checker's wave."""
        rng, line = self.rng, self.below(*self.stretch_of_text())._replace(height=3)
        columns = range(line.x, line.right + 1, rng.choice([2, 2, 3, 3]))
        points = [(x, line.y + 2 * (index % 2)) for index, x in enumerate(columns)]
        wave = np.zeros(self.solid.shape, np.uint8)
        cv2.polylines(
            wave, [np.array(points)], False, 255, 1, rng.choice([cv2.LINE_AA, cv2.LINE_AA, cv2.LINE_8])
        )
        colour = rng.choice([(0, 0, 255), (0, 0, 255), (30, 30, 220), (230, 90, 0)])
        behind = 1 - self.ink * self.chance(0.6)
        self.paint(wave[..., None] / np.float32(255) * behind, np.array(colour, np.float32))
        self.include(line, 0.9)

    def caret(self) -> None:
        place = self.rng.choice(
            [self.labels[-1].right] * 3 + [self.labels[0].left, self.rng.choice(self.labels).right]
        )
        x, width = round(place) + self.rng.choice([-1, 0, 0, 0, 1]), self.rng.choice([1, 1, 2])
        if "|" not in [label.char for label in self.labels]:
            self.canvas[self.rows, x : x + width] = self.colour if self.chance(0.7) else self.shade(0.3)
            self.include(Rect(x, self.rows.start, width, self.rows.stop - self.rows.start), 0.7)

    def icon(self) -> None:
        """An icon before or after the text."""
        cover, colours = self.icons.icon(self.rng, max(6, self.ems(0.6, 1.45)), self.colour)
        (height, width), gap = cover.shape[:2], self.ems(0.12, 0.8)
        x = self.box.x - gap - width if self.chance(0.55) else self.box.right + gap
        y = self.baseline - self.ems(0.25, 0.45) - height // 2
        if x >= 0 and x + width <= self.width and 0 <= y <= self.height - height:
            area = self.canvas[y : y + height, x : x + width]
            area += (colours - area) * cover
            self.labels.append(Label(ICON, x, x + width, y, y + height))
            self.include(Rect(x, y, width, height), 0.9)

    def item(self) -> None:
        """The large, colourful picture of what a counter counts, which the crop may cut."""
        cover, colours = self.icons.emoji(self.rng, min(self.height, self.ems(0.9, 1.9)))
        (height, width), gap = cover.shape[:2], self.ems(0.08, 0.5)
        x = self.box.x - gap - width if self.chance(0.65) else self.box.right + gap
        y = min(max(0, self.text.centre.y - height // 2 + self.ems(-0.2, 0.2)), self.height - height)
        shown = slice(max(0, -x), min(width, self.width - x))
        area = self.canvas[y : y + height, x + shown.start : x + shown.stop]
        area += (colours[:, shown] - area) * cover[:, shown]
        self.labels.append(Label(ICON, x, x + width, self.text.y, self.text.bottom))
        self.include(Rect(x + width // 3, self.box.y, width // 3, self.box.height), 0.8)

    def slot(self) -> None:
        """A slot of an inventory: a light count over the lower right corner of a larger picture."""
        rng, text = self.rng, self.text
        self.canvas[:] = scenery.grey(rng.choice([0, rng.uniform(0, 140)]))
        side = min(round(text.height * rng.uniform(1.2, 2.1)), text.bottom)
        if self.chance(0.7):
            cover, colours = self.icons.emoji(rng, side)
        else:  # a block of some material
            cover, grain = np.ones((side, side, 1), np.float32), scenery.texture(rng, side, side)[..., :1]
            grain = grain[:1].repeat(side, 0) if self.chance(0.4) else grain
            colours = scenery.any_colour(rng) * (0.6 + 0.12 * grain)
        x = max(0, text.right - round(text.height * rng.uniform(-0.1, 0.5)) - cover.shape[1])
        y = max(0, text.bottom - round(text.height * rng.uniform(0, 0.35)) - len(cover))
        item = Rect(x, y, cover.shape[1], len(cover))
        self.canvas[item.slices] += (colours * rng.uniform(0.6, 0.95) - self.canvas[item.slices]) * cover
        if self.chance(0.4):
            self.paint(np.roll(self.ink, (max(1, self.ems(0.05, 0.1)),) * 2, axis=(0, 1)), scenery.grey(30))
        self.paint(self.ink, scenery.grey(rng.uniform(240, 255)))
        if (end := min(each.left for each in self.labels)) - x > 0.3 * text.height:
            self.labels.append(Label(ICON, x, end, y, item.bottom, borderline=True))
        self.include(item, 0.4)
        self.include(Rect(x, text.y, item.width, text.height), 0.6)

    def button(self) -> None:
        """The steppers of a spin box or the arrow of a drop-down, on a button at the end of the field."""
        x, width = self.box.right + self.ems(0.05, 0.6), max(9, self.ems(0.9, 1.4))
        top, bottom = self.rows.start - self.ems(0, 0.2), self.rows.stop + self.ems(0, 0.2)
        cover, _ = self.icons.icon(
            self.rng, round(width * self.rng.uniform(0.55, 1)), self.colour, arrows=True
        )
        if x + width >= self.width or top < 0 or bottom - top < len(cover):
            return
        fill, middle = (
            self.paper + (self.colour - self.paper) * self.rng.uniform(-0.1, 0.25),
            (top + bottom) // 2,
        )
        light, dark = (self.shade(), self.shade()) if self.chance(0.5) else (self.shade(),) * 2
        for upper, lower in [(top, middle), (middle, bottom)] if self.chance(0.4) else [(top, bottom)]:
            cv2.rectangle(self.canvas, (x, upper), (x + width, lower), dark, -1)
            cv2.rectangle(self.canvas, (x, upper), (x + width - 1, lower - 1), light, -1)
            cv2.rectangle(self.canvas, (x + 1, upper + 1), (x + width - 1, lower - 1), fill.tolist(), -1)
        left, y = x + (width + 1 - cover.shape[1]) // 2, self.rng.randint(top, bottom - len(cover))
        y = y if self.chance(0.4) else middle - len(cover) // 2
        area = self.canvas[y : y + len(cover), left : left + cover.shape[1]]
        area += ((self.colour if self.chance(0.7) else np.float32(self.shade(0.3))) - area) * cover
        self.labels.append(Label(ICON, x + 1, x + width, top, bottom))
        self.include(Rect(x, self.box.y, width, self.box.height), 1)

    def frame(self) -> None:
        """A field, a button, a badge or a table cell around everything so far."""
        rng, box = self.rng, self.box.union(self.text)
        left, right = box.x - 1 - max(0, self.ems(-0.1, 0.9)), box.right + max(0, self.ems(-0.15, 0.9))
        top = min(box.y - 1, self.baseline - self.ems(0.75, 0.85)) - self.ems(0, 0.45)
        bottom = max(box.bottom, self.baseline + self.ems(0.1, 0.25)) + self.ems(0, 0.4)
        if self.roomy:
            left, right = left - self.ems(0, 3) * self.chance(0.6), right + self.ems(0, 3) * self.chance(0.6)
            self.include(Rect(left, box.y, right - left, box.height), 1)
        if self.chance(0.5):
            left, right = (-9, right) if self.chance(0.5) else (left, self.width + 9)
        inside = np.zeros(self.solid.shape, np.uint8)
        radius = min(
            rng.choice([0, 0, 0, 2, 4, 4, 99]), (bottom - top) // 2, 2 * min(box.x - left, right - box.right)
        )
        corners = [(left + radius, top + radius), (right - radius, top + radius)]
        corners += [(right - radius, bottom - radius), (left + radius, bottom - radius)]
        cv2.fillPoly(inside, [np.array(corners)], 255)
        if radius:
            cv2.polylines(inside, [np.array(corners)], True, 255, 2 * radius, cv2.LINE_AA)
        if self.chance(0.6):
            outside = self.shade(0) if self.chance(0.6) else scenery.grey(rng.choice([255, 240, 40]))
            self.paint((255 - inside[..., None]) / np.float32(255), np.array(outside, np.float32))
        for _ in range(rng.choice([0, 0, 1, 1, 1, 2, 2, 3])):
            grown = cv2.dilate(inside, np.ones((3, 3), np.uint8))
            border = grown - inside
            if self.chance(0.08):  # a dotted focus ring
                border[::2, ::2] = border[1::2, 1::2] = 0
            self.paint(border[..., None] / np.float32(255), np.array(self.shade(), np.float32))
            inside = grown
        if radius == 0 and self.chance(0.3):
            self.canvas[:, max(0, left - 1)] = self.canvas[:, min(right + 1, self.width - 1)] = self.shade()
        left, right = max(left, box.x - self.ems(0, 1)), min(right, box.right + self.ems(0, 1))
        self.include(Rect(left, top, right - left, bottom - top), 0.22)
        self.include(Rect(left, box.y, right - left, box.height), 0.3)

    def badge(self) -> None:
        """A disc that fits a short text closely."""
        outside = np.full(self.solid.shape, 255, np.uint8)
        radius = round(np.hypot(*self.text[2:]) / 2) + self.ems(0.05, 0.45)
        cv2.circle(outside, self.text.centre, radius, 0, -1, cv2.LINE_AA)
        self.paint(outside[..., None] / np.float32(255), np.array(self.shade(0.5), np.float32))
        self.include(Rect(*self.text.centre, 1, 1).grown(radius), 0.6)

    def widget(self) -> None:
        """A field, where a selection, a caret, buttons and the frame all crowd the text."""
        if self.chance(0.22):  # greyed out
            self.colour = self.paper + (self.colour - self.paper) * self.rng.uniform(0.14, 0.4)
        self.plain_text()
        if self.chance(0.4):
            self.selection()
        for step, probability in (
            (self.caret, 0.45),
            (self.button, 0.45),
            (self.frame, 1),
            (self.cover, 0.1),
        ):
            if self.chance(probability):
                step()

    def neighbours(self) -> None:
        """The lines above and below, which reach into the margin."""
        self.crowded = True
        for way in self.rng.choice([(1,), (-1,), (1, -1)]):
            pitch = max(self.ems(1.0, 1.35), self.text.height + 1)
            shift = np.array([[1.0, 0, self.ems(-2, 2)], [0, 1, way * pitch]])
            self.paint(cv2.warpAffine(self.ink, shift, (self.width, self.height)), self.colour)

    def cover(self) -> None:
        """Hides a part of the line: by a popup, by clipping, or by the pointer."""
        rng, kind = self.rng, self.rng.random()
        hidden, x = np.zeros(self.solid.shape, np.uint8), rng.randint(self.text.x + 1, self.text.right)
        if kind < 0.25:
            corners = scenery.pointer_outline(rng, x, self.text.y + self.text.height * rng.uniform(0.2, 1.1))
            body, rim = rng.choice([(0, 255), (255, 0)])
            for picture, inner, outer in ((self.canvas, body, rim), (hidden, 1, 1)):
                cv2.polylines(cv2.fillPoly(picture, [corners], (inner,) * 3), [corners], True, (outer,) * 3)
            self.hide(hidden, GONE + 1)
            self.include(Rect(*cv2.boundingRect(corners)), 0.5)
            return
        corner, far = [x, -5], [rng.choice([-5, self.width + 5, self.width + 5]), self.height + 5]
        if self.chance(0.3):
            corner[1] = self.text.y + round(self.text.height * rng.uniform(0.3, 0.7))
            far[1] = rng.choice([-5, self.height + 5])
            corner[0] = x if self.chance(0.5) else self.width - far[0]
        fill = self.paper if kind < 0.6 else scenery.grey(rng.choice([255, 245, 50, rng.randrange(256)]))
        if kind > 0.85:
            shadow = cv2.blur(cv2.rectangle(hidden.astype(np.float32), corner, far, 0.4, -1), (7, 7))
            self.paint(shadow[..., None], scenery.grey(0))
        cv2.rectangle(self.canvas, corner, far, fill.tolist(), -1)
        if edged := self.chance(0.4):
            cv2.rectangle(self.canvas, corner, far, self.shade())
        self.hide(cv2.rectangle(hidden, corner, far, 1, -1), GONE_AT_EDGE if edged or kind >= 0.6 else GONE)
        seen = Rect(*cv2.boundingRect((self.solid & (hidden == 0)).view(np.uint8)))
        if seen.area and self.chance(0.6):
            self.box = seen

    def hide(self, hidden: np.ndarray, gone: float) -> None:
        """Relabels the glyphs that `hidden` marks. Those hidden by more than `gone` leave no trace."""
        whole = self.ink[..., 1].sum(axis=0)
        lost = (self.ink[..., 1] * hidden).sum(axis=0)
        for label in self.labels:
            columns = slice(round(label.left), round(label.right) + (label.right - label.left < 1))
            if label.char in (ICON, " ", ""):
                if hidden[int(label.top) : int(label.bottom), columns].any():
                    label.char, label.borderline = "", label.char != " " or label.borderline
                continue
            share = lost[columns].sum() / max(whole[columns].sum(), 1e-3)
            label.borderline = label.borderline or INTACT < share <= LEGIBLE or gone < share < 0.995
            if share > LEGIBLE:
                label.char = "" if share > gone else DAMAGED

    def no_text(self) -> None:
        """A piece of a picture, of a border or of nothing, perhaps with icons."""
        self.labels = []
        if self.chance(0.35):
            self.canvas += scenery.texture(self.rng, self.height, self.width) * self.rng.uniform(5, 70)
            return
        self.text = self.box = self.text._replace(width=self.rng.randint(1, 3))
        for _ in range(self.rng.choice([0, 1, 1, 1, 2, 3])):
            self.icon()
        if not self.labels and self.chance(0.4):  # an empty field with a caret
            self.canvas[self.rows, self.text.x : self.text.x + self.rng.choice([1, 1, 2])] = self.colour
        if self.labels and self.chance(0.6):
            boxes = [
                Rect(each.left, each.top, each.right - each.left, each.bottom - each.top)
                for each in self.labels
            ]
            self.text = self.box = boxes[0].union(boxes[-1])
        if self.chance(0.5):
            self.frame()

    def crop(self) -> Rect:
        """The line's rectangle as a line finder or a user would give it."""
        rng, box = self.rng, self.box
        if self.chance(0.07) and not self.crowded and box.height < 1.1 * self.em:
            above, below = (rng.randint(0, round(0.55 * box.height)) for _ in range(2))
            box = Rect(box.x, box.y - above, box.width, box.height + above + below)
        rect = line_rect(box)
        left, top, right, bottom = (rng.choice([0, 0, 0, 1, 1, -1]) for _ in range(4))
        if self.roomy and self.chance(0.5):
            left, right = self.ems(0, 3), self.ems(0, 3)
        elif self.chance(0.15):
            left, right = (
                rng.randint(box.x - rect.x, 2 * rect.height) - 2 * (box.x - rect.x),
                self.ems(-0.3, 1),
            )
        if self.chance(0.03):
            left, right = rng.choice(
                [(-rng.randint(0, rect.width // 2), 0), (0, -rng.randint(0, rect.width // 2))]
            )
        rect = Rect(
            rect.x - left, rect.y - top, max(4, rect.width + left + right), rect.height + top + bottom
        )
        rect = rect.overlap(Rect(0, 0, self.width, self.height)) or self.text
        if not rect.encloses(self.text):
            outside = np.ones(self.solid.shape, np.uint8)
            outside[rect.slices] = 0
            self.hide(outside, GONE)
        return rect

    def degraded(self, rect: Rect) -> np.ndarray:
        """The crop as it looks after scaling, compression or noise."""
        rng, kind = self.rng, self.rng.random()
        picture = cv2.convertScaleAbs(np.maximum(self.canvas, 0))
        if kind < 0.09 and self.em >= 11:
            scale = rng.uniform(max(0.6, 10 / self.em), 1.5)
            how = rng.choice(
                [cv2.INTER_LINEAR, cv2.INTER_AREA, cv2.INTER_NEAREST if scale > 1 else cv2.INTER_AREA]
            )
            scaled = cv2.resize(
                picture, (round(self.width * scale), round(self.height * scale)), interpolation=how
            )
            picture = cv2.resize(scaled, (self.width, self.height), interpolation=cv2.INTER_CUBIC)
        if 0.07 < kind < 0.2:
            quality = rng.randint(35 if self.em > 14 else 60, 92)
            picture = cv2.imdecode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 1)
        crop = cut_out(picture, rect)
        if 0.19 < kind < 0.23:
            noise = np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(1, 6), crop.shape)
            crop = (crop + noise).clip(0, 255).astype(np.uint8)
        return crop


def staged(rng: Random, mask: Mask, icons: scenery.Icons) -> tuple[np.ndarray, list[Label]] | None:
    """A crop of the line in random surroundings and its labels, or None if the line has no ink."""
    if mask.ink.max() < 100:
        return None
    scene = Scene(rng, mask, icons)
    if not scene.text.area:
        return None
    numeric = sum(char.isdigit() for char in mask.text) * 2 >= len(mask.text)
    if scene.chance(0.06):
        scene.no_text()
    elif mask.game and mask.text.isdigit() and len(mask.text) <= 3 and scene.chance(0.5):
        scene.slot()
    elif mask.game and scene.chance(0.75):
        scene.game_text()
        for step, probability in ((scene.item, 0.35), (scene.neighbours, 0.1), (scene.cover, 0.04)):
            if scene.chance(probability):
                step()
    elif len(mask.text) <= 2 and scene.chance(0.15):
        scene.plain_text()
        scene.badge()
    elif scene.chance(0.2 if numeric else 0.06):
        scene.widget()
    elif scene.chance(0.62) and not scene.roomy:  # most text on a screen is as plain as this
        scene.plain_text()
        marks = [scene.underline, scene.squiggle]
        marks += [] if numeric else [scene.mnemonic] * 2 if mask.text.isascii() else [scene.squiggle] * 2
        if scene.chance(0.4):
            rng.choice([*marks, scene.frame, scene.icon, scene.neighbours, scene.cover])()
    else:
        if mask.em >= 12 and scene.chance((0.2 if numeric else 0.05) * (2 if mask.em >= 18 else 1)):
            scene.game_text()
        else:
            scene.background()
            scene.plain_text()
        steps = [
            (scene.selection, 0.1),
            (scene.underline, 0.05),
            (scene.mnemonic, 0.04),
            (scene.caret, 0.08),
            (scene.icon, 0.14),
        ]
        steps += [(scene.button, 0.06 if numeric else 0.02)]
        steps += [
            (scene.frame, 0.8 if scene.roomy else 0.22) if scene.chance(0.8) else (scene.neighbours, 0.5)
        ]
        for step, probability in [*steps, (scene.cover, 0.2 if numeric else 0.07)]:
            if scene.chance(probability):
                step()
    rect = scene.crop()
    labels = [label for label in scene.labels if label.right > rect.x and label.left < rect.right]
    for label in labels:
        label.left, label.right = label.left - rect.x, label.right - rect.x
        label.top, label.bottom = label.top - rect.y, label.bottom - rect.y
    return scene.degraded(rect), sorted(labels, key=lambda label: label.left)
