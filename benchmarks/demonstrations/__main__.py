"""python -m benchmarks.demonstrations OUT [--job NAME ...] [--kept-out | --tuning] [--trial NAME ...]

Shows each job once, and runs its plan with other data: as it was shown, small and dark, and sabotaged.
"""

import argparse
import subprocess
from collections import Counter
from functools import partial
from pathlib import Path

import tercet
from benchmarks.demonstrations import jobs as tuning
from benchmarks.demonstrations import kept_out
from benchmarks.demonstrations.jobs import Job
from benchmarks.demonstrations.trials import OTHER_LOOK, demonstrate, run
from benchmarks.jobs.looks import LOOKS

JOBS = tuning.JOBS | kept_out.JOBS


def show(job: Job, out: Path) -> tuple[str, str]:
    fault = demonstrate(job, out)
    return "failed" if fault else "written", fault


TRIALS = {
    "show": show,
    "data": partial(run, look=LOOKS["default"]),
    "look": partial(run, look=OTHER_LOOK),
    "sabotage": partial(run, look=LOOKS["default"], sabotage=True),
}


def main() -> None:
    description = __doc__.splitlines()[-1]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.demonstrations", description=description)
    parser.add_argument(
        "out", type=Path, metavar="OUT", help="a folder for the plans, events and last screens"
    )
    names = {"nargs": "+", "action": "extend", "metavar": "NAME"}
    parser.add_argument("--job", choices=JOBS, help="any of %(choices)s", **names)
    parser.add_argument(
        "--trial", choices=TRIALS, help="any of %(choices)s; without show, OUT has the plans", **names
    )
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--kept-out", action="store_true", help="only programs that nothing is tuned on")
    group.add_argument("--tuning", action="store_true", help="only the other programs")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    jobs = [JOBS[name] for name in options.job or JOBS]
    if options.kept_out or options.tuning:
        jobs = [job for job in jobs if (job.name in kept_out.JOBS) == options.kept_out]
    counts: dict[tuple[bool, str], Counter[str]] = {}
    for job in jobs:
        for trial in options.trial or TRIALS:
            try:
                outcome, why = TRIALS[trial](job, options.out.absolute())
            except (tercet.TercetError, OSError, subprocess.TimeoutExpired) as error:
                outcome, why = "failed", str(error)
            counts.setdefault((job.name in kept_out.JOBS, trial), Counter())[outcome] += 1
            print(f"{job.name:21} {trial:9} {outcome:9} {why}".rstrip(), flush=True)
            if (trial, outcome) == ("show", "failed"):
                break  # the plan is of half a job
    for (is_kept_out, trial), outcomes in sorted(counts.items()) if len(jobs) > 1 else ():
        print(f"{'kept out' if is_kept_out else 'tuning':9} {trial:9} {dict(outcomes)}")


if __name__ == "__main__":
    main()
