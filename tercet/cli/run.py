"""`tercet run`: checks a whole plan, then drives the desktop or a world by it."""

import re
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from tercet.api.runtime import Runtime
from tercet.api.wiring import assemble
from tercet.cli.environment import open_desktop_for, open_world_of
from tercet.cli.event_printer import EventPrinter
from tercet.cli.goal import plan_of, run_goal, seat_of, tell_spending, with_defaults
from tercet.cli.output import Output
from tercet.cli.rows import Row, read_rows
from tercet.cli.status import Status
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.guards import Guards
from tercet.core.verdict import Done, HandedOff, Result
from tercet.core.workers import InlineWorkers
from tercet.grounding.arbiter import Arbiter
from tercet.playback.recorder import RecordingRequest
from tercet.recording.masks import Masks
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.interpreter.steps import unresolved
from tercet.runtime.plan.planfile import PlanFile
from tercet.runtime.plan.steps import PlanCompiler, Step
from tercet.runtime.recovery import Recovery
from tercet.runtime.settings import Settings
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program
from tercet.sensors.syntax import Source
from tercet.sensors.values import Params

MEBIBYTE = 1 << 20


def main(arguments: Namespace) -> int:
    loaded, seat = plan_of(arguments), seat_of(arguments)
    plan, world = loaded.plan, open_world_of(loaded)
    source, atlas = loaded.sensors(world and world[1])
    atlas.files.update(world[2] if world else {})
    program = Program(source, Instruments(atlas, InlineWorkers()), plan.size)
    program.run_on(arguments.device)
    names = {*plan.params, *re.findall(r"\$([^\W\d]\w*)", f"{plan!r} {source.text} {arguments.until}")}
    given = dict(arguments.set)
    for name in given.keys() - names:
        raise TercetError(
            f"--set {name}: {loaded.places.name} has no parameter ${name}{did_you_mean(name, names)}"
        )
    rows = read_rows(arguments.each, names, arguments.encoding) if arguments.each else [Row(0, 0, {})]
    keyed = [_check(loaded, program, {**given, **row.params}, row, arguments.each) for row in rows]
    if arguments.until is not None:
        program.condition(Source(arguments.until, "--until")).check(with_defaults(plan, given))
    once_file = arguments.once_file or (
        None if world else loaded.path and loaded.path.with_suffix(".once.db")
    )
    if any(keyed) and not arguments.dry_run:
        OnceKeys(once_file).check()
    _resolve(OnceKeys(once_file), arguments.resolve)
    arbiter = Arbiter.load(arguments.arbiter) if arguments.arbiter else None

    masks = Masks(arguments.mask, program.size)
    record = arguments.record and RecordingRequest(
        arguments.record, round(arguments.quota * MEBIBYTE), environment_of(loaded)
    )

    printer = EventPrinter(Output(arguments.json))
    ports = world[0] if world else open_desktop_for(loaded, given, launch=not arguments.dry_run)
    settings = Settings(dry_run=arguments.dry_run, seed=plan.world.seed if plan.world else 0)
    settings = replace(settings, recovery=seat.seated(Recovery())) if seat else settings
    with ExitStack() as stack:
        if arbiter is not None:
            stack.callback(arbiter.save, arguments.arbiter)
        runtime = stack.enter_context(
            assemble(
                ports,
                program,
                settings,
                rate=arguments.rate,
                arbiter=arbiter,
                once_file=once_file,
                on_event=printer,
                record=record,
                masks=masks,
            )
        )
        if arguments.each:
            handed_off = _run_rows(
                runtime, loaded, given, list(zip(rows, keyed, strict=True)), OnceKeys(once_file), printer
            )
        else:
            result = _run(runtime, loaded, given, printer) if plan.steps else Done()
            if seat and arguments.goal is not None and isinstance(result, Done):
                scene = without_set_up(loaded).plan
                result = run_goal(runtime, arguments, seat, scene, given, printer.output)
            handed_off = {} if isinstance(result, Done) else {None: result}
    if seat:
        tell_spending(seat, printer.output)
    return _end(printer.output, runtime, handed_off)


def _check(loaded: PlanFile, program: Program, params: Params, row: Row, table: Path | None) -> list[Step]:
    """Raises if the plan cannot run with these parameters. Returns its steps that have a `once` key."""
    try:
        course = PlanCompiler(program, params, Guards(), places=loaded.places).course(loaded.plan)
    except TercetError as error:
        if table is None or ("$" not in str(error).split("\n")[0] and row.number == 1):
            raise
        raise TercetError(f"{table}:{row.line}: with this row, {error}") from None
    return [step for top in course.steps for step in top.walk() if step.once_key is not None]


def _resolve(keys: OnceKeys, words: list[tuple[str, str]]) -> None:
    for name, rest in words:
        key, _, word = f"{name}={rest}".rpartition("=")
        if word not in ("done", "again"):
            raise TercetError(
                f"--resolve {key}={word}: say `done` if it went through, or `again` if it did not"
            )
        keys.resolve(key, done=word == "done")


def environment_of(loaded: PlanFile) -> dict[str, Any]:
    """Where the run takes place, so that a test exported from its recording can go there again."""
    plan = loaded.plan
    world = None if plan.world is None else plan.world.model_dump(mode="json")
    return {"window": plan.window, "world": world, "plan": loaded.path and str(loaded.path.absolute())}


def without_set_up(loaded: PlanFile) -> PlanFile:
    """For a runtime that was made with the plan's sensors and window, and need not set them up again."""
    unset = dict.fromkeys(["sensors", "atlas", "size", "window"])
    return replace(loaded, plan=loaded.plan.model_copy(update=unset))


def _run(runtime: Runtime, loaded: PlanFile, params: Params, printer: EventPrinter) -> Result:
    printer.result = None
    try:
        return runtime.run(without_set_up(loaded), params)
    except KeyboardInterrupt:
        if printer.result is None:
            raise
        return printer.result


def _run_rows(
    runtime: Runtime,
    loaded: PlanFile,
    given: Params,
    rows: list[tuple[Row, list[Step]]],
    keys: OnceKeys,
    printer: EventPrinter,
) -> dict[int | None, HandedOff]:
    """A row whose key is unresolved sends nothing, so the next can follow it. Any other hand-off stops."""
    output, stopped = printer.output, False
    handed_off: dict[int | None, HandedOff] = {}
    for row, keyed in output.progress(rows, len(rows), "rows"):
        printer.row, result = row.number, None
        states = [keys.state(step.once_name, step.once_key or "") for step in keyed]
        if stopped:
            status = "not_run"
        elif states and set(states) == {"done"}:
            status = "skipped"
        elif "sent" in states:
            failure = unresolved(keyed[states.index("sent")])
            status, result = "handed_off", HandedOff(step=failure.step, why=failure.why, unknown=True)
        else:
            ran = _run(runtime, loaded, {**given, **row.params}, printer)
            status, result = ran.status, ran if isinstance(ran, HandedOff) else None
            stopped = result is not None
        if result is not None:
            handed_off[row.number] = result
        why = {} if result is None else {"step": result.step, "why": result.why}
        output.record({"event": "row", "row": row.number, "line": row.line, "status": status, **why})
        if status != "not_run":
            output.say((f"row {row.number} of {len(rows)}: {status.replace('_', ' ')}", "bold"))
    return handed_off


def _end(output: Output, runtime: Runtime, handed_off: dict[int | None, HandedOff]) -> int:
    histogram = runtime.blame()
    if any(histogram.outcomes.values()):
        output.say("\n", ("Blame: ", "bold"), str(histogram))
    recording = runtime.recording and str(runtime.recording)
    if recording:
        output.say(("Recording: ", "bold"), recording)
    end: dict[str, Any] = {
        "event": "end",
        "status": "done",
        "step": None,
        "row": None,
        "recording": recording,
    }
    if not handed_off:
        output.say(("Done.", "bold green"))
        output.record(end)
        return Status.CONFIRMED
    for row, result in handed_off.items():
        output.say(
            (f"Handed off at {result.step!r}{f' in row {row}' if row else ''}: ", "bold red"),
            f"{result.why}.",
        )
    row, result = next(iter(handed_off.items()))
    more = {"why": result.why, "account": result.account, **({"rows": list(handed_off)} if row else {})}
    output.record({**end, "status": "handed_off", "step": result.step, "row": row, **more})
    return Status.UNDETERMINED if any(each.unknown for each in handed_off.values()) else Status.REFUTED
