"""The same results from every compiler, and plug-ins from other versions."""

import re
import subprocess

import pytest
from harness import PROGRAM, TOP, Spar, read_csv

SEARCHES = ["greedy", "flat_mc:iterations=20", "rhea:iterations=20", "uct:iterations=40"]
AGENTS = ["random", "mcts:iterations=40", *SEARCHES]
LONG_GAMES = ["planet", "relic_race", "territory", "tower_defense"]
FROZEN = sorted((TOP / "tests/frozen").glob("interface*"))


def tournaments(spar):
    """Every bundled game with every script, and the short ones with every search."""
    for game, scripts in spar.json("list")["scripts"].items():
        if game in LONG_GAMES:
            agents = [*scripts, "random", "rival", "mcts:iterations=3"]
            yield {"game": game, "agents": agents, "schedule": "sampled", "seeds": 1}
            continue
        for mode in [{}, {"mode": "duel"}] if game == "lane_race" else [{}]:
            yield {"game": game, "params": mode, "agents": [*scripts, *AGENTS], "seeds": 1}


@pytest.mark.builds
@pytest.mark.parametrize(
    ("compiler", "kind", "flags"),
    # The sanitizers' build is clang's debug one, and it must meet every game's pinned hash.
    [("gcc", "Debug", ""), ("clang", "Release", "-march=native")],
)
def test_results_are_the_same_from_every_build(spar, compiler, kind, flags):
    build = TOP / f"build-{compiler}-{kind.lower()}"
    options = {"C_COMPILER": compiler, "BUILD_TYPE": kind, "C_FLAGS": flags}
    defines = [f"-DCMAKE_{name}={value}" for name, value in options.items()]
    subprocess.run(
        ["cmake", "-GNinja", "-S", TOP, "-B", build, "-DSPAR_WERROR=ON", *defines], check=True
    )
    subprocess.run(["cmake", "--build", build, "--target", "spar"], check=True)
    other = Spar(spar.folder, build / "spar")
    for number, config in enumerate(tournaments(spar)):
        ours = spar.run(config, out=f"ours{number}") / "matches.csv"
        theirs = other.run(config, out=f"theirs{number}") / "matches.csv"
        assert ours.read_bytes() == theirs.read_bytes()
        assert other.json("replay", f"ours{number}", 1)["reproduced"]


def compile_plugin(spar, frozen, *flags):
    command = ["cc", "-shared", "-fPIC", *flags, frozen / "plugin.c", "-o", spar.folder / "old.so"]
    subprocess.run(command, check=True)


@pytest.mark.parametrize("frozen", FROZEN, ids=lambda path: path.name)
def test_a_plugin_built_against_frozen_headers_still_plays(spar, frozen):
    compile_plugin(spar, frozen)
    assert spar.json("check", "game", "coins", "--plugin", "old.so")["passed"]
    assert spar.json("check", "agent", "old.so", "--plugin", "old.so", "--game", "coins")["passed"]
    config = {"plugins": ["old.so"], "game": "coins", "agents": ["peek:tries=20", "heads"]}
    rows = read_csv(spar.run({**config, "params": {"tosses": 6}, "seeds": 5}) / "matches.csv")
    assert {(row["agent"], row["status"], row["ticks"]) for row in rows} == {
        ("peek:tries=20", "ok", "6"),
        ("heads", "ok", "6"),
    }
    assert {row["uses_heads"] for row in rows if row["agent"] == "heads"} == {"3"}
    assert all(int(row["metric_points"]) >= 3 for row in rows if row["agent"] != "heads")


@pytest.mark.parametrize("frozen", FROZEN, ids=lambda path: path.name)
def test_every_frozen_function_is_still_exported(frozen):
    header = (frozen / "spar.h").read_text()
    declared = set(re.findall(r"^(?!static|#| )[\w *]+?\b(spar_\w+)\(", header, re.MULTILINE))
    exported = subprocess.run(["nm", "-D", PROGRAM], capture_output=True, text=True, check=True)
    assert len(declared) > 70
    assert declared <= set(re.findall(r" T (\w+)", exported.stdout))


@pytest.mark.parametrize("flags", [[], ["-Dspar_setup_int=spar_not_invented_yet"]])
def test_only_a_plugin_for_a_newer_spar_is_refused(spar, flags):
    compile_plugin(spar, FROZEN[0], "-DSPAR_ABI_VERSION=1000", *flags)
    assert "old.so: built for a newer spar" in spar.refusal("list", "--plugin", "old.so")
    assert "cannot load it" in spar.refusal("list", "--plugin", spar.write("text.so", "text"))
