"""The four looks in which every job must run unchanged."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Look:
    name: str
    size: tuple[int, int] = (1280, 800)  # of the main window's client area, in pixels
    scale: float = 1.0
    dark: bool = False

    @property
    def dpi(self) -> int:
        return round(96 * self.scale)


LOOKS = {
    look.name: look
    for look in (
        Look("default"),
        Look("small", size=(1000, 640)),
        Look("scaled", size=(1600, 1000), scale=1.25),
        Look("dark", dark=True),
    )
}
