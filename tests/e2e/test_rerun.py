"""Running into a folder again: continuing, extending, moving aside and refusing."""

import json
import shutil

import pytest
from harness import plugin, read_csv

CONFIG = {"game": "pig", "agents": ["mine.json", "random"], "seeds": 20}
SCRIPT = {"rules": [{"if": "at_stake < 15", "action": "roll"}, {"action": "hold"}]}
RUN = ("run", "config.json", "--out", "out")


@pytest.fixture
def first(spar):
    """The rows of a finished run in `out`."""
    spar.write("mine.json", SCRIPT)
    return (spar.run(CONFIG) / "matches.csv").read_bytes()


def edit_manifest(spar, change):
    path = spar.folder / "out/run.json"
    manifest = json.loads(path.read_text())
    change(manifest)
    path.write_text(json.dumps(manifest))


def test_more_seeds_only_append_and_fewer_delete_nothing(spar, first):
    longer = (spar.run({**CONFIG, "seeds": 30, "move_timeout": 5}) / "matches.csv").read_bytes()
    assert longer.startswith(first)
    assert longer == (spar.run(CONFIG, "--seeds", 30, out="whole") / "matches.csv").read_bytes()
    assert (spar.run(CONFIG) / "matches.csv").read_bytes() == longer
    assert not (spar.folder / "out.1").exists()


def test_what_changes_no_match_does_not_count(spar, first):
    spar.write("mine.json", "// a remark\n" + json.dumps(SCRIPT, indent=4))
    same = {**CONFIG, "name": "renamed", "params": {"target": 100.0}, "plugins": [plugin("faulty")]}
    assert (
        "holds 40 matches already"
        in spar("run", spar.write("b.json", same), "--out", "out/").stderr
    )
    lineups = {**CONFIG, "lineups": [["random", "random"]]}
    spar.run(lineups, out="some")
    spar.write("mine.json", {"rules": [{"action": "hold"}]})
    spar.run(lineups, out="some")
    assert not list(spar.folder.glob("*.1"))


CHANGES = {
    "params.target was 100 and is now 50": lambda spar: {"params": {"target": 50}},
    "first_seed was 1 and is now 2": lambda spar: {"first_seed": 2},
    'agents[1] was "random" and is now "hold20"': lambda spar: {"agents": ["mine.json", "hold20"]},
    'schedule was "round_robin"': lambda spar: {"schedule": "self_play"},
    "the agent 'mine.json': options.script.rules[0].if": lambda spar: spar.write(
        "mine.json", json.dumps(SCRIPT).replace("15", "16")
    ),
    "the code of spar's core": lambda spar: edit_manifest(
        spar, lambda manifest: manifest["fingerprints"].update(core="h0")
    ),
    "the code of the game pig": lambda spar: edit_manifest(
        spar, lambda manifest: manifest["fingerprints"].update(game="h0")
    ),
    "the code of the agent 'random'": lambda spar: edit_manifest(
        spar, lambda manifest: manifest["agents"][1].update(fingerprint="h0")
    ),
}


def make_change(spar, difference):
    keys = CHANGES[difference](spar)
    spar.write("config.json", {**CONFIG, **(keys if isinstance(keys, dict) else {})})


@pytest.mark.parametrize("difference", CHANGES)
@pytest.mark.lengthy
def test_a_finished_run_that_differs_is_moved_aside(spar, first, difference):
    make_change(spar, difference)
    said = spar(*RUN).stderr
    assert f"out.1, because {difference}" in said
    assert "spar compare out.1 out\n" in said
    assert (spar.folder / "out.1/matches.csv").read_bytes() == first
    assert len(read_csv(spar.folder / "out/matches.csv")) == 80


@pytest.mark.parametrize("difference", CHANGES)
@pytest.mark.lengthy
def test_an_unfinished_run_that_differs_is_refused_until_fresh(spar, first, difference):
    edit_manifest(spar, lambda manifest: manifest["progress"].update(finished=False))
    make_change(spar, difference)
    assert difference in spar.refusal(*RUN)
    assert (spar.folder / "out/matches.csv").read_bytes() == first
    spar(*RUN, "--fresh")
    spar(*RUN, "--fresh")
    assert (spar.folder / "out.1/matches.csv").read_bytes() == first
    assert (spar.folder / "out.2/matches.csv").exists()


@pytest.mark.parametrize("name", ["notes.txt", "run.json", "matches.csv"])
def test_a_folder_that_spar_did_not_write_is_refused(spar, name):
    spar.write(f"out/{name}", "{}")
    spar.write("config.json", {"game": "pig", "agents": ["random"]})
    for flags in ([], ["--fresh"]):
        assert "spar did not write" in spar.refusal(*RUN, *flags)
    assert [path.name for path in (spar.folder / "out").iterdir()] == [name]


def test_results_from_a_newer_spar_are_refused(spar, first):
    edit_manifest(spar, lambda manifest: manifest.update(format=99))
    assert "needs a newer spar" in spar.refusal(*RUN)
    assert "needs a newer spar" in spar.refusal("replay", "out", 0)


def test_a_folder_replays_anywhere_without_its_scripts(spar, first):
    (spar.folder / "mine.json").unlink()
    shutil.move(spar.folder / "out", spar.folder / "sent")
    assert spar.json("replay", "sent", 39)["reproduced"]
    assert "has no match 40" in spar.refusal("replay", "sent", 40)


def test_replay_names_a_changed_fingerprint_and_notices_a_changed_row(spar, first):
    row = read_csv(spar.folder / "out/matches.csv")[0]
    spar.write("out/matches.csv", first.replace(row["state_hash"].encode(), b"h" + b"0" * 16))
    assert "the replay differs" in spar("replay", "out", 0, status=1).stderr
    make_change(spar, "the code of the agent 'random'")
    assert spar.json("replay", "out", 1)["reproduced"]
    differs = spar("replay", "out", 0, status=1).stderr
    assert "the code of the agent 'random' has changed" in differs
