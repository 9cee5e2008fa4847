"""What `tercet record` and `tercet export --plan` share: the rows, the file, and what is said about it."""

import shlex
from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tercet.authoring.as_python import as_python, variable_for
from tercet.authoring.as_yaml import as_yaml
from tercet.authoring.document import Document, document_of
from tercet.authoring.gestures import Gesture
from tercet.authoring.parameters import Rows, name_for
from tercet.authoring.viewing import Viewer
from tercet.authoring.writer import job_of
from tercet.cli.atlas_paths import path_in_atlas
from tercet.cli.output import Output, printable
from tercet.cli.rows import column_names, read_rows
from tercet.cli.status import Status
from tercet.core.errors import TercetError
from tercet.core.writing import write_file
from tercet.sensors.atlas import TEMPLATE_SUFFIX


class PlanWriter:
    """It checks its flags when it is made, so that no demonstration is wasted on a bad one."""

    def __init__(self, arguments: Namespace, output: Output) -> None:
        self._output, self._each = output, arguments.each
        self._path: Path = arguments.output or Path("plan.py" if arguments.python else "plan.yaml")
        self._python = arguments.python or self._path.suffix.lower() == ".py"
        if self._path.is_dir() or not self._path.parent.is_dir():
            raise TercetError(f"{self._path}: -o names a file in a folder that exists, such as plan.yaml")
        if self._path.is_file() and self._path.stat().st_size and not arguments.force:
            raise TercetError(f"{self._path}: it exists already; name another file with -o, or add --force")
        if self._path.suffix.lower() == ".json" or (
            self._python and self._path.suffix.lower() in (".yaml", ".yml")
        ):
            raise TercetError(f"{self._path}: a plan is written as .yaml, and with --python as .py")
        self._rows = _rows_of(arguments, output)

    def write(self, viewer: Viewer, gestures: Sequence[Gesture], top: Mapping[str, Any], command: str) -> int:
        output, path = self._output, self._path
        job = job_of(
            viewer,
            gestures,
            self._rows,
            lambda steps: output.progress(steps, len(steps), "Checking the steps"),
        )
        if not job.drafts:
            raise TercetError("nothing was done in the window that had an effect, so no plan was written")
        main = viewer.film.moments[0].arrangement.main
        files = viewer.instruments.atlas.files
        pictured = {each if "." in each else each + TEMPLATE_SUFFIX for each in job.templates}
        kept = viewer.given_files if "sensors" in top or not top.get("world") else ()
        used = {name: content for name, content in files.items() if name in pictured or name in kept}
        atlas = path.with_name(f"{path.stem}-atlas")
        document = document_of(job, {**top, **({"atlas": atlas.name} if used else {})}, main)
        for name, content in used.items():
            write_file(path_in_atlas(atlas, name), content)
        how = self._command(document)
        comments = [f"Written by `tercet {command}`. To run it:", f"  {printable(how)}".replace("\n", " ")]
        write_file(
            path,
            (as_python(document, comments) if self._python else as_yaml(document.plan, comments)).encode(),
        )
        for number, draft in enumerate(job.drafts, 1):
            output.say(
                (f"{number:>3} ", "dim"),
                draft.name or "",
                (f"  {document.parameters.expression(draft.expect or '')}", "dim"),
            )
        for step, note in document.notes:
            output.warn(f"step {step!r}: {note}")
        self._tell_of_rows(document)
        if document.parameters.row == 1 and "--each" in how:  # or it would be entered twice
            how += " --from-row 2"
        output.say(
            ("Wrote ", "bold green"),
            f"{path}, with {len(job.drafts)} step{'s' * (len(job.drafts) != 1)}. To run it: {how}",
        )
        output.record(
            {
                "event": "written",
                "files": [str(path), *(str(atlas / name) for name in used)],
                "steps": len(job.drafts),
                "unverified": [each.name for each in job.drafts if each.unverified],
                "params": [*document.parameters.used],
                "secrets": document.secrets,
                "row": document.parameters.row,
            }
        )
        return Status.CONFIRMED

    def _command(self, document: Document) -> str:
        secrets = [name for name in document.secrets if name not in self._rows.headers]
        rows = [str(self._each)] if document.parameters.used.keys() & self._rows.headers.keys() else []
        if self._python:
            return " ".join(
                [
                    *(f"{variable_for(each)}=..." for each in secrets),
                    shlex.join(["python", str(self._path), *rows]),
                ]
            )
        words = ["tercet", "run", str(self._path), *(["--each", *rows] if rows else [])]
        return shlex.join([*words, *(word for each in secrets for word in ("--set", f"{each}=..."))])

    def _tell_of_rows(self, document: Document) -> None:
        output, parameters = self._output, document.parameters
        if self._each and parameters.row is None:
            output.warn(f"nothing that was entered is in a row of {self._each}, so the plan has no columns")
        elif self._each:
            if unused := [
                header for name, header in self._rows.headers.items() if name not in parameters.used
            ]:
                output.warn(
                    f"these columns were not entered, so the plan does not use them: {', '.join(unused)}"
                )
            output.say(f"Row {parameters.row} of {self._each} has been entered already.")


def _rows_of(arguments: Namespace, output: Output) -> Rows:
    if arguments.each is None:
        if arguments.sheet:
            raise TercetError("--sheet goes with --each ROWS")
        return Rows()
    headers = {}
    for plain, header in column_names(arguments.each, arguments.encoding, arguments.sheet).items():
        if name_for(plain) == plain:
            headers[plain] = header
        else:
            output.warn(
                f"the column {header!r} cannot be a parameter; give it a name of letters, digits and spaces"
            )
    rows = read_rows(arguments.each, headers, arguments.encoding, sheet_name=arguments.sheet)
    return Rows([row.params for row in rows], headers)
