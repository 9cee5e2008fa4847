"""`tercet doctor`: checks this machine's set-up, and says how to fix it."""

import json
from argparse import Namespace
from collections import Counter
from dataclasses import asdict
from itertools import chain

from tercet.cli.status import Status
from tercet.core.errors import TercetError
from tercet.doctor.packages import packages

SIGNS = {"ok": ("+", "green"), "warning": ("!", "yellow"), "problem": ("x", "red"), "skipped": ("-", "dim")}
INDENT = 25  # characters before what a check found


def main(arguments: Namespace) -> int:
    installed = packages()
    if installed.status == "problem":  # all the rest imports the libraries that are at fault
        if arguments.json:
            print(json.dumps({"check": "packages", **asdict(installed)}))
        raise TercetError(f"{installed.found}.\nTo fix: {installed.fix}")

    from tercet.cli.output import Output
    from tercet.doctor.checks import examine

    output, counts = Output(arguments.json), Counter[str]()
    for name, result in chain([("packages", installed)], examine(arguments.window, arguments.display)):
        counts[result.status] += 1
        sign, colour = SIGNS[result.status]
        output.record({"check": name, **asdict(result)})
        output.say((f"{sign} {result.status:<8}", f"bold {colour}"), f"{name:<15}", result.found)
        if result.fix:
            output.say(
                " " * INDENT,
                ("To add it: " if result.status == "skipped" else "To fix: ", "bold"),
                result.fix,
            )
    trouble = [
        f"{counts[kind]} {kind}{'s' * (counts[kind] > 1)}" for kind in ("problem", "warning") if counts[kind]
    ]
    verdict = "Not ready" if counts["problem"] else "Ready"
    output.say("\n", (f"{verdict}{': ' * bool(trouble)}{' and '.join(trouble)}.", "bold"))
    return Status.BAD_INPUT if counts["problem"] else Status.CONFIRMED
