/* The generalised sequential probability ratio test (Wald's test, with the likeliest distribution
 * under each hypothesis), as chess engines' testers use it.
 *
 * With n_i seeds that scored a_i, and the mean score s_j = 1 / (1 + 10^(-elo_j / 400)):
 *   LLR = sum n_i ln((1 + t_0 (a_i - s_0)) / (1 + t_1 (a_i - s_1))),
 * where t_j solves sum n_i (a_i - s_j) / (1 + t_j (a_i - s_j)) = 0. It stops below
 * ln(beta / (1 - alpha)) or above ln((1 - beta) / alpha).
 *
 * Wald, "Sequential Tests of Statistical Hypotheses", 1945. The figures in the tests are
 * fastchess's. */
#include "tournaments/stats/sprt.h"

#include <assert.h>
#include <math.h>

/* The scores that a pair of matches can give must be possible even if never seen, or no
 * distribution could have the mean asked for. */
static double count_of(const double *counts, int kind, int kinds) {
    return counts[kind] == 0 && 4 * kind % (kinds - 1) == 0 ? 0.001 : counts[kind];
}

/* Minus the log likelihood, up to a constant, of the likeliest distribution with this Elo. The
 * usual normal shortcut fails badly when nearly all seeds end alike, as they do for fixed agents.
 */
static double misfit(double elo, const double *counts, int kinds) {
    double mean = 1 / (1 + pow(10, -elo / 400));
    double low = -1 / (1 - mean);
    double high = 1 / mean;
    for (int i = 0; i < 50; i++) {
        double tilt = (low + high) / 2;
        double slope = 0;
        for (int kind = 0; kind < kinds; kind++) {
            double gap = (double)kind / (kinds - 1) - mean;
            slope += count_of(counts, kind, kinds) * gap / (1 + tilt * gap);
        }
        if (slope > 0) {
            low = tilt;
        } else {
            high = tilt;
        }
    }
    double total = 0;
    for (int kind = 0; kind < kinds; kind++) {
        double gap = (double)kind / (kinds - 1) - mean;
        total += count_of(counts, kind, kinds) * log1p((low + high) / 2 * gap);
    }
    return total;
}

double spar_sprt_llr(const spar_sprt *test, const double *counts, int kinds) {
    assert(kinds > 1);
    return misfit(test->elo0, counts, kinds) - misfit(test->elo1, counts, kinds);
}

double spar_sprt_lower(const spar_sprt *test) {
    return log(test->beta / (1 - test->alpha));
}

double spar_sprt_upper(const spar_sprt *test) {
    return log((1 - test->beta) / test->alpha);
}
