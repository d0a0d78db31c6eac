"""The speed of one run on two threads, as a share of two one-thread runs side by side."""

import os
import shutil
import time

from instructions import count
from rig import Json, Rig

ROUNDS = 5
SECONDS = 3
TARGET = 0.95
WORKLOADS: dict[str, Json] = {
    "connect_four, uct": {"game": "connect_four", "agents": ["uct:iterations=1000"]},
    "lane_race, scripts": {
        "game": "lane_race",
        "params": {"mode": "duel"},
        "agents": ["spend", "income"],
    },
}
SLOW = "uct:iterations=1000"
SLOWNESS = 1000
UNEVEN: Json = {
    "game": "connect_four",
    "agents": [SLOW, *({"name": name, "type": "random"} for name in "abcde")],
}


def slowness(rig: Rig) -> float:
    """How many times as many instructions a match takes with the slow agent as without."""
    slow, quick = (
        count(rig, {"game": "connect_four", "agents": agents, "seeds": 20, "timeline": 0})
        for agents in ([SLOW, "random"], ["random"])
    )
    # Two agents play each seed from both seats.
    return slow / 2 / quick


def timed(rig: Rig, config: Json, seeds: int, processes: int) -> float:
    """The same seeds on two threads in all, whether in one process or in two."""
    share = seeds // processes
    before = time.perf_counter()
    runs = [
        rig.start(
            {**config, "seeds": share, "first_seed": 1 + i * share}, f"--threads={2 // processes}"
        )
        for i in range(processes)
    ]
    for run in runs:
        run.finish()
    seconds = time.perf_counter() - before
    for run in runs:
        shutil.rmtree(run.out)
    return seconds


def seeds_for(rig: Rig, config: Json, seconds: float) -> int:
    summary = rig.start(config, "--threads=2", f"--for={seconds / 3}s").finish()
    return 2 * max(1, int(summary["seeds"]) * 3 // 2)


def share_of_ideal(rig: Rig, config: Json, seeds: int, order: tuple[int, int]) -> float:
    seconds = {processes: timed(rig, config, seeds, processes) for processes in order}
    return seconds[2] / seconds[1]


def measure(rig: Rig) -> None:
    if len(os.sched_getaffinity(0)) < 2:
        rig.show("skipped", "this needs two cores")
        return
    for label, config in {**WORKLOADS, "one slow agent": UNEVEN}.items():
        seeds = seeds_for(rig, config, SECONDS * rig.effort)
        shares = [
            share_of_ideal(rig, config, seeds, (1, 2) if i % 2 else (2, 1)) for i in range(ROUNDS)
        ]
        rig.judge_shares(label, shares, TARGET)
    times = slowness(rig)
    figure = f"{times:,.0f} times the instructions of the others'"
    rig.judge("  its matches", figure, f"at least {SLOWNESS:,}", times >= SLOWNESS)
