"""The flags for a model, its goal, and what it is to drive."""

import argparse
from typing import Any

from tercet.cli.arguments.common import number


def add_model(command: argparse.ArgumentParser) -> None:
    goal = command.add_argument_group("a goal in words, after the plan's steps or with no plan")
    goal.add_argument("--goal", metavar="TEXT", help="what the model is to bring about")
    goal.add_argument("--until", metavar="EXPR", help="what shows that it has; else the model names that")
    add_environment(goal)
    seat = command.add_argument_group("the model; its key is read from TERCET_MODEL_KEY")
    seat.add_argument("--model", metavar="NAME", help="as the server knows it")
    seat.add_argument("--model-url", metavar="URL", help="such as http://127.0.0.1:8080/v1")
    seat.add_argument(
        "--model-api",
        type=str.lower,
        choices=("openai", "anthropic"),
        help="its wire format (default openai)",
    )
    seat.add_argument("--model-calls", type=int, default=50, metavar="N", help="most requests (default 50)")
    for name, default, what in (("seconds", 900, "in all"), ("timeout", 60, "for one question")):
        seat.add_argument(
            f"--model-{name}",
            type=number,
            default=default,
            metavar="SECONDS",
            help=f"most time {what} (default {default})",
        )
    seat.add_argument(
        "--model-roles",
        default="advise,choose,attribute",
        metavar="LIST",
        help="what the runtime may ask by itself (default advise,choose,attribute)",
    )
    seat.add_argument("--no-pictures", action="store_true", help="send the screen's text, and no picture")


def add_environment(flags: Any) -> None:
    flags.add_argument(
        "--window", metavar="NAME", help="part of a title, or a class (default: the whole screen)"
    )
    flags.add_argument("--sensors", metavar="FILE", help="sensors to begin with")
    flags.add_argument(
        "--world", metavar="NAME", help="an emulated world, such as desk, in place of the desktop"
    )
