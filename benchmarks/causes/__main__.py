"""python -m benchmarks.causes --out FOLDER [--kept-out] [--tree] [PROGRAM ...]

Each program's results are kept in the folder, and the tables are those of all that it holds.
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from benchmarks.causes import kept_out, tuned
from benchmarks.causes.run import Result, run
from benchmarks.causes.score import summary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*")
    parser.add_argument("--out", type=Path, required=True, help="a folder for results and pictures")
    parser.add_argument("--kept-out", action="store_true", help="the programs that were kept out of tuning")
    parser.add_argument("--tree", action="store_true", help="with the accessibility tree")
    parser.add_argument("--record", action="store_true", help="keep a recording of each program's run")
    parser.add_argument(
        "--rehearse", action="store_true", help="only act, to check the cases by their pictures"
    )
    parser.add_argument("--case", type=int, action="append", help="only the case with this number")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    options = {name: getattr(arguments, name) for name in ("tree", "record", "rehearse")}
    for story in (kept_out if arguments.kept_out else tuned).STORIES:
        if story.program.name not in (arguments.programs or [story.program.name]):
            continue
        with (arguments.out / f"{story.program.name}.jsonl").open("w", encoding="utf-8") as file:
            for result in run(story, arguments.out, lambda n: n in (arguments.case or [n]), **options):
                if not arguments.rehearse:
                    print(result, flush=True)
                    print(json.dumps(asdict(result)), file=file, flush=True)
    lines = (line for path in arguments.out.glob("*.jsonl") for line in path.read_text("utf-8").splitlines())
    print(*summary([Result(**json.loads(line)) for line in lines]), sep="\n")


if __name__ == "__main__":
    main()
