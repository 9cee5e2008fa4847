"""python readers.py READER < pages.json: what one reader makes of each page, as lines of JSON.

It runs as a script of its own, so that PYTHONPATH can choose another checkout of Tercet.
"""

import csv
import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import cv2

ABSENT = "No such words"  # a search that fails has to read the whole page


def timed(work):
    """The result of `work`, and the processor seconds that it took in this process and its children."""

    def used():
        return sum(
            sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )

    began = used()
    return work(), used() - began


def tesseract():
    def read(page):
        command = ["tesseract", page["picture"], "-", "--psm", "11", "tsv"]
        options = {"env": os.environ | {"OMP_THREAD_LIMIT": "1"}, "stderr": subprocess.DEVNULL, "text": True}
        table, seconds = timed(lambda: subprocess.check_output(command, **options))
        rows = csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        sides = ("left", "top", "width", "height")
        return {
            "first": seconds,
            "lines": [(row["text"], [int(row[side]) for side in sides]) for row in rows],
        }

    return read


def rapidocr():
    from rapidocr import RapidOCR

    engine = RapidOCR(
        params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"}
    )

    def read(page):
        image = cv2.imread(page["picture"])
        result, seconds = timed(lambda: engine(image))
        boxes = [cv2.boundingRect(corners.astype("int32")) for corners in result.boxes]
        return {"first": seconds, "lines": list(zip(result.txts, boxes, strict=True))}

    return read


def tercet():
    from tercet.core.workers import InlineWorkers
    from tercet.sensors.atlas import Atlas
    from tercet.sensors.changes import ChangeMap
    from tercet.sensors.instruments import Instruments

    def read(page):
        instruments, changes = Instruments(Atlas(), InlineWorkers()), ChangeMap()
        instruments.readers.warm()

        def present(text, frame):
            search = instruments.find_text(text, frame, frame.rect, every=False)
            return bool(search.matches) if hasattr(search, "matches") else None

        frame = changes.advance(cv2.imread(page["picture"]))
        result = {"first": timed(lambda: present(ABSENT, frame))[1]}
        result["lines"] = [(line.text, line.rect) for line in instruments.read_lines(frame, frame.rect)]
        result["answers"] = {word: present(word, frame) for word in page["sought"]}
        for step in ("changed", "scrolled"):
            if (path := Path(page["picture"]).with_suffix(f".{step}.png")).exists():
                frame = changes.advance(cv2.imread(str(path)))
                result[step] = timed(lambda frame=frame: present(ABSENT, frame))[1]
        return result

    return read


if __name__ == "__main__":
    cv2.setNumThreads(1)
    reader = {"tesseract": tesseract, "rapidocr": rapidocr, "tercet": tercet}[sys.argv[1]]()
    for each in json.load(sys.stdin):
        print(json.dumps(reader(each)), flush=True)
