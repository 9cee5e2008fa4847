"""The training loop. It can be stopped and resumed, and takes up new shards at each pass."""

import copy
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from tercet.perception.crops import HEIGHT
from tercet.perception.network import STEP
from training.model import GAP, Network, export, load, losses

BATCH_FRAMES = 3072  # frames in a batch, about 60 lines
PEAK_RATE = 0.004  # of both optimisers; Muon's updates are scaled to the size of Adam's
WEIGHT_DECAY = 0.04
WARM_UP = 150  # steps
DECAY_SHARE = 0.8  # of the steps, at the end, over which the rate falls to nothing
AVERAGED = 200  # steps over which the exported weights are averaged
REPORT_EVERY = 400  # steps between reports, each with a checkpoint


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised updates. PyTorch's own takes no convolutions, and needs bfloat16."""

    def __init__(self, weights: list[Tensor]) -> None:
        super().__init__(weights, {"lr": PEAK_RATE})

    @torch.no_grad()
    def step(self) -> None:
        [group] = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.05)
            update = weight.grad.lerp(momentum, 0.95).reshape(len(weight), -1)
            update /= update.norm() + 1e-9
            for _ in range(5):  # Newton-Schulz iterations, with the published coefficients
                gram = update @ update.T
                update = torch.addmm(
                    update, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), update, beta=3.4445
                )
            weight.mul_(1 - group["lr"] * WEIGHT_DECAY)
            weight.sub_(update.view(weight.shape), alpha=group["lr"] * 0.2 * max(update.shape) ** 0.5)


def batches(path: Path, random: np.random.Generator) -> Iterator[list[Tensor]]:
    """A shard's samples in random order. A batch is one row of lines, end to end, so little is padding."""
    with np.load(path) as file:
        shard = dict(file)
    sizes = shard["sizes"]
    starts = np.cumsum(sizes, axis=0) - sizes
    chosen, used = [], 0
    for index in random.permutation(len(sizes)):
        shift = int(random.integers(2))  # so that a line meets both phases of the halved frames
        length = (sizes[index, 0] + shift + 1) // 2 * 2
        if used + length + GAP > BATCH_FRAMES:
            yield _batch(shard, chosen)
            chosen, used = [], 0
        chosen.append((*starts[index], *sizes[index], used + GAP // 2, length, shift))
        used += length + GAP


def _batch(shard: dict[str, np.ndarray], chosen: list[tuple[int, ...]]) -> list[Tensor]:
    pixels = np.zeros((BATCH_FRAMES, STEP * 2 * HEIGHT), np.int8)
    inside, boxes = np.zeros(BATCH_FRAMES, np.float32), np.zeros((BATCH_FRAMES, 4), np.float32)
    frames = np.tile(np.int64([-1, -1, -1, 1]), (BATCH_FRAMES, 1))
    tokens = np.zeros((len(chosen), max(line[3] for line in chosen) + 1, 3), np.int64)
    for row, (frame, token, count, letters, start, length, shift) in enumerate(chosen):
        inside[start : start + length], frames[start : start + length, 0] = 1, 0
        for name, array in (("pixels", pixels), ("frames", frames), ("boxes", boxes)):
            array[start + shift : start + shift + count] = shard[name][frame : frame + count]
        tokens[row, :letters] = shard["tokens"][token : token + letters] + np.array([0, shift, shift])
    picture = pixels.reshape(1, -1, 2, HEIGHT).transpose(0, 2, 3, 1).astype(np.float32)
    lines = np.array([line[4:6] for line in chosen])
    return [torch.from_numpy(array) for array in (picture, inside, frames, boxes, lines, tokens)]


def _endless(work: Path, random: np.random.Generator, uses: dict[str, int]) -> Iterator[list[Tensor]]:
    """Takes the shard that has been used least, but never one of the last few again."""
    recent = []
    while True:
        shards = sorted(work.glob("shard-*.npz"))
        if not shards:
            raise SystemExit(f"{work} has no shards; run `python -m training draw` first")
        rested = [path for path in shards if path not in recent[len(recent) - len(shards) // 2 :]] or shards
        path = min(rested, key=lambda path: uses.get(path.name, 0) + random.random())
        uses[path.name] = uses.get(path.name, 0) + 1
        recent = [*recent[-len(shards) :], path]
        yield from batches(path, random)


def fit(work: Path, steps: int, seed: int, until: int | None, start: Path | None, bfloat16: bool) -> None:
    """Trains on a schedule of `steps` steps: from the checkpoint in `work`, else from `start`, else anew."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    network = Network().to(memory_format=torch.channels_last)
    hidden = [weight for weight in network.parameters() if weight.ndim == 4][1:-1]
    others = [weight for weight in network.parameters() if all(weight is not each for each in hidden)]
    adam = torch.optim.AdamW(others, PEAK_RATE, (0.9, 0.98), weight_decay=0.01, fused=True)
    parts = {"network": network, "muon": Muon(hidden), "adam": adam}
    checkpoint, done, uses = work / "checkpoint.pt", 0, {}
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        done, uses = saved["step"], saved["uses"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    source = _endless(work, np.random.default_rng([seed, done]), uses)
    if start and not done:
        load(network, start, *next(source)[:2])
    average = copy.deepcopy(network)
    totals, letters, last = torch.zeros(5), 0, min(until or steps, steps)
    for step in range(done + 1, last + 1):
        picture, inside, *labels = next(source)
        with torch.autocast("cpu", enabled=bfloat16):
            outputs = network(picture.contiguous(memory_format=torch.channels_last), inside)
        loss = losses(outputs, *labels)
        network.zero_grad()
        (loss.sum() / BATCH_FRAMES).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimiser in (parts["muon"], adam):
            optimiser.param_groups[0]["lr"] = PEAK_RATE * min(
                1, step / WARM_UP, (1 - step / steps) / DECAY_SHARE
            )
            optimiser.step()
        for mean, now in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
            if mean.is_floating_point():
                mean.lerp_(now, 1 / AVERAGED)
        totals, letters = totals + loss.detach(), letters + int((labels[-1][..., 0] > 0).sum())
        if step % REPORT_EVERY == 0 or step == last:
            state = {name: part.state_dict() for name, part in parts.items()}
            torch.save({"step": step, "uses": uses, **state}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            export(average, work / "screen-text.onnx")
            shown = " ".join(f"{value:.4f}" for value in totals / letters)
            print(f"step {step}, {time.process_time():.0f} s, losses for each letter: {shown}", flush=True)
            totals, letters = torch.zeros(5), 0
