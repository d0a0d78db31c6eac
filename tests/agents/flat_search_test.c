/* greedy and flat_mc. */
#include "tests/agents/probe.h"

TEST(greedy_takes_the_best_evaluation_one_step_on) {
    const spar_rules *rules = test_rules("connect_four", "{`opening_moves`: 12}");
    for (uint64_t seed = 1; seed <= 50; seed++) {
        spar_state *state = test_start(rules, seed);
        spar_player *player = test_player(rules, "greedy", 0, seed);
        spar_action chosen = spar_player_think(player, state, 0);
        int32_t values[7][2] = {{0}};
        for (int i = 0; i < player->legal_count; i++) {
            spar_state_copy(rules, player->scratch, state);
            spar_state_apply(rules, player->scratch, player->legal[i], NULL);
            spar_state_evaluate(rules, player->scratch, values[player->legal[i]]);
        }
        for (int column = 0; column < 7; column++) {
            CHECK(values[chosen][0] >= values[column][0]);
        }
        CHECK_INT(player->iterations, player->legal_count);
    }
}

TEST(greedy_averages_over_chance) {
    thought seen = probe(test_rules("pig", NULL), "greedy:samples=3000", "");
    CHECK_TEXT(seen.action, "roll");
    CHECK_INT(seen.iterations, 6000);
    /* A roll gains 20/6 points on average, and a point is worth a 210th. */
    CHECK_NEAR(probe_number(seen, 0, "value "), 0.5 + 20.0 / 6 / 210, 0.0015);
}

TEST(flat_mc_gives_every_move_the_same_rollouts) {
    const spar_rules *rules = test_rules("connect_four", NULL);
    thought seen = probe(rules, "flat_mc:iterations=7003", "");
    CHECK_TEXT(seen.action, "3");
    CHECK_INT(probe_number(seen, 0, "visits "), 1000);
    CHECK_INT(probe_number(seen, 4, "visits "), 1000);
    CHECK_INT(probe(rules, "flat_mc:iterations=3", "").iterations, 3);
}

TEST(moves_are_compared_on_the_same_luck) {
    const spar_rules *rules = test_rules(
        "market",
        "{`seats`: 1, `rounds`: 1, `items`: {`apple`: {`worth`: 0}, `gem`: {`worth`: 0}}}");
    thought seen = probe(rules, "flat_mc:iterations=30", "");
    CHECK(probe_number(seen, 0, "value ") > 0);
    CHECK_NEAR(probe_number(seen, 2, "value "), probe_number(seen, 0, "value "), 0);
}

TEST(both_beat_random_play) {
    const spar_rules *rules = test_rules("connect_four", NULL);
    CHECK(test_score(rules, "greedy", "random", 100) > 0.95);
    CHECK(test_score(rules, "flat_mc:iterations=200", "random", 100) > 0.95);
}
