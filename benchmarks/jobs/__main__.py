"""python -m benchmarks.jobs [--job NAME] [--look NAME] [--kept-out | --tuning] [--tree both] [--out DIR]

Runs each job in each look, and prints a line for each run and then a table by program and look.
"""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.jobs.judge import Outcome
from benchmarks.jobs.looks import LOOKS
from benchmarks.jobs.run import Result, run
from benchmarks.jobs.scripts import JOBS

TREES = {"off": [False], "on": [True], "both": [False, True]}


def finished(results: list[Result]) -> str:
    """Such as "3 of 4, 1 wrong". The runs that it does not mention stopped."""
    counts = Counter(result.outcome for result in results)
    wrong = f", {counts[Outcome.WRONG]} wrong" if counts[Outcome.WRONG] else ""
    return f"{counts[Outcome.FINISHED]} of {len(results)}{wrong}"


def table(title: str, results: list[Result]) -> str:
    looks = list(dict.fromkeys(result.look for result in results))

    def row(name: str, toolkit: str, runs: list[Result]) -> list[str]:
        by_look = (finished([result for result in runs if result.look == look]) for look in looks)
        return [name, toolkit, *by_look, finished(runs)]

    rows = [[title, "toolkit", *(look.name for look in looks), "finished"], ["---"] * (len(looks) + 3)]
    for program in dict.fromkeys(result.job.program for result in results):
        rows.append(row(program.name, program.toolkit, [r for r in results if r.job.program == program]))
    rows.append(row("all", "", results))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def compared(without: list[Result], with_tree: list[Result]) -> str:
    pairs = list(zip(without, with_tree, strict=True))
    rank = [Outcome.WRONG, Outcome.STOPPED, Outcome.FINISHED].index
    worse = [f"{a.job.name} {a.look.name}" for a, b in pairs if rank(b.outcome) < rank(a.outcome)]
    better = [f"{a.job.name} {a.look.name}" for a, b in pairs if rank(b.outcome) > rank(a.outcome)]
    both = [(a.seconds, b.seconds) for a, b in pairs if a.outcome == b.outcome == Outcome.FINISHED]
    return (
        f"Worse with the tree: {', '.join(worse) or 'none'}. Better: {', '.join(better) or 'none'}.\n"
        f"The {len(both)} that finished both ways took {sum(a for a, _ in both):.0f} s without it, "
        f"and {sum(b for _, b in both):.0f} s with it."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.jobs", description=__doc__.splitlines()[-1])
    names = {"nargs": "+", "action": "extend", "metavar": "NAME"}
    parser.add_argument("--job", choices=JOBS, help="any of %(choices)s", **names)
    parser.add_argument("--look", choices=LOOKS, help="any of %(choices)s", **names)
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--kept-out", action="store_true", help="only programs that nothing is tuned on")
    group.add_argument("--tuning", action="store_true", help="only the other programs")
    parser.add_argument(
        "--tree",
        choices=TREES,
        default="off",
        help="whether the accessibility tree is on; both compares the two",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="keeps each recording and last screen there")
    options = parser.parse_args()

    jobs = [JOBS[name] for name in options.job or JOBS]
    if options.kept_out or options.tuning:
        jobs = [job for job in jobs if job.program.kept_out == options.kept_out]
    if not jobs:
        parser.error("none of these jobs is on such a program")
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)

    results = []
    for job in jobs:
        for look in options.look or LOOKS:
            for tree in TREES[options.tree]:
                results.append(run(job, LOOKS[look], options.out, tree=tree))
                print(results[-1], flush=True)
    for title, kept_out in (("tuning programs", False), ("kept-out programs", True)):
        for tree in TREES[options.tree]:
            if part := [
                each for each in results if (each.job.program.kept_out, each.tree) == (kept_out, tree)
            ]:
                print(f"\n{table(title + ', with the tree' * tree, part)}")
    if options.tree == "both":
        print(f"\n{compared(results[::2], results[1::2])}")


if __name__ == "__main__":
    main()
