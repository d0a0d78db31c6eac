/* A mean score and its 95% interval, with each seed as one independent sample. */
#ifndef SPAR_INTERVAL_H
#define SPAR_INTERVAL_H

#include "spar/base.h"

#define SPAR_Z95 1.959963984540054

/* Running sums over seeds, of each seed's total y and count n. */
typedef struct spar_sums {
    double seeds;
    double y;
    double n;
    double yy;
    double yn;
    double nn;
} spar_sums;

static inline void spar_sums_add(spar_sums *sums, double y, double n) {
    sums->seeds++;
    sums->y += y;
    sums->n += n;
    sums->yy += y * y;
    sums->yn += y * n;
    sums->nn += n * n;
}

typedef struct spar_estimate {
    double value;
    double low;
    double high;
} spar_estimate;

/* For values from 0 to 1, over at least one seed. docs/statistics.md gives the method. */
spar_estimate spar_score_estimate(const spar_sums *sums);

#endif
