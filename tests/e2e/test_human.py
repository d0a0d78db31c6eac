"""The human agent, with its typing piped in."""

import json

import pytest


def play(spar, game, typed, *arguments, rivals=("random",)):
    agents = [word for agent in ("human", *rivals) for word in ("--agent", agent)]
    return spar("play", game, *agents, *arguments, input=typed).stdout


def test_a_whole_match_shows_moves_the_last_board_and_the_result(spar):
    rival = spar.write("right.json", {"rules": [{"action": "6"}]})
    shown = play(spar, "connect_four", "0\n 1 \r\n\n2\n3", rivals=[rival])
    assert shown.count("Seat 1 played: 6\n") == 3
    assert "Actions: 0, 1, 2, 3, 4, 5, 6\n" in shown
    assert "x x x x . . o\n" in shown
    assert "you win" in shown


@pytest.mark.parametrize(("typed", "reason"), [("quit\n", "player quit"), ("", "input ended")])
@pytest.mark.parametrize("game", ["connect_four", "kuhn_poker", "pig"])
def test_leaving_forfeits(spar, game, typed, reason):
    assert f"Seat 0 (human) forfeits: the {reason}." in play(spar, game, typed)


def test_quitting_has_a_status_of_its_own_which_a_recording_keeps(spar):
    seats = ("--agent", "human", "--agent", "random")
    played = spar.json("play", "pig", *seats, "--record", "r.json", input="quit\n")
    assert [seat["status"] for seat in played["seats"]] == ["quit", "opponent_fault"]
    assert spar.json("replay", "r.json")["seats"] == played["seats"]


def test_a_typo_is_asked_again_with_the_nearest_choice(spar):
    shown = play(spar, "kuhn_poker", "bte\n" + "x" * 9999 + "\nqiut\nbet\n")
    assert "'bte' is unknown. The nearest choice is 'bet'." in shown
    assert "The nearest choice is 'quit'." in shown
    assert shown.count("is unknown") == 3
    assert "forfeits" not in shown


def test_a_game_without_a_picture_shows_its_features(spar):
    shown = play(spar, "pig", "7\n")
    assert " 0  at_stake\n" in shown
    assert "'7' is unknown.\nActions: roll" in shown


def test_many_actions_are_shortened_until_help_is_asked_for(spar):
    before, after = play(spar, "lane_race", "help\n", rivals=[]).split("seat 0> help")
    assert " ... " in before
    assert "Plans: done, " in before
    assert "tier1@b2" not in before
    assert "tier1@b2" in after
    assert "build_tier1 (now tier1@" in after


def test_a_plan_takes_its_next_action(spar):
    shown = play(spar, "lane_race", "build_tier1:1\ntier1@b1\n", rivals=[])
    assert "You play tier1@b1." in shown
    assert "'tier1@b1' is not possible now." in shown


def test_secret_actions_are_not_shown(spar):
    shown = play(spar, "lane_race", "done\n" * 2, "--set", "mode=duel", rivals=["spend"])
    assert {line for line in shown.splitlines() if "played:" in line} == {"Seat 1 played: done"}


def test_two_people_share_the_input_and_json_stays_clean(spar):
    played = json.loads(play(spar, "kuhn_poker", "bet\npass\n", "--json", rivals=["human"]))
    assert [seat["outcome"] for seat in played["seats"]] == ["win", "loss"]


def test_a_recording_replays_without_the_person(spar):
    play(spar, "kuhn_poker", "bet\n", "--record", "hand.json")
    assert spar.json("replay", "hand.json")["reproduced"]


def test_a_tournament_refuses_it(spar):
    config = spar.write("c.json", {"game": "pig", "agents": ["human", "random"]})
    assert "needs the terminal" in spar.refusal("run", config)


def test_a_benchmark_refuses_it(spar):
    assert "needs the terminal" in spar.refusal("bench", "pig", "--agent", "human", "--for", "1s")


def test_leaving_can_be_asserted(spar):
    spar("play", "lane_race", "--agent", "human", "--assert", "status == 'quit'", input="")
