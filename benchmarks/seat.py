"""How often a model names the true cause of a failure, beside the rules.

    python -m benchmarks.seat --model NAME --model-url http://127.0.0.1:8080/v1 [--each 10]

The failures are those of the blame battery's desk, and the truth is its oracle's. The model is asked about
the same number for each cause, whatever the rules made of them; and about every other one met on the way that
the rules could not explain, which are the only ones that a seat is asked about in use.
"""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tercet.agents import AnthropicMessages, ModelError, OpenAICompatible, Seat
from tercet.api.wiring import assemble
from tercet.bench.battery import Run, load_battery
from tercet.bench.environments import open_environment
from tercet.bench.oracle import Tap, Verdicts, judge_actions
from tercet.bench.reading import BenchReaders
from tercet.core.verdict import CAUSES, Refuted
from tercet.core.workers import InlineWorkers
from tercet.review.intervals import interval
from tercet.runtime.plan.planfile import Places, PlanFile
from tercet.runtime.recovery import Recovery
from tercet.runtime.settings import Settings
from tercet.sensors.atlas import Atlas
from tercet.sensors.instruments import Instruments
from tercet.sensors.program import Program
from tercet.sensors.syntax import Source


@dataclass
class Answer:
    truth: str
    rules: str
    basis: str
    model: str | None
    sampled: bool  # it is one of the equal number for each cause


def failures(run: Run) -> Iterator[tuple[Refuted, str]]:
    """Each first verdict whose true cause the oracle knows. No recovery follows, since none is scored."""
    verdicts, settings = (
        Verdicts(),
        Settings(recovery=Recovery(retry=False, alternatives=False), seed=run.seed),
    )
    with open_environment(run.arm, run.seed, run.faults()) as world:
        instruments = Instruments(Atlas(files=world.atlas), InlineWorkers(), BenchReaders())
        program = Program(Source(run.sensors or world.sensors), instruments)
        tap = Tap(world.ports, world.facts, world.ports.clock.now)
        with assemble(tap.ports(), program, settings, rate=run.arm.rate, on_event=verdicts.write) as runtime:
            runtime.run(PlanFile(run.plan(), Places("agent")), run.params)
            records = judge_actions(verdicts, tap, run.arm.oracle, world.fired, run.case.mistake)
    for action, record in zip(verdicts.actions, records, strict=True):
        if record["cause"] and record["outcome"] == "refuted" and isinstance(action.first, Refuted):
            yield action.first, record["cause"]


def survey(seat: Seat, each: int) -> Iterator[Answer]:
    taken, causes = Counter(), {}
    for run in load_battery("blame").runs():
        if min(taken[cause] for cause in CAUSES) >= each:
            return
        if run.arm.world != "desk" or taken[causes.get(run.case.name)] >= each:
            continue
        for verdict, truth in failures(run):
            causes[run.case.name], sampled = truth, taken[truth] < each
            if not sampled and verdict.basis != "default":
                continue
            taken[truth] += sampled
            try:
                cause, because = seat.attribute(verdict) or (None, "there was no picture")
            except ModelError as error:
                cause, because = None, str(error)
            print(
                f"{run.case.name}: {truth}; rules {verdict.cause}; model {cause}, {because}", file=sys.stderr
            )
            yield Answer(truth, verdict.cause, verdict.basis, cause, sampled)


def score(answers: list[Answer], who: str) -> str:
    right = sum(getattr(answer, who) == answer.truth for answer in answers)
    low, high = interval(right, len(answers))
    return f"{who} {right} of {len(answers)} ({low:.0%} to {high:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", required=True)
    parser.add_argument("--model-url", required=True)
    parser.add_argument("--model-api", choices=("openai", "anthropic"), default="openai")
    parser.add_argument("--no-pictures", action="store_true")
    parser.add_argument("--each", type=int, default=10, help="failures for each cause (default 10)")
    flags = parser.parse_args()
    client = AnthropicMessages if flags.model_api == "anthropic" else OpenAICompatible
    model = client(flags.model_url, flags.model, os.environ.get("TERCET_MODEL_KEY"))
    seat = Seat(model, calls=100 * flags.each, seconds=24 * 3600, timeout=600, pictures=not flags.no_pictures)

    answers = list(survey(seat, flags.each))
    sample = [answer for answer in answers if answer.sampled]
    unexplained = [answer for answer in answers if answer.basis == "default"]
    for title, group in (("all causes alike", sample), ("basis default", unexplained)):
        print(f"{title}: {score(group, 'model')}; {score(group, 'rules')}")
    for cause in CAUSES:
        said = Counter(answer.model or "nothing" for answer in sample if answer.truth == cause)
        print(f"  {cause:<10} the model said {', '.join(f'{name} {n}' for name, n in said.most_common())}")
    print(seat.spent)


if __name__ == "__main__":
    main()
