"""Whether each large game has several strong ways to play, none of which `mcts` loses to."""

from auditing import BALANCED
from discovering import Found, alone, discover, duel
from rig import Json, Rig
from rollout import further_scripts

NEAR = 0.10
FEWEST_NEAR = 3
SEEDS = {"territory": 30, "relic_race": 30, "planet": 30}
USUAL_SEEDS = 100


def judge_search(rig: Rig, game: Json, found: Found, script: str, label: str) -> None:
    seeds = SEEDS.get(game["game"], USUAL_SEEDS)
    if found.record["is_contest"]:
        score = duel(rig, game, found.folder / script, "mcts", seeds)
        rig.judge(f"  {label} against mcts", str(score), "not clearly ahead", score.low <= 0.5)
        return
    own = alone(rig, game, str(found.folder / script), 10 * seeds)
    search = alone(rig, game, "mcts", seeds)
    rig.judge(
        f"  {label}", f"{own}, and mcts {search}", "not clearly ahead", own.low <= search.high
    )


def are_unlike(one: Json, other: Json) -> bool:
    """Whether one uses an option half as much again as the other, and by half a use or more."""
    pairs = [
        sorted((one["uses"].get(tag, 0), other["uses"].get(tag, 0)))
        for tag in {*one["uses"], *other["uses"]}
    ]
    return any(more >= max(1.5 * less, less + 0.5) for less, more in pairs)


def unlike_scores(found: Found) -> list[float]:
    kept: list[Json] = []
    for strategy in sorted(found.record["strategies"], key=lambda row: -row["score"]):
        kept += [strategy] * all(are_unlike(strategy, other) for other in kept)
    return [strategy["score"] for strategy in kept]


def measure(rig: Rig) -> None:
    for name, params in BALANCED.items():
        if rig.games and name not in rig.games:
            continue
        game = {"game": name, "params": params}
        found = discover(rig, game, "--seed", str(rig.seeds[0]))
        scores = unlike_scores(found)
        near = sum(score >= max(scores) - NEAR for score in scores)
        shown = ", ".join(f"{score:.2f}" for score in scores)
        rig.judge(name, shown, f"{FEWEST_NEAR} within {NEAR} of the best", near >= FEWEST_NEAR)
        judge_search(rig, game, found, "best.json", "the best")
        for file in further_scripts(rig, name):
            judge_search(rig, game, found, str(file.resolve()), file.stem)
