#include "tests/agents/probe.h"

/* A lock of eight digits from 0 to 3, scored by how many are right. Guessing finds one in 65,536,
 * so only breeding opens it within a few hundred tries. */
enum { DIGITS = 8 };

typedef struct lock {
    spar_state head;
    int64_t right;
} lock;

static void compile(void *data, spar_setup *setup) {
    spar_setup_shape(setup, 1, sizeof(lock));
    for (int digit = 0; digit < 4; digit++) {
        spar_setup_action(setup, spar_setup_format(setup, "%d", digit), NULL);
    }
    spar_setup_ending(setup, "tried", "All digits are set.");
}

static int legal(const void *data, const spar_state *view, spar_action *actions) {
    memcpy(actions, (spar_action[]){0, 1, 2, 3}, 4 * sizeof *actions);
    return 4;
}

static void apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    ((lock *)state)->right += action == state->ticks % 4;
    if (++state->ticks == DIGITS) {
        spar_state_end(state, 0);
    }
}

static void result(const void *data, const spar_state *state, spar_result *results) {
    results[0].score = (int32_t)((const lock *)state)->right * SPAR_ONE / DIGITS;
}

static const spar_game lock_game = {SPAR_TABLE(spar_game), "lock",         "A test game.",
                                    .compile = compile,    .legal = legal, .apply = apply,
                                    .result = result};

static double best_value(const spar_rules *rules, const char *spec) {
    return probe_number(probe(rules, spec, ""), 0, "value ");
}

TEST(breeding_opens_a_lock_and_needs_mutation) {
    const spar_rules *rules = probe_game(&lock_game, NULL);
    CHECK_NEAR(best_value(rules, "rhea:length=8,samples=1,mutation=0.15"), 1, 0);
    CHECK(best_value(rules, "rhea:length=8,samples=1,mutation=0,population=3") < 0.8);
    CHECK(best_value(rules, "rhea:length=8,samples=1,population=1000") < 1);
}

static int falls_in_value(const spar_rules *rules, const char *spec) {
    int falls = 0;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        spar_player *player = test_player(rules, spec, 0, seed);
        double previous = 0;
        for (spar_state *state = test_start(rules, 1); !spar_state_is_over(state);) {
            thought seen = probe_think(player, state);
            falls += probe_number(seen, 0, "value ") < previous;
            previous = probe_number(seen, 0, "value ");
            test_play(rules, state, seen.action);
        }
    }
    return falls;
}

TEST(reuse_never_loses_the_best_sequence) {
    const spar_rules *rules = probe_game(&lock_game, NULL);
    CHECK_INT(falls_in_value(rules, "rhea:length=8,samples=1,iterations=8"), 0);
    CHECK(falls_in_value(rules, "rhea:length=8,samples=1,iterations=8,reuse=false") > 0);
}

TEST(a_short_budget_buys_fewer_samples) {
    const spar_rules *rules = test_rules("market", NULL);
    CHECK_INT(probe_number(probe(rules, "rhea:samples=5", ""), 0, "visits "), 5);
    CHECK_INT(probe_number(probe(rules, "rhea:samples=5,iterations=20", ""), 0, "visits "), 2);
    CHECK_INT(probe(rules, "rhea:iterations=3", "").iterations, 3);
}

TEST(it_beats_random_play) {
    CHECK(test_score(test_rules("connect_four", NULL), "rhea:iterations=256", "random", 50) > 0.9);
    CHECK(test_score(test_rules("market", NULL), "rhea:iterations=256", "random", 50) > 0.85);
}
