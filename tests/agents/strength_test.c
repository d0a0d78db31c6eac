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
    const spar_script_entry *script = spar_rules_inner(rules)->entry->scripts;
    for (REQUIRE(script); script; script = script->next) {
        if (strcmp(test_agent(rules, script->name)->type.table.name, SPAR_SCRIPT_TYPE) == 0) {
            bool is_its_own = strcmp(script->name, "champion") == 0;
            CHECK(test_score(rules, "mcts:iterations=60", script->name, 12) >=
                  (is_its_own ? 0.40 : 0.55));
        }
    }
}

TEST(mcts_beats_the_tuned_relic_race_script_on_a_third_of_its_budget) {
    const char *tuned = "blocker:beacon_turn=14,fight_hp=5,guard_steps=1";
    CHECK(test_score(test_rules("relic_race", NULL), "mcts:iterations=66", tuned, 20) > 0.55);
}

TEST(mcts_gains_from_more_budget_at_lane_race) {
    const spar_rules *rules = test_rules("lane_race", "{`mode`: `duel`}");
    CHECK(test_score(rules, "mcts:iterations=100,rollout=save", "mcts:iterations=10,rollout=save",
                     12) >= 0.65);
}
