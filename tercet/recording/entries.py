"""A recording's verdicts, each with what was known around it and what came of it later."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tercet.core import events
from tercet.core.actions import Target, targets_of
from tercet.core.geometry import Point, Rect
from tercet.core.locator import Area
from tercet.core.times import Times
from tercet.core.verdict import ChangeSource, Done, HandedOff, Outcome, Refuted, Verdict
from tercet.recording.codec import Json, decode, decode_plain_event, decode_verdict

EventRow = tuple[int, float, str, Json]  # tick, time, kind and data


class Region(NamedTuple):
    """Where a sensor looked, or what a locator matched, in the frame's pixels."""

    name: str  # of the sensor or the function; or the locator in words, which are never a single name
    rect: Rect

    @property
    def is_match(self) -> bool:
        return not self.name.isidentifier()


@dataclass(frozen=True, slots=True)
class Circumstances:
    """How a verdict's trial was set up. Times are the run's seconds; `Recording.frame_at` takes them."""

    began: float  # the last tick before the action
    origin_at: float  # the frame that `@` means; for a retry it is the first attempt's
    judged_at: float  # the frame that the verdict was reached on
    delivered_at: float | None = None  # when the judge's clock started; None if nothing was judged
    hovered_at: float | None = None  # when the pointer had come to rest on its target, for `reacted`
    point: Point | None = None  # where the last action was aimed
    found: Rect | None = None  # the target, if its route found its outline
    regions: tuple[Region, ...] = ()
    params: Mapping[str, Any] = field(default_factory=dict)
    times: Times = field(default_factory=Times)
    fails_if: str | None = None
    precondition: str | None = None  # if it was false, so that nothing was sent
    program: int = 0  # which of the run's sensor files
    window: str | None = None  # that a step had selected
    scaled: bool = False  # rectangles followed the declared size
    expect: str | None = None  # as it was written, if the verdict hides a secret in it
    acted: bool = True  # input was meant to bring it about; a wait has none
    overlaps: bool | None = None  # later actions did not wait for it
    ignore: tuple[Area, ...] | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    verdict: Verdict  # with its final cause
    first: Verdict  # as it was reported
    tick: int
    time: float  # when it was reported
    trial: Circumstances
    replaces: int | None = None  # the number of an undetermined verdict on the same action
    revisions: tuple[events.Revised, ...] = ()
    amendment: events.Amended | None = None
    rungs: tuple[events.Climbed, ...] = ()  # those that its step climbed before its next verdict

    @property
    def outcome(self) -> Outcome:
        """As the histogram counts it: a late success is confirmed."""
        late = self.amendment is not None and self.amendment.late == "success"
        return "confirmed" if late else self.verdict.outcome

    @property
    def target(self) -> Target | None:
        """What the last action with a target was meant for."""
        targets = [each for action in self.verdict.actions for each in targets_of(action).values()]
        return targets[-1] if targets else None


def events_of(
    rows: Iterable[EventRow], source: ChangeSource | None = None
) -> Iterator[tuple[EventRow, events.Event]]:
    """The events as the runtime wrote them, except that a result's `verdicts` are empty."""
    verdicts: dict[int, Verdict] = {}
    for row in rows:
        _, _, kind, data = row
        about = verdicts.get(data.get("replaces" if kind == "verdict" else "number", 0))
        if kind == "verdict":
            verdict = verdicts[data["number"]] = decode_verdict(data, source)
            yield row, events.Decided(verdict, about)
        elif kind == "amendment" and about is not None:
            yield row, events.Amended(about, data["late"], data["after_s"])
        elif kind == "revision" and isinstance(about, Refuted):
            cause = {key: data[key] for key in ("cause", "basis", "evidence", "because")}
            now = verdicts[about.number] = replace(about, **cause)
            yield row, events.Revised(about, now)
        elif kind == "ended":
            yield row, events.Ended(decode(Done if data["status"] == Done.status else HandedOff, data))
        elif event := decode_plain_event(kind, data):
            yield row, event


def entries_of(rows: Iterable[EventRow], source: ChangeSource | None = None) -> list[Entry]:
    entries: dict[int, Entry] = {}
    latest: dict[str | None, int] = {}  # by step
    for (tick, time, _, data), event in events_of(rows, source):
        match event:
            case events.Decided(verdict):
                trial = {"began_s": time, "origin_at_s": time, "judged_at_s": time, **data.get("trial", {})}
                regions = tuple(
                    Region(each["name"], Rect(*each["rect"])) for each in trial.pop("regions", ())
                )
                known = replace(decode(Circumstances, trial), regions=regions)
                entries[verdict.number] = Entry(verdict, verdict, tick, time, known, data.get("replaces"))
                latest[verdict.step] = verdict.number
            case events.Amended(verdict):
                entries[verdict.number] = replace(entries[verdict.number], amendment=event)
            case events.Revised(_, now):
                entry = entries[now.number]
                entries[now.number] = replace(entry, verdict=now, revisions=(*entry.revisions, event))
            case events.Climbed(step) if entries:
                entry = entries[latest.get(step) or next(reversed(entries))]
                entries[entry.verdict.number] = replace(entry, rungs=(*entry.rungs, event))
    return list(entries.values())
