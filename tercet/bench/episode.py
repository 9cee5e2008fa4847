"""One run of a battery: the agent acts in its environment, and the oracle writes the record."""

import re
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tercet.api.runtime import Runtime
from tercet.api.wiring import assemble
from tercet.bench.battery import Run
from tercet.bench.environments import open_environment
from tercet.bench.experiments import experiment
from tercet.bench.oracle import Tap, Verdicts, judge_actions, judge_run
from tercet.bench.reading import BenchReaders
from tercet.core.errors import TercetError
from tercet.core.guards import Guards
from tercet.core.verdict import Done, Undetermined
from tercet.core.workers import InlineWorkers
from tercet.playback.recorder import RecordingRequest
from tercet.runtime.plan.planfile import Places, PlanFile
from tercet.runtime.plan.steps import PlanCompiler, Step
from tercet.runtime.recovery import Recovery
from tercet.runtime.settings import Settings
from tercet.sensors.atlas import Atlas
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program
from tercet.sensors.syntax import Source
from tercet.sensors.traits import Trait

ATTEMPTS = 3  # that the plain loop makes at a step with no budget, as the ladder does
SECOND_LOOKS = 2  # times its `timeout` that the plain loop waits on undetermined, as the ladder does


def play(run: Run, recordings: Path | None = None) -> dict[str, Any]:
    """The run's record, as JSON values. A run that could not be made has a `crash`, and nothing else."""
    arm, case, seed = run.key
    record = {"arm": arm, "case": case, "seed": seed, "held_out": run.arm.held_out or run.case.held_out}
    name = re.sub(r"[^\w-]+", "_", "-".join(filter(None, [arm, case, str(seed)])))
    folder = recordings and recordings / name
    try:
        if run.arm.experiment is not None:
            built_in = experiment(run.arm.experiment)
            return record | built_in.play(built_in.options.model_validate(run.arm.options), seed, folder)
        return record | _play(run, folder)
    except TercetError as error:
        return record | {"crash": str(error)}
    except Exception as error:  # a user's game or world may raise anything, and the other arms must go on
        return record | {"crash": f"{type(error).__name__}: {error}"}


def _play(run: Run, folder: Path | None) -> dict[str, Any]:
    arm, plan, params, verdicts = run.arm, run.plan(), run.params, Verdicts()
    with open_environment(arm, run.seed, run.faults()) as world:
        with ExitStack() as unowned:
            unowned.callback(world.ports.close)
            source = Source(run.sensors or world.sensors, "sensors")
            program = Program(source, Instruments(Atlas(files=world.atlas), InlineWorkers(), BenchReaders()))
            unowned.pop_all()
        clock = world.ports.clock
        tap = Tap(world.ports, world.facts, time.monotonic if clock is None else clock.now)
        settings = Settings(recovery=Recovery(**arm.agent.recovery.model_dump()), seed=run.seed)
        request = None if folder is None else RecordingRequest(folder)
        with assemble(
            tap.ports(), program, settings, rate=arm.rate, on_event=verdicts.write, record=request
        ) as runtime:
            if arm.agent.undetermined is None:
                done = isinstance(runtime.run(PlanFile(plan, Places("agent")), params), Done)
            else:
                steps = PlanCompiler(program, params, Guards()).course(plan).steps
                done = all(_loop(runtime, step, arm.agent.undetermined) for step in steps)
            return {
                "class": judge_run(done, arm.oracle, tap),
                "seconds": round(tap.elapsed(), 3),
                "actions": judge_actions(verdicts, tap, arm.oracle, world.fired, run.case.mistake),
            }


def _loop(runtime: Runtime, step: Step, undetermined: str) -> bool:
    """The plain agent: sends the step's action until it is confirmed. Whether it takes the step for done."""
    if step.postcondition is None or step.children or Trait.EARLIER_VALUE in step.postcondition.expect.traits:
        raise TercetError(f"{step.name}: with `undetermined`, a step is one action and an `expect` without @")
    expect, times = step.postcondition.expect.text, step.postcondition.times
    given: dict[str, Any] = {"name": step.name, "hold": times.hold, "quiet": times.quiet}
    for _ in range(step.written.budget.attempts or ATTEMPTS):
        verdict = runtime.act(
            step.options[0], expect, step.params, respond=times.respond, timeout=times.timeout, **given
        )
        if isinstance(verdict, Undetermined) and undetermined == "kept":
            verdict = runtime.wait(
                expect,
                step.params,
                respond=times.resolved().respond,
                timeout=SECOND_LOOKS * step.timeout,
                **given,
            )
            if isinstance(verdict, Undetermined):
                return False
        if (undetermined if isinstance(verdict, Undetermined) else verdict.outcome) == "confirmed":
            return True
    return False
