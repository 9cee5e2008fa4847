"""The runtimes of one test. Relative paths start from the test's file."""

import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tercet.api import Runtime, attach
from tercet.api.accessibility import tree_for
from tercet.api.recorded import play
from tercet.api.wiring import assemble
from tercet.cli.environment import (
    LAUNCH_PATIENCE,
    environment_of,
    once_file_of,
    open_desktop_for,
    open_world_of,
    program_of,
    without_set_up,
)
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.guards import Guards
from tercet.core.secrets import Secrets
from tercet.core.times import Times
from tercet.core.verdict import Verdict
from tercet.playback.recorder import RecordingRequest
from tercet.playback.variation import Variation
from tercet.runtime.plan.planfile import load_plan
from tercet.runtime.plan.steps import PlanCompiler
from tercet.runtime.plan.texts import secrets_of
from tercet.runtime.recovery import Recovery
from tercet.runtime.settings import Settings
from tercet.sensors.program import PathLike, is_sensor_text
from tercet.sensors.values import Params
from tercet.testing.artifacts import Artifacts


@dataclass(frozen=True, slots=True)
class Runtimes:
    stack: ExitStack
    artifacts: Artifacts
    folder: Path

    def attach(self, window: str | None = None, sensors: PathLike | None = None, **options: Any) -> Runtime:
        options = {"record": self.artifacts.drafts(), **options, "atlas": self._beside(options.get("atlas"))}
        return self.stack.enter_context(attach(window, self._beside(sensors), **options))

    def on_world(self, name: str = "desk", **options: Any) -> Runtime:
        return self.attach(world=name, **options)

    def on_recording(
        self,
        path: PathLike,
        sensors: PathLike | None = None,
        *,
        atlas: PathLike | None = None,
        recovery: Recovery | None = None,
        **times: float,
    ) -> Runtime:
        variation = Variation(self._beside(sensors), self._beside(atlas), Times(**times))
        record = RecordingRequest(self.artifacts.drafts())
        return self.stack.enter_context(play(self.folder / path, variation, recovery, record))

    def on_display(
        self,
        display: str,
        window: str | None = None,
        sensors: PathLike | None = None,
        *,
        launch: Sequence[str] = (),
        **options: Any,
    ) -> Runtime:
        from tercet.desktop import open_desktop

        if isinstance(launch, str):
            raise TercetError("launch is a list of arguments, and no shell reads it")
        if launch:
            try:
                program = self.stack.enter_context(subprocess.Popen(launch, stdin=subprocess.DEVNULL))
            except OSError as error:
                raise TercetError(f"cannot start {launch[0]!r}: {error.strerror}") from None
            self.stack.callback(program.kill)
            open_desktop(window, display=display, wait=LAUNCH_PATIENCE, guardian=False).close()
        return self.attach(window, sensors, display=display, **options)

    def step_of_plan(self, plan: PathLike, step: str, params: Params | None = None) -> Verdict:
        """The step's first verdict that is not confirmed, or its last. `step` is a name or an `expect`."""
        loaded, params = load_plan(self.folder / plan), params or {}
        written, world = loaded.plan, open_world_of(loaded)
        program = program_of(loaded, world)
        secrets = Secrets()
        secrets.add(secrets_of(written, written.with_defaults(params)))
        with secrets.hiding():
            course = PlanCompiler(program, params, Guards(), places=loaded.places).course(written)
        step = secrets.scrub(step)
        names = [
            [
                name
                for each in top.walk()
                if each.postcondition
                for name in (
                    secrets.scrub(each.name),
                    secrets.scrub(each.postcondition.expect.text, "expect"),
                )
            ]
            for top in (*course.steps, *course.reflexes)
        ]
        if (last := next((index for index, held in enumerate(names) if step in held), None)) is None:
            raise TercetError(
                f"{loaded.path}: no step {step!r}{did_you_mean(step, [n for ns in names for n in ns])}"
            )
        ports = world.ports if world else open_desktop_for(loaded, params, launch=True)
        runtime = assemble(
            ports,
            program,
            Settings(seed=written.world.seed if written.world else 0),
            once_file=None if world else once_file_of(loaded),
            record=RecordingRequest(self.artifacts.drafts(), venue=environment_of(loaded, params)),
            secrets=secrets,
            tree=None if world else tree_for(ports, None, written.accessibility),
        )
        with runtime:
            shorter = replace(loaded, plan=written.only(written.all_steps[: last + 1]))
            result = runtime.run(without_set_up(shorter), params)
        verdicts = [each for each in result.verdicts if step in (each.step, each.expect)]
        if not verdicts:
            raise AssertionError(f"the step {step!r} was not reached, or was skipped. {result}")
        return next((each for each in verdicts if each.outcome != "confirmed"), verdicts[-1])

    def _beside(self, path: PathLike | None) -> PathLike | None:
        return (
            path if path is None or (isinstance(path, str) and is_sensor_text(path)) else self.folder / path
        )
