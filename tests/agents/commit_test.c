/* The option `commit`, which the searches share. */
#include "tests/agents/probe.h"

/* The ticks at which seat 0 searched in a match's first 600, as bits that count turns of 60. */
static unsigned turns_searched(const char *spec) {
    const spar_rules *rules = test_rules("territory", NULL);
    spar_state *state = test_start(rules, 1);
    spar_player *players[] = {test_player(rules, spec, 0, 1), test_player(rules, "idle", 1, 1)};
    unsigned turns = 0;
    while (state->ticks < 600) {
        int64_t before = players[0]->iterations;
        spar_action action = spar_player_think(players[state->mover], state, 0);
        REQUIRE(action >= 0);
        turns |= (unsigned)(players[0]->iterations > before) << state->ticks / 60;
        spar_state_apply(rules, state, action, NULL);
    }
    return turns;
}

TEST(a_search_thinks_again_only_once_its_choice_has_stood_that_long) {
    CHECK_INT(turns_searched("mcts:iterations=4,horizon=60,commit=0"), 0x3ff);
    CHECK_INT(turns_searched("mcts:iterations=4,horizon=60,commit=120"), 0x155);
    CHECK_INT(turns_searched("flat_mc:iterations=4,horizon=60,commit=200"), 0x111);
    CHECK_INT(turns_searched("rhea:iterations=8,horizon=60,commit=300"), 0x21);
}

TEST(commit_needs_a_script_to_fill_in) {
    CHECK_INT(turns_searched("mcts:iterations=4,horizon=60,commit=300,rollout=random") & 0xf, 0xf);
}

/* No plan on offer spawns gatherers, so only the script can have. */
TEST(the_script_gives_the_orders_that_the_standing_plan_does_not) {
    const spar_rules *rules = test_rules("territory", "{`time_limit_seconds`: 300}");
    const char *busy = "mcts:iterations=10,commit=120,rollout=boom";
    const char *lazy = "mcts:iterations=10,commit=120,rollout=idle";
    CHECK(probe_mean_metric(rules, busy, "idle", "spawned_gatherers", 1) > 0);
    CHECK_INT(probe_mean_metric(rules, lazy, "idle", "spawned_gatherers", 1), 0);
}
