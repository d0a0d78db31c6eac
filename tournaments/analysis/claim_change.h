/* How a claim's figures changed between two runs that played the same seeds in the same order. */
#ifndef SPAR_CLAIM_CHANGE_H
#define SPAR_CLAIM_CHANGE_H

#include "tournaments/analysis/evidence.h"

/* A joined case holds each aggregate twice. */
enum { SPAR_MAX_JOINED_AGGREGATES = SPAR_MAX_AGGREGATES / 2 };

/* Both cases are of the same check. The result is `after` with each delta(x) turned into x there
 * minus x in `before`, which is arithmetic on means and so is paired by seed like any other. It
 * borrows both cases' series, and the rest is in the pool. */
spar_case spar_case_join(const spar_case *before, const spar_case *after, spar_arena *arena);

/* The change in the value of a whole check. */
spar_estimate spar_case_change(const spar_case *before, const spar_case *after, double z);

#endif
