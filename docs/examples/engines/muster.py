"""A small game in Python, which spar plays through its client.

For some rounds two lords each earn gold and may hire one unit. Then the armies meet."""

import random
from collections import Counter

from spar.engine import Match, matches

PREY = {"pike": "rider", "rider": "archer", "archer": "sword", "sword": "pike"}
COSTS = {"pike": 4, "archer": 5, "sword": 5, "rider": 6}


def choose(match: Match, seat: int, gold: int, armies: list[Counter[str]], left: int) -> str:
    units = [unit for unit in PREY if match.params[f"units.{unit}.cost"] <= gold]
    if match.seats[seat] == "spender":
        return random.choice(units) if units else "wait"
    if match.seats[seat] == "counter":
        return max(units, key=lambda unit: armies[1 - seat][PREY[unit]], default="wait")
    features = {"gold": gold, "rounds_left": left}
    features |= {f"own_{unit}": armies[seat][unit] for unit in PREY}
    features |= {f"rival_{unit}": armies[1 - seat][unit] for unit in PREY}
    return match.act(seat, ["wait", *units], features)


def might(match: Match, army: Counter[str], enemy: Counter[str]) -> float:
    bonus = match.params["bonus"] / max(1, enemy.total())
    return float(
        sum(
            count * match.params[f"units.{unit}.power"] * (1 + bonus * enemy[PREY[unit]])
            for unit, count in army.items()
        )
    )


def play(match: Match) -> None:
    gold = [0, 0]
    armies: list[Counter[str]] = [Counter(), Counter()]
    for left in range(match.params["rounds"], 0, -1):
        gold = [own + random.randint(3, 7) for own in gold]
        picks = [choose(match, seat, gold[seat], armies, left) for seat in (0, 1)]
        for seat, unit in enumerate(picks):
            if unit != "wait":
                gold[seat] -= match.params[f"units.{unit}.cost"]
                armies[seat][unit] += 1
    mights = [might(match, armies[seat], armies[1 - seat]) for seat in (0, 1)]
    lead = mights[0] * random.uniform(0.8, 1.2) - mights[1] * random.uniform(0.8, 1.2)
    score = 0.5 if lead == 0 else float(lead > 0)
    metrics = [{"might": mights[seat], "units": armies[seat].total()} for seat in (0, 1)]
    match.finish([score, 1 - score], metrics, end="rout" if abs(lead) > 100 else "close")


if __name__ == "__main__":
    for match in matches(
        name="muster",
        seats=2,
        params={
            "rounds": {"default": 6, "min": 1, "max": 50, "help": "Rounds of hiring."},
            "bonus": {"default": 0.5, "min": 0, "max": 5, "help": "Against an army of its prey."},
            "units": {unit: {"cost": cost, "power": 10 * cost} for unit, cost in COSTS.items()},
        },
        agents=["spender", "counter"],
        actions=["wait", *PREY],
        tags={unit: [unit] for unit in PREY},
        features=[
            "gold",
            "rounds_left",
            *(f"{side}_{unit}" for side in ("own", "rival") for unit in PREY),
        ],
        metrics=["might", "units"],
    ):
        play(match)
