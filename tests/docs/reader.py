"""Follows a page as its reader would, block by block."""

import json
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stderr
from itertools import zip_longest
from pathlib import Path

from ruamel.yaml import YAML

import tercet
from tercet.cli import main
from tercet.cli.arguments import build_parser
from tercet.runtime.plan.planfile import load_plan
from tests.docs import terminal
from tests.docs.pages import ROOT

TOO_HEAVY = r"\b(pip|apt|apt-get|npm) install|python -m (benchmarks|training)"


class Reader:
    """`problems` has each block whose output or status differs. Any other fault raises."""

    def __init__(self, fixture, capture):
        self._fixture, self._capture = fixture, capture
        self._names, self._printed = {"__name__": "__main__"}, ""
        self.problems = []

    def follow(self, blocks):
        for index, block in enumerate(blocks):
            try:
                self._names |= {name: self._fixture(name) for name in block.needs}
                self._test(block, blocks[index + 1 :])
            except BaseException as error:
                error.add_note("\n".join([*self.problems, f"The block is at {block.place}."]))
                raise

    def _test(self, block, later):
        marks = block.marks
        if "skip" in marks:
            assert marks["skip"], "say why the block cannot run"
            parse(block)
        elif "tested by" in marks:
            file, test = marks["tested by"].split("::")
            assert f"def {test}(" in (ROOT / file).read_text()
            parse(block)
        elif "file" in marks:
            path = Path(marks["file"])
            assert any(path.stem in each.text for each in later), f"no later block uses {path}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(block.text)
        elif "contents" in marks:
            self._compare(block, block.text, Path(marks["contents"]).read_text())
        elif "output" in marks:
            self._compare(block, block.text, self._printed)
        elif "sensors" in marks:
            assert tercet.Sensors(block.text).why_undefined() == {}
        elif "steps" in marks:
            load_plan({"steps": YAML(typ="safe").load(block.text)})
        elif "plan" in marks or block.language == "yaml":
            load_plan(YAML(typ="safe").load(block.text), needs_steps=False)
        elif block.language == "python":
            self._python(block)
        else:
            assert block.language in ("sh", "console"), "no test covers this block: see tests/docs/pages.py"
            self._terminal(block)

    def _python(self, block):
        self._capture.readouterr()
        try:
            exec(compile(self._local(block.text), block.place, "exec"), self._names)
        except tercet.TercetError as error:
            if "raises" not in block.marks:
                raise
            print(error)
        else:
            assert "raises" not in block.marks, "it raised nothing"
        self._take_output()

    def _terminal(self, block):
        assert not re.search(TOO_HEAVY, block.text), "this block installs or measures: mark it with `skip`"
        statuses = map(int, block.marks.get("exit", "").split())
        for (line, shown), expected in zip_longest(terminal.commands(block), statuses, fillvalue=0):
            self._capture.readouterr()
            status = self._command(terminal.with_real_recordings(self._local(line)))
            self._take_output()
            if status != expected:
                self.problems.append(f"{block.place}: `{line}` ended with {status}:\n{self._printed}")
            elif shown is not None:
                self._compare(block, shown, self._printed)

    def _command(self, line):
        """A plain `tercet` command runs in this process, which saves a second or two."""
        if line.endswith(" &"):
            self._names["desktop"].start(line.removesuffix("&"))
            return 0
        if (arguments := terminal.tercet_arguments(line)) is None:
            return terminal.shell(f"exec 2>&1; {line}")
        with redirect_stderr(sys.stdout):
            try:
                return main(arguments)
            except SystemExit as end:
                return end.code

    def _local(self, text):
        """The page's model server is the stand-in, if it has asked for one."""
        model = self._names.get("model_server")
        return text.replace("http://127.0.0.1:8080", model.url) if model else text

    def _take_output(self):
        self._printed = self._capture.readouterr().out.replace(str(Path.cwd()), terminal.FOLDER)

    def _compare(self, block, shown, printed):
        if not terminal.same(shown, printed):
            self.problems.append(f"{block.place}: the page differs from the real text, which is:\n{printed}")


def parse(block):
    """What can be checked of a block without running it."""
    if block.language == "python":
        compile(block.text, block.place, "exec")
    elif block.language == "json":
        json.loads(block.text)
    elif block.language == "yaml":
        YAML(typ="safe").load(block.text)
    elif block.language in ("sh", "console"):
        script = "\n".join(line for line, _ in terminal.commands(block))
        subprocess.run(["bash", "-n"], input=script, text=True, check=True)
        for line in re.split(r"\n|&&", script):
            if line.strip().startswith("tercet ") and "$" not in line:
                build_parser().parse_args(shlex.split(re.split(r" [|>] ", line)[0], comments=True)[1:])
        for module in re.findall(r"python -m ((?:benchmarks|training|examples|tests)[\w.]*)", script):
            path = ROOT.joinpath(*module.split("."))
            assert path.with_suffix(".py").exists() or (path / "__main__.py").exists(), f"no module {module}"
