/* Short, seeded versions of the tournaments in tests/bench/strength/. */
#include "tests/support/test.h"

TEST(mcts_beats_uct_at_connect_four) {
    const spar_rules *rules = test_rules("connect_four", NULL);
    CHECK(test_score(rules, "mcts:iterations=1000", "uct:iterations=1000", 40) >= 0.70);
    CHECK(test_score(rules, "mcts:iterations=8000", "uct:iterations=1000", 10) >= 0.85);
}

TEST(mcts_holds_its_own_at_pig) {
    CHECK(test_score(test_rules("pig", NULL), "mcts", "hold20", 60) >= 0.42);
}

TEST(mcts_beats_the_lane_race_scripts_and_holds_its_own_against_its_rollout) {
    const spar_rules *rules = test_rules("lane_race", "{`mode`: `duel`}");
    static const char *const scripts[] = {"idle", "spend", "save", "income"};
    for (int i = 0; i < SPAR_COUNT(scripts); i++) {
        CHECK(test_score(rules, "mcts:iterations=60", scripts[i], 12) >= 0.55);
    }
    CHECK(test_score(rules, "mcts:iterations=60", "champion", 12) >= 0.40);
}

TEST(mcts_beats_the_tuned_relic_race_script_on_a_third_of_its_budget) {
    const char *tuned = "blocker:beacon_turn=14,fight_hp=5,guard_steps=1";
    CHECK(test_score(test_rules("relic_race", NULL), "mcts:iterations=66", tuned, 20) > 0.55);
}

TEST(mcts_gains_from_more_budget_at_lane_race) {
    const spar_rules *rules = test_rules("lane_race", "{`mode`: `duel`}");
    CHECK(test_score(rules, "mcts:iterations=100,rollout=save", "mcts:iterations=10,rollout=save",
                     30) >= 0.58);
}
