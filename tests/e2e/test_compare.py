"""Reading stored runs: `report` on one, and `compare` on two."""

import shutil

import pandas
import pytest
from harness import plugin

FIELD = {"game": "pig", "agents": ["hold20", "hold20:limit=8", "random"], "seeds": 200}
KEYS = ["seed", "seat", "agent", "opponent"]


def test_a_folder_is_reported_anywhere_without_its_game(spar):
    shutil.copy(plugin("market"), spar.folder / "game.so")
    config = {
        "game": "market",
        "plugins": ["game.so"],
        "agents": ["gems", "apples", "random"],
        "variants": [{"name": "a"}, {"name": "b", "params": {"seats": 3, "seat1.gold": 3}}],
        "claims": [{"name": "c", "check": "mean(owned_gem) > derived.half_rounds - 2"}],
        "seeds": 50,
    }
    summary = spar.json("run", spar.write("c.json", config), "--out", "out")
    files = {path: path.read_bytes() for path in (spar.folder / "out").iterdir()}
    for path in [spar.folder / "game.so", *files]:
        if path.name not in ("matches.csv", "timeline.csv", "run.json", "replays.json"):
            path.unlink()
    assert spar.json("report", "out") == summary
    assert {path: path.read_bytes() for path in files} == files

    other = spar.write("other.json", [{"name": "d", "check": "param.seat1.gold == 10"}])
    verdicts = spar.json("report", "out", "--claims", other, status=1)["claims"]
    assert [row["verdict"] for row in verdicts] == ["holds", "fails"]
    typo = spar.write("typo.json", [{"name": "d", "check": "param.mode == 'coup'"}])
    assert "nearest valid name is 'coop'" in spar.refusal("report", "out", "--claims", typo)
    assert spar.json("report", "out", "--claims", "c.json") == summary


def test_report_leaves_a_torn_file_alone_and_says_that_it_is_unfinished(spar):
    path = spar.run(FIELD) / "matches.csv"
    torn = path.read_bytes()[:-30]
    path.write_bytes(torn)
    summary = spar.json("report", "out")
    assert (summary["finished"], summary["seeds"]) == (False, 199)
    assert path.read_bytes() == torn
    assert "changed or cut short" in spar.refusal("compare", "out", "out")
    assert "run.json: cannot open" in spar.refusal("report", "nowhere")


def test_compare_agrees_with_pandas_on_the_matches_in_common(spar):
    before = pandas.read_csv(spar.run(FIELD, out="a") / "matches.csv")
    agents = ["random", "greedy:ban=hold", "hold20", "hold20:limit=8"]
    patch = {**FIELD, "agents": agents, "params": {"target": 40}, "first_seed": 51}
    after = pandas.read_csv(spar.run(patch, out="b") / "matches.csv")
    paired = before.merge(after, on=KEYS)
    result = spar.json("compare", "a", "b")
    assert (result["seeds"], result["matches"]) == (150, len(paired) / 2)
    assert result["params"] == [{"variant": "base", "name": "target", "before": 100, "after": 40}]
    assert len(result["changes"]) == 3 * 6
    for row in result["changes"]:
        own = paired[paired.agent == row["agent"]]
        means = [own[f"{row['column']}_{run}"].mean() for run in "xy"]
        assert [row["before"], row["after"]] == pytest.approx(means, abs=1e-5)
        assert (row["verdict"] == "changed") == (row["change_lo"] > 0 or row["change_hi"] < 0)
    assert result["changes"][0]["verdict"] == "changed"
    shown = spar("compare", "a", "b").stdout
    assert "target: 100 to 40\n  the agent greedy:ban=hold is only in b" in shown


def test_a_run_compared_with_itself_has_not_changed(spar):
    spar.run(FIELD)
    assert {row["verdict"] for row in spar.json("compare", "out", "out")["changes"]} == {"same"}


@pytest.mark.slow
def test_a_patch_that_changes_no_mean_seldom_gets_a_finding(spar):
    """Both agents play at random, but draw their numbers differently."""
    spar.write("coin.json", {"rules": [{"action": "hold", "chance": 0.5}, {"action": "roll"}]})
    findings = 0
    for trial in range(40):
        for out, kind in (("a", "random"), ("b", "coin.json")):
            agents = [{"name": "coin", "type": kind}, "hold20:limit=3"]
            config = {"game": "pig", "agents": agents, "seeds": 100, "first_seed": 1000 * trial}
            spar.run(config, "--set", "target=30", out=f"{out}{trial}")
        result = spar.json("compare", f"a{trial}", f"b{trial}")
        assert result["agents_that_differ"] == ["coin"]
        assert any(row["verdict"] == "noise" for row in result["changes"])
        findings += any(row["verdict"] == "changed" for row in result["changes"])
    assert findings <= 4


def test_compare_counts_a_fault_as_a_loss_and_gives_the_change_in_faults(spar):
    def play(out, fault):
        agent = {"name": "x", "type": "faulty", "options": {"fault": fault, "one_in": 10}}
        config = {**FIELD, "agents": ["hold20", agent], "plugins": [plugin("faulty")]}
        return pandas.read_csv(spar.run(config, out=out) / "matches.csv")

    play("a", "none")
    own = play("b", "illegal").query("status == 'illegal'")
    result = spar.json("compare", "a", "b")
    assert (result["dropped"], result["seeds"]) == (2 * own.seed.nunique(), 200)
    changes = {row["column"]: row for row in result["changes"] if row["agent"] == "x"}
    rate = changes.pop("fault_rate")
    assert (rate["verdict"], rate["before"], rate["after"]) == ("changed", 0, len(own) / 400)
    standings = pandas.read_csv(spar.folder / "b/standings.csv", index_col="agent")
    score = changes.pop("score")
    assert score["after"] == standings.score["x"]
    assert {row["verdict"] for row in changes.values()} == {"same"}
    assert "x      fault_rate" in spar("compare", "a", "b").stdout
    (row,) = gate(spar, "delta(mean(status == 'illegal')) < 0.01", status=1)
    assert row["value"] == len(own) / 800


@pytest.mark.lengthy
def test_compare_shows_an_agent_that_now_always_faults(spar):
    for out, fault in [("a", "none"), ("b", "illegal")]:
        agent = {"name": "x", "type": "faulty", "options": {"fault": fault, "one_in": 1}}
        config = {"game": "pig", "agents": ["hold20", agent], "plugins": [plugin("faulty")]}
        spar.run({**config, "seeds": 50}, out=out)
    changes = spar.json("compare", "a", "b")["changes"]
    after = {row["column"]: row["after"] for row in changes if row["agent"] == "x"}
    assert after == {"score": 0, "fault_rate": 1, "skip_rate": 0.9}


def test_a_gate_fails_on_what_faults_cost_an_agent(spar):
    for out, faulty_from in [("a", 400), ("b", 300)]:
        rows = ["match_id,seed,seat,agent,score,status"]
        for seed in range(400):
            own, other = (",crash", ",ok") if seed >= faulty_from else ("1,ok", "0,ok")
            rows += [f"{seed},{seed},0,mine,{own}", f"{seed},{seed},1,rival,{other}"]
        spar("import", spar.write(f"{out}.csv", "\n".join(rows)), "--out", out)
    (row,) = gate(spar, "delta(mean(score where agent == 'mine')) > -0.01", status=1)
    assert row["value"] == -0.25


def test_runs_with_nothing_in_common_are_refused(spar):
    spar.run(FIELD, out="a")
    spar.run({**FIELD, "first_seed": 900}, out="b")
    spar.run({"game": "kuhn_poker", "agents": ["random"]}, out="c")
    assert "no match in common" in spar.refusal("compare", "a", "b")
    assert "a is a run of pig, but c of kuhn_poker" in spar.refusal("compare", "a", "c")


def test_compare_names_the_variant_that_changed_and_refuses_edited_rows(spar):
    spar.run({**FIELD, "variants": [{"name": "x"}, {"name": "y"}, {"name": "z"}]}, out="a")
    spar.run(
        {**FIELD, "variants": [{"name": "x"}, {"name": "y", "params": {"target": 9}}]}, out="b"
    )
    assert (
        "target: 100 to 9, in y\n  the variant z is only in a" in spar("compare", "a", "b").stdout
    )
    path = spar.folder / "b/matches.csv"
    path.write_bytes(path.read_bytes().replace(b",win,1.0,1,", b",win,0.0,1,", 1))
    assert "b/matches.csv: it has been changed" in spar.refusal("compare", "a", "b")


def gate(spar, *checks, status=0, runs=("a", "b")):
    claims = [{"name": str(i), "check": check} for i, check in enumerate(checks)]
    path = spar.write("gate.json", claims)
    return spar.json("compare", *runs, "--claims", path, status=status)["claims"]


def test_delta_agrees_with_pandas_and_gives_the_exit_statuses_of_claims(spar):
    before = pandas.read_csv(spar.run(FIELD, out="a") / "matches.csv")
    agents = ["greedy", *FIELD["agents"]]
    patch = {**FIELD, "agents": agents, "params": {"target": 40}, "first_seed": 51}
    after = pandas.read_csv(spar.run(patch, out="b") / "matches.csv")
    paired = before.merge(after, on=KEYS)
    own = paired[paired.agent == "random"]
    gain = "delta(mean(score where agent == 'random'))"
    rows = gate(
        spar,
        f"{gain} > 0",
        "delta(mean(ticks)) / mean(ticks) < -0.5",
        "delta(param.target) == -60 and param.target == 40",
        "delta(max(metric_points) - param.target) < 50",
        "delta(quantile(ticks, 0.5)) < 0",
    )
    assert [row["value"] for row in rows] == pytest.approx(
        [
            (own.score_y - own.score_x).mean(),
            1 - paired.ticks_x.mean() / paired.ticks_y.mean(),
            -60,
            paired.metric_points_y.max() - paired.metric_points_x.max() + 60,
            paired.ticks_y.quantile(0.5, "lower") - paired.ticks_x.quantile(0.5, "lower"),
        ],
        abs=1e-5,
    )
    assert [row["basis"] for row in rows[1:4]] == ["interval", "exact", "observed"]
    assert {row["seeds"] for row in rows} == {150}

    (open_,) = gate(spar, f"{gain} > {rows[0]['value'] - 0.005}", status=4)
    assert open_["seeds_needed"] > 150
    gate(spar, f"{gain} > {rows[0]['value']}", f"abs({gain}) < 0.001", status=1)
    assert "FAILS" in spar("compare", "a", "b", "--claims", "gate.json", status=1).stdout

    for check, cause in [
        ("delta(score) > 0", "must stand inside"),
        ("mean(delta(score)) > 0", "delta goes outermost"),
        ("delta(delta(mean(score))) > 0", "delta goes outermost"),
        ("delta(mean(score)) == 0", "never known exactly"),
        ("delta(mean(score))", "true or false"),
        ("delta(mean(score where agent == 'greedy')) > 0", "in a: claims[0]"),
    ]:
        path = spar.write("bad.json", [{"name": "c", "check": check}])
        assert cause in spar.refusal("compare", "a", "b", "--claims", path)
    assert "no claims" in spar.refusal("compare", "a", "b", "--claims", spar.write("e.json", []))
    assert "spar compare --claims" in spar.refusal("report", "a", "--claims", "gate.json")


def test_delta_pairs_variants_by_name_and_is_undecided_after_faults(spar):
    def variants(**targets):
        listed = [{"name": name, "params": {"target": n}} for name, n in targets.items()]
        return {**FIELD, "seeds": 20, "variants": listed}

    spar.run(variants(short=20, long=50, old=9), out="a")
    spar.run(variants(new=9, long=80, short=20), out="b")
    rows = gate(
        spar,
        "delta(param.target) >= 0",
        "delta(max(param.target where variant == 'long')) > 0",
    )
    assert [(row["variant"], row["value"]) for row in rows] == [
        ("long", 30),
        ("short", 0),
        (None, 30),
    ]

    for out, fault in [("sound", "none"), ("broken", "illegal")]:
        suspect = {"name": "s", "type": "faulty", "options": {"fault": fault, "one_in": 20}}
        config = {**FIELD, "plugins": [plugin("faulty")], "agents": ["hold20", suspect]}
        spar.run(config, out=out)
    for runs in [("sound", "broken"), ("broken", "sound")]:
        (row,) = gate(spar, "abs(delta(mean(ticks))) < 50", status=4, runs=runs)
        assert "faults took rows" in row["note"]


def test_a_change_in_score_stays_within_what_a_score_can_do(spar):
    config = {"game": "lane_race", "agents": ["spend"], "seeds": 4}
    spar.run(config, out="a")
    spar.run(config, "--set", "opening.player_posts=0", out="b")
    score = next(
        row for row in spar.json("compare", "a", "b")["changes"] if row["column"] == "score"
    )
    assert -1 <= score["change_lo"] <= score["change"] < score["change_hi"] <= 1
