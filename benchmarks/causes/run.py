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

TIMEOUT = 12.0  # seconds, long enough for a busy machine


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
    with open_desktop(Look("causes", story.size)) as desktop:
        stage = Stage(desktop, story.program)
        stage.play(story.opening)
        with tercet.attach(
            story.program.window,
            display=desktop.display,
            atlas=_cut_templates(story, stage),
            record=out / f"{name}.tercet" if record else None,
            respond=story.respond,
            timeout=TIMEOUT,
            **({"accessibility": True} if tree else {}),
        ) as runtime:
            runtime.find()  # loads the networks
            for number, case in enumerate(story.cases):
                if not wanted(number):
                    continue
                stage.play(f"{story.reset} {case.given}")
                with case.trouble(stage):
                    verdict = _rehearse(runtime, case) if rehearse else runtime.act(case.action, case.expect)
                    cv2.imwrite(str(out / f"{name}-{number:02}.png"), stage.picture())
                stage.play(case.then)
                blame = (getattr(verdict, each, None) for each in ("cause", "basis", "evidence"))
                yield Result(name, number, case.cause, case.mistake, verdict.outcome, *blame, str(verdict))


def _rehearse(runtime: tercet.Runtime, case: Case) -> tercet.Verdict:
    return runtime.act(case.action, "true", respond=2.0, timeout=2.0)


def _cut_templates(story: Story, stage: Stage) -> Path:
    atlas = stage.desktop.home / "atlas"
    atlas.mkdir()
    for name, (script, (x, y, width, height)) in story.templates.items():
        stage.play(f"{story.reset} {script}")
        cv2.imwrite(str(atlas / f"{name}.png"), stage.picture()[y : y + height, x : x + width])
    return atlas
