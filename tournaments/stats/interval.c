#include "tournaments/stats/interval.h"

#include <math.h>

/* Below this many effective successes, Wilson's bound on that side is too bold. */
#define FEW_SUCCESSES 5.0

/* P(Beta(a, b) <= x), by its power series. Here x is at most the mean, so the terms shrink. */
static double beta_below(double a, double b, double x) {
    double term = 1;
    double sum = 1;
    for (int i = 0; i < 10000 && term > 1e-14 * sum; i++) {
        term *= (a + b + i) / (a + 1 + i) * x;
        sum += term;
    }
    return sum * exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a + 1) - lgamma(b));
}

/* Clopper and Pearson's bound, for a count that need not be whole. */
static double exact_lower(double successes, double trials) {
    double low = 0;
    double high = successes / (trials + 1);
    for (int i = 0; i < 60; i++) {
        double middle = (low + high) / 2;
        *(beta_below(successes, trials - successes + 1, middle) < 0.025 ? &low : &high) = middle;
    }
    return low;
}

static double lower_bound(double share, double trials) {
    if (share <= 0) {
        return 0;
    }
    if (share * trials < FEW_SUCCESSES) {
        return exact_lower(share * trials, trials);
    }
    double z2 = SPAR_Z95 * SPAR_Z95;
    double spread = SPAR_Z95 * sqrt(share * (1 - share) * trials + z2 / 4);
    return (share * trials + z2 / 2 - spread) / (trials + z2);
}

spar_estimate spar_score_estimate(const spar_sums *sums) {
    double share = sums->y / sums->n;
    double widest = share * (1 - share);
    /* Seeds with unequal counts carry less than as many equal ones. */
    double seeds = sums->n * sums->n / sums->nn;
    double squares = sums->yy - 2 * share * sums->yn + share * share * sums->nn;
    double seen = fmax(0, squares / sums->nn);
    /* A run of seeds that all ended alike does not show that the next will. So the spread seen is
     * blended with a few seeds' worth of the widest that this mean allows. */
    double doubt = SPAR_Z95 * SPAR_Z95;
    double variance = (seeds * seen + doubt * widest) / (seeds + doubt);
    double trials = variance > 0 ? seeds * widest / variance : seeds;
    return (spar_estimate){share, lower_bound(share, trials), 1 - lower_bound(1 - share, trials)};
}
