"""Fills the page up to its size: every count, as many verdicts as fit, and frames for a stated sample."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from tercet.blame.hints import hint
from tercet.core.errors import TercetError
from tercet.core.verdict import REASONS
from tercet.recording import open_recording
from tercet.report import labels
from tercet.report.document import WEB, as_json, document
from tercet.report.filmstrip import PictureStore, filmstrip_of
from tercet.report.overview import differences, overview_of, runs_of, where_of
from tercet.report.rows import changes_of, likeness, row_of
from tercet.report.timelapse import timelapse_of
from tercet.review import Case, Review

MAX_SAMPLE = 500
ADDED = 40  # bytes that a row gets later: its group, and that its message was not read

Progress = Callable[[list[int], str], Iterable[int]]


@dataclass(frozen=True, slots=True)
class SizeLimits:
    """Together with the counts these stay under 30 MB, which a browser opens at once and mail still takes."""

    whole: int = 28_000_000  # bytes; what the list and the films leave of it is for playing whole runs
    rows: int = 9_000_000  # bytes for the list; a verdict takes about 600
    frames: int = 15_000_000  # bytes for the verdicts' frames and plots
    films: int = 200  # verdicts with frames, or the sample if that is larger; each takes time to cut
    reels: int = 12  # runs that can be played
    reel_frames: int = 240  # of one run; four runs get as many, and more share that number


@dataclass(frozen=True, slots=True)
class Page:
    html: bytes
    verdicts: int
    listed: int
    filmed: int


def build_page(
    sets: Sequence[tuple[str, Review]],
    batteries: Sequence[Mapping[str, Any]] = (),
    *,
    sample: int,
    seed: int = 0,
    limits: SizeLimits | None = None,
    progress: Progress = lambda items, label: items,
) -> Page:
    """The page for up to two named sets of runs. The sample to check by eye is drawn from each."""
    limits = limits or SizeLimits()
    runs = [run for side, (_, review) in enumerate(sets) for run in runs_of(review, side)]
    overviews = [overview_of(review, name) for name, review in sets]
    run_numbers = {(run["side"], run["path"]): number for number, run in enumerate(runs)}
    reviews = [review for _, review in sets]
    cases = [case for review in reviews for case in review.cases]
    sides = [side for side, review in enumerate(reviews) for _ in review.cases]
    drawn = _sampled(reviews, sample, seed)
    order = _in_order_of_priority(_grouped(cases), drawn, sides, seed)

    following = {index: later for index, (case, later) in enumerate(pairwise(cases)) if later.run == case.run}
    rows: dict[int, dict[str, Any]] = {}
    size = 0
    for index in order:
        case = cases[index]
        row = row_of(case, following.get(index), run_numbers[sides[index], str(case.run)])
        size += len(as_json(row)) + ADDED
        if size > limits.rows:
            break
        rows[index] = row
    wanted = list(rows)[: max(limits.films, 2 * len(drawn))]
    films, store = _films(cases, following, progress(wanted, "cutting frames"), limits.frames)
    failed = [index for index in wanted if cases[index].outcome != "confirmed"]
    reviews = [
        review.with_messages(progress([at - start for at in failed if sides[at] == side], "reading messages"))
        for side, (review, start) in enumerate(zip(reviews, _starts(reviews), strict=False))
    ]
    cases = [case for review in reviews for case in review.cases]
    for number, members in enumerate(_grouped(cases).values()):
        for index in filter(rows.__contains__, members):
            message = {} if cases[index].outcome == "confirmed" else {"message": cases[index].message}
            rows[index] |= {"group": number, **message}
    where = where_of(reviews) if reviews else {}
    size += len(as_json([overviews, where, runs, batteries, list(films.values())]))
    reels = _reels(runs, limits, limits.whole - size - sum(map(len, store.pictures)), store, progress)

    places = {index: place for place, index in enumerate(sorted(rows))}
    filmed = sum(bool(film["frames"]) for film in films.values())
    rules = sorted({(row["cause"], row["evidence"]) for row in rows.values() if "cause" in row})
    data = {
        "sets": overviews,
        "differences": differences(sets[0][1], sets[1][1]) if len(sets) == 2 else None,
        "where": where,
        "batteries": list(batteries),
        "runs": runs,
        "rows": [{**rows[index], **({"film": films[index]} if index in films else {})} for index in places],
        "filmed": filmed,
        "reels": reels,
        "sample": [places[index] for index in drawn if films.get(index, {}).get("frames")],
        "seed": seed,
        "hints": {f"{cause} {evidence}": hint(cause, evidence) for cause, evidence in rules},
        "reasons": dict(REASONS),
        "labels": {"version": labels.FORMAT_VERSION, "choices": labels.CHOICES},
    }
    names = [name for name, _ in sets] or [battery["battery"] for battery in batteries]
    title = f"Tercet review: {' and '.join(names)}"
    html = document(title, WEB / "report.js", {"data": data, "pictures": store.pictures})
    return Page(html, len(cases), len(rows), filmed)


def _starts(reviews: Sequence[Review]) -> list[int]:
    """The index of each set's first case."""
    return [0, *accumulate(len(review.cases) for review in reviews)]


def _grouped(cases: Sequence[Case]) -> dict[tuple[str, ...], list[int]]:
    groups: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, case in enumerate(cases):
        groups[likeness(case)].append(index)
    return groups


def _sampled(reviews: Sequence[Review], size: int, seed: int) -> list[int]:
    """The indexes of a random sample of failures from each set, interleaved."""
    if not 0 <= size <= MAX_SAMPLE:
        raise TercetError(f"the sample is from 0 to {MAX_SAMPLE} failures, not {size}")
    samples = []
    for review, start in zip(reviews, _starts(reviews), strict=False):
        indexes = {id(case): index for index, case in enumerate(review.cases, start)}
        samples.append([indexes[id(case)] for case in review.sample(size, seed)])
    return _interleaved(samples)


def _in_order_of_priority(
    groups: Mapping[tuple[str, ...], list[int]], drawn: list[int], sides: list[int], seed: int
) -> list[int]:
    """The order in which cases get room: the random sample alternates with failures of each kind.

    Confirmed cases come last. Wherever the room ends, the sample's kept prefix is still random.
    """
    shuffle = random.Random(seed).sample
    kinds: dict[bool, list[list[int]]] = {True: [], False: []}
    for key, members in sorted(groups.items(), key=lambda group: -len(group[1])):
        for side in sorted({sides[index] for index in members}):
            own = [index for index in members if sides[index] == side]
            kinds[key[0] == "confirmed"].append(shuffle(own, len(own)))
    failures, confirmed = _interleaved(kinds[False]), _interleaved(kinds[True])
    return list(dict.fromkeys([*_interleaved([drawn, failures]), *confirmed]))


def _interleaved(lists: Sequence[list[int]]) -> list[int]:
    ranked = [(rank, number, each) for number, one in enumerate(lists) for rank, each in enumerate(one)]
    return [each for _, _, each in sorted(ranked)]


def _films(
    cases: list[Case], following: Mapping[int, Case], wanted: Iterable[int], room: int
) -> tuple[dict[int, Any], PictureStore]:
    films, store, size = {}, PictureStore(), 0
    for index in wanted:
        case, had = cases[index], len(store.pictures)
        until = following[index].entry.trial.began if index in following else math.inf
        try:
            with open_recording(case.run) as recording:
                film = filmstrip_of(recording, case.entry, until, store)
            film |= changes_of(case) if film["frames"] else {}
        except TercetError as error:  # damaged frames must not hide the verdicts, which could be read
            film = {"frames": [], "series": [], "damage": str(error)}
        size += len(as_json(film)) + sum(map(len, store.pictures[had:]))
        if size > room:
            store.keep_first(had)
            break
        films[index] = film
    return films, store


def _reels(
    runs: list[dict[str, Any]], limits: SizeLimits, left: int, store: PictureStore, progress: Progress
) -> list[Any]:
    """Time-lapses of the runs with the most failures, in the runs' own order."""
    chosen = sorted(sorted(range(len(runs)), key=lambda n: -sum(runs[n]["counts"][1:]))[: limits.reels])
    reels = []
    for number in progress(chosen, "cutting runs"):
        most = min(limits.reel_frames, 4 * limits.reel_frames // len(chosen))
        try:
            with open_recording(Path(runs[number]["path"])) as recording:
                reel = timelapse_of(recording, most, min(left, limits.frames) // len(chosen), store)
        except TercetError as error:
            reel = {"length": 0, "every": 0, "frames": [], "damage": str(error)}
        reels.append({"run": number, **reel})
    return reels
