"""Has today's program write a small file of each stored format."""

import json
import shutil
import subprocess

from frozen import build_host, build_plugin
from harness import TOP, plugin

SCRIPT = {
    "format": 1,
    "help": "Holds early.",
    "options": {"limit": 8},
    "rules": [
        {"if": "at_stake >= limit or points + at_stake >= param.target", "action": "hold"},
        {"action": "roll", "help": "otherwise"},
    ],
}
PERSONALITY = {
    "format": 1,
    "commitment": 10,
    "mistakes": 0.1,
    "options": {"greed": 2},
    "reflexes": [{"if": "rounds_left == 0", "plan": "done"}],
    "scores": [{"plan": "build_tier1", "if": "not plan.held", "score": "gold / greed"}],
    "rethink": [{"changed": "round"}],
    "otherwise": [{"plan": "done"}],
}
CLAIMS = [{"name": "someone wins", "check": "max(score) == 1"}]
PIG = {
    "format": 1,
    "game": "pig",
    "params": {"target": 20},
    "agents": ["script.json:limit=12", "@agent.json"],
    "seeds": 4,
    "timeline": 1,
}
# What a user writes by hand.
CONFIGURATIONS = {
    "script.json": SCRIPT,
    "personality.json": PERSONALITY,
    "agent.json": {"format": 1, "name": "timid", "type": "hold20", "options": {"limit": 2}},
    "claims.json": {"format": 1, "claims": CLAIMS},
    "pig.json": PIG,
    "tuning.json": {
        **PIG,
        "tune": {
            "params": {"target": {"values": [20, 60]}},
            "agents": {"timid": {"limit": {"values": [2, 4]}}},
            "targets": [{"of": "mean(ticks)", "value": 40, "tolerance": 500}],
        },
    },
    "params.json": {"$format": 1, "mode": "duel", "king": {"hp": 300}},
    "params.csv": "parameter,value\nshrine.price,101\n",
    "posts.csv": "post,price,notes\ntier1,77,cheaper\n",
    "variants.csv": "name,posts.tier2.price\ntoday,\npatch,123\n",
    "tournament.json": {
        "format": 1,
        "game": "lane_race",
        "params": ["params.json", "params.csv", "posts.csv"],
        "agents": ["personality.json", {"name": "plain", "type": "spend"}],
        "variants": "variants.csv",
        "sides": [{"name": "rich", "params": {"starting_gold": 301}}, {"name": "usual"}],
        "first_seed": 5,
        "seeds": 1,
    },
}
# It must get as far as its greeting, since a bot that never starts is bad input.
GREETING = """read hello; echo '{"ready": true}'; read start; exit 1"""
CRASHER = {"name": "=gone", "type": "external", "options": {"command": ["sh", "-c", GREETING]}}
# A run's rows are read back through its schedule, so this one has each kind, and faults.
RUN = {
    "game": "throws",
    "plugins": [plugin("throws")],
    "agents": ["rock", "paper", "random"],
    "variants": [
        {"name": "round_robin", "params": {"rounds": 3}},
        *({"name": name, "schedule": name} for name in ("gauntlet", "self_play", "sampled")),
        {
            "name": "venues",
            "lineups": [["rock", "random"]],
            "pool": [{"name": "even"}, {"name": "tilted", "params": {"first_seat_edge": 9}}],
            "sides": [{"name": "a"}, {"name": "b", "params": {"bonus": 5}}],
        },
        {"name": "faults", "agents": ["rock", CRASHER]},
    ],
    "claims": [{**CLAIMS[0], "variants": ["round_robin"]}],
    "seeds": 2,
    "timeline": 0,
}
ENGINE = """read hello
echo '{"name": "solitaire", "seats": 1, "agents": ["only"], "metrics": ["gold"]}'
while read match; do
  echo '{"type": "result", "seats": [{"score": 0.25, "metrics": {"gold": 1.5}}]}'
done
"""
IMPORTED = "match_id,agent,score,gold\nm1,a,1,2.5\nm1,b,0,1\nm2,b,0.5,3\nm2,a,0.5,4\n"


def write_commands(spar):
    """Returns what each command printed under --json."""
    for name, content in CONFIGURATIONS.items():
        text = content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
        spar.write(f"configurations/{name}", text)
    shutil.copy(TOP / "docs/examples/bot.py", spar.folder / "configurations")
    pig, one = "configurations/pig.json", ("--threads", 1)
    examiners = ("--agent", "hold20", "--stronger", "hold20:limit=19")
    printed = {
        "run": spar.json("run", spar.write("run.json", RUN), "--out", "run", *one),
        "import": spar.json("import", spar.write("theirs.csv", IMPORTED), "--out", "import"),
        "audit": spar.json("audit", pig, "--seeds", 4, *examiners, "--out", "audit", *one),
        "tune": spar.json("tune", "configurations/tuning.json", "--out", "tuning", *one),
    }
    for index in range(2):
        spar("run", pig, "--shard", f"{index}/2", "--out", f"shard{index}", *one)
    (spar.folder / "recordings").mkdir()
    for game in ("connect_four", "kuhn_poker", "pig"):
        printed["play"] = spar.json("play", game, "--record", f"recordings/{game}.json")
    for name in ("run.json", "theirs.csv"):
        (spar.folder / name).unlink()
    return printed


def write_studies_and_own_games(spar):
    """The formats that came with 2.0.0."""
    one = ("--threads", 1)
    spar("discover", "pig", "--set", "target=20", "--matches", 4000, "--out", "discovery", *one)
    spar("train", "pig", "--steps", 10000, "--width", 8, "--out", "training", *one)
    spar("describe", "pig", "--set", "target=33", "--xlsx", "configurations/params.xlsx")

    spar("new", "game", "ours", "--lua")
    spar("play", "ours.lua", "--record", "first.json")
    spar("replay", "first.json", "--take-over", 2, "--record", "recordings/lua.json")
    lua = {"game": "ours.lua", "agents": ["random", "greedy"], "seeds": 2, "timeline": 0}
    spar("run", spar.write("lua.json", lua), "--out", "lua", *one)

    spar.write("configurations/engine.sh", ENGINE)
    game = {"format": 1, "command": ["sh", "engine.sh"]}
    config = {"format": 1, "game": game, "agents": ["only"], "seeds": 2}
    spar("run", spar.write("configurations/engine.json", config), "--out", "engine", *one)
    for name in ("ours.lua", "lua.json", "first.json"):
        (spar.folder / name).unlink()


def write_saves(spar, interface):
    """What a host saves, and the end of a snapshot, whose code is too large to keep."""
    saves = spar.folder / "saves"
    saves.mkdir()
    host, library, snapshot = (spar.folder / name for name in ("host", "own.so", "snapshot.so"))
    build_host(interface, host)
    subprocess.run([host, "save"], cwd=saves, check=True)
    build_plugin(interface, library)
    spar("snapshot", "peek", snapshot, "--plugin", library)
    (saves / "snapshot.end").write_bytes(snapshot.read_bytes()[library.stat().st_size :])
    for file in (host, library, snapshot):
        file.unlink()
