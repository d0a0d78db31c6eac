#include "tournaments/stats/equilibrium.h"

#include "tests/support/test.h"

/* In a cycle of three, each strategy's weight is the margin of the pairing that it is not in. */
TEST(an_uneven_cycle_is_mixed_by_its_margins_and_a_weak_strategy_is_left_out) {
    const double scores[] = {0.5, 0.6, 0.2, 0.9, 0.4, 0.5, 0.7, 0.9,
                             0.8, 0.3, 0.5, 0.4, 0.1, 0.1, 0.6, 0.5};
    double weights[4];
    spar_equilibrium_find(scores, 4, 1e-6, weights);
    CHECK_NEAR(weights[0], 2.0 / 6, 1e-4);
    CHECK_NEAR(weights[1], 3.0 / 6, 1e-4);
    CHECK_NEAR(weights[2], 1.0 / 6, 1e-4);
    CHECK_NEAR(weights[3], 0, 1e-4);
}

TEST(nothing_beats_the_mix_of_a_random_field) {
    enum { COUNT = 12 };
    spar_rng rng = spar_rng_derive(1, "field");
    double scores[COUNT * COUNT];
    for (int i = 0; i < COUNT; i++) {
        for (int k = i; k < COUNT; k++) {
            scores[i * COUNT + k] = i == k ? 0.5 : spar_rng_below(&rng, 1001) / 1000.0;
            scores[k * COUNT + i] = 1 - scores[i * COUNT + k];
        }
    }
    double weights[COUNT];
    spar_equilibrium_find(scores, COUNT, 1e-6, weights);
    double total = 0;
    for (int i = 0; i < COUNT; i++) {
        double score = 0;
        for (int k = 0; k < COUNT; k++) {
            score += scores[i * COUNT + k] * weights[k];
        }
        CHECK(score < 0.5 + 1e-4);
        total += weights[i];
    }
    CHECK_NEAR(total, 1, 1e-9);
}
