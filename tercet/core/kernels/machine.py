"""This processor as LLVM sees it, and the loading of machine code for it."""

import os
from functools import cache
from typing import Any

import llvmlite
from llvmlite import binding as llvm

ENTRY = "kernel"  # the one symbol of an object file


@cache
def processor() -> tuple[str, str, str, str]:
    """LLVM's version, the target, and the processor's name and features. numba's variables override these."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name, features = os.environ.get("NUMBA_CPU_NAME"), os.environ.get("NUMBA_CPU_FEATURES")
    if features is None:
        try:
            features = "" if name else llvm.get_host_cpu_features().flatten()
        except RuntimeError:  # some systems do not tell
            features = ""
    return llvmlite.__version__, llvm.get_process_triple(), name or llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    _, triple, name, features = processor()
    # LLVM would keep to 256 bits on every Intel processor. OpenCV and ONNX Runtime use all 512 there too.
    features += ",-prefer-256-bit" * ("+avx512bw" in features)
    target = llvm.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "pic" if "ppc" in target.name else "default"
    return target.create_target_machine(name, features, 3, relocation, "jitdefault", jit=True)


def address_of(code: bytes) -> int:
    """Loads an object file for the rest of the process's life, and gives the address of its entry."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    address = int(engine.get_function_address(ENTRY))
    engine.detach()  # A daemon thread may be inside the kernel while the interpreter shuts down.
    return address
