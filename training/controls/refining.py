"""Trains the classifier alone, on the crops of thousands of pages at once.

In `fit` it sees the crops of the last few hundred pages, learns their themes by heart, and becomes too sure.
"""

from pathlib import Path
from random import Random

import torch

from training.controls.fitting import REPORT_EVERY, WARM_UP, Batches, optimisers
from training.controls.model import Classifier, Detector, classifier_losses, decoded, export

PAGES = 4000  # their crops take about 4 GB
DETECT_EVERY = 8  # pages for each batch of the detector, whose boxes are added
RATE = 0.002  # at the start; it falls to nothing


def refine(work: Path, steps: int, bfloat16: bool) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    networks = torch.nn.ModuleList([Detector().eval(), Classifier()]).to(memory_format=torch.channels_last)
    networks.load_state_dict(torch.load(work / "checkpoint.pt", weights_only=True)["networks"])
    (detector, classifier), batches = networks, Batches(work / "pages", Random(0), most_crops=10**6)
    for number in range(PAGES):
        batches.add_page()
        if number % DETECT_EVERY == 0:
            patches, (planes, *_) = batches.patches()
            with torch.no_grad(), torch.autocast("cpu", enabled=bfloat16):
                cells = decoded(detector(planes)).numpy()
            for patch, values in zip(patches, cells, strict=True):
                batches.add_detections(patch, values)
    both, totals = optimisers(classifier, [classifier.head]), torch.zeros(2)
    for step in range(1, steps + 1):
        crops, *labels = batches.crops()
        with torch.autocast("cpu", enabled=bfloat16):
            logits = classifier(crops)
        loss = classifier_losses(logits, *labels)
        classifier.zero_grad()
        loss.sum().backward()
        torch.nn.utils.clip_grad_norm_(classifier.parameters(), 2.0)
        for optimiser in both:
            optimiser.param_groups[0]["lr"] = RATE * min(step / WARM_UP, 1 - step / steps)
            optimiser.step()
        totals += loss.detach()
        if step % REPORT_EVERY == 0:
            print(f"step {step}, losses:", *(f"{value:.4f}" for value in totals / REPORT_EVERY), flush=True)
            totals.zero_()
    export(detector, classifier, work)
