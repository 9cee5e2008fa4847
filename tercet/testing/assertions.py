"""Assertions whose failure says all that the verdict knows, and saves its frames."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from tercet.testing.artifacts import Artifacts

if TYPE_CHECKING:
    from tercet.core.verdict import Cause, Reason, Verdict

MOST_CHANGES = 8


def assert_confirmed(verdict: "Verdict") -> None:
    __tracebackhide__ = True
    _require(verdict, "confirmed")


def assert_refuted(verdict: "Verdict", cause: "Cause | None" = None) -> None:
    __tracebackhide__ = True
    _require(verdict, "refuted", "cause", cause)


def assert_undetermined(verdict: "Verdict", reason: "Reason | None" = None) -> None:
    __tracebackhide__ = True
    _require(verdict, "undetermined", "reason", reason)


def _require(verdict: "Verdict", outcome: str, key: str = "", wanted: str | None = None) -> None:
    __tracebackhide__ = True
    from tercet.core.verdict import Judged

    if not isinstance(verdict, Judged):
        raise TypeError(f"assert_{outcome} takes a verdict, not a {type(verdict).__name__}")
    if verdict.outcome != outcome or wanted not in (None, getattr(verdict, key, None)):
        expected = outcome + (f" with {key} {wanted}" if wanted else "")
        raise AssertionError(
            "\n".join([f"expected {expected}, but it is {verdict.outcome}", *_account(verdict)])
        )


def _account(verdict: "Verdict") -> list[str]:
    from tercet.core.actions import describe
    from tercet.core.verdict import REASONS, Refuted, Undetermined, shown

    rows = [("step", verdict.step), ("action", describe(verdict.actions)), ("expect", verdict.expect)]
    for label, values in (("before", verdict.before), ("after", verdict.after)):
        rows.append((label, ", ".join(f"{name} = {shown(value)}" for name, value in values.items())))
    if isinstance(verdict, Refuted):
        rows.append(("cause", f"{verdict.cause}, by {verdict.basis}: {verdict.because}"))
    elif isinstance(verdict, Undetermined):
        rows.append(("reason", f"{verdict.reason}: {verdict.because or REASONS[verdict.reason]}"))
    rows += [
        *(("changed", line) for line in _changes(verdict)),
        *(("warning", warning) for warning in verdict.warnings),
        ("decided", f"after {verdict.decided_after:.2f} s"),
        *(("frame", str(p)) for p in _save(verdict)),
    ]
    return [f"  {label:<8} {text}" for label, text in rows if text]


def _changes(verdict: "Verdict") -> list[str]:
    if getattr(verdict, "change_source", None) is None:  # made by hand, or in another process
        return []
    changes = verdict.changes
    more = [f"and {len(changes) - MOST_CHANGES} more"] * (len(changes) > MOST_CHANGES)
    return [*map(str, changes[:MOST_CHANGES]), *more] or ["nothing"]


def _save(verdict: "Verdict") -> list[Path]:
    from tercet.recording.pictures import write_image

    pictures = {"before": verdict.frame_before, "after": verdict.frame_after}
    if all(picture is None for picture in pictures.values()):
        return []
    folder = (
        Artifacts.current.folder() if Artifacts.current else Path(tempfile.mkdtemp(prefix="tercet-frames-"))
    )
    stem = f"{len(list(folder.glob('*-before.png'))) + 1}"
    return [write_image(folder / f"{stem}-{name}.png", p) for name, p in pictures.items() if p is not None]
