"""Draws a shard of training samples, and stores it as the network's inputs with their labels."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

from tercet.perception.alphabet import ACCENTS, SHAPES, split
from tercet.perception.crops import HEIGHT, network_input
from tercet.perception.network import KINDS, PAD, STEP, STRETCH
from training import masks
from training.fonts import FOREIGN_FONTS, Face, font_files, held_out_faces, training_faces
from training.scenery import Icons
from training.scenes import Label, staged
from training.texts import Texts

ENGINE_SHARES = {"chromium": 0.18, "pango": 0.16, "qt": 0.1}  # of the samples; FreeType draws the rest
GAME_SHARE = 0.12
SCENES_FOR_A_LINE = 2  # an engine is slow, so each of its lines is staged this often
FOREIGN_SHARE = 0.09  # of the lines that engines draw
LINES_IN_A_FACE = 60  # drawn one after the other, so that cached glyphs are used again
MAX_WIDTH = 384  # pixels of input; wider samples are dropped to keep batches even
WIDE_GAP = 0.9  # of the input's height; over a wider gap the network need not report a space
_SHAPE_INDEX = {shape: index for index, shape in enumerate(SHAPES)}
_SPACE = _SHAPE_INDEX[" "]


class Studio:
    """Everything that drawing needs, loaded once."""

    def __init__(self, fonts: Path, work: Path, held_out: bool = False) -> None:
        self.faces = held_out_faces(fonts) if held_out else training_faces(fonts)
        self.texts, self.icons = Texts(), Icons(fonts)
        # The engines see only this folder, so they cannot fall back on a font that is kept out.
        self.linked = work.resolve() / ("held-out-fonts" if held_out else "fonts")
        self.linked.mkdir(parents=True, exist_ok=True)
        foreign = [path for path in font_files(fonts) if FOREIGN_FONTS.match(path.name)]
        for path in [face.path for face in self.faces if not face.pixels] + foreign:
            if not (self.linked / path.name).exists():
                (self.linked / path.name).symlink_to(path.resolve())

    def lines(self, rng: Random, count: int) -> Iterator[masks.Mask]:
        outlines = [face for face in self.faces if not face.pixels and not face.segments]
        for engine, share in ENGINE_SHARES.items():
            lines = []
            for face in _choose(rng, outlines, round(count * share / SCENES_FOR_A_LINE / 10)):
                size, foreign = masks.font_size(rng), rng.random() < FOREIGN_SHARE
                for _ in range(10):
                    text = self.texts.foreign(rng) if foreign else self.texts.line(rng, face.characters)
                    lines.append((face, max(size, 11) if foreign else size, text))
            for mask in masks.rendered(rng, engine, lines, self.linked):
                yield from [mask] * SCENES_FOR_A_LINE
        heavy = [face for face in outlines if face.heavy and not face.italic]
        for face in sorted(rng.choices(heavy, k=round(count * GAME_SHARE / 10)), key=lambda face: face.path):
            for _ in range(10):
                text, kind = self.texts.line(rng, face.characters, numbers=0.85), rng.random()
                text = f"{rng.randrange(101)}%" if kind < 0.12 and "%" in face.characters else text
                text = str(rng.randrange(rng.choice([10, 10, 100]))) if 0.12 < kind < 0.27 else text
                draw = rng.choice([masks.cartoon, masks.cartoon, masks.sprites])
                yield masks.blocky(rng) if kind > 0.9 else draw(rng, face, text)
        rest = round(count * (1 - GAME_SHARE - sum(ENGINE_SHARES.values())) / LINES_IN_A_FACE)
        for face in sorted(_choose(rng, self.faces, rest), key=lambda face: face.path):
            size, kind = masks.font_size(rng), rng.random()
            for _ in range(LINES_IN_A_FACE):
                text = self.texts.line(rng, face.characters, numbers=0.3)
                if face.pixels or (kind < 0.3 and not face.segments):
                    smooth = not face.pixels and (kind > 0.07 or size < 11 or face.weight < 400)
                    yield masks.hinted(rng, face, size, text, smooth)
                elif rng.random() < 0.07 and face.weight >= 400 and not (face.segments or face.italic):
                    yield masks.sprites(rng, face, self.texts.line(rng, face.characters, numbers=0.9))
                else:
                    yield masks.unhinted(rng, face, masks.font_size(rng), text)

    def draw_shard(self, seed: int, count: int, path: Path) -> None:
        rng, samples = Random(seed), []
        for mask in self.lines(rng, count):
            if scene := staged(rng, mask, self.icons):
                crop, labels = scene
                planes = network_input(crop, STRETCH * rng.uniform(0.92, 1.08))
                if planes.shape[2] <= MAX_WIDTH:
                    scale = (planes.shape[2] / crop.shape[1], HEIGHT / crop.shape[0])
                    samples.append(_encoded(planes, labels, scale))
        names = ("pixels", "frames", "boxes", "tokens")
        arrays = {
            name: np.concatenate([sample[index] for sample in samples]) for index, name in enumerate(names)
        }
        sizes = np.array([(len(sample[1]), len(sample[3])) for sample in samples])
        with path.with_suffix(".part").open("wb") as file:
            np.savez(file, sizes=sizes, **arrays)
        path.with_suffix(".part").rename(path)


def _choose(rng: Random, faces: list[Face], count: int) -> list[Face]:
    return rng.choices(faces, [face.share for face in faces], k=count)


def _encoded(planes: np.ndarray, labels: list[Label], scale: tuple[float, float]) -> tuple[np.ndarray, ...]:
    """The arrays of one sample. A frame is STEP columns of the input, and one output of the network.

    pixels: the input, column by column.
    frames: each frame's kind, shape and accent (-1 for any), and whether it may hold an unlisted space.
    boxes: the box of the glyph that the frame lies in, from the frame's centre, in heights of the input.
    tokens: each character's shape, and the first and last frame where the network may report it.
    """
    count = (planes.shape[2] + 2 * PAD + STEP - 1) // STEP
    pixels = np.zeros((count * STEP, 2, HEIGHT), np.int8)
    pixels[PAD : PAD + planes.shape[2]] = planes.transpose(2, 0, 1)
    frames, boxes, tokens = (
        np.tile(np.int16([0, -1, -1, 1]), (count, 1)),
        np.zeros((count, 4), np.float16),
        [],
    )
    centres = (np.arange(count) + 0.5) * STEP
    readable = [label.char not in KINDS for label in labels]
    for index, label in enumerate(labels):
        left, right = label.left * scale[0] + PAD, label.right * scale[0] + PAD
        first = min(max(round(left / STEP), 0), count - 1)
        inside = slice(first, min(max(round(right / STEP), first + 1), count))
        if label.char == " ":
            between = 0 < index < len(labels) - 1 and readable[index - 1] and readable[index + 1]
            if not between or right - left > WIDE_GAP * HEIGHT:
                continue
        if readable[index]:
            shape, accent = split(label.char)
            frames[inside] = (0, _SHAPE_INDEX[shape], ACCENTS.index(accent), 0)
            tokens.append((_SHAPE_INDEX[shape], max(first - 1, 0), min(inside.stop, count - 1)))
        else:
            frames[inside, 0] = KINDS.index(label.char)
        if label.borderline:
            frames[inside, 0] = -1
        if label.char.strip():
            boxes[inside, 0], boxes[inside, 1] = (
                (centres[inside] - left) / HEIGHT,
                (right - centres[inside]) / HEIGHT,
            )
            boxes[inside, 2:] = (label.top * scale[1] / HEIGHT, label.bottom * scale[1] / HEIGHT)
    return pixels.reshape(count, -1), frames, boxes, np.array(tokens, np.int16).reshape(-1, 3)
