"""Loads ONNX models, once for the process, to run on one thread each."""

import os
import threading
from pathlib import Path
from typing import Any

from tercet.core.errors import TercetError

_lock = threading.Lock()
_sessions: dict[Path, Any] = {}


def quiet_onnxruntime() -> Any:
    """Its official builds report their use to Microsoft, unless they are told not to before they load."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def session(path: Path, *, gpu: bool) -> Any:
    """With `gpu`, the model runs on CUDA where onnxruntime-gpu is installed."""
    if path in _sessions:  # without the lock, so that a tick never waits while another model loads
        return _sessions[path]
    with _lock:
        if path not in _sessions:
            onnxruntime = quiet_onnxruntime()
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = options.inter_op_num_threads = 1
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            # Inputs come in every size, so an arena would keep the largest ever seen.
            options.enable_cpu_mem_arena = options.enable_mem_pattern = False
            options.log_severity_level = 4
            # By default CUDA would try out every convolution kernel anew for each width of line.
            cuda = ("CUDAExecutionProvider", {"cudnn_conv_algo_search": "HEURISTIC"})
            providers = [cuda] if gpu and cuda[0] in onnxruntime.get_available_providers() else []
            try:
                _sessions[path] = onnxruntime.InferenceSession(
                    path, options, [*providers, "CPUExecutionProvider"]
                )
            except Exception as error:  # onnxruntime's errors share no base class
                raise TercetError(f"{path}: not an ONNX model that can be loaded ({error})") from None
        return _sessions[path]
