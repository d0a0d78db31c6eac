"""Lets spar play a game that is written in Python and keeps its own loop. See docs/engines.md.

This file needs nothing else of spar, so a game may carry a copy."""

import json
import math
import os
import random
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, BinaryIO

# numpy's numbers and arrays have `tolist`, and anything else that JSON lacks is shown as text.
_encode = json.JSONEncoder(
    separators=(",", ":"), default=lambda value: getattr(value, "tolist", value.__str__)()
).encode


def _send(out: BinaryIO, message: Mapping[str, Any]) -> None:
    out.write(_encode(message).encode() + b"\n")
    out.flush()


def _receive() -> Any:
    line = sys.stdin.buffer.readline()
    return json.loads(line) if line else None


def _finite(metrics: Mapping[str, float]) -> dict[str, float]:
    """JSON has no NaN, which is what a mean of nothing gives."""
    return {
        name: value
        for name, value in metrics.items()
        if value == value and value not in (math.inf, -math.inf)
    }


class Match:
    """One match that spar asks for. `seats` has a bot's name, or None where spar plays."""

    def __init__(self, message: Mapping[str, Any], out: BinaryIO) -> None:
        self.seed: int = message["seed"]
        self.params: dict[str, Any] = message["params"]
        self.seats: list[str | None] = message["seats"]
        self._out = out

    def act(
        self,
        seat: int,
        legal: Iterable[str],
        features: Mapping[str, float] | None = None,
        view: object = None,
    ) -> str:
        """Asks spar for a seat's action. Show it only what that seat may know."""
        act = {"type": "act", "seat": seat, "legal": list(legal), "features": features}
        _send(self._out, act if view is None else {**act, "view": view})
        answer = _receive()
        if answer is None:
            sys.exit()
        return str(answer["action"])

    def finish(
        self,
        scores: Sequence[float],
        metrics: Sequence[Mapping[str, float]] = (),
        end: str | None = None,
        ticks: int | None = None,
    ) -> None:
        """Gives each seat's score, from 0 to 1, and its metrics."""
        seats = [
            {"score": score, "metrics": _finite(metrics[seat]) if metrics else {}}
            for seat, score in enumerate(scores)
        ]
        _send(self._out, {"type": "result", "seats": seats, "end": end, "ticks": ticks})


def matches(*, name: str, seats: int, **declared: Any) -> Iterator[Match]:
    """Answers spar's hello with these fields, and yields each match until there are no more.

    Before each it seeds `random`, and numpy's global generator. What the game prints goes to
    standard error from here on."""
    sys.stdout.flush()
    with os.fdopen(os.dup(1), "wb") as out:
        os.dup2(2, 1)
        while message := _receive():
            if message["type"] == "hello":
                out.write(b"\n")  # In case a banner had no line end.
                _send(out, {"name": name, "seats": seats, **declared})
            elif message["type"] == "match":
                random.seed(message["seed"])
                if "numpy" in sys.modules:
                    sys.modules["numpy"].random.seed(message["seed"] % 2**32)
                yield Match(message, out)
