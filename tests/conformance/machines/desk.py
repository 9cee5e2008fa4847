"""The emulated desk, on its virtual clock."""

from tercet.worlds import open_world
from tercet.worlds.desk.layout import CONTROLS


class Desk:
    live, lacks = False, ()
    title, dialog, size = "Desk", "Confirm", (640, 480)
    target = next(control.rect.centre for control in CONTROLS if control.name == "more")

    def __init__(self, request, stack):
        self.world = open_world("desk", seed=0)
        self.ports = self.world.ports
        self.ports.hands.move(*CONTROLS[0].rect.centre)
        for down in (True, False):
            self.ports.hands.button("left", down)

    def until(self, condition):
        for _ in range(100):
            if value := condition():
                return value
            self.ports.clock.sleep_until(self.ports.clock.now() + 0.05)
        raise AssertionError(f"still {value!r}")

    def typed(self):
        return self.world.facts()["name"]

    def clicks(self):
        return self.world.facts()["commands"].count("more")

    def change(self):
        self._press("ctrl", "up")

    def open_dialog(self):
        self._press("ctrl", "d")

    def close_dialog(self):
        self._press("escape")

    def _press(self, *keys):
        for down in (True, False):
            for key in keys:
                self.ports.hands.key(key, down)


MACHINES = {"desk": Desk}
