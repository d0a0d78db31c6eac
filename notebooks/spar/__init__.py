"""Tournaments, results and games of spar, from Python. The manual is docs/python.md."""

import importlib
from typing import TYPE_CHECKING, Any

from ._agent import Agent, serve
from ._errors import FaultWarning, SparError
from ._game import Game, Result, State, View, games
from ._home import path
from ._player import Player

__all__ = [
    "Agent", "Comparison", "Discovery", "FaultWarning", "Game", "Page", "Player", "Result",
    "Results", "SparError", "State", "Training", "View", "audit", "command", "compare", "discover",
    "games", "import_matches", "load", "path", "play", "plot", "run", "serve", "train",
]  # fmt: skip

# Every bot and the spar command import this package, and should not wait for pandas.
_LATER = {
    "_commands": (
        "Comparison",
        "Discovery",
        "Training",
        "audit",
        "compare",
        "discover",
        "import_matches",
        "play",
        "run",
        "train",
    ),
    "_page": ("Page",),
    "_program": ("command",),
    "_results": ("Results", "load"),
}

if TYPE_CHECKING:
    from . import plot
    from ._commands import (
        Comparison,
        Discovery,
        Training,
        audit,
        compare,
        discover,
        import_matches,
        play,
        run,
        train,
    )
    from ._page import Page
    from ._program import command
    from ._results import Results, load
else:

    def __getattr__(name: str) -> Any:
        if name in ("plot", "envs", "engine"):
            return importlib.import_module(f".{name}", __name__)
        for module, names in _LATER.items():
            if name in names:
                return getattr(importlib.import_module(f".{module}", __name__), name)
        raise AttributeError(f"module 'spar' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
