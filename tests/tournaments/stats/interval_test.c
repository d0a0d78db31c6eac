#include <math.h>

#include "tests/support/test.h"
#include "tournaments/stats/interval.h"

/* `counts` of seeds, from the worst of `kinds` equally spaced scores to the best. */
static spar_estimate estimate(const int *counts, int kinds) {
    spar_sums sums = {0};
    for (int kind = 0; kind < kinds; kind++) {
        for (int i = 0; i < counts[kind]; i++) {
            spar_sums_add(&sums, 2.0 * kind / (kinds - 1), 2);
        }
    }
    return spar_score_estimate(&sums, SPAR_Z95);
}

/* The counts and figures are from fastchess's tests. */
TEST(intervals_agree_with_the_usual_ones_where_those_work) {
    static const struct {
        int counts[5];
        int kinds;
        double elo;
        double half_width;
    } known[] = {{{34, 54, 63, 64, 75}, 5, 55.58, 27.65},
                 {{332, 433, 498, 333, 334}, 5, -8.64, 10.33},
                 {{96, 111, 136}, 3, 40.70, 30.43}};
    for (int i = 0; i < SPAR_COUNT(known); i++) {
        spar_estimate score = estimate(known[i].counts, known[i].kinds);
        CHECK_NEAR(spar_score_elo(score.value), known[i].elo, 0.01);
        CHECK_NEAR((spar_score_elo(score.high) - spar_score_elo(score.low)) / 2,
                   known[i].half_width, 0.5);
    }
}

TEST(seeds_that_all_end_alike_still_leave_doubt) {
    spar_estimate level = estimate((int[]){0, 0, 100, 0, 0}, 5);
    CHECK(level.low < 0.49 && level.high > 0.51);
    spar_estimate perfect = estimate((int[]){0, 100}, 2);
    CHECK_NEAR(perfect.low, 0.963, 0.001);
    CHECK_NEAR(perfect.high, 1, 0);
}

TEST(a_single_success_gets_the_exact_lower_bound) {
    CHECK_NEAR(estimate((int[]){99, 1}, 2).low, 1 - pow(0.975, 0.01), 1e-9);
}

static double binomial(int trials, int successes, double chance) {
    int failures = trials - successes;
    return chance <= 0 ? successes == 0
                       : exp(lgamma(trials + 1) - lgamma(successes + 1) - lgamma(failures + 1) +
                             successes * log(chance) + failures * log1p(-chance));
}

/* Each seed is a pair of matches. The coverage is summed over every likely result, so it has no
 * noise to hide a shortfall in. */
static double coverage(double truth, int seeds, double correlation) {
    double both = truth * truth + correlation * truth * (1 - truth);
    double covered = 0;
    for (int twos = 0; twos <= seeds; twos++) {
        double outer = binomial(seeds, twos, both);
        for (int ones = 0; outer > 1e-5 && ones <= seeds - twos; ones++) {
            double chance = outer * binomial(seeds - twos, ones, 2 * (truth - both) / (1 - both));
            if (chance > 1e-6) {
                double y = 2 * twos + ones;
                spar_sums sums = {seeds, y, 2 * seeds, 4 * twos + ones, 2 * y, 4 * seeds};
                spar_estimate score = spar_score_estimate(&sums, SPAR_Z95);
                covered += chance * (score.low <= truth && truth <= score.high);
            }
        }
    }
    return covered;
}

static const double correlations[] = {0, 0.5, 0.8, 1};

/* Coverage dips where a few successes are expected, so those rates are tried closely. */
TEST(intervals_cover_every_rate_with_correlated_seats) {
    static const int sizes[] = {5, 10, 20, 50, 200};
    for (int i = 0; i < SPAR_COUNT(sizes) * SPAR_COUNT(correlations); i++) {
        int seeds = sizes[i / SPAR_COUNT(correlations)];
        for (int tenths = 1; tenths < 70 && tenths < 10 * seeds; tenths += 3) {
            double truth = tenths / 10.0 / seeds;
            CHECK(coverage(truth, seeds, correlations[i % SPAR_COUNT(correlations)]) >= 0.93);
        }
    }
}

TEST(intervals_cover_one_event_in_a_thousand) {
    for (int seeds = 125; seeds <= 16000; seeds *= 2) {
        for (int i = 0; i < SPAR_COUNT(correlations); i++) {
            CHECK(coverage(0.001, seeds, correlations[i]) >= 0.93);
        }
    }
}

TEST(intervals_of_middling_rates_are_not_too_wide) {
    for (int percent = 20; percent <= 80; percent += 5) {
        for (int seeds = 50; seeds <= 200; seeds *= 4) {
            for (int i = 0; i < SPAR_COUNT(correlations); i++) {
                CHECK_NEAR(coverage(percent / 100.0, seeds, correlations[i]), 0.95, 0.02);
            }
            CHECK(coverage(percent / 100.0, seeds, -0.2) >= 0.93);
        }
    }
}

TEST(a_confidence_sequence_holds_however_often_it_is_looked_at) {
    enum { RUNS = 300, SEEDS = 2000 };
    static const int in_thousand[] = {10, 500};
    for (int i = 0; i < SPAR_COUNT(in_thousand); i++) {
        spar_rng rng = spar_rng_derive(1, "sequence");
        int missed = 0;
        for (int run = 0; run < RUNS; run++) {
            spar_sums sums = {0};
            bool holds = true;
            for (int seed = 1; holds && seed <= SEEDS; seed++) {
                spar_sums_add(&sums, spar_rng_below(&rng, 1000) < in_thousand[i], 1);
                if (seed % 20 == 0) {
                    spar_estimate score = spar_score_estimate(&sums, spar_sequence_z(seed));
                    holds = score.low <= in_thousand[i] / 1e3 && in_thousand[i] / 1e3 <= score.high;
                }
            }
            missed += !holds;
        }
        CHECK(missed <= RUNS / 20);
    }
}
