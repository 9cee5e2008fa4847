"""A stand-in for dxcam 0.3, whose monitors show the picture in the folder that TERCET_MOCK_DXCAM names.

As in dxcam, a grab gives None unless there is a new frame, and blocks while the session is locked.
"""

import os
import time
from multiprocessing import resource_tracker
from pathlib import Path

import numpy as np

FOLDER = Path(os.environ["TERCET_MOCK_DXCAM"])
print("Libraries may print.")
resource_tracker.register = lambda *_: None  # as on Windows, where shared memory outlives this process


class DXCamera:
    def __init__(self, output, device, region, output_color="RGB"):
        if (FOLDER / "unsupported").exists():
            raise OSError("the specified device interface or feature level is not supported on this system")
        assert (region, output_color) == (None, "BGRA")
        self._output, self._seen = output, None

    def grab(self):
        while (FOLDER / "locked").exists():
            time.sleep(0.01)
        if (FOLDER / "crash").exists():
            os._exit(5)
        with np.load(FOLDER / "frame.npz") as frame:
            seen, self._seen = self._seen, int(frame["number"])
            return None if seen == self._seen else frame["picture"][self._output.slices].copy()
