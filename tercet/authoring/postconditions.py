"""Finds a step's postcondition: false before it, true after it, and as likely as can be to hold next time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice

from tercet.authoring.gestures import SLIP
from tercet.authoring.surroundings import MOST_TRIED, Surroundings, only_in
from tercet.authoring.wording import ORNAMENTS, differ_in_digits, without_volatile
from tercet.core.actions import Drag, SelectOption, Target, Type, targets_of
from tercet.core.changes import Change
from tercet.core.elements import INPUTS, Element
from tercet.core.locator import Locator, quoted
from tercet.grounding.naming import element_at, simplest_locator
from tercet.grounding.routes import Spot
from tercet.perception.changes.states import is_field, value_of
from tercet.perception.fields import bare
from tercet.perception.labels import Label
from tercet.perception.messages import first_message, is_sentence
from tercet.perception.transcript import folded

SHORTEST_TEXT = 3  # characters of a value that is looked for on the whole screen
SHORT_LABEL = 3  # words; a longer text is wrapped in other places in another window
CHROME = ("tab", "header", "button", "menuitem")
HIGHLIGHT = 0.3  # the share of a text's box that a selection repaints


_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_CUT = re.compile(r"(\.\.|…)$")


class Postconditions(Surroundings):
    """Each method that yields expressions is one kind of evidence."""

    def postcondition(self) -> str | None:
        """The kinds of evidence are tried from the one that proves the most."""
        if opened := self._first(self._opened()):
            return opened
        if closed := self._first(self._closed()):
            return _both(closed, self._result_of_dialog())
        commits = any(each.kind in ("set", "type") for each in self.earlier[-2:]) and self._is_same_page
        fresh = (
            self._first(
                chain(self._echoes(), self._counts(), self._emptied(), self._values(), self._renewed())
            )
            if commits
            else None
        )
        kinds = (
            *(self._typed, self._messages, self._dragged, self._values, self._echoes, self._counts),
            *(self._new_words, self._form_gone, self._titles, self._highlighted),
            *(self._states, self._other_values, self._gone_words),
        )
        found = self._first(chain.from_iterable(islice(kind(), MOST_TRIED) for kind in kinds))
        # A message may be left from the last row of data. Beside it stands something that cannot be.
        return _both(found, fresh) if found else fresh

    def message(self) -> str | None:
        """Of all that shows for only a moment, only a message proves anything."""
        return self._first(self._messages())

    def _opened(self) -> Iterator[str]:
        was, now = (each.layout.titles or () for each in (self._before, self._after))
        for title in now if len(now) >= len(was) else ():
            if title not in was and title != self._after.layout.title and (part := self._constant(title)):
                yield f"window_present({quoted(part)})"

    def _closed(self) -> Iterator[str]:
        was, now = (each.layout.titles or () for each in (self._before, self._after))
        for title in reversed(was) if len(now) < len(was) else ():
            if title not in now and (part := self._constant(title)):
                yield f"not window_present({quoted(part)})"
        if self._before.window.id != self._after.window.id:
            yield "window_title() != @window_title()"

    def _result_of_dialog(self) -> str | None:
        """The window that it came from shows a message, or what was typed, and did not before it opened.

        If nothing was typed, what had been picked there may be gone.
        """
        outside = max(
            (at for at, each in enumerate(self.earlier) if each.window.id != self.draft.window.id), default=-1
        )
        then = self.viewer.picture(self.earlier[outside].start if outside >= 0 else 0, self._after.window.id)
        actions = (action for each in (*self.earlier[outside + 1 :], self.draft) for action in each.actions)
        texts = [each.text.strip() for each in actions if isinstance(each, Type) and not each.secret]
        labels = self._after.elements.page.labels
        listed = {folded(each.text) for each in labels if self._is_in_a_long_list(each)}
        worded = [
            each
            for each in texts
            if sum(map(str.isalpha, each)) >= SHORTEST_TEXT and folded(each) not in listed
        ]
        candidates = [f"{kind}_present({quoted(each)})" for kind in ("window", "text") for each in worded]
        clicks = (each for each in self.earlier[max(0, outside - 1) : outside + 1] if each.kind != "set")
        picked = [t.row or t.text for each in clicks for a in each.actions for t in targets_of(a).values()]
        gone = (each for each in self._entered if each in picked and not texts)
        candidates += [f"not text_present({quoted(each)}, exact=true)" for each in gone]
        if then is None:
            return None
        behind = replace(self, befores=[then])
        return behind._first(chain(behind._messages(), candidates))

    def _typed(self) -> Iterator[str]:
        texts = (
            each.text for each in reversed(self.draft.actions) if isinstance(each, Type) and not each.secret
        )
        for line in (line.strip() for text in texts for line in reversed(text.split("\n"))):
            if len(line) >= SHORTEST_TEXT:
                yield f"text_present({quoted(line)})"
                yield f"count(find({quoted(line)})) > @count(find({quoted(line)}))"

    def _dragged(self) -> Iterator[str]:
        """It has gone the same way again."""
        action = self.draft.actions[-1]
        if isinstance(action, Drag) and action.target.kinds:
            spots = [self.viewer.locate(action.target, each) for each in (self._before, self._after)]
            if isinstance(spots[0], Spot) and isinstance(spots[1], Spot):
                ways = {axis: getattr(spots[1].point, axis) - getattr(spots[0].point, axis) for axis in "xy"}
                axis = max(ways, key=lambda each: abs(ways[each]))
                place = f"center_{axis}({action.target.source})"
                yield f"{place} > @{place} + {SLIP}" if ways[axis] > 0 else f"{place} < @{place} - {SLIP}"

    def _messages(self) -> Iterator[str]:
        """One that tells of success, and then any sentence that was not on a page which has just opened."""
        page = self._after.elements.page
        plain = [
            text
            for each in self._new
            if each.role in (None, "textbox") and (text := page.read([each]) or each.text)
        ]
        told = [text for text in plain if (first_message([text]) or [""])[0] == "success"]
        sentences = [
            text for text in plain if is_sentence(text) and self._is_same_page and not self._picks_data
        ]
        for text in told + sentences:
            parts = without_volatile(text, self._data)
            if self._is_same_page:  # with the value in it, the last row's message cannot pass for this one's
                whole = (
                    each
                    for each in without_volatile(text, self.parameters.hidden)
                    if any(e in each and e != each for e in self._entered)
                )
                yield from (f"text_present({quoted(each)})" for each in whole)
            parts.sort(key=lambda part: (first_message([part]) is None, -len(part)))
            yield from (f"text_present({quoted(part)})" for part in parts[:1])

    def _values(self) -> Iterator[str]:
        """What was entered shows in a new place."""
        after, title = self._after, self._after.layout.title
        values = [each for each in self._recent if len(each) >= SHORTEST_TEXT]
        values.sort(key=lambda each: not any(map(str.isalpha, each)))  # a number may be shown in another form
        options = {a.option for d in self.earlier for a in d.actions if isinstance(a, SelectOption)}
        last = self.earlier[-1].window.id if self.earlier else None
        for value in (each for each in values if each not in options):
            if value in title and last in (None, self.draft.window.id):
                yield f"window_present({quoted(value)})"
            for control in filter(is_field, after.elements.page.controls):
                label = (
                    after.elements.of_control(control).label
                    if value_of(after.elements, control) == value
                    else None
                )
                if label and label != value:
                    yield f"exists({Locator(field=label, text=value, exact=True).source})"
            places = [
                each
                for each in after.elements.page.labels
                if folded(value) in folded(each.text) and each.role not in INPUTS
            ]
            places = [each for each in places if self._is_same_page or not self._is_in_a_long_list(each)]
            if any(
                self._stays_in_view(each.rect) or self._before.window.id != after.window.id for each in places
            ):
                yield from self._shown_anew(value, places)

    def _shown_anew(self, value: str, places: Sequence[Label]) -> Iterator[str]:
        text = f"text_present({quoted(value)})"
        yield text
        yield from (f"{text} and {gone}" for gone in self._form_gone())
        for table in self._after.elements.tables:
            for column in filter(
                None, (table.column_at(e.rect) for e in places if table.rect.overlap(e.rect))
            ):
                found = Locator(text=value, column=column.header).source
                yield f"count({found}) > @count({found})" if self._is_same_page else f"exists({found})"
        had = sum(folded(value) in folded(each.text) for each in self._before.elements.page.labels)
        if self._is_same_page and len(places) > had:  # and not only read better once it is highlighted
            yield f"count(find({quoted(value)})) > @count(find({quoted(value)}))"

    def _echoes(self) -> Iterator[str]:
        """A display shows the key that was clicked, or a total has moved by an amount that was entered."""
        for change in (each for each in self._changes if each.kind == "changed"):
            was, now = change.before or "", change.after or ""
            for key in (each for each in self._pressed[-1:] if now in (each, was + each)):
                for shown in (f"region_text({each})" for each in self._places(change)):
                    yield f"{shown} == {quoted(key) if now == key else f'join(@{shown}, {quoted(key)})'}"
            numbers = [_number(each) for each in (was, now)]
            step = numbers[1] - numbers[0] if numbers[0] is not None and numbers[1] is not None else 0
            for amount in (
                e
                for e in self._entered
                if abs(step) != 1 and step and _NUMBER.fullmatch(e) and Decimal(e) == abs(step)
            ):
                for total in (f"region_number({each})" for each in self._places(change)):
                    yield f"{f'{total} - @{total}' if step > 0 else f'@{total} - {total}'} == {amount}"

    def _counts(self) -> Iterator[str]:
        for change in (each for each in self._changes if each.kind == "changed"):
            numbers = [re.fullmatch(r"\D*(\d+)\D*", each or "") for each in (change.before, change.after)]
            if numbers[0] and numbers[1] and abs(step := int(numbers[1][1]) - int(numbers[0][1])) == 1:
                for place in self._places(change):
                    yield f"region_integer({place}) == @region_integer({place}) {'+' if step > 0 else '-'} 1"

    def _other_values(self) -> Iterator[str]:
        for change in (each for each in self._changes if each.kind == "changed"):
            if not re.search(r"\d:\d\d", change.after or ""):
                yield from (f"region_text({each}) != @region_text({each})" for each in self._places(change))
        for label in self._new if self._is_same_page else ():
            if label.text.isdecimal() and label.text in self._pressed:
                yield f"count(find({quoted(label.text)})) > @count(find({quoted(label.text)}))"

    def _places(self, change: Change) -> Iterator[str]:
        view, instruments = self._after.view(), self.viewer.instruments
        point = change.rect.centre._replace(x=change.rect.right - min(4, change.rect.width // 2))
        for each in dict.fromkeys((point, change.rect.centre)):
            element = element_at(view, instruments, each)
            locator = (
                simplest_locator(view, instruments, element, changing=True)
                if isinstance(element, Element)
                else None
            )
            if isinstance(locator, Locator) and locator.row in (None, *self._entered):
                yield locator.source

    def _emptied(self) -> Iterator[str]:
        for action in (each.actions[-1] for each in reversed(self.earlier[-MOST_TRIED:])):
            if isinstance(action, Type) and action.target and not action.secret:
                yield f'has_value({action.target.source}, "")'

    def _renewed(self) -> Iterator[str]:
        """A message with a number in it, which stands where the next one will."""
        for label in (e for e in self._new if any(map(str.isdigit, e.text)) and len(self._new) <= MOST_TRIED):
            part = self._constant(self._after.elements.page.read([label]))
            spot = self.viewer.locate(Target(text=part), self._after) if part else None
            if isinstance(spot, Spot) and label.rect.contains(spot.point):
                found, (x, y, width, height) = Locator(text=part).source, label.rect
                corner = f"center_x({found}) {x - spot.point.x:+}, center_y({found}) {y - spot.point.y:+}"
                yield f"text_present({quoted(part)}) and region_changed([{corner}, {width}, {height}]) > 0"

    def _form_gone(self) -> Iterator[str]:
        """Its last field or, since the next page may list the same labels, the button that sent it."""
        if not self._sends_a_form:
            return
        for target in targets_of(self.earlier[-1].actions[-1]).values():
            yield from [f"not exists({Locator(field=target.field).source})"] if target.field else []
        yield from (f"not text_present({quoted(each)}, exact=true)" for each in self._pressed[-1:])

    def _new_words(self) -> Iterator[str]:
        """What the next step needs, then the words of controls and headings, which are no data."""
        elements, after = self._after.elements, self._after
        wanted = [
            folded(bare(words))
            for action in (self.following.actions[:1] if self.following else ())
            for target in targets_of(action).values()
            for words in (target.field, target.column, target.text)
            if words
        ]
        for action in self.following.actions[:1] if self.following else ():
            for found in (Locator(field=each.field) for each in targets_of(action).values() if each.field):
                spot = self.viewer.locate(Target(**found.given), after)
                shown = any(folded(bare(each.text)) == folded(found.field or "") for each in self._new)
                if not shown and isinstance(spot, Spot) and spot.rect and self._stays_in_view(spot.rect):
                    yield f"exists({found.source})"
        records = [row.rect for table in elements.tables if table.marked for row in table.rows]
        inputs = (each for each in elements.page.controls if each.role in INPUTS)
        # A selected row may look like a text box, and the row above it like its label.
        labelled = {
            elements.fields.label_of(each)
            for each in inputs
            if not any(row.contains(each.rect.centre) for row in records)
        }
        cells = [row.rect for table in elements.tables for row in table.rows if len(table.rows) > 2]
        headers = [table.header for table in elements.tables if len(table.rows) > 1 and table.marked]

        def is_wanted(label: Label) -> bool:
            return folded(bare(label.text)).lstrip(ORNAMENTS) in wanted

        def rank(label: Label) -> tuple[bool, bool, bool, bool, int]:
            chrome = label in labelled or label.role in CHROME or any(map(label.rect.overlap, headers))
            return (
                not self._stays_in_view(label.rect._replace(x=0) if is_wanted(label) else label.rect),
                not is_wanted(label),
                not chrome,
                len(label.words) > SHORT_LABEL,
                label.rect.y,
            )

        usable = (
            each
            for each in self._new
            if (each in labelled or is_wanted(each) or not any(map(each.rect.overlap, cells)))
            # A placeholder is cut to the width of its field, and so is any text that ends with dots.
            and (is_wanted(each) or not (each.role in INPUTS or _CUT.search(each.text)))
        )
        # After a form has been sent or a record has been picked, plain words are most often data.
        plain_too = not self._sends_a_form and not self._picks_data
        for label in sorted((e for e in usable if plain_too or not all(rank(e)[1:3])), key=rank):
            if part := self._constant(elements.page.read([label])):
                inside = after.layout.overhang is None or after.frame.rect.grown(-4).encloses(label.rect)
                yield from [f"text_present({quoted(part)})"] * inside

    def _titles(self) -> Iterator[str]:
        if part := self._constant(self._after.layout.title):
            yield f"window_present({quoted(part)})"
        if not differ_in_digits(self._before.layout.title, self._after.layout.title):
            yield "window_title() != @window_title()"

    def _states(self) -> Iterator[str]:
        own = [each.locator for each in targets_of(self.draft.actions[-1]).values() if each.kinds][-1:]
        changed = [
            each
            for each in self._changes
            if each.kind == "state" and self._constant(each.label) and each.after != "focused"
        ]
        for locator in own:
            yield from (
                f"{state}({locator.source})"
                for state in ("selected", "checked", "not checked", "not enabled")
            )
        for change in changed:
            state = re.sub(r"^(un|dis)", "not ", change.after or "").replace("not abled", "not enabled")
            yield f"{state}({Locator(text=change.label).source})"

    def _gone_words(self) -> Iterator[str]:
        place, labels = self.draft.place, self._after.elements.page.labels_in
        if (
            place
            and self.draft.role == "text"
            and labels(place.moved(*(-e for e in self._after.window.client[:2])))
        ):
            return  # the item is still there, and only reads otherwise now that it is highlighted
        page = self._before.elements.page
        yield from (
            f"not text_present({quoted(each)}, exact=true)" for each in self._entered[:1] + self._pressed[-1:]
        )
        for label in only_in(self._before, self._after):
            if (
                self._stays_in_view(label.rect)
                and not self._is_ambient(label.rect)
                and (part := self._constant(page.read([label])))
            ):
                yield f"not text_present({quoted(part)})"

    def _highlighted(self) -> Iterator[str]:
        """In every theme a selection repaints its item, though its words may then be harder to find."""
        if self.draft.role in ("text", "cell") and self._is_same_page and len(self.draft.actions) == 1:
            for target in targets_of(self.draft.actions[0]).values():
                yield from [f"region_changed(@{target.source}) > {HIGHLIGHT}"] if target.kinds else []


def _number(text: str) -> Decimal | None:
    found = _NUMBER.findall(text.replace(",", ""))
    return Decimal(found[0]) if len(found) == 1 else None


def _both(one: str, other: str | None) -> str:
    return one if other is None or other in one else other if one in other else f"{one} and {other}"
