"""Claude's computer-use loop, with a verdict on each action.

    pip install anthropic
    ANTHROPIC_API_KEY=... python examples/computer_use_anthropic.py MODEL galculator "work out 12 times 34"

Screenshots of the window go to Anthropic.
"""

import sys

import anthropic

import tercet
from tercet.agents import AnthropicComputer

TURNS = 30


def work(client: anthropic.Anthropic, model: str, runtime: tercet.Runtime, task: str) -> str:
    computer = AnthropicComputer(runtime)
    messages = [{"role": "user", "content": task}]
    for _ in range(TURNS):
        message = client.messages.create(
            model=model, max_tokens=4096, tools=computer.tools, messages=messages
        )
        results = computer.answer(message)
        for verdict in computer.verdicts:
            print(verdict)
        if message.stop_reason == "refusal" or not results:
            return "".join(block.text for block in message.content if block.type == "text")
        messages += [{"role": "assistant", "content": message.content}, {"role": "user", "content": results}]
    return f"Not finished after {TURNS} turns."


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    model, window, task = sys.argv[1:]
    with tercet.attach(window, record="runs") as runtime:
        print(work(anthropic.Anthropic(), model, runtime, task))
        print(runtime.blame())
