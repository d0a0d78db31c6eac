"""Instructions in a scripted tower_defense stage and in endless runs, and its state's size."""

import re

from rig import Json, Rig, read_csv, spar_json

GAME = "tower_defense"
STAGES = ["meadow", "sirocco", "bastion"]
SEEDS = 100
# Until about wave 460 bosses still grow more frequent, so the waves themselves grow.
WAVES = [500, 1000, 2000, 4000]
MOST_INSTRUCTIONS = 5_000_000
MOST_BYTES = 8192
MOST_GROWTH = 1.1


def count(rig: Rig, config: Json) -> float:
    """The mean for a match. It counts only inside the function that plays one."""
    name = f"callgrind{rig.runs}"
    callgrind = (
        "valgrind",
        "--tool=callgrind",
        "--toggle-collect=spar_match_play",
        f"--callgrind-out-file={rig.folder / name}.%p",
    )
    run = rig.start({"game": GAME, "timeline": 0, **config}, "--threads=1", under=callgrind)
    run.finish()
    profiles = [file.read_text() for file in rig.folder.glob(f"{name}.*")]
    totals = [int(n) for text in profiles for n in re.findall(r"^totals: (\d+)", text, re.M)]
    if not any(totals):
        raise SystemExit("callgrind counted nothing inside spar_match_play")
    # The report plays a few matches again, in processes of its own.
    return max(totals) / len(read_csv(run.out / "matches.csv"))


def longest_script(rig: Rig, scripts: list[str], stage: str, seeds: int) -> str:
    run = rig.start({"game": GAME, "params": {"stage": stage}, "agents": scripts, "seeds": seeds})
    run.finish()
    rows = read_csv(run.out / "matches.csv")
    return max(scripts, key=lambda name: sum(int(r["ticks"]) for r in rows if r["agent"] == name))


def measure_endless(rig: Rig) -> None:
    """With a million lives, no run ends before its limit."""
    costs = []
    for waves in WAVES:
        params = {"tier": "endless", "lives": 1_000_000, "endless.max_waves": waves}
        costs.append(count(rig, {"params": params, "agents": ["balanced"], "seeds": 1}))
        rig.show(f"endless, {waves:,} waves", f"{costs[-1]:,.0f}")
    early = (costs[1] - costs[0]) / (WAVES[1] - WAVES[0])
    late = (costs[-1] - costs[-2]) / (WAVES[-1] - WAVES[-2])
    rig.judge(
        "a late wave over an early one",
        f"{late / early:.2f}",
        f"at most {MOST_GROWTH}",
        late / early <= MOST_GROWTH,
    )


def measure(rig: Rig) -> None:
    game = spar_json("describe", GAME)
    seeds = rig.scaled(SEEDS)
    rig.show("method", f"callgrind; each stage's longest-running script; means of {seeds} seeds")
    for stage in STAGES:
        script = longest_script(rig, game["scripts"], stage, seeds)
        each = count(rig, {"params": {"stage": stage}, "agents": [script], "seeds": seeds})
        rig.judge(
            f"{script} on {stage}",
            f"{each:,.0f}",
            f"at most {MOST_INSTRUCTIONS:,}",
            each <= MOST_INSTRUCTIONS,
        )
    measure_endless(rig)
    size = game["state_bytes"]
    rig.judge("state", f"{size:,} bytes", f"at most {MOST_BYTES:,}", size <= MOST_BYTES)
