"""Every name that users may rely on, by group, and the text file that holds them."""

import inspect
import json
import re
import textwrap

from frozen import exported
from harness import BUILD
from test_columns import documented

GAME_LISTS = ["derived", "features", "plans", "plan_features", "tags", "metrics", "events"]
# Which of these there are, and so which keys they have, depends on what a study finds.
FOUND_BY_PLAY = {"findings", "candidates", "cycles"}


def of_commands(spar):
    commands = re.findall(r"^  (\w+)  +[A-Z]", spar("--help").stdout, re.MULTILINE)
    yield "commands", commands
    for command in commands:
        shown = spar(command, "--help").stdout
        yield f"flags of {command}", re.findall(r"^  (--[\w-]+)", shown, re.MULTILINE)


def table_names(table):
    """Each path, and each word that it may be."""
    for path, about in table.items():
        yield path
        yield from (f"{path}={word}" for word in about.get("choices", "").split("|") if word)
        yield from [f"seat0.{path}"] * about["per_seat"]


def of_game(name, game):
    rows = {
        ".".join(path.split(".")[: pattern.split(".").index("*") + 1])
        for pattern in game["param_table"]
        for path in game["params"]
        if "*" in pattern and path.startswith(pattern.partition("*")[0])
    }
    yield f"parameters of {name}", [*table_names(game["param_table"]), *rows]
    # The places on a board follow from the parameters.
    yield f"actions of {name}", [re.sub(r"(?<=[@:])[a-z]?\d+$", "*", a) for a in game["actions"]]
    for kind in [*GAME_LISTS, "endings", "scripts", "personalities"]:
        yield f"{kind} of {name}", game[kind]


def of_games_and_agents(spar):
    listed = spar.json("list")
    for name in listed["games"]:
        yield from of_game(name, spar.json("describe", name))
    for name in listed["agents"]:
        yield f"options of {name}", table_names(spar.json("describe", name)["option_table"])
    yield "games", listed["games"]
    yield "agents", listed["agents"]


def schema_keys(schema, prefix=""):
    """Dotted keys. What a schema only refers to is listed with its own kind of file."""
    for key, inner in schema.get("properties", {}).items():
        yield from [prefix + key] * (key != "$schema" or not prefix)
        yield from schema_keys(inner if isinstance(inner, dict) else {}, f"{prefix}{key}.")
    words = schema.get("enum", [])
    yield from (f"{prefix[:-1]}={word}" for word in words if prefix and isinstance(word, str))
    ways = [schema.get("items"), schema.get("additionalProperties"), schema.get("then")]
    ways += [schema.get("else"), *(way for k in ("anyOf", "oneOf") for way in schema.get(k, []))]
    for way in ways:
        yield from schema_keys(way, prefix) if isinstance(way, dict) else []


def of_files(spar):
    for kind in ("tournament", "agent", "script", "personality"):
        yield f"keys of {kind} files", schema_keys(json.loads(spar("schema", kind).stdout))
    for (kind, file), columns in documented().items():
        yield f"columns of {kind} {file}", columns


def json_keys(record):
    """Its own keys, and those of the records that it lists."""
    for key, value in record.items():
        yield key
        if isinstance(value, list) and key not in FOUND_BY_PLAY:
            yield from (f"{key}.{k}" for item in value if isinstance(item, dict) for k in item)


def of_json(spar, printed):
    printed = {
        **printed,
        "compare": spar.json("compare", "run", "run", "--out", "scratch/compared"),
        "merge": spar.json("merge", "shard0", "shard1", "--out", "scratch/merged"),
        "replay": spar.json("replay", "recordings/pig.json"),
        "list": spar.json("list"),
        "describe GAME": spar.json("describe", "pig"),
        "describe AGENT": spar.json("describe", "mcts"),
        "check": spar.json("check", "game", "pig", "--seeds", 1),
    }
    for command, record in printed.items():
        yield f"keys of {command} --json", json_keys(record)
    for file in ("run/run.json", "audit/audit.json", "tuning/tune.json", "recordings/pig.json"):
        yield f"keys of {file}", json_keys(json.loads((spar.folder / file).read_text()))


def of_protocol(spar):
    script = spar.write("scratch/tap.sh", "tee scratch/heard | python3 configurations/bot.py\n")
    spar("play", "pig", "--agent", f"external:command=sh {script}", "--agent", "hold20")
    heard = [json.loads(line) for line in (spar.folder / "scratch/heard").read_text().splitlines()]
    yield "protocol", [f"{line['type']}.{key}" for line in heard for key in json_keys(line)]


def signature_names(name, function):
    """An argument's position counts too, unless it must be named."""
    yield name
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        position = "" if argument.kind is argument.KEYWORD_ONLY else f"{place}:"
        yield from [f"{name}({position}{argument.name})"] * (argument.name != "self")


def class_names(name, kind):
    """Users make objects of only a few classes themselves."""
    yield name
    if name in ("Game", "Player", "GymnasiumEnv", "PettingZooEnv"):
        yield from signature_names(name, kind.__init__)
    for base in (base for base in kind.__mro__ if base.__module__.startswith("spar.")):
        assigned = re.findall(r"self\.(\w+)(?::[^=\n]+)? = ", inspect.getsource(base))
        for member in {*vars(base), *inspect.get_annotations(base), *assigned}:
            value, whole = getattr(kind, member, None), f"{name}.{member}"
            if member[0] != "_":
                yield from signature_names(whole, value) if inspect.isfunction(value) else [whole]


def of_python():
    import spar.envs
    import spar.plot

    for module in (spar, spar.plot, spar.envs):
        names = []
        for name in module.__all__:
            value = getattr(module, name)
            if inspect.isclass(value):
                names += class_names(name, value)
            else:
                names += signature_names(name, value) if callable(value) else [name]
        yield f"Python's {module.__name__}", names


def gather(spar, printed):
    """`spar` works in a folder of samples, whose commands printed that. It adds scratch/ there."""
    groups = [
        ("functions of libspar", exported("-D", BUILD / "libspar.so.1")),
        *of_commands(spar),
        *of_games_and_agents(spar),
        *of_files(spar),
        *of_json(spar, printed),
        *of_protocol(spar),
        *of_python(),
    ]
    return {group: {name.replace(" ", "_") for name in names} for group, names in groups}


def to_text(groups):
    wrapper = textwrap.TextWrapper(100, break_long_words=False, break_on_hyphens=False)
    parts = (f"[{g}]\n{wrapper.fill(' '.join(sorted(n)))}\n" for g, n in groups.items() if n)
    return "\n".join(parts)


def from_text(text):
    parts = (part.partition("\n") for part in text.split("\n\n"))
    return {head[1:-1]: set(names.split()) for head, _, names in parts}
