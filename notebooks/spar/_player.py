"""Agents that this process seats and asks for their moves."""

import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex

from ._agent import AgentSource
from ._errors import SparError
from ._game import Action, Game, State, checked_seed
from ._json import dumps

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Spec = str | Mapping[str, Any] | AgentSource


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
        self._player = game._rules.new_player(text.encode())
        # A bot's process has to end even if this object lasts until Python does.
        weakref.finalize(self, self._player.close)
        self.game = game
        self.start(seat, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a spar.Player cannot be copied or pickled; make another")

    def start(self, seat: SupportsIndex, seed: SupportsIndex) -> None:
        """Begins another match."""
        self.seat = self.game._rules.checked_seat(seat)
        self._player.start(self.seat, checked_seed(seed))

    def _check(self, state: State) -> None:
        if not isinstance(state, State) or state.game._saved != self.game._saved:
            raise SparError("a player needs a State of its own game and parameters")

    def act(self, state: State) -> str:
        """Its choice, in a state where it is the mover."""
        self._check(state)
        if state.mover != self.seat:
            raise SparError(f"it is not seat {self.seat}'s turn")
        return self.game.actions[self._player.act(state._block)]

    def statistics(self) -> "tuple[NDArray[np.int64], NDArray[np.float64]]":
        """For each of the game's actions, how often a search tried it in its last `act`, and its
        mean value, which is NaN without a visit. A choice that took no search has no visits."""
        import numpy as np

        counts, means = self._player.statistics()
        visits, values = np.frombuffer(counts, np.int64), np.frombuffer(means, np.float64)
        values[visits == 0] = np.nan
        return visits, values

    def observe(self, state: State, action: Action) -> None:
        """Call it for every action of every seat, before the action is applied."""
        self._check(state)
        number = self.game.action_number(action)
        if self.game.actions[number] not in state.legal_actions():
            raise SparError(f"{self.game.actions[number]!r} is not legal now")
        self._player.observe(state._block, number)

    def finish(self, state: State) -> None:
        """Tells it how the match ended."""
        self._check(state)
        self._player.finish(state._finished())
