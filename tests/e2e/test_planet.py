"""planet as its designer uses it: the checks in every setting, its claims, studies and scene."""

import pytest
from harness import TOP

VARIANTS = ["sprawl", "magic", "slots", "races"]
SWITCHES = [[], *([variant] for variant in VARIANTS), VARIANTS]
STUDIES = sorted((TOP / "configs/studies").glob("planet_*.json"))


def settings(*values):
    return [word for value in values for word in ("--set", value)]


@pytest.mark.slow
@pytest.mark.parametrize("variants", SWITCHES, ids=lambda each: "+".join(each) or "plain")
@pytest.mark.parametrize("mode", ["coop", "rivals"])
@pytest.mark.parametrize("topology", ["hex", "ring"])
def test_it_passes_the_checks_in_every_setting(spar, topology, mode, variants):
    values = [f"topology={topology}", f"mode={mode}", "seats=2", "secret_goals=true"]
    values += ["era.turns=20", "globe.frequency=2", "ring.tiles=30"]
    values += [f"variants.{variant}=true" for variant in variants]
    assert spar.json("check", "game", "planet", "--seeds", 2, *settings(*values))["passed"]


@pytest.mark.slow
def test_whole_eras_pass_the_checks(spar):
    assert spar.json("check", "game", "planet", "--seeds", 2)["passed"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["planet", "planet_search"])
def test_its_claims_hold(spar, name):
    spar("run", TOP / f"configs/claims/{name}.json", "--out", "out")


@pytest.mark.slow
@pytest.mark.parametrize("study", STUDIES, ids=lambda path: path.stem)
def test_its_studies_are_valid(spar, study):
    spar("tune" if study.stem == "planet_tune" else "run", study, "--dry-run")


@pytest.mark.slow
@pytest.mark.parametrize("topology", ["hex", "ring"])
def test_the_viewer_shows_the_planet_and_a_sources_future(spar, browse, topology):
    values = settings(f"topology={topology}", "era.turns=20")
    spar("play", "planet", "--agent", "farmer", *values, "--html", "era.html")
    page = browse(spar.folder / "era.html")
    page.evaluate("async () => (await spar.viewer.ready).go({frame: '-1', select: 'berry'})")
    text = page.inner_text("body")
    for shown in ["ocean", "forest", "village", "border", "giant", "Yields", "Into", "Needs"]:
        assert shown in text
