"""What audits find in a fair game and in the bundled ones, and whether two disagree."""

from pathlib import Path

from auditing import BALANCED, OF_OPTIONS, audit, summarize
from rig import Json, Rig, spar_json

FAIR = {"game": str(Path(__file__).resolve().with_name("fair.lua"))}
FAIR_RUNS = 20
FAIR_SHARE = 0.05  # Of an audit's time, which is plenty for so small a game.
SEEDS_APART = 1_000_000
DOMINANT = "dominant_strategy"


def verdicts(record: Json) -> dict[str, bool]:
    """For each option that it names, whether that is too weak."""
    return {
        tag: finding["kind"] == "dead_option"
        for finding in record["findings"]
        if finding["kind"] in OF_OPTIONS
        for tag in finding["subject"].split("+")
    }


def measure_agreement(rig: Rig, name: str, params: Json) -> None:
    """One audit has all the game's scripts, and the other has other seeds and only its last."""
    config = {"game": name, "params": params}
    last = list(spar_json("describe", name)["scripts"])[-1]
    first = audit(rig, config)
    second = audit(rig, {**config, "agents": [last], "first_seed": SEEDS_APART})
    both = verdicts(first), verdicts(second)
    opposed = [tag for tag, is_dead in both[0].items() if both[1].get(tag, is_dead) != is_dead]
    rig.judge(name, f"{summarize(first)} | {summarize(second)}", "no opposites", not opposed)
    if name in BALANCED:
        flaws = [each for each in first["findings"] if each["kind"] in (*OF_OPTIONS, DOMINANT)]
        rig.judge("  options and strategies at fault", str(len(flaws)), "none", not flaws)


def measure(rig: Rig) -> None:
    runs = rig.scaled(FAIR_RUNS)
    alarms = sum(
        bool(audit(rig, {**FAIR, "first_seed": SEEDS_APART * run}, audits=FAIR_SHARE)["findings"])
        for run in range(runs)
    )
    rig.judge("a fair game", f"{alarms} of {runs} have a finding", "1 in 20", 20 * alarms <= runs)
    for name, params in {**BALANCED, "deck_builder": {}}.items():
        if not rig.games or name in rig.games:
            measure_agreement(rig, name, params)
