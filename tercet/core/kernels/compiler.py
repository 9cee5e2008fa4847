"""Compiles a kernel into an object file that needs nothing of numba when it runs."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, reduce
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler, config
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from tercet.core.kernels import machine, primitives

C_LIBRARY = (
    "llvm.",
    "pow",
    "sqrt",
    "memset",
    "memcpy",
)  # the only functions that a kernel may leave to others

# No allocation, no exceptions, no calls from Python, and one function in the end.
_OPTIONS = {
    "nopython": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
    "forceinline": True,
}
_BYTE, _WORD, _LONG = ir.IntType(8), ir.IntType(32), ir.IntType(64)


class _ArrayObject(ctypes.Structure):
    """The start of NumPy's PyArrayObject, which is a part of its stable binary interface."""

    _fields_ = (
        ("head", ctypes.c_char * object.__basicsize__),
        ("data", ctypes.c_void_p),
        ("nd", ctypes.c_int),
        ("dimensions", ctypes.c_void_p),
    )


def object_code(function: Callable[..., Any], declared: Sequence[Any], fastmath: bool) -> bytes:
    arguments = tuple(map(_numba_type, declared))
    with global_compiler_lock, _unoptimised():
        flags = cpu_target.options.parse_as_flags(compiler.Flags(), {**_OPTIONS, "fastmath": fastmath})
        flags.no_compile = True  # numba stops before it makes machine code of its own
        contexts = cpu_target.typing_context, cpu_target.target_context.with_aot_codegen(machine.ENTRY)
        compiled = compiler.compile_extra(*contexts, _linked(function, fastmath), arguments, None, flags, {})
        compiled.library.finalize()
        module = llvm.parse_assembly(str(_entry(compiled)))
        module.link_in(llvm.parse_assembly(compiled.library.get_llvm_str()))
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name != machine.ENTRY:
            each.linkage = "internal"
    target = machine.target_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization, tuning.slp_vectorization, tuning.loop_unrolling = True, False, False
    passes = llvm.create_pass_builder(target, tuning)
    passes.getModulePassManager().run(module, passes)
    needed = [each.name for each in module.functions if each.is_declaration]
    if foreign := [name for name in needed if not name.startswith(C_LIBRARY)]:
        raise TypeError(f"the kernel {function.__name__} needs {', '.join(foreign)} when it runs")
    return bytes(target.emit_object(module))


@contextmanager
def _unoptimised() -> Iterator[None]:
    """numba would optimise each function again in every caller. The whole is optimised once instead."""
    cpu_target.target_context.refresh()  # What it compiles for itself is shared with the user's own code.
    usual, config.OPT = config.OPT, type(config.OPT)(0)
    try:
        yield
    finally:
        config.OPT = usual


def _numba_type(declared: Any) -> Any:
    if declared in (int, float):
        return types.int64 if declared is int else types.float64
    return types.Array(numba.from_dtype(np.dtype(declared.dtype)), declared.ndim, "C", not declared.written)


def _linked(function: Any, fastmath: bool) -> Any:
    """A copy of the function that calls the compiled form of each function that it names."""
    names = {**function.__globals__, "min": _least, "max": _most}
    for name in function.__code__.co_names:
        if isinstance(value := names.get(name), FunctionType):
            names[name] = _PRIMITIVES.get(value) or _jitted(value, fastmath)
    return FunctionType(function.__code__, names)


@cache
def _jitted(function: Any, fastmath: bool) -> Any:
    return numba.jit(_linked(function, fastmath), fastmath=fastmath, **_OPTIONS)


def _entry(compiled: Any) -> Any:
    """A C function that takes NumPy's arrays, and calls the compiled one with their data and shapes."""
    context, signature = compiled.target_context, compiled.signature
    module = context.create_module(machine.ENTRY)
    taken = [
        _BYTE.as_pointer() if isinstance(each, types.Array) else context.get_value_type(each)
        for each in signature.args
    ]
    entry = ir.Function(module, ir.FunctionType(_LONG, taken), machine.ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())
    values = [
        _array(context, builder, kind, value) if isinstance(kind, types.Array) else value
        for kind, value in zip(signature.args, entry.args, strict=True)
    ]
    callee = context.declare_function(module, compiled.fndesc)
    _, result = context.call_conv.call_function(
        builder, callee, signature.return_type, signature.args, values
    )
    nothing = signature.return_type == types.none
    builder.ret(_LONG(0) if nothing else context.cast(builder, result, signature.return_type, types.int64))
    return module


def _array(context: Any, builder: Any, kind: Any, array_object: Any) -> Any:
    def field(offset: int, pointee: Any) -> Any:
        place = builder.gep(array_object, [_LONG(offset)])
        return builder.load(builder.bitcast(place, pointee.as_pointer().as_pointer()))

    element, index = context.get_data_type(kind.dtype), context.get_value_type(types.intp)
    sides = field(_ArrayObject.dimensions.offset, index)
    shape = [builder.load(builder.gep(sides, [_LONG(axis)])) for axis in range(kind.ndim)]
    size = index(context.get_abi_sizeof(element))
    strides = [reduce(builder.mul, shape[axis + 1 :], size) for axis in range(kind.ndim)]
    array = context.make_array(kind)(context, builder)
    data = field(_ArrayObject.data.offset, element)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
    return array._getvalue()


def _element(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The address of the element that the arguments of a primitive name."""
    kind, index_types = signature.args
    array, offset = context.make_array(kind)(context, builder, values[0]), _LONG(0)
    index = cgutils.unpack_tuple(builder, values[1], len(index_types))
    for axis, side in enumerate(cgutils.unpack_tuple(builder, array.shape)):
        offset = builder.mul(offset, side)
        if axis < len(index):
            offset = builder.add(offset, context.cast(builder, index[axis], index_types[axis], types.int64))
    return builder.gep(array.data, [offset])


def _at(_: Any, array: Any, *index: Any) -> Any:
    return types.CPointer(array.dtype)(array, types.StarArgTuple.from_types(index)), _element


def _bytes_at(_: Any, array: Any, *index: Any) -> Any:
    def emit(context: Any, builder: Any, *call: Any) -> Any:
        return builder.bitcast(_element(context, builder, *call), _BYTE.as_pointer())

    return types.CPointer(types.uint8)(array, types.StarArgTuple.from_types(index)), emit


def _prefetch(_: Any, array: Any, *index: Any) -> Any:
    def emit(context: Any, builder: Any, *call: Any) -> None:
        address = builder.bitcast(_element(context, builder, *call), _BYTE.as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, _WORD, _WORD, _WORD])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(
            function, [address, _WORD(0), _WORD(2), _WORD(1)]
        )  # to read data, kept in the second cache

    return types.void(array, types.StarArgTuple.from_types(index)), emit


def _extreme(sign: str) -> Any:
    """`min` or `max` of numbers. numba's own compiles another function for each combination of types."""

    def extreme(typing: Any, *numbers: Any) -> Any:
        kind = typing.unify_types(*map(types.unliteral, numbers))

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            floats = isinstance(kind, types.Float)
            compare = (
                builder.fcmp_ordered
                if floats
                else builder.icmp_signed
                if kind.signed
                else builder.icmp_unsigned
            )
            given = zip(cgutils.unpack_tuple(builder, values[0]), signature.args[0], strict=True)
            cast = [context.cast(builder, value, its_type, kind) for value, its_type in given]
            return reduce(lambda best, other: builder.select(compare(sign, other, best), other, best), cast)

        return kind(types.StarArgTuple.from_types(numbers)), emit

    return intrinsic(extreme)


_least, _most = _extreme("<"), _extreme(">")
_PRIMITIVES = {
    primitives.at: intrinsic(_at),
    primitives.bytes_at: intrinsic(_bytes_at),
    primitives.prefetch: intrinsic(_prefetch),
}
