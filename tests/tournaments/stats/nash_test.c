#include "tournaments/stats/nash.h"

#include <math.h>

#include "tests/support/test.h"

enum { MOST = 50, KINDS = 4 };

/* An uneven cycle, mixed 2 to 3 to 1, and a weak fourth that scores 0.1833 against that mix. */
static const double cycle[KINDS][KINDS] = {
    {0.5, 0.6, 0.2, 0.9}, {0.4, 0.5, 0.7, 0.9}, {0.8, 0.3, 0.5, 0.4}, {0.1, 0.1, 0.6, 0.5}};
static const double cycle_scores[KINDS] = {0.5, 0.5, 0.5, 1.1 / 6};

/* The best is barely ahead of the second, and the third fares very differently against the two. */
static const double close[KINDS][KINDS] = {
    {0.5, 0.52, 0.6, 0.9}, {0.48, 0.5, 0.9, 0.9}, {0.4, 0.1, 0.5, 0.9}, {0.1, 0.1, 0.1, 0.5}};
static const double close_scores[KINDS] = {0.5, 0.48, 0.4, 0.1};

/* Agents beyond the first four are copies of the first, each with luck of its own. */
static void rate(const double truth[KINDS][KINDS], int count, int seeds, spar_rng *rng,
                 spar_nash_rating *out) {
    static spar_estimate payoffs[MOST * MOST];
    for (int a = 0; a < count; a++) {
        payoffs[a * count + a] = (spar_estimate){0.5, 0.5, 0.5};
        for (int b = 0; b < a; b++) {
            double rate = truth[a < KINDS ? a : 0][b < KINDS ? b : 0];
            spar_sums sums = {0};
            for (int seed = 0; seed < seeds; seed++) {
                spar_sums_add(&sums, spar_rng_next(rng) < rate * 0x1p32, 1);
            }
            spar_estimate score = payoffs[a * count + b] = spar_score_estimate(&sums, SPAR_Z95);
            payoffs[b * count + a] =
                (spar_estimate){1 - score.value, 1 - score.high, 1 - score.low};
        }
    }
    spar_nash_rate(payoffs, count, SPAR_Z95, out);
}

TEST(noisy_copies_move_no_rank_and_share_their_weight) {
    spar_rng rng = spar_rng_derive(1, "copies");
    static const int counts[] = {KINDS, KINDS + 1, 12, MOST};
    for (int i = 0; i < SPAR_COUNT(counts); i++) {
        spar_nash_rating ratings[MOST];
        rate(cycle, counts[i], 2000, &rng, ratings);
        double copies = 0;
        for (int agent = 0; agent < counts[i]; agent++) {
            int kind = agent < KINDS ? agent : 0;
            CHECK_INT(ratings[agent].rank, kind == 3 ? 2 : 1);
            CHECK_NEAR(ratings[agent].score.value, cycle_scores[kind], 0.025);
            copies += kind == 0 ? ratings[agent].weight : 0;
        }
        CHECK_NEAR(copies, 2.0 / 6, 0.04);
        CHECK_NEAR(ratings[1].weight, 3.0 / 6, 0.04);
    }
}

static double least_coverage(const double truth[KINDS][KINDS], const double *scores, int count,
                             int seeds) {
    enum { RUNS = 200 };
    spar_rng rng = spar_rng_derive((uint64_t)seeds, "coverage");
    int covered[KINDS] = {0};
    for (int run = 0; run < RUNS; run++) {
        spar_nash_rating ratings[MOST];
        rate(truth, count, seeds, &rng, ratings);
        for (int i = 0; i < KINDS; i++) {
            covered[i] += ratings[i].score.low <= scores[i] + 1e-4 &&
                          scores[i] - 1e-4 <= ratings[i].score.high;
        }
    }
    double least = 1;
    for (int i = 0; i < KINDS; i++) {
        least = fmin(least, covered[i] / (double)RUNS);
    }
    return least;
}

TEST(scores_are_covered_even_where_the_mix_is_in_doubt) {
    for (int seeds = 20; seeds <= 500; seeds *= 5) {
        for (int count = KINDS; count <= KINDS + 2; count += 2) {
            CHECK_NEAR(least_coverage(cycle, cycle_scores, count, seeds), 1, 0.07);
            CHECK_NEAR(least_coverage(close, close_scores, count, seeds), 1, 0.07);
        }
    }
}
