"""A verdict as the page lists it, with its evidence in words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tercet.core.actions import describe
from tercet.core.geometry import Rect
from tercet.core.receipt import Receipt
from tercet.core.verdict import REASONS, Refuted, Undetermined, shown
from tercet.playback.changes import RecordedChanges, Span
from tercet.recording.entries import Region
from tercet.report.filmstrip import decided_at, is_late, sent_at
from tercet.report.labels import fingerprint
from tercet.review import GROUPINGS, Case

MAX_CHANGES = 8
MAX_TEXT = 1000  # characters of any one text; a whole document may have been typed or read


def clipped(text: str) -> str:
    return text if len(text) <= MAX_TEXT else text[: MAX_TEXT - 1] + "…"


def likeness(case: Case) -> tuple[str, ...]:
    """Failures are alike if the same rule blamed, or the same reason left undetermined, the same step,
    and the same message appeared."""
    verdict = case.verdict
    if case.outcome == "refuted" and isinstance(verdict, Refuted):
        return case.outcome, case.step, verdict.cause, verdict.evidence, case.message
    if case.outcome == "undetermined" and isinstance(verdict, Undetermined):
        return case.outcome, case.step, verdict.reason, case.message
    return case.outcome, case.step


def row_of(case: Case, following: Case | None, run: int) -> dict[str, Any]:
    entry, verdict, trial = case.entry, case.verdict, case.entry.trial
    target = entry.target
    row: dict[str, Any] = {
        "run": run,
        "number": verdict.number,
        "outcome": case.outcome,
        "step": clipped(case.step),
        "sensor": [clipped(name) for name in GROUPINGS["sensor"](case)],
        "scene": verdict.scene and clipped(verdict.scene),
        "route": verdict.route,
        "action": clipped(describe(verdict.actions)),
        "expect": clipped(verdict.expect),
        "values": [
            [clipped(text) for text in (name, shown(verdict.before.get(name)), shown(value))]
            for name, value in verdict.after.items()
        ],
        "time": round(sent_at(entry), 2),
        "decided": round(
            (decided_at(entry) - sent_at(entry) if is_late(entry) else verdict.decided_after) * 1000
        ),
        "late": is_late(entry),
        "unsent": not verdict.receipts,
        "points": [receipt.aimed for receipt in verdict.receipts if receipt.aimed] or _listed(trial.point),
        "target": trial.found or _found_next(case, following),
        "foundLater": trial.found is None and _found_next(case, following) is not None,
        "locator": clipped(str(target.locator)) if target and target.kinds else None,
        "regions": [[clipped(each.name), each.rect] for each in trial.regions if not each.is_match],
        "matches": _matches(trial.regions),
        "receipts": [clipped(_receipt_in_words(receipt)) for receipt in verdict.receipts],
        "notes": list(map(clipped, _notes(case))),
        "rungs": [[rung.rung, rung.name.replace("_", " "), clipped(rung.what)] for rung in entry.rungs],
    }
    if case.outcome == "refuted" and isinstance(verdict, Refuted):
        row |= {"cause": verdict.cause, "basis": verdict.basis, "evidence": verdict.evidence}
        row |= {"because": clipped(verdict.because), "id": fingerprint(entry)}
    elif case.outcome == "undetermined" and isinstance(verdict, Undetermined):
        row |= {"reason": verdict.reason, "because": clipped(verdict.because or REASONS[verdict.reason])}
    return {key: value for key, value in row.items() if value not in (None, []) and value is not False}


def changes_of(case: Case) -> dict[str, Any]:
    """Up to the frame that decided, in words."""
    if is_late(case.entry):
        changes = RecordedChanges(case.run).during(Span.of(case.entry)._replace(until=decided_at(case.entry)))
    else:
        changes = case.verdict.changes
    return {
        "changes": [clipped(str(each)) for each in changes[:MAX_CHANGES]],
        "moreChanges": len(changes[MAX_CHANGES:]),
    }


def _matches(regions: tuple[Region, ...]) -> list[tuple[str, list[Rect]]]:
    """What each locator of the postcondition matched on the deciding frame."""
    found: dict[str, list[Rect]] = {}
    for name, rect in (each for each in regions if each.is_match):
        found.setdefault(clipped(name), []).append(rect)
    return list(found.items())


def _found_next(case: Case, following: Case | None) -> Rect | None:
    """Where the next attempt found the same target, which shows by how much a bare point missed it."""
    if following is None or following.outcome != "confirmed" or case.outcome != "refuted":
        return None
    meant, next_meant = (each.entry.target for each in (case, following))
    if meant is None or next_meant is None or replace(meant, at=None) != replace(next_meant, at=None):
        return None
    return following.entry.trial.found


def _listed(value: Any) -> list[Any]:
    return [] if value is None else [value]


def _receipt_in_words(receipt: Receipt) -> str:
    parts = [f"{receipt.presses} sent" + ("" if receipt.echoes is None else f", {receipt.echoes} seen")]
    if receipt.refused:
        parts.append(f"refused: {receipt.refused}")
    if receipt.pointer and receipt.aimed and receipt.pointer != receipt.aimed:
        parts.append(f"the pointer was at {receipt.pointer}")
    for words, window in (("focus in", receipt.focus), ("over", receipt.under if receipt.aimed else None)):
        if window is not None:
            parts.append(f"{words} “{window.title}”" + ("" if window.ours else " (another program)"))
    if receipt.grabbed:
        parts.append("the pointer was grabbed")
    return f"{receipt.action}: {'; '.join(parts)}"


def _notes(case: Case) -> Iterator[str]:
    entry, verdict, trial = case.entry, case.verdict, case.entry.trial
    if trial.fails_if:
        yield f"It fails if {trial.fails_if}."
    if trial.params:
        yield f"With {', '.join(f'${name} = {shown(value)}' for name, value in trial.params.items())}."
    if trial.origin_at < trial.began and verdict.after:
        yield "The values before are those of the step's first attempt."
    if entry.replaces is not None:
        yield f"This judges verdict {entry.replaces} again."
    for revision in entry.revisions:
        yield f"Before recovery the cause was {revision.was.cause}: {revision.was.because}."
    if entry.amendment is not None:
        turn = f"was {verdict.outcome}, but worked" if entry.amendment.late == "success" else "reverted"
        yield f"It {turn} after {entry.amendment.after:.1f} s."
    if verdict.only_reacted:
        yield "It rests on `reacted` alone, and a wrong button reacts too."
    if verdict.disturbed_by:
        yield f"Disturbed by {', '.join(verdict.disturbed_by)}."
    yield from (f"Note: {warning}." for warning in verdict.warnings)
