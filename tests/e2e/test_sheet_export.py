"""`describe GAME --csv` prints a sheet that reads back as the same parameters."""

import csv
import io

import pytest
from harness import TOP

GAMES = {folder.name for folder in (TOP / "core/games").iterdir() if folder.is_dir()}


def sheet(spar, game, *flags):
    return spar("describe", game, "--csv", *flags).stdout


def params(spar, game, *flags):
    return spar.json("describe", game, *flags)["params"]


@pytest.mark.parametrize("game", sorted(GAMES - {"kuhn_poker"}))
def test_a_sheet_has_every_parameter_and_changes_none(spar, game):
    text = sheet(spar, game)
    defaults = params(spar, game)
    assert [row["parameter"] for row in csv.DictReader(io.StringIO(text))] == list(defaults)
    assert params(spar, game, "--params", spar.write("sheet.csv", text)) == defaults


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("lane_race", {"mode": "duel", "seat1.starting_gold": 7, "creeps.light.flying": True}),
        (
            "tower_defense",
            {
                "effects.cannon.radius": 1.125,
                "enemies.ghost": {"hp": 150, "speed": 2, "bounty": 8},
                "stages.meadow.waves": ["ghost:6", "any:8+ogre"],
            },
        ),
    ],
)
def test_a_sheet_carries_changes(spar, game, changes):
    flags = "--params", spar.write("changes.json", changes)
    file = spar.write("sheet.csv", sheet(spar, game, *flags))
    assert params(spar, game, "--params", file) == params(spar, game, *flags) != params(spar, game)


def test_a_row_says_what_it_takes(spar):
    assert "\nshrine.price,140,1 to 1000000,What a shrine costs.\n" in sheet(spar, "lane_race")


def test_only_a_game_with_parameters_has_a_sheet(spar):
    assert "unknown game 'mcts'" in spar.refusal("describe", "mcts", "--csv")
    assert "not both" in spar.refusal("describe", "pig", "--csv", "--json")
    assert "no parameters" in spar.refusal("describe", "kuhn_poker", "--csv")
