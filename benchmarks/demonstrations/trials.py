"""One demonstration, and the runs of its plan. Each has a fresh desktop, and uses the command line."""

import csv
import json
import random
import subprocess
import sys
import time
from pathlib import Path

import cv2
from ruamel.yaml import YAML

from benchmarks.demonstrations.jobs import Job, Row
from benchmarks.demonstrations.person import Person
from benchmarks.jobs.data import PASSWORD
from benchmarks.jobs.desktop import Desktop, open_desktop
from benchmarks.jobs.judge import changes
from benchmarks.jobs.looks import LOOKS, Look
from benchmarks.jobs.programs.program import State
from benchmarks.jobs.run import WRITE_LIMIT
from tercet.core.own_postconditions import own_postcondition
from tercet.runtime.plan.forms import ActionForm
from tercet.runtime.plan.texts import with_params

TERCET = (sys.executable, "-m", "tercet")
RUN_LIMIT = 240  # seconds
OTHER_LOOK = Look("small and dark", size=LOOKS["small"].size, dark=True)


def demonstrate(job: Job, out: Path) -> str:
    """Writes the job's plan into the folder. Returns what went wrong, if anything did."""
    plan, rows = out / f"{job.name}.yaml", _write_rows(out / f"{job.name}.csv", job.rows[0])
    plan.unlink(missing_ok=True)
    with open_desktop(LOOKS["default"]) as desktop:
        job.program.open(desktop)
        before = job.program.state(desktop)
        flags = ("--window", job.program.window, "--display", desktop.display, "--each", rows, "-o", plan)
        with subprocess.Popen([*TERCET, "record", "--json", *flags], stdout=subprocess.PIPE) as recorder:
            recorder.stdout.readline()
            try:
                job.show(Person(desktop, job.name), job.rows[0])
            finally:
                cv2.imwrite(str(out / f"{job.name}-shown.png"), desktop.screenshot())
                desktop.run("xdotool", "key", "Pause")
                recorder.communicate()
        if (stored := _stored(job, desktop, before, job.rows[0])) != job.stored(job.rows[0]):
            return f"the person stored {stored}"
    if not plan.exists():
        return "no plan was written"
    return "the plan holds the password" if PASSWORD in plan.read_text() else ""


def run(job: Job, out: Path, look: Look, *, sabotage: bool = False) -> tuple[str, str]:
    """With the second row of data. Returns "finished", "stopped" or "wrong", and why."""
    plan, row, spoilt = out / f"{job.name}.yaml", job.rows[1], ""
    data = YAML(typ="base").load(plan)
    secrets = dict.fromkeys(set(data.get("params", ())) - {name.replace(" ", "_") for name in row}, PASSWORD)
    if sabotage:
        spoilt = _sabotage(job, data, {name.replace(" ", "_"): text for name, text in row.items()} | secrets)
        plan = out / f"{job.name}-sabotaged.json"
        plan.write_text(json.dumps(data))
    stem = f"{job.name}-{'sabotaged' if sabotage else look.name.replace(' ', '-')}"
    flags = [f"--set={name}={text}" for name, text in secrets.items()]
    flags += ["--each", _write_rows(out / f"{job.name}-other.csv", row)]
    with open_desktop(look) as desktop:
        job.program.open(desktop)
        before = job.program.state(desktop)
        command = [*TERCET, "run", plan, "--json", "--display", desktop.display, *flags]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=RUN_LIMIT, check=False)
        cv2.imwrite(str(out / f"{stem}.png"), desktop.screenshot())
        stored = _stored(job, desktop, before, row)
    (out / f"{stem}.jsonl").write_text(ended.stdout)
    end = json.loads(ended.stdout.splitlines()[-1]) if ended.stdout else {}
    why = f"{spoilt}{end['step']}: {end['why']}" if "why" in end else spoilt + ended.stderr.strip()
    wanted = job.stored(row)
    if ended.returncode == 0:
        return ("finished", why) if stored == wanted else ("wrong", f"{why} done, but stored {stored}")
    strays = {key: value for key, value in stored.items() if (key, value) not in wanted.items()}
    return ("wrong", f"{why}; stored {strays}") if strays else ("stopped", why)


def _sabotage(job: Job, data: dict, params: Row) -> str:
    """One step presses Shift in place of its own input. In every second job it is the last step."""

    def leaves(steps: list) -> list[dict]:
        return [leaf for step in steps for leaf in (leaves(step["steps"]) if "steps" in step else [step])]

    steps = [each for each in leaves([*data.get("before", ()), *data["steps"]]) if "do" in each]
    step = steps[-1] if len(job.name) % 2 else random.Random(job.name).choice(steps)
    if not step.keys() & {"expect", "ensure"}:
        action = ActionForm.model_validate(with_params(step["do"], params)).action()
        step["expect"] = own_postcondition([action])
    step["do"] = {"press": "shift"}
    step.pop("otherwise", None)
    return f"({step['name']}) "


def _stored(job: Job, desktop: Desktop, before: State, row: Row) -> State:
    deadline = time.monotonic() + WRITE_LIMIT
    while (changed := changes(before, job.program.state(desktop))) != job.stored(row):
        if time.monotonic() > deadline:
            break
        time.sleep(0.3)
    return changed


def _write_rows(path: Path, row: Row) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([row, row.values()])
    return path
