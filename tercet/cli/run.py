"""`tercet run`: checks a whole plan, then drives the desktop or a world by it."""

from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

from tercet.api.accessibility import check_choice, tree_for
from tercet.api.runtime import Runtime
from tercet.api.wiring import assemble
from tercet.authoring.repair import Run
from tercet.cli.batch import Batch, HandOff, keyed_steps, parameter_names
from tercet.cli.environment import open_desktop_for, open_world_of
from tercet.cli.event_printer import EventPrinter
from tercet.cli.goal import plan_of, run_goal, seat_of, tell_spending
from tercet.cli.output import Output
from tercet.cli.repairs import note_run, offer_repair
from tercet.cli.status import Status
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.guards import Guards
from tercet.core.verdict import Done, HandedOff, Result
from tercet.core.workers import InlineWorkers
from tercet.grounding.arbiter import Arbiter
from tercet.playback.recorder import RecordingRequest
from tercet.recording.masks import Masks
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.plan.planfile import PlanFile
from tercet.runtime.plan.steps import PlanCompiler
from tercet.runtime.plan.texts import secrets_of
from tercet.runtime.recovery import Recovery
from tercet.runtime.settings import Settings
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program
from tercet.sensors.syntax import Source
from tercet.sensors.values import Params

MEBIBYTE = 1 << 20


def main(arguments: Namespace) -> int:
    _check_flags(arguments)
    output = Output(arguments.json)
    with output.secrets.hiding():
        return _run_plan(arguments, output)


def _run_plan(arguments: Namespace, output: Output) -> int:
    loaded, seat = plan_of(arguments, output), seat_of(arguments)
    output.secrets.add(secrets_of(loaded.plan, loaded.plan.with_defaults(dict(arguments.set))))
    plan, world = loaded.plan, open_world_of(loaded)
    if world and arguments.display is not None:
        raise TercetError("--display is for a real screen; leave out either it or the world")
    wants_tree = plan.accessibility if arguments.accessibility is None else arguments.accessibility
    check_choice(wants_tree, on_a_desktop=not world)
    source, atlas = loaded.sensors(world and world[1])
    atlas.files.update(world[2] if world else {})
    program = Program(source, Instruments(atlas, InlineWorkers()), plan.size, loaded.functions())
    program.run_on(arguments.device)
    names = {*plan.params, *parameter_names(plan, source.text, arguments.until or "")}
    given = dict(arguments.set)
    for name in given.keys() - names:
        raise TercetError(
            f"--set {name}: {loaded.places.name} has no parameter ${name}{did_you_mean(name, names)}"
        )
    batch = Batch(loaded, program, given, arguments, output) if arguments.each else None
    compiler = PlanCompiler(program, given, Guards(), places=loaded.places)
    has_keys = batch.has_keys if batch else bool(keyed_steps(compiler.course(plan)))
    if arguments.until is not None:
        program.condition(Source(arguments.until, "--until")).check(plan.with_defaults(given))
    once_file = arguments.once_file or (
        None if world else loaded.path and loaded.path.with_suffix(".once.db")
    )
    if has_keys and not arguments.dry_run:
        OnceKeys(once_file).check()
    _resolve(OnceKeys(once_file), arguments.resolve)
    arbiter = Arbiter.load(arguments.arbiter) if arguments.arbiter else None

    masks = Masks(arguments.mask, program.size)
    record = arguments.record and RecordingRequest(
        arguments.record, round(arguments.quota * MEBIBYTE), environment_of(loaded, given)
    )

    if batch:
        batch.begin()
    printer = EventPrinter(output, arguments.changes)
    launch = not arguments.dry_run
    ports = world[0] if world else open_desktop_for(loaded, given, launch=launch, display=arguments.display)
    # A dry run has not started the program, so it cannot demand its tree.
    wants_tree = "auto" if wants_tree and plan.launch and not launch else wants_tree
    tree = None if world else tree_for(ports, arguments.display, wants_tree)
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
                tree=tree,
                secrets=output.secrets,
            )
        )
        runs: list[Run] = []
        run = partial(_run, runtime, printer, runs)
        if batch:
            handed_off = batch.run(run, runtime.settle, OnceKeys(once_file), printer)
        else:
            result = run(loaded, given) if plan.steps else Done()
            if seat and arguments.goal is not None and isinstance(result, Done):
                result = run_goal(runtime, arguments, seat, without_set_up(loaded).plan, given, output)
            handed_off = [] if isinstance(result, Done) else [(None, result)]
    if seat:
        tell_spending(seat, output)
    if loaded.path:
        offer_repair(loaded.path, runs, output, apply=arguments.repair)
    return _end(output, runtime, handed_off, batch)


def _check_flags(arguments: Namespace) -> None:
    for flag in () if arguments.each else ("sheet", "from_row", "keep_going", "results"):
        if getattr(arguments, flag):
            raise TercetError(f"--{flag.replace('_', '-')} goes with --each ROWS")


def _resolve(keys: OnceKeys, words: list[tuple[str, str]]) -> None:
    for name, rest in words:
        key, _, word = f"{name}={rest}".rpartition("=")
        if word not in ("done", "again"):
            raise TercetError(
                f"--resolve {key}={word}: say `done` if it went through, or `again` if it did not"
            )
        keys.resolve(key, done=word == "done")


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


def _run(
    runtime: Runtime, printer: EventPrinter, runs: list[Run], loaded: PlanFile, params: Params
) -> Result:
    printer.result = None
    try:
        result = runtime.run(without_set_up(loaded), params)
    except KeyboardInterrupt:
        if not isinstance(printer.result, HandedOff):  # Even if it had just ended, nothing more is to run.
            raise
        return replace(printer.result, safe=False)
    note_run(runs, loaded.plan.with_defaults(params), result)
    return result


def _end(output: Output, runtime: Runtime, handed_off: list[HandOff], batch: Batch | None) -> int:
    histogram = runtime.blame()
    if any(histogram.outcomes.values()):
        output.say("\n", ("Blame: ", "bold"), str(histogram))
    recording = runtime.recording and str(runtime.recording)
    if recording:
        output.say(("Recording: ", "bold"), recording)
    if batch:
        output.say(("Rows: ", "bold"), batch.summary())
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
    for row, result in handed_off:
        output.say(
            (f"Handed off at {result.step!r}{f' in row {row}' if row else ''}: ", "bold red"),
            f"{result.why}.",
        )
    row, result = handed_off[0]
    more = {
        "why": result.why,
        "account": result.account,
        **({"rows": [row for row, _ in handed_off if row]} if row else {}),
    }
    output.record({**end, "status": "handed_off", "step": result.step, "row": row, **more})
    return Status.UNDETERMINED if any(each.unknown for _, each in handed_off) else Status.REFUTED
