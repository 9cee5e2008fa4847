"""The input did not arrive as sent."""

from tercet.blame.evidence import Evidence
from tercet.blame.rules.rule import Tier, rule
from tercet.core.actions import Pause


@rule("refused", "execution", "evidence", Tier.UNDELIVERED + 40)
def refused(e: Evidence) -> str | None:
    if not e.receipt or not e.receipt.refused:
        return None
    fate = "cut off after a part of it had been sent" if e.receipt.presses else "held back"
    return f"{e.receipt.refused}, so the input was {fate}"


@rule("no_echo", "execution", "evidence", Tier.UNDELIVERED + 50)
def no_echo(e: Evidence) -> str | None:
    receipt = e.receipt
    if receipt is not None and receipt.lost:
        return f"the window system saw {receipt.echoes} of the {receipt.presses} presses that were sent"
    return None


@rule("held_too_long", "execution", "evidence", Tier.UNDELIVERED + 55)
def held_too_long(e: Evidence) -> str | None:
    """A press that changed nothing would have changed nothing if it had been shorter."""
    if e.receipt is not None and e.receipt.overheld and (e.changed or e.reactions):
        return f"a stall kept the press down {e.receipt.overheld:.1f} s too long, so it may have repeated"
    return None


@rule("went_elsewhere", "execution", "evidence", Tier.UNDELIVERED + 60)
def went_elsewhere(e: Evidence) -> str | None:
    """For input that no guard checked: other code sent it, or the focus guard is off."""
    if e.receipt is None or e.changed or isinstance(e.action, Pause):
        return None
    window, where = (e.receipt.under, "under the pointer") if e.points else (e.receipt.focus, "in focus")
    if window is None or window.ours:
        return None
    # A reaction within the other window is its own.
    if all(window.rect and window.rect.encloses(rect) for rect in e.reactions):
        return f"another window, {window.title!r}, was {where}"
    return None


@rule("pointer_grabbed", "execution", "evidence", Tier.ANSWERED + 50)
def pointer_grabbed(e: Evidence) -> str | None:
    """A click in an open menu reaches it, and a game that holds the pointer all the time takes clicks too."""
    if e.receipt is None or not e.receipt.grabbed or e.spot is None or e.changed:
        return None
    if any(menu.contains(e.spot.point) for menu in e.menus) or (e.felt and not e.menus):
        return None
    return "an open menu held the pointer" if e.menus else "a menu or another program held the pointer"


@rule("never_felt", "execution", "evidence", Tier.NO_EFFECT + 80)
def never_felt(e: Evidence) -> str | None:
    if e.silent and e.felt is False and e.worked_before and e.worked_before.felt:
        return "the control showed the press when it worked before, and showed nothing of this one"
    return None
