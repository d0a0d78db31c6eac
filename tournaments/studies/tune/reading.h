/* What some seeds say about one candidate: its targets' figures, and how it stands with the claims.
 */
#ifndef SPAR_TUNE_READING_H
#define SPAR_TUNE_READING_H

#include "tournaments/results/results.h"
#include "tournaments/studies/tune/problem.h"

/* How much of the doubt in a figure goes to the candidate: none, a standard error, or all of its
 * interval. */
typedef enum spar_optimism {
    SPAR_AS_SEEN,
    SPAR_HOPEFUL,
    SPAR_LENIENT,
    SPAR_OPTIMISMS
} spar_optimism;

typedef struct spar_reading {
    int64_t seeds;
    spar_estimate figures[SPAR_MAX_TARGETS];
    /* 0 if every claim should hold with room to spare on the full number of seeds. It is under 1
     * for a claim that would be undecided, and grows the further a claim is from holding. */
    double violation[SPAR_OPTIMISMS];
    bool keeps_claims; /* None fails. */
    bool is_spoilt;    /* By faults. */
} spar_reading;

/* For the results of a tournament from spar_problem_compile. */
spar_reading spar_reading_take(const spar_results *results, int64_t full_seeds);

/* The longer side of an interval, or the only one that has an end. 0 if neither has. */
double spar_estimate_half_width(spar_estimate estimate);

#endif
