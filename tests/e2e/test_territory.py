"""territory as its designer uses it: the checks for each number of seats, its claims and scene."""

import pytest
from harness import TOP

STUDIES = sorted((TOP / "configs/studies").glob("territory_*.json"))


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_it_passes_the_checks(spar, seats):
    settings = ["--set", f"seats={seats}", "--set", "time_limit_seconds=400"]
    assert spar.json("check", "game", "territory", "--seeds", 2, *settings)["passed"]


@pytest.mark.slow
def test_its_claims_hold(spar):
    spar("run", TOP / "configs/claims/territory.json", "--out", "out")


@pytest.mark.slow
def test_the_search_beats_the_rush(spar):
    scores = []
    for seed in range(1, 7):
        agents = ["--agent", "mcts", "--agent", "rush"]
        scores.append(spar.json("play", "territory", *agents, "--seed", seed)["seats"][0]["score"])
    assert sum(scores) >= 4


@pytest.mark.slow
@pytest.mark.parametrize("study", STUDIES, ids=lambda path: path.stem)
def test_its_studies_are_valid(spar, study):
    spar("tune" if study.stem == "territory_tune" else "run", study, "--dry-run")


@pytest.mark.slow
def test_the_viewer_shows_rules_paths_stacks_and_fog(spar, browse):
    spar(
        "play",
        "territory",
        "--agent",
        "boom",
        "--agent",
        "tech",
        "--ticks",
        900,
        "--html",
        "m.html",
    )
    page = browse(spar.folder / "m.html")
    page.evaluate(
        "async () => (await spar.viewer.ready).go({frame: '-1', seat: '0', select: 'f2'})"
    )
    text = page.inner_text("body")
    for shown in ["producer", "gatherer path", "engineer", "fog, as last seen", "army at level 6"]:
        assert shown in text
