"""The parts of `tercet run` that have to do with a model: its seat, and `--goal`."""

import os
from argparse import Namespace
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from tercet.api.runtime import Runtime
from tercet.cli.output import Output
from tercet.core.actions import describe
from tercet.core.errors import TercetError
from tercet.core.verdict import HandedOff, Result
from tercet.runtime.plan.planfile import PlanFile, load_plan
from tercet.runtime.plan.subgoal import Plan, Subgoal
from tercet.sensors.values import Params

if TYPE_CHECKING:
    from tercet.agents import Seat

KEY = "TERCET_MODEL_KEY"
# A vendor's own variable is used only for that vendor's host, so that a local server never sees its key.
VENDORS = {"api.openai.com": "OPENAI_API_KEY", "api.anthropic.com": "ANTHROPIC_API_KEY"}


def plan_of(arguments: Namespace, output: Output) -> PlanFile:
    """With a goal, a plan needs no steps, and flags may stand in for it."""
    environment = {key: getattr(arguments, key) for key in ("window", "sensors", "world")}
    environment = {key: value for key, value in environment.items() if value is not None}
    if arguments.plan is not None and environment:
        raise TercetError(
            f"--{next(iter(environment))} is for a goal without a plan; write it in {arguments.plan}"
        )
    if arguments.goal is None:
        if arguments.plan is None:
            raise TercetError('give a PLAN, or --goal "what to bring about" and a model')
        if arguments.until is not None:
            raise TercetError("--until goes with --goal")
        return load_plan(arguments.plan, warn=output.warn)
    if arguments.each:
        raise TercetError("--each goes with a plan's steps, not with --goal")
    if {"window", "world"} <= environment.keys():
        raise TercetError("give --window or --world, not both")
    loaded = load_plan(arguments.plan or environment, needs_steps=False, warn=output.warn)
    if loaded.plan.before or loaded.plan.after:
        raise TercetError(f"{loaded.path}: `before` and `after` go with a plan's steps, not with --goal")
    return loaded


def seat_of(arguments: Namespace) -> "Seat | None":
    url, name = arguments.model_url, arguments.model
    if url is None and name is None and arguments.goal is None:
        return None
    if url is None or name is None:
        raise TercetError(
            "a model needs --model NAME and --model-url URL, such as http://127.0.0.1:8080/v1; "
            "there is no default address"
        )
    from tercet.agents import AnthropicMessages, OpenAICompatible, Seat
    from tercet.agents.seat.goal import check_goal

    if arguments.goal is not None:
        check_goal(arguments.goal)
    OpenAICompatible(url, name)  # checks the address before it is taken apart
    parts = urlsplit(url)
    host = parts.hostname if parts.scheme == "https" else None
    key = os.environ.get(KEY) or os.environ.get(VENDORS.get(host or "", KEY))
    api = arguments.model_api or ("anthropic" if host == "api.anthropic.com" else "openai")
    return Seat(
        (AnthropicMessages if api == "anthropic" else OpenAICompatible)(url, name, key),
        calls=arguments.model_calls,
        seconds=arguments.model_seconds,
        timeout=arguments.model_timeout,
        roles=[role.strip() for role in arguments.model_roles.lower().split(",") if role.strip()],
        pictures=not arguments.no_pictures,
    )


def run_goal(
    runtime: Runtime, arguments: Namespace, seat: "Seat", plan: Plan, params: Params, output: Output
) -> Result:
    from tercet.agents.seat.goal import GOAL, reach

    def tell(subgoal: Subgoal) -> None:
        actions = describe(subgoal.do)
        output.record({"event": "proposal", "step": subgoal.name, "do": actions, "expect": subgoal.expect})
        output.say((f"> {'the model':<12}", "cyan"), f" {actions}, expecting {subgoal.expect}")

    params = plan.with_defaults(params)
    try:
        return reach(
            runtime, arguments.goal, seat, until=arguments.until, plan=plan, params=params, on_proposal=tell
        )
    except KeyboardInterrupt:
        return HandedOff(step=GOAL, why="it was interrupted", unknown=True)


def tell_spending(seat: "Seat", output: Output) -> None:
    spent = seat.spent
    counts = {"calls": spent.calls, "repairs": spent.repairs, "unanswered": spent.unanswered}
    output.record({"event": "model", **counts, "waited_ms": round(spent.seconds * 1000)})
    output.say(
        ("Model: ", "bold"),
        ", ".join(f"{name} {count}" for name, count in counts.items()),
        f", {spent.seconds:.1f} s",
    )
