"""Trains both networks in one loop. It can be stopped and resumed, and takes up new pages as they come."""

import copy
import time
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor

from tercet.core.geometry import Rect
from tercet.perception.control_boxes import STRIDE, boxes_of
from tercet.perception.control_inputs import ROLES, STATES, crops_of, planes_of
from training.controls.model import Classifier, Detector, classifier_losses, decoded, detector_losses, export
from training.controls.samples import UNKNOWN, Page, Pages, cut, overlap, targets
from training.fitting import PEAK_RATE, Muon

# A batch of the detector: its number of patches, and their width and height. Wide ones show the middle of a
# long field with neither end in sight.
SHAPES = ((7, 448, 256), (4, 832, 256), (6, 832, 160), (4, 512, 416))
CROPS = 192  # in a batch of the classifier
POOL, CROP_POOL = 150, 12_000  # pages and crops that batches are chosen from; each step adds a page
# The chance that a control is cropped, by role. The others are all taken.
CROPPED = {"icon": 0.8, "link": 0.4, "header": 0.4, "menuitem": 0.5, "tab": 0.6, "button": 0.8}
WARM_UP = 100  # steps
DECAY_SHARE = 0.7  # of the steps, at the end, over which the rate falls to nothing
AVERAGED = 100  # steps over which the exported weights are averaged
REPORT_EVERY = 250  # steps between reports, each with a checkpoint
NO_STATES = np.full(len(STATES), -1, np.float32)


class Batches:
    def __init__(self, folder: Path, rng: Random, most_crops: int = CROP_POOL) -> None:
        self.source, self._rng, self._most_crops = Pages(folder, rng), rng, most_crops
        self._pages: list[Page] = []
        self._crops: list[tuple[np.ndarray, int, np.ndarray]] = []
        for _ in range(POOL):
            self.add_page()

    def add_page(self) -> None:
        rng, page = self._rng, self.source.next()
        if any(page.rect.width < width or page.rect.height < height for _, width, height in SHAPES):
            return
        self._pages = [*self._pages[1 - POOL :], page]
        labels = [
            label
            for label in page.labels
            if label.role > 0 and rng.random() < CROPPED.get(ROLES[label.role - 1], 1)
        ]
        labels += [label for label in labels if label.states[STATES.index("focused")] == 1] * 2  # one a page
        self._keep(page, [(self._jittered(label.rect, page), label.role, label.states) for label in labels])

    def _jittered(self, rect: Rect, page: Page) -> Rect:
        spread = self._rng.choice([0.5, 1, 1, 2]) * min(1, rect.height / 24)
        left, top, right, bottom = (round(self._rng.gauss(0, spread)) for _ in range(4))
        moved = Rect(rect.x + left, rect.y + top, rect.width + right - left, rect.height + bottom - top)
        return moved.overlap(page.rect) or rect

    def _keep(self, page: Page, controls: list[tuple[Rect, int, np.ndarray]]) -> None:
        crops = crops_of(page.image, [rect for rect, _, _ in controls])
        self._crops += [(crop.copy(), *rest) for crop, (_, *rest) in zip(crops, controls, strict=True)]
        del self._crops[: -self._most_crops]

    def add_detections(self, patch: Page, cells: np.ndarray) -> None:
        """The classifier also learns from the detector's own boxes, and above all from its false ones."""
        controls, inner = [], patch.rect.grown(-STRIDE // 2)
        for box in boxes_of(cells, {})[:40]:
            if not inner.encloses(box.rect) or min(box.rect.width, box.rect.height) < 5:
                continue
            near = [each for each in patch.labels if each.role and each.rect.overlap(box.rect)]
            best = max(near, key=lambda label: overlap(label.rect, box.rect), default=None)
            if any(label.role == UNKNOWN for label in near):
                continue
            if best is None or overlap(best.rect, box.rect) < 0.3:
                controls.append((box.rect, 0, NO_STATES))
            elif overlap(best.rect, box.rect) > 0.6 and self._rng.random() < 0.25:
                controls.append((box.rect, best.role, best.states))
        self._keep(patch, controls)

    def patches(self) -> tuple[list[Page], list[Tensor]]:
        patches, (count, width, height) = [], self._rng.choice(SHAPES)
        for page in self._rng.sample(self._pages, count):
            # A page's edges are chosen more often, since a screen's controls often lie along them.
            spare = (page.rect.width - width, page.rect.height - height)
            x, y = (min(max(self._rng.randint(-40, room + 40), 0), room) for room in spare)
            patches.append(cut(page, Rect(x, y, width, height)))
        columns = zip(*([planes_of(patch.image), *targets(patch)] for patch in patches), strict=True)
        return patches, [torch.from_numpy(np.stack(column)) for column in columns]

    def crops(self) -> list[Tensor]:
        columns = zip(*self._rng.sample(self._crops, CROPS), strict=True)
        return [torch.from_numpy(np.stack(column)) for column in columns]


def optimisers(network: torch.nn.Module, heads: list[torch.nn.Module]) -> tuple[Muon, torch.optim.AdamW]:
    last = {id(head.weight) for head in heads}
    hidden = [weight for weight in network.parameters() if weight.ndim > 1 and id(weight) not in last]
    others = [weight for weight in network.parameters() if weight.ndim == 1 or id(weight) in last]
    return Muon(hidden), torch.optim.AdamW(others, PEAK_RATE, (0.9, 0.98), weight_decay=0.01)


def fit(work: Path, steps: int, seed: int, bfloat16: bool) -> None:
    """Trains on a schedule of `steps` steps, from the checkpoint in `work` if there is one."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    networks = torch.nn.ModuleList([Detector(), Classifier()]).to(memory_format=torch.channels_last)
    detector, classifier = networks
    muon, adam = optimisers(networks, [detector.head, classifier.head])
    parts = {"networks": networks, "muon": muon, "adam": adam}
    checkpoint, done = work / "checkpoint.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        done = saved["step"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    batches = Batches(work / "pages", Random(f"{seed} {done}"))
    average, totals = copy.deepcopy(networks), torch.zeros(5)
    for step in range(done + 1, steps + 1):
        batches.add_page()
        (patches, (planes, *cell_labels)), (crops, *crop_labels) = batches.patches(), batches.crops()
        with torch.autocast("cpu", enabled=bfloat16):
            cells, logits = detector(planes), classifier(crops)
        loss = torch.cat([detector_losses(cells, *cell_labels), classifier_losses(logits, *crop_labels)])
        networks.zero_grad()
        loss.sum().backward()
        for network in networks:
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        for optimiser in (muon, adam):
            optimiser.param_groups[0]["lr"] = PEAK_RATE * min(
                1, step / WARM_UP, (1 - step / steps) / DECAY_SHARE
            )
            optimiser.step()
        for mean, now in zip(average.state_dict().values(), networks.state_dict().values(), strict=True):
            if mean.is_floating_point():
                mean.lerp_(now, 1 / AVERAGED)
        for patch, values in zip(patches[:2], decoded(cells.detach()[:2]).numpy(), strict=True):
            if step > 3 * WARM_UP:  # before that, the boxes are noise
                batches.add_detections(patch, values)
        totals += loss.detach()
        if step % REPORT_EVERY == 0 or step == steps:
            state = {name: part.state_dict() for name, part in parts.items()}
            torch.save({"step": step, **state}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            export(*average, work)
            batches.source.refresh()
            shown = " ".join(f"{value:.4f}" for value in totals / REPORT_EVERY)
            print(f"step {step}, {time.process_time():.0f} s, losses: {shown}", flush=True)
            totals.zero_()
