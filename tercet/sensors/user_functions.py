"""A user's Python functions, as functions of the language. Their annotations give their types."""

import importlib.util
import inspect
import sys
import traceback
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from tercet.core.errors import TercetError
from tercet.core.files import MAX_TEXT_BYTES, read_bytes
from tercet.core.samples import NoValueError
from tercet.sensors.calls import Functions, Parameter, Sampled
from tercet.sensors.functions import FUNCTIONS
from tercet.sensors.values import Type

_SCALARS = ((bool, Type.TRUTH), (int | float | Decimal, Type.NUMBER), (str | Path, Type.TEXT))
_KEYWORDS = ("and", "or", "not", "true", "false")


def checked_functions(functions: Mapping[str, Callable[..., Any]] | None) -> Functions:
    if functions is not None and not isinstance(functions, Mapping):
        raise TercetError('functions is a mapping of names to functions, as in {"orders": orders}')
    checked: dict[str, Sampled] = {}
    for name, function in (functions or {}).items():
        _add(checked, name, function)
        if problem := checked[name.lower()].unusable:
            raise TercetError(f"functions: {problem}")
    return checked


def load_functions(path: Path) -> Functions:
    """Runs a Python file, and takes the functions in its `__all__`, or else the public ones it defines."""
    read_bytes(path, MAX_TEXT_BYTES)  # for its errors
    spec = importlib.util.spec_from_file_location(f"tercet_functions_{path.stem}", path.absolute())
    if spec is None or spec.loader is None:
        raise TercetError(f"{path}: functions are in a Python file, whose name ends in .py")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, folder := str(path.absolute().parent))  # as for a script, which imports its siblings
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename == spec.origin]
        line = frames[-1].lineno if frames else getattr(error, "lineno", 1)
        raise TercetError(f"{path}:{line}: {type(error).__name__}: {getattr(error, 'msg', error)}") from None
    finally:
        sys.path.remove(folder)
    checked: dict[str, Sampled] = {}
    for name, value in vars(module).items():
        own = getattr(value, "__module__", None) == spec.name and not name.startswith("_")
        wanted = name in module.__all__ if hasattr(module, "__all__") else own
        if wanted and callable(value) and not isinstance(value, type):
            try:
                _add(checked, name, value)
            except TercetError as error:
                raise TercetError(f"{path}: {error}") from None
    return checked


def _add(checked: dict[str, Sampled], name: Any, function: Any) -> None:
    if not isinstance(name, str) or not name.isidentifier() or name.lower() in _KEYWORDS:
        raise TercetError(f"{name!r} cannot name a function; use a word such as `orders`")
    if name.lower() in FUNCTIONS or name.lower() in checked:
        raise TercetError(f"there is already a function named {name!r}; give yours another name")
    if not callable(function):
        raise TercetError(f"{name!r} is not a function; give the function itself, without calling it")
    checked[name.lower()] = _described(name.lower(), function)


def _described(name: str, function: Callable[..., Any]) -> Sampled:
    plain = Sampled(name, Type.ANY, more=Type.ANY, run=function)
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        return replace(plain, unusable=f"{name} must return its value, so it cannot be `async` or yield")
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # some built-in functions have none
        return plain
    hints = {key: each.annotation for key, each in signature.parameters.items()}
    hints["return"] = signature.return_annotation
    with suppress(Exception):  # an annotation may name what is imported only for a type checker
        hints |= typing.get_type_hints(inspect.unwrap(getattr(function, "func", function)))
    takes_frame = next(iter(signature.parameters), None) == "frame"
    listed = [*signature.parameters.values()][takes_frame:]
    return Sampled(
        name,
        Type.LOCATOR if (kind := _type(hints["return"])) is Type.RECT else kind,
        tuple(
            Parameter(each.name, _type(hints[each.name]), each.default is each.empty)
            for each in listed
            if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        ),
        next((_type(hints[each.name]) for each in listed if each.kind is each.VAR_POSITIONAL), None),
        takes_frame,
        run=partial(_call, function, signature, hints),
    )


def _choices(hint: Any) -> list[Any]:
    union = typing.get_origin(hint) in (typing.Union, types.UnionType)
    return [each for each in typing.get_args(hint) if each is not type(None)] if union else [hint]


def _type(hint: Any) -> Type:
    """Where the annotation does not settle it, the value is checked when it comes."""
    kinds = set()
    for choice in _choices(hint):
        origin = typing.get_origin(choice) or choice
        table = (*_SCALARS, (Sequence, Type.RECT)) if isinstance(origin, type) else ()
        kinds.add(next((kind for base, kind in table if issubclass(origin, base)), Type.ANY))
    return kinds.pop() if len(kinds) == 1 else Type.ANY


def _call(
    function: Callable[..., Any],
    signature: inspect.Signature,
    hints: Mapping[str, Any],
    /,
    *args: Any,
    **named: Any,
) -> Any:
    """The language has one type of number and one of text, so each is made what its annotation says."""
    bound = signature.bind(*args, **named)
    for name, value in bound.arguments.items():
        match _choices(hints[name]):
            case [kind] if kind is int and isinstance(value, float):
                if not value.is_integer():
                    raise NoValueError(f"its argument {name} is a whole number, not {value:g}")
                bound.arguments[name] = int(value)
            case [kind] if kind in (Path, Decimal) and isinstance(value, str | int | float):
                bound.arguments[name] = kind(str(value))
    return function(*bound.args, **bound.kwargs)
