"""Uses the parts that need the packaged networks. scripts/test-install runs it on an installed wheel."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2

import tercet


def command(*words: str) -> list[dict]:
    """The JSON lines of a `tercet` command, which must succeed."""
    program = Path(sys.executable).with_name("tercet")
    printed = subprocess.run([program, *words, "--json"], check=True, stdout=subprocess.PIPE).stdout
    return [json.loads(line) for line in printed.splitlines()]


def main() -> None:
    assert Path(tercet.__file__).is_relative_to(sys.prefix), f"{tercet.__file__} is not the installed one"
    with tercet.attach(world="desk", record="run.tercet") as runtime:
        cv2.imwrite("desk.png", runtime.frame())
        verdicts = [
            runtime.act(tercet.fill(tercet.target(field="Name"), "Orchard")),
            runtime.act(tercet.check("Accept terms")),
            runtime.act(tercet.click(text="Save", role="button"), 'text_present("Saved")'),
        ]
        assert [each.outcome for each in verdicts] == ["confirmed"] * 3, verdicts
        assert "Saved" in [each.after for each in verdicts[2].changes]

    assert [each["role"] for each in command("find", "desk.png", "--field", "City")] == ["textbox"]

    command("export", "run.tercet", "--plan", "-o", "plan.yaml")
    outcomes = [each["outcome"] for each in command("run", "plan.yaml") if each["event"] == "verdict"]
    assert outcomes == ["confirmed"] * 3, outcomes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
