"""What the C extension must get right: loading, lifetimes, threads and signals."""

import gc
import os
import shutil
import signal
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import BUILD, PROGRAM, TOP, plugin, wait_for

from spar import Game, Player, SparError, State, View, _game
from spar.envs import make_vec

pytestmark = pytest.mark.plain


def python(code, **variables):
    variables = {**os.environ, "PYTHONPATH": str(TOP / "notebooks"), **variables}
    return subprocess.run(
        [sys.executable, "-c", code], env=variables, capture_output=True, text=True
    )


def test_a_build_without_it_still_runs_commands_and_says_what_is_missing(tmp_path):
    (tmp_path / "spar").symlink_to(PROGRAM)
    code = "import spar; print(spar.command('describe', 'pig')['seats']); spar.Game('pig')"
    done = python(code, SPAR_BUILD=str(tmp_path))
    assert done.stdout == "2\n"
    assert "SparError" in done.stderr and "python3-dev" in done.stderr


def test_a_build_for_another_version_of_the_package_is_refused(tmp_path):
    shutil.copytree(TOP / "notebooks/spar", tmp_path / "spar")
    with open(tmp_path / "spar/_libspar.pyi", "a") as stub:
        stub.write("def added() -> None: ...\n")
    assert "build it again" in python("import spar; spar.games()", PYTHONPATH=str(tmp_path)).stderr


def test_another_libspar_on_the_library_path_is_passed_over(tmp_path):
    shutil.copy(BUILD / "libspar.so.1", tmp_path)
    code = "import spar; spar.games(); print(open('/proc/self/maps').read())"
    maps = python(code, LD_LIBRARY_PATH=str(tmp_path)).stdout
    assert "libspar.so" in maps and str(tmp_path) not in maps


def play(game, seed, spec="uct:iterations=20"):
    state = game.new_state(seed)
    player = Player(game, spec, state.mover, seed)
    action = player.act(state)
    player.observe(state, action)
    state.apply(action)
    view = state.view()
    seen = view.features(), view.plans(), str(view), view.as_dict(), view.observation().tobytes()
    guess = view.sample(seed).clone()
    guess.playout(seed)
    player.finish(guess)
    player.statistics()
    return seen, view.action_mask().tolist(), guess.state_hash, guess.results(), guess.metrics(0)


def test_what_was_made_outlives_its_game_and_its_registry(monkeypatch):
    path = TOP / "docs/examples/connect_four.lua"
    expected = Game(path).new_state()
    expected.playout(1)
    monkeypatch.setattr("spar._game._BUILDS", {})
    game = Game(path)
    block, player = game.new_state()._block, game._rules.new_player(b"uct:iterations=5")
    _game._BUILDS.clear()
    del game
    gc.collect()
    player.start(0, 1)
    assert player.act(block) in range(7)
    block.playout(1)
    assert block.to_bytes() == bytes(expected)


@pytest.mark.lengthy
def test_calls_and_their_errors_leave_nothing_behind():
    game = Game("lane_race", {"mode": "duel", "rounds": 2})

    def use():
        play(game, 1, "random")
        batch = make_vec(2, game)
        batch.reset(seed=1)
        batch.step([0, -1])
        for misuse in (
            lambda: Player(game, "nobody"),
            lambda: make_vec(2, game, opponent="nobody"),
            lambda: State(game, b"short"),
            lambda: game.new_state().view(9),
        ):
            with pytest.raises(SparError):
                misuse()

    def held_after(rounds):
        for _ in range(rounds):
            use()
        gc.collect()
        counted = (game._rules, game.actions[0], type(game._rules.new_state(1)))
        return tracemalloc.get_traced_memory()[0], list(map(sys.getrefcount, counted))

    tracemalloc.start()
    try:
        (before, references), (after, later) = held_after(300), held_after(300)
    finally:
        tracemalloc.stop()
    assert later == references
    # The smallest object, lost once a round, would be twice this.
    assert after - before < 300 * 16


@pytest.mark.parametrize("name", ["pig", TOP / "docs/examples/connect_four.lua"], ids=["C", "Lua"])
def test_threads_share_a_game(name):
    game = Game(name)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda seed: play(game, seed), range(40)))
    assert together == [play(game, seed) for seed in range(40)]


WAITING_BOT = """
import json, os, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print('{"ready": true}', flush=True)
    elif message["type"] == "act":
        open(sys.argv[1], "w").close()
        while os.path.exists(sys.argv[1]):
            time.sleep(0.01)
        print(json.dumps({"action": message["legal"][0]}), flush=True)
"""


@pytest.mark.parametrize("is_batch", [False, True])
def test_python_runs_on_while_an_agent_thinks_but_may_not_use_it(tmp_path, is_batch):
    (tmp_path / "bot.py").write_text(WAITING_BOT)
    game, flag = Game("connect_four"), tmp_path / "thinking"
    spec = {"type": "external", "options": {"command": [sys.executable, tmp_path / "bot.py", flag]}}
    owner = make_vec(1, game, opponent=spec, seat=1) if is_batch else Player(game, spec)
    call = owner.reset if is_batch else lambda: owner.act(game.new_state())
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(call)
        wait_for(flag.exists, "the bot to be asked")
        try:
            with pytest.raises(SparError, match="in use by another thread"):
                call()
            if is_batch:
                owner.close()
        finally:
            flag.unlink()
        assert first.result()


def test_a_signal_stops_a_search_and_the_player_can_start_again():
    game = Game("connect_four")
    player = Player(game, "flat_mc:iterations=100000000")
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for _ in range(2):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
                player.act(game.new_state())
            player.start(0, 1)
    finally:
        signal.signal(signal.SIGVTALRM, before)


def flawed(flaw):
    return Game("broken", {"flaw": flaw}, plugins=[plugin("broken")])


def test_a_faulty_game_is_an_error_and_no_crash():
    state = flawed("undeclared_action").new_state()
    for call in (State.legal_actions, State.action_mask):
        with pytest.raises(SparError, match="never declared"):
            call(state)
    state = flawed("growing_observation").new_state()
    state.playout(1)
    with pytest.raises(SparError, match="changed its length"):
        state.view(0).observation()


def test_bad_arguments_stop_short_of_libspar():
    game = Game("pig")
    with pytest.raises(SparError, match="NUL"):
        Player(game, "random\0")
    with pytest.raises(SparError, match="seat: expected 0 to 1"):
        View(game, 2**70, bytes(game.new_state())).features()
    with pytest.raises(TypeError):
        game.new_state().metrics(0.5)
    with pytest.raises(SparError, match="at least one match"):
        make_vec(0, game)
