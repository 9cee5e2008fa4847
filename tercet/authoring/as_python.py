"""Writes a plan's data as a script. Every text goes in as a literal, so none can become code."""

import json
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tercet.authoring.document import NOTES, Data, Document
from tercet.runtime.plan.texts import PARAMETER

WIDTH = 100
CLICKS = ("click", "right_click", "double_click")
PURSUE = '''

def pursue(runtime, row, **step):
    """Runs one step with the recovery ladder, and ends the script unless it is confirmed."""
    result = runtime.pursue(tercet.Subgoal(**step), row)
    if not isinstance(result, tercet.Done):
        sys.exit(str(result))
'''
READ_ROWS = """\
    with open(sys.argv[1], encoding="utf-8-sig", newline="") as file:
        delimiter = max(",;\\t|", key=file.readline().count)
        file.seek(0)
        rows = [
            {name: row[header].strip() for name, header in COLUMNS.items()}
            for row in csv.DictReader(file, delimiter=delimiter)
        ]"""


def variable_for(secret: str) -> str:
    return f"TERCET_{secret.upper()}"


def as_python(document: Document, comments: Sequence[str]) -> str:
    plan, headers = document.plan, document.parameters.rows.headers
    columns = {name: headers[name] for name in document.parameters.used if name in headers}
    secrets = [name for name in document.secrets if name not in columns]
    modules = ["csv"] * bool(columns) + ["os"] * bool(secrets) + ["sys"]
    options: dict[str, str] = {
        key: _literal(plan[key]) for key in ("window", "sensors", "size", "respond") if key in plan
    }
    world = plan.get("world") or {}
    options |= {"world" if key == "name" else key: _literal(value) for key, value in world.items()}
    options |= {"atlas": f"Path(__file__).parent / {_literal(plan['atlas'])}"} if "atlas" in plan else {}
    lines = [*(f"# {each}".rstrip() for each in comments), "", *(f"import {each}" for each in modules)]
    lines += [*["from pathlib import Path"] * ("atlas" in plan), "", "import tercet"]
    lines += ["", f"COLUMNS = {_literal(columns)}"] * bool(columns) + [PURSUE]
    for key, function in (("before", "set_up"), ("steps", "job")):
        if key in plan:
            lines += [
                "",
                f"def {function}(runtime, row):",
                *(line for each in plan[key] for line in _pursuit(each)),
                "",
            ]
    given = ", ".join(f"{_literal(name)}: os.environ[{_literal(variable_for(name))}]" for name in secrets)
    lines += ["", 'if __name__ == "__main__":', *[f"    secrets = {{{given}}}"] * bool(secrets)]
    if columns:
        lines += ["    if len(sys.argv) != 2:", '        sys.exit("give the CSV file of rows")', READ_ROWS]
    shared = "secrets" if secrets else "{}"
    lines += [
        f"    with tercet.attach({', '.join(f'{key}={value}' for key, value in options.items())}) as runtime:"
    ]
    lines += [f"        set_up(runtime, {shared})"] * ("before" in plan)
    each_row = ["        for row in rows:", f"            job(runtime, {'secrets | ' * bool(secrets)}row)"]
    lines += each_row if columns else [f"        job(runtime, {shared})"]
    return "\n".join(lines) + "\n"


def _pursuit(step: Data) -> Iterator[str]:
    yield from _call("pursue", step, "    ", "runtime", "row")


def _call(function: str, step: Data, indent: str, *first: str) -> Iterator[str]:
    for note in step.get(NOTES, ()):
        yield from (f"{indent}# {line}" for line in textwrap.wrap(f"Check this: {note}.", WIDTH))
    yield f"{indent}{function}("
    yield from [f"{indent}    {', '.join(first)},"] * bool(first)
    for key, value in step.items():
        if key in ("steps", "choose"):
            yield f"{indent}    {key}=["
            yield from (line for each in value for line in _call("tercet.Subgoal", each, indent + " " * 8))
            yield f"{indent}    ],"
        elif key in ("do", "otherwise"):
            written = f"[{', '.join(map(_action, value))}]" if isinstance(value, list) else _action(value)
            yield f"{indent}    {key}={written},"
        elif key != NOTES:
            yield f"{indent}    {key}={_literal(value)},"
    yield f"{indent}){',' * (not first)}"


def _action(action: Data) -> str:
    ((verb, form),) = action.items()
    keys = dict(form) if isinstance(form, dict) and "join" not in form else {}
    if verb in (*CLICKS, "triple_click", "move") and keys:
        verb, keys = ("click", keys | {"count": 3}) if verb == "triple_click" else (verb, keys)
        return f"tercet.{verb}({_keywords(keys)})"
    if verb == "triple_click":
        return f"tercet.click({_target(form)}, count=3)"
    if verb in ("check", "uncheck", "pointer_down", "pointer_up"):
        button = {"button": keys.pop("button")} if "button" in keys else {}
        given = [_target(keys or form)] * bool(keys or (form and not button)) + [_keywords(button)] * bool(
            button
        )
    elif verb in ("fill", "select", "drag", "type", "hold", "scroll") and keys:
        given = [_target(keys.pop(key)) for key in ("into", "from", "to") if key in keys]
        given += [_text(keys.pop(key)) for key in ("text", "option", "key", "seconds") if key in keys]
        given += [f"over={_target(keys.pop('over'))}"] if "over" in keys else []
        given += [_keywords(keys)] * bool(keys)
    else:
        given = (
            []
            if verb == "release_all" or form == {}
            else [*map(str, form)]
            if verb == "look"
            else [_text(form)]
        )
    return f"tercet.{verb}({', '.join(given)})"


def _target(form: Any) -> str:
    return (
        f"tercet.target({_keywords(form)})" if isinstance(form, dict) and "join" not in form else _text(form)
    )


def _keywords(keys: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={_target(value)}" for key, value in keys.items())


def _text(form: Any) -> str:
    if isinstance(form, dict):
        return " + ".join(map(_text, form["join"]))
    if isinstance(form, str) and PARAMETER.fullmatch(form):
        return f"row[{_literal(form[1:])}]"
    return _literal(
        form[1:] if isinstance(form, str) and PARAMETER.fullmatch(form[1:]) and form[0] == "$" else form
    )


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(item)}" for key, item in value.items()) + "}"
    plain = isinstance(value, str) and '"' not in value and value.isprintable()
    return json.dumps(value, ensure_ascii=False) if plain else repr(value)
