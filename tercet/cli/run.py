"""`tercet run`: checks a whole plan, then drives the desktop or a world by it."""

from argparse import Namespace
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tercet.api.accessibility import check_choice, tree_for
from tercet.api.runtime import Runtime
from tercet.api.wiring import assemble
from tercet.authoring.repair import Run
from tercet.cli.batch import Batch, HandOff, keyed_steps, parameter_names
from tercet.cli.environment import (
    environment_of,
    once_file_of,
    open_desktop_for,
    open_world_of,
    program_of,
    without_set_up,
)
from tercet.cli.event_printer import EventPrinter
from tercet.cli.flags import accessibility_of, quota_of, refuse_flags
from tercet.cli.goal import plan_of, run_goal, seat_of, tell_spending
from tercet.cli.output import Output
from tercet.cli.repairs import note_run, offer_repair
from tercet.cli.status import Status
from tercet.core.errors import TercetError, did_you_mean
from tercet.core.guards import Guards
from tercet.core.verdict import Done, HandedOff, Result
from tercet.grounding.arbiter import Arbiter
from tercet.playback.recorder import RecordingRequest
from tercet.recording.masks import Masks
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.plan.planfile import PlanFile
from tercet.runtime.plan.steps import PlanCompiler
from tercet.runtime.plan.texts import secrets_of
from tercet.runtime.recovery import Recovery
from tercet.runtime.settings import Settings
from tercet.sensors.program import Program
from tercet.sensors.syntax import Source
from tercet.sensors.values import Params

if TYPE_CHECKING:
    from tercet.agents import Seat
    from tercet.worlds import World


def main(arguments: Namespace, *, offers_repair: bool = True) -> int:
    if not arguments.each:
        refuse_flags(arguments, ("sheet", "from_row", "keep_going", "results"), "goes with --each ROWS")
    output = Output(arguments.json)
    with output.secrets.hiding():
        return _drive(_check(arguments, output), arguments, output, offers_repair)


@dataclass(frozen=True, slots=True)
class _Checked:
    """A plan whose steps, parameters and rows have all been checked. Nothing has been started yet."""

    loaded: PlanFile
    seat: "Seat | None"
    world: "World | None"
    program: Program
    params: Params
    batch: Batch | None
    once_file: Path | None


def _check(arguments: Namespace, output: Output) -> _Checked:
    loaded, seat, params = plan_of(arguments, output), seat_of(arguments), dict(arguments.set)
    output.secrets.add(secrets_of(loaded.plan, loaded.plan.with_defaults(params)))
    plan, world = loaded.plan, open_world_of(loaded)
    if world and arguments.display is not None:
        raise TercetError("--display is for a real screen; leave out either it or the world")
    check_choice(accessibility_of(arguments, plan.accessibility), on_a_desktop=not world)
    program = program_of(loaded, world)
    program.run_on(arguments.device)

    names = {*plan.params, *parameter_names(plan, program.source.text, arguments.until or "")}
    if unknown := sorted(params.keys() - names):
        name = unknown[0]
        raise TercetError(
            f"--set {name}: {loaded.places.name} has no parameter ${name}{did_you_mean(name, names)}"
        )
    batch = Batch(loaded, program, params, arguments, output) if arguments.each else None
    compiler = PlanCompiler(program, params, Guards(), places=loaded.places)
    has_keys = batch.has_keys if batch else bool(keyed_steps(compiler.course(plan)))
    if arguments.until is not None:
        program.condition(Source(arguments.until, "--until")).check(plan.with_defaults(params))

    once_file = arguments.once_file or (None if world else once_file_of(loaded))
    if has_keys and not arguments.dry_run:
        OnceKeys(once_file).check()
    _resolve(OnceKeys(once_file), arguments.resolve)
    return _Checked(loaded, seat, world, program, params, batch, once_file)


def _open_runtime(
    stack: ExitStack, checked: _Checked, arguments: Namespace, printer: EventPrinter
) -> Runtime:
    """Whatever can still be refused comes first, so that no program is started in vain."""
    loaded, plan, world = checked.loaded, checked.loaded.plan, checked.world
    arbiter = Arbiter.load(arguments.arbiter) if arguments.arbiter else None
    masks = Masks(arguments.mask, checked.program.size)
    record = arguments.record and RecordingRequest(
        arguments.record, quota_of(arguments), environment_of(loaded, checked.params)
    )
    if checked.batch:
        checked.batch.begin()

    if world:
        ports, tree = world.ports, None
    else:
        ports = open_desktop_for(
            loaded, checked.params, launch=not arguments.dry_run, display=arguments.display
        )
        wants_tree = accessibility_of(arguments, plan.accessibility)
        if wants_tree and plan.launch and arguments.dry_run:
            wants_tree = "auto"  # A dry run has not started the program, so it cannot demand its tree.
        tree = tree_for(ports, arguments.display, wants_tree)

    settings = Settings(dry_run=arguments.dry_run, seed=plan.world.seed if plan.world else 0)
    if checked.seat:
        settings = replace(settings, recovery=checked.seat.seated(Recovery()))
    if arbiter is not None:
        stack.callback(arbiter.save, arguments.arbiter)
    runtime = assemble(
        ports,
        checked.program,
        settings,
        rate=arguments.rate,
        arbiter=arbiter,
        once_file=checked.once_file,
        on_event=printer,
        record=record,
        masks=masks,
        tree=tree,
        secrets=printer.output.secrets,
    )
    return stack.enter_context(runtime)


def _drive(checked: _Checked, arguments: Namespace, output: Output, offers_repair: bool) -> int:
    loaded, seat, params, batch = checked.loaded, checked.seat, checked.params, checked.batch
    printer = EventPrinter(output, arguments.changes)
    runs: list[Run] = []
    with ExitStack() as stack:
        runtime = _open_runtime(stack, checked, arguments, printer)
        run = partial(_run, runtime, printer, runs)
        if batch:
            handed_off = batch.run(run, runtime.settle, OnceKeys(checked.once_file), printer)
        else:
            result = run(loaded, params) if loaded.plan.steps else Done()
            if seat and arguments.goal is not None and isinstance(result, Done):
                result = run_goal(runtime, arguments, seat, without_set_up(loaded).plan, params, output)
            handed_off = [] if isinstance(result, Done) else [(None, result)]
    if seat:
        tell_spending(seat, output)
    if loaded.path and offers_repair:
        offer_repair(loaded.path, runs, output, apply=arguments.repair)
    return _end(output, runtime, handed_off, batch)


def _resolve(keys: OnceKeys, words: list[tuple[str, str]]) -> None:
    for name, rest in words:
        key, _, word = f"{name}={rest}".rpartition("=")
        if word not in ("done", "again"):
            raise TercetError(
                f"--resolve {key}={word}: say `done` if it went through, or `again` if it did not"
            )
        keys.resolve(key, done=word == "done")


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
