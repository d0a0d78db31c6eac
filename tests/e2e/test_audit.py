"""spar audit."""

import json
import signal

import pandas as pd
import pytest
from harness import plugin, read_csv, wait_for

THROWS = {"game": "throws", "plugins": [plugin("throws")], "agents": ["rock", "paper", "scissors"]}
EQUALS = [{"name": name, "type": "random"} for name in "abc"]


def audit(spar, config, *arguments, seeds=200, **options):
    file = spar.write("config.json", config)
    return spar.json("audit", file, "--out", "out", "--seeds", seeds, *arguments, **options)


def flaws(record):
    """A parameter that matters is no flaw."""
    return {
        (finding["kind"], finding["subject"]): finding
        for finding in record["findings"]
        if finding["kind"] != "sensitive_parameter"
    }


def covers(row, key, truth):
    return row[f"{key}_lo"] <= truth <= row[f"{key}_hi"]


def test_a_cycle_is_balanced_and_every_measure_is_that_of_its_rows(spar):
    record = audit(spar, THROWS)
    assert record["complete"]
    assert not flaws(record)
    measures = record["measures"]
    assert measures["cycles"] == [["rock", "scissors", "paper"]]
    for row in measures["equilibrium"]:
        assert row["weight"] == pytest.approx(1 / 3, abs=0.04)
        assert covers(row, "score", 0.5)
    out = spar.folder / "out"
    assert {**json.loads((out / "audit.json").read_text()), "report": "out/report.html"} == record

    field = pd.read_csv(out / "field/matches.csv")
    payoffs = pd.read_csv(out / "payoffs.csv").set_index(["agent", "opponent"]).score
    assert payoffs.to_dict() == pytest.approx(
        field.groupby(["agent", "opponent"]).score.mean().to_dict(), abs=1e-4
    )
    rock = field[field.agent == "rock"].pivot(
        index="seed", columns=["opponent", "seat"], values="score"
    )
    shared = (rock.cov().sum().sum() - rock.var().sum()) / (4 * 3)
    assert measures["luck"][0]["spread"] == pytest.approx(max(0, shared) ** 0.5, abs=1e-3)

    timeline = pd.read_csv(out / "self-play/timeline.csv")
    leaders = timeline[timeline.lead > 0].groupby("tenth").score.mean()
    snowball = {row["tenth"]: row["leader_wins"] for row in measures["snowball"]}
    assert snowball == pytest.approx(leaders.drop(10).to_dict(), abs=1e-4)
    course = {row["measure"]: row["value"] for row in measures["course"]}
    assert course["comebacks"] == pytest.approx(1 - snowball[5], abs=1e-4)
    assert course["stalls"] == 0

    barred = pd.read_csv(out / "options/matches.csv").query("agent == 'without paper'")
    assert barred.uses_paper.sum() == 0
    paper = next(row for row in measures["options"] if row["option"] == "paper")
    assert paper["value"] == pytest.approx(0.5 - barred.score.mean(), abs=1e-4)
    assert paper["take_rate"] == pytest.approx(1 / 3, abs=0.05)
    assert [row["budget"] for row in measures["skill"]] == [2, 6, 12, 24]

    rounds = pd.read_csv(out / "sensitivity.csv").query(
        "parameter == 'rounds' and outcome == 'ticks'"
    )
    assert dict(zip(rounds.to, rounds.effect, strict=True)) == {2: -3, 10: 5}


@pytest.mark.parametrize(
    ("change", "kind", "subject"),
    [
        ({"params": {"first_seat_edge": 10}}, "unfair_seat", "seat 0"),
        ({"params": {"stall": 50}}, "stalls", "the time limit"),
        ({"params": {"first_round_points": 9}}, "snowballing", "the lead"),
        ({"sides": [{"name": "a"}, {"name": "b", "params": {"bonus": 10}}]}, "unfair_side", "b"),
    ],
)
def test_a_planted_flaw_is_the_only_one_found_and_its_match_replays(spar, change, kind, subject):
    found = flaws(audit(spar, {**THROWS, **change}))
    assert list(found) == [(kind, subject)]
    finding = found[kind, subject]
    assert finding["stronger_agent"] == "holds"
    assert spar.json("replay", f"out/{finding['run']}", finding["match_id"])["reproduced"]
    row = next(row for row in read_csv(spar.folder / "out/findings.csv") if row["kind"] == kind)
    assert (row["finding"], float(row["value"])) == (finding["finding"], finding["value"])


def test_a_strategy_that_only_beats_the_others_vanishes_with_a_stronger_agent(spar):
    found = flaws(audit(spar, {**THROWS, "agents": ["rock", "paper"]}, seeds=300))
    assert list(found) == [("dominant_strategy", "paper")]
    assert found["dominant_strategy", "paper"]["stronger_agent"] == "vanishes"


CRASHER = {"name": "crasher", "type": plugin("faulty"), "options": {"fault": "illegal"}}


def test_an_agent_that_always_faults_neither_hides_dominance_nor_joins_the_mix(spar):
    found = flaws(audit(spar, {**THROWS, "agents": [CRASHER, "rock", "paper"]}, seeds=40))
    assert list(found) == [("illegal", "crasher"), ("dominant_strategy", "paper")]
    record = audit(spar, {**THROWS, "agents": [CRASHER, *THROWS["agents"]]}, seeds=40)
    weights = [row["weight"] for row in record["measures"]["equilibrium"]]
    assert weights == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3], abs=0.1)


def test_an_overpowered_option_is_found_where_a_fair_share_is_a_quarter(spar):
    params = {"seats": 4, "rounds": 3, "items.gem.worth": 100}
    config = {"game": "market", "plugins": [plugin("market")], "params": params, "agents": ["gems"]}
    agents = ["--agent", "mcts:iterations=4", "--stronger", "gems"]
    assert ("overpowered_option", "gem") in flaws(audit(spar, config, *agents, seeds=50))


def test_an_examiner_with_the_longest_name_plays_every_run(spar):
    record = audit(spar, {**THROWS, "agents": [{"name": "é" * 100, "type": "mcts"}]}, seeds=2)
    assert record["gaps"] == []


def test_the_difficulty_curve_flags_a_spike_and_an_inversion(spar):
    record = audit(spar, {**THROWS, "params": {"seats": 1, "odds": [30, -30, 0]}})
    curve = [row for row in record["measures"]["difficulty"] if row["agent"] == "rock"]
    assert [(row["tier"], row["flag"]) for row in curve] == [
        ("easy", None),
        ("middle", "spike"),
        ("hard", "inversion"),
    ]
    assert curve[2]["clear_rate"] == pytest.approx(0.5, abs=0.1)
    assert set(flaws(record)) == {("difficulty_spike", "middle"), ("difficulty_inversion", "hard")}


def test_with_seeds_and_no_deadline_it_is_the_same_on_any_threads(spar):
    config = {**THROWS, "params": {"first_seat_edge": 20}}
    both = [audit(spar, config, "--threads", threads, seeds=40) for threads in (1, 3)]
    assert {**both[0], "seconds": 0} == {**both[1], "seconds": 0}
    assert (spar.folder / "out.1/findings.csv").exists()


@pytest.mark.slow
def test_a_fair_game_seldom_gets_a_finding(spar):
    alarms = 0
    for run in range(20):
        config = {**THROWS, "agents": EQUALS, "first_seed": 10000 * run}
        alarms += bool(audit(spar, config, seeds=100)["findings"])
    assert alarms <= 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("planted", "kind", "subject"),
    [
        ({"posts.tier2.price": 60}, "overpowered_option", "tier2"),
        ({"posts.tier2.price": 85, "mode": "classic"}, "overpowered_option", "tier2"),
        ({"posts.flak.air_damage": 0}, "dead_option", "flak"),
        ({"seat0.starting_gold": 220}, "unfair_seat", "seat 0"),
    ],
)
def test_a_fault_planted_in_lane_race_is_found(spar, planted, kind, subject):
    config = {"game": "lane_race", "params": {"mode": "duel", **planted}, "agents": ["spend"]}
    found = flaws(
        audit(spar, config, "--agent", "mcts:iterations=8", "--stronger", "greedy", seeds=45)
    )
    assert (kind, subject) in found
    assert ("overpowered_option", "post") not in found


def test_a_game_by_name_gets_its_scripts_and_a_short_time_is_owned_up_to(spar):
    record = spar.json("audit", "pig", "--for", "0.001s")
    assert not record["complete"]
    assert "it did not get to what more thought gains" in record["gaps"]
    text = spar("audit", "pig", "--seeds", 3, "--agent", "mcts:iterations=4").stdout
    assert "Findings: results/pig-audit/findings.csv" in text
    assert read_csv(spar.folder / "results/pig-audit/field/matches.csv")[0]["agent"] == "hold20"


def test_a_variant_is_audited_with_its_own_agents_and_removed_rows(spar):
    own = {"name": "b", "params": {"posts.flak": None}, "agents": ["idle", "save"]}
    config = {"game": "lane_race", "agents": ["spend"], "variants": [{"name": "a"}, own]}
    agents = ["--agent", "greedy", "--stronger", "greedy"]
    record = audit(spar, config, "--variant", "b", "--set", "rounds=2", *agents, seeds=1)
    assert {row["agent"] for row in record["measures"]["payoffs"]} == {"idle", "save"}
    assert "flak" not in {row["option"] for row in record["measures"]["options"]}
    assert read_csv(spar.folder / "out/field/variants.csv")[0]["param_rounds"] == "2"


def test_an_interrupted_audit_writes_what_it_has(spar):
    process = spar.start("audit", "connect_four", "--for", "1h", "--out", "out")
    wait_for((spar.folder / "out/audit.json").exists, "the audit to begin")
    process.send_signal(signal.SIGINT)
    assert "It is not complete" in process.communicate(timeout=60)[0]
    assert process.returncode == 130
    assert (spar.folder / "out/findings.csv").exists()


def test_a_game_that_faults_is_the_first_finding(spar):
    config = {"game": "broken", "plugins": [plugin("broken")], "params": {"flaw": "gives_up"}}
    record = audit(spar, {**config, "agents": ["random"]}, seeds=5, status=1)
    assert record["findings"][0]["kind"] == "game_fault"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--agent", "mtcs"], "--agent: unknown"),
        (["--stronger", "human"], "needs the terminal"),
        (["--variant", "bass"], "the nearest valid name is 'base'"),
        (["--out", "."], "did not write it"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(spar, arguments, message):
    assert message in spar.refusal("audit", spar.write("config.json", THROWS), *arguments)
    assert [path.name for path in spar.folder.iterdir()] == ["config.json"]
