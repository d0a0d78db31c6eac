"""The clients, and the examples that connect games which others wrote."""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import TOP, read_csv
from pyminion.bots.examples import BigMoney, BigMoneySmithy
from pyminion.expansions.base import base_set, smithy
from pyminion.game import Game
from pyminion.simulator import Simulator

import spar as package

pytestmark = [pytest.mark.plain, pytest.mark.slow]
JSON_NET = "/usr/lib/cli/Newtonsoft.Json-5.0/Newtonsoft.Json.dll"


@pytest.fixture(autouse=True)
def examples(spar, monkeypatch):
    shutil.copytree(TOP / "docs/examples/engines", spar.folder, dirs_exist_ok=True)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONPATH", str(TOP / "notebooks"))


def scores_of(spar, file, agent, *flags):
    """In each variant, of a run that has no fault and repeats."""
    summary = spar.json("run", file, "--out", "out", *flags)
    assert summary["repeatable"]
    assert not summary["faults"]
    rows = read_csv(spar.folder / "out/standings.csv")
    return [float(row["score"]) for row in rows if row["agent"] == agent]


def test_pyminion_gives_what_its_own_simulator_gives(spar):
    spar("run", "dominion.json", "--out", "out", "--seeds", 500)
    rows = read_csv(spar.folder / "out/matches.csv")
    outcomes = [row["outcome"] for row in rows if row["agent"] == "smithy_money"]
    random.seed(1)
    game = Game([BigMoneySmithy(), BigMoney()], [base_set], [smithy], log_stdout=False)
    results = Simulator(game, 1000).run().player_results
    (own,) = (each for each in results if each.player.player_id == "big_money_smithy")
    # Three standard errors of the difference.
    assert outcomes.count("win") == pytest.approx(own.wins, abs=66)
    assert outcomes.count("draw") == pytest.approx(own.ties, abs=59)


def test_spar_can_play_a_seat_of_pyminion(spar):
    assert spar.json("check", "game", "dominion.json", "--seeds", 8)["passed"]


@pytest.mark.parametrize(
    "game", ["tic_tac_toe", "leduc_poker(players=3)", "backgammon", "tiny_hanabi", "catch"]
)
def test_unlike_games_of_openspiel(spar, game):
    command = ["python3", "spiel.py", game]
    config = {"game": {"command": command}, "agents": ["random"], "schedule": "self_play"}
    (score,) = scores_of(spar, spar.write("game.json", config), "random", "--seeds", 20)
    assert 0 < score < 1
    rows = read_csv(spar.folder / "out/matches.csv")
    assert len({row["metric_return"] for row in rows}) > 1
    assert all(int(row["decisions"]) > 0 for row in rows)


def test_openspiels_search_is_a_bot(spar):
    game = {"command": ["python3", "spiel.py", "tic_tac_toe"]}
    file = spar.write("game.json", {"game": game, "agents": ["spiel_mcts", "random"], "seeds": 30})
    assert scores_of(spar, file, "spiel_mcts")[0] > 0.85


def test_random_kuhn_poker_has_its_known_value(spar):
    (claim,) = spar.json("run", "spiel.json")["claims"]
    assert claim["verdict"] == "holds"


def test_a_sweep_in_godot(spar):
    safe, _, deadly = scores_of(spar, "godot/dive.json", "bold", "--seeds", 20)
    assert safe > 0.8
    assert deadly < 0.2
    assert spar.json("check", "game", "godot/dive.json", "--seeds", 4)["passed"]


def test_a_sweep_in_c_sharp(spar):
    build = ["mcs", "-warnaserror", "-warn:4", f"-r:{JSON_NET}", "-out:Tug.exe"]
    subprocess.run([*build, "Spar.cs", "Tug.cs"], cwd=spar.folder / "csharp", check=True)
    weak, middling, strong = scores_of(spar, "csharp/tug.json", "wild", "--seeds", 100)
    assert weak < 0.5 < middling < strong
    assert spar.json("check", "game", "csharp/tug.json", "--seeds", 9)["passed"]


def test_a_planted_flaw_is_the_audits_first_finding(spar):
    flags = ["--set", "units.archer.power=100", "--matches", 30000]
    first = spar.json("audit", "muster.json", *flags)["findings"][0]
    assert (first["kind"], first["subject"]) == ("overpowered_option", "archer")


def test_the_package_runs_and_loads_an_engines_tournament(spar):
    config = json.loads((spar.folder / "muster.json").read_text())
    config["game"]["folder"] = str(spar.folder)
    matches = package.run(config, seeds=100, progress=False).matches
    assert matches["metric_might"].dtype.kind == "f"
    assert matches["metric_units"].dtype.kind == "i"
    assert set(matches["end"]) == {"rout", "close"}
