"""The duplicator on the real dxcam and Direct3D. The frame is made here, since Wine duplicates nothing."""

import subprocess
import sys
from pathlib import Path

import pytest

from tercet.desktop.win32.api import desktop

pytestmark = pytest.mark.live

# In a process of its own, because importing dxcam sets the DPI awareness.
SCRIPT = """
import ctypes, os, sys
from multiprocessing.shared_memory import SharedMemory
import numpy as np
from dxcam._libs.d3d11 import D3D11_TEXTURE2D_DESC, DXGI_FORMAT_B8G8R8A8_UNORM, ID3D11Texture2D
from dxcam.core import DXGIDuplicator
from tercet.core.geometry import Rect
from tercet.desktop.win32.duplicator import Duplicator, pixels

class Data(ctypes.Structure):
    _fields_ = ("start", ctypes.c_void_p), ("pitch", ctypes.c_uint), ("slice", ctypes.c_uint)

def duplicate(self, output, device):
    self.device, self.duplicator = device.device, None

def update(self, wait_for_frame=False):
    self.updated = bool(frames)
    if frames:
        frame, description = frames.pop(), D3D11_TEXTURE2D_DESC()
        description.Height, description.Width = frame.shape
        description.MipLevels = description.ArraySize = description.SampleDesc.Count = 1
        description.Format, self.texture = DXGI_FORMAT_B8G8R8A8_UNORM, ctypes.POINTER(ID3D11Texture2D)()
        data = Data(frame.ctypes.data, frame.strides[0], 0)
        self.device.CreateTexture2D(*map(ctypes.byref, (description, data, self.texture)))
    return True

DXGIDuplicator._duplicate_output, DXGIDuplicator.update_frame = duplicate, update
screen, rect, frames = Rect(*map(int, sys.argv[1:])), Rect(33, 21, 101, 55), []
memory = SharedMemory(create=True, size=4 * screen.area)
duplicator = Duplicator(memory.name, screen)
assert duplicator.update(*rect) is None
first = np.random.default_rng(0).integers(1 << 32, size=(screen.height, screen.width), dtype=np.uint32)
elsewhere, inside = first.copy(), first.copy()
elsewhere[0, 0] = inside[30, 40] = 0
for frame, changed in ((first, True), (None, False), (elsewhere, False), (inside, True)):
    frames += [] if frame is None else [frame]
    assert duplicator.update(*rect) is changed
assert np.array_equal(pixels(memory, screen)[rect.slices], inside[rect.slices])
os._exit(0)
"""


def test_a_frame_passes_through_dxcam_into_shared_memory_unaltered():
    command = [sys.executable, "-c", SCRIPT, *map(str, desktop())]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], input=b"", capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
