"""Instructions in each game's scripted matches, views and agents included, and its state's size."""

import re
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

from rig import Json, Rig, read_csv, spar_json

SEEDS = 100
LINEUPS = 3


@dataclass
class Budget:
    game: str
    instructions: int
    kibibytes: int
    params: Json = field(default_factory=dict)
    is_per_tick: bool = False
    rival: str | None = None  # The one agent that every script plays, in place of each other.


BUDGETS = [
    Budget("lane_race", 1_000_000, 2, {"mode": "duel"}),
    Budget("relic_race", 2_000_000, 2, rival="rival"),
    Budget("territory", 3_000, 16, is_per_tick=True),
    Budget("tower_defense", 5_000_000, 8, {"stage": "bastion"}),
    Budget("planet", 2_000_000, 4),
]


def tournament(budget: Budget, lineups: list[list[str]], seeds: int) -> Json:
    agents = sorted({agent for lineup in lineups for agent in lineup})
    config = {"game": budget.game, "params": budget.params, "agents": agents, "lineups": lineups}
    return {**config, "seeds": seeds, "timeline": 0}


def longest(rig: Rig, budget: Budget, game: Json, seeds: int) -> list[tuple[float, list[str]]]:
    """The line-ups of scripts whose matches last longest, each with its mean ticks. Between equals,
    those with more decisions come first."""
    scripts = game["scripts"]
    if game["seats"] == 1:
        lineups = [[script] for script in scripts]
    elif budget.rival:
        lineups = [[script, budget.rival] for script in scripts]
    else:
        lineups = [[a, b] for i, a in enumerate(scripts) for b in scripts[i:]]
    run = rig.start(tournament(budget, lineups, seeds))
    run.finish()
    rows = defaultdict(list)
    for row in read_csv(run.out / "matches.csv"):
        rows[int(row["match_id"]) % len(lineups)].append(row)

    def length(index: int) -> list[float]:
        return [mean(float(row[key]) for row in rows[index]) for key in ("ticks", "decisions")]

    return [(length(i)[0], lineups[i]) for i in sorted(rows, key=length, reverse=True)]


def count(rig: Rig, config: Json) -> float:
    """Counts only inside the function that plays a match, which leaves start-up out, and not in
    the processes that play some matches again to check them."""
    name = f"callgrind{rig.runs}"
    callgrind = (
        "valgrind",
        "--tool=callgrind",
        "--toggle-collect=spar_match_play",
        f"--callgrind-out-file={rig.folder / name}.%p",
    )
    rig.start(config, "--threads=1", under=callgrind).finish()
    texts = [file.read_text() for file in rig.folder.glob(f"{name}.*")]
    profiles = "".join(text for text in texts if "spar_inspection_play" not in text)
    total = sum(map(int, re.findall(r"^totals: (\d+)", profiles, re.MULTILINE)))
    if total == 0:
        raise SystemExit("callgrind counted nothing inside spar_match_play")
    return total / int(config["seeds"])


def judge_game(rig: Rig, budget: Budget, seeds: int, lineups: int) -> None:
    settings = [f"--set={path}={value}" for path, value in budget.params.items()]
    game = spar_json("describe", budget.game, *settings)
    size, most = game["state_bytes"], 1024 * budget.kibibytes
    rig.judge(budget.game, f"{size:,} bytes", f"at most {most:,}", size <= most)
    for ticks, lineup in longest(rig, budget, game, seeds)[:lineups]:
        each = count(rig, tournament(budget, [lineup], seeds))
        each /= ticks if budget.is_per_tick else 1
        rig.judge(
            "  " + " against ".join(lineup),
            f"{each:,.0f} {'a tick, ' * budget.is_per_tick}in {ticks:,.0f} ticks",
            f"at most {budget.instructions:,}",
            each <= budget.instructions,
        )


def measure(rig: Rig, lineups: int = LINEUPS) -> None:
    seeds = rig.scaled(SEEDS)
    rig.show("method", f"callgrind; the longest-running line-ups; means of {seeds} seeds")
    for budget in BUDGETS:
        judge_game(rig, budget, seeds, lineups)


if __name__ == "__main__":
    # A count, unlike a time, is the same on a busy machine, so the checks run a short form of this.
    with tempfile.TemporaryDirectory() as folder:
        guard = Rig(Path(folder), effort=0.1)
        measure(guard, lineups=1)
    sys.exit(guard.has_missed)
