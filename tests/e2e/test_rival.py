"""Personalities as a designer uses them: named, traced, stored and changed."""

import json
import re
import shutil
from statistics import mean

import pytest
from harness import TOP, plugin, read_csv
from jsonschema import Draft7Validator

MISER = {
    "format": 1,
    "options": {"thrift": 10},
    "scores": [
        {"plan": "build_tier3", "score": "thrift", "wait": True},
        {"plan": "build_tier1", "score": 5},
    ],
    "otherwise": [{"plan": "done"}],
}


def played(spar, spec):
    return spar.json("play", "lane_race", "--agent", spec)["state_hash"]


def test_every_way_of_naming_a_personality_plays_alike(spar):
    shutil.copy(TOP / "configs/scripts/lane_race/warden.json", spar.folder / "mine.json")
    inline = json.loads((spar.folder / "mine.json").read_text())
    spar.write("agent.json", {"type": "rival", "options": {"personality": inline}})
    specs = ["rival", "warden", "rival:personality=warden", "mine.json", "@agent.json"]
    assert len({played(spar, spec) for spec in specs}) == 1
    changed = {played(spar, spec) for spec in ["rival:fear=900", "mine.json:fear=900"]}
    assert len(changed) == 1
    assert played(spar, "rival") not in changed


def test_personalities_are_listed_apart_from_scripts(spar):
    game, everything = spar.json("describe", "lane_race"), spar.json("list")
    assert game["personalities"] == ["copycat", "warden", "zealot"]
    assert list(everything["personalities"]["lane_race"]) == game["personalities"]
    assert "warden" not in [*game["scripts"], *everything["scripts"]["lane_race"]]
    assert "card" in spar.json("describe", "broken", "--plugin", plugin("broken"))["plan_features"]


def test_the_shipped_personalities_play_differently(spar):
    rivals = ["warden", "zealot", "copycat"]
    lineups = [[rival, script] for rival in rivals for script in ["spend", "save", "income"]]
    config = {"game": "lane_race", "params": {"mode": "duel"}, "seeds": 5, "lineups": lineups}
    rows = read_csv(
        spar.run({**config, "agents": [*rivals, "spend", "save", "income"]}) / "matches.csv"
    )

    def bought(agent, tag, opponent):
        own = [row for row in rows if (row["agent"], row["opponent"]) == (agent, opponent)]
        return mean(int(row[f"uses_{tag}"]) for row in own)

    assert bought("warden", "shrine", "income") == 0 < bought("warden", "tier3", "income")
    assert bought("zealot", "shrine", "spend") >= 4
    assert bought("copycat", "shrine", "spend") == 0 < bought("copycat", "shrine", "income")
    assert bought("copycat", "post", "spend") > bought("copycat", "post", "save")


def test_a_trace_gives_the_reason_for_a_switch(spar):
    trace = spar("play", "lane_race", "--agent", "rival", "--trace").stdout
    assert re.search(r"thinks again: .*a wave has passed(.*\n){2,8} +switches from build_", trace)
    assert "is after build_tier3, and has to wait" in trace


def test_a_run_stores_its_personality_and_notices_an_edit(spar):
    config = {"game": "lane_race", "agents": ["miser.json:delay=2,thrift=7"], "seeds": 3}
    spar.write("miser.json", MISER)
    out = spar.run(config)
    stored = (out / "run.json").read_text()
    assert re.search(r'"thrift": 7', stored)
    assert re.search(r'"delay": 2', stored)
    (spar.folder / "miser.json").unlink()
    assert spar.json("replay", "out", 1)["reproduced"]
    spar.write("miser.json", {**MISER, "commitment": 3})
    spar.run(config)
    assert (spar.folder / "out.1/run.json").read_text() == stored


@pytest.mark.parametrize(
    ("game", "spec", "message"),
    [
        ("lane_race", "bad.json", "bad.json: scores[0]: score: "),
        ("lane_race", "bad.json", "the nearest valid name is 'gold'"),
        ("lane_race", "rival:personality=wardn", "the nearest valid name is 'warden'"),
        ("lane_race", "warden:feer=1", "the nearest valid name is 'fear'"),
        ("lane_race", "rival:personality=save", "save.json: expected a personality"),
        ("lane_race", "mcts:rollout=warden", "warden.json: expected a script"),
        ("lane_race", "rival:foresight=false", "lane_race has no shortsighted plans"),
        ("pig", "rival", "rival needs a game with plans"),
        ("market", "rival", "market has no default"),
    ],
)
def test_a_mistake_is_named(spar, game, spec, message):
    spar.write("bad.json", {"scores": [{"plan": "done", "score": "glod"}]})
    agents = ["--agent", spec] * (1 if game == "lane_race" else 2)
    assert message in spar.refusal("play", game, *agents, "--plugin", plugin("market"))


@pytest.mark.parametrize(
    ("change", "is_good"),
    [
        ({"$schema": "x", "delay": 0.5, "commits": False, "reflexes": []}, True),
        ({"rethink": [{"if": "gold > 9", "help": "x"}, {"changed": "round"}]}, True),
        ({"rethink": [{"if": "gold > 9", "changed": "round"}]}, False),
        ({"scores": [{"plan": "done"}]}, False),
        ({"scores": [{"plan": "done", "score": True}]}, False),
        ({"mistakes": 2}, False),
        ({"rules": []}, False),
    ],
)
def test_the_schema_judges_as_the_program_does(spar, change, is_good):
    content = {**MISER, **change}
    assert Draft7Validator(spar.json("schema", "personality")).is_valid(content) == is_good
    spar("play", "lane_race", "--agent", spar.write("p.json", content), status=0 if is_good else 2)
