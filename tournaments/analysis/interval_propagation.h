/* The interval of any expression over a claim's aggregates. docs/statistics.md has the method. */
#ifndef SPAR_INTERVAL_PROPAGATION_H
#define SPAR_INTERVAL_PROPAGATION_H

#include "tournaments/analysis/evidence.h"

/* A truth is 1 to 1 if it holds, 0 to 0 if it fails, and 0 to 1 if it is undecided. */
typedef struct spar_propagated {
    spar_estimate range;

    /* For a truth: the comparison or aggregate that settles it, or that leaves it open. */
    const spar_expr *crux;
    spar_estimate figure; /* Its one side if the other is fixed, and otherwise their difference. */
    double growth;        /* How many times more seeds would decide it. */
} spar_propagated;

spar_propagated spar_case_propagate(const spar_case *self, double z);

/* Of any part of the case's check, or of arithmetic on its parts. */
spar_estimate spar_case_estimate(const spar_case *self, const spar_expr *expr, double z);

/* Whether faults that it does not ask about touched too many of its seeds for it to hold. */
bool spar_case_is_spoilt(const spar_case *self);

#endif
