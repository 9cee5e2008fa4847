"""Tells a run's events as they happen: a JSON line, or a line for people."""

from typing import Any

from tercet.cli.output import Output, milliseconds, outcome_label
from tercet.core import events
from tercet.core.changes import changes_as_json, in_words
from tercet.core.verdict import (
    REASONS,
    Refuted,
    Result,
    Undetermined,
    Verdict,
    changes_in_words,
    is_explained_by_changes,
)

INDENT = " " * 15


class EventPrinter:
    def __init__(self, output: Output, changes: bool = False) -> None:
        """With `changes` it tells those of every verdict; otherwise only of failures, and to people."""
        self.output, self._changes = output, changes
        self.row: int | None = None
        self.result: Result | None = None  # of the run that ended last, also if Ctrl-C ended it

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.Decided(verdict, replaces):
                self._verdict(verdict, replaces)
            case events.Amended(verdict, late, after):
                outcome = "confirmed" if late == "success" else verdict.outcome
                turn = "worked after all" if late == "success" else "reverted"
                self._record(
                    "amendment", step=verdict.step, late=late, outcome=outcome, decided_ms=milliseconds(after)
                )
                self._aside(f"{verdict.step}: it {turn}, after {after:.1f} s")
            case events.Revised(was, now):
                self._record(
                    "revision",
                    step=now.step,
                    number=now.number,
                    was=was.cause,
                    cause=now.cause,
                    basis=now.basis,
                )
                self._aside(f"so the cause was {now.cause}: {now.because}")
            case events.Climbed(step, rung, name, what):
                self._record("rung", step=step, rung=rung, name=name, what=what)
                self._aside(f"rung {rung}, {name.replace('_', ' ')}: {what}")
            case events.Ended(result):
                self.result = result
            case events.Skipped(step, why):
                self._record("skipped", step=step, why=why)
                self.output.say((f"- {'skipped':<12}", "dim"), f" {step}: {why}")
            case events.Rehearsed(step, action, point, note):
                self._record("dry_run", step=step, action=str(action), point=point, note=note or None)
                where = f" -> {point}" if point else f" ({note})" if note else ""
                self.output.say((f"- {'would send':<12}", "cyan"), f" {step}: {action}{where}")

    def _verdict(self, verdict: Verdict, replaces: Verdict | None) -> None:
        because = getattr(verdict, "because", None)
        self._record(
            "verdict",
            step=verdict.step,
            outcome=verdict.outcome,
            **{key: getattr(verdict, key, None) for key in ("cause", "basis", "reason")},
            decided_ms=milliseconds(verdict.decided_after),
            number=verdict.number,
            because=because,
            route=verdict.route,
            before=verdict.before,
            after=verdict.after,
            **({"disturbed_by": verdict.disturbed_by} if verdict.disturbed_by else {}),
            **({"warnings": verdict.warnings} if verdict.warnings else {}),
            **({"changes": changes_as_json(verdict.changes)} if self._changes else {}),
            **({"judges_again": replaces.number} if replaces is not None else {}),
        )
        detail = f"{changes_in_words(verdict.before, verdict.after)} {verdict.decided_after:.1f} s"
        self.output.say(outcome_label(verdict.outcome), f" {verdict.step}", (detail, "dim"))
        if isinstance(verdict, Refuted):
            self.output.say(INDENT, (verdict.cause, "red"), f": {because}")
        elif isinstance(verdict, Undetermined):
            self.output.say(INDENT, (verdict.reason, "yellow"), f": {because or REASONS[verdict.reason]}")
        if self._changes or (not self.output.as_json and is_explained_by_changes(verdict)):
            self._aside(f"changed: {in_words(verdict.changes)}")
        if verdict.disturbed_by:
            self._aside(f"disturbed by {', '.join(verdict.disturbed_by)}")
        for warning in verdict.warnings:
            self._aside(warning)

    def _record(self, event: str, **fields: Any) -> None:
        self.output.record({"event": event, **fields, **({} if self.row is None else {"row": self.row})})

    def _aside(self, text: str) -> None:
        self.output.say(INDENT, (text, "dim"))
