"""Which window the frame shows. A step may select another, and a reflex may borrow the frame meanwhile."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tercet.core.commands import Command, Select
from tercet.core.events import Tick
from tercet.core.ports import NOT_WINDOWS
from tercet.runtime.tasks import Task
from tercet.sensors.program import Program
from tercet.verification.verifier import Verifier


class WindowSelection:
    def __init__(self, verifier: Verifier, tell: Callable[[Command], int]) -> None:
        self.home: str | None = None  # the window that the sensors and their declared size are for
        self.borrowers = 0  # reflexes that are at work
        self.in_reflex = False  # the task that is running now is a reflex's
        self._verifier, self._tell = verifier, tell
        self._lent: str | None = None  # the window that was selected when the first of them began
        self._asked: tuple[int, str | None] | None = None  # the command's number, and its window

    @property
    def current(self) -> str | None:
        """None is the attached window."""
        return self._verifier.window

    @property
    def is_ready(self) -> bool:
        """Whether the frame shows the running task's window."""
        borrowed = self.borrowers and not self.in_reflex and self.current != self._lent
        return self._asked is None and not borrowed

    def see(self, tick: Tick) -> None:
        if self._asked is not None and self._asked[0] in tick.answers:
            (number, window), self._asked = self._asked, None
            if tick.answers[number] or window is None:
                self._verifier.switch_window(window, tick.time, scaled=window == self.home)

    def use(self, program: Program, home: str | None) -> None:
        self.home = home
        self._verifier.use(program, scaled=self.current == home)

    def select(self, window: str | None) -> Task[bool]:
        """Makes the frame show another window, if there is one."""
        self.select_soon(window)
        yield from self.ready()
        return self.current == window

    def select_soon(self, window: str | None) -> None:
        self._asked = self._tell(Select(window)), window

    def ready(self) -> Task[None]:
        while not self.is_ready:
            yield

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Around the work of a reflex."""
        self._lent = self._lent if self.borrowers else self.current
        self.borrowers += 1
        try:
            yield
        finally:
            self.borrowers -= 1
            self.in_reflex = False

    def obstruction(self, share: float = 0) -> str | None:
        """What hides more than this share of the window, if raising the window might end it."""
        view = self._verifier.pipeline.view
        if view.frame is None:
            return None if view.layout.titles is None else "the window was minimised or closed"
        for window in view.layout.above:
            large = window.rect is not None and window.rect.area > share * view.frame.rect.area
            if large and not window.ours and window.title not in NOT_WINDOWS:
                return f"another window, {window.title!r}, covered it"
        return None
