"""OpenSpiel's C++ MCTSBot. As a program, it plays connect_four as an external agent.

Its argument is the simulations for each move. At the end it writes its moves and their CPU seconds
to a file, cpu.<pid>.
"""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

import pyspiel

# What OpenSpiel's own examples use, for returns from -1 to 1.
EXPLORATION = 2.0
MEMORY_MB = 1000


def new_bot(game: Any, simulations: int, solves: bool, seed: int) -> Any:
    seed %= 2**31
    one_rollout = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(
        game, one_rollout, EXPLORATION, simulations, MEMORY_MB, solves, seed, False
    )


def main(simulations: int) -> None:
    game = pyspiel.load_game("connect_four")
    moves, seconds = 0, 0.0
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            print(json.dumps({"ready": True}), flush=True)
        elif message["type"] == "start":
            state = game.new_initial_state()
            bot = new_bot(game, simulations, True, message["seed"])
        elif message["type"] == "act":
            for seen in message["seen"]:
                state.apply_action(int(seen["action"]))
            # Only the search counts, so that it does not pay for Python or the protocol.
            before = time.process_time()
            action = bot.step(state)
            seconds += time.process_time() - before
            moves += 1
            print(json.dumps({"action": str(action)}), flush=True)
    Path(f"cpu.{os.getpid()}").write_text(json.dumps({"moves": moves, "seconds": seconds}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
