"""The screen was misread."""

import re

from tercet.blame.evidence import Evidence
from tercet.blame.looks import ink_span
from tercet.blame.rules.rule import Tier, rule
from tercet.core.actions import Type
from tercet.sensors.measure import Search
from tercet.sensors.traits import Trait

_LOOK_ALIKES = str.maketrans("0|1i5", "ollls")


@rule("store_agrees", "perception", "evidence", Tier.UNSEEN + 4)
def store_agrees(e: Evidence) -> str | None:
    """With no part about the store alone, as in `count == orders()`, the reading must have stood still."""
    changed, read = [name for name in e.changed if name in e.stored], e.after.keys() - e.stored
    if not changed or not read or e.store_agrees is False or e.screen_agreed:
        return None
    if e.store_agrees is None and read & set(e.changed):
        return None
    return f"{', '.join(changed)} changed in the store, and the reading of the screen did not follow"


@rule("template_almost_matches", "perception", "evidence", Tier.UNSEEN + 10)
def template_almost_matches(e: Evidence) -> str | None:
    for before, after in e.sightings:
        then, now = before and before.result, after.result
        if isinstance(then, Search) and isinstance(now, Search) and now.near and not now.matches:
            fresh = [
                near
                for near in now.near
                if not any(near.rect.overlap(m.rect) for m in (*then.near, *then.matches))
            ]
            if fresh and Trait.SEARCHES_IMAGE in after.traits:
                return f"something has appeared at {fresh[0].rect} that almost matches the template"
    return None


@rule("text_almost_matches", "perception", "evidence", Tier.UNSEEN + 20)
def text_almost_matches(e: Evidence) -> str | None:
    """What was typed can really differ in its case or its signs, so there only look-alike letters count."""

    def plain(text: str) -> str:
        if isinstance(e.action, Type):
            return text.translate(str.maketrans("0|1I", "Olll"))
        return re.sub(r"[\W_]", "", text.casefold().translate(_LOOK_ALIKES))

    for name in e.changed:
        now = e.after[name]
        for text in e.wanted if isinstance(now, str) and now not in e.wanted else ():
            if any(map(str.isalpha, text)) and plain(now) == plain(text):
                return f"{name} reads {now!r}, which is all but {text!r}"
    return None


@rule("digit_lost", "perception", "evidence", Tier.UNSEEN + 30)
def digit_lost(e: Evidence) -> str | None:
    """A number that really gets shorter keeps to the side that it is set against."""
    for then, now in e.sightings:
        if (
            e.pictures is None
            or then is None
            or then.rect != now.rect
            or Trait.READS_NUMBER not in now.traits
        ):
            continue
        if type(then.result) not in (int, float) or type(now.result) not in (int, float):
            continue
        if len(f"{now.result:.12g}") >= len(f"{then.result:.12g}"):
            continue
        old, new = (ink_span(picture, now.rect) for picture in e.pictures)
        if old is None or new is None:
            continue
        side = int(old[1] < old[0])
        digit = (now.rect.width - sum(old)) / len(f"{then.result:.12g}")
        flush = old[side] + 2 * digit < old[1 - side]
        if flush and new[side] - old[side] > 0.7 * digit and abs(new[1 - side] - old[1 - side]) < 0.4 * digit:
            end = ("first", "last")[side]
            return f"{then.result} became {now.result} with a gap where its {end} digit was"
    return None


@rule("second_reading_agrees", "perception", "probe", Tier.UNSEEN + 40, "read_again")
def second_reading_agrees(e: Evidence) -> str | None:
    return e.probes["read_again"] or None


@rule("stale_capture", "perception", "probe", Tier.NO_EFFECT + 30, "ping")
def stale_capture(e: Evidence) -> str | None:
    if e.probes["ping"] is True and (sign := standstill(e)):
        return f"the window answers a ping, yet {sign}"
    return None


def standstill(e: Evidence) -> str | None:
    """Why the picture should have changed, if it has not at all."""
    if not e.frozen or e.hover not in (None, "frozen"):
        return None
    if e.lively:
        return "the picture, which moved by itself until the action, has stood still since"
    if e.hover == "frozen" and e.worked_before and e.worked_before.felt:
        return "the picture shows neither the press, as it did before, nor a hover on any control"
    return None
