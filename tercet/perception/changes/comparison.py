"""Compares two scenes, step by step: windows, controls, texts, and last what has no words."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from tercet.core.changes import Change
from tercet.core.geometry import Point, Rect
from tercet.perception.changes.highlights import is_highlighted, moved_selection, repainted_toggles
from tercet.perception.changes.naming import cell_name, neighbour, paragraphs, split_name
from tercet.perception.changes.panes import shift_within
from tercet.perception.changes.ranking import Rank, in_order, rank_of_text, rank_of_window
from tercet.perception.changes.scenes import Difference, Scene, touches
from tercet.perception.changes.states import handed_over, is_field, paired_controls, state_changes, value_of
from tercet.perception.changes.texts import FEW, SLACK, Pairs, Shift
from tercet.perception.changes.windows import SHADOW, Covers
from tercet.perception.elements import Elements
from tercet.perception.labels import Label, LabelledPage, around, shared_height, shared_width
from tercet.perception.transcript import folded

SCROLL_BAR = 18  # pixels, the greatest width of one
GREY = 16  # levels of 255 between the channels of a colour that is grey
NEAR = 24  # pixels within which patches without words are one, or belong to the words beside them
MOST_REDRAWN = 4  # patches; more are given as one
SCROLLED_ROWS = 3  # lines that have left a pane; fewer may have been deleted or pushed out
STATUS_BAR = 3  # line heights at the bottom of a window
LONGEST_TICK = 15  # seconds, or minutes, by which a clock may have gone on

_CLOCK = re.compile(r"(?<![\d:])\d{1,2}:(?:\d\d:)?(\d\d)(?![\d:])")
_STATE_RANKS = {"enabled": Rank.ENABLED, "disabled": Rank.ENABLED, "focused": Rank.FOCUS}

Ranked = Iterator[tuple[Rank, Change]]


def compare(before: Scene, after: Scene, difference: Difference) -> tuple[Change, ...]:
    """The most telling first. No text is read unless some pixels differ."""
    covers, shown = Covers(before, after, difference), after.elements or before.elements
    windows = list(covers.changes(shown.page.rect if shown else Rect(0, 0, 0, 0)))
    ranked = [(rank_of_window(each), each) for each in windows]
    if before.elements and after.elements and (difference.drawn or difference.tinted) and not covers.switched:
        titles = {folded(each.label) for each in windows if each.label}  # a title bar says it again
        others = _Comparison(before.elements, after.elements, covers, difference).run()
        ranked += [
            each for each in others if each[1].kind != "appeared" or folded(each[1].after or "") not in titles
        ]
    return in_order((Rank.PRESSED if _is_pressed(each, difference) else rank, each) for rank, each in ranked)


class _Comparison:
    def __init__(self, before: Elements, after: Elements, covers: Covers, difference: Difference) -> None:
        self.before, self.after, self.covers, self.difference = before, after, covers, difference
        was, now = _labels(before.page, covers.compares_before), _labels(after.page, covers.compares_after)
        self.pairs = Pairs(was, now)
        self.explained = [each.grown(SHADOW) for each in (*covers.hidden, *covers.opened, *covers.closed)]
        self.scrolled = False

    def run(self) -> Ranked:
        pairs = self.pairs
        stayed = pairs.take_stayed()
        pairs.keep(lambda label: self.difference.is_drawn(label.rect))
        if (
            len(pairs.come) > FEW and not self.covers.opened
        ):  # the page is another, and so is what a menu has uncovered of it
            pairs.come += _labels(self.after.page, self.covers.was_under_a_menu)
        self.explained += [each.rect.grown(NEAR) for each in (*pairs.gone, *pairs.come) if _has_words(each)]
        pairs.keep(lambda label: not self._is_hint(label))
        shifts = pairs.take_shifts()
        controls = list(self._controls([shift.rect for shift in shifts]))
        yield from controls
        if not (self.covers.opened or self.covers.closed or self.difference.hovering):
            others = self._highlights(stayed, [change.rect for _, change in controls])
            yield from (each for each in others if not shifts or self._was_pressed(each[1].rect))
        yield from chain.from_iterable(map(self._shifted, shifts))
        if not shifts and self.difference.scrolling:
            yield from self._scrolled_pixels()
        # A number that is now elsewhere is more often another value than the same thing moved.
        yield from self._moved(lambda label: len(label.words) > 1 or len(label.text) > 3, Rank.DETAIL)
        yield from self._changed()
        yield from self._moved(_has_words, Rank.PIECE)
        yield from self._appeared_and_vanished()
        # A window that opens or closes also dims or lights what lies behind it.
        if not (shifts or self.scrolled or self.covers.opened or self.covers.closed):
            yield from self._redrawn()

    def _was_pressed(self, rect: Rect) -> bool:
        return not self.difference.scrolling and self.difference.is_pressed(rect.grown(SLACK))

    def _is_hint(self, label: Label) -> bool:
        """What a status bar says of the control under the pointer, or a browser of a link."""
        page = self.after.page
        address = label.rect.x < page.unit and "/" in label.text and len(label.words) == 1
        low = label.rect.y > page.rect.bottom - STATUS_BAR * page.unit
        return low and (self.difference.hovering or address)

    def _controls(self, shifted: Sequence[Rect]) -> Ranked:
        covers, difference = self.covers, self.difference

        def wanted(rect: Rect) -> bool:
            seen = covers.compares_before(rect) and covers.compares_after(rect)
            other = any(shared_height(rect, each) > 0 for each in shifted)  # has taken this one's place
            return seen and difference.is_touched(rect) and (not other or self._was_pressed(rect))

        pairs = paired_controls(self.before, self.after, wanted)
        gains = list(handed_over(self.after, pairs, difference))
        for old, new in pairs:
            changes = list(state_changes(self.before, self.after, old, new, difference))
            changes += [each for each in gains if each.rect == new.rect]
            if covers.opened or covers.closed:  # a window that loses the focus is drawn as if disabled
                changes = [each for each in changes if each.after not in _STATE_RANKS]
            if old is not None and is_field(new):
                self.pairs.drop_on(old, new)
                was, now = value_of(self.before, old), value_of(self.after, new)
                masked = old.masked or new.masked or "•" in was + now
                if was != now and difference.is_drawn(new.rect) and not masked:
                    name = self.after.of_control(new).label or self.before.of_control(old).label
                    changes = [Change("changed", was, now, new.rect, None if name == now else name)]
            for change in changes[:1]:
                self.explained.append(new.rect)
                usual = Rank.VALUE if new.role == "item" or not change.label else Rank.CONTROL
                yield _STATE_RANKS.get(change.after or "", usual) if change.kind == "state" else usual, change

    def _highlights(self, stayed: Sequence[Label], told: list[Rect]) -> Ranked:
        toggles = (  # on another page, another box may stand in the place of one
            each
            for each in repainted_toggles(self.before, self.after, self.difference)
            if len(self.pairs.come) <= FEW or each.kind == "state"
        )
        rows = (
            each
            for each in moved_selection(self.before, self.after, stayed)
            if self.difference.is_touched(each.rect)
        )
        for change in chain(toggles, rows):
            if not touches(change.rect, told) and self.covers.compares_after(change.rect):
                told.append(change.rect)
                self.explained.append(change.rect)
                yield Rank.CONTROL if change.kind == "state" else Rank.DETAIL, change

    def _shifted(self, shift: Shift) -> Ranked:
        """A pane has scrolled if lines have left it. Otherwise they have made room, or closed up."""
        rect, (dx, dy), unit = shift.rect, shift.by, self.after.page.unit
        was = rect.moved(-dx, -dy)

        def has_left(label: Label) -> bool:
            one = label.rect
            if dy:
                beyond = was.y + dy < one.centre.y < was.y if dy < 0 else 0 < one.centre.y - was.bottom < dy
                return beyond and shared_width(one, rect) > 0
            beyond = was.x + dx < one.centre.x < was.x if dx < 0 else 0 < one.centre.x - was.right < dx
            return beyond and shared_height(one, rect) > 0

        lines = {each.rect.centre.y // unit for each in self.pairs.gone if has_left(each)}
        if self.difference.scrolling or min(len(lines), len(self.pairs.come)) >= SCROLLED_ROWS:
            self.scrolled, pane = True, rect.union(was)
            self.pairs.gone = [
                each for each in self.pairs.gone if not pane.grown(2 * unit).overlap(each.rect)
            ]
            yield Rank.CONTROL, Change("scrolled", None, _way(Point(-dx, -dy)), pane)
        else:
            yield Rank.DETAIL, Change("moved", None, _way(shift.by), rect, shift.labels[0].text)

    def _scrolled_pixels(self) -> Ranked:
        panes = [each for each in self.difference.drawn if not self._is_scroll_bar(each)]
        images = self.before.page.image, self.after.page.image
        # Its rows may be patches of their own; otherwise a status bar may have changed too.
        for pane in (around(panes), max(panes, key=lambda each: each.area)) if panes else ():
            if (by := shift_within(*images, pane)) and (way := _way(Point(-by.x, -by.y))):
                self.scrolled = True
                self.pairs.gone = [each for each in self.pairs.gone if not pane.overlap(each.rect)]
                yield Rank.CONTROL, Change("scrolled", None, way, pane)
                return

    def _changed(self) -> Ranked:
        pairs, page = self.pairs.take_changed(), self.after.page
        new_texts = {*self.pairs.come, *(each for _, each in pairs)}
        for old, new in pairs:
            was, now = (_text(*each, len(pairs)) for each in ((self.before.page, old), (page, new)))
            if was.split() == now.split() or _has_ticked(was, now) or _is_misread(old, new):
                continue
            if (
                len(pairs) <= FEW
                and page.read([new]) is None
                and is_highlighted(self.before, self.after, old.rect)
            ):
                # A highlight or its dotted outline has spoilt the reading of the same words.
                if self.difference.is_pressed(old.rect.grown(NEAR)):
                    yield Rank.CONTROL, Change("state", "unselected", "selected", old.rect, was)
                continue
            rank = max(Rank.VALUE, rank_of_text(page, now, new))
            name = None
            if named := split_name(was, now):
                name, was, now = named
            elif name := cell_name(self.after, new, new_texts):
                rank = max(rank, Rank.CONTROL)
            elif new.control is None:
                name = neighbour(self.after, new.rect, new_texts, self.covers.home_of(new.rect))[0]
            yield rank, Change("changed", was, now, new.rect.union(old.rect), name)

    def _moved(self, wanted: Callable[[Label], bool], rank: Rank) -> Ranked:
        """Among many new texts, one that was also there before has not moved; it is on another page."""
        for old, new in self.pairs.take_moved(wanted) if len(self.pairs.come) <= FEW else ():
            by = Point(new.rect.centre.x - old.rect.centre.x, new.rect.centre.y - old.rect.centre.y)
            if way := _way(by):
                yield rank, Change("moved", None, way, new.rect, new.text)

    def _appeared_and_vanished(self) -> Ranked:
        page, come, told = self.after.page, set(self.pairs.come), set()
        for lines in paragraphs(list(filter(_has_words, self.pairs.come))):
            text = " ".join(_text(page, each, len(come)) for each in lines)
            rect, rank = around(each.rect for each in lines), rank_of_text(page, text, lines[0])
            named = rank is Rank.MESSAGE or (
                len(come) <= FEW and not self.scrolled and not self.covers.opened
            )
            name, side = (
                neighbour(self.after, rect, come, self.covers.home_of(rect)) if named else (None, "below")
            )
            if (text, name) not in told or text.isdecimal():  # the same number elsewhere is another value
                told.add((text, name))
                yield rank, Change("appeared", None, text, rect, name, side=side)
        for lines in paragraphs(list(filter(_has_words, self.pairs.gone))):
            text = " ".join(_text(self.before.page, each, len(self.pairs.gone)) for each in lines)
            yield Rank.GONE, Change("vanished", text, None, around(each.rect for each in lines))

    def _redrawn(self) -> Ranked:
        # A field's caret, its ring, and the buttons that it shows on hover.
        self.explained += [
            each.rect for each in (*self.before.page.controls, *self.after.page.controls) if is_field(each)
        ]
        joined: list[Rect] = []
        for rect in self.difference.drawn:
            if not touches(rect.grown(2), self.explained) and not self._is_scroll_bar(rect):
                near = [each for each in joined if each.overlap(rect.grown(NEAR))]
                joined = [*(each for each in joined if each not in near), around([rect, *near])]
        for rect in [around(joined)] if len(joined) > MOST_REDRAWN else sorted(joined, key=lambda r: -r.area):
            yield Rank.DETAIL, Change("redrawn", None, None, rect)

    def _is_scroll_bar(self, rect: Rect) -> bool:
        """One that shows itself when the pointer moves: a long, grey strip."""
        if min(rect[2:]) > SCROLL_BAR or max(rect[2:]) < 2 * SCROLL_BAR:
            return False
        patches = (each.page.image[rect.slices][..., :3] for each in (self.before, self.after))
        means = [each.mean(axis=(0, 1)) for each in patches if each.size]
        upright = rect.height > rect.width  # it may lie over a coloured row, and few progress bars do so
        return (any if upright else all)(mean.max() - mean.min() < GREY for mean in means)


def _is_pressed(change: Change, difference: Difference) -> bool:
    """The state of what lies under the pointer. A check box may have been pressed on its label."""
    rect = change.rect
    reach = rect._replace(width=rect.width + rect.height * len(change.label or "") // 2)
    told = change.kind == "state" and change.after not in _STATE_RANKS
    return told and difference.is_pressed(reach)


def _is_misread(old: Label, new: Label) -> bool:
    """The same letters, of which one reading is in doubt."""
    was, now = ([*filter(str.isalnum, each.text.casefold())] for each in (old, new))
    return was == now and any(each.box.transcript.reading.doubtful for each in (old, new))


def _labels(page: LabelledPage, wanted: Callable[[Rect], bool]) -> list[Label]:
    return [each for each in page.labels if each.box.transcript.legible and wanted(each.rect)]


def _text(page: LabelledPage, label: Label, among: int) -> str:
    """The likeliest reading, since one doubtful letter must not cost a whole message.

    The second reader is slow, so it helps only where the texts are few.
    """
    return (among <= FEW and page.read([label])) or label.text


def _has_words(label: Label) -> bool:
    """A lone letter or sign is more often an icon, and dots are a secret's."""
    return any(map(str.isdigit, label.text)) or sum(map(str.isalpha, label.text)) > 1


def _has_ticked(old: str, new: str) -> bool:
    """Whether they differ only in a time that has gone on a little."""
    was, now = _CLOCK.search(old), _CLOCK.search(new)
    if was is None or now is None or _CLOCK.sub("", old) != _CLOCK.sub("", new):
        return False
    return 0 < (int(now[1]) - int(was[1])) % 60 <= LONGEST_TICK


def _way(by: Point) -> str:
    ways = (("down", by.y), ("up", -by.y), ("right", by.x), ("left", -by.x))
    return " and ".join(f"{way} {pixels} px" for way, pixels in ways if pixels > SLACK)
