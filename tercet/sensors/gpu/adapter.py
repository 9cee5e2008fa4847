"""One graphics adapter, its compiled shaders, and what happens when it is lost."""

import logging
import threading
from collections.abc import Callable
from importlib.resources import files
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tercet.core.errors import TercetError, missing_extra

try:
    import wgpu
except ImportError:
    raise missing_extra("wgpu", "gpu") from None

T = TypeVar("T")

USAGE = wgpu.BufferUsage
MOST_GROUPS = 32768  # workgroups along one side of a dispatch; every adapter allows 65,535


class Adapter:
    def __init__(self) -> None:
        try:
            adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
            self.device: Any = adapter.request_device_sync()
            self._pipelines = {name: self._compile(name) for name in ("counts", "scan")}
        except Exception as error:
            raise TercetError(
                f"no GPU can be used ({error}); install its Vulkan, Metal or Direct3D 12 driver, "
                "or choose the device cpu"
            ) from None
        self.name = f"{adapter.info['device']} ({adapter.info['backend_type']})"
        self.software = adapter.info["adapter_type"] == "CPU"
        self.lost = False
        self.submissions = 0
        self._lock = threading.Lock()  # a search scans on another thread than the tick's

    def attempt(self, work: Callable[[], T]) -> T | None:
        """None from the first failure on, which sends every caller to the CPU."""
        with self._lock:
            try:
                return None if self.lost else work()
            except Exception as error:
                self.lost = True
                why = str(error).strip().split("\n")[-1].strip()
                logging.getLogger("tercet").warning("the GPU failed (%s); going on with the CPU", why)
                return None

    def buffer(self, size: int) -> Any:
        return self.device.create_buffer(size=size, usage=USAGE.STORAGE | USAGE.COPY_SRC | USAGE.COPY_DST)

    def mappable(self, size: int) -> Any:
        return self.device.create_buffer(size=size, usage=USAGE.MAP_READ | USAGE.COPY_DST)

    def write(self, buffer: Any, data: NDArray[Any], offset: int = 0) -> None:
        self.device.queue.write_buffer(buffer, offset, np.ascontiguousarray(data))

    def bind(self, shader: str, *buffers: Any) -> tuple[Any, Any]:
        pipeline = self._pipelines[shader]
        entries = [{"binding": n, "resource": {"buffer": buffer}} for n, buffer in enumerate(buffers)]
        layout = pipeline.get_bind_group_layout(0)
        return pipeline, self.device.create_bind_group(layout=layout, entries=entries)

    def run(self, shader: Any, groups: int, results: Any, mapped: Any, into: NDArray[Any]) -> None:
        """Submits a bound shader on so many workgroups, and fills `into` from the start of `results`."""
        pipeline, group = shader
        encoder = self.device.create_command_encoder()
        step = encoder.begin_compute_pass()
        step.set_pipeline(pipeline)
        step.set_bind_group(0, group)
        step.dispatch_workgroups(min(groups, MOST_GROUPS), -(-groups // MOST_GROUPS))
        step.end()
        encoder.copy_buffer_to_buffer(results, 0, mapped, 0, into.nbytes)
        self.device.queue.submit([encoder.finish()])
        self.submissions += 1
        mapped.map_sync(wgpu.MapMode.READ, 0, into.nbytes)
        try:
            into[:] = np.frombuffer(mapped.read_mapped(copy=False), into.dtype).reshape(into.shape)
        finally:
            mapped.unmap()

    def _compile(self, name: str) -> Any:
        code = f"const MOST_GROUPS = {MOST_GROUPS}u;\n" + (files(__package__) / f"{name}.wgsl").read_text()
        module = self.device.create_shader_module(code=code)
        return self.device.create_compute_pipeline(layout="auto", compute={"module": module})


_opened: list[Adapter] = []


def shared_adapter() -> Adapter:
    """Opening one takes a second, so a process keeps it until it is lost."""
    if not _opened or _opened[0].lost:
        _opened[:] = [Adapter()]
    return _opened[0]
