"""Shows what each threshold costs, on drawn pages that fitting never sees."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from tercet.perception.control_boxes import CHANCES, boxes_of
from tercet.perception.control_cells import detect
from tercet.perception.control_inputs import ROLES, STATES, crops_of
from tercet.perception.controls import CLASSIFIER, MEANINGFUL, combine
from tercet.perception.sessions import session
from training.controls.samples import held_out, overlap, read_page

THRESHOLDS = (0.5, 1.0, 1.5, 2.0, 3.0, 4.0)  # logits


def calibrate(work: Path) -> None:
    """Of the weights in tercet/perception."""
    answers = defaultdict(list)
    for path in filter(held_out, sorted((work / "pages").glob("*.json"))):
        page = read_page(path)
        boxes = boxes_of(detect(page.image, {}, page.rect, gpu=False)["cells"][0], {})
        for label in page.labels:
            box = max(boxes, key=lambda box: overlap(box.rect, label.rect), default=None)
            if label.role <= 0 or box is None or overlap(box.rect, label.rect) < 0.5:
                continue
            crops = crops_of(page.image, [box.rect])
            [[logits]] = session(CLASSIFIER, gpu=False).run(None, {"crops": crops})
            means = combine(logits, np.concatenate([box.chances, box.logits]))[CHANCES.stop :]
            for name, truth, mean in zip(STATES, label.states, means, strict=True):
                if truth in (0, 1) and ROLES[label.role - 1] in MEANINGFUL[name]:
                    answers[name, bool(truth)].append(mean if truth else -mean)
    print(f"| state | is | controls | {' | '.join(f'right, wrong at {each}' for each in THRESHOLDS)} |")
    print("|---|---|--:|" + "--:|" * len(THRESHOLDS))
    for (name, truth), margins in sorted(answers.items()):
        margins = np.array(margins)
        cells = [f"{np.mean(margins > least):.1%}, {np.mean(margins < -least):.2%}" for least in THRESHOLDS]
        print(f"| {name} | {truth} | {len(margins)} | {' | '.join(cells)} |")
