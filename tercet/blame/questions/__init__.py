"""The questions that are asked of a refuted action. Each looks at the evidence alone, and yields clues."""

from collections.abc import Callable, Iterable

from tercet.blame.clues import Clue
from tercet.blame.evidence import Evidence, Probe
from tercet.blame.questions import answer, delivery, effect, place, precedent, reading

Question = Callable[[Evidence], Iterable[Clue]]

# Grouped by the probes that they need, the cheapest first. The last group moves the pointer.
QUESTIONS: tuple[tuple[tuple[Probe, ...], tuple[Question, ...]], ...] = (
    ((), (delivery.was_it_sent, delivery.did_it_arrive, answer.what_the_sensors_say, reading.was_it_misread)),
    (("look_alike", "ping"), (delivery.was_the_target_there, answer.is_it_alive)),
    (
        ("locate", "controls", "board", "read_again", "what_if", "changes"),
        (
            place.was_it_on_the_target,
            place.was_the_way_free,
            reading.does_it_show_after_all,
            answer.what_did_it_say,
            effect.was_it_overdone,
        ),
    ),
    (
        ("hover",),
        (
            place.what_lay_there,
            answer.is_it_drawing,
            precedent.has_it_worked,
            effect.what_else_happened,
            effect.why_nothing_happened,
        ),
    ),
)
