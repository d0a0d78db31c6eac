"""The score of mcts against OpenSpiel's MCTSBot (solver on) in connect_four, at equal CPU time."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

from rig import Json, Rig, read_csv

SIMULATIONS = 1000
SEEDS = 150
PILOTS = 3
PILOT_SEEDS = 8
PILOT_FIRST_SEED = 1_000_000
TARGET = 0.85
# Calibration is inexact. It aims a little low, and the score counts only if mcts stays in bounds.
AIM = 0.95
MOST_TIME = 1.05


@dataclass
class Contest:
    standing: Json
    our_ms: float
    their_ms: float


def bot_ms(folder: Path) -> float:
    """Collects what the bots wrote as they exited."""
    reports = []
    for file in folder.glob("cpu.*"):
        reports.append(json.loads(file.read_text()))
        file.unlink()
    return 1000 * float(sum(r["seconds"] for r in reports) / sum(r["moves"] for r in reports))


def play(rig: Rig, iterations: int, seeds: int, first_seed: int) -> Contest:
    bot = [sys.executable, str(Path(__file__).with_name("openspiel_bot.py")), str(SIMULATIONS)]
    agents = [
        {"name": "mcts", "type": "mcts", "options": {"iterations": iterations}},
        {"name": "openspiel", "type": "external", "options": {"command": bot}},
    ]
    config = {"game": "connect_four", "agents": agents, "seeds": seeds, "first_seed": first_seed}
    run = rig.start(config)
    standing = next(row for row in run.finish()["standings"] if row["agent"] == "mcts")
    timing = next(row for row in read_csv(run.out / "timings.csv") if row["agent"] == "mcts")
    return Contest(standing, float(timing["ms_per_decision"]), bot_ms(rig.folder))


def calibrate(rig: Rig) -> int:
    """Solvers cut searches short, so time is not linear in iterations and one pilot will not do."""
    iterations = 5 * SIMULATIONS
    for _ in range(PILOTS):
        pilot = play(rig, iterations, rig.scaled(PILOT_SEEDS), PILOT_FIRST_SEED)
        iterations = max(1, round(iterations * AIM * pilot.their_ms / pilot.our_ms))
    return iterations


def measure(rig: Rig) -> None:
    iterations = calibrate(rig)
    contest = play(rig, iterations, rig.scaled(SEEDS), 1)
    rig.show("MCTSBot", f"{SIMULATIONS:,} simulations, {contest.their_ms:.2f} ms of CPU a move")
    rig.show("mcts", f"{iterations:,} iterations, {contest.our_ms:.2f} ms of CPU a move (sampled)")
    share = contest.our_ms / contest.their_ms
    rig.judge("its share of time", f"{share:.2f}", f"at most {MOST_TIME}", share <= MOST_TIME)
    row = contest.standing
    rig.judge(
        f"score in {row['matches']} matches",
        f"{row['score']:.3f} (95% interval {row['score_lo']:.3f} to {row['score_hi']:.3f})",
        f"at least {TARGET}",
        row["score"] >= TARGET,
    )
