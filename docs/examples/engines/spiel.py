"""Any sequential game of OpenSpiel (pip install open_spiel), by its name.

As in: python3 spiel.py 'pig(winscore=30)'. An action is OpenSpiel's number for it."""

import random
import sys
from typing import Any

import pyspiel

from spar.engine import Match, matches

MOST_FEATURES = 1000
SIMULATIONS = 100


def features_of(game: Any) -> list[str]:
    """The cells of the tensor that a player sees, unless there are too many."""
    kind = game.get_type()
    size = 0
    if kind.provides_information_state_tensor:
        size = game.information_state_tensor_size()
    elif kind.provides_observation_tensor:
        size = game.observation_tensor_size()
    return [f"cell_{i}" for i in range(size if size <= MOST_FEATURES else 0)]


def ask(match: Match, game: Any, state: Any, names: list[str]) -> int:
    kind = game.get_type()
    cells = []
    if names and kind.provides_information_state_tensor:
        cells = state.information_state_tensor()
    elif names:
        cells = state.observation_tensor()
    view = None
    if kind.provides_observation_string:
        view = state.observation_string()
    elif kind.provides_information_state_string:
        view = state.information_state_string()
    features = {name: cell for name, cell in zip(names, cells, strict=True) if cell}
    return int(match.act(state.current_player(), map(str, state.legal_actions()), features, view))


def search(game: Any, state: Any) -> int:
    """OpenSpiel's own MCTS. It sees hidden cards, so it is offered only where there are none."""
    seed = random.getrandbits(31)
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return int(pyspiel.MCTSBot(game, rollouts, 2, SIMULATIONS, 100, True, seed, False).step(state))


def play(match: Match, game: Any, names: list[str]) -> None:
    state = game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            outcomes, chances = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(random.choices(outcomes, chances)[0])
        elif match.seats[state.current_player()]:
            state.apply_action(search(game, state))
        else:
            state.apply_action(ask(match, game, state, names))
    least, most = game.min_utility(), game.max_utility()
    match.finish(
        [min(1, max(0, (own - least) / (most - least))) for own in state.returns()],
        [{"return": own} for own in state.returns()],
        ticks=state.move_number(),
    )


def main(name: str) -> None:
    game = pyspiel.load_game(name)
    kind = game.get_type()
    if kind.dynamics != pyspiel.GameType.Dynamics.SEQUENTIAL:
        sys.exit(f"{name} is not sequential; try turn_based_simultaneous_game(game={name}())")
    names = features_of(game)
    can_search = (
        kind.information == pyspiel.GameType.Information.PERFECT_INFORMATION
        and kind.reward_model == pyspiel.GameType.RewardModel.TERMINAL
    )
    # A game that draws its own chance keeps its generator from match to match.
    takes_seed = "rng_seed" in game.get_parameters()
    for match in matches(
        name=kind.short_name,
        seats=game.num_players(),
        cooperative=kind.utility == pyspiel.GameType.Utility.IDENTICAL,
        agents=["spiel_mcts"] if can_search else [],
        actions=[str(action) for action in range(game.num_distinct_actions())],
        features=names,
        metrics=["return"],
    ):
        if takes_seed:
            seeded = {**game.get_parameters(), "rng_seed": match.seed % 2**31}
            game = pyspiel.load_game(kind.short_name, seeded)
        play(match, game, names)


if __name__ == "__main__":
    main(sys.argv[1])
