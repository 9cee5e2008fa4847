"""From gestures to a plan in which every step has been checked against the pictures that it came from."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from tercet.authoring.context import Context
from tercet.authoring.drafts import Draft
from tercet.authoring.footage import moments_between
from tercet.authoring.gestures import Gesture
from tercet.authoring.interpretation import drafts_of
from tercet.authoring.parameters import Parameters, Rows
from tercet.authoring.postconditions import Postconditions
from tercet.authoring.targets import Namer
from tercet.authoring.tidying import tidied
from tercet.authoring.viewing import Picture, Viewer
from tercet.authoring.wording import constant_part, name_of
from tercet.core.actions import Click, Pause, SelectOption, Type, describe, targets_of
from tercet.core.elements import TOGGLES
from tercet.core.locator import quoted
from tercet.core.own_postconditions import own_postcondition
from tercet.grounding.routes import Spot

RESPOND = 5  # seconds that every step gives the program, which may be busier than it was
REDRAWN = 0.1  # the share of the windows whose change shows that the program was still answering
SETTLED = 0.8  # seconds after the input, when a message that fades again is still there


@dataclass(frozen=True, slots=True)
class Job:
    drafts: list[Draft]
    parameters: Parameters
    first_of_row: int = 0  # the steps before this one are needed only once, however many rows follow

    @property
    def templates(self) -> set[str]:
        targets = (
            each for draft in self.drafts for action in draft.actions for each in targets_of(action).values()
        )
        return {inner.image for each in targets for inner in each.walk() if inner.image}


def job_of(
    viewer: Viewer,
    gestures: Sequence[Gesture],
    rows: Rows,
    progress: Callable[[list[Draft]], Iterable[Draft]] = iter,
) -> Job:
    viewer.inputs = [(each.start, each.end) for each in gestures]
    drafts = tidied(drafts_of(Context(viewer, Namer(viewer, rows)), gestures), viewer)
    _mark_buttons(drafts)
    secrets = _spread_secrets(drafts)
    parameters = rows.entered(text for draft in drafts for text in texts_of(draft))
    parameters.hidden = secrets
    kept: list[Draft] = []
    for at, draft in enumerate(progress(drafts)):
        following = drafts[at + 1] if at + 1 < len(drafts) else None
        _complete(viewer, draft, kept, following, parameters)
        if draft.unverified and following and following.actions[:1] == draft.actions and draft.expect is None:
            continue  # it did nothing, and the person tried again
        draft.name = draft.name or name_of(draft, parameters)
        kept.append(draft)
    kept = _with_unseen_steps_joined(kept)
    names: Counter[str] = Counter()
    for draft in kept:
        name = draft.name or ""
        names[name] += 1
        draft.name = name + f" ({names[name]})" * (names[name] > 1)
    return Job(kept, parameters, _first_of_row(viewer, kept, parameters))


def _spread_secrets(drafts: list[Draft]) -> list[str]:
    """A password stays one if it is typed again where it shows. Returns them all."""
    secrets = [
        each.text for draft in drafts for each in draft.actions if isinstance(each, Type) and each.secret
    ]
    for draft in drafts:
        for at, action in enumerate(draft.actions):
            if isinstance(action, Type) and action.text in filter(None, secrets):
                draft.actions[at] = replace(action, secret=True)
    return secrets


def texts_of(draft: Draft) -> list[str]:
    """Those that may be data."""
    texts: list[str | None] = []
    for action in draft.actions:
        texts += [action.text.removesuffix("\t")] if isinstance(action, Type) else []
        texts += [action.option] if isinstance(action, SelectOption) else []
        for target in targets_of(action).values():
            texts += [
                target.row,
                target.text if draft.names_data else None,
                target.field if draft.role in TOGGLES else None,
            ]
    return [each for each in texts if each]


def _mark_buttons(drafts: list[Draft]) -> None:
    """A button says Open whatever the data is, unless it is the only way in which that value was entered."""
    buttons = [each for each in drafts if each.role in ("button", "tab") and len(each.actions) == 1]
    entered = {text for each in drafts if each not in buttons for text in texts_of(each)}
    for each in buttons:
        each.names_data = entered.isdisjoint(texts_of(each))


def _complete(
    viewer: Viewer, draft: Draft, earlier: list[Draft], following: Draft | None, parameters: Parameters
) -> None:
    moments = moments_between(viewer.film, draft.end, draft.until)
    busy = max(
        (each.time for each in moments if each.redrawn > REDRAWN and each.arrangement.focused), default=0.0
    )
    if 2 * (busy - draft.end) > RESPOND and draft.kind != "set":
        draft.respond = math.ceil(2 * (busy - draft.end))
    before = viewer.picture(draft.start, draft.window.id)
    found = (
        _finds_its_target(viewer, draft, each) for each in _befores(viewer, draft, earlier, draft.window.id)
    )
    if not draft.in_menu and not draft.given and not any(found):
        draft.notes.append("its target was not found on the demonstration's own picture")
    if not draft.given and any(each.nth for action in draft.actions for each in targets_of(action).values()):
        draft.notes.append("its target is known only by its number, which another layout may change")
    if draft.expect is None and (own := own_postcondition(draft.actions)):
        # The next input may have come before the last letters were drawn.
        times = [viewer.result_at(draft.end, draft.until), draft.end + SETTLED]
        afters = filter(None, (viewer.picture(each, draft.window.id) for each in times))
        secret = any(isinstance(each, Type) and each.secret for each in draft.actions)
        if not secret and not draft.given and not any(viewer.value(own, each, before) for each in afters):
            draft.notes.append("the pictures do not show that the control took this value")
        return
    draft.skippable |= draft.actions == [Pause(0)]
    if draft.expect is None:
        draft.expect = _postcondition(viewer, draft, earlier, following, parameters)
        turns_to_a_page = draft.selects and not any(map(parameters.occur_in, texts_of(draft)))
        opens = len(draft.actions) == 1 and (turns_to_a_page or _opens_a_tab(viewer, draft))
        draft.skippable = opens and "@" not in (draft.expect or "@")
    if draft.expect is None:
        after = viewer.picture(viewer.result_at(draft.end, draft.until), draft.window.id)
        visible = (
            before is None
            or after is None
            or any(
                not viewer.is_ambient(each.rect, after, draft.end) for each in viewer.changes(before, after)
            )
        )
        draft.unverified, draft.expect = True, "reacted" if visible else None


def _opens_a_tab(viewer: Viewer, draft: Draft) -> bool:
    """A button may look like a tab. A real one is still there afterwards, among others."""
    after = viewer.picture(viewer.result_at(draft.end, draft.until), draft.window.id)
    if draft.role != "tab" or len(draft.actions) > 1 or after is None or draft.place is None:
        return False
    tabs, point = after.elements.with_role(["tab"]), after.local(draft.place.centre)
    return any(each.rect.contains(point) and each.selected for each in tabs) and len(tabs) > 1


def _befores(viewer: Viewer, draft: Draft, earlier: list[Draft], window: int) -> list[Picture]:
    """Before the person scrolled, before the pointer came, and just before the input."""
    plain = viewer.unhovered_at(min(earlier[-1].end, draft.start) if earlier else 0, draft.start)
    times = dict.fromkeys(each for each in (draft.seen_from, plain, draft.start) if each is not None)
    return [picture for each in times if (picture := viewer.picture(each, window))]


def _finds_its_target(viewer: Viewer, draft: Draft, picture: Picture) -> bool:
    return all(
        isinstance(viewer.locate(each, picture), Spot) for each in targets_of(draft.actions[0]).values()
    )


def _postcondition(
    viewer: Viewer, draft: Draft, earlier: list[Draft], following: Draft | None, parameters: Parameters
) -> str | None:
    """In the step's own window, and then in the attached one, where a dialog's button may have its effect."""
    last = viewer.result_at(draft.end, draft.until)
    early = min(draft.end + SETTLED, last)
    plain = viewer.unhovered_at(early, last)
    arrangement = moments_between(viewer.film, last, last)[-1].arrangement
    if arrangement.main is None:
        return f"not window_present({_title_of(draft)})"
    main = moments_between(viewer.film, draft.start, draft.start)[-1].arrangement.window(arrangement.main)
    for window in filter(None, {draft.window.id: draft.window, arrangement.main: main}.values()):
        befores = _befores(viewer, draft, earlier, window.id)
        if not befores or (
            window is not draft.window and not any(_finds_its_target(viewer, draft, e) for e in befores)
        ):
            continue
        # Once a step's window has closed, the frame shows the attached one.
        shown = window.id if arrangement.window(window.id) else arrangement.main
        # What shows only late is a slow answer or the pointer's doing, and what shows only early has faded.
        for afters in ((last, plain), (last,), (early,)):
            pictures = [picture for each in dict.fromkeys(afters) if (picture := viewer.picture(each, shown))]
            around = Postconditions(viewer, draft, earlier, following, parameters, befores, pictures)
            faded = afters == (early,) and early != last
            if pictures and (found := around.message() if faded else around.postcondition()):
                draft.window = window
                return found
    return None


def _title_of(draft: Draft) -> str:
    return quoted(constant_part(draft.window.title, ()) or draft.window.title)


def _with_unseen_steps_joined(drafts: list[Draft]) -> list[Draft]:
    """An action that shows nothing can be judged only by what the next one shows."""
    kept: list[Draft] = []
    for draft in drafts:
        unseen = kept[-1] if kept and kept[-1].unverified and kept[-1].expect is None else None
        if draft.expect == "reacted":
            draft.notes.append(
                "no postcondition was found, so any change counts; write one that proves the step"
            )
        if unseen is not None:
            shown = describe(
                tuple(replace(e, text="…") if isinstance(e, Type) else e for e in unseen.actions[-1:])
            )
            draft.expect = draft.expect or own_postcondition(draft.actions)
            window, draft.name = draft.window, f"{unseen.name}, then {draft.name}"
            draft.take_in(kept.pop())
            draft.notes.append(
                f"`{shown}` changed nothing on the screen, so only what follows it is verified"
            )
            draft.window, draft.skippable = window if window.id == unseen.window.id else draft.window, False
        kept.append(draft)
    for last in kept[-1:]:
        if last.unverified and last.expect is None:
            last.expect = "reacted"
            last.notes.append(
                "it changed nothing on the screen, so a run will end here as refuted until you give it a "
                "postcondition, such as one on file_text(...)"
            )
    return kept


def _first_of_row(viewer: Viewer, drafts: list[Draft], parameters: Parameters) -> int:
    """The second row begins on the screen that the first has left, with the earliest step that can."""
    using = (at for at, each in enumerate(drafts) if any(map(parameters.occur_in, texts_of(each))))
    first, end = next(using, 0), viewer.result_at(drafts[-1].end, drafts[-1].until) if drafts else 0
    for at, draft in enumerate(drafts[: first + 1] if first else ()):
        picture = viewer.picture(end, draft.window.id)
        target = targets_of(draft.actions[0]).get("target")
        ends_a_form = target is None and at and drafts[at - 1].kind in ("set", "type") and at < first
        if (
            picture is None
            or ends_a_form
            or (target and not target.row and not _finds_its_target(viewer, draft, picture))
        ):
            continue
        # A link to the page that is open already may be left out. A button that adds a record may not.
        leads_on = (
            at < first
            and isinstance(drafts[at + 1].actions[0], Click)
            and isinstance(draft.actions[0], Click)
        )
        if leads_on and draft.expect and "@" not in draft.expect and viewer.value(draft.expect, picture):
            draft.skippable = True
        return at
    return 0
