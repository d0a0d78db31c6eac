"""A Python class as an agent, and the loop that speaks the protocol for it."""

import abc
import copy
import json
import os
import random
import sys
from collections.abc import Iterable
from typing import Any, TextIO

from ._errors import SparError
from ._game import Action, Game, View, restore_game


class Agent(abc.ABC):
    """Subclass it and write `act`. Each match gets a fresh copy, so none sways the next.

    `game`, `seat`, `seed` and `rng` are set before `start`. The seed is the agent's own, and the
    `random` module and numpy's global generator are seeded from it too."""

    name: str = ""
    """For the results. The default is the class's name."""
    ban: str = ""
    """Tags that it may not use, joined by "+"."""
    repeatable: bool = True
    """False if a clock, or anything else outside the match, sways it."""

    game: Game
    seat: int
    seed: int
    rng: random.Random

    @abc.abstractmethod
    def act(self, view: View) -> Action:
        """Returns one of `view.legal_actions()`, or its number."""

    def start(self) -> None:  # noqa: B027
        """Called before each match."""

    def observe(self, seat: int, action: str) -> None:  # noqa: B027
        """Called in order for each action that this seat could see, its own included."""

    def finish(self, outcome: str, score: float) -> None:  # noqa: B027
        """Called after a match that has a result."""


AgentSource = Agent | type[Agent]


def _begin(source: AgentSource, message: dict[str, Any]) -> Agent:
    seed = message["seed"]
    random.seed(seed + 2**53)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)
    agent = source() if isinstance(source, type) else copy.deepcopy(source)
    agent.game = restore_game(json.dumps(message["rules"]))
    agent.seat, agent.seed, agent.rng = message["seat"], seed, random.Random(seed)
    agent.start()
    return agent


def _choose(agent: Agent, message: dict[str, Any]) -> str:
    view = View(agent.game, agent.seat, bytes.fromhex(message["view_bytes"]))
    view._legal, view._plans = message["legal"], message["plans"]
    action = agent.act(view)
    if isinstance(action, str):
        return action
    if not hasattr(action, "__index__"):
        raise SparError(f"act must return an action's name or number, not {action!r}")
    return agent.game.actions[agent.game.action_number(action)]


def converse(source: AgentSource, lines: Iterable[str], answers: TextIO) -> None:
    for line in lines:
        message = json.loads(line)
        if message["type"] == "hello":
            print(json.dumps({"ready": True, "view_bytes": True}), file=answers, flush=True)
        elif message["type"] == "start":
            agent = _begin(source, message)
        for seen in message.get("seen", ()):
            agent.observe(seen["seat"], seen["action"])
        if message["type"] == "act":
            action = _choose(agent, message)
            sys.stdout.flush()
            print(json.dumps({"action": action}), file=answers, flush=True)
        elif message["type"] == "end":
            agent.finish(message["outcome"], message["score"])


def _fix_hashes() -> None:
    """Starts Python again, if need be, so that a set of names has one order in every process."""
    if os.environ.get("PYTHONHASHSEED") != "0":
        os.execve(sys.executable, sys.orig_argv, {**os.environ, "PYTHONHASHSEED": "0"})


def claim_output() -> TextIO:
    """Keeps standard output for the protocol, and sends all that is printed to standard error."""
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    return answers


def serve(agent: AgentSource) -> None:
    """Makes this script a bot, for the agent `external:command=python3 SCRIPT`."""
    if sys.stdin.isatty() or "ipykernel" in sys.modules:
        raise SparError(
            "serve() is for a script that spar starts; here, give the agent to spar.run or play"
        )
    _fix_hashes()
    converse(agent, sys.stdin, claim_output())
