"""`tercet schema`: the JSON Schema of plans."""

import json
from argparse import Namespace

from tercet.cli.status import Status
from tercet.runtime.plan.subgoal import Plan


def main(arguments: Namespace) -> int:
    print(
        json.dumps(
            {"$schema": "https://json-schema.org/draft/2020-12/schema", **Plan.model_json_schema()}, indent=1
        )
    )
    return Status.CONFIRMED
