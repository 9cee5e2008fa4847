"""The `tercet` command. Each subcommand is a module with a function `main(arguments)`,
imported only when it is asked for, so that `--help` needs no numerical library."""

import atexit
import gc
import importlib
import os
import sys
from collections.abc import Sequence

from tercet.cli.arguments import build_parser
from tercet.cli.status import Status
from tercet.core.errors import TercetError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    atexit.register(gc.freeze)  # Python's last search for garbage would walk every module that was imported.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a step's name must not crash a console that cannot show it
            stream.reconfigure(errors="backslashreplace")
    try:
        return int(importlib.import_module(f"tercet.cli.{arguments.command}").main(arguments))
    except TercetError as error:
        print(f"tercet: {error}", file=sys.stderr)
        return Status.BAD_INPUT
    except (ImportError, AttributeError):  # as when another package has forced an old mss or OpenCV on us
        from tercet.doctor.packages import packages

        if (installed := packages()).status != "problem":
            raise
        print(f"tercet: {installed.found}.\nTo fix: {installed.fix}", file=sys.stderr)
        return Status.BAD_INPUT
    except KeyboardInterrupt:
        print("tercet: interrupted", file=sys.stderr)
        return Status.UNDETERMINED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.UNDETERMINED
    except OSError as error:
        print(
            f"tercet: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}",
            file=sys.stderr,
        )
        return Status.BAD_INPUT
