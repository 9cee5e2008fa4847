"""Leaves out what a person would not repeat, and joins what they would call one step."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeGuard

from tercet.authoring.drafts import Draft, aimed_at
from tercet.authoring.viewing import Viewer
from tercet.core.actions import Action, Click, Press, SetChecked, Target, Type, targets_of
from tercet.core.geometry import Size
from tercet.grounding.routes import Miss
from tercet.perception.changes.scenes import touches
from tercet.perception.messages import first_message

# Shares of a window's width and height. What lies beyond may be out of view in a smaller one.
IN_VIEW = (0.7, 0.55)
SMALL = Size(600, 400)  # pixels that any window is taken to show
TAB_KEYS = (("tab",), ("shift", "tab"))


def tidied(drafts: list[Draft], viewer: Viewer) -> list[Draft]:
    drafts = _without_unused_menus(drafts, viewer)
    drafts = _without_scrolling(drafts, viewer)
    drafts = _without_focusing(drafts)
    drafts = _without_corrections(_without_refusals(drafts, viewer))
    drafts = _joined(drafts, _continues_the_text)
    for draft in drafts:
        draft.actions = _texts_as_one(draft.actions)
    return _joined(drafts, lambda menu, item: _is_choice(menu, item, viewer))


def _is_aimed(draft: Draft) -> bool:
    """Whether it finds its own place, wherever the focus is and however far the pane has been scrolled."""
    targets = targets_of(draft.actions[0]).values()
    return bool(targets) and all(each.kinds for each in targets)


def _presses(draft: Draft, *chords: tuple[str, ...]) -> bool:
    return all(isinstance(each, Press) and each.keys in chords for each in draft.actions)


def _without_unused_menus(drafts: list[Draft], viewer: Viewer) -> list[Draft]:
    kept: list[Draft] = []
    for draft in drafts:
        dismissal, first = _presses(draft, ("escape",)), len(kept) - 1
        if not kept or kept[-1].kind != "menu" or (draft.in_menu and not dismissal):
            kept.append(draft)
        elif dismissal and draft.kind == "menu":  # back from a submenu
            kept.pop()
        else:
            while first and kept[first].in_menu and kept[first - 1].kind == "menu":
                first -= 1
            # What looked like a menu may have been a tall tooltip, after a click that did its work.
            if _left_a_trace(kept[first], draft, viewer):
                kept.append(draft)
            else:
                kept[first:] = [draft] * (draft.kind in ("menu", "set"))
    return kept


def _left_a_trace(opener: Draft, closer: Draft, viewer: Viewer) -> bool:
    times = opener.start, viewer.result_at(closer.end, closer.until)
    before, after = (viewer.picture(each, opener.window.id) for each in times)
    if before is None or after is None:
        return True
    menus = [each for each in after.layout.popups if each not in before.layout.popups] * (
        closer.kind == "menu"
    )
    changes = (
        each for each in viewer.changes(before, after) if each.kind != "redrawn" and each.after != "focused"
    )
    return any(
        not touches(each.rect, menus) and not viewer.is_ambient(each.rect, after, closer.end)
        for each in changes
    )


def _without_scrolling(drafts: list[Draft], viewer: Viewer) -> list[Draft]:
    kept: list[Draft] = []
    scrolled = False  # the page may no longer be at its top
    for draft in drafts:
        run = []
        while _is_aimed(draft) and draft.kind != "scroll" and kept and kept[-1].kind == "scroll":
            run.append(kept.pop())
        draft.seen_from = run[-1].start if run else None
        client, place = draft.window.client, draft.place
        far = (
            place is not None
            and not draft.window.owner
            and (
                place.x - client.x > max(IN_VIEW[0] * client.width, SMALL.width)
                or place.y - client.y > max(IN_VIEW[1] * client.height, SMALL.height)
            )
        )
        in_table = any(each.row for each in targets_of(draft.actions[0]).values())
        scrolled = bool(
            run or far or in_table or (scrolled and kept and kept[-1].kind in ("set", "focus", "type"))
        )
        if (
            scrolled
            and _is_aimed(draft)
            and not draft.in_menu
            and (draft.kind != "menu" or run or far or in_table)
            and (run or not draft.given)
        ):
            draft.actions[0] = _scrolling(draft.actions[0])
        kept.append(draft)
    while len(kept) > 1 and kept[-1].kind == "scroll":
        kept.pop()
    return kept


def _scrolling(action: Action) -> Action:
    target = getattr(action, "target", None)
    return aimed_at(action, replace(target, scroll=True)) if isinstance(target, Target) else action


def _without_focusing(drafts: list[Draft]) -> list[Draft]:
    """A move of the focus matters only to keys that follow it, and to a field that takes its text on Tab."""
    kept: list[Draft] = []
    for at, draft in enumerate(drafts):
        following = next((each for each in drafts[at + 1 :] if each.kind != "focus" or _is_aimed(each)), None)
        last = kept[-1].actions[-1] if kept else None
        if draft.kind != "focus" or (following and not _is_aimed(following)):
            kept.append(draft)
            continue
        if following is None and isinstance(last, Type) and last.target and _presses(draft, *TAB_KEYS):
            kept[-1].actions[-1] = replace(last, text=last.text.removesuffix("\t") + "\t" * (not last.secret))
        if draft.seen_from is not None and following:
            following.seen_from, following.actions[0] = draft.seen_from, _scrolling(following.actions[0])
    return _joined(kept, lambda first, second: first.kind == "focus")


def _without_refusals(drafts: list[Draft], viewer: Viewer) -> list[Draft]:
    """The program complained, and the person put a field right and tried again."""
    kept: list[Draft] = []
    for draft in drafts:
        same = [
            at
            for at, each in enumerate(kept)
            if each.actions == draft.actions and each.kind in ("click", "key")
        ]
        between = kept[same[-1] + 1 :] if same else []
        dismissals = [
            each for each in between[:1] if each.kind != "set" and each.window.id != draft.window.id
        ]
        fixes = between[len(dismissals) :]
        if fixes and all(each.kind == "set" for each in fixes) and _was_refused(kept[same[-1]], viewer):
            kept[same[-1] :] = fixes
        kept.append(draft)
    return kept


def _was_refused(draft: Draft, viewer: Viewer) -> bool:
    times = draft.start, viewer.result_at(draft.end, draft.until)
    before, after = (viewer.picture(each, draft.window.id) for each in times)
    texts = [each.after or "" for each in viewer.changes(before, after)] if before and after else []
    message = first_message(texts)
    return message is not None and message[0] != "success"


def _without_corrections(drafts: list[Draft]) -> list[Draft]:
    """Of two values for one control, with nothing but other values between them, the later counts."""
    kept: list[Draft] = []
    for draft in drafts:
        at = len(kept) - 1
        while (
            draft.kind == "set" and at >= 0 and kept[at].kind == "set" and not _same_control(kept[at], draft)
        ):
            at -= 1
        if draft.kind == "set" and at >= 0 and kept[at].kind == "set":
            old, new = kept.pop(at).actions[-1], draft.actions[-1]
            if isinstance(old, SetChecked) and isinstance(new, SetChecked) and old.on != new.on:
                continue
        kept.append(draft)
    return kept


def _same_control(one: Draft, other: Draft) -> bool:
    targets = [[each.locator for each in targets_of(draft.actions[-1]).values()] for draft in (one, other)]
    return len(one.actions) == 1 and one.window.id == other.window.id and targets[0] == targets[1]


def _continues_the_text(first: Draft, second: Draft) -> bool:
    """Lines of one text, with Enter between them."""
    free = first.kind == "type" and first.expect is None and first.window.id == second.window.id
    if free and (_presses(second, ("enter",)) or (second.kind == "type" and not _is_aimed(second))):
        second.kind = "type"
        return second.expect is None
    return False


def _texts_as_one(actions: list[Action]) -> list[Action]:
    joined: list[Action] = []
    for action in actions:
        last = joined[-1] if joined else None
        text = action.text if _is_free_text(action) else "\n" if action == Press(("enter",)) else None
        if text is not None and _is_free_text(last):
            joined[-1] = replace(last, text=last.text + text)
        else:
            joined.append(action)
    return joined


def _is_free_text(action: Action | None) -> TypeGuard[Type]:
    return isinstance(action, Type) and action.target is None and not action.secret


def _is_choice(menu: Draft, item: Draft, viewer: Viewer) -> bool:
    """The item is looked for at once, so nothing of its name may be there before the menu is."""
    if menu.kind != "menu" or not item.in_menu or menu.expect:
        return False
    action, closed = item.actions[0], viewer.picture(menu.start, menu.window.id)
    target = targets_of(action).get("target")
    if target is None or closed is None:
        return target is None
    forms = [target]
    if isinstance(action, Click) and target.text and item.role == "menuitem":
        forms += [replace(target, exact=True), replace(target, exact=True, role="menuitem")]
    for form in forms if target.kinds else ():
        found = viewer.locate(form, closed)
        if isinstance(found, Miss) and found.kind != "ambiguous":
            item.actions[0] = aimed_at(action, form)
            return True
    return False


def _joined(drafts: list[Draft], belong: Callable[[Draft, Draft], bool]) -> list[Draft]:
    kept: list[Draft] = []
    for draft in drafts:
        if kept and belong(kept[-1], draft):
            draft.take_in(kept.pop())
        kept.append(draft)
    return kept
