"""timeline.csv."""

import pandas as pd
from harness import randoms, read_csv

DUEL = {"game": "lane_race", "params": {"mode": "duel"}, "agents": ["spend", "income"], "seeds": 8}


def test_each_tenth_is_where_the_match_stood_at_that_tick(spar):
    out = spar.run(DUEL)
    timeline = pd.read_csv(out / "timeline.csv")
    matches = pd.read_csv(out / "matches.csv")
    assert len(timeline) == 11 * len(matches)
    shared = [column for column in timeline if column in matches]
    last = timeline[timeline.tenth == 10].reset_index()
    pd.testing.assert_frame_equal(last[shared], matches[shared])
    assert (timeline.lead == timeline.metric_king_lead).all()
    for point in timeline.query("match_id == 0 and seat == 1 and tenth in [3, 7]").itertuples():
        assert 0 <= point.tenth * matches.ticks[0] / 10 - point.ticks < 27 * 20
        stopped = spar.json(
            *("play", "lane_race", "--set", "mode=duel", "--agent", "spend", "--agent", "income"),
            *("--seed", 1, "--ticks", point.ticks),
        )
        for name, value in stopped["seats"][1]["metrics"].items():
            assert getattr(point, f"metric_{name}") == value


def test_a_long_match_keeps_its_tenths_close(spar):
    config = {"game": "pig", "params": {"target": 5000}, "agents": ["hold20"], "seeds": 1}
    rows = read_csv(spar.run(config) / "timeline.csv")[:11]
    length = int(rows[10]["ticks"])
    assert length > 512
    for tenth, row in enumerate(rows):
        assert 0 <= tenth / 10 - int(row["ticks"]) / length < 0.01


def test_only_the_first_seeds_are_followed_and_following_changes_no_match(spar):
    config = {"game": "pig", "agents": ["hold20", "random"], "seeds": 600}
    usual = spar.run(config, out="usual")
    assert pd.read_csv(usual / "timeline.csv").match_id.nunique() == 1000
    few = spar.run({**config, "timeline": 3}, out="few")
    assert set(pd.read_csv(few / "timeline.csv").seed) == {1, 2, 3}
    none = spar.run({**config, "timeline": 0}, out="none")
    assert not (none / "timeline.csv").exists()
    assert (none / "matches.csv").read_bytes() == (usual / "matches.csv").read_bytes()


def test_rows_that_a_crash_left_beyond_the_matches_are_written_once(spar):
    whole = (spar.run(DUEL, out="whole") / "timeline.csv").read_bytes()
    out = spar.run(DUEL, "--seeds", 3)
    (out / "timeline.csv").write_bytes(whole[: len(whole) * 3 // 4])
    assert (spar.run(DUEL) / "timeline.csv").read_bytes() == whole


def test_a_large_field_is_followed_on_several_seeds(spar):
    agents = randoms(f"a{number}" for number in range(33))
    out = spar.run({"game": "kuhn_poker", "agents": agents, "seeds": 11})
    timeline = pd.read_csv(out / "timeline.csv", usecols=["match_id", "seed"])
    assert timeline.groupby("seed").match_id.nunique().to_dict() == dict.fromkeys(
        range(1, 11), 1056
    )
