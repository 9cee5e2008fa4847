"""Runs the cases of one program."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2

import tercet
from benchmarks.causes.cases import Case, Story
from benchmarks.causes.stage import Stage
from benchmarks.jobs.desktop import open_desktop
from benchmarks.jobs.looks import Look
from tercet.core.geometry import Rect

TIMEOUT = 8.0  # seconds, long enough for a busy machine


@dataclass(frozen=True, slots=True)
class Result:
    program: str
    number: int
    truth: str | None  # the cause, or None if the action works
    mistake: str
    outcome: str
    cause: str | None
    basis: str | None
    evidence: str | None
    said: str

    @property
    def is_right(self) -> bool:
        return self.cause == self.truth if self.truth else self.outcome == "confirmed"

    def __str__(self) -> str:
        line = (
            f"{'' if self.is_right else 'MISS':4} {self.program} {self.number}: {self.truth}, {self.mistake}"
        )
        return f"{line} [{self.basis}, {self.evidence}]" if self.is_right else f"{line}\n       {self.said}"


def run(
    story: Story, out: Path, wanted: Callable[[int], bool], *, tree: bool, record: bool, rehearse: bool
) -> Iterator[Result]:
    """The screen after each case is kept in `out`. A rehearsal only acts, so that those can be checked."""
    name = story.program.name
    with open_desktop(Look("causes", story.size), tree=tree) as desktop:
        stage = Stage(desktop, story.program)
        atlas = desktop.home / "atlas"
        atlas.mkdir()
        with tercet.attach(
            story.program.window,
            display=desktop.display,
            atlas=atlas,
            record=out / f"{name}.tercet" if record else None,
            respond=story.respond,
            timeout=TIMEOUT,
            accessibility="auto" if tree else False,
        ) as runtime:
            runtime.find()  # loads the networks
            stage.play(runtime, story.opening)
            for template, (script, rect) in story.templates.items():
                stage.play(runtime, f"{story.reset} {script}")
                cv2.imwrite(str(atlas / f"{template}.png"), stage.picture()[Rect(*rect).slices])
            for number, case in enumerate(story.cases):
                if not wanted(number):
                    continue
                stage.play(runtime, f"{story.reset} {case.given}")
                with case.trouble(stage):
                    verdict = _rehearse(runtime, case) if rehearse else runtime.act(case.action, case.expect)
                    cv2.imwrite(str(out / f"{name}-{number:02}.png"), stage.picture())
                stage.play(runtime, case.then)
                blame = (getattr(verdict, each, None) for each in ("cause", "basis", "evidence"))
                yield Result(name, number, case.cause, case.mistake, verdict.outcome, *blame, str(verdict))


def _rehearse(runtime: tercet.Runtime, case: Case) -> tercet.Verdict:
    return runtime.act(case.action, "true", respond=1.2, timeout=1.2)
