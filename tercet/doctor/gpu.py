"""Whether there is a GPU, and whether it counts colours faster than the CPU."""

from tercet.core.errors import TercetError
from tercet.desktop.check_results import Result, problem
from tercet.sensors import devices


def gpu() -> Result:
    load = devices.HEAVY_LOAD
    try:
        race = devices.race(load)
    except TercetError as error:
        lack = problem(error)
        return Result("skipped", f"optional, for hundreds of colour sensors: {lack.found}", lack.fix)
    times = f"{race.cpu * 1000:.0f} ms on the CPU and {race.gpu * 1000:.0f} ms on {race.adapter}"
    return Result("ok", f"{len(load):,} colour sensors take {times}; --device auto picks the {race.winner}")
