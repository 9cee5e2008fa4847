"""Did it work without being seen?"""

from collections.abc import Iterator

from tercet.blame.clues import Clue, Weight
from tercet.blame.evidence import Evidence, Sought
from tercet.blame.looks import ink_span
from tercet.blame.wording import has_words, is_reworded, shape_of
from tercet.core.actions import Type
from tercet.core.changes import Change
from tercet.core.geometry import Rect
from tercet.sensors.measure import Search
from tercet.sensors.traits import Trait
from tercet.sensors.view import Sighting

REACH = 24  # pixels from a press within which a value shows in what was pressed


def was_it_misread(e: Evidence) -> Iterator[Clue]:
    stored, read = [name for name in e.changed if name in e.stored], e.after.keys() - e.stored
    # With no part about the store alone, as in `count == orders()`, the reading must have stood still.
    followed = e.screen_agreed or (e.store_agrees is None and read & set(e.changed))
    if stored and read and e.store_agrees is not False and not followed:
        because = f"{', '.join(stored)} changed in the store, and the reading of the screen did not follow"
        yield Clue("store_agrees", Weight.SHOWN, because)
    for then, now in e.sightings:
        if then and (rect := _new_look_alike(then, now)):
            because = f"something has appeared at {rect} that almost matches the template"
            yield Clue("template_almost_matches", Weight.SHOWN, because)
        if then and (end := _lost_digit(e, then, now)):
            because = f"{then.result} became {now.result} with a gap where its {end} digit was"
            yield Clue("digit_lost", Weight.SHOWN, because)
    for name in e.changed:
        value = e.after[name]
        for text in e.wanted if isinstance(value, str) and value not in e.wanted else ():
            if _plain(e, value) == _plain(e, text) and (
                any(map(str.isalpha, text)) or len(text) == len(value)
            ):
                yield Clue(
                    "text_almost_matches", Weight.SHOWN, f"{name} reads {value!r}, which is all but {text!r}"
                )


def does_it_show_after_all(e: Evidence) -> Iterator[Clue]:
    """Looks for what was expected in a second reading, and then among all that has changed on the screen."""
    if e.probes["read_again"]:
        yield Clue("second_reading_agrees", Weight.SHOWN, e.probes["read_again"])
    elif found := next(_sightings_of_the_expected(e), None):
        yield _whose_fault(e, *found)
    elif label := next(_turned_down(e), None):
        yield Clue(
            "text_almost_matches", Weight.SHOWN, f"{label!r} appeared, which is all but what was expected"
        )


def _turned_down(e: Evidence) -> Iterator[str]:
    """New labels that a search took for near misses. The changes leave out what looks like a tooltip."""
    for then, now in e.sightings:
        if then and isinstance(then.result, Search) and isinstance(now.result, Search):
            fresh = {each.text for each in now.result.near} - {each.text for each in then.result.near}
            wanted = [each.text for each in e.sought if each.searched and each.rect == now.rect]
            yield from (label for label in sorted(fresh) for text in wanted if is_reworded(label, text))


def _sightings_of_the_expected(e: Evidence) -> Iterator[tuple[Change, Rect | None, bool]]:
    """A change that shows it, where the sensor looked, and whether it is in the very words."""
    for change, rect in e.probes["changes"].would_do if e.probes["changes"] else ():
        yield change, rect, True
    for sought in e.sought:
        for change in e.seen:
            now, was = _new_text(change, sought), change.before if change.kind == "changed" else None
            if now and has_words(now, sought.text) and not (was and has_words(was, sought.text)):
                inside = sought.rect is None or sought.rect.grown(2).encloses(change.rect)
                if not inside or (sought.searched and now != sought.text):
                    yield change, sought.rect, not inside
            elif now and sought.searched and is_reworded(now, sought.text):
                yield change, sought.rect, False


def _whose_fault(e: Evidence, change: Change, looked: Rect | None, verbatim: bool) -> Clue:
    if not verbatim:
        return Clue("text_almost_matches", Weight.SHOWN, f"{change}, which is all but what was expected")
    because = f"{change}, at {change.rect}, but the sensor looks at {looked}"
    if looked and looked.overlap(change.rect):
        return Clue("shown_elsewhere", Weight.SHOWN, because)
    point, typed = e.spot.point if e.spot else None, isinstance(e.action, Type)
    there = point is not None and change.rect.grown(REACH).contains(point)
    if typed and point is None and looked and e.is_field(looked):
        return Clue("nowhere_to_type", Weight.SHOWN, f"the text went to {change.rect}, not to the field")
    if typed and point is not None and not there and not e.is_field(Rect(*point, 1, 1)):
        return Clue("no_field_took_it", Weight.SHOWN, f"no field lies at {point}, so {change}")
    if e.at_bare_point and (there or typed):
        return Clue("something_else_reacted", Weight.SHOWN, because, rival="perception")
    return Clue("shown_elsewhere", Weight.SHOWN, because)


def _new_text(change: Change, sought: Sought) -> str | None:
    if sought.rect is None:  # a window's title
        return (
            change.label
            if change.kind == "window_opened"
            else (change.kind == "title" and change.after) or None
        )
    if change.kind == "changed" and change.label and sought.searched and ":" in sought.text:
        return f"{change.label}: {change.after}"
    return {"appeared": change.after, "changed": change.after, "moved": change.label}.get(change.kind)


def _plain(e: Evidence, text: str) -> str:
    """What was typed can really differ in its case or its signs, so there only look-alike letters count."""
    if isinstance(e.action, Type) and text.strip() and e.action.text.strip() in (text, *e.wanted):
        return text.translate(str.maketrans("0|1I", "Olll"))
    return shape_of(text)


def _new_look_alike(before: Sighting, after: Sighting) -> Rect | None:
    then, now = before.result, after.result
    if (
        Trait.SEARCHES_IMAGE not in after.traits
        or not isinstance(then, Search)
        or not isinstance(now, Search)
    ):
        return None
    old = [each.rect for each in (*then.near, *then.matches)]
    fresh = (each.rect for each in now.near if not any(map(each.rect.overlap, old)))
    return None if now.matches else next(fresh, None)


def _lost_digit(e: Evidence, then: Sighting, now: Sighting) -> str | None:
    """Which end of a number has gone. One that really gets shorter stays against its side."""
    numbers = all(type(each.result) in (int, float) for each in (then, now))
    if e.pictures is None or then.rect != now.rect or Trait.READS_NUMBER not in now.traits or not numbers:
        return None
    digits = len(f"{then.result:.12g}")
    old, new = (ink_span(picture, now.rect) for picture in e.pictures)
    if old is None or new is None or len(f"{now.result:.12g}") >= digits:
        return None
    side, digit = int(old[1] < old[0]), (now.rect.width - sum(old)) / digits
    flush = old[side] + 2 * digit < old[1 - side]
    if flush and new[side] - old[side] > 0.7 * digit and abs(new[1 - side] - old[1 - side]) < 0.4 * digit:
        return ("first", "last")[side]
    return None
