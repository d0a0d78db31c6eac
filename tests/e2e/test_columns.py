"""docs/columns.md has every column that any command writes, and no other."""

import re

import pytest
from harness import TOP, plugin

THROWS = {"game": "throws", "plugins": [plugin("throws")], "agents": ["rock", "paper"], "seeds": 30}
STUDIES = {"audit": "An audit", "discover": "A search", "train": "A training"}
FAMILIES = re.compile(r"^(param|metric|uses)_.*")


def names_in(cells):
    for name, has_interval in re.findall(r"`(.*?)`(±?)", cells):
        yield FAMILIES.sub(r"\1", name)
        yield from [f"{name}_lo", f"{name}_hi"] if has_interval else []


def documented():
    """Each file's columns, by the kind of folder and the file."""
    text = (TOP / "docs/columns.md").read_text()
    own_table = text.split("### matches.csv")[1].split("###")[0]
    first_cells = " ".join(re.findall(r"^\| (`.*?) \| \S", own_table, re.MULTILINE))
    found = {("run", "matches.csv"): set(names_in(first_cells))}
    for part in text.split("\n## ")[1:]:
        kind = next((name for name, title in STUDIES.items() if part.startswith(title)), "run")
        for file, cells in re.findall(r"^\| (\w+\.csv) \| (.*?) \|", part, re.MULTILINE):
            found[kind, file] = set(names_in(cells))
    return found


@pytest.mark.slow
def test_the_dictionary_and_the_files_agree(spar):
    sides = [{"name": "a"}, {"name": "b", "params": {"bonus": 5}}]
    claims = [{"name": "c", "check": "mean(score) > 0.1"}]
    config = {**THROWS, "sides": sides, "pool": [{"name": "p"}], "claims": claims}
    spar.run({**config, "sweep": {"rounds": [3, 5]}})
    spar("compare", "out", "out")
    spar.run({**THROWS, "agents": ["rock", "paper", "scissors"], "seeds": 60}, out="cycle")
    cheat = {"game": "pig", "plugins": [plugin("faulty")], "agents": ["faulty:fault=illegal"]}
    spar.run({**cheat, "seeds": 1}, out="cheat")
    small = ("--seeds", 30, "--agent", "mcts:iterations=8")
    spar("audit", spar.write("duel.json", config), *small)
    spar("audit", spar.write("solo.json", {**THROWS, "params": {"seats": 1}}), *small)
    spar("discover", "pig", "--matches", 2000)
    spar("train", "pig", "--steps", 10000)
    targets = [{"of": "mean(ticks)", "value": 4, "tolerance": 2}]
    tune = {"params": {"rounds": {"min": 3, "max": 5}}, "targets": targets}
    spar("tune", spar.write("tune.json", {**THROWS, "tune": tune}))
    spar("import", spar.write("in.csv", "match_id,agent,score\n1,a,1\n1,b,0\n"), "--out", "theirs")
    teams = "match_id,agent,team,score\n1,a,x,1\n1,b,x,1\n1,c,y,0\n1,d,y,0\n"
    spar("import", spar.write("teams.csv", teams), "--out", "teams")

    written = {}
    for file in spar.folder.glob("*/**/*.csv"):
        kind = next((name for name in STUDIES if file.with_name(f"{name}.json").exists()), "run")
        header = file.read_text().partition("\n")[0].split(",")
        written.setdefault((kind, file.name), set()).update(FAMILIES.sub(r"\1", n) for n in header)
    assert written == documented()
