"""python -m benchmarks.end_to_end [PART...] [--rounds N]

Prints a table of the results. It stops if a step is not confirmed, or if a job stores a wrong result.
"""

import argparse

from benchmarks.end_to_end import confirmation, mcp_act, web_job
from benchmarks.end_to_end.rows import HEAD

PARTS = {"job": web_job.measure, "confirmation": confirmation.measure, "mcp": mcp_act.measure}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="of each part (default: 3)")
    given = parser.parse_args()
    if unknown := set(given.parts) - PARTS.keys():
        parser.error(f"no part {min(unknown)!r}")
    if given.rounds < 1:
        parser.error("--rounds is at least 1")
    print(HEAD)
    for part in given.parts or PARTS:
        for row in PARTS[part](given.rounds):
            print(row, flush=True)


if __name__ == "__main__":
    main()
