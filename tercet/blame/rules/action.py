"""The right place, and the wrong thing."""

from tercet.blame.evidence import Evidence
from tercet.blame.recovery import remedy_by_place
from tercet.blame.rules.rule import Tier, rule
from tercet.core.actions import Click, Drag, Scroll, Type

MENU_CORNER = 8  # pixels from the pointer at which a context menu opens
SMALLEST_MENU = (60, 20)  # pixels


@rule("menu_opened", "action", "evidence", Tier.ANSWERED + 60)
def menu_opened(e: Evidence) -> str | None:
    """A menu bar's menu hangs from its title. Only a context menu has its corner at the pointer."""
    if not isinstance(e.action, Click | Type) or e.spot is None or e.changed:
        return None
    x, y = e.spot.point
    for rect in e.opened:
        across = min(abs(x - rect.x), abs(x - rect.right))
        down = min(abs(y - rect.y), abs(y - rect.bottom))
        if (
            max(across, down) <= MENU_CORNER
            and rect.width >= SMALLEST_MENU[0]
            and rect.height >= SMALLEST_MENU[1]
        ):
            return f"a context menu opened at {rect}"
    return None


@rule("effect_came_twice", "action", "probe", Tier.OTHER_EFFECT + 10, "what_if")
def effect_came_twice(e: Evidence) -> str | None:
    return f"the effect came twice: {e.changes}" if e.probes["what_if"] == "half" and e.action else None


@rule("another_effect", "action", "evidence", Tier.OTHER_EFFECT + 40)
def another_effect(e: Evidence) -> str | None:
    return f"it had another effect: {e.changes}" if e.changed and e.action else None


@rule("another_reaction", "action", "evidence", Tier.OTHER_EFFECT + 50)
def another_reaction(e: Evidence) -> str | None:
    if e.reactions and e.action:
        return f"the program reacted at {e.reactions[0]}, but not as expected"
    return None


@rule("worked_with_another_action", "action", "evidence", Tier.LIKELY + 10)
def worked_with_another_action(e: Evidence) -> str | None:
    known = e.worked_otherwise
    if e.action is None or known is None or e.plain_click:
        return None
    if remedy_by_place(e.spot.point if e.spot else None, known.point) == "other_point" and not _gesture(e):
        return None
    return f"nothing came of it, and earlier this worked: {known.action}"


@rule("unusual_gesture", "action", "evidence", Tier.LIKELY + 20)
def unusual_gesture(e: Evidence) -> str | None:
    return f"nothing came of {e.action}, which few controls take" if _gesture(e) else None


@rule("key_had_no_effect", "action", "default", Tier.LIKELY + 60)
def key_had_no_effect(e: Evidence) -> str | None:
    return "the key was delivered, and means nothing here" if e.action and not e.points else None


def _gesture(e: Evidence) -> bool:
    """A double click holds a plain one, so it is not among these."""
    if isinstance(e.action, Click):
        return e.action.button != "left"
    return isinstance(e.action, Scroll | Drag) and e.control is not None
