"""The commands that work on one match or one game."""

import json
import shlex

import pytest
from harness import TOP, plugin

PIG = ("play", "pig", "--agent", "hold20", "--agent", "random", "--seed", 5)


def test_every_command_has_help_with_an_example_of_itself(spar):
    commands = [line.split()[0] for line in spar("--help").stdout.split("\n\n")[2].splitlines()]
    assert {"run", "play", "replay", "list", "describe", "check", "perft", "bench"} <= set(commands)
    for command in commands:
        shown = spar(command, "--help").stdout
        assert "--plugin" in shown
        example = shlex.split(shown.split("example:")[1])
        assert example[:2] == ["spar", command]
        assert all(word in shown.split("example:")[0] for word in example if word.startswith("--"))


def test_play_gives_its_result_as_json(spar):
    result = spar.json(*PIG)
    assert result["end"] == "target_reached"
    assert [seat["agent"] for seat in result["seats"]] == ["hold20", "random"]
    winner = max(result["seats"], key=lambda seat: seat["metrics"]["points"])
    assert (winner["outcome"], winner["score"]) == ("win", 1)
    assert result["events"]["rolled"] == sum(seat["uses"]["roll"] for seat in result["seats"])
    assert result["events"]["bust"] == sum(seat["metrics"]["busts"] for seat in result["seats"])


def test_play_counts_the_capacities_reached(spar):
    shown = spar("play", "market", "--plugin", plugin("market"), "--set", "purse_cap=0").stdout
    assert shown.endswith("Capacities reached:\n  purse_full  10\n")


def test_ticks_stop_a_match_and_assertions_judge_it(spar):
    holds = "ticks == 6 and end == 'stopped' and seat1.agent == 'random' and points < param.target"
    assert spar.json(*PIG, "--ticks", 6, "--assert", holds)["seats"][0]["outcome"] is None
    done = spar(*PIG, "--assert", "event.rolled > 0", "--assert", "seat0.points < 0", status=1)
    assert done.stderr == "spar: the assertion failed: seat0.points < 0\n"
    assert "nearest valid name is 'points'" in spar.refusal(*PIG, "--assert", "pionts > 1")
    assert "nearest valid name is 'win'" in spar.refusal(*PIG, "--assert", "outcome == 'won'")


def test_a_trace_gives_reasons_and_changes_nothing(spar):
    match = (
        "play",
        "pig",
        "--agent",
        "hold20",
        "--agent",
        "mcts:iterations=50",
        "--set",
        "target=30",
    )
    trace = spar(*match, "--trace").stdout
    assert "seat 0 (hold20): roll\n    roll, as no earlier rule applies\n" in trace
    assert "visits" in trace
    assert spar.json(*match, "--trace") == spar.json(*match)


@pytest.mark.parametrize("flags", [[], ["--ticks", 4], ["--set", "target=33"]])
def test_a_recording_outlives_its_agents(spar, flags):
    spar.write("mine.json", {"rules": [{"action": "roll", "chance": 0.7}, {"action": "hold"}]})
    played = spar.json("play", "pig", *["--agent", "mine.json"] * 2, "--record", "m.json", *flags)
    (spar.folder / "mine.json").unlink()
    assert spar.json("replay", "m.json") == {**played, "reproduced": True}


def test_a_recording_keeps_removed_rows_and_takes_new_defaults(spar):
    market = ("--plugin", plugin("market"))
    played = spar.json("play", "market", *market, "--set", "items.apple=null", "--record", "m.json")
    recording = json.loads((spar.folder / "m.json").read_text())
    del recording["params"]["items.gem.price"]
    assert spar.json("replay", spar.write("m.json", recording), *market)["seats"] == played["seats"]


def test_a_changed_recording_is_noticed(spar):
    spar(*PIG, "--record", "m.json")
    recording = json.loads((spar.folder / "m.json").read_text())
    for change in ({"seed": 6}, {"actions": recording["actions"][:-1]}, {"actions": ["dance"]}):
        done = spar("replay", spar.write("m.json", {**recording, **change}), status=1)
        assert "but the replay in" in done.stderr


@pytest.mark.plain
def test_play_survives_an_agent_that_crashes(spar):
    agents = ("--agent", "random", "--agent", "faulty:fault=abort", "--plugin", plugin("faulty"))
    assert "Seat 1 (faulty:fault=abort) forfeits: it was ended by signal 6" in (
        spar("play", "pig", *agents, "--record", "m.json").stdout
    )
    assert spar.json("replay", "m.json")["seats"][1]["status"] == "crash"


def test_output_that_cannot_be_written_is_an_error(spar):
    with open("/dev/full", "w") as full:
        process = spar.start(*PIG, "--json", stdout=full)
        assert "cannot write the output" in process.communicate()[1]
    assert process.returncode == 3


def test_list_and_describe(spar):
    listed = spar.json("list")
    assert {"random", "scripted", "mcts", "uct"} <= set(listed["agents"])
    assert {"idle", "spend", "save", "income"} <= set(listed["scripts"]["lane_race"])
    game = spar.json("describe", "lane_race", "--set", "shrine.price=220")
    assert (game["params"]["king.hp"], game["params"]["shrine.price"]) == (3200, 220)
    assert game["derived"]["shrine_payback_round"] == 10
    assert game["scripts"] == sorted(listed["scripts"]["lane_race"])
    assert 0 < game["state_bytes"] <= 2048
    for name in [*listed["games"], *listed["agents"]]:
        assert spar("describe", name).stdout.startswith(f"{name}: ")
    assert {"iterations", "ban"} <= set(spar.json("describe", "uct")["options"])
    assert spar.json("describe", "hold20")["pig"]["options"] == {"limit": 20}


@pytest.mark.parametrize(
    ("game", "depth", "count"),
    [("connect_four", 7, 823536), ("connect_four", 9, 39394572), ("kuhn_poker", 3, 2)],
)
def test_perft(spar, game, depth, count):
    assert spar("perft", game, depth).stdout == f"{count}\n"


def test_bench_counts_the_simulations_that_uct_is_asked_for(spar):
    figures = spar.json("bench", "kuhn_poker", "--agent", "uct:iterations=50", "--for", "0.2s")
    assert figures["state_bytes"] == 32
    assert (
        2 * 50 <= figures["simulations_per_second"] / figures["agent_matches_per_second"] <= 3 * 50
    )


@pytest.mark.parametrize("name", ["quickstart", "overnight"])
@pytest.mark.lengthy
def test_the_shipped_tournaments_are_sound(spar, name):
    estimate = spar.json("run", TOP / "configs" / f"{name}.json", "--dry-run")
    assert estimate["matches"] >= 2000
    assert estimate["sample_faults"] == 0


def test_bench_gives_up_a_match_that_would_take_hours(spar):
    figures = spar.json("bench", "territory", "--for", "0.2s")
    assert figures["agent_matches_per_second"] is None
    assert figures["simulations_per_second"] > 0
