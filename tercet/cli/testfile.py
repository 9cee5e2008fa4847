"""Writes a recorded action as a test file: one test on its clip, and one that runs it live."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from tercet.api.clips import ApiCall, call_of, cut_clip
from tercet.cli.atlas_paths import path_in_atlas
from tercet.cli.python_source import SECRET, keyword_arguments, literal_of, source_of
from tercet.core import actions
from tercet.core.errors import TercetError
from tercet.core.stand_ins import STAND_IN, is_replaced
from tercet.core.verdict import Undetermined, Verdict
from tercet.core.writing import write_file
from tercet.playback.inputs import expected_inputs
from tercet.recording.database import SUFFIX
from tercet.recording.entries import Entry
from tercet.recording.pictures import write_new
from tercet.recording.reader import Recording

MOST_BEFORE = 50  # earlier actions that a live test repeats; a longer way there is for its owner to write
PARAMETER = "tercet_secret"

_LITERAL = re.compile(r"""(["'])(?:(?!\1)[^\\]|\\.)*\1|""" + STAND_IN.pattern)


def write_tests(recording: Recording, entry: Entry, test: Path, name: str) -> tuple[list[Path], Verdict]:
    """Returns the files, and the verdict that the clip gives. Every value from the file goes in by `repr`."""
    data = test.with_name(test.stem.removeprefix("test_") + "_data")
    if taken := next((path for path in (test, data) if path.exists()), None):
        raise TercetError(f"{taken}: it exists already; remove it, or name another test file with -o")
    clip = data / f"clip{SUFFIX}"
    call, verdict = cut_clip(recording, entry, clip)
    sensors, files = _sensors(recording, entry, data)
    reason = f", {verdict.reason!r}" if isinstance(verdict, Undetermined) else ""
    fixture, live = _live(recording, entry, test)
    exact = {
        key: value
        for key, value in verdict.after.items()
        if not isinstance(value, float) and not is_replaced((key, value))
    }
    lines = [
        '"""Written by `tercet export --pytest`. Paths are relative to this file."""',
        "",
        *(["import os", ""] if any(SECRET in line for line in live) else []),
        *(["import pytest", ""] if any(line.startswith("    pytest.") for line in live) else []),
        "import tercet",
        f"from tercet.testing import {', '.join(sorted({'assert_confirmed', f'assert_{verdict.outcome}'}))}",
        "",
        f"SENSORS = {_relative(sensors, test)!r}",
        "",
        "",
        f"def test_{name}_on_the_clip(tercet_recording):",
        '    """Guards the sensors and the judge: on these frames the verdict must stay as it is."""',
        f"    runtime = tercet_recording({_relative(clip, test)!r}, SENSORS)",
        *(f"    {line}" for line in _call(call, live=False)),
        f"    assert_{verdict.outcome}(verdict{reason})",
        *(f"    assert verdict.after[{key!r}] {_equals(value)}" for key, value in exact.items()),
        "",
        "",
        f"def test_{name}_live({fixture}):",
        '    """Passes once the program or the agent is mended."""',
        *(f"    {line}" for line in live),
        "    assert_confirmed(verdict)",
    ]
    write_file(test, ("\n".join(lines) + "\n").encode())
    return [test, clip, *files], verdict


def _equals(value: Any) -> str:
    return f"is {value}" if value is None or isinstance(value, bool) else f"== {value!r}"


def _relative(path: Path, test: Path) -> str:
    try:
        return Path(os.path.relpath(path, test.parent)).as_posix()
    except ValueError:  # on another drive
        return path.absolute().as_posix()


def _sensors(recording: Recording, entry: Entry, data: Path) -> tuple[Path, list[Path]]:
    """The user's own sensor file if it is still there, so that the test guards that; else a copy."""
    stored = recording.sensor_file(entry.trial.program)
    own = stored.path and Path(stored.path)
    if own and own.is_file() and all((own.parent / "atlas" / name).is_file() for name in stored.atlas):
        return own, []
    files = [write_new(data / "clip.sensors", stored.text.encode())]
    for name, content in stored.atlas.items():
        path = path_in_atlas(data / "atlas", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        files.append(write_new(path, content))
    return files[0], files


def _live(recording: Recording, entry: Entry, test: Path) -> tuple[str, list[str]]:
    """The fixture, and the lines that lead to `verdict`."""
    environment, verdict = recording.header["venue"], entry.verdict
    if environment.get("plan") and Path(environment["plan"]).is_file():
        # A step without a name is called after its action, and mending it may change that.
        step = verdict.expect if verdict.step == actions.describe(verdict.actions) else verdict.step
        given = [repr(_relative(Path(environment["plan"]), test)), repr(step)]
        given += [literal_of(dict(entry.trial.params), live=True)] if entry.trial.params else []
        return "tercet_step", [f"verdict = tercet_step({', '.join(given)})"]
    size = recording.sensor_file(entry.trial.program).size
    options = {"size": list(size) if size and entry.trial.scaled else None}
    options |= {key.removesuffix("_s"): time for key, time in recording.header["settings"]["times"].items()}
    if world := environment.get("world"):
        fixture, first = "tercet_world", world["name"]
        options |= {"seed": world.get("seed"), "faults": world.get("faults")}
    else:
        fixture, first = "tercet_attach", entry.trial.window or environment.get("window")
    given = [
        repr(first),
        "sensors=SENSORS",
        *keyword_arguments({k: v for k, v in options.items() if v}, live=True),
    ]
    lines = [f"runtime = {fixture}({', '.join(given)})"]
    if not world and first is None:
        lines[:0] = ["# If the run had a screen and hands of its own, pass them here."]
    inputs = expected_inputs(recording)
    earlier = [
        each
        for each in recording.entries()
        if each.trial.began < entry.trial.began and each.trial.delivered_at is not None and not each.replaces
    ]
    if len(earlier) > MOST_BEFORE:
        lines.append(f"# {len(earlier)} actions came before. Bring the program to the same state here.")
    for call in (call_of(recording, each, inputs) for each in earlier if len(earlier) <= MOST_BEFORE):
        lines += [
            line.removeprefix("verdict = ") for line in _call(call, live=True) if ".verdict" not in line
        ]
    return fixture, lines + _call(call_of(recording, entry, inputs), live=True)


def _call(call: ApiCall, *, live: bool) -> list[str]:
    call = _with_secret_parameter(call) if live else call
    sources = [source_of(action, live=live) for action in call.actions]
    do = sources[0] if len(sources) == 1 else f"[{', '.join(sources)}]"
    options, expect = dict(call.options), f"expect={call.expect!r}"
    if call.verb == "pursue":
        params = f", {literal_of(options.pop('params'), live)}" if "params" in options else ""
        keys = ", ".join([f"do={do}", expect, *keyword_arguments(options, live)])
        return [f"verdict = runtime.pursue(tercet.Subgoal({keys}){params}).verdicts[0]"]
    rest = [expect, *keyword_arguments(options, live)]
    if call.verb == "wait":
        return [f"verdict = runtime.wait({', '.join(rest)})"]
    if call.verb == "act" or (live and sources):
        return [f"verdict = runtime.act({', '.join([do, *rest])})"]
    body = (
        'pytest.fail("send the input here, as the agent did")' if live else "pass  # the clip holds the input"
    )
    rest += [f"action={do}"] if sources else []
    return [f"with runtime.expecting({', '.join(rest)}) as check:", f"    {body}", "verdict = check.verdict"]


def _with_secret_parameter(call: ApiCall) -> ApiCall:
    """The secret goes into an expression as a parameter, since it may hold quotation marks."""

    def literal(found: re.Match[str]) -> str:
        if STAND_IN.fullmatch(found[0].strip('"')):
            return f"${PARAMETER}"
        joined = STAND_IN.sub(f'", ${PARAMETER}, "', found[0])
        return joined if joined == found[0] else f"join({joined})"

    written: dict[str, str] = {
        key: call.options[key] for key in ("fails_if", "requires") if key in call.options
    }
    written["expect"] = call.expect
    if not (stand_in := STAND_IN.search(" ".join(written.values()))):
        return call
    texts = {key: _LITERAL.sub(literal, text) for key, text in written.items()}
    params = {**call.options.get("params", {}), PARAMETER: stand_in[0]}
    return replace(call, expect=texts.pop("expect"), options={**call.options, **texts, "params": params})
