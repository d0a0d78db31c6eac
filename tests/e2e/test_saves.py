"""Saved rules, states, players and pickles outlast changes to the code."""

import copy
import json
import pickle

import pytest
import saves
from frozen import HEADERS, RELEASES, compile_c
from harness import TOP
from saves import describe, head_of, restore_player, restore_state, save_player, save_state

from spar import Game, Player, SparError, games

pytestmark = pytest.mark.plain

MATCHES = [path for release in RELEASES for path in sorted(release.glob("matches/*.tar.xz"))]
each_match = pytest.mark.parametrize("path", MATCHES, ids=lambda p: f"{p.parts[-3]}-{p.name[:-7]}")
RAISE = "its bytes have changed, so raise its `layout` and write its `migrate`"


def read(path):
    files = saves.read_match(path)
    return files, saves.load_rules(files["rules.json"].decode()), json.loads(files["match.json"])


def layout_of(rules):
    return json.loads(rules).get("layout", 1)


def plays_otherwise(path, spec):
    """A search that 1.0.0 saved goes on with today's race, plans and evaluation."""
    is_race = spec["name"] == "racing" and spec["options"]["rollout"] != "random"
    is_advised = spec["type"] in ("mcts", "flat_mc", "rhea", "greedy")
    has_new_advice = path.name.partition(".")[0] in ("lane_race", "relic_race", "territory")
    return (is_race or (is_advised and has_new_advice)) and path.parts[-3] == "1.0.0"


def holds(now, then):
    """JSON may gain keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_every_bundled_game_and_agent_of_the_first_release_has_a_saved_match():
    first = json.loads((TOP / "core/engine/first_release.json").read_text().partition("\n")[2])
    paths = list(RELEASES[0].glob("matches/*"))
    assert {path.name.partition(".")[0] for path in paths} == set(first["games"])
    players = [player for path in paths for player in read(path)[2]["players"]]
    assert {player["spec"]["type"] for player in players} == set(first["agents"]) - {"external"}
    thinking = {each["spec"]["name"] for each in players if each["resumed"] and each["arena_used"]}
    assert thinking == set(saves.SEARCHES)


def test_every_bundled_game_declares_a_layout():
    assert [name for name in games() if "layout" not in json.loads(Game(name)._saved)] == []


@each_match
def test_what_a_release_saved_loads_whole(path):
    files, game, match = read(path)
    for then in match["players"]:
        name = then["spec"]["name"]
        state = restore_state(game, files[f"{name}.state"])
        assert holds(describe(state), then["state"]), name
        own_game, pickled, view = pickle.loads(files[f"{name}.pickle"])
        assert own_game.params == game.params
        assert (bytes(pickled), bytes(view)) == (bytes(state), bytes(state.view()))
        player = restore_player(game, then["spec"], files[f"{name}.player"])
        assert not head_of(player).is_restarted, name
        assert player.seat == state.mover


@each_match
def test_what_a_release_saved_plays_on_as_it_did_then(path):
    files, game, match = read(path)
    for then in (each for each in match["players"] if each["sequel"]):
        name = then["spec"]["name"]
        player = restore_player(game, then["spec"], files[f"{name}.player"])
        state = restore_state(game, files[f"{name}.state"])
        now = saves.sequel(player, state)
        assert now["actions"], name
        assert plays_otherwise(path, then["spec"]) or holds(now, then["sequel"]), name


@each_match
def test_a_bundled_layout_does_not_change_unless_it_is_raised(path):
    """The same play must leave the bytes that the release's save gives, migrated if need be."""
    files, game, match = read(path)
    for then in (each for each in match["players"] if not plays_otherwise(path, each["spec"])):
        name = then["spec"]["name"]
        player, state = saves.play_into_a_thought(game, then["spec"], match["opening"])
        restored = restore_state(game, files[f"{name}.state"])
        assert bytes(state) == bytes(restored), f"{game.name}: {RAISE}"
        old = restore_player(game, then["spec"], files[f"{name}.player"])
        # A migration may drop a thought or a tree, and then has nothing to compare.
        is_migrated = head_of(old).arena_used < then["arena_used"]
        if not is_migrated and layout_of(game._saved) == layout_of(files["rules.json"]):
            assert save_player(player) == save_player(old), f"{name}: {RAISE}"


@pytest.fixture
def build(tmp_path):
    """Builds the evolving plug-in over the last build, and returns its game."""

    def game(game_layout, agent_layout, *flags, params=None):
        layouts = [f"-DGAME_LAYOUT={game_layout}", f"-DAGENT_LAYOUT={agent_layout}"]
        source, target = TOP / "tests/plugins/evolving.c", tmp_path / "piles.so"
        compile_c(HEADERS, "-shared", "-fPIC", *layouts, *flags, source, "-o", target)
        return Game("piles", params, plugins=[target])

    return game


def midgame(game, spec="waltz"):
    """Seat 0 has 2 and seat 1 has 3, and the waltz's next decision is its third."""
    state, player = game.new_state(), Player(game, spec)
    for reply in ("one", "two"):
        player.act(state)
        state.apply("one")
        state.apply(reply)
    return state, player


def piles(state):
    return [state.metrics(seat)["pile"] for seat in (0, 1)]


def remembers(game, state, saved):
    player = restore_player(game, "waltz", saved)
    assert (player.act(state) == game.actions[1]) != head_of(player).is_restarted
    return not head_of(player).is_restarted


@pytest.mark.parametrize(
    ("before", "after", "has_state", "has_memory"),
    [
        ((1, 1), (1, 1, '-DHELP="Edited."'), True, True),
        ((1, 1), (1, 1, "-DGAINS"), True, True),
        ((1, 1), (1, 2), True, True),
        ((1, 1), (2, 2, "-DGAINS"), True, True),
        ((1, 1), (2, 1), True, False),
        ((1, 1), (1, 3), True, False),
        ((1, 1), (1, 1, "-DRENUMBERS"), True, False),
        ((1, 0), (1, 0, '-DHELP="Edited."'), True, False),
        ((0, 0), (0, 0), True, True),
        ((0, 0), (2, 2), True, False),
        ((0, 0), (0, 0, '-DHELP="Edited."'), False, False),
        ((0, 0), (1, 1), False, False),
        ((1, 1), (0, 0), False, False),
        ((1, 1), (3, 1), False, False),
    ],
    ids=str,
)
@pytest.mark.lengthy
def test_a_save_loads_by_its_layout(build, tmp_path, before, after, has_state, has_memory):
    old = build(*before)
    state, player = midgame(old)
    game = build(*after)
    if has_state:
        loaded = saves.load_rules(old._saved, [tmp_path / "piles.so"])
        assert piles(restore_state(loaded, save_state(state))) == [2, 3]
    else:
        with pytest.raises(SparError, match=r"other code of the game|cannot migrate it"):
            restore_state(game, save_state(state))
        with pytest.raises(SparError, match=r"other code of the game|cannot migrate it"):
            saves.load_rules(old._saved, [tmp_path / "piles.so"])
    assert remembers(game, midgame(game)[0], save_player(player)) == has_memory


def test_a_newer_layout_is_refused(build):
    state, player = midgame(build(2, 2))
    with pytest.raises(SparError, match="layout 2 of piles, which has layout 1 here"):
        restore_state(build(1, 2), save_state(state))
    with pytest.raises(SparError, match="newer layout"):
        restore_player(build(2, 1), "waltz", save_player(player))


def test_a_gained_parameter_must_be_at_its_default_and_the_others_as_they_were(build):
    saved = save_state(midgame(build(1, 1, params={"goal": 20}))[0])
    assert piles(restore_state(build(1, 1, "-DGAINS", params={"goal": 20}), saved)) == [2, 3]
    for params in ({"goal": 21}, {"goal": 20, "bonus": 1}):
        with pytest.raises(SparError, match="other parameters"):
            restore_state(build(1, 1, "-DGAINS", params=params), saved)


def test_a_row_more_or_less_is_another_set_of_parameters():
    whole, less = Game("lane_race"), Game("lane_race", {"posts.flak": None})
    for then, now in ((whole, less), (less, whole)):
        with pytest.raises(SparError, match="other parameters"):
            restore_state(now, save_state(then.new_state()))


@pytest.mark.parametrize("spec", ["mcts", "uct", "flat_mc", "rhea", "greedy", "random"])
def test_bundled_agents_outlast_a_migration_of_the_game(build, spec):
    state, player = midgame(build(1, 1), spec)
    saves.think(player, state, 1)
    game = build(2, 1)
    restored = restore_player(game, spec, save_player(player))
    assert not head_of(restored).is_restarted
    # A tree is keyed by the old bytes, so its thought begins again.
    assert head_of(restored).resumed == (spec in ("flat_mc", "rhea", "greedy"))
    action = restored.act(restore_state(game, save_state(state)))
    assert action == player.act(state) or spec in ("mcts", "uct")


def test_a_pickle_is_migrated_once(build, monkeypatch):
    state = midgame(build(1, 1))[0]
    pickled = pickle.dumps((state, state.view()))
    build(2, 1)
    # As in a later process, which never had the first build.
    monkeypatch.setattr("spar._game._BUILDS", {})
    new, view = pickle.loads(pickled)
    assert len(bytes(new)) > len(bytes(state))
    twins = [new.clone(), copy.copy(new), copy.deepcopy(new), pickle.loads(pickle.dumps(new))]
    assert [piles(each) for each in [new, view.sample(1), *twins]] == [[2, 3]] * 6


def test_a_rebuilt_plugin_loads_afresh_and_what_was_made_before_is_untouched(build, tmp_path):
    old = build(0, 0, "-Wl,-z,nodelete")
    state = midgame(old)[0]
    assert build(0, 0, "-DGAINS").metrics == ("pile", "gained")
    (tmp_path / "piles.so").write_bytes(b"")
    assert piles(pickle.loads(pickle.dumps(state))) == [2, 3]
    state.playout(1)
    assert max(piles(state)) >= 30


def test_a_row_replays_though_its_game_has_gained_columns(spar, build):
    build(1, 1)
    spar.run({"game": "piles", "plugins": ["piles.so"], "agents": ["waltz", "random"], "seeds": 1})
    build(1, 1, "-DGAINS")
    assert spar.json("replay", "out", 1, "--html", "same.html")["reproduced"]
    assert (spar.folder / "same.html").exists()
    build(2, 1)
    done = spar("replay", "out", 1, "--html", "other.html", status=1)
    assert "it is not the stored match: state_hash of seat 0 was" in done.stderr
    assert "the code of the game piles has changed" in done.stderr
    assert not (spar.folder / "other.html").exists()
