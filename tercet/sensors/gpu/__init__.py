"""The colour sensors and the template scan as compute shaders, through wgpu.
It is imported only when asked for, and gives the CPU path's values."""

from tercet.sensors.gpu.adapter import Adapter, shared_adapter
from tercet.sensors.gpu.costs import Costs
from tercet.sensors.gpu.tick import Gpu, GpuPass

__all__ = ["Adapter", "Costs", "Gpu", "GpuPass", "shared_adapter"]
