"""Drives a Qt form by locators and its accessibility tree, recorded. The form's own file is the judge."""

import time
from collections.abc import Callable
from pathlib import Path

import tercet
from benchmarks.soak.gauges import Gauges, tercet_children
from benchmarks.soak.scoring import Score, replay_faults
from tests.accessibility.desktop import desktop_with_a_bus, form_on

PATIENT = {"respond": 5, "timeout": 20}  # seconds, so that a busy machine causes no refutation
EXPECT_PRESS = "presses() == @presses() + 1 and file_text($store) != @file_text($store)"


def do_round(
    runtime: tercet.Runtime, form: Callable[[], dict], store: Path, number: int, score: Score
) -> None:
    address = (
        f"{number} Long Harbour Road, Upper Windermere"  # The field clips it, so only the tree has it all.
    )
    verdict = runtime.act(tercet.fill(tercet.target(field="Address"), address))
    score.verdict("fill", verdict, form()["address"] == address)
    score.check("changes", bool(verdict.changes))

    wanted = not form()["locked"]
    verdict = runtime.act((tercet.check if wanted else tercet.uncheck)("Lock"))
    score.verdict("check and uncheck, by an icon's name", verdict, form()["locked"] == wanted)

    before = len(form()["presses"])
    verdict = runtime.act(tercet.click("Refresh"), EXPECT_PRESS, params={"store": str(store)})
    score.verdict("a function and a file", verdict, len(form()["presses"]) == before + 1)

    found = runtime.find(row="Cobalt", column="Note")
    score.check("find", [each.text for each in found] == ["None"])

    runtime.send(tercet.click(field="Address"))
    runtime.send(tercet.press("end"))
    runtime.settle()
    before = len(form()["address"])
    futures = [runtime.start(tercet.press("x"), "letters() == @letters() + 1") for _ in range(3)]
    verdicts = [future.result() for future in futures]
    for verdict in verdicts:
        score.verdict("start", verdict, len(form()["address"]) == before + len(verdicts))


def soak(folder: Path, minutes: float) -> list[str]:
    gauges, score, rounds = Gauges(), Score(), 0
    with desktop_with_a_bus((700, 500)) as desktop:
        form = form_on(desktop)
        functions = {"presses": lambda: len(form()["presses"]), "letters": lambda: len(form()["address"])}
        with tercet.attach(
            "Qt form",
            display=desktop.display,
            accessibility=True,
            functions=functions,
            record=folder,
            **PATIENT,
        ) as runtime:
            began = time.monotonic()
            while time.monotonic() < began + 60 * minutes:
                do_round(runtime, form, desktop.home / "form.json", rounds := rounds + 1, score)
                gauges.count_round()
                gauges.sample(tercet_children())
            pace = runtime.pace
    print(f"locators: {rounds:,} rounds and {pace.ticks:,} ticks, of which {pace.overruns} ran over")
    return score.faults() + gauges.growth() + replay_faults(runtime.recording)
