"""PettingZoo and Gymnasium environments for every game. They need the extra `rl`.

An action is a position in `game.actions`. The only reward is the seat's score, from 0 to 1, at the
end. An illegal action forfeits the match, as in a tournament."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ._agent import Agent
from ._errors import SparError
from ._game import Game, State
from ._player import Player, Spec
from ._screen import MODES, Screen

try:
    import gymnasium
    from gymnasium import spaces
    from gymnasium.utils import EzPickle, seeding
    from pettingzoo import AECEnv

    from ._batch import Batch, numbers
except ImportError as error:
    raise ImportError(f"spar.envs needs `pip install gymnasium pettingzoo`: {error}") from error

__all__ = ["GymnasiumEnv", "PettingZooEnv", "make_vec"]

Observation = NDArray[np.float32]
_METADATA = {"render_modes": MODES, "render_fps": 4}
_SEEDS = 2**53
_DEALS = 1000


def _game(game: Game | str, params: Mapping[str, Any] | None) -> Game:
    if isinstance(game, Game) and params:
        raise SparError("a Game has its parameters already; give a name to use `params`")
    return game if isinstance(game, Game) else Game(game, params)


def _opponents(game: Game, opponent: Spec | Sequence[Spec]) -> list[Any]:
    others = game.seats - 1
    is_list = isinstance(opponent, Iterable) and not isinstance(opponent, str | Mapping | Agent)
    specs = list(cast(Iterable[Spec], opponent)) if is_list else [opponent] * others
    if len(specs) != others:
        raise SparError(f"opponent: {game.name} has {others} other seats, not {len(specs)}")
    return specs


def _is_legal(state: State, action: Any) -> bool:
    return state.game.actions[state.game.action_number(action)] in state.legal_actions()


def _ending(state: State, seat: int) -> dict[str, Any]:
    result = state.results()[seat]
    return {"status": "ok", "end": state.ending, **result._asdict(), "metrics": state.metrics(seat)}


def _match_seeds(seed: int | None, rng: np.random.Generator) -> Iterable[int]:
    """The seed asked for, and others in case that match ends with nothing to decide."""
    if seed is not None:
        yield seed
    for _ in range(_DEALS):
        yield int(rng.integers(_SEEDS))
    raise SparError(f"{_DEALS} matches in a row ended before there was anything to decide")


class PettingZooEnv(AECEnv, EzPickle):  # type: ignore[misc]
    """Every seat is an agent, from `seat_0`. Seats need not take turns: follow `agent_iter`."""

    def __init__(
        self,
        game: Game | str,
        params: Mapping[str, Any] | None = None,
        *,
        render_mode: str | None = None,
    ) -> None:
        EzPickle.__init__(self, game, params, render_mode=render_mode)
        AECEnv.__init__(self)
        self.game = _game(game, params)
        self._screen = Screen(render_mode)
        self.render_mode = render_mode
        self.metadata = {**_METADATA, "name": f"{self.game.name}_v0", "is_parallelizable": False}
        self.possible_agents = [f"seat_{seat}" for seat in range(self.game.seats)]
        actions = len(self.game.actions)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=numbers(self.game.observation_size),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._rng = seeding.np_random()[0]

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = seeding.np_random(seed)[0]
        deals = map(self.game.new_state, _match_seeds(seed, self._rng))
        self.match = next(state for state in deals if not state.is_over)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = f"seat_{self.match.mover}"
        self._screen.reset()
        self._show()

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        view = self.match.view(self.possible_agents.index(agent))
        return {"observation": view.observation(), "action_mask": view.action_mask()}

    def _forfeit(self) -> dict[str, dict[str, Any]]:
        is_duel = self.game.seats == 2 and not self.game.is_cooperative
        infos = {
            each: {"status": "opponent_fault", "score": float(is_duel)} for each in self.agents
        }
        return {**infos, self.agent_selection: {"status": "illegal", "score": 0.0}}

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if not _is_legal(self.match, action):
            self.infos = self._forfeit()
        else:
            self.match.apply(action)
            if not self.match.is_over:
                self.agent_selection = f"seat_{self.match.mover}"
                self._show()
                return
            self.infos = {each: _ending(self.match, seat) for seat, each in enumerate(self.agents)}
        self.terminations = dict.fromkeys(self.agents, True)
        self.rewards = {agent: info["score"] for agent, info in self.infos.items()}
        self._accumulate_rewards()
        self._show()

    def render(self) -> Any:
        """The selected agent's view."""
        seat = self.possible_agents.index(self.agent_selection)
        return self._screen.render(self.match.view(seat))

    def close(self) -> None:
        """There is nothing to release."""


class GymnasiumEnv(gymnasium.Env[Observation, Any], EzPickle):
    """One seat against, or beside, other agents.

    `opponent` is one spec or `spar.Agent` for all the other seats, or a list with one for each.
    Unless `seat` is given, each match draws it. The mask is `info["action_mask"]`, and
    `action_masks()`."""

    metadata = _METADATA

    def __init__(
        self,
        game: Game | str,
        params: Mapping[str, Any] | None = None,
        *,
        opponent: Spec | Sequence[Spec] = "random",
        seat: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        EzPickle.__init__(self, game, params, opponent=opponent, seat=seat, render_mode=render_mode)
        self.game = _game(game, params)
        self._screen = Screen(render_mode)
        self.render_mode = render_mode
        self._players = [Player(self.game, spec) for spec in _opponents(self.game, opponent)]
        self._fixed_seat = None if seat is None else self.game._rules.checked_seat(seat)
        self._is_playing = False
        self.action_space = spaces.Discrete(len(self.game.actions))
        self.observation_space = numbers(self.game.observation_size)

    def _take(self, action: Any) -> None:
        for player in self._players:
            player.observe(self.match, action)
        self.match.apply(action)

    def _let_others_play(self) -> None:
        while (mover := self.match.mover) is not None and mover != self.seat:
            self._take(self._players[mover - (mover > self.seat)].act(self.match))
        for player in self._players if self.match.is_over else ():
            player.finish(self.match)

    def _look(self, **info: Any) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        view = self.match.view(self.seat)
        return view.observation(), {"action_mask": view.action_mask(), "seat": self.seat, **info}

    def action_masks(self) -> NDArray[np.bool_]:
        return self.match.view(self.seat).action_mask().astype(bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        drawn = int(self.np_random.integers(self.game.seats))
        self.seat = drawn if self._fixed_seat is None else self._fixed_seat
        for match_seed in _match_seeds(seed, self.np_random):
            self.match = self.game.new_state(match_seed)
            for number, player in enumerate(self._players):
                player.start(number + (number >= self.seat), match_seed)
            self._let_others_play()
            if not self.match.is_over:
                break
        self._is_playing = True
        self._screen.reset()
        return self._look()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded("call reset() to begin a match")
        ending: dict[str, Any] = {"status": "illegal", "score": 0.0}
        if _is_legal(self.match, action):
            self._take(action)
            self._let_others_play()
            ending = _ending(self.match, self.seat) if self.match.is_over else {}
        self._is_playing = not ending
        observation, info = self._look(**ending)
        return observation, ending.get("score", 0.0), bool(ending), False, info

    def render(self) -> Any:
        return self._screen.render(self.match.view(self.seat))


def make_vec(
    num_envs: int,
    game: Game | str,
    params: Mapping[str, Any] | None = None,
    *,
    opponent: Spec | Sequence[Spec] = "random",
    render_mode: str | None = None,
    **options: Any,
) -> "gymnasium.vector.VectorEnv[Any, Any, Any]":
    """So many of `GymnasiumEnv` as one batch in C, which also takes `inputs`, `moves` and `dense`.

    Only Python can draw, or play a `spar.Agent`, so with either they are stepped one by one."""
    rules = _game(game, params)
    specs = _opponents(rules, opponent)
    if render_mode is None and all(isinstance(spec, str | Mapping) for spec in specs):
        return Batch(num_envs, rules, specs, **options)
    return gymnasium.vector.SyncVectorEnv(
        [lambda: GymnasiumEnv(rules, opponent=specs, render_mode=render_mode, **options)] * num_envs
    )


gymnasium.register(
    "spar/Game-v0", entry_point="spar.envs:GymnasiumEnv", vector_entry_point="spar.envs:make_vec"
)
