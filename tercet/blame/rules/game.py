"""All of ours was right, and the program ignored it, hung or lied."""

from tercet.blame.evidence import Evidence
from tercet.blame.messages import said
from tercet.blame.rules.perception import standstill
from tercet.blame.rules.rule import Tier, rule
from tercet.core.verdict import shown
from tercet.sensors.traits import Trait


@rule("program_failed", "game", "evidence", Tier.UNDELIVERED + 70)
def program_failed(e: Evidence) -> str | None:
    return e.fails_if and f"the program showed a failure: `{e.fails_if}`"


@rule("store_disagrees", "game", "evidence", Tier.UNSEEN + 6)
def store_disagrees(e: Evidence) -> str | None:
    """Where the whole postcondition held for a while, the effect was undone."""
    if not e.screen_agreed or e.store_agrees is not False or e.was_true:
        return None
    stored = [
        f"{name} {'is now' if name in e.changed else 'is still'} {shown(now)}"
        for name, now in e.after.items()
        if name in e.stored
    ]
    return f"the screen showed what was expected, but {', '.join(stored)}"


@rule("undone", "game", "evidence", Tier.ANSWERED + 10)
def undone(e: Evidence) -> str | None:
    return "the effect showed, and then the program undid it" if e.was_true and not e.changed else None


@rule("hung", "game", "probe", Tier.ANSWERED + 20, "ping")
def hung(e: Evidence) -> str | None:
    return "the window does not answer a ping" if e.probes["ping"] is False else None


@rule("showed_an_error", "game", "probe", Tier.ANSWERED + 90, "message")
def showed_an_error(e: Evidence) -> str | None:
    line = said("error", e.probes["message"])
    return line and f"the program answered {line!r}"


@rule("claimed_without_effect", "game", "evidence", Tier.ANSWERED + 100)
def claimed_without_effect(e: Evidence) -> str | None:
    still = [name for name in e.after if name not in e.changed]
    if e.changed and still and all(e.after[name] is True for name in e.changed):
        return f"the program showed {e.changes}, yet {', '.join(still)} did not change"
    return None


@rule("said_it_worked", "game", "probe", Tier.ANSWERED + 110, "message")
def said_it_worked(e: Evidence) -> str | None:
    """Where the postcondition is itself about a message, another message is another effect."""
    line = said("success", e.probes["message"])
    awaited = any(Trait.SEARCHES_TEXT in now.traits for _, now in e.sightings)
    if line and not awaited and not any(isinstance(e.after[name], int | float) for name in e.changed):
        still = [name for name in e.after if name not in e.changed]
        return f"the program answered {line!r}, yet {', '.join(still)} did not change" if still else None
    return None


@rule("stopped_drawing", "game", "evidence", Tier.NO_EFFECT + 40)
def stopped_drawing(e: Evidence) -> str | None:
    return standstill(e)


@rule("worked_before", "game", "evidence", Tier.OTHER_EFFECT + 20)
def worked_before(e: Evidence) -> str | None:
    """A key's meaning goes with the focus and the mode, so another effect of it is left to `action`."""
    if e.worked_before is None:
        return None
    if e.silent:
        return "the same action was delivered and worked earlier in this run"
    if e.changed and (e.felt or e.hover == "answers"):
        return f"the same click worked earlier in this run, and now does something else: {e.changes}"
    return None


@rule("ignored_on_target", "game", "evidence", Tier.LIKELY + 40)
def ignored_on_target(e: Evidence) -> str | None:
    if e.spot is not None and not e.blind:
        return "it was delivered on its target, and had no effect"
    if e.spot is not None and (e.felt or e.hover == "answers"):
        return f"the control at {e.spot.point} shows the {'press' if e.felt else 'pointer'}, and does nothing"
    return None
