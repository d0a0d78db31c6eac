"""The same results from every compiler."""

import subprocess

import pytest
from harness import TOP, Spar

SEARCHES = ["greedy", "flat_mc:iterations=20", "rhea:iterations=20", "uct:iterations=40"]
AGENTS = ["random", "mcts:iterations=40", *SEARCHES]
LONG_GAMES = ["planet", "relic_race", "territory", "tower_defense"]


def tournaments(spar):
    """Every bundled game with every script, and the short ones with every search."""
    for game, scripts in spar.json("list")["scripts"].items():
        if game == "deck_builder":
            yield {"game": game, "agents": [*scripts, "random", "uct:iterations=3"], "seeds": 1}
            continue
        if game in LONG_GAMES:
            agents = [*scripts, "random", "rival", "mcts:iterations=3"]
            yield {"game": game, "agents": agents, "schedule": "sampled", "seeds": 1}
            continue
        for mode in [{}, {"mode": "duel"}] if game == "lane_race" else [{}]:
            yield {"game": game, "params": mode, "agents": [*scripts, *AGENTS], "seeds": 1}


@pytest.mark.parametrize(
    ("compiler", "kind", "flags"),
    # The sanitizers' build is clang's debug one, and it must meet every game's pinned hash.
    [
        ("gcc", "Debug", ""),
        ("gcc", "Release", "-march=native"),
        ("clang", "Release", "-march=native"),
    ],
)
def test_results_are_the_same_from_every_build(tmp_path, compiler, kind, flags):
    spar = Spar(tmp_path)
    build = TOP / f"build-{compiler}-{kind.lower()}"
    options = {"C_COMPILER": compiler, "BUILD_TYPE": kind, "C_FLAGS": flags}
    defines = [f"-DCMAKE_{name}={value}" for name, value in options.items()]
    has_lua = kind != "Debug"
    defines.append(f"-DSPAR_LUA={has_lua}")
    subprocess.run(
        ["cmake", "-GNinja", "-S", TOP, "-B", build, "-DSPAR_WERROR=ON", *defines], check=True
    )
    subprocess.run(["cmake", "--build", build, "--target", "spar"], check=True)
    other = Spar(spar.folder, build / "spar")
    if not has_lua:
        assert "built without Lua" in other.refusal("play", TOP / "docs/examples/connect_four.lua")
        assert b"luajit" not in subprocess.check_output(["ldd", other.program])
    assert ("deck_builder" in other.json("list")["games"]) == has_lua
    for number, config in enumerate(tournaments(other)):
        ours = spar.run(config, out=f"ours{number}") / "matches.csv"
        theirs = other.run(config, out=f"theirs{number}") / "matches.csv"
        assert ours.read_bytes() == theirs.read_bytes()
        assert other.json("replay", f"ours{number}", 1)["reproduced"]
