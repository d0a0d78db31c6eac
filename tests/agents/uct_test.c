#include <math.h>

#include "agents/ucb.h"
#include "tests/agents/probe.h"

TEST(ten_times_the_playouts_wins_nine_in_ten) {
    const spar_rules *rules = test_rules("connect_four", NULL);
    CHECK(test_score(rules, "uct:iterations=1000", "uct:iterations=100", 200) >= 0.90);
    CHECK(test_score(rules, "uct:iterations=100", "random", 300) >= 0.98);
}

TEST(it_runs_every_playout_even_for_a_forced_move) {
    const spar_rules *rules = test_rules("pig", NULL);
    spar_player *player = test_player(rules, "uct:iterations=123,ban=hold", 0, 1);
    for (int i = 0; i < 2; i++) {
        thought seen = probe_think(player, test_start(rules, 1));
        CHECK_INT(seen.iterations, 123);
        CHECK_HAS(seen.notes, "roll: visits 123,");
    }
}

TEST(it_blocks_a_line_and_completes_its_own) {
    const spar_rules *rules = test_rules("connect_four", NULL);
    CHECK_TEXT(probe(rules, "uct", "0 3 0 3 0").action, "0");
    CHECK_TEXT(probe(rules, "uct", "0 3 0 3 0 3").action, "0");
}

TEST(it_copes_with_chance_and_secrets) {
    CHECK(test_score(test_rules("pig", "{`target`: 30}"), "uct:iterations=100", "random", 50) >
          0.7);
    CHECK(test_score(test_rules("market", NULL), "uct:iterations=200", "random", 50) > 0.8);
}

TEST(the_logarithm_is_close_and_never_falls) {
    float previous = 0;
    CHECK(ucb_log(1) == 0);
    for (uint32_t count = 2; count < INT32_MAX; count += 1 + count / 100) {
        CHECK_NEAR(ucb_log(count), log(count), 0.006);
        CHECK(ucb_log(count) >= previous);
        previous = ucb_log(count);
    }
}
