"""Desktop Duplication, by dxcam. It runs as a process of its own, and hands pictures over in shared memory.

In the caller's process, importing dxcam would set the DPI awareness for good, and a grab would block for as
long as the session is locked. Windows also allows a process only one duplication of a monitor.
"""

from multiprocessing.shared_memory import SharedMemory
from typing import Any

import numpy as np

from tercet.core.geometry import Rect
from tercet.desktop.child_process import serve


def pixels(memory: SharedMemory, screen: Rect) -> "np.ndarray[Any, np.dtype[np.uint32]]":
    """The shared picture of the whole screen, a BGRA pixel to an element."""
    return np.ndarray((screen.height, screen.width), np.uint32, memory.buf)


class Duplicator:
    def __init__(self, memory: str, screen: list[int]) -> None:
        from dxcam import DXCamera
        from dxcam.core import Device, Output
        from dxcam.util.io import enum_dxgi_adapters

        self._screen, self._memory = Rect(*screen), SharedMemory(memory)
        self._shared = pixels(self._memory, self._screen)
        self._cameras: dict[Rect, Any] = {}  # by monitor
        self._pictures: dict[Rect, Any] = {}
        self._asked: Rect | None = None
        # dxcam.create() does not tell where a monitor lies.
        for device in map(Device, enum_dxgi_adapters()):
            for output in map(Output, device.enum_outputs()):
                if output.attached_to_desktop:
                    corner = output.desc.DesktopCoordinates
                    monitor = Rect(corner.left, corner.top, *output.resolution)
                    self._cameras[monitor] = DXCamera(output, device, None, output_color="BGRA")
        if not self._cameras:
            raise OSError("no graphics adapter has a monitor")

    def update(self, *place: int) -> bool | None:
        """Brings a rectangle of the shared picture up to date. True if it changed; None if not known."""
        rect, changed = Rect(*place), False
        asked, self._asked = self._asked, None
        for monitor, camera in self._cameras.items():
            if (part := monitor.overlap(rect)) is None:
                continue
            # The whole monitor is kept: a frame comes only once, and another part may be wanted next.
            if (picture := camera.grab()) is not None:
                self._pictures[monitor] = picture.view(np.uint32)[..., 0]
            elif monitor not in self._pictures:
                return None
            elif rect == asked:
                continue
            if self._pictures[monitor].shape != (monitor.height, monitor.width):
                raise OSError("the monitor's resolution changed")
            new = self._pictures[monitor][part.moved(-monitor.x, -monitor.y).slices]
            old = self._shared[part.moved(-self._screen.x, -self._screen.y).slices]
            if not np.array_equal(new, old):  # a frame also comes when only the pointer has moved
                old[...], changed = new, True
        self._asked = rect
        return changed or rect != asked


if __name__ == "__main__":
    serve(Duplicator)
