"""Times several pieces of work in turn, so that whatever disturbs the machine disturbs them alike."""

import time

import numpy as np

from tercet import UNCHANGED


def spread(seconds):
    """The median and the 99th percentile, in milliseconds."""
    return tuple(1000 * np.percentile(seconds, [50, 99]))


def interleaved(works, rounds, warming=3):
    """The median and 99th percentile in ms of each work, a pair (prepare, run). Only `run` is timed."""
    times = {name: [] for name in works}
    for _ in range(rounds + warming):
        for name, (prepare, run) in works.items():
            prepare()
            began = time.perf_counter()
            run()
            times[name].append(time.perf_counter() - began)
    return {name: spread(each[warming:]) for name, each in times.items()}


def time_ticks(runtime, capture=True, only_new=False):
    """A list that from now on gets each tick's seconds, as passed and as spent by its thread."""
    driver, decider = runtime._loop._driver, runtime._loop._decider
    gather, step, began, ticks = driver.gather, decider.step, [], []

    def timed_gather(*arguments):
        began[:] = time.perf_counter(), time.thread_time()
        return gather(*arguments)

    def timed_step(tick):
        if not capture:
            began[:] = time.perf_counter(), time.thread_time()
        results = step(tick)
        if began and not (only_new and tick.picture is UNCHANGED):
            ticks.append((time.perf_counter() - began[0], time.thread_time() - began[1]))
        return results

    driver.gather, decider.step = timed_gather, timed_step
    return ticks
