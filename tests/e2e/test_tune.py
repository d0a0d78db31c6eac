"""`spar tune`, checked by running what it writes."""

import json
import re
import signal

import pytest
from harness import TOP, plugin, read_csv, wait_for

STUDIES = TOP / "configs/studies"
LENGTH = {"of": "mean(ticks)", "value": 12, "tolerance": 2}


def pig(seeds=200, claims=(), **tune):
    tune = {"params": {"target": {"min": 10, "max": 120, "step": 10}}, "targets": [LENGTH], **tune}
    return {
        "game": "pig",
        "agents": ["hold20", "random"],
        "seeds": seeds,
        "claims": [{"name": str(i), "check": check} for i, check in enumerate(claims)],
        "tune": {"budget": 3 * seeds, **tune},
    }


def tune(spar, config, *flags, status=0, out="out"):
    record = spar.json("tune", spar.write("c.json", config), "--out", out, *flags, status=status)
    assert (spar.folder / record.pop("report")).exists()
    assert record == json.loads((spar.folder / out / "tune.json").read_text())
    return record


def chosen(record):
    return {row["name"]: row["after"] for row in record["settings"]}


def score_of(folder, agent):
    return next(
        float(row["score"]) for row in read_csv(folder / "standings.csv") if row["agent"] == agent
    )


@pytest.mark.slow
def test_a_duel_that_one_script_rules_is_made_even_on_seeds_that_it_never_saw(spar):
    record = spar.json("tune", STUDIES / "lane_race_tune.json", "--out", "tuned")
    assert [target["verdict"] for target in record["targets"]] == ["holds"]
    config = json.loads(re.sub("(?m)^//.*", "", (STUDIES / "lane_race_tune.json").read_text()))
    config["first_seed"] = 777_000_000
    assert score_of(spar.run(config, out="today"), "save") > 0.89
    config["params"] = [config["params"], "tuned/params.json"]
    assert score_of(spar.run(config), "save") == pytest.approx(0.5, abs=0.05)


@pytest.mark.lengthy
def test_the_result_is_the_same_on_any_threads_and_is_what_a_run_gives(spar):
    record = tune(spar, pig(), "--threads", 1)
    first = (spar.folder / "out/tune.json").read_bytes()
    assert tune(spar, pig(), "--threads", 5) == record
    assert (spar.folder / "out.1/tune.json").read_bytes() == first

    (target,) = record["targets"]
    assert (record["verdict"], target["verdict"]) == ("met", "holds")
    assert target["before"]["lo"] > 14 >= target["after"]["hi"] > target["after"]["lo"] >= 10
    assert target["change"]["hi"] < 0
    assert record["search"]["first_seed"] > record["confirmation"]["seeds"]
    again = spar.run({**pig(), "params": "out/params.json"}, out="again") / "matches.csv"
    assert again.read_bytes() == (spar.folder / "out/after/matches.csv").read_bytes()
    (row,) = spar.json("compare", "out/before", "out/after")["params"]
    assert {row["name"]: row["after"]} == chosen(record)
    assert spar.json("replay", "out/after", 7)["reproduced"]


@pytest.mark.slow
def test_a_target_out_of_reach_is_said_to_be_with_the_nearest_values(spar):
    config = pig(targets=[{**LENGTH, "value": 500}], budget=4000)
    done = spar("tune", spar.write("c.json", config), status=1)
    assert "Out of reach" in done.stdout
    assert re.search(r"target +100 +120 +the end of its range", done.stdout)
    record = json.loads((spar.folder / "results/c-tune/tune.json").read_text())
    assert (record["verdict"], record["targets"][0]["verdict"]) == ("out_of_reach", "fails")


@pytest.mark.slow
def test_a_claim_is_kept_at_the_cost_of_a_target(spar):
    record = tune(spar, pig(claims=["param.target >= 70"]), status=1)
    assert chosen(record) == {"target": 70}
    assert record["claims"]["after"][0]["verdict"] == "holds"


@pytest.mark.slow
def test_with_no_target_it_makes_the_least_change_that_mends_the_claims(spar):
    config = pig(claims=["mean(ticks) < 30 and not param.target > 40"], targets=[])
    record = tune(spar, config)
    assert chosen(record) == {"target": 40}
    verdicts = [record["claims"][when][0]["verdict"] for when in ("before", "after")]
    assert verdicts == ["fails", "holds"]
    record = tune(spar, {**config, "params": {"target": 35}})
    assert chosen(record) == {"target": 35}
    assert json.loads((spar.folder / "out/params.json").read_text()) == {"$format": 1}


@pytest.mark.slow
def test_too_few_seeds_leave_it_undecided(spar):
    config = pig(seeds=10, targets=[{**LENGTH, "tolerance": 0.5}], budget=200)
    assert "needs about" in spar("tune", spar.write("c.json", config), status=4).stdout


@pytest.mark.lengthy
def test_a_tuned_agent_is_written_to_a_file_that_works_from_anywhere(spar):
    script = json.loads((TOP / "configs/scripts/pig/hold20.json").read_text())
    spar.write("bots/mine.json", script)
    spar.write("bots/a.json", {"name": "../me", "type": "mine.json", "options": {"limit": 2}})
    config = pig(
        params={},
        agents={"../me": {"limit": {"values": [2, 4, 20, 90]}}},
        targets=[{"maximize": "mean(score where agent == '../me')"}],
    )
    config["agents"] = ["@bots/a.json", "hold20"]
    record = tune(spar, config)
    assert (record["verdict"], chosen(record)) == ("improved", {"limit": 20})
    assert record["files"] == {"agents": {"../me": "agent-___me.json"}}
    spar.write("far/c.json", {**config, "agents": ["@../out/agent-___me.json", "hold20"]})
    assert spar.json("tune", "far/c.json")["verdict"] == "not_improved"
    assert score_of(spar.folder / "results/c-tune/before", "../me") == 0.5


def test_a_search_agents_rollout_is_chosen_among_names_and_paths(spar):
    spar.write("in/timid.json", {"rules": [{"action": "hold"}]})
    config = pig(
        seeds=2,
        params={},
        agents={"m": {"rollout": {"values": ["timid.json", "hold20"]}}},
        targets=[{"maximize": "param.target"}],
    )
    options = {"rollout": "hold20", "iterations": 2}
    config["agents"] = [{"name": "m", "type": "mcts", "options": options}, "random"]
    record = spar.json("tune", spar.write("in/c.json", config))
    assert (record["settings"][0]["before"], chosen(record)) == ("hold20", {"rollout": "hold20"})
    assert record["candidates"][1]["values"] == [str(spar.folder.resolve() / "in/timid.json")]


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(STUDIES.glob("lane_race_*.json")), ids=lambda p: p.stem)
def test_the_lane_race_studies_are_sound(spar, path):
    if '"tune"' in path.read_text():
        assert spar.json("tune", path, "--dry-run")["settings"] > 0
    else:
        estimate = spar.json("run", path, "--dry-run", "--seeds", 1)
        assert estimate["sample_matches"] > estimate["sample_faults"] == 0


@pytest.mark.slow
def test_seats_variants_and_set_mean_what_they_do_in_a_run(spar):
    config = {
        "game": "lane_race",
        "agents": ["idle"],
        "seeds": 4,
        "variants": [{"name": "short", "params": {"rounds": 1}}, {"name": "b"}],
        "tune": {
            "params": {"seat0.starting_gold": {"min": 0, "max": 1000}},
            "targets": [
                {"of": "derived.round1_tier1_posts", "value": 5, "tolerance": 0.5},
                {"of": "min(gold where variant == 'short')", "value": 0, "tolerance": 9999},
            ],
        },
    }
    record = tune(spar, config, "--set", "posts.tier1.price=100", "--set", "starting_gold=50")
    assert [row["variant"] for row in record["targets"]] == ["short", "b", None]
    assert record["settings"][0]["before"] == 50
    assert chosen(record) == {"seat0.starting_gold": 460}


@pytest.mark.slow
def test_candidates_that_the_game_refuses_are_skipped(spar):
    config = {
        "game": "lane_race",
        "agents": ["idle"],
        "seeds": 2,
        "tune": {
            "params": {"sites.rows": {"min": 1, "max": 32}},
            "targets": [{"maximize": "param.sites.rows"}],
            "budget": 200,
        },
    }
    record = tune(spar, config)
    assert chosen(record) == {"sites.rows": 64 // 3}
    refused = [row for row in record["candidates"] if row["status"] == "refused"]
    assert refused
    assert all("sites.rows" in row["note"] and not 1 < row["values"][0] < 22 for row in refused)
    config["tune"]["params"]["sites.rows"]["min"] = 22
    assert "every candidate was refused" in spar.refusal(
        "tune", spar.write("c.json", config), "--out", "none"
    )


@pytest.mark.parametrize(
    "fault",
    [
        "illegal",
        pytest.param("segfault", marks=pytest.mark.plain),
        pytest.param("hang", marks=pytest.mark.slow),
    ],
)
def test_a_candidate_that_breaks_an_agent_is_survived_and_not_chosen(spar, fault):
    config = pig(
        seeds=1,
        agents={"s": {"fault": {"values": ["none", fault]}}},
        params={},
        targets=[{"minimize": "count(ticks > 0)"}],
        budget=9,
    )
    config["agents"] = ["hold20", {"name": "s", "type": "faulty"}]
    config |= {"plugins": [plugin("faulty")], "move_timeout": 0.3 if fault == "hang" else 60}
    record = tune(spar, config)
    assert [row["status"] for row in record["candidates"]] == ["chosen", "faulted"]


def endless():
    config = pig(seeds=10**8, budget=10**12)
    return {**config, "agents": ["uct:iterations=5", "random"]}


def test_ctrl_c_keeps_what_was_found(spar):
    process = spar.start("tune", spar.write("c.json", endless()), "--out", "out", "--threads", 1)
    wait_for((spar.folder / "out/tune.json").exists, "the folder")
    assert "another run is using" in spar.refusal("tune", "c.json", "--out", "out")
    process.send_signal(signal.SIGINT)
    assert "have not been confirmed" in process.communicate()[0]
    assert process.returncode == 130
    assert json.loads((spar.folder / "out/tune.json").read_text())["verdict"] == "interrupted"
    assert (spar.folder / "out/params.json").exists()


def test_a_deadline_cuts_the_search_and_both_sides_of_the_confirmation_alike(spar):
    process = spar.start("tune", spar.write("c.json", endless()), "--for", "0.3s", "--json")
    record = json.loads(process.communicate()[0])
    assert process.returncode in (1, 4)
    assert record["search"]["ended"] == "deadline"
    for side in ("before", "after"):
        rows = read_csv(spar.folder / "results/c-tune" / side / "matches.csv")
        assert len(rows) == 4 * record["confirmation"]["seeds"] > 0


def test_a_folder_that_it_did_not_write_is_left_alone(spar):
    spar.write("mine/tune.json", pig())
    spar.run(pig(seeds=1), out="run")
    for folder in ("mine", "run"):
        assert "did not write it" in spar.refusal("tune", "mine/tune.json", "--out", folder)
    assert spar.json("tune", "mine/tune.json", "--dry-run")["budget"] == 600
    assert {path.name for path in spar.folder.iterdir()} == {"mine", "run", "config.json"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"params": {}}, "nothing may change"),
        ({"params": {"targt": {"min": 1, "max": 2}}}, "nearest valid name is 'target'"),
        ({"params": {"seat1.target": {"min": 1, "max": 2}}}, "seat"),
        ({"params": {"target": [10, 20]}}, 'target: expected either {"min"'),
        ({"params": {"target": {"min": 9, "max": 9}}}, "to be below max"),
        ({"params": {"target": {"min": -1, "max": 9}}}, "target: min: "),
        ({"params": {"target": {"min": 1, "max": 9, "step": 0.5}}}, "a whole number above 0"),
        ({"params": {"target": {"values": [5, "x"]}}}, "values[1]"),
        ({"agents": {"hold2": {}}}, "nearest valid name is 'hold20'"),
        ({"agents": {"hold20": {"limt": {}}}}, "nearest valid name is 'limit'"),
        ({"agents": {"hold20": {"ban": {"min": 0, "max": 1}}}}, 'list its "values"'),
        ({"agents": {"hold20": {"limit": {"min": 0, "max": 1, "step": 1e-9}}}}, "limit of 10000"),
        ({"targets": []}, "nothing to aim for"),
        ({"targets": [{"maximise": "mean(score)"}]}, "nearest valid name is 'maximize'"),
        ({"targets": [{"of": "mean(score)", "value": 1}]}, 'targets[0]: expected "of" with'),
        ({"targets": [{**LENGTH, "tolerance": 0}]}, "tolerance"),
        ({"targets": [{"maximize": "score"}]}, "targets[0]: maximize: a column"),
        ({"targets": [{"maximize": "mean(score)"}, {"minimize": "mean(ticks)"}]}, "only one"),
        ({"budget": 0}, "budget"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(spar, change, cause):
    message = spar.refusal("tune", spar.write("c.json", pig(**change)))
    assert "c.json: tune: " in message
    assert cause in message
    assert not (spar.folder / "results").exists()


def test_what_is_fixed_elsewhere_cannot_be_tuned(spar):
    assert "--set fixes it" in spar.refusal(
        "tune", spar.write("c.json", pig()), "--set", "target=9"
    )
    swept = spar.write("c.json", {**pig(), "sweep": {"target": [20, 30]}})
    assert "sweeps it" in spar.refusal("tune", swept)
    assert 'no key "tune"' in spar.refusal("tune", TOP / "configs/quickstart.json")


def test_a_search_that_its_budget_cut_short_calls_nothing_out_of_reach(spar):
    record = tune(spar, pig(budget=1), status=1)
    assert (record["verdict"], record["targets"][0]["verdict"]) == ("not_found", "fails")
    assert record["summary"].startswith("Not found")
