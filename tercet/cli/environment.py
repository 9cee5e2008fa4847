"""What a plan runs on: its sensors, and its world or the desktop with the program that it launches."""

import os
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tercet.core.errors import TercetError
from tercet.core.ports import Ports
from tercet.core.workers import InlineWorkers
from tercet.runtime.plan.planfile import PlanFile
from tercet.runtime.plan.subgoal import Subgoal, validated
from tercet.runtime.plan.texts import shown_text
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program
from tercet.sensors.values import Params

if TYPE_CHECKING:
    from tercet.worlds import World

LAUNCH_PATIENCE = 30.0  # seconds for a launched program to show its window


def open_world_of(loaded: PlanFile) -> "World | None":
    written = loaded.plan.world
    if written is None:
        return None
    from tercet.worlds import Fault, open_world

    faults = [
        validated(Fault, fault, loaded.places, ("world", "faults", n))
        for n, fault in enumerate(written.faults)
    ]
    with loaded.places.at("world"):
        if loaded.plan.launch:
            raise TercetError("a plan has a world or launches a program, not both")
        return open_world(written.name, written.seed, faults)


def program_of(loaded: PlanFile, world: "World | None") -> Program:
    """Compiles the plan's sensors, or else its world's. This runs the plan's file of functions."""
    source, atlas = loaded.sensors(world.sensors if world else None)
    atlas.files.update(world.atlas if world else {})
    return Program(source, Instruments(atlas, InlineWorkers()), loaded.plan.size, loaded.functions())


def once_file_of(loaded: PlanFile) -> Path | None:
    """Where the plan's `once` keys are kept by default."""
    return loaded.path.with_suffix(".once.db") if loaded.path else None


def environment_of(loaded: PlanFile, params: Params) -> dict[str, Any]:
    """Where the run takes place, so that a test exported from its recording can go there again."""
    plan = loaded.plan
    world = None if plan.world is None else plan.world.model_dump(mode="json")
    return {
        "window": loaded.window(params),
        "world": world,
        "plan": loaded.path and str(loaded.path.absolute()),
    }


def without_set_up(loaded: PlanFile) -> PlanFile:
    """For a runtime that was made with the plan's sensors and window, and need not set them up again."""
    unset = dict.fromkeys(["sensors", "functions", "atlas", "size", "window"])
    return replace(loaded, plan=loaded.plan.model_copy(update=unset))


def open_desktop_for(loaded: PlanFile, params: Params, *, launch: bool, display: str | None = None) -> Ports:
    ports = _open(loaded, params, launch, display)
    plan = loaded.plan
    named = _windows_of([*plan.all_steps, *plan.reflexes, *plan.safe_state])
    if ports.windows is None and any(named):
        ports.close()
        raise TercetError(
            f"{loaded.places.name}: a step has a `window`, and this display tells nothing of windows; "
            "leave that out, so that the step looks at the whole screen"
        )
    return ports


def _windows_of(steps: Iterable[object]) -> Iterator[object]:
    for step in steps:
        if isinstance(step, Subgoal):
            yield step.window
            yield from _windows_of([*step.steps, *step.choose])


def _open(loaded: PlanFile, params: Params, launch: bool, display: str | None) -> Ports:
    from tercet.desktop import open_desktop
    from tercet.desktop.backends import backend_for

    plan, window, folder = loaded.plan, loaded.window(params), backend_for(display).folder
    with loaded.places.at("launch"):
        command = [shown_text(part, plan.with_defaults(params)) for part in plan.launch]
        if command and folder == "vnc":
            raise TercetError("a program cannot be started over VNC; start it there, and leave `launch` out")
    environment = dict(os.environ)
    if display is not None and folder == "x11":
        environment["DISPLAY"] = display
        environment.pop("WAYLAND_DISPLAY", None)  # toolkits would prefer it
    with loaded.places.at("launch" if command else "window"):
        if command and launch:
            start = partial(_start, command, loaded, environment)
            return open_desktop(window, display=display, wait=LAUNCH_PATIENCE, launch=start)
        try:
            return open_desktop(window, display=display)
        except TercetError:
            if not command:
                raise
            # A dry run has not started the program, and can still list the steps.
            return open_desktop(display=display)


def _start(command: list[str], loaded: PlanFile, environment: Mapping[str, str]) -> None:
    """The program outlives the run, for whoever takes over, and its output stays out of ours."""
    quiet = subprocess.DEVNULL
    try:
        program = subprocess.Popen(
            command,
            cwd=loaded.folder,
            env=environment,
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        hint = "; launch is a list of arguments, and no shell reads it" if " " in command[0] else ""
        raise TercetError(f"cannot start {command[0]!r}: {getattr(error, 'strerror', error)}{hint}") from None
    with suppress(subprocess.TimeoutExpired):
        if program.wait(0.3):
            raise TercetError(f"{command[0]!r} ended at once with status {program.returncode}")
