"""Carries out the deciding thread's commands between ticks, and gathers what the next tick will bring."""

import operator
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from tercet.core import commands
from tercet.core.commands import Command, Reply
from tercet.core.errors import PortError
from tercet.core.events import Tick
from tercet.core.geometry import Point, Rect
from tercet.core.guards import Guards
from tercet.core.ports import UNCHANGED, Clock, Layout, Ports, Workers
from tercet.core.samples import Poll
from tercet.reflex.executor import Executor
from tercet.reflex.polling import Poller
from tercet.reflex.threads import ThreadWorkers
from tercet.sensors.view import NO_LAYOUT

PING_PATIENCE = 1.0  # seconds; a program that is merely busy drawing answers sooner

Mask = Callable[[Any, Layout], tuple[Any, Layout]]


class IoDriver:
    def __init__(
        self,
        ports: Ports,
        clock: Clock,
        workers: Workers,
        poller: Poller,
        guards: Guards,
        mask: Mask | None = None,
    ) -> None:
        self._mask, self._poller = mask, poller
        self.ports, self.clock, self.workers = ports, clock, workers
        self.began = clock.now()
        self.executor = Executor(ports.hands, ports.windows, guards, self.now)
        self.driving = False  # a call that sends input is under way, so the mouse is the runtime's
        self.consults: list[tuple[int, commands.Consult]] = []  # callbacks that the loop has yet to run
        self._lent = False  # other code is sending input
        self._commands: deque[tuple[int, Command]] = deque()
        self._answers: dict[int, Any] = {}
        self._undelivered: Any = (
            UNCHANGED  # a picture that was grabbed for a tick in which a port then failed
        )
        self._prompt: set[int] = set()  # the commands whose receipts bring the next tick forward
        self._pings: dict[int, float] = {}
        self._centre: Point | None = None

    def now(self) -> float:
        return round(self.clock.now() - self.began, 9)

    def ask(self, number: int, command: Command | Poll) -> None:
        if isinstance(command, Poll):
            self._poller.start(command)
        else:
            self._commands.append((number, command))

    @property
    def is_sending(self) -> bool:
        return any(isinstance(command, commands.Send) for _, command in self._commands)

    @property
    def has_finished_work(self) -> bool:
        return isinstance(self.workers, ThreadWorkers) and self.workers.has_finished

    def take_prompt(self) -> bool:
        """Whether a receipt has come that a caller is waiting for."""
        come = {number for number in self._prompt if self.executor.has_receipt(number)}
        self._prompt -= come
        return bool(come)

    def take_consults(self) -> list[tuple[int, commands.Consult]]:
        consults, self.consults = self.consults, []
        return consults

    def attend(self) -> float:
        """Does what is asked and due, and returns when there will be more to do."""
        try:
            while self._commands:
                number, command = self._commands.popleft()
                try:
                    self._run(number, command)
                except BaseException:
                    self._answers[number] = None  # the engine must not wait for it for ever
                    raise
            return self.executor.advance()
        except PortError as error:
            self.executor.monitor.alarm = str(error)
            return float("inf")

    def gather(self, number: int, calls: dict[int, Any], replies: dict[int, Reply]) -> Tick:
        self.executor.end_round_trips()
        now, picture, layout, damage = self.now(), None, NO_LAYOUT, None
        monitor = self.executor.monitor
        try:
            picture = self.ports.screen.grab()
            follows = picture is not UNCHANGED and picture is not None and self._undelivered is UNCHANGED
            picture = self._undelivered = self._undelivered if picture is UNCHANGED else picture
            damage = self._damage() if follows else None
            layout = self.ports.windows.layout() if self.ports.windows else NO_LAYOUT
            if self._mask is not None:
                picture, layout = self._mask(picture, layout)
            self.executor.to_hands = layout.to_hands
            if isinstance(picture, np.ndarray):
                self._centre = layout.to_hands.point(Point(picture.shape[1] // 2, picture.shape[0] // 2))
            self._check_guards()
            self._undelivered = UNCHANGED
        except PortError as error:
            picture, monitor.alarm = None, str(error)
        alarm, monitor.alarm = monitor.alarm, None
        if alarm:
            self.executor.abandon(alarm)
        self.take_prompt()
        answers, self._answers = {**self.executor.take_receipts(), **self._answers, **replies}, {}
        finished, samples = tuple(self.workers.collect()), self._poller.collect(now)
        return Tick(number, now, picture, layout, calls, answers, finished, alarm, samples, damage)

    def _damage(self) -> list[Rect] | None:
        screen: Any = self.ports.screen
        # It is looked up on the class, since a wrapper that hands on attributes may change the pictures.
        rects = screen.damaged_rects() if hasattr(type(screen), "damaged_rects") else None
        try:
            return None if rects is None else [Rect(*map(operator.index, rect)) for rect in rects]
        except TypeError:
            raise PortError(
                f"the screen's damaged_rects() gave {rects!r}, not None or rectangles in whole pixels"
            ) from None

    def _check_guards(self) -> None:
        executor, windows = self.executor, self.ports.windows
        if hasattr(self.ports.hands, "pulse") and self.ports.hands.pulse():  # type: ignore[union-attr]
            executor.abandon("the runtime stalled and its guardian let go of everything")
        executor.monitor.listen(executor.guards)
        ours = executor.guards.mouse and not self._lent and (self.driving or bool(executor.held))
        executor.monitor.watch_pointer(ours, self._centre)
        for number, deadline in list(self._pings.items()):
            answered = windows.answered() if windows else None
            if answered is not False or self.now() >= deadline:
                del self._pings[number]
                self._answers[number] = answered

    def _run(self, number: int, command: Command) -> None:
        windows = self.ports.windows
        answer: Any = None
        match command:
            case commands.Send(action, urgent):
                self._prompt |= {number} if command.prompt else set()
                return self.executor.submit(number, action, urgent)
            case commands.Consult():
                return self.consults.append((number, command))
            case commands.Ping() if windows:
                self._pings[number] = self.now() + PING_PATIENCE
                return windows.ping()
            case commands.Witness(action, over):
                self._lent = not over
                echo = self.executor.monitor.take_echo()
                answer = replace(self.executor.witness(action), echoes=None if echo is None else int(echo))
            case commands.Release():
                self._lent = False
                self.executor.abandon("the run was interrupted")
            case commands.Guard(guards):
                self.executor.guards = guards
            case commands.Select(window):
                answer = windows.select(window) if windows else window is None
            case commands.Refocus() if windows:
                windows.focus()
        self._answers[number] = answer
        return None
