"""Builds a runtime from its parts."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from tercet.api.accessibility import check_choice, tree_for
from tercet.api.runtime import Runtime
from tercet.api.verbs import Areas
from tercet.core.errors import TercetError
from tercet.core.events import Event
from tercet.core.guards import Guards
from tercet.core.kernels import load_all
from tercet.core.locator import checked_areas
from tercet.core.ports import Accessibility, Clock, Hands, Ports, Screen, Windows, Workers
from tercet.core.samples import FUNCTION_TIMEOUT
from tercet.core.secrets import Secrets
from tercet.core.times import Times, check_seconds
from tercet.core.tree import TREE
from tercet.core.workers import InlineWorkers
from tercet.grounding.arbiter import Arbiter
from tercet.playback.recorder import Recorded, RecordingRequest, start_recording
from tercet.recording.masks import Masks
from tercet.recording.writer import DEFAULT_QUOTA
from tercet.reflex.dispatcher import EventDispatcher
from tercet.reflex.driver import IoDriver
from tercet.reflex.loop import Loop
from tercet.reflex.polling import Poller
from tercet.reflex.threads import RealClock, ThreadWorkers
from tercet.runtime.engine import Engine
from tercet.runtime.interpreter.once import OnceKeys
from tercet.runtime.plan.steps import check_areas
from tercet.runtime.plan.subgoal import validated
from tercet.runtime.recovery import Counsel, Recovery
from tercet.runtime.settings import Settings
from tercet.sensors.devices import Device
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import PathLike, Program, sensor_source
from tercet.sensors.traits import Trait
from tercet.sensors.user_functions import checked_functions
from tercet.verification.judge import MAX_GAP

if TYPE_CHECKING:
    from tercet.worlds import Fault

RATES = (1, 120)  # ticks a second
DEFAULT_ONCE_FILE = "tercet.once.db"


def attach(
    window: str | None = None,
    sensors: PathLike | None = None,
    *,
    functions: Mapping[str, Callable[..., Any]] | None = None,
    function_timeout: float = FUNCTION_TIMEOUT,
    atlas: PathLike | None = None,
    size: Sequence[int] | None = None,
    record: PathLike | None = None,
    quota: int = DEFAULT_QUOTA,
    mask: Sequence[Sequence[int]] = (),
    screen: Screen | None = None,
    hands: Hands | None = None,
    windows: Windows | None = None,
    clock: Clock | None = None,
    world: str | None = None,
    faults: Sequence[Mapping[str, Any]] = (),
    display: str | None = None,
    accessibility: bool | Literal["auto"] = "auto",
    wait: float = 0,
    guardian: bool = True,
    device: Device = "auto",
    rate: float = 30,
    hold: float | None = None,
    quiet: float | None = None,
    respond: float | None = None,
    timeout: float | None = None,
    requires: str | None = None,
    ignore: Areas = None,
    guards: Guards | None = None,
    recovery: Recovery | None = None,
    model: Counsel | None = None,
    arbiter: Arbiter | None = None,
    once_file: PathLike | None = None,
    dry_run: bool = False,
    seed: int = 0,
    on_event: Callable[[Event], None] | None = None,
) -> Runtime:
    """A runtime on this desktop, on a `world`, or on your own `screen` and `hands`.

        with tercet.attach("galculator", 'display = region_integer(find(below="Help"))') as runtime:
            print(runtime.act(tercet.click(text="7"), expect="display == 7"))

    `window` is a part of a title, or a class; it has `wait` seconds to open. Without it the frame is the
    whole screen. `sensors` is a sensor file's text or path. Expressions may call the `functions`, each of
    which has `function_timeout` seconds to answer.
    `hold`, `quiet`, `respond` and `timeout` are the judge's times in seconds. `requires` must be true before
    every action, and the rectangles and locators in `ignore` are left out of settling and `reacted`.
    Locators also use the program's `accessibility` tree if it has one; True demands one.
    `faults` are written as in a plan's world. `model` is a `tercet.agents.Seat`.
    `record` is a folder for the run's recording, or a file name that ends in .tercet; `quota` is the most
    bytes for it. The rectangles in `mask` are painted black before anything senses or stores them.
    """
    if sum(given is not None for given in (window or display, screen, world)) > 1:
        raise TercetError("attach to one thing: a window on a display, a screen of your own, or a world")
    if world is not None and not isinstance(world, str):
        raise TercetError(
            'world is a name, such as "desk"; for your own, pass its ports as screen, hands and clock'
        )
    check_choice(accessibility, on_a_desktop=screen is None and world is None)
    if model is not None and not isinstance(model, Counsel):
        raise TercetError("model is a seat, as in tercet.agents.Seat(OpenAICompatible(url, name))")
    for port, name, methods in ((screen, "screen", ["grab"]), (hands, "hands", _HANDS)):
        missing = [method for method in methods if port is not None and not hasattr(port, method)]
        if missing:
            raise TercetError(f"`{name}` lacks the methods of its port: {', '.join(missing)}")
    ports = None if screen is None else Ports(screen, hands, windows, clock)
    brought: Mapping[str, bytes] = {}
    if world is not None:
        from tercet.worlds import open_world

        opened = open_world(world, seed, _checked(faults))
        ports, sensors = opened.ports, opened.sensors if sensors is None else sensors
        brought = opened.atlas
    source, files = sensor_source(sensors, atlas)
    files.files.update(brought)
    program = Program(source, Instruments(files, InlineWorkers()), size, checked_functions(functions))
    check_seconds("function_timeout", function_timeout)
    program.run_on(device)
    settings = Settings(
        Times(hold, quiet, respond, timeout),
        guards or Guards(),
        recovery or Recovery() if model is None else model.seated(recovery or Recovery()),
        dry_run=dry_run,
        seed=seed,
        function_timeout=function_timeout,
        requires=requires,
        ignore=checked_areas(ignore),
        foreign_hands=hands is not None and ports is None,
    )
    check_areas(settings.ignore, program)
    if requires is not None:
        program.condition(requires).check({})
    masks = Masks(mask, program.size)
    venue = {"window": window, "world": world and {"name": world, "seed": seed, "faults": faults}}
    order = None if record is None else RecordingRequest(record, quota, venue)
    at_ports = _checked(faults, at_ports=True) if faults and world is None else []
    tree = None
    if ports is None:
        from tercet.desktop import open_desktop

        check_seconds("wait", wait)
        ports = open_desktop(window, display=display, wait=wait, guardian=guardian)
        ports = replace(ports, hands=hands or ports.hands)
        tree = tree_for(ports, display, accessibility, wait)
    if at_ports:
        from tercet.worlds import with_faults

        ports = with_faults(ports, at_ports, seed)
    keys = None if once_file is None else Path(once_file)
    return assemble(
        ports,
        program,
        settings,
        window=window,
        rate=rate,
        arbiter=arbiter,
        once_file=keys,
        on_event=on_event,
        record=order,
        masks=masks,
        tree=tree,
    )


def _read_tree(tree: Accessibility, masks: Masks | None) -> object:
    return tree.read(masks.painted if masks else ())


def _checked(faults: Sequence[Mapping[str, Any]], at_ports: bool = False) -> "list[Fault]":
    from tercet.worlds import Fault
    from tercet.worlds.faults.stack import require_at_ports

    checked = [validated(Fault, fault, lambda _: "faults") for fault in faults]
    if at_ports:
        require_at_ports(checked, "only a world can show it")
    return checked


def _warm(program: Program) -> None:
    """Loads kernels and networks before the first tick, since loading holds the interpreter's lock."""
    if Trait.SEARCHES_IMAGE in program.traits:
        importlib.import_module("tercet.sensors.templates.kernels")
    load_all()
    program.instruments.readers.warm(controls=Trait.SEARCHES_TEXT in program.traits)


_HANDS = ["move", "button", "key", "type"]


def assemble(
    ports: Ports,
    program: Program,
    settings: Settings,
    *,
    window: str | None = None,
    rate: float = 30,
    arbiter: Arbiter | None = None,
    once_file: Path | None = None,
    on_event: Callable[[Event], None] | None = None,
    record: RecordingRequest | None = None,
    masks: Masks | None = None,
    secrets: Secrets | None = None,
    tree: Accessibility | None = None,
) -> Runtime:
    """Starts a runtime, which from then on owns the ports and closes them."""
    with ExitStack() as stack:
        stack.callback(ports.close)
        if tree is not None:
            stack.callback(tree.close)
        if not RATES[0] <= rate <= RATES[1]:
            raise TercetError(f"rate is from {RATES[0]} to {RATES[1]} ticks a second, not {rate}")
        max_gap = getattr(ports.screen, "max_gap", MAX_GAP)
        check_seconds("the screen's max_gap", max_gap)
        clock = ports.clock or RealClock()
        virtual = getattr(clock, "virtual", False)
        workers: Workers = InlineWorkers()
        if not virtual:
            _warm(program)
            workers = ThreadWorkers()
            stack.callback(workers.close)
        program.instruments.workers = workers
        settings = replace(settings, max_gap=max(max_gap, 2 / rate), accessibility=tree is not None)
        rects = masks.rects if masks else []
        secrets = Secrets() if secrets is None else secrets
        secrets.add(program.secrets)
        recorder = (
            start_recording(record, program, settings, secrets, inline=virtual, masks=rects)
            if record
            else None
        )
        flushes = [] if recorder is None else [recorder.flush]
        dispatcher = None if on_event is None else EventDispatcher(on_event, *flushes)
        if recorder is not None:
            stack.callback(recorder.close)
        if dispatcher is not None:
            stack.callback(dispatcher.close)
        # A world starts afresh each time, so what was sent to it before is of no account.
        keys = OnceKeys(once_file or (None if virtual else Path(DEFAULT_ONCE_FILE).resolve()), secrets)
        stack.callback(keys.close)
        sampled = {"clipboard": ports.clipboard, TREE: partial(_read_tree, tree, masks) if tree else None}
        poller = Poller(settings.function_timeout, sampled, virtual=virtual)
        stack.callback(poller.close)
        if tree is not None:
            stack.callback(tree.close)  # first, or the poller would wait for a walk
        driver = IoDriver(
            ports, clock, workers, poller, settings.guards, masks.apply if masks and rects else None
        )
        engine = Engine(
            program,
            settings,
            driver.ask if recorder is None else recorder.before(driver.ask),
            journal=dispatcher,
            arbiter=arbiter,
            keys=keys,
            secrets=secrets,
            fresh=getattr(ports.screen, "fresh", False),
        )
        loop = Loop(driver, engine if recorder is None else Recorded(engine, recorder), rate)
        stack.callback(loop.close)
        if dispatcher is not None:
            dispatcher.start(loop)
        return Runtime(
            loop,
            engine,
            flushes,
            stack.pop_all().close,
            window,
            recorder.path if recorder else None,
            dispatcher,
        )
