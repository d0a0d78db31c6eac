"""Ratings where one number would mislead: perfect scores, and cycles."""

import itertools
import random

import pytest
from harness import read_csv

from spar import load, plot

BEATS = {"rock": "scissors", "scissors": "paper", "paper": "rock"}


def duels(spar, names, chance, seeds=200, meetings=itertools.permutations):
    """Imports duels, in which the first seat wins with `chance(first, second)`."""
    rng = random.Random(1)
    rows = ["match_id,seed,seat,agent,score"]
    for match, (seed, pair) in enumerate(itertools.product(range(seeds), meetings(names, 2))):
        won = int(rng.random() < chance(*pair))
        rows += [f"{match},{seed},0,{pair[0]},{won}", f"{match},{seed},1,{pair[1]},{1 - won}"]
    return spar("import", spar.write("in.csv", "\n".join(rows)), "--out", "out").stdout


def throws(first, second):
    first, second = first.rstrip("23"), second.rstrip("23")
    if "dud" in (first, second):
        return 0.2 if first == "dud" else 0.8
    return 0.5 if first == second else 0.9 if BEATS[first] == second else 0.1


def with_a_loser(spar):
    def chance(first, second):
        return {"idle": 0, "a": 0.6, "b": 0.4}[first] if second != "idle" else 1

    return duels(spar, ["a", "b", "idle"], chance)


def test_an_agent_that_lost_all_has_one_bound(spar):
    printed = with_a_loser(spar)
    row = read_csv(spar.folder / "out/standings.csv")[-1]
    assert (row["agent"], row["elo_note"], row["elo_lo"]) == ("idle", "lost all", "")
    # No win on 200 seeds allows a score of 1.8%, which is 692 Elo below its rivals.
    assert float(row["elo"]) < -692 < float(row["elo_hi"]) < -650
    assert f"lost all  below {float(row['elo_hi']):+.0f}" in printed


@pytest.mark.plain
def test_the_plot_of_ratings_says_who_lost_all(spar):
    with_a_loser(spar)
    results = load(spar.folder / "out")
    bound = results.standings.elo_hi.iloc[-1]
    axes = plot.ratings(results)
    assert f"lost all: below {bound:+.0f}" in [text.get_text() for text in axes.texts]
    assert results.standings.elo.iloc[-1] < axes.get_xlim()[0] < bound


def test_a_narrow_interval_is_not_rounded_away(spar):
    agents = ["hold20", {"name": "twin", "type": "hold20"}]
    done = spar("run", spar.write("t.json", {"game": "pig", "agents": agents, "seeds": 30000}))
    assert "+/- 0" not in done.stdout
    for row in read_csv(spar.folder / "results/t/standings.csv"):
        assert float(row["elo_lo"]) < float(row["elo_hi"])


@pytest.mark.parametrize("copies", [[], ["rock2"], ["rock2", "rock3", "paper2"]])
def test_a_cycle_is_named_and_copies_move_no_rank(spar, copies):
    printed = duels(spar, [*BEATS, "dud", *copies], throws)
    assert "A cycle: rock beats scissors, which beats paper, which beats rock." in printed
    summary = spar.json("report", "out")
    wins = {row["agent"]: row["opponent"] for row in summary["cycles"] if row["cycle"] == 1}
    assert wins == BEATS
    ranking = {row["agent"]: (row["rank"], row["score"]) for row in summary["nash"]}
    assert ranking.pop("dud") == (2, pytest.approx(0.2, abs=0.03))
    assert ranking == dict.fromkeys([*BEATS, *copies], (1, 0.5))
    rows = read_csv(spar.folder / "out/nash.csv")
    rocks = sum(float(row["weight"]) for row in rows if row["agent"].startswith("rock"))
    assert rocks == pytest.approx(1 / 3, abs=0.03)


def test_noise_is_no_cycle(spar):
    assert "cycle" not in duels(spar, "abcdefghij", lambda *_: 0.5, seeds=20)
    assert not (spar.folder / "out/cycles.csv").exists()
    assert {row["rank"] for row in read_csv(spar.folder / "out/nash.csv")} == {"1"}


def test_the_edge_of_a_seat_is_no_cycle(spar):
    printed = duels(spar, BEATS, lambda *_: 0.8, meetings=lambda *_: BEATS.items())
    assert "cycle" not in printed


def test_a_cycle_is_ranked_though_some_never_met(spar):
    ring = ["ab", "bc", "cd", "da"]
    pairs = [*ring, *(pair[::-1] for pair in ring)]
    printed = duels(spar, "abcd", lambda a, b: 0.9 if a + b in ring else 0.1, 100, lambda *_: pairs)
    assert "a beats b, which beats c, which beats d, which beats a." in printed
    assert {row["rank"] for row in read_csv(spar.folder / "out/nash.csv")} == {"1"}


@pytest.mark.parametrize("spec", ["hold20", "hold20:limit=14", "random"])
def test_an_agent_is_not_stronger_than_itself(spar, spec):
    summary = spar.json("versus", "pig", spec, spec, "--first-seed", 1, status=1)
    assert summary["stop"]["verdict"] == "not_stronger"
    assert {row["agent"] for row in summary["standings"]} == {spec, f"{spec} (2)"}
    assert spar.json("replay", summary["out"], 0)["reproduced"]


def test_a_test_that_one_agent_swept_gives_one_bound(spar):
    printed = spar("versus", "lane_race", "spend", "idle", "--set", "mode=duel").stdout
    assert "spend won all, so the difference is above +" in printed
