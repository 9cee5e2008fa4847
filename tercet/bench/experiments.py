"""Built-in experiments: runs that are more than one plan in one world, and that bring their own figures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from tercet.core.errors import TercetError, did_you_mean
from tercet.core.verdict import Refuted, Verdict
from tercet.runtime.plan.forms import Form

MODULES = {"convoy": "tercet.bench.convoy", "lab-fork": "tercet.bench.lab"}  # each has an EXPERIMENT


@dataclass(frozen=True, slots=True)
class Experiment:
    """`play(options, seed, folder)` gives a run's record: its `class`, `seconds`, `actions` and `figures`.

    With a folder, it also records the run there.
    """

    options: type[Form]
    play: Callable[[Any, int, Path | None], dict[str, Any]]
    figures: Mapping[str, str]  # each name, and the format that it is printed in
    adds_up: bool  # its figures are counts, shown as an arm's totals and not run by run


def experiment(name: str) -> Experiment:
    if name not in MODULES:
        hint = did_you_mean(name, MODULES) or f"; the experiments are: {', '.join(MODULES)}"
        raise TercetError(f"unknown experiment {name!r}{hint}")
    found: Experiment = import_module(MODULES[name]).EXPERIMENT
    return found


def action_record(
    step: str, verdict: Verdict, worked: bool, fault: str | None = None, cause: str | None = None
) -> dict[str, Any]:
    """One of a run's `actions`. `worked`, `fault` and its true `cause` are an oracle's knowledge."""
    record = {"step": step, "outcome": verdict.outcome, "sent": bool(verdict.receipts), "worked": worked}
    if isinstance(verdict, Refuted):
        record |= {"first": verdict.cause, "final": verdict.cause}
        record |= {"basis": verdict.basis, "evidence": verdict.evidence}
    return record | {"fault": fault, "cause": cause}
