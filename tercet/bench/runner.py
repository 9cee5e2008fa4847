"""Runs a battery. Each finished run is noted on disk, so that an interrupted battery goes on where it was."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from tercet.bench.battery import Battery, load_battery
from tercet.bench.episode import play
from tercet.bench.measures import Record
from tercet.bench.parallel import parallel_map
from tercet.bench.results import summarise
from tercet.core.errors import TercetError, did_you_mean

RUNS_FORMAT = "tercet-battery-runs"
RUNS_VERSION = 1

Progress = Callable[[Iterable[Any], int], Iterable[Any]]


def run_battery(
    battery: Battery | str | os.PathLike[str],
    *,
    seeds: int | None = None,
    arms: Collection[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    runs_file: str | os.PathLike[str] | None = None,
    record: str | os.PathLike[str] | None = None,
    progress: Progress = lambda runs, count: runs,
) -> dict[str, Any]:
    """The result, as `tercet battery -o` writes it.

    `seeds` caps each case's seeds, and `arms` leaves the other arms out. Runs that `runs_file` already holds
    are not made again. `progress` gets the runs as they finish and their number, and passes them on.
    Each run that is made is recorded in a folder of its own under `record`.
    """
    battery = battery if isinstance(battery, Battery) else load_battery(battery)
    known = [arm.name for arm in battery.written.arms]
    for name in arms:
        if name not in known:
            hint = did_you_mean(name, known) or f"; its arms are: {', '.join(known)}"
            raise TercetError(f"the battery has no arm {name!r}{hint}")
    if seeds is not None and seeds < 1:
        raise TercetError(f"seeds is a number from 1 up, not {seeds}")
    runs = [run for run in battery.runs(seeds) if not arms or run.arm.name in arms]
    path = None if runs_file is None else Path(runs_file)
    records = {} if path is None else {_key(noted): noted for noted in _noted(path, battery)}
    wanted = [run for run in runs if run.key not in records]
    work = partial(play, recordings=None if record is None else Path(record).absolute())
    with ExitStack() as stack:
        file = path and stack.enter_context(path.open("a", encoding="utf-8", newline="\n"))
        finished = stack.enter_context(closing(parallel_map(work, wanted, jobs=jobs, scheduler=scheduler)))
        for _, made in progress(finished, len(wanted)):
            records[_key(made)] = made
            if file and "crash" not in made:  # what crashed may work once a program is installed
                print(json.dumps(made), file=file, flush=True)
    return summarise(battery, [records[run.key] for run in runs], seeds)


def _key(record: Record) -> tuple[str, str, int]:
    return record["arm"], record["case"], record["seed"]


def _noted(path: Path, battery: Battery) -> Iterator[Record]:
    """The runs in the file. It is left ready for more: begun if new, and rid of a line that was cut off."""
    header = (
        json.dumps({"format": RUNS_FORMAT, "version": RUNS_VERSION, "hash": battery.hash}).encode() + b"\n"
    )
    try:
        with path.open("a+b") as file:
            file.seek(0)
            first = file.readline(len(header))
            if not header.startswith(first):
                raise TercetError(
                    f"{path}: these are not the runs of this battery as it is now; use another file"
                )
            file.write(header[len(first) :])
            file.seek(len(header))
            lines = file.readlines()
            if lines and not lines[-1].endswith(b"\n"):
                file.truncate(file.tell() - len(lines.pop()))
    except OSError as error:
        raise TercetError(f"{path}: cannot be written ({error.strerror})") from None
    for number, line in enumerate(lines, 2):
        try:
            record = json.loads(line)
            _key(record)
        except (ValueError, KeyError, TypeError):
            raise TercetError(f"{path}:{number}: not the record of a run; remove this line") from None
        yield record
