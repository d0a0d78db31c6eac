"""tower_defense as its designer uses it: content in data, a spreadsheet of towers, and claims."""

from statistics import mean

import pytest
from harness import TOP, read_csv

GAME = "tower_defense"
SHEET = TOP / "configs" / "games" / GAME / "towers.csv"
STUDIES = sorted((TOP / "configs" / "studies").glob(f"{GAME}_*.json"))

NEW_TOWER = """\
Tower;Price;Level price;level1.damage;level1.range;level1.interval;\
level100.damage;level100.range;level100.interval
mortar;120;9;90;3,5;2;1000;4,5;1,5
"""
NEW_CONTENT = {
    "effects.mortar": {"template": "blast", "radius": 1.5, "keep_percent": 50},
    "cards.heavy_shell": {
        "tower": "mortar",
        "grows": "keep_percent",
        "per_rank": 10,
        "ranks": 2,
        "fee": 20,
    },
    "enemies.ghost": {"hp": 150, "speed": 2, "bounty": 30},
    "stages.causeway": {
        "path": [0, 1, 9, 1, 9, 4, 0, 4],
        "sites": [2, 2, 3, 3, 4, 2, 5, 3, 6, 2, 7, 3, 8, 2, 1, 3, 8, 3, 2, 3],
        "waves": ["ghost:10"] * 19 + ["ghost:10+ogre"],
    },
}


def settings(params):
    return [word for path, value in params.items() for word in ("--set", f"{path}={value}")]


def column(rows, name):
    return [float(row[name]) for row in rows]


@pytest.mark.slow
def test_the_claims_hold(spar):
    spar("run", TOP / "configs" / "claims" / f"{GAME}.json", "--out", "out")
    assert {row["verdict"] for row in read_csv(spar.folder / "out" / "claims.csv")} == {"holds"}


@pytest.mark.slow
@pytest.mark.parametrize("seats", [1, 4])
@pytest.mark.parametrize("way", ["bronze", "silver", "gold", "endless", "campaign"])
def test_it_passes_the_checks_on_every_tier_and_in_a_campaign(spar, way, seats):
    params = {"tier": way, "stage": "sirocco"}
    if way == "campaign":
        params = {"mode": way, "campaign.attempts": 3}
    spar("check", "game", GAME, "--seeds", 2, *settings({**params, "seats": seats}))


@pytest.mark.slow
@pytest.mark.parametrize("study", STUDIES, ids=lambda path: path.stem)
def test_the_studies_are_sound(spar, study):
    estimate = spar.json("run", study, "--dry-run")
    assert estimate["matches"] > 0
    assert estimate["sample_faults"] == 0


def test_the_starter_sheet_holds_every_towers_defaults(spar):
    params = spar.json("describe", GAME)["params"]
    cells = {
        f"towers.{row['tower']}.{name}": float(value)
        for row in read_csv(SHEET)
        for name, value in row.items()
        if name != "tower"
    }
    assert cells == {path: value for path, value in params.items() if path.startswith("towers.")}


def test_an_edit_to_the_sheet_changes_that_tower(spar):
    spar.write("towers.csv", SHEET.read_text().replace("tesla,110,9,65,", "tesla,110,9,500,"))
    variants = [{"name": "today"}, {"name": "edited", "params": "towers.csv"}]
    config = {"game": GAME, "params": {"tier": "gold"}, "variants": variants}
    today, edited = read_csv(spar.run({**config, "agents": ["tesla"], "seeds": 1}) / "matches.csv")
    assert edited["param_towers_tesla_level1_damage"] == "500"
    assert float(edited["score"]) > float(today["score"])


def test_a_new_tower_card_enemy_and_stage_need_only_data(spar):
    spar.write("mortar.csv", NEW_TOWER)
    params = ["mortar.csv", NEW_CONTENT, {"stage": "causeway"}]
    out = spar.run(
        {"game": GAME, "params": params, "agents": ["balanced:most_towers=9"], "seeds": 1}
    )
    (row,) = read_csv(out / "matches.csv")
    assert int(row["uses_mortar"]) > 0
    assert int(row["uses_heavy_shell"]) > 0
    assert int(row["metric_damage_mortar"]) > 0
    assert (row["end"], row["metric_kills"]) == ("cleared", "201")

    files = ["--params", "mortar.csv", "--params", spar.write("new.json", NEW_CONTENT)]
    game = spar.json("describe", GAME, *files, "--set", "mode=campaign")
    assert game["params"]["towers.mortar.level1.range"] == 3.5
    assert game["params"]["enemies.ghost.hp"] == 150
    assert {"mortar@0", "heavy_shell@0", "bronze:causeway"} <= set(game["actions"])
    assert "build_mortar" in game["plans"]


@pytest.mark.slow
def test_mcts_beats_balanced_on_gold(spar):
    agents = ["mcts", "balanced"]
    out = spar.run({"game": GAME, "params": {"tier": "gold"}, "agents": agents, "seeds": 10})
    rows = read_csv(out / "matches.csv")
    assert mean(column(rows[::2], "score")) > mean(column(rows[1::2], "score")) + 0.05


def test_the_rival_builds_its_support_and_leaves_sites_for_its_partner(spar):
    match = spar.json("play", GAME, "--agent", "wide", "--agent", "rival", "--set", "seats=2")
    partner, rival = (seat["metrics"] for seat in match["seats"])
    assert match["end"] == "cleared"
    assert partner["towers"] == 10
    assert rival["spent_frost"] > 0
    assert rival["spent_aura"] > 0


@pytest.mark.slow
def test_the_viewer_shows_a_towers_level_apart_from_its_effect(spar, browse):
    short = {"stage": "sirocco", "stages.sirocco.waves": "runt:9 runt:9"}
    spar("play", GAME, "--agent", "tesla", *settings(short), "--html", "match.html")
    page = browse(spar.folder / "match.html", "tick=130&select=tesla")
    page.get_by_text("Effect: split").wait_for()
    text = page.inner_text("body")
    assert text.index("interval") < text.index("Effect: split") < text.index("keep_percent")
    assert "Storm ends in" in text


def audit(spar, params, seeds):
    file = spar.write("audit.json", {"game": GAME, "params": params, "agents": ["balanced"]})
    cheap = ["--matches", 40_000, "--stronger", "mcts:iterations=1"]
    return spar.json("audit", file, "--out", "out", "--seeds", seeds, *cheap)


def overpowered(record):
    strong = [row for row in record["findings"] if row["kind"] in ("overpowered_option", "combo")]
    return {tag for row in strong for tag in row["subject"].split("+")}


@pytest.mark.slow
def test_the_audit_finds_a_tripled_tower_and_takes_in_new_content(spar):
    spar.write("mortar.csv", NEW_TOWER)
    tripled = {"towers.tesla.level1.damage": 3 * 65, "towers.tesla.level100.damage": 3 * 745}
    short = {"tier": "gold", "endless.growth_percent": 10, "endless.diamond_wave": 45}
    record = audit(spar, ["mortar.csv", NEW_CONTENT, {**short, **tripled}], seeds=30)
    towers = {row["tower"] for row in read_csv(SHEET)} | {"mortar"}
    assert overpowered(record) & towers == {"tesla"}
    measures = record["measures"]
    assert {"mortar", "heavy_shell"} <= {row["option"] for row in measures["options"]}
    assert "enemies.ghost.hp" in {row["parameter"] for row in measures["sensitivity"]}
    rows = [row for row in measures["difficulty"] if row["agent"] == "balanced"]
    curve = {(row["stage"], row["tier"]): row["clear_rate"] for row in rows}
    assert len(curve) == 4 * 4
    assert ("causeway", "gold") in curve
    assert curve["meadow", "bronze"] > curve["sirocco", "gold"]


def test_a_script_may_name_a_site_that_only_another_variants_stage_has(spar):
    rules = [{"action": "flame@19"}, {"include": "balanced"}]
    config = {"game": GAME, "agents": [str(spar.write("far.json", {"rules": rules}))], "seeds": 2}
    spar.write("one.json", {**config, "params": {"stage": "bastion"}})
    assert "unknown action 'flame@19'" in spar("run", "one.json", status=2).stderr
    spar.write("both.json", {**config, "sweep": {"stage": ["meadow", "bastion"]}})
    spar("run", "both.json", "--out", "out")
    rows = read_csv(spar.folder / "out/matches.csv")
    assert [row["status"] for row in rows] == ["ok"] * 4
    assert all(spar.json("replay", "out", row["match_id"])["reproduced"] for row in rows)
