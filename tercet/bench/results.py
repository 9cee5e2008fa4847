"""The result file of a battery. It holds nothing of how, where or when the runs were made."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tercet.bench.battery import Battery
from tercet.bench.forms import Arm, Game
from tercet.bench.hypotheses import decide
from tercet.bench.measures import CLASSES, MEASURES, Record, confusion, over_runs
from tercet.core.errors import TercetError
from tercet.core.files import read_text
from tercet.core.writing import write_file

FORMAT = "tercet-battery-result"
FORMAT_VERSION = 1
MAX_BYTES = 64 << 20
DIGITS = 6  # of a share or a mean


def summarise(battery: Battery, runs: Sequence[Record], seeds: int | None) -> dict[str, Any]:
    written = battery.written
    by_arm = {arm.name: [run for run in runs if run["arm"] == arm.name] for arm in written.arms}
    result = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "battery": written.name,
        "hash": battery.hash,
        "seed_cap": seeds,
        "hypotheses": [decide(hypothesis, by_arm) for hypothesis in written.hypotheses],
        **_counts(runs),
        "confusion": _confusion(runs),
        "arms": [_arm(arm, by_arm[arm.name]) for arm in written.arms],
    }
    return _rounded(result)  # type: ignore[no-any-return]


def _arm(arm: Arm, runs: Sequence[Record]) -> dict[str, Any]:
    cases = [
        {
            "case": case.name,
            "held_out": arm.held_out or case.held_out,
            **_counts([run for run in runs if run["case"] == case.name]),
        }
        for case in arm.cases
    ]
    world = arm.world.gymnasium if isinstance(arm.world, Game) else arm.world
    whole = [run for run in runs if "crash" not in run]
    figures = {name: [run["figures"][name] for run in whole] for name in _figures(whole)}
    return {
        "arm": arm.name,
        "world": world or arm.experiment or arm.launch[0],
        "live": bool(arm.launch),
        "crashes": sorted({run["crash"] for run in runs if "crash" in run}),
        **_counts(runs),
        "confusion": _confusion(runs),
        "cases": cases,
        **({"figures": figures} if figures else {}),
    }


def _figures(runs: Sequence[Record]) -> list[str]:
    """The names of an experiment's figures, if all these runs have them."""
    names = runs[0].get("figures", ()) if runs else ()
    return [name for name in names if all(name in run.get("figures", ()) for run in runs)]


def _counts(runs: Sequence[Record]) -> dict[str, Any]:
    whole = [run for run in runs if "crash" not in run]
    return {
        "runs": len(whole),
        "crashed": len(runs) - len(whole),
        "classes": {kind: sum(run["class"] == kind for run in whole) for kind in CLASSES},
        "measures": {
            name: over_runs(name)(whole) for name in (*MEASURES, *_figures(whole)) if name not in CLASSES
        },
    }


def _confusion(runs: Sequence[Record]) -> dict[str, Any]:
    whole = [run for run in runs if "crash" not in run]
    return {verdict: confusion(whole, verdict) for verdict in ("first", "final")}


def _rounded(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _rounded(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_rounded(value) for value in data]
    return round(data, DIGITS) if isinstance(data, float) else data


def write_result(result: Record, path: Path) -> None:
    write_file(path, json.dumps(result, indent=1).encode() + b"\n")


def read_result(path: str | os.PathLike[str]) -> dict[str, Any]:
    """What `tercet battery -o` wrote."""
    try:
        result = json.loads(read_text(Path(path), MAX_BYTES))
    except (ValueError, RecursionError):
        result = None
    if not isinstance(result, dict) or result.get("format") != FORMAT:
        raise TercetError(f"{path}: not a battery's result; `tercet battery NAME -o FILE` writes one")
    if result.get("version") != FORMAT_VERSION:
        raise TercetError(f"{path}: this Tercet reads results of version {FORMAT_VERSION}; upgrade it")
    return result
