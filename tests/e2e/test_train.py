"""`spar train`."""

import hashlib
import json
import signal

import pytest
from harness import plugin, read_csv, wait_for
from safetensors.numpy import load_file
from test_engine import duel

import spar as package

PIG = {"game": "pig", "params": {"target": 30}}


def train(spar, config, *flags, steps=30000, out="out", threads=1):
    game = config if isinstance(config, str) else spar.write("c.json", config)
    return spar.json("train", game, "--steps", steps, "--out", out, "--threads", threads, *flags)


def scores(made):
    return {row["opponent"]: row["score"] for row in made["progress"]}


def files_of(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_any_number_of_threads_gives_the_same_bytes(spar):
    train(spar, PIG, steps=50000, out="one")
    train(spar, PIG, threads=3, steps=50000)
    assert files_of(spar.folder / "one") == files_of(spar.folder / "out")
    net = (spar.folder / "out/net.safetensors").read_bytes()
    assert hashlib.sha256(net).hexdigest()[:16] == "1cfd3e1042b09eb1", (
        "it must be so on every machine"
    )
    train(spar, PIG, "--seed", 2, steps=50000, out="other")
    assert (spar.folder / "other/net.safetensors").read_bytes() != net


@pytest.mark.plain
@pytest.mark.slow
def test_its_file_scores_in_a_tournament_what_it_said(spar):
    made = train(spar, PIG, steps=300000)
    assert made["progress"][-1]["score_lo"] > 0.4
    assert load_file(spar.folder / "out/net.safetensors")["policy.weight"].shape == (2, 64)
    agents = ["hold20", "out/net.safetensors", "out/net.safetensors:temperature=200"]
    out = spar.run({**PIG, "agents": agents, "schedule": "gauntlet", "seeds": 1500}, out="run")
    pairs = {row["agent"]: float(row["score"]) for row in read_csv(out / "pairs.csv")}
    assert pairs[agents[1]] == pytest.approx(scores(made)["hold20"], abs=0.06)
    assert pairs[agents[2]] < pairs[agents[1]] - 0.1


@pytest.mark.plain
@pytest.mark.slow
def test_it_learns_from_a_search_where_nothing_is_left_to_luck(spar):
    assert scores(train(spar, "connect_four", "--width", 32))["random"] > 0.75
    spar("check", "agent", "mcts:net=out/net.safetensors,iterations=20", "--game", "connect_four")


@pytest.mark.plain
def test_it_chooses_among_plans_where_actions_are_many(spar):
    made = train(spar, "lane_race", steps=40000)
    assert (made["moves"], made["inputs"]) == ("plans", "observation+features")
    assert made["progress"][-1]["opponent"] is None
    for spec in ("out/net.safetensors", "mcts:net=out/net.safetensors,iterations=4"):
        spar("play", "lane_race", "--agent", spec)
    message = spar.refusal(
        "play", "lane_race", "--set", "posts.flak=null", "--agent", "out/net.safetensors"
    )
    assert "other rules of lane_race" in message
    spar("play", "lane_race", "--set", "shrine.price=50", "--agent", "out/net.safetensors")


@pytest.mark.plain
@pytest.mark.lengthy
def test_a_metric_can_be_the_reward(spar):
    made = train(spar, "kuhn_poker", "--reward", "chips", "--against", "random", steps=200000)
    # The best response to random play wins 11/24 of a chip.
    assert made["progress"][-1]["reward"] > 0.35


@pytest.mark.plain
@pytest.mark.slow
def test_it_trains_and_plays_in_an_engine(spar):
    config = duel(spar, params={"arms.bow.damage": 1, "arms.sword.aim": 1})
    assert scores(train(spar, config, steps=40000))["random"] > 0.7
    out = spar.run({**config, "agents": ["out/net.safetensors", "archer"]}, out="run")
    assert read_csv(out / "standings.csv")[0]["agent"] == "out/net.safetensors"


@pytest.mark.plain
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.lengthy
def test_it_continues_to_the_same_bytes(spar, stop):
    flags = [spar.write("c.json", PIG), "--steps", 150000, "--width", 16, "--threads", 1]
    spar("train", *flags, "--out", "whole")
    process = spar.start("train", *flags, "--out", "out")
    wait_for((spar.folder / "out/progress.csv").exists, "a first round")
    process.send_signal(stop)
    process.communicate(timeout=60)
    spar("play", "pig", "--agent", "out/net.safetensors", "--agent", "random")
    spar("train", *flags, "--out", "out")
    assert files_of(spar.folder / "out") == files_of(spar.folder / "whole")


@pytest.mark.plain
@pytest.mark.parametrize(("flaw", "words"), [("crashes", "signal 11"), ("hangs", "time limit")])
@pytest.mark.lengthy
def test_a_game_that_keeps_failing_is_named(spar, flaw, words):
    game = {"game": "broken", "plugins": [plugin("broken")], "params": {"flaw": flaw}}
    done = spar("train", spar.write("c.json", {**game, "move_timeout": 0.02}), status=2)
    assert "the game failed on seed" in done.stderr
    assert words in done.stderr


@pytest.mark.plain
@pytest.mark.lengthy
def test_a_rare_crash_costs_only_its_iteration(spar):
    flags = ["--plugin", plugin("faulty"), "--against", "faulty:fault=segfault,one_in=2000"]
    made = train(spar, "kuhn_poker", *flags, steps=60000)
    assert made["progress"][-1]["round"] == made["rounds"]
    assert made["complete"]
    assert "the agent 'faulty" in made["first_fault"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["pig", "--reward", "pionts"], "--reward: unknown metric 'pionts'"),
        (["pig", "--moves", "plans"], "pig has no plans"),
        (["pig", "--inputs", "pixels"], "inputs: expected one of"),
        (["pig", "--steps", 5], "--steps"),
        (["lane_race", "--against", "random"], "no opponent"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(spar, arguments, words):
    assert words in spar.refusal("train", *arguments)
    assert not list(spar.folder.iterdir())


@pytest.mark.plain
@pytest.mark.lengthy
def test_the_page_and_python(spar, browse):
    made = package.train(PIG, out=spar.folder / "out", steps=60000, reward="points", progress=False)
    assert json.loads((made.folder / "train.json").read_text())["reward"] == "points"
    assert set(made.progress["opponent"]) == {"random", "hold20"}
    assert package.Player(package.Game("pig"), made.net).seat == 0
    spar("report", "out")
    page = browse(made.folder / "report.html")
    assert page.locator("polyline.curve").count() == 4
    assert "against hold20" in page.inner_text("main")


@pytest.mark.lengthy
def test_a_later_sitting_may_have_less_time(spar):
    process = spar.start("train", "pig", "--for", "2h", "--threads", 1, "--out", "out")
    wait_for((spar.folder / "out/train.json").exists, "a start")
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert spar.json("train", "pig", "--for", "1s", "--threads", 1, "--out", "out")["complete"]


def test_it_learns_something_however_short_the_time(spar):
    made = spar.json("train", "pig", "--for", "0.001s", "--out", "out")
    assert made["matches"] < 64
    assert load_file(spar.folder / "out/net.safetensors")["policy.weight"].any()


@pytest.mark.plain
@pytest.mark.lengthy
def test_other_studies_find_it_from_any_folder(spar):
    train(spar, PIG, out="sub/t")
    tune = {
        "agents": {"t/net.safetensors": {"temperature": {"values": [1, 1000]}}},
        "targets": [{"minimize": "mean(score where opponent == 'random')"}],
    }
    config = {**PIG, "agents": ["t/net.safetensors", "random"], "seeds": 200, "tune": tune}
    spar("tune", spar.write("sub/c.json", config), "--out", "tuned")
    (tuned,) = (spar.folder / "tuned").glob("agent-*.json")
    assert json.loads(tuned.read_text())["options"]["temperature"] == 1000
    spar("play", "pig", "--agent", f"@{tuned}", "--agent", "random")
    spar("audit", "sub/c.json", "--agent", "sub/t/net.safetensors", "--matches", 5000)
