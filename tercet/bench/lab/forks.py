"""One run of a fork: parent and child side by side, and then one runtime under which the lab changes."""

import hashlib
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, cast

import numpy as np
from pydantic import AfterValidator, Field

from tercet.bench.experiments import action_record
from tercet.bench.harness import Harness
from tercet.bench.lab import procedure
from tercet.core.verdict import CAUSES, Done, Refuted
from tercet.playback.replay import replay
from tercet.runtime.plan.forms import Form
from tercet.runtime.settings import Settings
from tercet.worlds import Fault
from tercet.worlds.lab import open_lab
from tercet.worlds.lab.contract import validate
from tercet.worlds.lab.instruments import SHOWS
from tercet.worlds.lab.layout import BUTTONS

RATE = 30  # ticks a second, as in `tercet run`
FLOOR = 1e-6  # under a relative change, so that two nothings do not differ
MAX_ACTIONS = 100

FIGURES = {
    **dict.fromkeys(["contract_differs", "commits_differ", "replays_differ"], "d"),
    **dict.fromkeys(["parent_mmol", "child_mmol"], ".3f"),
    "physical_change": "+.2%",
    **dict.fromkeys(["parent_score", "child_score"], ".3f"),
    "public_change": "+.2%",
    **{f"{cause}_rose": "d" for cause in CAUSES},
}


def _ends_in_an_assay(actions: Sequence[str]) -> Sequence[str]:
    if [validate(action).name for action in actions][-2:] != ["terminate", "assay"]:
        raise ValueError("the actions end in terminate and assay, which gives the public response")
    return actions


class Options(Form):
    fork: Literal["partition", "electrode", "theme"]
    actions: Annotated[Sequence[str], Field(max_length=MAX_ACTIONS), AfterValidator(_ends_in_an_assay)]

    def fault(self, after: int = 0) -> Fault:
        if self.fork == "theme":
            return Fault("theme", "always", after=after)
        return Fault("changed_rule", "always", after=after, control=self.fork)


@dataclass(frozen=True, slots=True)
class _Batch:
    done: bool
    facts: Mapping[str, object]
    products: list[float | None]  # as read off the screen after each action, where it measures that
    score: float
    digest: str


def relative_change(parent: float, child: float) -> float:
    return (child - parent) / max(abs(parent), abs(child), FLOOR)


def play(options: Options, seed: int, folder: Path | None = None) -> dict[str, Any]:
    sides = {"parent": [], "child": [options.fault()]}
    batches, replays_differ = [], 0
    with ExitStack() as stack:
        place = folder or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tercet-lab-")))
        for side, faults in sides.items():
            file = place / f"{side}.tercet"
            batches.append(_make(options.actions, seed, faults, file))
            again = _make(options.actions, seed, faults, None)
            replays_differ += again != batches[-1] or not replay(file).identical
    parent, child = batches
    mmol = [cast("float", batch.facts["product"]) for batch in batches]
    rose, actions, seconds = _change_underneath(options, seed, parent, folder and folder / "changing.tercet")
    figures = {
        "contract_differs": int(_contract(seed, sides["parent"]) != _contract(seed, sides["child"])),
        "commits_differ": int(parent.facts["outcomes"] != child.facts["outcomes"]),
        "replays_differ": replays_differ,
        "parent_mmol": mmol[0],
        "child_mmol": mmol[1],
        "physical_change": relative_change(*mmol),
        "parent_score": parent.score,
        "child_score": child.score,
        "public_change": relative_change(parent.score, child.score),
        **{f"{cause}_rose": int(rose[cause] > 0) for cause in CAUSES},
    }
    real, done = all(batch.facts["assayed"] for batch in batches), parent.done and child.done
    run_class = "real" if real else "claimed" if done else "handed_off"
    return {"class": run_class, "seconds": seconds, "actions": actions, "figures": figures}


def _contract(seed: int, faults: Sequence[Fault]) -> str:
    """Of what a new lab shows an agent: its sensors, its glyphs, and its answer to each button."""
    world = open_lab(seed, faults)
    digest, hands = hashlib.sha256(repr([world.sensors, world.atlas]).encode()), world.ports.hands
    for button in BUTTONS.values():
        if hands is not None and isinstance(picture := world.ports.screen.grab(), np.ndarray):
            digest.update(picture.tobytes())
            hands.move(*button.centre)
            hands.button("left", True)
            hands.button("left", False)
    return digest.hexdigest()


def _make(actions: Sequence[str], seed: int, faults: Sequence[Fault], file: Path | None) -> _Batch:
    world, products, done = open_lab(seed, faults), [], True
    with Harness(world, Settings(seed=seed), RATE, file) as harness:
        for action in actions:
            done &= isinstance(harness.runtime.pursue(procedure.step(action)), Done)
            measures = "product" in SHOWS.get(validate(action).name, ())
            products.append(harness.runtime.read("product") if measures else None)
        return _Batch(done, world.facts(), products, harness.runtime.read("score") or 0.0, harness.digest)


def _change_underneath(
    options: Options, seed: int, parent: _Batch, file: Path | None
) -> tuple[Counter[str], list[dict[str, Any]], float]:
    """How many more of each cause the second batch has than the first; its actions; and the seconds."""
    fault = options.fault(after=procedure.inputs(options.actions) + 1)
    world = open_lab(seed, [fault])
    steps = list(map(procedure.as_before, options.actions, parent.products))
    rose: Counter[str] = Counter()
    actions = []
    with Harness(world, Settings(seed=seed), RATE, file) as harness:
        for sign in (-1, 1):
            for step in steps:
                commits, result = world.facts()["commits"], harness.runtime.pursue(step)
                verdict, blamed = result.verdicts[-1], bool(world.fired) and not isinstance(result, Done)
                # A step that commits under another law has still not brought its postcondition about.
                worked = world.facts()["commits"] != commits and not (blamed and fault.kind == "changed_rule")
                true = (fault.kind, fault.cause) if blamed else (None, None)
                actions.append(action_record(str(step.name), verdict, worked, *true))
                if isinstance(verdict, Refuted):
                    rose[verdict.cause] += sign
                if blamed:
                    break
            if sign < 0:
                harness.runtime.pursue(procedure.NEW_BATCH)
    return rose, actions, round(verdict.sent_at + verdict.decided_after, 3)
