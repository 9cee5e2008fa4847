"""Finds battery results among the places that were named, and checks all that the page relies on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from tercet.core.errors import TercetError
from tercet.recording.database import SUFFIX

MARK = b"tercet-battery-result"
HEAD = 256  # bytes at a file's start; a result names its format first

Confusion = dict[Literal["first", "final"], dict[str, dict[str, int]]]


class _Counts(BaseModel):
    runs: int
    crashed: int = 0
    classes: dict[str, int] = {}
    measures: dict[str, float | None] = {}


class _Case(_Counts):
    case: str
    held_out: bool = False


class _Arm(_Counts):
    arm: str
    world: str = ""
    crashes: list[str] = []
    confusion: Confusion = {}
    cases: list[_Case] = []


class _Hypothesis(BaseModel):
    hypothesis: str
    verdict: Literal["held", "failed", "mixed", "not_run"]
    statement: str
    falsifier: str
    measure: str
    value: float | None
    against: float | None
    interval: tuple[float, float] | None = None
    of: list[str] = []  # an early result has none of these three
    test: Literal["at_least", "at_most", "below", "above"] | None = None
    than: list[str] = []


class _Result(_Counts):
    battery: str
    hash: str
    seed_cap: int | None = None
    hypotheses: list[_Hypothesis]
    confusion: Confusion = {}
    arms: list[_Arm]


def split_off_results(places: Sequence[Path]) -> tuple[list[Path], list[dict[str, Any]]]:
    """The places that should hold recordings, and the battery results that are at or in any of them."""
    others, files = [], []
    for place in places:
        if place.is_dir():
            inside = sorted(filter(_is_result, place.rglob("[!.]*.[jJ][sS][oO][nN]")))
            files += inside
            if not inside or any(place.rglob(f"[!.]*{SUFFIX}")):
                others.append(place)
        elif place.suffix.lower() == ".json" or _is_result(place):
            files.append(place)
        else:
            others.append(place)
    return others, [_read(path) for path in {path.resolve(): path for path in files}.values()]


def _is_result(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return MARK in file.read(HEAD).replace(b"\0", b"")  # a shell on Windows may have made it UTF-16


def _read(path: Path) -> dict[str, Any]:
    from tercet.bench import read_result  # here, since it loads the whole runtime

    try:
        return {**_Result.model_validate(read_result(path)).model_dump(), "file": str(path)}
    except ValidationError as error:
        first = error.errors()[0]
        raise TercetError(
            f"{path}: the result is damaged at {'.'.join(map(str, first['loc']))} ({first['msg']}); "
            "run the battery again"
        ) from None
