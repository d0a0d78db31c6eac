"""Whether the work of an endless tower_defense run grows in line with its waves."""

from instructions import count
from rig import Rig

# Until about wave 460 bosses still grow more frequent, so the waves themselves grow.
WAVES = [500, 1000, 2000, 4000]
MOST_GROWTH = 1.1


def measure(rig: Rig) -> None:
    rig.show("method", "callgrind; balanced on seed 1, with a million lives so that it goes on")
    costs = []
    for waves in WAVES:
        params = {"tier": "endless", "lives": 1_000_000, "endless.max_waves": waves}
        config = {"game": "tower_defense", "params": params, "agents": ["balanced"]}
        costs.append(count(rig, {**config, "seeds": 1, "timeline": 0}))
        rig.show(f"{waves:,} waves", f"{costs[-1]:,.0f} instructions")
    early = (costs[1] - costs[0]) / (WAVES[1] - WAVES[0])
    late = (costs[-1] - costs[-2]) / (WAVES[-1] - WAVES[-2])
    rig.judge(
        "a late wave over an early one",
        f"{late / early:.2f}",
        f"at most {MOST_GROWTH}",
        late / early <= MOST_GROWTH,
    )
