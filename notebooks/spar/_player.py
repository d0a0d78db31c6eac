"""Agents that this process seats and asks for their moves."""

import ctypes as c
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _native as native
from ._agent import AgentSource
from ._errors import SparError
from ._game import Action, Game, State, checked_seed
from ._json import dumps
from ._native import checked, library

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Spec = str | Mapping[str, Any] | AgentSource

# A search returns to Python this often, so that Ctrl-C is seen. That never changes its choice.
_SLICE = 2000


def _free(player: int, agent: int, game: Game) -> None:
    """It holds the game, whose rules must outlive the agent."""
    library().spar_player_free(player)
    library().spar_agent_free(agent)


def _pack(source: AgentSource, owner: object) -> dict[str, Any]:
    """A class plays in a process of its own, as in a run. So it chooses alike, and the seeding of
    its global generators leaves the caller's alone."""
    # Every bot imports this module, and should not wait for these.
    import shutil
    import tempfile

    from ._packing import is_agent, pack

    if not is_agent(source):
        raise SparError(f"expected an agent's name, a dict or a spar.Agent, found {source!r}")
    folder = Path(tempfile.mkdtemp(prefix="spar-"))
    weakref.finalize(owner, shutil.rmtree, folder, ignore_errors=True)
    return pack(source, folder)


class Player:
    """An agent such as "mcts:iterations=50", or a `spar.Agent`, in one seat. It gets only that
    seat's view.

    With the match's seed, it chooses just as it would in a tournament."""

    def __init__(
        self, game: Game, spec: Spec, seat: SupportsIndex = 0, seed: SupportsIndex = 1
    ) -> None:
        if not isinstance(spec, str | Mapping):
            spec = _pack(spec, self)
        text = spec if isinstance(spec, str) else dumps(spec)
        agent = checked(library().spar_agent_new, game._rules, text.encode())
        try:
            self._player = checked(library().spar_player_new, agent)
        except SparError:
            library().spar_agent_free(agent)
            raise
        weakref.finalize(self, _free, self._player, agent, game)
        self.game = game
        self.start(seat, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a spar.Player cannot be copied or pickled; make another")

    def start(self, seat: SupportsIndex, seed: SupportsIndex) -> None:
        """Begins another match."""
        self.seat = self.game._seat(seat)
        library().spar_player_start(self._player, self.seat, checked_seed(seed))

    def _own(self, state: State) -> Any:
        if not isinstance(state, State) or state.game._saved != self.game._saved:
            raise SparError("a player needs a State of its own game and parameters")
        return state._bytes

    def act(self, state: State) -> str:
        """Its choice, in a state where it is the mover."""
        raw = self._own(state)
        if state.mover != self.seat:
            raise SparError(f"it is not seat {self.seat}'s turn")
        while (action := library().spar_player_think(self._player, raw, _SLICE)) < native.NO_ACTION:
            pass
        if action == native.NO_ACTION:
            why = c.c_char_p()
            library().spar_player_status(self._player, c.byref(why))
            raise SparError(f"the agent forfeits: {(why.value or b'').decode(errors='replace')}")
        return self.game.actions[int(action)]

    def statistics(self) -> "tuple[NDArray[np.int64], NDArray[np.float64]]":
        """For each of the game's actions, how often a search tried it in its last `act`, and its
        mean value, which is NaN without a visit. A choice that took no search has no visits."""
        import numpy as np

        count = len(self.game.actions)
        visits, values = np.empty(count, np.int64), np.empty(count, np.float64)
        library().spar_player_statistics(self._player, visits.ctypes.data, values.ctypes.data)
        values[visits == 0] = np.nan
        return visits, values

    def observe(self, state: State, action: Action) -> None:
        """Call it for every action of every seat, before the action is applied."""
        raw, number = self._own(state), self.game.action_number(action)
        if self.game.actions[number] not in state.legal_actions():
            raise SparError(f"{self.game.actions[number]!r} is not legal now")
        library().spar_player_observe(self._player, raw, number)

    def finish(self, state: State) -> None:
        """Tells it how the match ended."""
        self._own(state)
        library().spar_player_finish(self._player, c.byref(state._results()[self.seat]))
