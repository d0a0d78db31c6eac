"""What a release saved still opens, its names are still there, and newer files are refused."""

import json
import re
import shutil
import subprocess

import pandas as pd
import public_names
import pytest
import samples
from frozen import INTERFACES, RELEASES, build_host, build_plugin
from harness import read_csv
from test_report_data import told

from spar import SparError, load

COUNTS = ["variant", "agent", "matches", "wins", "draws", "losses", "faults", "score"]


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def old(request, spar):
    """A release's files in the test's folder, as a program with other sources finds them."""
    shutil.copytree(request.param, spar.folder, dirs_exist_ok=True)
    for file in [*spar.folder.glob("*/run.json"), *spar.folder.glob("recordings/*")]:
        file.write_text(re.sub(r'("(fingerprint|core|game)": ")h\w{16}', r"\1h0", file.read_text()))
    return spar


def read_json(spar, name):
    return json.loads((spar.folder / name).read_text())


def edit_json(spar, name, **changes):
    spar.write(name, {**read_json(spar, name), **changes})


def cells(path, columns):
    return [[row[column] for column in columns] for row in read_csv(path)]


@pytest.mark.plain
@pytest.mark.lengthy
def test_no_public_name_has_gone(spar):
    today = public_names.gather(spar, samples.write_commands(spar))
    assert RELEASES
    for release in RELEASES:
        frozen = public_names.from_text((release / "names.txt").read_text())
        gone = {group: names - today.get(group, set()) for group, names in frozen.items()}
        assert {group: names for group, names in gone.items() if names} == {}


@pytest.mark.parametrize("name", ["run", "import", "shard1"])
def test_a_results_folder_is_reported_whole(old, name):
    folder = old.folder / name
    rows = (folder / "matches.csv").read_bytes()
    standings = pd.read_csv(folder / "standings.csv", dtype={"score": float})[COUNTS]
    tables = sorted(folder.glob("*.csv"))
    records = {"matches.csv", "timeline.csv", "ids.csv", "faults.csv"}
    for table in {table.name for table in tables} - records:
        (folder / table).unlink()
    assert old.json("report", name)["finished"]
    assert set(folder.glob("*.csv")) >= set(tables)
    assert (folder / "matches.csv").read_bytes() == rows
    assert pd.read_csv(folder / "standings.csv")[COUNTS].equals(standings)


def test_a_report_shows_the_replays_that_were_kept_and_drops_none(old, monkeypatch):
    monkeypatch.delenv("SPAR_REPLAY_SECONDS")
    kept = read_json(old, "run/replays.json")["replays"]
    edit_json(old, "run/replays.json", replays={**kept, "999": next(iter(kept.values()))})
    before = read_json(old, "run/replays.json")
    old("report", "run")
    assert read_json(old, "run/replays.json") == before
    with_replays = (old.folder / "run/report.html").stat().st_size
    (old.folder / "run/replays.json").unlink()
    old("report", "run")
    assert (old.folder / "run/report.html").stat().st_size < with_replays


def test_old_shards_merge_and_compare_with_a_run_of_today(old):
    old("merge", "shard0", "shard1", "--out", "then")
    old("run", "configurations/pig.json", "--out", "now")
    columns = [
        name for name in read_csv(old.folder / "then/matches.csv")[0] if name != "state_hash"
    ]
    then, now = (cells(old.folder / run / "matches.csv", columns) for run in ("then", "now"))
    assert len(then) == 16
    assert then == now
    assert cells(old.folder / "then/timeline.csv", ["ticks"]) == cells(
        old.folder / "now/timeline.csv", ["ticks"]
    )
    old("compare", "then", "now")
    old("report", "then", "--claims", "configurations/claims.json")
    assert cells(old.folder / "then/claims.csv", ["claim", "verdict"]) == [
        ["someone wins", "holds"]
    ]


def test_old_rows_replay_and_a_report_makes_the_replays_that_it_lacks(old, monkeypatch):
    for match in {row["match_id"] for row in read_csv(old.folder / "shard1/matches.csv")}:
        assert old.json("replay", "shard1", match)["reproduced"]
    monkeypatch.delenv("SPAR_REPLAY_SECONDS")
    (old.folder / "shard1/replays.json").unlink()
    old("report", "shard1")
    assert {"replay" in match for match in told(old.folder / "shard1").values()} == {True}

    record = read_json(old, "shard1/run.json")
    record["variants"][0]["params"]["target"] += 50
    old.write("shard1/run.json", record)
    differs = old("replay", "shard1", match, status=1).stderr
    assert "it is not the stored match" in differs
    assert "the code of the game pig has changed" in differs
    old("report", "shard1")
    notes = {match["note"] for match in told(old.folder / "shard1").values()}
    assert notes == {"It ended otherwise when it was played again."}


@pytest.mark.plain
@pytest.mark.parametrize("name", ["run", "import", "shard0", "audit"])
def test_python_loads_every_table_whole(old, name):
    results = load(old.folder / name)
    tables = list((old.folder / name).glob("*.csv"))
    assert len(tables) > 4
    for table in tables:
        frame = results.table(table.stem)
        assert len(frame) == len(read_csv(table))
        assert set(frame.columns) >= set(table.read_text().partition("\n")[0].split(","))


def test_configurations_mean_what_they_did(old):
    old("run", "configurations/tournament.json", "--out", "out")
    record = read_json(old, "out/run.json")
    patch = record["variants"][1]
    wanted = {"king.hp": 300, "shrine.price": 101, "posts.tier1.price": 77}
    assert patch["params"].items() >= {**wanted, "posts.tier2.price": 123}.items()
    assert patch["venues"][0]["params"]["seat0.starting_gold"] == 301
    assert record["agents"][0]["options"]["mistakes"] == 0.1
    assert set(map(tuple, cells(old.folder / "out/matches.csv", ["seed", "status"]))) == {
        ("5", "ok")
    }
    old("tune", "configurations/tuning.json", "--dry-run")


def test_what_a_tuning_wrote_and_a_bot_still_play(old):
    files = read_json(old, "tuning/tune.json")["files"]
    agents = [
        f"@tuning/{files['agents']['timid']}",
        "external:command=python3 configurations/bot.py",
    ]
    seats = [word for agent in agents for word in ("--agent", agent)]
    played = old.json("play", "pig", "--params", f"tuning/{files['params']}", *seats)
    assert [seat["status"] for seat in played["seats"]] == ["ok", "ok"]


@pytest.mark.parametrize("game", ["connect_four", "kuhn_poker", "pig"])
def test_a_recording_plays_again_though_the_state_has_another_layout(old, game):
    name = f"recordings/{game}.json"
    edit_json(old, name, state_hash="h0")
    recorded = read_json(old, name)
    played = old.json("replay", name, "--html", "match.html")
    assert played["reproduced"]
    assert [seat["score"] for seat in played["seats"]] == recorded["scores"]
    assert sum(seat["decisions"] for seat in played["seats"]) == len(recorded["actions"])
    for change in [
        {"scores": [0.25, 0.75]},
        {"ticks": recorded["ticks"] + 1},
        {"end": "forfeit"},
        {"actions": recorded["actions"] * 2},
    ]:
        old.write(name, {**recorded, **change})
        assert "code has changed since" in old("replay", name, status=1).stderr


since_2 = pytest.mark.parametrize("old", RELEASES[1:], ids=lambda path: path.name, indirect=True)


@since_2
def test_what_a_search_and_a_training_wrote_still_plays(old):
    seats = ("--agent", "discovery/best.json", "--agent", "training/net.safetensors")
    played = old.json("play", "pig", "--params", "configurations/params.xlsx", *seats)
    assert [seat["status"] for seat in played["seats"]] == ["ok", "ok"]
    assert (
        old.json("describe", "pig", "--params", "configurations/params.xlsx")["params"]["target"]
        == 33
    )
    assert read_json(old, "discovery/discover.json")["strategies"]


@since_2
def test_a_lua_game_replays_from_the_source_that_was_kept(old):
    assert not list(old.folder.rglob("*.lua"))
    assert old.json("replay", "recordings/lua.json")["reproduced"]
    assert old.json("replay", "lua", 1)["reproduced"]


@since_2
def test_an_engines_run_is_reported_and_its_file_still_runs(old):
    assert old.json("report", "engine")["finished"]
    old("run", "configurations/engine.json", "--out", "now")
    then, now = (
        cells(old.folder / run / "matches.csv", ["score", "metric_gold"])
        for run in ("engine", "now")
    )
    assert then == now == [["0.25", "1.5"]] * 2


def run_host(spar):
    return subprocess.run(["../host"], cwd=spar.folder / "saves", capture_output=True, text=True)


@pytest.mark.plain
@pytest.mark.parametrize("interface", INTERFACES, ids=lambda path: path.name)
def test_a_host_plays_on_from_a_releases_saves_and_refuses_newer_ones(old, interface):
    build_host(interface, old.folder / "host")
    done = run_host(old)
    assert done.stdout == "tick 1, seats 0 and 1, own iterations 20\n5 more calls, own points 6\n"
    for name in ("mcts.player", "coins.state"):
        saved = (old.folder / "saves" / name).read_bytes()
        old.write(f"saves/{name}", saved[:4] + (99).to_bytes(4, "little") + saved[8:])
        assert f"saved {name.split('.')[1]} needs a newer spar" in run_host(old).stderr
    edit_json(old, "saves/rules.json", format=99)
    assert "needs a newer spar" in run_host(old).stderr


def build_coins(spar, name, *replacements):
    """The frozen plug-in, as its author might change it."""
    folder = shutil.copytree(INTERFACES[0], spar.folder / f"{name}.source")
    source = (folder / "plugin.c").read_text()
    for before, after in replacements:
        assert before in source
        source = source.replace(before, after)
    (folder / "plugin.c").write_text(source)
    build_plugin(folder, spar.folder / name)
    return (spar.folder / name).read_bytes()


def options_in_coins(spar, plugins, agents):
    spar.run({"game": "coins", "plugins": plugins, "agents": agents, "seeds": 1}, "--fresh")
    return [agent["options"] for agent in read_json(spar, "out/run.json")["agents"]]


def test_an_old_snapshot_keeps_its_defaults_and_a_newer_one_is_refused(old):
    code = build_coins(old, "game.so", (": 20}", ": 5}"))
    end = (old.folder / "saves/snapshot.end").read_bytes()
    options = options_in_coins(old, ["game.so"], [old.write("old.so", code + end), "peek"])
    assert [each["tries"] for each in options] == [20, 5]
    old.write("new.so", code + re.sub(rb'"format":\d', b'"format":9', end, count=1))
    assert "needs a newer spar" in old.refusal("list", "--plugin", "new.so")
    old.write("bad.so", code + end[:-16] + b"\xff" * 8 + end[-8:])
    assert "damaged" in old.refusal("list", "--plugin", "bad.so")


def test_a_snapshot_that_was_cut_short_is_refused(spar):
    spar("snapshot", "random", "whole.so")
    whole = (spar.folder / "whole.so").read_bytes()
    code = whole.rindex(b'{"format":1,"game_defaults"')
    for size in (len(whole) - 1, code + 1, code - 1, 1000):
        spar.write("cut.so", whole[:size])
        assert "cut.so: the file is cut short" in spar.refusal("list", "--plugin", "cut.so")
    spar("list", "--plugin", spar.write("signed.so", build_coins(spar, "own.so") + b"a signature"))


def test_a_snapshot_keeps_the_games_defaults_and_their_scripts(spar):
    def defaults(iterations):
        options = {"flat_mc": {"iterations": iterations, "rollout": "heads"}}
        return json.dumps(json.dumps({"peek": {"tries": 20}})), json.dumps(json.dumps(options))

    build_coins(spar, "before.so", defaults(7))
    build_coins(spar, "after.so", defaults(9), (r"\"action\": \"heads", r"\"action\": \"tails"))
    (then,) = options_in_coins(spar, ["before.so"], ["flat_mc"])
    spar("snapshot", "flat_mc", "knew.so", "--plugin", "before.so")
    spar("snapshot", "flat_mc", "again.so", "--plugin", "knew.so", "--plugin", "after.so")
    spar("snapshot", "flat_mc", "unaware.so")
    agents = ["flat_mc", "unaware.so", "knew.so", "again.so", "knew.so:iterations=3"]
    now, *others = options_in_coins(spar, ["after.so"], agents)
    assert (now["iterations"], then["iterations"]) == (9, 7)
    assert now["rollout"] != then["rollout"]
    assert others == [now, then, then, {**then, "iterations": 3}]
    assert options_in_coins(spar, ["after.so", "knew.so"], ["flat_mc"]) == [then]


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("configurations/pig.json", "run {} --dry-run"),
        ("configurations/pig.json", "audit {}"),
        ("configurations/tuning.json", "tune {}"),
        ("configurations/params.json", "describe lane_race --params {}"),
        ("configurations/script.json", "run configurations/pig.json"),
        ("configurations/agent.json", "run configurations/pig.json"),
        ("configurations/personality.json", "play lane_race --agent {}"),
        ("configurations/claims.json", "report run --claims {}"),
        ("recordings/pig.json", "replay {}"),
        ("run/run.json", "report run"),
        ("run/run.json", "compare run run"),
        ("import/run.json", "report import"),
        ("shard1/run.json", "merge shard0 shard1 --out whole"),
        ("shard1/run.json", "replay shard1 2"),
        ("shard1/run.json", "run configurations/pig.json --out shard1"),
    ],
)
@pytest.mark.lengthy
def test_a_newer_file_is_refused_for_its_format_and_not_its_keys(old, name, command):
    key = "$format" if name.endswith("params.json") else "format"
    old.write(name, {"invented_later": 1, **read_json(old, name), key: 99})
    refusal = old.refusal(*command.format(name).split())
    assert name in refusal
    assert "format: 99 needs a newer spar" in refusal


@pytest.mark.plain
@pytest.mark.parametrize("name", ["run/run.json", "audit/audit.json"])
def test_python_refuses_a_newer_folder(old, name):
    edit_json(old, name, format=99)
    with pytest.raises(SparError, match="newer spar"):
        load((old.folder / name).parent)
