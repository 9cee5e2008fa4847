"""The causes that someone chose by eye on the review page, and how often blame agrees with them."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tercet.core.errors import TercetError, did_you_mean
from tercet.core.files import read_text
from tercet.core.verdict import CAUSES, Refuted
from tercet.recording import Entry, open_recording
from tercet.review import Case

FORMAT_VERSION = 1
MAX_BYTES = 8 << 20
NO_FAILURE = "none"  # the label of an action that worked, so that no cause is right
CHOICES = (*CAUSES, NO_FAILURE)


def fingerprint(entry: Entry) -> str:
    """Names a verdict by what was first reported, so that its label survives a moved or renamed recording."""
    first = entry.first
    facts: list[object] = [first.number, entry.tick, entry.time, first.step, first.expect, first.before]
    facts += [first.after, getattr(first, "because", None), entry.trial.point]
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()[:16]


class _Label(NamedTuple):
    run: str  # its path, as the page had it
    identity: str | None  # of the run; early pages did not save it
    mark: str


def agreement(cases: Sequence[Case], path: Path) -> tuple[dict[str, tuple[int, int]], int]:
    """For each cause that blame gave: how many labels agree, and how many there are. Then the unmatched."""
    labels = _read(path)
    known: defaultdict[str, list[Case]] = defaultdict(list)
    for case in (each for each in cases if each.outcome == "refuted"):
        known[fingerprint(case.entry)].append(case)
    identities = {run: _identity_at(Path(run)) for run, identity, _ in labels if identity is None}
    found = {label: _labelled(label, identities.get(label.run), known[label.mark]) for label in labels}
    chosen = {id(case): (case.verdict, labels[label]) for label, case in found.items() if case is not None}
    if labels and not chosen:
        raise TercetError(
            f"{path}: none of its labels is about these recordings ({len(labels)} matched nothing); "
            f"give those that the report was made from, such as {next(iter(labels)).run}"
        )
    matches: dict[str, list[bool]] = {cause: [] for cause in CAUSES}
    for verdict, cause in chosen.values():
        if isinstance(verdict, Refuted):
            matches[verdict.cause].append(cause == verdict.cause)
    counts = {cause: (sum(agreed), len(agreed)) for cause, agreed in matches.items() if agreed}
    return counts, sum(case is None for case in found.values())


def _labelled(label: _Label, at_its_path: str | None, alike: Sequence[Case]) -> Case | None:
    """Runs that went the same way have the same fingerprints, so the run must be the label's own too."""
    identity, run = label.identity or at_its_path, Path(label.run)
    own = [case for case in alike if identity in (None, case.identity)]
    named = [case for case in own if case.run.absolute() == run.absolute()]
    named = named or [case for case in own if case.run.name == run.name]
    return next(iter(named or (own if identity or len(own) == 1 else ())), None)


def _identity_at(path: Path) -> str | None:
    try:
        with open_recording(path) as recording:
            return recording.identity
    except (TercetError, OSError, ValueError):  # it has been moved
        return None


def _read(path: Path) -> dict[_Label, str]:
    """Each label's cause. Of two on one verdict the later counts."""
    advice = 'save the labels again from the report\'s "Check by eye"'
    try:
        data: Any = json.loads(read_text(path, MAX_BYTES))
    except json.JSONDecodeError as error:
        raise TercetError(f"{path}:{error.lineno}:{error.colno}: not JSON ({error.msg}); {advice}") from None
    except (RecursionError, ValueError):
        raise TercetError(f"{path}: not a file of labels; {advice}") from None
    version = data.get("version") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise TercetError(f"{path}: this Tercet reads labels up to version {FORMAT_VERSION}; upgrade it")
    if version != FORMAT_VERSION or not isinstance(data.get("labels"), list):
        raise TercetError(f"{path}: not a file of labels; {advice}")
    labels = {}
    for number, label in enumerate(data["labels"], 1):
        fields = [label.get(key) if isinstance(label, dict) else None for key in ("run", "id", "cause")]
        if not all(isinstance(field, str) for field in fields):
            raise TercetError(f"{path}: label {number} needs the texts `run`, `id` and `cause`; {advice}")
        run, mark, cause = map(str, fields)
        if cause not in CHOICES:
            hint = did_you_mean(cause, CHOICES) or f"; it is one of {', '.join(CHOICES)}"
            raise TercetError(f"{path}: label {number} has the unknown cause {cause[:40]!r}{hint}")
        identity = label.get("recording")
        labels[_Label(run, identity if isinstance(identity, str) else None, mark)] = cause
    return labels
