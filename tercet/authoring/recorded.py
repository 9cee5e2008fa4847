"""The gestures of a recorded run, such as a model's, without those that were refuted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from tercet.authoring.footage import Arrangement, Footage
from tercet.authoring.gestures import Gesture, gestures_of
from tercet.authoring.viewing import Viewer
from tercet.authoring.watching import MAX_BYTES, Timed
from tercet.core.actions import Action, Click, Drag, Move, Pause, Press, Scroll, Type, describe, targets_of
from tercet.core.errors import TercetError
from tercet.core.geometry import Point, Rect
from tercet.core.keys import MODIFIERS
from tercet.core.locator import quoted
from tercet.core.own_postconditions import own_postcondition
from tercet.core.ports import Layout
from tercet.core.receipt import Receipt
from tercet.core.stand_ins import is_replaced
from tercet.desktop.listening import Input
from tercet.desktop.surfaces import Surface
from tercet.recording import Entry, Recording
from tercet.sensors.inputs import ONLY_LENGTH

MAIN = 1  # the id of whatever window the frame shows
MOST_STEPS = 500  # a longer run is a loop, which is better written as one
KEY_NAMES = {"\n": "enter", "\t": "tab"}
HELD = ("ctrl", "alt", "super", "shift")


@dataclass(slots=True)
class RecordedRun:
    viewer: Viewer
    top: dict[str, Any]  # the plan's first keys
    gestures: list[Gesture] = field(default_factory=list)
    left_out: list[Entry] = field(default_factory=list)  # refuted, though its input arrived


def run_of(recording: Recording) -> RecordedRun:
    entries = recording.entries()
    replaced = {each.replaces for each in entries}
    entries = [each for each in entries if each.verdict.number not in replaced]
    kept = list(filter(_counts, entries))
    if not any(each.verdict.actions for each in kept):
        raise TercetError(f"{recording.path}: it holds no action that worked, so there is no plan to write")
    if len(kept) > MOST_STEPS:
        raise TercetError(
            f"{recording.path}: {len(kept):,} actions are over the limit of {MOST_STEPS} for a plan"
        )
    program = max(each.trial.program for each in kept)
    sensors, venue = recording.sensor_file(program), recording.header["venue"]
    viewer = Viewer(_footage(recording, entries), sensors.text, sensors.atlas)
    run = RecordedRun(viewer, {key: venue[key] for key in ("window",) if venue.get(key)})
    if world := venue.get("world"):
        run.top["world"] = {key: world[key] for key in ("name", "seed") if world.get(key)}
    if sensors.text.strip() and (program or not world or sensors.path):
        run.top |= {"sensors": sensors.text} | ({"size": list(sensors.size)} if sensors.size else {})
    run.left_out = [each for each in entries if each.outcome == "refuted" and _arrived(each)]
    plain: list[Entry] = []
    for entry in [*kept, None]:
        expect = _postcondition(entry, viewer) if entry else None
        # Typing may turn out to be a `fill`, which keeps its postcondition unless that looks back.
        typing = (
            entry and "@" not in (expect or "") and all(isinstance(e, Type) for e in entry.verdict.actions)
        )
        if entry and (typing or not expect) and not entry.trial.window and _is_plain(entry):
            plain.append(entry)
            continue
        run.gestures += _as_a_person(plain, viewer)
        run.gestures += [_given(entry, expect)] if entry and (expect or entry.verdict.actions) else []
        plain = []
    return run


def _arrived(entry: Entry) -> bool:
    return any(not each.never_arrived for each in entry.verdict.receipts)


def _counts(entry: Entry) -> bool:
    """What was undetermined may have worked, and the steps after it went on from there."""
    return entry.outcome == "confirmed" or (entry.outcome == "undetermined" and _arrived(entry))


def _postcondition(entry: Entry, viewer: Viewer) -> str | None:
    """The run's own, if it was confirmed, names an effect and needs nothing that the plan will lack."""
    verdict, params = entry.verdict, entry.trial.params
    own = verdict.expect == own_postcondition(verdict.actions)
    if entry.outcome != "confirmed" or verdict.only_reacted or own or is_replaced((verdict.expect, params)):
        return None

    def written(found: re.Match[str], numbers: bool) -> str:
        value = params.get(found[1] or "")
        if value is None:
            return found[0]
        bare = isinstance(value, bool) or (numbers and re.fullmatch(r"-?\d+(\.\d+)?", str(value)))
        return str(value).lower() if bare else quoted(str(value))

    pattern = re.compile(r'"(?:[^"\\]|\\.)*"|\$(\w+)')
    forms = (pattern.sub(partial(written, numbers=numbers), verdict.expect) for numbers in (False, True))
    return next(filter(viewer.compiles, forms), None)


def _is_plain(entry: Entry) -> bool:
    """Whether it is input such as a person gives, which may be a part of a `fill` or a `select`."""

    def plain(action: Action, receipt: Receipt) -> bool:
        if isinstance(action, Type):
            return action.target is None and not action.secret and not is_replaced(action.text)
        if isinstance(action, Press):
            return (
                action.seconds is None
                and set(action.keys[:-1]) <= set(HELD)
                and action.keys[-1] not in MODIFIERS
            )
        found = any(
            each.scroll or (each.kinds and not isinstance(action, Click))
            for each in targets_of(action).values()
        )
        return isinstance(action, Click | Drag | Scroll | Move) and receipt.aimed is not None and not found

    actions, receipts = entry.verdict.actions, entry.verdict.receipts
    return 0 < len(actions) == len(receipts) and all(map(plain, actions, receipts))


def _given(entry: Entry, expect: str | None) -> Gesture:
    verdict, trial = entry.verdict, entry.trial
    actions = tuple(
        replace(each, secret=True)
        if isinstance(each, Type) and (is_replaced(each.text) or ONLY_LENGTH in verdict.warnings)
        else each
        for each in verdict.actions
    )
    named = verdict.step if verdict.step and not verdict.step.startswith(describe(verdict.actions)) else None
    return Gesture(
        "given",
        trial.began,
        trial.delivered_at or trial.began,
        until=_shown_at(entry),
        given=actions or (Pause(0),),
        receipts=verdict.receipts,
        selected=trial.window,
        name=None if is_replaced(named) else named or (None if actions else f"wait until {expect}"),
        expect=expect,
    )


def _shown_at(entry: Entry) -> float:
    late = entry.amendment.after + (entry.trial.delivered_at or 0) if entry.amendment else 0
    return max(entry.trial.judged_at, late)


def _as_a_person(entries: list[Entry], viewer: Viewer) -> list[Gesture]:
    inputs = [
        each
        for entry in entries
        for at, receipt in enumerate(entry.verdict.receipts)
        for each in _inputs(receipt, receipt.began if at else entry.trial.began)
    ]
    gestures = gestures_of(inputs, _shown_at(entries[-1])) if entries else []
    for gesture in gestures:  # a refuted action may lie between two that are kept
        own = [each for each in entries if each.trial.began <= gesture.end][-1]
        is_last = gesture.until >= own.verdict.receipts[-1].ended
        gesture.until = min(gesture.until, _shown_at(own))
        gesture.expect = _postcondition(own, viewer) if is_last else None
    return gestures


def _inputs(receipt: Receipt, start: float) -> Iterator[Timed]:
    action, point, end = receipt.action, receipt.aimed or Point(0, 0), receipt.ended
    stamp = start * 1000  # so that no two actions make one double click
    match action:
        case Click(button=button, count=count, holding=holding):
            for _ in range(count):
                yield Timed(start, Input("down", button, stamp, point, holding))
                yield Timed(end, Input("up", button, stamp, point, holding))
        case Drag(target, to, button):
            yield Timed(start, Input("down", button, stamp, target.at or point))
            yield Timed(end, Input("up", button, stamp, to.at or point))
        case Scroll(right=right, down=down):
            for way, notches in (("down", down), ("up", -down), ("right", right), ("left", -right)):
                yield from (Timed(start, Input("wheel", way, stamp, point)) for _ in range(notches))
        case Press(keys):
            text = {"space": " "}.get(keys[0], keys[0] * (len(keys[0]) == 1)) * (len(keys) == 1)
            yield Timed(
                start, Input("key", keys[-1], stamp, point, tuple(e for e in HELD if e in keys), text)
            )
        case Type(text):
            for at, character in enumerate(text):
                time = receipt.began + (end - receipt.began) * at / len(text) if at else start
                name = KEY_NAMES.get(character, character.lower())
                yield Timed(
                    time, Input("key", name, stamp, point, (), "" if character in KEY_NAMES else character)
                )


def _footage(recording: Recording, entries: list[Entry]) -> Footage:
    footage, ids = Footage(), dict[Any, int]()
    aims = [(each.began, each.aimed) for entry in entries for each in entry.verdict.receipts if each.aimed]
    pointer = None
    for shot in recording.shots():
        while aims and aims[0][0] < shot.time:
            pointer = aims.pop(0)[1]
        if shot.image is not None:
            area = Rect(0, 0, shot.image.shape[1], shot.image.shape[0])
            footage.add(
                shot.time,
                shot.image.copy() if shot.new else None,
                _arrangement(shot.layout, area, ids),
                pointer,
            )
        if footage.size > MAX_BYTES:
            raise TercetError(
                f"{recording.path}: its frames are over the limit of {MAX_BYTES >> 30} GiB for a plan"
            )
    lost = [gap for gap in recording.gaps() for each in entries if gap.began <= each.trial.began <= gap.ended]
    if lost or not footage.moments:
        raise TercetError(
            f"{recording.path}: some of its frames are not in the file, so the steps cannot be checked; "
            "record the run again with a larger --quota"
        )
    return footage


def _arrangement(layout: Layout, area: Rect, ids: dict[Any, int]) -> Arrangement:
    windows = [Surface(MAIN, layout.title, area, area, ())]
    for each in layout.own:
        dialog = each in layout.dialogs
        number = ids.setdefault(each.title if dialog else each.rect and each.rect[:2], MAIN + 1 + len(ids))
        if each.rect and (rect := each.rect.overlap(area)):
            windows.append(
                Surface(number, each.title, rect, rect, (), (), "dialog" if dialog else "popup", MAIN)
            )
    covers = tuple(each.rect for each in layout.above if each.rect and not each.ours)
    return Arrangement(area, tuple(windows), MAIN, covers, titles=layout.titles or ())
