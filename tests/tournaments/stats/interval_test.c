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

/* Each seed is a pair of matches. With chance `alike` out of 100 the second repeats the first. */
static double coverage(double truth, int seeds, int alike) {
    enum { RUNS = 2000, SCALE = 1000000 };
    spar_rng rng = spar_rng_derive((uint64_t)seeds, "coverage");
    int covered = 0;
    for (int run = 0; run < RUNS; run++) {
        spar_sums sums = {0};
        for (int seed = 0; seed < seeds; seed++) {
            int first = spar_rng_below(&rng, SCALE) < truth * SCALE;
            int second = spar_rng_below(&rng, SCALE) < truth * SCALE;
            spar_sums_add(&sums, first + (spar_rng_below(&rng, 100) < alike ? first : second), 2);
        }
        spar_estimate score = spar_score_estimate(&sums, SPAR_Z95);
        covered += score.low <= truth && truth <= score.high;
    }
    return (double)covered / RUNS;
}

TEST(intervals_cover_the_truth_with_rare_events_and_correlated_seats) {
    static const double truths[] = {0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.99};
    for (int i = 0; i < SPAR_COUNT(truths); i++) {
        for (int alike = 0; alike <= 80; alike += 80) {
            CHECK(coverage(truths[i], 20, alike) >= 0.93);
            double share = coverage(truths[i], 200, alike);
            CHECK(share >= 0.93);
            CHECK(share <= 0.97 || truths[i] < 0.2 || truths[i] > 0.8);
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
