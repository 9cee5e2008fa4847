"""Splits a terminal block into commands, and compares what they print with what the page shows."""

import doctest
import re
import shlex
import subprocess
from pathlib import Path

FOLDER = "/home/you/work"  # how a page writes the folder that it runs in
RECORDING = r"\d{8}-\d{6}(?:-\d+)?"
VARYING = [RECORDING, r"\d[\d,.]* ?(?:ms|s|ticks|kB|MB)\b", r'(?<=_ms": )[\d.]+']


def commands(block):
    """Each command, with the output that the page shows for it, or None if it shows none."""
    if block.language == "console":
        parts = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block.text, re.MULTILINE)
        assert block.text.startswith("$ "), "a console block starts with '$ '"
        return [(line.replace("\\\n", ""), shown) for line, shown in parts]
    lines = block.text.replace("\\\n", "").splitlines()
    return [(line, None) for line in lines if line.strip() and not line.startswith("#")]


def tercet_arguments(line):
    """The arguments of a `tercet` command that needs no shell, or None."""
    unquoted = re.sub(r"""'[^']*'|"[^"$]*"|\s#.*""", "", line)
    if not line.startswith("tercet ") or re.search(r"[|&;<>*$]", unquoted):
        return None
    return shlex.split(line, comments=True)[1:]


def with_real_recordings(line):
    """A recording that is named by its time stands for the newest one in its folder."""

    def newest(found):
        return str(max(Path(found[1]).glob("*.tercet"), key=lambda path: path.stat().st_mtime))

    return re.sub(rf"([\w/]*/){RECORDING}\.tercet", newest, line)


def shell(line):
    return subprocess.run(["bash", "-o", "pipefail", "-c", line], stdin=subprocess.DEVNULL).returncode


def same(shown, printed):
    """Times, sizes, recordings' names and spacing may differ, and `...` stands for any text."""
    want, got = (re.sub("|".join(VARYING), "#", text) for text in (shown, printed))
    return doctest.OutputChecker().check_output(want, got, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
