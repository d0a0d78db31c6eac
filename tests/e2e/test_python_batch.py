"""The native batch of environments, and a search's statistics."""

import gymnasium
import numpy as np
import pytest

import spar
from spar.envs import GymnasiumEnv

pytestmark = pytest.mark.plain
DUEL = {"mode": "duel"}


def make(count=4, **options):
    return gymnasium.make_vec("spar.envs:spar/Game-v0", num_envs=count, **options)


def pick(info, rng):
    return (info["action_mask"] * (1 + rng.random(info["action_mask"].shape))).argmax(axis=1)


@pytest.mark.parametrize(
    "options",
    [
        {"game": "connect_four", "opponent": "uct:iterations=5"},
        {"game": "kuhn_poker"},
        {"game": "deck_builder", "opponent": "money"},
        {"game": "lane_race", "params": DUEL, "opponent": "income"},
    ],
)
def test_each_row_is_the_match_that_one_environment_plays(options):
    batch, rng = make(**options, seat=1), np.random.default_rng(1)
    assert not isinstance(batch, gymnasium.vector.SyncVectorEnv)
    singles = {row: GymnasiumEnv(**options, seat=1) for row in range(4)}
    seen, info = batch.reset(seed=5)
    assert seen in batch.observation_space
    for row, env in singles.items():
        assert (env.reset(seed=5 + row)[0] == seen[row]).all()
    while singles:
        actions = pick(info, rng)
        seen, rewards, ended, _, info = batch.step(actions)
        for row, env in list(singles.items()):
            own, reward, is_over, _, more = env.step(actions[row])
            assert (own == seen[row]).all()
            assert (reward, is_over) == (rewards[row], ended[row])
            assert (more.pop("action_mask") == info["action_mask"][row]).all()
            metrics = more.pop("metrics", {})
            assert metrics == {name: info["metrics"][name][row] for name in metrics}
            assert more == {key: info[key][row] for key in more}
            if is_over:
                del singles[row]


def test_an_illegal_action_forfeits_and_the_next_step_begins_anew():
    batch = make(2, game="connect_four", seat=0)
    first, _ = batch.reset(seed=1)
    _, rewards, ended, _, info = batch.step([99, 3])
    assert (list(ended), list(info["status"]), rewards[0]) == ([True, False], ["illegal", None], 0)
    seen, _, ended, _, info = batch.step([-5, 3])
    assert (seen[0] == first[0]).all()
    assert not ended.any()
    assert batch.action_masks().all()


def test_plans_features_and_a_dense_reward():
    batch = make(1, game="lane_race", params=DUEL, moves="plans", inputs="features", dense=True)
    game, rng = spar.Game("lane_race", DUEL), np.random.default_rng(1)
    seen, info = batch.reset(seed=1)
    assert (seen.shape[1], batch.single_action_space.n) == (len(game.features) + 3, len(game.plans))
    rewards = []
    while "score" not in info:
        _, reward, *_, info = batch.step(pick(info, rng))
        rewards.append(reward[0])
    assert info["status"][0] == "ok"
    assert np.count_nonzero(rewards) > 3
    assert sum(rewards) == pytest.approx(info["score"][0])


def test_a_seed_decides_all_later_matches_and_seats():
    def seats(seed):
        batch, rng = make(game="kuhn_poker"), np.random.default_rng(1)
        info = batch.reset(seed=seed)[1]
        return [(info := batch.step(pick(info, rng))[-1])["seat"].tolist() for _ in range(30)]

    assert seats(1) == seats(1) != seats(9)


def test_misuse_is_an_error():
    batch = make(game="pig")
    with pytest.raises(gymnasium.error.ResetNeeded):
        batch.step([0] * 4)
    batch.reset()
    with pytest.raises(spar.SparError, match="expected 4 numbers"):
        batch.step([0])
    batch.close()
    with pytest.raises(spar.SparError, match="closed"):
        batch.step([0] * 4)
    with pytest.raises(spar.SparError, match="has no plans"):
        make(game="pig", moves="plans")


def test_what_only_python_can_do_is_stepped_one_by_one():
    batch = make(2, game="pig", render_mode="ansi")
    batch.reset(seed=1)
    assert len(batch.render()) == 2


def test_a_search_gives_its_visits_and_values():
    game = spar.Game("connect_four")
    state = game.new_state(1)
    for column in (0,) * 6:
        state.apply(column)
    player = spar.Player(game, "uct:iterations=300")
    chosen = player.act(state)
    visits, values = player.statistics()
    assert (visits.sum(), visits[0], game.actions[visits.argmax()]) == (300, 0, chosen)
    assert np.isnan(values[0])
    assert ((values[1:] >= 0) & (values[1:] <= 1)).all()
    other = spar.Player(game, "random")
    other.act(state)
    assert not other.statistics()[0].any()
