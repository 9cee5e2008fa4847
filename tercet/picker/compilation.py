"""Compiles a sensor file that may have bad lines, so that the good ones can still be read and edited."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tercet.core.errors import TercetError
from tercet.picker.references import sensors_in
from tercet.picker.sensorfile import Definition, SensorFile
from tercet.sensors.program import Program
from tercet.sensors.syntax import Node, Source, parse_expression

MAX_ERRORS = 20  # each costs one more compilation; a file with more is hardly a sensor file


@dataclass(frozen=True, slots=True)
class Compilation:
    program: Program  # of the good lines
    definitions: list[Definition]
    errors: dict[int, str]  # by line
    skipped: dict[int, str]  # by line: sensors that only use a bad one, with the reason
    missing: dict[str, str]  # by folded name: why a sensor of the file is not in the program

    def why_missing(self, text: str) -> str | None:
        """The reason, if the expression uses a sensor that was left out. That is no unknown name."""
        try:
            return _first_missing(parse_expression(Source(text)), self.missing)
        except TercetError:
            return None


def compile_file(file: SensorFile, compile_: Callable[[Source], Program]) -> Compilation:
    """Raises only for what spoils the whole file: a newer version, a limit, or too many errors."""
    lines, definitions = file.lines, list(file.definitions())
    errors: dict[int, str] = {}
    skipped: dict[int, str] = {}
    missing: dict[str, str] = {}
    while True:
        kept = ("" if n in errors or n in skipped else line for n, line in enumerate(lines, 1))
        try:
            program = compile_(Source("\n".join(kept), str(file.path)))
        except TercetError as error:
            place = re.match(rf"{re.escape(str(file.path))}:(\d+):", str(error))
            if place is None or lines[int(place[1]) - 1].lstrip().startswith("#"):
                raise
            errors[int(place[1])] = str(error)
            if len(errors) > MAX_ERRORS:
                raise TercetError(errors[min(errors)]) from None
            skipped, missing = _dependants(definitions, errors)
        else:
            return Compilation(program, definitions, dict(sorted(errors.items())), skipped, missing)


def _dependants(
    definitions: list[Definition], errors: dict[int, str]
) -> tuple[dict[int, str], dict[str, str]]:
    """The lines and the names that the bad lines take with them."""
    good = [each for each in definitions if each.line not in errors]
    defined = {each.name.casefold() for each in good}
    missing = {
        each.name.casefold(): f"{each.name} has an error, on line {each.line}"
        for each in definitions
        if each.name.casefold() not in defined
    }
    skipped: dict[int, str] = {}
    while spoiled := [
        (each, why)
        for each in good
        if each.line not in skipped and each.tree and (why := _first_missing(each.tree, missing))
    ]:
        for each, why in spoiled:
            skipped[each.line] = missing[each.name.casefold()] = why
    return skipped, missing


def _first_missing(tree: Node, missing: dict[str, str]) -> str | None:
    return next(filter(None, (missing.get(node.value.casefold()) for node in sensors_in(tree))), None)
