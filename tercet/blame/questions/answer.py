"""Is the program alive, and what did it answer?"""

from collections.abc import Iterator

from tercet.blame import messages
from tercet.blame.clues import Clue, Weight
from tercet.blame.evidence import Evidence
from tercet.blame.looks import is_coloured
from tercet.core.actions import Click
from tercet.core.verdict import shown
from tercet.sensors.traits import Trait


def what_the_sensors_say(e: Evidence) -> Iterator[Clue]:
    still = [name for name in e.after if name not in e.changed]
    if e.fails_if:
        if e.receipt is None or not (e.receipt.refused or e.receipt.lost):
            yield Clue("program_failed", Weight.PROOF, f"the program showed a failure: `{e.fails_if}`")
    elif e.was_true and isinstance(e.action, Click) and e.action.count > 1:
        yield Clue(
            "effect_came_twice", Weight.SHOWN, "the first click had the effect, and the next spoilt it"
        )
    elif e.was_true and not e.changed:
        yield Clue("undone", Weight.SHOWN, "the effect showed, and then the program undid it")
    elif e.screen_agreed and e.store_agrees is False and not e.was_true:
        stored = ", ".join(
            f"{name} {'is still' if name in still else 'is now'} {shown(now)}"
            for name, now in e.after.items()
            if name in e.stored
        )
        yield Clue("store_disagrees", Weight.SHOWN, f"the screen showed what was expected, but {stored}")
    elif e.changed and still and all(e.after[name] is True for name in e.changed):
        because = f"the program showed {e.changes}, yet {', '.join(still)} did not change"
        yield Clue("claimed_without_effect", Weight.LIKELY, because)


def is_it_alive(e: Evidence) -> Iterator[Clue]:
    if e.probes["ping"] is False and e.miss is None:
        yield Clue("hung", Weight.SHOWN, "the window does not answer a ping")


def what_did_it_say(e: Evidence) -> Iterator[Clue]:
    message = messages.among(e.seen, getattr(e.action, "text", ""))
    if message is None or _is_help_text(e, message):
        return
    because = f"the program answered {message.text!r}"
    still = [name for name in e.after if name not in e.changed]
    counted = any(isinstance(e.after[name], int | float) for name in e.changed)
    if message.kind == "request":
        yield Clue("asks_for_a_step", Weight.SHOWN, because)
    elif message.kind == "objection":
        yield Clue("rejected_the_input", Weight.SHOWN, because)
    elif message.kind != "success":
        yield Clue("showed_an_error", Weight.SHOWN, because, "plan" if message.kind == "error" else None)
    elif still and not counted and not _awaits_words(e):
        yield Clue("said_it_worked", Weight.SHOWN, f"{because}, yet {', '.join(still)} did not change")


def _is_help_text(e: Evidence, message: messages.Message) -> bool:
    """A click at wrong coordinates may open another form, whose uncoloured hints read like complaints."""
    if (
        message.alone
        or message.kind not in ("request", "objection")
        or not e.at_bare_point
        or e.pictures is None
    ):
        return False
    return not is_coloured(e.pictures[1], message.rect)


def _awaits_words(e: Evidence) -> bool:
    """Where the postcondition is itself about a message, another message is another effect."""
    return any(Trait.SEARCHES_TEXT in now.traits for _, now in e.sightings)


def is_it_drawing(e: Evidence) -> Iterator[Clue]:
    """For a picture that has not changed at all, although it should have."""
    if not e.frozen or e.hover not in (None, "frozen") or e.halted:
        return
    if e.was_animated:
        sign = "the picture, which moved by itself until the action, has stood still since"
    elif e.hover == "frozen" and e.worked_before and e.worked_before.felt and e.on_control:
        sign = "the picture shows neither the press, as it did before, nor a hover on any control"
    else:
        if e.hover == "frozen" and e.on_control and e.probes["ping"]:
            because = "the window answers a ping, yet no control shows the pointer or the press"
            yield Clue("stale_capture", Weight.USUAL, because, rival="plan")
        return
    if e.probes["ping"]:
        yield Clue("stale_capture", Weight.SHOWN, f"the window answers a ping, yet {sign}")
    else:
        yield Clue("stopped_drawing", Weight.SHOWN, sign)
