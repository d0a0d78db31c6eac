"""The schemas that editors use: that they are current, and judge files as the program does."""

import json
import re
from functools import cache

import pytest
from harness import TOP, Spar, plugin
from jsonschema import Draft7Validator

PUBLISHED = TOP / "configs/schema"
MARKET = ["--plugin", plugin("market")]


@cache
def validator(name):
    return Draft7Validator(Spar(TOP).json("schema", name, *MARKET))


def test_the_published_schemas_are_current(spar):
    spar("schema", "--out", "fresh")
    fresh = {path.name: path.read_text() for path in (spar.folder / "fresh").iterdir()}
    published = {path.name: path.read_text() for path in PUBLISHED.glob("*.json")}
    stale = sorted(name for name in fresh | published if fresh.get(name) != published.get(name))
    assert not stale, "renew them with: ./spar schema --out configs/schema"


@pytest.mark.parametrize(
    "name", ["tournament", "agent", "script", "personality", "lane_race", "market"]
)
def test_each_schema_is_valid_and_stands_alone(name):
    schema = validator(name).schema
    Draft7Validator.check_schema(schema)
    assert set(re.findall(r'"#/definitions/([^"]+)"', json.dumps(schema))) == set(
        schema["definitions"]
    )


def shipped():
    for path in sorted((TOP / "configs").rglob("*.json")):
        folder, *rest = path.relative_to(TOP / "configs").with_suffix("").parts
        kind = {"scripts": "script", "schema": None}
        if folder == "claims" and len(rest) > 1:
            folder = "scripts"
        name = rest[0] if folder == "games" else kind.get(folder, "tournament")
        if name == "script" and '"scores"' in path.read_text():
            name = "personality"
        if name:
            yield pytest.param(path, name, id=str(path.relative_to(TOP)))


@pytest.mark.plain
@pytest.mark.parametrize(("path", "name"), shipped())
def test_every_shipped_file_validates(path, name):
    uncommented = re.sub(
        r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', r"\1", path.read_text(), flags=re.S
    )
    validator(name).validate(json.loads(uncommented))


def agree(spar, name, content, is_good, *command):
    errors = [error.message for error in validator(name).iter_errors(content)]
    assert (not errors) == is_good, errors
    spar.write("file.json", content)
    spar(*command, *MARKET, status=0 if is_good else 2)


def cases(good, bad):
    both = [(content, True) for content in good] + [(content, False) for content in bad]
    return [pytest.param(*case, id=json.dumps(case[0])[:70]) for case in both]


GOOD_PARAMS = [
    {"$schema": "x", "rounds": 3.0, "mode": "coop"},
    {"items": {"fée_2": {"price": 1, "worth": 0.5, "open": False}}},
    {"items.gem": {"price": 9}, "items": {"apple.price": 3}},
    {"items": {"gem": None}},
    {"items.gem": None},
    {"seat1.gold": 0, "seat0": {"gold": 1000}},
]
BAD_PARAMS = [
    {"round": 3},
    {"rounds": 1.5},
    {"rounds": 0},
    {"rounds": "3"},
    {"rounds": None},
    {"mode": "Coop"},
    {"items": {"gem": {"cost": 1}}},
    {"items.gem.open": 1},
    {"items.a b.price": 1},
    {"items": {"gem": 4}},
    {"items": None},
    {"seat0.rounds": 3},
    {"seat16.gold": 3},
]


@pytest.mark.parametrize(("params", "is_good"), cases(GOOD_PARAMS, BAD_PARAMS))
def test_they_agree_on_parameters_wherever_those_stand(spar, params, is_good):
    agree(spar, "market", params, is_good, "describe", "market", "--params", "file.json")
    for more in [
        {"params": params},
        {"params": [params]},
        {"variants": [{"name": "v", "params": params}]},
    ]:
        config = {"game": "market", "agents": ["random"], **more}
        assert validator("tournament").is_valid(config) == is_good


@pytest.mark.parametrize(
    ("params", "is_good"),
    cases(
        [{"seat1": {"posts": {"tier1.price": 5}}}, {"seat0.posts.tier1": {"price": 5}}],
        [{"seat1.posts.tier1.hp": 5}, {"seat1.posts.tier1": None}, {"king": 5}],
    ),
)
def test_they_agree_on_one_seats_value_in_a_keyed_table(spar, params, is_good):
    agree(spar, "lane_race", params, is_good, "describe", "lane_race", "--params", "file.json")


ROLL = {"rules": [{"action": "roll"}]}
GOOD_AGENTS = [
    {"type": "mcts", "name": "<a>, é", "options": {"iterations": 2.0, "rollout": "hold20"}},
    {"type": "mcts", "options": {"iterations": 2, "rollout": ROLL}},
    {"type": "hold20", "options": {"limit": 5}},
    {"type": "scripted", "options": {"script": "hold20", "limit": 5}},
]
BAD_AGENTS = [
    {"name": "typeless"},
    {"type": "random", "name": "-"},
    {"type": "random", "name": "a\tb"},
    {"type": "random", "option": {}},
    {"type": "random", "options": {"iterations": 1}},
    {"type": "mcts", "options": {"iterations": 0}},
    {"type": "mcts", "options": {"rollout": {"rules": []}}},
    {"type": "scripted", "options": {"script": "hold20", "limit": "5"}},
]


@pytest.mark.parametrize(("agent", "is_good"), cases(GOOD_AGENTS, BAD_AGENTS))
def test_they_agree_on_agents(spar, agent, is_good):
    play = ["play", "pig", "--ticks", 1, "--agent", "@file.json", "--agent", "random"]
    agree(spar, "agent", agent, is_good, *play)
    assert validator("tournament").is_valid({"game": "pig", "agents": [agent]}) == is_good


GOOD_SCRIPTS = [
    {"$schema": "x", "format": 1, "help": "h", "options": {"k": 1.5}, "rules": [{"plan": "pass"}]},
    {"rules": [{"if": "gold > 1", "plan": "buy", "target": 1, "chance": 0.5, "help": "h"}]},
]
BAD_SCRIPTS = [
    {},
    {"rules": [{}]},
    {"rules": [{"plan": "pass", "action": "pass"}]},
    {"rules": [{"action": "pass", "target": 1}]},
    {"rules": [{"action": "pass", "chance": 2}]},
    {"rules": [{"action": "pass", "when": "1"}]},
    {"rules": [{"action": "pass", "help": 1}]},
    {"rules": [{"action": "pass"}], "help": ["h"]},
    {"rules": [{"action": "pass"}], "options": {"a b": 1}},
    {"rules": [{"action": "pass"}], "format": 2},
]


@pytest.mark.parametrize(("script", "is_good"), cases(GOOD_SCRIPTS, BAD_SCRIPTS))
def test_they_agree_on_scripts(spar, script, is_good):
    agree(
        spar,
        "script",
        script,
        is_good,
        "play",
        "market",
        "--agent",
        "file.json",
        "--agent",
        "random",
    )


# A key whose value is None is left out.
GOOD_CHANGES = [
    {"$schema": "x", "format": 1, "name": "n", "first_seed": 0, "move_timeout": 0.5, "plugins": []},
    {"schedule": "self_play", "sweep": {"target": [5, 6.0]}},
    {"schedule": {"lineups": [["random", "random"]]}},
    {"lineups": [["random", "random"]]},
    {"agents": ["random", "hold20"], "stop": {"sprt": {"elo1": 10, "alpha": 0.1}}},
    {"stop": {"precision": 0.1}},
    {"agents": None, "variants": [{"name": "v", "agents": ["random"], "schedule": "sampled"}]},
    {"game": "market", "sweep": {"items.gem": [None, {"price": 2}], "seat0.gold": [1]}},
]
BAD_CHANGES = [
    {"game": None},
    {"game": "pigs"},
    {"agents": None},
    {"agents": []},
    {"agents": [5]},
    {"seed": 1},
    {"stop": {}},
    {"stop": {"precision": 0}},
    {"seeds": 0},
    {"format": 2},
    {"name": ""},
    {"move_timeout": 0},
    {"plugins": "a.so"},
    {"params": 5},
    {"params": [[]]},
    {"params": {"rounds": 3}},
    {"schedule": "swiss"},
    {"lineups": ["random"]},
    {"variants": []},
    {"variants": [{"params": {}}]},
    {"agents": None, "variants": [{"name": "v"}]},
    {"sweep": {}},
    {"sweep": {"target": 5}},
    {"sweep": {"target": []}},
    {"sweep": {"target": [0]}},
    {"sweep": {"goal": [5]}},
]


@pytest.mark.parametrize(("change", "is_good"), cases(GOOD_CHANGES, BAD_CHANGES))
def test_they_agree_on_tournaments(spar, change, is_good):
    config = {"game": "pig", "agents": ["random"], "seeds": 1, **change}
    config = {key: value for key, value in config.items() if value is not None}
    agree(spar, "tournament", config, is_good, "run", "file.json", "--threads", 1)


def test_the_schema_has_every_key_that_the_program_takes(spar):
    def keys(config):
        message = spar.refusal("run", spar.write("file.json", {"game": "pig", **config}))
        return {"$schema", *re.search(r"one of (.*)\)", message)[1].split(", ")}

    properties = validator("tournament").schema["properties"]
    assert set(properties) == keys({"?": 1})
    assert set(properties["variants"]["else"]["items"]["properties"]) == keys(
        {"variants": [{"?": 1}]}
    )


def test_an_editor_is_given_help_defaults_and_the_games_own_rows():
    definitions = validator("market").schema["definitions"]
    assert definitions["params:market:rounds"] == {
        "type": "integer",
        "minimum": 1,
        "maximum": 100,
        "description": "How long.",
        "default": 5,
    }
    assert set(definitions["params:market:items"]["properties"]) == {"apple", "gem"}


def test_an_unknown_schema_names_the_nearest(spar):
    assert "unknown schema 'lanerace'; the nearest valid name is 'lane_race'" in spar.refusal(
        "schema", "lanerace"
    )
