"""What is known of one step: its pictures, what changed between them, and what was entered before it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from tercet.authoring.drafts import Draft
from tercet.authoring.footage import moments_between
from tercet.authoring.parameters import Parameters
from tercet.authoring.tidying import IN_VIEW
from tercet.authoring.viewing import Picture, Viewer
from tercet.authoring.wording import constant_part
from tercet.core.actions import SelectOption, Type, targets_of
from tercet.core.changes import Change
from tercet.core.geometry import Rect
from tercet.perception.labels import Label
from tercet.perception.transcript import folded
from tercet.verification.loading import loading_word

MOST_TRIED = 5  # candidates of one kind
LONG_LIST = 10  # rows in view, from which a list is taken to have more than a smaller window shows
SAME_PAGE = 0.6  # the share of its texts that a page keeps when it is not replaced


@dataclass(frozen=True)
class Surroundings:
    """One step, as one window showed it."""

    viewer: Viewer
    draft: Draft
    earlier: Sequence[Draft]
    following: Draft | None
    parameters: Parameters
    befores: Sequence[Picture]  # the last is from just before the input
    afters: Sequence[Picture]  # the first is the latest

    def is_sound(self, expression: str) -> bool:
        value, before = self.viewer.value, self.befores[-1]
        if any(value(expression, each, before) is not True for each in self.afters):
            return False
        earlier = [value(expression, each, each) for each in self.befores]
        return False in earlier and True not in earlier

    def _first(self, candidates: Iterable[str]) -> str | None:
        return next(filter(self.is_sound, candidates), None)

    @property
    def _before(self) -> Picture:
        return self.befores[-1]

    @property
    def _after(self) -> Picture:
        return self.afters[0]

    @cached_property
    def _changes(self) -> tuple[Change, ...]:
        if self._before.window.id != self._after.window.id:
            return ()
        times = self.draft.until, self.draft.end
        points = (moments_between(self.viewer.film, each, each)[-1].pointer for each in times)
        changes = self.viewer.changes(self._before, self._after, *(self._after.local(e) for e in points if e))
        return tuple(each for each in changes if not self._is_ambient(each.rect))

    @cached_property
    def _entered(self) -> list[str]:
        return self._texts_of([*self.earlier, self.draft])

    @cached_property
    def _recent(self) -> list[str]:
        """Those of the form that this step ends, and of the click that led to it."""
        others = [at for at, each in enumerate(self.earlier) if each.kind not in ("set", "type")]
        return self._texts_of([*self.earlier[max(others, default=0) :], self.draft])

    def _texts_of(self, drafts: Sequence[Draft]) -> list[str]:
        """What they have typed, chosen or looked for, the latest first."""
        texts: list[str | None] = []
        for action in (action for draft in drafts for action in draft.actions):
            for target in targets_of(action).values():
                texts += [
                    each for each in (target.row, target.text) if each and self.parameters.occur_in(each)
                ]
                texts += [target.row]
            if isinstance(action, Type) and not action.secret:
                texts += action.text.split("\n")
            texts += [action.option] if isinstance(action, SelectOption) else []
        return list(dict.fromkeys(text.strip() for text in reversed(texts) if text and text.strip()))

    @cached_property
    def _new(self) -> list[Label]:
        """Without a word such as "Saving", which is gone when the step has worked."""
        new = (each for each in only_in(self._after, self._before) if not loading_word(each.text))
        return [each for each in new if not self._is_ambient(each.rect)]

    def _is_ambient(self, rect: Rect) -> bool:
        return self.viewer.is_ambient(rect, self._after, self.draft.end)

    @cached_property
    def _is_same_page(self) -> bool:
        old = self._before.elements.page.labels
        now = self._after.elements.page.labels
        grown = len(self._new) > max(MOST_TRIED, (1 - SAME_PAGE) * len(now))
        return len(only_in(self._before, self._after)) <= (1 - SAME_PAGE) * len(old) and not grown

    @property
    def _data(self) -> list[str]:
        return [*self._entered, *self.parameters.values.values(), *self.parameters.hidden]

    def _constant(self, text: str | None) -> str:
        if self.parameters.rows.mentioned_in(text or ""):  # in another row it may be the value
            return ""
        return constant_part(text or "", self._data)

    def _is_in_a_long_list(self, label: Label) -> bool:
        """The row of other data may then be out of view."""
        tables = self._after.elements.tables
        return any(len(each.rows) >= LONG_LIST and each.rect.contains(label.rect.centre) for each in tables)

    @property
    def _pressed(self) -> list[str]:
        return [t.text for a in self.draft.actions for t in targets_of(a).values() if t.text]

    @property
    def _sends_a_form(self) -> bool:
        leaves = self.draft.role != "tab" and not self.draft.selects and not self._is_same_page
        return bool(self.earlier) and self.earlier[-1].kind == "set" and leaves

    @property
    def _picks_data(self) -> bool:
        targets = (each for action in self.draft.actions for each in targets_of(action).values())
        return any(self.parameters.occur_in(each.row or each.text or "") for each in targets)

    def _stays_in_view(self, rect: Rect) -> bool:
        width, height = self._after.frame.size
        return bool(self._after.window.owner) or (
            rect.x < IN_VIEW[0] * width and rect.y < IN_VIEW[1] * height
        )


def only_in(picture: Picture, other: Picture) -> list[Label]:
    """Its texts that the other picture has nowhere."""
    known = {folded(each.text) for each in other.elements.page.labels}
    labels = (each for each in picture.elements.page.labels if each.box.transcript.legible)
    return [each for each in labels if folded(each.text) not in known]
