#!/usr/bin/env python3
"""A bot that plays any game at random. docs/protocol.md defines the messages.

spar play pig --agent 'external:command=python3 docs/examples/bot.py' --agent hold20 --trace
"""

import json
import random
import sys
from typing import Any

Message = dict[str, Any]


def choose(turn: Message, rng: random.Random) -> Message:
    """Your own idea goes here. turn["view"] and turn["features"] describe the position."""
    if turn["plans"]:
        return {"plan": rng.choice(turn["plans"])}
    return {"action": rng.choice(turn["legal"]), "note": f"one of {len(turn['legal'])}"}


def main() -> None:
    rng = random.Random()
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            print(json.dumps({"ready": True}), flush=True)
        elif message["type"] == "start":
            # One process plays many matches. Starting each from its seed keeps them repeatable.
            rng.seed(message["seed"])
        elif message["type"] == "act":
            print(json.dumps(choose(message, rng)), flush=True)


if __name__ == "__main__":
    main()
