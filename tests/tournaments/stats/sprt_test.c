#include <math.h>

#include "tests/support/test.h"
#include "tournaments/stats/sprt.h"

/* The first two are figures from fastchess's tests. The normal shortcut fails the last two. */
TEST(the_ratio_has_its_reference_values) {
    static const struct {
        double counts[5];
        int kinds;
        spar_sprt test;
        double llr;
    } known[] = {{{223, 9863, 21279, 10037, 246}, 5, {0.5, 2.5}, -3.074},
                 {{21184, 40708, 21404}, 3, {0.5, 2.5}, -1.572},
                 {{0, 0, 0, 0, 10}, 5, {0, 5}, 0.143},
                 {{0, 0, 100, 0, 0}, 5, {0, 5}, -1.442}};
    for (int i = 0; i < SPAR_COUNT(known); i++) {
        CHECK_NEAR(spar_sprt_llr(&known[i].test, known[i].counts, known[i].kinds), known[i].llr,
                   0.001);
    }
}

/* In the share `split` of the seeds each agent wins one match. In half of the rest the second match
 * repeats the first. */
static double share_called_stronger(const spar_sprt *test, double elo, double split) {
    enum { RUNS = 1000, SCALE = 1000000 };
    double truth = SCALE * (1 / (1 + pow(10, -elo / 400)) - split / 2) / (1 - split);
    spar_rng rng = spar_rng_derive(1, "sprt");
    int stronger = 0;
    for (int run = 0; run < RUNS; run++) {
        double counts[5] = {0};
        double llr = 0;
        while (llr > spar_sprt_lower(test) && llr < spar_sprt_upper(test)) {
            int first = spar_rng_below(&rng, SCALE) < truth;
            int second = spar_rng_below(&rng, 2) ? first : spar_rng_below(&rng, SCALE) < truth;
            counts[split > 0 && spar_rng_below(&rng, SCALE) < split * SCALE
                       ? 2
                       : 2 * (first + second)]++;
            llr = spar_sprt_llr(test, counts, 5);
        }
        stronger += llr > 0;
    }
    return (double)stronger / RUNS;
}

TEST(the_test_keeps_its_error_rates_when_it_looks_after_every_seed) {
    const spar_sprt test = {0, 80, 0.05, 0.05};
    CHECK_NEAR(share_called_stronger(&test, test.elo0, 0), 0.05, 0.02);
    CHECK_NEAR(share_called_stronger(&test, test.elo1, 0), 0.95, 0.02);
}

TEST(the_test_keeps_its_error_rates_when_most_seeds_are_split) {
    const spar_sprt test = {0, 80, 0.05, 0.05};
    CHECK_NEAR(share_called_stronger(&test, test.elo0, 0.7), 0.04, 0.03);
    CHECK_NEAR(share_called_stronger(&test, test.elo1, 0.7), 0.96, 0.03);
}
