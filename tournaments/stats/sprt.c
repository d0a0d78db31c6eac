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
        *(slope > 0 ? &low : &high) = tilt;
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
