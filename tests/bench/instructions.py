"""Instructions in a scripted lane_race duel, views and agents included, and its state's size."""

import re
from collections import defaultdict
from statistics import mean

from rig import Json, Rig, read_csv, spar_json

DUEL: Json = {"game": "lane_race", "params": {"mode": "duel"}}
SEEDS = 100
LINEUPS = 3
MOST_INSTRUCTIONS = 1_000_000
MOST_BYTES = 2048


def longest_lineups(rig: Rig, scripts: list[str], seeds: int) -> list[tuple[float, list[str]]]:
    """The pairs of scripts whose matches last longest, each with its mean ticks."""
    lineups = [[a, b] for i, a in enumerate(scripts) for b in scripts[i:]]
    run = rig.start({**DUEL, "agents": scripts, "lineups": lineups, "seeds": seeds})
    run.finish()
    ticks = defaultdict(list)
    for row in read_csv(run.out / "matches.csv"):
        if row["seat"] == "0":
            ticks[row["agent"], row["opponent"]].append(float(row["ticks"]))
    lengths = [(mean(each), list(pair)) for pair, each in ticks.items()]
    return sorted(lengths, reverse=True)[:LINEUPS]


def count(rig: Rig, lineup: list[str], seeds: int) -> float:
    """Counts only inside the function that plays a match, which leaves start-up out."""
    name = "-".join(["callgrind", *lineup])
    callgrind = (
        "valgrind",
        "--tool=callgrind",
        "--toggle-collect=spar_match_play",
        f"--callgrind-out-file={rig.folder / name}.%p",
    )
    config = {**DUEL, "agents": sorted(set(lineup)), "lineups": [lineup], "seeds": seeds}
    rig.start(config, "--threads=1", under=callgrind).finish()
    profiles = "".join(file.read_text() for file in rig.folder.glob(f"{name}.*"))
    total = sum(map(int, re.findall(r"^totals: (\d+)", profiles, re.MULTILINE)))
    if total == 0:
        raise SystemExit("callgrind counted nothing inside spar_match_play")
    return total / seeds


def measure(rig: Rig) -> None:
    game = spar_json("describe", "lane_race", "--set", "mode=duel")
    seeds = rig.scaled(SEEDS)
    rig.show("method", f"callgrind; the {LINEUPS} longest-running pairs; means of {seeds} seeds")
    for ticks, lineup in longest_lineups(rig, game["scripts"], seeds):
        each = count(rig, lineup, seeds)
        rig.judge(
            " against ".join(lineup),
            f"{each:,.0f} in {ticks:,.0f} ticks",
            f"at most {MOST_INSTRUCTIONS:,}",
            each <= MOST_INSTRUCTIONS,
        )
    size = game["state_bytes"]
    rig.judge("state", f"{size:,} bytes", f"at most {MOST_BYTES:,}", size <= MOST_BYTES)
